// The part in hand, and the form that says where and how it goes.

import { byId, setAttribute, setText, typed } from "../lib/dom.js";
import { button } from "./rows.js";

/** @import {Hit, Sheet} from "./types.js" */
/** @typedef {{edit: {op: string, part?: string, id?: string}, title: string, about: string, nodes: string[]}} Held */

const SYMMETRIES = ["1", "2", "3", "4", "6", "8", "Mirror"];

export class Placing {
  /** @type {Held | undefined} */
  held;
  #form = typed("placing", HTMLFormElement);
  #symmetry = "1";
  /** @type {Sheet | undefined} */
  #sheet;
  #place;

  /** @param {(edit: object) => void} place */
  constructor(place) {
    this.#place = place;
    byId("symmetry").append(...SYMMETRIES.map((name) => button("", () => this.#choose(name), name)));
    this.#choose("1");
    this.#field("parent").addEventListener("change", () => this.#listNodes());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [parent, at, height, angle] = ["parent", "at", "height", "angle"].map((name) => this.#field(name).value);
      this.#put({ parent, at, height: Number(height), angle: Number(angle) });
    });
  }

  /** @type {(held: Held, sheet: Sheet, parent: string) => void} */
  take(held, sheet, parent) {
    [this.held, this.#sheet] = [held, sheet];
    this.#form.reset();
    this.#choose("1");
    setText(byId("placing-title"), held.title);
    setText(byId("placing-about"), held.about);
    this.#field("by").replaceChildren(new Option("that faces", ""), ...held.nodes.map((id) => new Option(id)));
    this.#field("parent").replaceChildren(...sheet.parts.map(({ id }) => new Option(id, id, false, id === parent)));
    this.#listNodes();
  }

  /**
   * Puts the part at a node, or on the skin. A parent that is picked from the list goes into the form.
   * @param {Hit} hit
   */
  tapped({ node, part, point }) {
    if (node) this.#put({ parent: node.part, at: node.id });
    else if (point) this.#put({ parent: part, at: "surface", near: point });
    else if (part) {
      this.#field("parent").value = part;
      this.#listNodes();
    }
  }

  /** @param {{at: string} & Record<string, unknown>} place */
  #put(place) {
    const repeat = this.#symmetry === "Mirror" ? { mirror: true } : { symmetry: Number(this.#symmetry) };
    const how = place.at === "surface" ? repeat : { by: this.#field("by").value };
    this.#place({ ...this.held?.edit, ...place, ...how, twist: Number(this.#field("twist").value) });
  }

  /** @param {string} symmetry */
  #choose(symmetry) {
    this.#symmetry = symmetry;
    for (const key of byId("symmetry").children) setAttribute(key, "aria-pressed", key.textContent === symmetry);
  }

  #listNodes() {
    const free = this.held?.nodes.length
      ? this.#sheet?.nodes.filter(({ part }) => part === this.#field("parent").value)
      : [];
    this.#field("at").replaceChildren(...(free ?? []).map(({ id }) => new Option(id)).reverse(), new Option("surface"));
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement | HTMLSelectElement} */ (this.#form.elements.namedItem(name));
  }
}
