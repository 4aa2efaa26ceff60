// The throttle lever, the stick and the rudder. They show the vessel's controls, whoever is moving them.

import { drag } from "../input/drag.js";
import { byId, setAttribute, setText } from "../lib/dom.js";
import { measure } from "../lib/format.js";

/** @import {Axes} from "../input/axes.js" */
/** @import {Sample} from "../lib/timeline.js" */

/** A knob's centre stops short of its well's edge; this keeps it under the finger. */
const REACH = 1.4;

export class Levers {
  static signals = ["control.throttle", "control.pitch", "control.roll", "control.yaw"];
  #throttle = byId("throttle");
  #stick = byId("stick");
  #rudder = byId("rudder");
  #releases;

  /** @param {Axes} axes */
  constructor(axes) {
    this.#releases = [
      drag(this.#throttle, { travel: byId("throttle-travel"), move: (_, y) => axes.setThrottle((1 - y) / 2) }),
      drag(this.#stick, {
        move: (x, y) => axes.set("stick", { "control.roll": REACH * x, "control.pitch": REACH * y }),
        end: () => axes.set("stick", {}),
      }),
      drag(this.#rudder, {
        move: (x) => axes.set("rudder", { "control.yaw": REACH * x }),
        end: () => axes.set("rudder", {}),
      }),
    ];
  }

  release() {
    for (const release of this.#releases) release();
  }

  /** @param {Sample} sample */
  show(sample) {
    const [throttle, pitch, roll, yaw] = Levers.signals.map((name) => sample.number(name));
    this.#throttle.style.setProperty("--throttle", (throttle || 0).toFixed(3));
    this.#stick.style.setProperty("--x", (roll || 0).toFixed(2));
    this.#stick.style.setProperty("--y", (pitch || 0).toFixed(2));
    this.#rudder.style.setProperty("--x", (yaw || 0).toFixed(2));
    setAttribute(this.#throttle, "aria-valuenow", (100 * throttle || 0).toFixed(0));
    setText(byId("throttle-value"), measure(100 * throttle, 0, "%"));
  }
}
