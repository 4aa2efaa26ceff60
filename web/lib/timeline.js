// Turns frames, which arrive unevenly, into smooth motion at the display's rate.

import { clamp, mix, number, wrap } from "./math.js";
import { attitude, direction, slerp } from "./rotation.js";

/** @import {Frame} from "./types.js" */
/** @import {Rotation, Vector} from "./rotation.js" */

/** Seconds that the display runs behind the newest frame, so that it has one on either side. */
export const DELAY = 0.08;
const KEPT = 50;

/**
 * Reports whether a frame goes on from another: the same vessel, and no step back in time.
 * @type {(before: Frame, after: Frame) => boolean}
 */
export const continues = (before, after) => before.vessel === after.vessel && !(after.time < before.time);

/** The state at one instant between two frames. */
export class Sample {
  /**
   * @param {Frame} before
   * @param {Frame} after
   * @param {number} fraction
   */
  constructor(before, after, fraction) {
    this.before = continues(before, after) ? before : after;
    this.after = after;
    this.fraction = fraction;
  }

  /** @param {string} name */
  number(name) {
    const [a, b] = [number(this.before.signals[name]), number(this.after.signals[name])];
    return Number.isNaN(a) ? b : mix(a, b, this.fraction);
  }

  /**
   * An angle in degrees, taken the short way round.
   * @param {string} name
   */
  angle(name) {
    const [a, b] = [number(this.before.signals[name]), number(this.after.signals[name])];
    return Number.isNaN(a) ? b : a + (wrap(b - a + 180, 360) - 180) * this.fraction;
  }

  /**
   * How full a resource is. Tenths of a per cent are finer than a needle, and spare most redraws.
   * @param {string} resource such as "resource.LiquidFuel"
   */
  percent(resource) {
    return Math.round((1000 * this.number(`${resource}.amount`)) / this.number(`${resource}.max`)) / 10;
  }

  /** @returns {Rotation} */
  attitude() {
    const [a, b] = [this.before, this.after].map(({ signals }) => {
      const [pitch, roll, heading] = ["pitch", "roll", "heading"].map((n) => number(signals[`flight.${n}`]) || 0);
      return attitude(pitch, roll, heading);
    });
    return slerp(a, b, this.fraction);
  }

  /** @returns {{name: string, direction: Vector}[]} */
  markers() {
    return (this.after.markers ?? []).map((to) => {
      const from = this.before.markers?.find((m) => m.name === to.name) ?? to;
      const [a, b] = [direction(from.pitch, from.heading), direction(to.pitch, to.heading)];
      const between = a.map((x, i) => mix(x, b[i], this.fraction));
      const length = Math.hypot(...between) || 1;
      return { name: to.name, direction: /** @type {Vector} */ (between.map((x) => x / length)) };
    });
  }
}

export class Timeline {
  /** @type {{frame: Frame, offset: number}[]} */
  #recent = [];

  /**
   * @param {Frame} frame
   * @param {number} now seconds on the page's clock
   */
  add(frame, now) {
    const last = this.#recent.at(-1);
    if (last && frame.clock <= last.frame.clock) this.#recent = []; // a new socket
    this.#recent.push({ frame, offset: now - frame.clock });
    if (this.#recent.length > KEPT) this.#recent.shift();
  }

  /**
   * Never runs ahead of the newest frame: a needle must not show what did not happen.
   * @param {number} now seconds on the page's clock
   * @returns {Sample | undefined}
   */
  sample(now) {
    const recent = this.#recent;
    if (recent.length === 0) return undefined;
    // The frame that came quickest gives the best match between the two clocks.
    const clock = now - Math.min(...recent.map((r) => r.offset)) - DELAY;
    let i = recent.length - 1;
    while (i > 0 && recent[i - 1].frame.clock > clock) i--;
    const [before, after] = [recent[Math.max(0, i - 1)].frame, recent[i].frame];
    const span = after.clock - before.clock;
    return new Sample(before, after, span > 0 ? clamp((clock - before.clock) / span, 0, 1) : 1);
  }
}
