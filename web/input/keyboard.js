// Kerbal Space Program's keys, by position, so they fall under the same fingers on any layout.
// The throttle is on the arrows: with the game's Ctrl, throttling down while pitching would close the tab.

import { PERIOD } from "./axes.js";

/** @import {Axes, Deflections} from "./axes.js" */
/** @import {Actions} from "./actions.js" */

/** @type {Record<string, [control: string, direction: number]>} */
const HELD = {
  KeyW: ["control.pitch", -1],
  KeyS: ["control.pitch", 1],
  KeyA: ["control.yaw", -1],
  KeyD: ["control.yaw", 1],
  KeyQ: ["control.roll", -1],
  KeyE: ["control.roll", 1],
  KeyH: ["control.forward", 1],
  KeyN: ["control.forward", -1],
  KeyJ: ["control.right", -1],
  KeyL: ["control.right", 1],
  KeyI: ["control.up", -1],
  KeyK: ["control.up", 1],
  ArrowUp: ["control.throttle", 1],
  ArrowDown: ["control.throttle", -1],
};

/** @type {Record<string, string>} */
const TOGGLES = {
  KeyT: "control.sas",
  KeyR: "control.rcs",
  KeyG: "control.gear",
  KeyB: "control.brakes",
  KeyU: "control.lights",
  KeyP: "sim.paused",
  Backspace: "control.abort",
  Digit0: "control.custom10",
};
for (let n = 1; n <= 9; n++) TOGGLES[`Digit${n}`] = `control.custom0${n}`;

/** Keys that act again and again while they are held. */
const REPEATING = ["Minus", "Equal"];

const WORLD = ["Comma", "Period", "Slash", "KeyP", "F2", "F9"];

/** The signals that a key toggles, and so must be able to read. */
export const TOGGLED = Object.values(TOGGLES);

export class Keyboard {
  /** While it is false, only the keys of the world act. */
  flying = true;
  /** @type {Set<string>} */
  #held = new Set();
  #axes;
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  #pressed;

  /**
   * @param {Axes} axes
   * @param {Actions} actions
   */
  constructor(axes, actions) {
    this.#axes = axes;
    this.#pressed = {
      Space: () => actions.stage(),
      KeyZ: () => axes.setThrottle(1),
      KeyX: () => axes.setThrottle(0),
      Comma: () => actions.warp(-1),
      Period: () => actions.warp(1),
      Slash: () => actions.warp(0),
      BracketLeft: () => actions.flaps(-1),
      BracketRight: () => actions.flaps(1),
      Minus: () => actions.trim(-1),
      Equal: () => actions.trim(1),
      F2: () => actions.quicksave(), // the game's F5 reloads a page
      F9: ({ shiftKey }) => (shiftKey ? actions.revert() : actions.quickload()),
    };
    for (const [code, name] of Object.entries(TOGGLES)) this.#pressed[code] = () => actions.toggle(name);
    addEventListener("keydown", (event) => this.#down(event));
    addEventListener("keyup", (event) => {
      if (this.#held.delete(event.code)) this.#update(0);
    });
  }

  release() {
    this.#held.clear();
  }

  /** @param {KeyboardEvent} event */
  #down(event) {
    if (event.metaKey && this.#held.size > 0) {
      this.release(); // macOS reports no key-up while Command is down
      this.#update(0);
    }
    if (!(event.code in HELD || event.code in this.#pressed) || belongsToPage(event)) return;
    if (!this.flying && !WORLD.includes(event.code)) return;
    event.preventDefault();
    if (event.repeat && !REPEATING.includes(event.code)) return;
    if (event.code in HELD) this.#held.add(event.code);
    else this.#pressed[event.code](event);
    this.#update(event.code.startsWith("Arrow") ? PERIOD / 1000 : 0);
  }

  /**
   * Sends at once, so that even the shortest tap counts.
   * @param {number} seconds of throttle movement
   */
  #update(seconds) {
    /** @type {Deflections} */
    const deflections = {};
    for (const code of this.#held) {
      const [name, direction] = HELD[code];
      deflections[name] = (deflections[name] ?? 0) + direction;
    }
    this.#axes.set("keyboard", deflections);
    this.#axes.flush(seconds);
  }
}

/**
 * Reports whether a key is meant for the browser, a dialog or a focused control.
 * @param {KeyboardEvent} event
 */
export function belongsToPage({ ctrlKey, altKey, metaKey, defaultPrevented, code, target }) {
  if (ctrlKey || altKey || metaKey || defaultPrevented || document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element)) return false;
  return target.matches("input, textarea") || (/^(Space|Arrow)/.test(code) && target.matches("select, button"));
}
