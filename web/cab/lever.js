// A notched handle. It shows the vehicle's control, whoever is moving it.

import { drag } from "../input/drag.js";
import { element, setAttribute, setText } from "../lib/dom.js";
import { clamp, number } from "../lib/math.js";
import { button } from "../lib/rows.js";

/** @import {Send, Signals} from "../lib/types.js" */

/**
 * @typedef {object} Gate
 * @property {string} signal
 * @property {string} label
 * @property {number} [size] of a notch, in the signal's unit
 * @property {number} [least] notch
 * @property {boolean} [pulled] its notches count downwards, as a brake is pulled on
 * @property {(signals: Signals) => number} most notch
 * @property {(signals: Signals) => [notch: number, legend: string][]} marks
 * @property {(notch: number) => string} [words]
 */

/** Milliseconds for which a step goes on from the last one asked for, since readings lag behind a quick hand. */
const TRUSTED_FOR = 400;

export class Lever {
  #slider = element("div", "gate");
  #travel = element("div", "travel");
  #marks = element("div", "marks");
  #value = element("span", "screen", "—");
  #marked = "";
  #notch = 0;
  #most = 0;
  #asked = { notch: 0, at: Number.NEGATIVE_INFINITY };
  #gate;
  #send;

  /**
   * @param {HTMLElement} parent
   * @param {Gate} gate
   * @param {Send} send
   */
  constructor(parent, gate, send) {
    this.#gate = { size: 1, least: 0, pulled: false, words: String, ...gate };
    this.#send = send;
    const { label, least, pulled, signal } = this.#gate;
    Object.assign(this.#slider, { role: "slider", ariaLabel: label, ariaOrientation: "vertical", tabIndex: 0 });
    this.#travel.append(this.#marks, element("div", "grip"));
    this.#slider.append(this.#travel);
    this.#slider.addEventListener("mousedown", (event) => event.preventDefault());
    this.#slider.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.step((event.key === "ArrowUp") === pulled ? -1 : 1);
    });
    this.release = drag(this.#slider, {
      travel: this.#travel,
      move: (_, y) => {
        const notch = least + Math.round(((1 + (pulled ? y : -y)) / 2) * (this.#most - least));
        if (notch !== this.#expected()) this.set(notch);
      },
    });
    const keys = [button("−", `${label} less`, () => this.step(-1)), button("+", `${label} more`, () => this.step(1))];
    const lever = element("div", "lever", element("h2", "", label), this.#slider, this.#value, ...keys);
    lever.dataset.signal = signal;
    parent.append(lever);
  }

  #expected() {
    return performance.now() - this.#asked.at < TRUSTED_FOR ? this.#asked.notch : this.#notch;
  }

  /** @param {-1 | 1} direction */
  step(direction) {
    this.set((direction > 0 ? Math.floor : Math.ceil)(this.#expected()) + direction);
  }

  /** @param {number} wanted notch */
  set(wanted) {
    const { signal, size, least } = this.#gate;
    const notch = clamp(wanted, least, this.#most);
    this.#asked = { notch, at: performance.now() };
    this.#send({ [signal]: notch / (1 / size) });
  }

  /** @param {Signals} signals */
  show(signals) {
    const { signal, size, least, pulled, most, marks, words } = this.#gate;
    this.#notch = Math.round((100 * number(signals[signal])) / size) / 100 || 0;
    this.#most = most(signals) || 0;
    /** @param {number} notch */
    const height = (notch) => {
      const share = clamp((notch - least) / (this.#most - least || 1), 0, 1);
      return (pulled ? 1 - share : share).toFixed(3);
    };
    const wanted = marks(signals);
    if (this.#marked !== String(wanted)) {
      this.#marked = String(wanted);
      this.#marks.replaceChildren();
      for (const [notch, legend] of wanted) {
        this.#marks.appendChild(element("span", "", legend)).style.setProperty("--at", height(notch));
      }
    }
    this.#travel.style.setProperty("--at", height(this.#notch));
    const said = words(Math.round(this.#notch));
    const aria = { valuemin: least, valuemax: this.#most, valuenow: this.#notch, valuetext: said };
    for (const [name, value] of Object.entries(aria)) setAttribute(this.#slider, `aria-${name}`, String(value));
    setText(this.#value, said);
  }
}
