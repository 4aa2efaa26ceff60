// The desk's keys and gamepad buttons.

import { belongsToPage } from "../input/keyboard.js";

/** @import {Desk} from "./desk.js" */

/** @type {Record<string, [lever: string, direction: -1 | 1]>} */
const STEPS = {
  ArrowUp: ["controller", 1],
  ArrowDown: ["controller", -1],
  ArrowLeft: ["trainBrake", -1],
  ArrowRight: ["trainBrake", 1],
  KeyW: ["reverser", 1],
  KeyS: ["reverser", -1],
  KeyA: ["localBrake", -1],
  KeyD: ["localBrake", 1],
  BracketLeft: ["shunt", -1],
  BracketRight: ["shunt", 1],
};

/** @type {Record<string, string>} */
const HELD = { KeyH: "cab.hornLow", KeyJ: "cab.hornHigh", KeyN: "cab.sander", KeyB: "cab.bailOff" };

/** @type {Record<string, (desk: Desk) => void>} */
const PRESSED = {
  KeyX: (desk) => desk.levers.controller.set(0),
  Backspace: (desk) => desk.levers.trainBrake.set(Number.POSITIVE_INFINITY),
  Space: (desk) => desk.fire("cab.acknowledge"),
  KeyO: (desk) => desk.fire("cab.resetOverload"),
  KeyT: (desk) => desk.togglePilot(),
};

/** The key for each button of the browser's standard layout. */
const PAD = "Space Backspace KeyX KeyH KeyA KeyD ArrowDown ArrowUp - - - - KeyW KeyS ArrowLeft ArrowRight".split(" ");

export class DeskInput {
  enabled = false;
  /** @type {Map<number, boolean[]>} each pad's buttons as last seen; the press that wakes one does nothing */
  #pads = new Map();
  #desk;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    addEventListener("keydown", (event) => {
      const { code, repeat } = event;
      if (!this.enabled || !(code in STEPS || code in HELD || code in PRESSED) || belongsToPage(event)) return;
      event.preventDefault();
      // A held key must not run the train brake into its end places, or wind on notches faster than motors take them.
      if (!repeat || ["ArrowDown", "KeyA", "KeyD"].includes(code)) this.#down(code);
    });
    addEventListener("keyup", ({ code }) => this.#up(code));
  }

  /** @param {string} code */
  #down(code) {
    if (code in STEPS) this.#desk.levers[STEPS[code][0]].step(STEPS[code][1]);
    else if (code in HELD) this.#desk.hold(HELD[code], true);
    else PRESSED[code]?.(this.#desk);
  }

  /** @param {string} code */
  #up(code) {
    if (code in HELD) this.#desk.hold(HELD[code], false);
  }

  release() {
    this.#pads.clear();
  }

  poll() {
    for (const pad of navigator.getGamepads?.() ?? []) {
      if (!this.enabled || pad?.mapping !== "standard") continue;
      const pressed = pad.buttons.map((button) => button.pressed);
      const before = this.#pads.get(pad.index) ?? pressed;
      this.#pads.set(pad.index, pressed);
      pressed.forEach((down, i) => {
        if (down && !before[i]) this.#down(PAD[i]);
        if (before[i] && !down) this.#up(PAD[i]);
      });
    }
  }
}
