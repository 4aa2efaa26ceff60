// The editor: turns what the user does into edits, and shows the sheet that comes back.

import { showNotice } from "../lib/alerts.js";
import { byId, element, setAttribute, typed } from "../lib/dom.js";
import { messageOf, request } from "./api.js";
import { Drafts } from "./drafts.js";
import { grouped, mass } from "./figures.js";
import { clearSearch, List } from "./list.js";
import { Placing } from "./placing.js";
import { button } from "./rows.js";
import { needsAir, showStages } from "./stages.js";

/** @import {Bench} from "./bench.js" */
/** @import {Start} from "./start.js" */
/** @import {Hit, Stock} from "./types.js" */

/** The edit's field, then the names of the two ways along each axis. */
const NUDGES = /** @type {const} */ ([
  ["offset", ["Aft", "Fore"], ["Left", "Right"], ["Top", "Belly"]],
  ["turn", ["Roll −", "Roll +"], ["Pitch −", "Pitch +"], ["Yaw −", "Yaw +"]],
]);

export class Editor {
  #bench;
  #start;
  #drafts = new Drafts((fresh) => this.#showSheet(fresh));
  #placing = new Placing((edit) => this.#place(edit));
  #catalogue = new List("catalogue", (name) => this.#take(name));
  /** @type {Stock[]} */
  #stock = [];
  #running = false;
  /** The next part that is tapped becomes the far end of the picked one. */
  #aiming = false;

  /**
   * @param {Bench} bench
   * @param {Start} start
   */
  constructor(bench, start) {
    this.#bench = bench;
    this.#start = start;
    const [name, type] = [typed("name", HTMLInputElement), typed("type", HTMLSelectElement)];
    name.addEventListener("change", () => this.#apply({ op: "craft", name: name.value }));
    type.addEventListener("change", () => this.#apply({ op: "craft", type: type.value }));
    for (const [id, pressed] of Object.entries({
      new: () => start.show(),
      undo: () => this.#apply({ op: "undo" }),
      redo: () => this.#apply({ op: "redo" }),
      save: () => this.#drafts.save(),
      discard: () => confirm(`Discard ${this.#drafts.sheet?.name}? This cannot be undone.`) && this.#drafts.discard(),
      remove: () => this.#apply({ op: "remove", id: bench.picked }),
      reattach: () => this.#lift(),
      aim: () => this.#aim(!this.#aiming),
      cancel: () => this.#pick(bench.picked),
      "show-catalogue": () => this.#shelve("catalogue"),
      "show-parts": () => this.#shelve("parts"),
    })) {
      byId(id).addEventListener("click", pressed);
    }
    this.#shelve("catalogue");
    this.#addNudges();
    addEventListener("keydown", (event) => this.#keyed(event));
  }

  /** @param {string} [draft] its id */
  async enter(draft) {
    this.#running = true;
    this.#drafts.watching = true;
    this.#bench.drawing.fit();
    this.#showSheet(true);
    await Promise.all([this.#restock(), this.#drafts.open(draft)]);
    if (this.#running && !this.#drafts.sheet) this.#start.show();
  }

  leave() {
    this.#pick("");
    this.#running = false;
    this.#drafts.watching = false;
  }

  async #restock() {
    try {
      const [stock, crafts] = await Promise.all([request("parts"), request("crafts")]);
      this.#stock = stock;
      this.#start.offer(stock, crafts);
      this.#catalogue.show(
        this.#stock.map((p) => ({
          key: p.name,
          kind: p.kind,
          title: p.title,
          detail: mass(p.mass),
          heading: p.category,
        })),
      );
    } catch (error) {
      showNotice(messageOf(error));
    }
  }

  /** @param {Hit} hit */
  tapped(hit) {
    if (this.#placing.held) this.#placing.tapped(hit);
    else if (this.#aiming) this.#apply({ op: "set", id: this.#bench.picked, values: { target: hit.part ?? "" } });
    else this.#pick(hit.part ?? "");
  }

  /** @param {object} edit */
  async #apply(edit) {
    const sheet = await this.#drafts.apply(edit);
    if (!sheet) this.#showSheet(false); // puts back a value that was refused
  }

  /** @param {object} edit */
  async #place(edit) {
    const held = this.#placing.held;
    this.#placing.held = undefined; // so that a double click adds one part
    const sheet = await this.#drafts.apply(edit);
    if (!sheet) this.#placing.held ??= held;
    else if (!this.#placing.held) this.#pick(sheet.changed[0]);
    this.#showTools();
  }

  /** @param {boolean} fresh it is another draft */
  #showSheet(fresh) {
    if (!this.#running) return;
    const sheet = this.#drafts.sheet;
    this.#bench.show(sheet);
    if (fresh) this.#bench.drawing.fit();
    showStages(sheet, (id) => this.#pick(id));
    typed("name", HTMLInputElement).value = sheet?.name ?? "";
    typed("type", HTMLSelectElement).value = sheet?.type ?? "";
    for (const [id, works] of Object.entries({ undo: sheet?.undo, redo: sheet?.redo, save: sheet, discard: sheet })) {
      typed(id, HTMLButtonElement).disabled = !works;
    }
    if (this.#placing.held && !fresh) this.#showTools();
    else this.#pick(fresh ? "" : this.#bench.picked);
  }

  /** @param {string} id */
  async #pick(id) {
    if (!this.#running) return;
    this.#placing.held = undefined;
    this.#bench.pick(id);
    this.#aim(false);
    if (!id) return;
    const menu = await this.#drafts.menu(() => (this.#running ? this.#bench.picked : ""));
    if (!this.#running || menu?.id !== this.#bench.picked) return;
    this.#bench.menu.show(menu, true, (name, value) =>
      this.#apply({ op: "set", id: menu.id, values: { [name]: value } }),
    );
  }

  /** @param {string} name a part of the catalogue, to hold */
  #take(name) {
    const [part, sheet] = [this.#stock.find((p) => p.name === name), this.#drafts.sheet];
    if (!part || !sheet) return this.#start.show();
    const about = `${mass(part.mass)}, ${grouped(part.cost)} funds. ${part.description}`;
    this.#placing.take(
      { edit: { op: "add", part: name }, title: part.title, about, nodes: part.nodes },
      sheet,
      this.#bench.picked,
    );
    this.#aim(false);
  }

  /** Takes the picked part in hand, with all that hangs from it. */
  #lift() {
    const [part, sheet] = [this.#bench.part(this.#bench.picked), this.#drafts.sheet];
    if (!part || !sheet) return;
    const nodes = this.#stock.find((p) => p.name === part.name)?.nodes ?? [];
    const about = "What hangs from it goes too. Its twins are made again, by the symmetry that you choose.";
    this.#placing.take(
      { edit: { op: "attach", id: part.id }, title: part.title, about, nodes },
      sheet,
      part.parent ?? "",
    );
    this.#aim(false);
  }

  /** @param {boolean} aiming */
  #aim(aiming) {
    this.#aiming = aiming;
    this.#showTools();
  }

  #showTools() {
    if (!this.#running) return;
    const [sheet, held, part] = [this.#drafts.sheet, this.#placing.held, this.#bench.part(this.#bench.picked)];
    const shown = {
      placing: held,
      menu: !held,
      arrange: part && !held,
      craft: sheet && !part && !held,
      aim: part?.kind === "line" || part?.target,
    };
    for (const [id, visible] of Object.entries(shown)) byId(id).hidden = !visible;
    for (const id of ["reattach", "remove"]) typed(id, HTMLButtonElement).disabled = !part?.parent;
    setAttribute(byId("aim"), "aria-pressed", this.#aiming);
    this.#catalogue.mark(held?.edit.part ?? "");
    const stacks = held && (held.nodes.length > 0 || held.edit.op === "attach");
    this.#bench.drawing.offer(stacks && sheet ? sheet.nodes : []);
    let hint = this.#aiming ? "Click the part at its far end." : "";
    if (held) hint = stacks ? "Click a green node, or the side of a part." : "Click the side of a part.";
    this.#bench.drawing.caption(
      sheet
        ? [
            needsAir(sheet)
              ? ["Δv at sea level", `${grouped(sheet.seaLevelDeltaV)} m/s`]
              : ["Δv", `${grouped(sheet.deltaV)} m/s`],
            ["Mass", mass(sheet.mass)],
            ["Dry", mass(sheet.dryMass)],
            ["Cost", grouped(sheet.cost)],
            ["Parts", String(sheet.parts.length)],
          ]
        : [],
      hint,
    );
  }

  /** @param {"catalogue" | "parts"} list */
  #shelve(list) {
    if (byId("shelf").dataset.list !== list) clearSearch();
    byId("shelf").dataset.list = list;
    for (const name of ["catalogue", "parts"]) setAttribute(byId(`show-${name}`), "aria-pressed", name === list);
  }

  #addNudges() {
    for (const [row, [field, ...axes]] of NUDGES.entries()) {
      for (const [axis, ways] of axes.entries()) {
        const keys = ways.map((way, forward) =>
          button(
            "",
            () => {
              const step = Number(typed("step", HTMLSelectElement).value.split(",")[row]) * (forward ? 1 : -1);
              this.#apply({
                op: "move",
                id: this.#bench.picked,
                [field]: [0, 1, 2].map((i) => (i === axis ? step : 0)),
              });
            },
            way,
          ),
        );
        byId("nudges").append(element("div", "keys", ...keys));
      }
    }
  }

  /** @param {KeyboardEvent} event */
  #keyed(event) {
    if (!this.#running || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") this.#pick(this.#placing.held || this.#aiming ? this.#bench.picked : "");
    if (event.target instanceof HTMLInputElement && event.target.type !== "range") return;
    const chord = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    let key = event.key === "Delete" && !this.#placing.held ? "remove" : "";
    if (chord === "z" || chord === "y") key = chord === "y" || event.shiftKey ? "redo" : "undo";
    if (!key) return;
    event.preventDefault();
    byId(key).click();
  }
}
