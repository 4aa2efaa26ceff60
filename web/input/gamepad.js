// Gamepads in the browser's standard layout. Of any other device only the first two axes can be trusted.

/** @import {Axes, Deflections} from "./axes.js" */
/** @import {Actions} from "./actions.js" */

const DEAD_ZONE = 0.15;
const STICKS = ["control.roll", "control.pitch", "control.yaw"];
const [STAGE, THROTTLE_DOWN, THROTTLE_UP] = [0, 6, 7];
/** @type {Record<number, string>} */
const TOGGLES = { 1: "control.brakes", 2: "control.sas", 3: "control.rcs", 4: "control.gear", 5: "control.lights" };

/**
 * Takes out the dead zone, and stretches the rest so that there is no jump at its edge.
 * @param {number} value
 */
const shape = (value) => (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE);

export class Gamepads {
  /**
   * Each pad as first seen. A lever counts only once it has left its resting place (then null), and a button
   * only when it goes down: neither a worn stick nor the press that wakes the pad may fly the vessel.
   * @type {Map<number, {rest: (number | null)[], pressed: boolean[]}>}
   */
  #known = new Map();
  #axes;
  #actions;

  /**
   * @param {Axes} axes
   * @param {Actions} actions
   */
  constructor(axes, actions) {
    this.#axes = axes;
    this.#actions = actions;
  }

  release() {
    this.#known.clear();
  }

  poll() {
    const pads = (navigator.getGamepads?.() ?? []).flatMap((pad) => (pad?.connected ? [pad] : []));
    for (const index of this.#known.keys()) {
      if (pads.some((pad) => pad.index === index)) continue;
      this.#known.delete(index);
      this.#axes.set(`gamepad ${index}`, {});
    }
    for (const pad of pads) this.#read(pad);
  }

  /** @param {Gamepad} pad */
  #read(pad) {
    const standard = pad.mapping === "standard";
    const buttons = standard ? pad.buttons : [];
    const triggers = (buttons[THROTTLE_UP]?.value ?? 0) - (buttons[THROTTLE_DOWN]?.value ?? 0);
    const levers = [pad.axes[0] ?? 0, pad.axes[1] ?? 0, standard ? pad.axes[2] : 0, triggers];
    const pressed = buttons.map((button) => button.pressed);
    const known = this.#known.get(pad.index) ?? { rest: [...levers], pressed };

    /** @type {Deflections} */
    const deflections = {};
    [...STICKS, "control.throttle"].forEach((name, i) => {
      const rest = known.rest[i];
      if (rest !== null && Math.abs(levers[i] - rest) <= DEAD_ZONE) return;
      known.rest[i] = null;
      deflections[name] = shape(levers[i]);
    });
    this.#axes.set(`gamepad ${pad.index}`, deflections);

    pressed.forEach((down, i) => {
      if (!down || known.pressed[i]) return;
      if (i === STAGE) this.#actions.stage();
      else if (i in TOGGLES) this.#actions.toggle(TOGGLES[i]);
    });
    this.#known.set(pad.index, { rest: known.rest, pressed });
  }
}
