// An aircraft's flap lever, trim wheel, gear lamps and starter.

import { FLAP_NOTCH } from "../input/actions.js";
import { drag } from "../input/drag.js";
import { byId, setAttribute, setText, typed } from "../lib/dom.js";
import { measure } from "../lib/format.js";
import { clamp, number } from "../lib/math.js";

/** @import {Actions} from "../input/actions.js" */
/** @import {Axes} from "../input/axes.js" */
/** @import {Signals} from "../lib/types.js" */

/** The trim that a drag along the whole wheel adds. */
const TRIM_SWEEP = 0.5;

export class Airframe {
  static signals = ["control.flaps", "control.trim", "vessel.gearPosition", "vessel.stage"];
  #starter = typed("start", HTMLButtonElement);
  #trim = 0;
  #releases;

  /**
   * @param {Axes} axes
   * @param {Actions} actions
   */
  constructor(axes, actions) {
    this.#starter.addEventListener("click", () => actions.stage());
    /** @type {{y: number, trim: number} | undefined} */
    let grip;
    this.#releases = [
      drag(byId("flaps"), {
        travel: byId("flaps-travel"),
        move: (_, y) => axes.place("control.flaps", FLAP_NOTCH * Math.round((1 + y) / 2 / FLAP_NOTCH)),
      }),
      // A wheel turns from where it is gripped, so a touch alone never jerks the nose.
      drag(byId("trim"), {
        move: (_, y) => {
          if (grip) axes.place("control.trim", clamp(grip.trim + (TRIM_SWEEP * (y - grip.y)) / 2, -1, 1));
          else grip = { y, trim: this.#trim };
        },
        end: () => {
          grip = undefined;
        },
      }),
    ];
  }

  release() {
    for (const release of this.#releases) release();
  }

  /** @param {Signals} signals */
  show(signals) {
    const flaps = number(signals["control.flaps"]) || 0;
    this.#trim = number(signals["control.trim"]) || 0;
    for (const [id, value] of Object.entries({ flaps, trim: this.#trim })) {
      byId(id).style.setProperty("--at", value.toFixed(3));
      setAttribute(byId(id), "aria-valuenow", String(Math.round(100 * value)));
    }
    const trim = Math.round(100 * this.#trim);
    setText(byId("flaps-value"), flaps ? measure(100 * flaps, 0, "%") : "UP");
    setText(byId("trim-value"), trim ? `${Math.abs(trim)} ${trim > 0 ? "UP" : "DN"}` : "0");

    const position = number(signals["vessel.gearPosition"]);
    const gear = position >= 1 ? "down" : position > 0 ? "in transit" : "up";
    setAttribute(byId("gear-lamps"), "data-gear", gear);
    setAttribute(byId("gear-lamps"), "aria-label", `Gear ${gear}`);
    this.#starter.disabled = !(number(signals["vessel.stage"]) > 0);
  }
}
