// A list of parts that the search box narrows.

import { byId, element, setAttribute, typed } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {{key: string, kind: string, title: string, detail: string, heading?: string}} Item */

/** Empties the search box, which the lists share. */
export function clearSearch() {
  const filter = typed("filter", HTMLInputElement);
  if (!filter.value) return;
  filter.value = "";
  filter.dispatchEvent(new Event("input"));
}

export class List {
  #root;
  #filter = typed("filter", HTMLInputElement);
  /** @type {Item[]} */
  #items = [];
  #marked = "";
  #mostRows;

  /**
   * @param {string} id
   * @param {(key: string, double: boolean) => void} chosen
   * @param {number} mostRows those past this many are reached by searching
   */
  constructor(id, chosen, mostRows = Infinity) {
    this.#mostRows = mostRows;
    this.#root = byId(id);
    this.#filter.addEventListener("input", () => this.#fill());
    this.#root.addEventListener("click", (event) => {
      const key = /** @type {Element} */ (event.target).closest("button")?.value;
      if (key) chosen(key, event.detail === 2);
    });
  }

  /** @param {Item[]} items */
  show(items) {
    this.#items = items;
    this.#fill();
  }

  /** @param {string} key */
  mark(key) {
    this.#marked = key;
    for (const row of this.#root.querySelectorAll("button")) {
      if (row.value === key && row.ariaCurrent !== "true") row.scrollIntoView({ block: "nearest" });
      setAttribute(row, "aria-current", row.value === key);
    }
  }

  #fill() {
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    const found = this.#items.filter((item) => {
      const text = `${item.title} ${item.key} ${item.kind} ${item.heading ?? ""}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const rows = found.slice(0, this.#mostRows).flatMap((item, i) => {
      const key = element(
        "button",
        "",
        icon(item.kind),
        element("span", "", item.title),
        element("i", "", item.detail),
      );
      Object.assign(key, {
        type: "button",
        value: item.key,
        title: item.title,
        ariaCurrent: String(item.key === this.#marked),
      });
      const row = element("li", "", key);
      return item.heading === found[i - 1]?.heading
        ? [row]
        : [element("li", "", element("h2", "", item.heading ?? "")), row];
    });
    if (found.length > this.#mostRows)
      rows.push(element("li", "about", `And ${found.length - this.#mostRows} more: search for them.`));
    if (found.length === 0 && this.#items.length > 0) rows.push(element("li", "about", "No part matches."));
    this.#root.replaceChildren(...rows);
  }
}
