// A number that can be stepped or typed, such as an autopilot's target. It shows the vessel's value,
// except while the user is typing.

import { showNotice } from "../lib/alerts.js";
import { element } from "../lib/dom.js";
import { clamp, number, wrap } from "../lib/math.js";

/** @import {Send, Signals} from "../lib/types.js" */

/**
 * @typedef {object} Scale
 * @property {string} signal
 * @property {string} label
 * @property {string} unit
 * @property {number} size of the unit, in the signal's
 * @property {number} step
 * @property {number} max the least is 0
 * @property {boolean} [circular] max is 0 again
 */

// Milliseconds before a held button repeats, and between repeats.
const [REPEAT_AFTER, REPEAT_EVERY] = [400, 100];

/**
 * The next multiple of the step, up or down from a value.
 * @type {(scale: Pick<Scale, "step" | "max" | "circular">, value: number, direction: number) => number}
 */
export function stepped({ step, max, circular }, value, direction) {
  const next = step * ((direction > 0 ? Math.floor : Math.ceil)(value / step) + direction);
  return circular ? wrap(next, max) : clamp(next, 0, max);
}

export class Setting {
  #input = document.createElement("input");
  #value = Number.NaN;
  #scale;
  #send;

  /**
   * @param {HTMLElement} parent
   * @param {Scale} scale
   * @param {Send} send
   */
  constructor(parent, scale, send) {
    this.#scale = scale;
    this.#send = send;
    const input = Object.assign(this.#input, { className: "screen", inputMode: "numeric", maxLength: 8 });
    input.name = scale.signal;
    input.ariaLabel = `${scale.label}, ${scale.unit}`;
    input.autocomplete = "off";
    input.addEventListener("focus", () => input.select());
    input.addEventListener("change", () => this.#typed());
    input.addEventListener("blur", () => this.#print());
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.#print();
      if (key === "Escape" || key === "Enter") input.blur(); // give the keys back to the vessel
    });
    const legend = element("small", "", `${scale.label} `, element("span", "unit", scale.unit));
    parent.append(element("div", "setting", legend, input, this.#button(-1), this.#button(1)));
  }

  /** @param {Signals} signals */
  show(signals) {
    const { signal, size, max, circular } = this.#scale;
    const value = Math.round(number(signals[signal]) / size);
    this.#value = circular ? wrap(value, max) : value;
    if (document.activeElement !== this.#input) this.#print();
  }

  #print() {
    const text = Number.isNaN(this.#value) ? "" : String(this.#value).padStart(this.#scale.circular ? 3 : 0, "0");
    if (this.#input.value !== text) this.#input.value = text;
  }

  #typed() {
    const { label, unit, max } = this.#scale;
    const text = this.#input.value.trim();
    if (/^\d+$/.test(text) && Number(text) <= max) this.#set(Number(text));
    else if (text) showNotice(`${label} takes a whole number from 0 to ${max} ${unit}.`);
  }

  /** @param {number} value */
  #set(value) {
    this.#value = value;
    this.#send({ [this.#scale.signal]: value * this.#scale.size });
  }

  /** @param {-1 | 1} direction */
  #button(direction) {
    const button = element("button", "", direction > 0 ? "+" : "−");
    button.ariaLabel = `${this.#scale.label} ${direction > 0 ? "up" : "down"}`;
    const step = () => this.#set(stepped(this.#scale, this.#value || 0, direction));
    let timer = 0;
    /** @param {number} wait */
    const repeat = (wait) => {
      clearTimeout(timer);
      if (button.matches(":disabled")) return;
      step();
      timer = setTimeout(repeat, wait, REPEAT_EVERY);
    };
    button.addEventListener("pointerdown", (event) => event.button === 0 && repeat(REPEAT_AFTER));
    button.addEventListener("click", (event) => event.detail === 0 && step()); // by the keyboard
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    const stop = () => clearTimeout(timer);
    for (const type of ["pointerup", "pointerleave", "pointercancel"]) button.addEventListener(type, stop);
    addEventListener("blur", stop);
    return button;
  }
}
