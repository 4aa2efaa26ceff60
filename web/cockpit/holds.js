// An aircraft's autopilot panel: its mode and its three targets.

import { all, byId, setAttribute, setText, typed } from "../lib/dom.js";
import { FOOT, KNOT } from "../lib/units.js";
import { Setting } from "./setting.js";
import { pilotStatus } from "./switches.js";

/** @import {Scale} from "./setting.js" */
/** @import {Send, Signals} from "../lib/types.js" */

/** @type {Scale[]} */
const TARGETS = [
  { signal: "pilot.speed", label: "Speed", unit: "kt", size: KNOT, step: 5, max: 600 },
  { signal: "pilot.heading", label: "Heading", unit: "deg", size: 1, step: 5, max: 360, circular: true },
  { signal: "pilot.altitude", label: "Altitude", unit: "ft", size: FOOT, step: 100, max: 60_000 },
];
const MODES = all("[data-pilot]").map((button) => ({ button, mode: button.dataset.pilot ?? "" }));

export class Holds {
  static signals = ["control.pilot", "pilot.phase", "vessel.controllable", ...TARGETS.map(({ signal }) => signal)];
  /**
   * Engaging captures the present flight, so targets that were dialled beforehand must be sent again with it.
   * @type {Signals}
   */
  #dialled = {};
  #settings;

  /** @param {Send} send */
  constructor(send) {
    /** @type {Send} */
    const dial = (target) => {
      Object.assign(this.#dialled, target);
      send(target);
    };
    this.#settings = TARGETS.map((scale) => new Setting(byId("targets"), scale, dial));
    for (const { button, mode } of MODES) {
      button.addEventListener("click", () => send({ "control.pilot": mode, ...(mode === "hold" && this.#dialled) }));
    }
  }

  /** Drops the targets that were dialled for another vessel or another flight. */
  forget() {
    this.#dialled = {};
  }

  /** @param {Signals} signals */
  show(signals) {
    const { engaged, words } = pilotStatus(signals);
    if (engaged) this.forget();
    // Any other autopilot sets the targets itself.
    typed("targets", HTMLFieldSetElement).disabled = engaged && signals["control.pilot"] !== "hold";
    for (const { button, mode } of MODES) setAttribute(button, "aria-pressed", signals["control.pilot"] === mode);
    for (const setting of this.#settings) setting.show(signals);
    setAttribute(byId("holds"), "data-engaged", engaged);
    setText(byId("holds-phase"), words);
  }
}
