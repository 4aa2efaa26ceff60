// What flight and the editor share: the drawing, the list of parts, the menu, and the part that is picked.

import { byId } from "../lib/dom.js";
import { Drawing } from "./drawing.js";
import { List } from "./list.js";
import { Menu } from "./menu.js";

/** @import {Hit, Outline, Picture} from "./types.js" */

/** The list is made again after every edit, so it is kept short. */
const MOST_ROWS = 300;

export class Bench {
  drawing;
  menu = new Menu();
  picked = "";
  /** @type {Outline[]} */
  parts = [];
  #list;

  /** @param {(hit: Hit, double: boolean) => void} tapped on the drawing or in the list */
  constructor(tapped) {
    this.drawing = new Drawing(tapped);
    this.#list = new List("parts", (part, double) => tapped({ part }, double), MOST_ROWS);
  }

  /** @param {Picture} [picture] */
  show(picture) {
    this.drawing.show(picture);
    if (picture && !picture.parts) return;
    this.parts = picture?.parts ?? [];
    // The game's ids are long numbers, whose ends tell them apart.
    this.#list.show(
      this.parts.map(({ id, kind, title }) => ({ key: id, kind, title, detail: id.replace(/^\d{3,}(?=\d{4}$)/, "…") })),
    );
    if (!this.part(this.picked)) this.pick("");
  }

  /** @param {string} id */
  part(id) {
    return this.parts.find((part) => part.id === id);
  }

  /** @param {string} id or "" for none */
  pick(id) {
    if (id === this.picked) return;
    this.picked = id;
    this.menu.clear();
    this.drawing.pick(id);
    this.#list.mark(id);
    byId("empty").hidden = id !== "";
  }
}
