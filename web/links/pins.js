// Pins and sweeps, for calibrating a needle.

import { showNotice } from "../lib/alerts.js";
import { request } from "../lib/api.js";
import { byId, element, setText, typed } from "../lib/dom.js";
import { button, rows } from "../lib/rows.js";

/** @import {Change} from "./cards.js" */
/** @import {Entry, Pin} from "./types.js" */

const USE = "Every gauge, desk and page shows a pinned value. The world is untouched.";

export class Pins {
  /** @type {Map<string, Entry>} */
  #catalogue = new Map();
  #form = typed("pin", HTMLFormElement);
  #show;

  /** @param {Change} change */
  constructor(change) {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [to, period] = ["to", "period"].map((name) => Number(this.#field(name) || Number.NaN));
      const sweep = this.#field("to") ? { to, period } : undefined;
      if (sweep && !Number.isFinite(to + period))
        showNotice("A sweep needs a number to go to, and a period in seconds.");
      else change("POST", "pins", { signal: this.#field("signal"), value: this.#field("value"), sweep });
    });
    this.#form.addEventListener("input", () => this.#hint());
    this.#form.querySelector("input")?.addEventListener("focus", () => this.learn()); // the vessel may be another by now
    byId("unpin").addEventListener("click", () => change("DELETE", "pins"));
    this.#show = rows(
      byId("pins"),
      (/** @type {Pin} */ { signal }) => signal,
      ({ signal }) => {
        const words = element("span", "address");
        const release = button("Release", `Release ${signal}`, () =>
          change("DELETE", `pins/${encodeURIComponent(signal)}`),
        );
        return [
          element("li", "bar", element("b", "", signal), words, release),
          ({ value, sweep }) => {
            const unit = this.#catalogue.get(signal)?.unit ?? "";
            setText(words, sweep ? `${value} ↔ ${sweep.to} ${unit} every ${sweep.period} s` : `${value} ${unit}`);
          },
        ];
      },
    );
    this.#hint();
  }

  /** @param {string} name */
  #field(name) {
    return String(new FormData(this.#form).get(name)).trim();
  }

  #hint() {
    const entry = this.#catalogue.get(this.#field("signal"));
    const kind = entry?.kind === "bool" ? "true or false" : entry?.kind;
    setText(
      byId("hint"),
      entry ? [kind, entry.unit && `in ${entry.unit}`, entry.help].filter(Boolean).join(" · ") : USE,
    );
  }

  /** Reads the active vessel's signals, to suggest them. Without them, names can still be typed. */
  async learn() {
    /** @type {Entry[]} */
    const entries = await request("GET", "vessels/active/catalog").catch(() => []);
    this.#catalogue = new Map(entries.filter(({ kind }) => kind !== "event").map((entry) => [entry.name, entry]));
    byId("signals").replaceChildren(...[...this.#catalogue.keys()].map((name) => new Option("", name)));
  }

  /** @param {Pin[]} pins */
  show(pins) {
    this.#show(pins);
    typed("unpin", HTMLButtonElement).disabled = pins.length === 0;
  }
}
