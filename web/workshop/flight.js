// The action menu of a flying vessel.

import { showNotice } from "../lib/alerts.js";
import { typed } from "../lib/dom.js";
import { messageOf, request } from "./api.js";
import { mass } from "./figures.js";

/** @import {Send, Vessel} from "../lib/types.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Hit, PartMenu, Picture} from "./types.js" */

const PERIOD_MS = 200;
const HINT = "Drag to turn; Shift-drag or two fingers to pan.";

export class Flight {
  #bench;
  #send;
  #picker = typed("vessels", HTMLSelectElement);
  /** @type {Vessel[]} */
  #vessels = [];
  /** The vessel that the user chose. Without one, the page follows the active vessel. */
  #chosen = "";
  #layout = "";
  #running = false;
  /** Counts the requests for a refresh, so that the answer to an old one is dropped. */
  #turn = 0;
  #timer = 0;

  /**
   * @param {Bench} bench
   * @param {Send} send
   */
  constructor(bench, send) {
    this.#bench = bench;
    this.#send = send;
    this.#picker.addEventListener("change", () => {
      this.#chosen = this.#picker.value;
      this.enter();
    });
  }

  get vessel() {
    return this.#vessels.find(({ id }) => id === this.#chosen) ?? this.#vessels.find(({ active }) => active);
  }

  get #path() {
    return `vessels/${encodeURIComponent(this.vessel?.id ?? "active")}/parts`;
  }

  enter() {
    this.#running = true;
    this.#layout = "";
    this.#bench.drawing.fit();
    this.#refresh();
  }

  leave() {
    this.#running = false;
    this.#turn++;
    clearTimeout(this.#timer);
  }

  /** @param {Vessel[]} vessels */
  showVessels(vessels) {
    /** @param {Vessel[]} list */
    const names = (list) => JSON.stringify(list.map(({ id, name }) => [id, name]));
    // Replacing the options would close the list under the user's finger.
    if (names(vessels) !== names(this.#vessels))
      this.#picker.replaceChildren(...vessels.map(({ id, name }) => new Option(name, id)));
    this.#vessels = vessels;
    if (this.#picker.value !== this.vessel?.id) this.#picker.value = this.vessel?.id ?? "";
  }

  /** @type {(hit: Hit, double: boolean) => Promise<void>} */
  async tapped({ part = "" }, double) {
    this.#bench.pick(part);
    if (!part || !double) return this.#refresh();
    try {
      /** @type {PartMenu} */
      const menu = await request(`${this.#path}/${encodeURIComponent(part)}`);
      if (menu.default) this.#send({ [`part.${part}.${menu.default}`]: true });
      else showNotice(`${menu.title} has no default event now.`);
    } catch (error) {
      showNotice(messageOf(error));
    }
  }

  /** Asks again only once it has an answer, so that a slow server or page is never swamped. */
  async #refresh() {
    if (!this.#running) return;
    clearTimeout(this.#timer);
    const turn = ++this.#turn;
    if (document.body.dataset.link === "live" && !document.hidden) {
      // A part or vessel can go at any tick. The next drawing shows that, and the link's lamp shows a lost server.
      await this.#read(turn).catch(() => {});
    }
    if (turn === this.#turn) this.#timer = setTimeout(() => this.#refresh(), PERIOD_MS);
  }

  /** @param {number} turn */
  async #read(turn) {
    const [bench, path] = [this.#bench, this.#path];
    /** @type {Picture & {layout: string}} */
    const picture = await request(`${path}?layout=${this.#layout}`);
    if (turn !== this.#turn) return;
    this.#layout = picture.layout;
    bench.show(picture);
    bench.drawing.caption(
      [
        ["State", this.vessel?.situation ?? ""],
        ["Mass", mass(picture.mass)],
        ["Parts", String(bench.parts.length)],
      ],
      HINT,
    );
    const id = bench.picked;
    if (!id) return;
    /** @type {PartMenu} */
    const menu = await request(`${path}/${encodeURIComponent(id)}`);
    if (turn !== this.#turn) return;
    bench.menu.show(menu, false, (name, value) => this.#send({ [`part.${id}.${name}`]: value }));
    bench.drawing.pick(id, menu.arrows);
  }
}
