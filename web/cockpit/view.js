// Chooses between the navball's panel, the six-pack's and a train's.

import { byId, setAttribute, setText } from "../lib/dom.js";

/** @import {Frame} from "../lib/types.js" */

export class View {
  static signals = ["vessel.type"];
  /**
   * The vessels for which the user has asked for the other panel.
   * @type {Set<string>}
   */
  #swapped = new Set();
  #vessel = "";
  #aircraft = false;
  train = false;

  constructor() {
    byId("view").addEventListener("click", () => {
      if (!this.#swapped.delete(this.#vessel)) this.#swapped.add(this.#vessel);
      this.#apply();
    });
  }

  get sixPack() {
    return this.#aircraft !== this.#swapped.has(this.#vessel);
  }

  /** @param {Frame} frame */
  show({ vessel, flying, signals }) {
    if (vessel === this.#vessel && !flying) return; // a wreck keeps its panel
    this.#vessel = vessel;
    this.#aircraft = signals["vessel.type"] === "aircraft";
    this.train = signals["vessel.type"] === "train";
    this.#apply();
  }

  #apply() {
    const flying = this.sixPack ? "six-pack" : "navball";
    setAttribute(document.body, "data-view", this.train ? "cab" : flying);
    setText(byId("view"), this.sixPack ? "Navball" : "Six-pack");
    setText(byId("start"), this.#aircraft ? "Start" : "Stage");
  }
}
