// The strip along the top: vessel, situation, clock and warp.

import { byId, setAttribute, setText, typed } from "../lib/dom.js";
import { clock, measure } from "../lib/format.js";
import { number } from "../lib/math.js";

/** @import {Actions} from "../input/actions.js" */
/** @import {Frame, Send, Vessel} from "../lib/types.js" */

/** @type {Record<string, string>} */
const SITUATIONS = { prelaunch: "Pre-launch", suborbital: "Sub-orbital" };

export class Header {
  static signals = ["vessel.situation", "vessel.type", "sim.warp", "sim.paused"];
  #picker = typed("vessels", HTMLSelectElement);
  #listed = "";

  /**
   * @param {Send} send
   * @param {Actions} actions
   */
  constructor(send, actions) {
    this.#picker.addEventListener("change", () => {
      send({ "vessel.focus": true }, this.#picker.value);
      this.#picker.blur(); // give the keys back to the vessel
    });
    byId("slower").addEventListener("click", () => actions.warp(-1));
    byId("faster").addEventListener("click", () => actions.warp(1));
    byId("fullscreen").hidden = !document.fullscreenEnabled;
    byId("fullscreen").addEventListener("click", () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    });
  }

  /** @param {Frame} frame */
  show({ time, signals }) {
    const situation = String(signals["vessel.situation"] ?? "destroyed");
    const warp = number(signals["sim.warp"]);
    setAttribute(byId("situation"), "data-situation", situation);
    const railed = situation === "landed" && signals["vessel.type"] === "train";
    setText(byId("situation"), railed ? "On rails" : (SITUATIONS[situation] ?? situation));
    setText(byId("clock"), clock(time));
    setText(byId("warp"), signals["sim.paused"] ? "PAUSED" : measure(warp, warp % 1 ? 1 : 0, "×"));
  }

  /** @param {Vessel[]} vessels */
  showVessels(vessels) {
    // Replacing the options would close the list under the user's finger.
    const listed = JSON.stringify(vessels.map(({ id, name, active }) => [id, name, active]));
    if (listed === this.#listed) return;
    this.#listed = listed;
    const uses = new Map(); // a train's wagons share a name
    for (const { name } of vessels) uses.set(name, (uses.get(name) ?? 0) + 1);
    this.#picker.replaceChildren(
      ...vessels.map(
        ({ id, name, active }) => new Option(uses.get(name) > 1 ? `${name} (${id})` : name, id, active, active),
      ),
    );
  }
}
