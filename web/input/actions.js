import { showNotice } from "../lib/alerts.js";
import { clamp, number } from "../lib/math.js";

/** @import {Send, Signals} from "../lib/types.js" */

const WARPS = [1, 2, 3, 4, 10, 50, 100, 1000, 10000, 100000];
export const FLAP_NOTCH = 0.25;
const TRIM_STEP = 0.01;

/** The commands that a key, a gamepad button and a switch on the page have in common. */
export class Actions {
  #send;
  #signals;

  /**
   * @param {Send} send
   * @param {() => Signals} signals the newest readings
   */
  constructor(send, signals) {
    this.#send = send;
    this.#signals = signals;
  }

  stage() {
    this.#send({ "control.stage": true });
  }

  /** @param {string} name */
  toggle(name) {
    this.#send({ [name]: !this.#signals()[name] });
  }

  /** @param {-1 | 1} direction a notch up or down */
  flaps(direction) {
    this.#nudge("control.flaps", direction, FLAP_NOTCH, 0);
  }

  /** @param {-1 | 1} direction nose down or up */
  trim(direction) {
    this.#nudge("control.trim", direction, TRIM_STEP, -1);
  }

  /** @type {(name: string, direction: number, step: number, least: number) => void} */
  #nudge(name, direction, step, least) {
    const notch = Math.round((number(this.#signals()[name]) || 0) / step) + direction;
    this.#send({ [name]: clamp(notch / (1 / step), least, 1) });
  }

  quicksave() {
    this.#send({ "sim.quicksave": true }, undefined, () => showNotice("Saved."));
  }

  quickload() {
    this.#goBack("sim.quickload", "Back at the quicksave.");
  }

  revert() {
    this.#goBack("sim.revert", "Back at the start.");
  }

  /** @type {(event: string, words: string) => void} */
  #goBack(event, words) {
    this.#send({ [event]: true }, undefined, () => showNotice(words));
  }

  /** @param {-1 | 0 | 1} step one step slower, real time, or one step faster */
  warp(step) {
    const now = number(this.#signals()["sim.warp"]);
    const next = step > 0 ? (WARPS.find((w) => w > now) ?? now) : WARPS.findLast((w) => step < 0 && w < now);
    this.#send({ "sim.warp": next || 1 });
  }
}
