// The toggle switches, SAS modes and autopilot. A lamp shows what the vessel reports, never what was clicked.

import { marker } from "../instruments/markers.js";
import { Surface } from "../instruments/surface.js";
import { all, byId, setAttribute, setText } from "../lib/dom.js";

/** @import {Actions} from "../input/actions.js" */
/** @import {Send, Signals} from "../lib/types.js" */

const TOGGLES = all("[data-toggle]").map((button) => ({ button, name: button.dataset.toggle ?? "" }));
const MODES = all("[data-mode]").map((button) => ({ button, mode: button.dataset.mode ?? "" }));

/** @param {Signals} signals */
export function pilotStatus(signals) {
  const engaged = (signals["control.pilot"] || "none") !== "none";
  const idle = signals["vessel.controllable"] ? "Off · manual" : "No control";
  return { engaged, words: engaged ? String(signals["pilot.phase"] || signals["control.pilot"]) : idle };
}

export class Switches {
  static signals = [
    ...TOGGLES.map(({ name }) => name),
    ...["control.sasMode", "control.pilot", "pilot.phase", "vessel.controllable", "vessel.type"],
  ];
  /** The autopilot that the button asks for. */
  #offered = "ascent";

  /**
   * @param {Send} send
   * @param {Actions} actions
   */
  constructor(send, actions) {
    for (const { button, name } of TOGGLES) button.addEventListener("click", () => actions.toggle(name));
    for (const { button, mode } of MODES) {
      button.addEventListener("click", () => send({ "control.sas": true, "control.sasMode": mode }));
      new Surface(/** @type {HTMLCanvasElement} */ (button.firstElementChild)).draw(mode, (pen) => {
        pen.scale(9.5, 9.5);
        marker(pen, mode);
      });
    }
    byId("pilot").addEventListener("click", () => send({ "control.pilot": this.#offered }));
  }

  /** @param {Signals} signals */
  show(signals) {
    for (const { button, name } of TOGGLES) setAttribute(button, "aria-pressed", signals[name] === true);
    for (const { button, mode } of MODES) {
      setAttribute(button, "aria-pressed", signals["control.sas"] === true && signals["control.sasMode"] === mode);
    }
    const { engaged, words } = pilotStatus(signals);
    const suited = signals["vessel.type"] === "aircraft" ? "hold" : "ascent";
    this.#offered = engaged ? "none" : suited;
    setAttribute(byId("autopilot"), "data-engaged", engaged);
    setText(byId("phase"), words);
    setText(byId("pilot"), engaged ? "Release" : "Engage");
  }
}
