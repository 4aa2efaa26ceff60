// The warning lamps, and the drawer of faults and wind that lights them.

import { all, byId, setAttribute } from "../lib/dom.js";
import { Setting } from "./setting.js";

/** @import {Scale} from "./setting.js" */
/** @import {Send, Signals} from "../lib/types.js" */

const LAMPS = all("[data-lamp]").map((lamp) => ({ lamp, name: lamp.dataset.lamp ?? "" }));
const FAULTS = all("#faults [data-toggle]").map((button) => button.dataset.toggle ?? "");
/** @type {Scale[]} */
const WIND = [
  { signal: "wind.direction", label: "Wind from", unit: "deg", size: 1, step: 10, max: 360, circular: true },
  { signal: "wind.speed", label: "Wind", unit: "m/s", size: 1, step: 1, max: 100 },
  { signal: "wind.turbulence", label: "Gusts", unit: "m/s", size: 1, step: 1, max: 20 },
];

export class Warnings {
  static signals = [...LAMPS.map(({ name }) => name), ...FAULTS, ...WIND.map(({ signal }) => signal)];
  #settings;

  /** @param {Send} send */
  constructor(send) {
    this.#settings = WIND.map((scale) => new Setting(byId("weather"), scale, send));
    // Not a dialog: the keys must still fly the vessel while it is open.
    const [drawer, handle] = [byId("drawer"), byId("drawer-open")];
    /** @param {boolean} open */
    const slide = (open) => {
      drawer.hidden = !open;
      setAttribute(handle, "aria-expanded", open);
    };
    handle.addEventListener("click", () => slide(Boolean(drawer.hidden)));
    addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && !(target instanceof HTMLInputElement)) slide(false);
    });
  }

  /** @param {Signals} signals */
  show(signals) {
    for (const { lamp, name } of LAMPS) {
      setAttribute(lamp, "data-lit", signals[name] === true);
      setAttribute(lamp, "aria-hidden", signals[name] !== true); // a screen reader hears of the lit ones only
    }
    for (const setting of this.#settings) setting.show(signals);
    const faulty = FAULTS.some((name) => signals[name] === true);
    byId("drawer-open").classList.toggle("set", faulty);
  }
}
