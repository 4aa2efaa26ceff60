import { number } from "../lib/math.js";

/** @import {Send, Signals} from "../lib/types.js" */

const WARPS = [1, 2, 3, 4, 10, 50, 100, 1000, 10000, 100000];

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

  /** @param {-1 | 0 | 1} step one step slower, real time, or one step faster */
  warp(step) {
    const now = number(this.#signals()["sim.warp"]);
    const next = step > 0 ? (WARPS.find((w) => w > now) ?? now) : WARPS.findLast((w) => step < 0 && w < now);
    this.#send({ "sim.warp": next || 1 });
  }
}
