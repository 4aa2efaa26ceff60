// Merges the keyboard, gamepads and touch into one set of axes.

import { clamp, number } from "../lib/math.js";

/** @import {Send, Signals} from "../lib/types.js" */
/** @typedef {Record<string, number>} Deflections by control name; "control.throttle" is a rate, not a position */

const THROTTLE = "control.throttle";
/** The share of its travel that the throttle moves in a second. */
const THROTTLE_RATE = 0.6;
/** Milliseconds between messages while a lever or a stick moves. */
export const PERIOD = 33;

/** The axes that centre when they are let go. */
export const SPRUNG = ["pitch", "roll", "yaw", "forward", "right", "up"].map((axis) => `control.${axis}`);

/** Sends only what changes, because any axis input takes the vessel from the autopilot. */
export class Axes {
  /** @type {Map<string, Deflections>} */
  #sources = new Map();
  /** @type {Deflections} */
  #sent = {};
  /** @type {number | undefined} where the throttle is being moved to; the server's value lags behind it */
  #throttle;
  #throttleMoved = false;
  /** @type {Record<string, number>} */
  #placed = {};
  #send;
  #currentThrottle;

  /**
   * @param {Send} send
   * @param {() => number} currentThrottle
   */
  constructor(send, currentThrottle) {
    this.#send = send;
    this.#currentThrottle = currentThrottle;
  }

  /**
   * Replaces all that one source asks for. It goes out with the next flush.
   * @param {string} source
   * @param {Deflections} deflections
   */
  set(source, deflections) {
    this.#sources.set(source, deflections);
  }

  /** @param {number} position 0 to 1 */
  setThrottle(position) {
    this.#throttle = clamp(position, 0, 1);
    this.#throttleMoved = true;
  }

  /**
   * Moves a lever that stays where it is put. Only its last position goes out, with the next flush.
   * @param {string} name
   * @param {number} position
   */
  place(name, position) {
    this.#placed[name] = Math.round(1000 * position) / 1000;
  }

  /**
   * Puts the vessel's axes back to what the sources ask for, at once: a hidden page's timer is slow.
   * A save keeps the stick where it was held, and no key-up will come for that.
   * @param {Signals} signals
   */
  correct(signals) {
    for (const name of SPRUNG) this.#sent[name] = number(signals[name]) || 0;
    this.flush(0);
  }

  /** Centres every axis. The throttle stays where it is. */
  release() {
    this.#sources.clear();
    this.flush(0);
  }

  /** @param {number} seconds since the last flush */
  flush(seconds) {
    /** @type {Deflections} */
    const sum = {};
    for (const deflections of this.#sources.values()) {
      for (const [name, value] of Object.entries(deflections)) sum[name] = (sum[name] ?? 0) + value;
    }
    const { [THROTTLE]: rate, ...wanted } = sum;
    /** @type {Deflections} */
    const changes = this.#placed;
    this.#placed = {};
    for (const name of Object.keys({ ...this.#sent, ...wanted })) {
      const value = Math.round(100 * clamp(wanted[name] ?? 0, -1, 1)) / 100;
      if (value !== (this.#sent[name] ?? 0)) changes[name] = this.#sent[name] = value;
    }
    if (rate) this.setThrottle((this.#throttle ?? this.#currentThrottle()) + rate * THROTTLE_RATE * seconds);
    if (this.#throttleMoved) changes[THROTTLE] = Math.round(1000 * (this.#throttle ?? 0)) / 1000;
    else this.#throttle = undefined;
    this.#throttleMoved = false;
    if (Object.keys(changes).length > 0) this.#send(changes);
  }
}
