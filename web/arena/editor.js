// The map editor. It shows what the universe has; a change appears for good only once that has taken it.

/** @import { Pen } from "./pen.js" */
/** @import { Piece, Point, Universe } from "./types.js" */
/** @import { View } from "./view.js" */

import { all, byId, element, setAttribute, setText, typed } from "../lib/dom.js";
import { fillForm } from "./form.js";
import { request, sentence } from "./link.js";
import { attributes, isRegion, keyOf, pieceAt, positionOf, whole, xmlOf } from "./pieces.js";
import { drawOrbit } from "./scenery.js";
import { handlesOf, moved, newPiece } from "./shaping.js";

const amber = "#ffb830";
const mostUndone = 100;
const mostListed = 1000;

export class Editor {
  /** @type {Universe | undefined} */
  #universe;
  #galaxy = 0;
  /** @type {string | number | undefined} */
  #key;
  /** The kind that a click adds. */
  #adding = "";
  /** The chosen piece, as a drag has it. @type {Piece | undefined} */
  #draft;
  /** The XML that the form was filled from. */
  #shown = "";
  /** @type {{now: Piece | undefined, was: Piece | undefined}[]} */
  #history = [];
  /** Changes go one at a time, so that each knows what the last made. */
  #queue = Promise.resolve();
  #view;
  #xml = typed("xml", HTMLTextAreaElement);
  #list = typed("pieces", HTMLSelectElement);

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    for (const kind of Object.keys(attributes)) {
      const button = element("button", "kind", kind);
      button.onclick = () => this.#arm(this.#adding === kind ? "" : kind);
      byId("kinds").append(button);
    }
    this.#list.onchange = () => this.#reveal(JSON.parse(this.#list.value) ?? undefined);
    byId("apply").onclick = () => this.#change(this.#xml.value.trim() || " ");
    byId("delete").onclick = () => this.#change("");
    byId("undo").onclick = () => this.#undo();
    byId("download").onclick = () => this.#do(() => this.#download());
    const really = typed("really", HTMLDialogElement);
    byId("reset").onclick = () => really.showModal();
    byId("really-reset").onclick = () => {
      really.close();
      this.#do(() => request(this.#route("scores/reset"), {}));
    };
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  get #chosen() {
    return this.#view.pieces.find((p) => keyOf(p) === this.#key);
  }

  /**
   * Shows the map that the view has now.
   * @param {Universe | undefined} universe
   * @param {number} galaxy
   */
  update(universe, galaxy) {
    if (universe?.id !== this.#universe?.id || galaxy !== this.#galaxy) {
      this.#history = [];
      this.#key = undefined;
      setText(byId("fault"), "");
    }
    this.#universe = universe;
    this.#galaxy = galaxy;
    this.#refresh();
  }

  #refresh() {
    const chosen = this.#chosen;
    const listed = this.#view.pieces.filter((p, i) => i < mostListed || p === chosen);
    const option = (/** @type {Piece} */ p) => new Option(`${p.Name || p.ID} (${p.Kind})`, JSON.stringify(keyOf(p)));
    this.#list.replaceChildren(new Option("Choose a unit or a region", "null"), ...listed.map(option));
    this.#list.value = JSON.stringify(chosen ? this.#key : null);
    byId("guide").hidden = Boolean(chosen);
    byId("chosen").hidden = !chosen;
    typed("undo", HTMLButtonElement).disabled = this.#history.length === 0;
    const xml = chosen ? xmlOf(chosen) : "";
    if (chosen && this.#universe && xml !== this.#shown) {
      fillForm(typed("fields", HTMLFormElement), chosen, this.#universe, (typedXML) => this.#change(typedXML));
      this.#xml.value = xml;
    }
    this.#shown = xml;
    this.#view.redraw();
  }

  /** @param {string | number | undefined} key */
  #choose(key) {
    if (key === this.#key) return;
    // A field that is being typed in reports its change when it loses the focus, and must do so for the old piece.
    if (byId("fields").contains(document.activeElement)) byId("map").focus();
    this.#key = key;
    setText(byId("fault"), "");
    this.#refresh();
  }

  /** @param {string | number | undefined} key */
  #reveal(key) {
    this.#choose(key);
    const p = this.#chosen;
    if (!p) return;
    const { camera, traffic } = this.#view;
    const at = isRegion(p) ? { x: (p.Left + p.Right) / 2, y: (p.Top + p.Bottom) / 2 } : positionOf(p, traffic.tick);
    if (!camera.shows(camera.across(at.x), camera.down(at.y), 0)) this.#view.centre(at);
  }

  /** @param {string} kind */
  #arm(kind) {
    this.#adding = kind;
    for (const button of all("#kinds button")) setAttribute(button, "aria-pressed", button.textContent === kind);
  }

  /** @param {KeyboardEvent} event */
  #press({ key, target, ctrlKey, metaKey }) {
    if (this.#view.tool !== this || (target instanceof Element && target.closest("input, textarea, select, dialog")))
      return;
    if (key === "Delete") this.#change("");
    else if (key === "z" && (ctrlKey || metaKey)) this.#undo();
    else if (key === "Escape" && this.#adding) this.#arm("");
    else if (key === "Escape") this.#choose(undefined);
  }

  /** @param {string} path */
  #route(path) {
    return `universes/${this.#universe?.id}/${path}`;
  }

  /** @param {() => Promise<unknown>} work */
  #do(work) {
    this.#queue = this.#queue.then(async () => {
      setAttribute(byId("editor"), "aria-busy", true);
      const fault = await work().then(() => "", sentence);
      setText(byId("fault"), fault);
      setAttribute(byId("editor"), "aria-busy", false);
    });
    return this.#queue;
  }

  /**
   * Puts XML in the place of a piece; with either missing, it adds or deletes. Returns what is there now.
   * @param {string} xml
   * @param {Piece | undefined} was
   */
  async #replace(xml, was) {
    const region = was ? isRegion(was) : xml.startsWith("<Region");
    const [universe, galaxy] = [this.#universe?.id, this.#galaxy];
    const body = { galaxy, xml, replaces: was && keyOf(was) };
    const answer = await (await request(this.#route(region ? "regions" : "units"), body)).json();
    const now = answer ? whole(answer) : undefined;
    if (universe !== this.#universe?.id || galaxy !== this.#galaxy) return undefined;
    const keys = [was, now].map((p) => p && keyOf(p));
    this.#view.pieces = this.#view.pieces.filter((p) => !keys.includes(keyOf(p))).concat(now ?? []);
    if (!was || this.#key === keyOf(was)) {
      this.#key = keys[1];
      this.#shown = "";
    }
    return { now, was };
  }

  /** @param {{now: Piece | undefined, was: Piece | undefined} | undefined} step */
  #note(step) {
    if (step && this.#history.push(step) > mostUndone) this.#history.shift();
    this.#refresh();
  }

  /** @param {string} xml for the chosen piece; none deletes it */
  async #change(xml) {
    const was = this.#chosen;
    if (!was) return;
    await this.#do(async () => {
      // An earlier change in the queue may have altered it, or its name.
      const earlier = this.#history.at(-1);
      this.#note(await this.#replace(xml, earlier?.was === was ? earlier.now : was));
    });
  }

  #undo() {
    this.#do(async () => {
      const step = this.#history.pop();
      if (step) await this.#replace(step.was ? xmlOf(step.was) : "", step.now).finally(() => this.#refresh());
    });
  }

  /**
   * @param {string} kind
   * @param {Point} at
   */
  async #add(kind, at) {
    const { pieces } = this.#view;
    const names = new Set(pieces.map((p) => p.Name));
    const nextGalaxy = (this.#galaxy + 1) % (this.#universe?.galaxies.length ?? 1);
    for (let number = 1; ; number++) {
      if (names.has(`${kind} ${number}`)) continue;
      try {
        return this.#note(await this.#replace(xmlOf(newPiece(kind, at, number, pieces, nextGalaxy)), undefined));
      } catch (error) {
        if (!sentence(error).includes(`"${kind} ${number}" is already used`)) throw error; // in another galaxy
      }
    }
  }

  async #download() {
    const file = await (await request(this.#route("map"))).blob();
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: `${this.#universe?.name}.xml` }).click();
    URL.revokeObjectURL(href);
  }

  // The rest is the view's Tool.

  /** @param {Point} at */
  #pieceAt(at) {
    return pieceAt(this.#view.pieces, at, this.#view.traffic.tick, this.#view.slack);
  }

  /** @param {Piece} p */
  #handles(p) {
    return handlesOf(p, this.#view.traffic.tick, 2.2 * this.#view.slack);
  }

  /** @param {Point} at */
  #handleAt(at) {
    const chosen = this.#chosen;
    return chosen && this.#handles(chosen).find((h) => Math.hypot(h.x - at.x, h.y - at.y) < this.#view.slack);
  }

  /** @param {Point} at */
  cursor(at) {
    if (this.#adding) return "crosshair";
    if (this.#handleAt(at)) return "ew-resize";
    return this.#pieceAt(at) ? "move" : "grab";
  }

  /** @param {Point} at */
  click(at) {
    const kind = this.#adding;
    const piece = this.#handleAt(at) ? this.#chosen : this.#pieceAt(at);
    this.#arm("");
    if (kind) this.#do(() => this.#add(kind, at));
    else this.#choose(piece && keyOf(piece));
  }

  /** @param {Point} at */
  grab(at) {
    const handle = this.#handleAt(at);
    const piece = handle ? this.#chosen : this.#pieceAt(at);
    // A region can fill the view, so it must be chosen before it drags: else the map could not be panned.
    if (this.#adding || !piece || (isRegion(piece) && piece !== this.#chosen)) return undefined;
    this.#choose(keyOf(piece));
    const { traffic } = this.#view;
    const grabbed = traffic.tick;
    return {
      move: (/** @type {Point} */ to) => {
        const by = { x: to.x - at.x, y: to.y - at.y };
        this.#draft = handle ? handle.pull(by) : moved(piece, by, grabbed, traffic.tick);
        this.#view.redraw();
      },
      end: async (/** @type {boolean} */ kept) => {
        const draft = this.#draft;
        if (kept && draft) await this.#change(xmlOf(draft));
        if (this.#draft === draft) this.#draft = undefined;
        this.#view.redraw();
      },
    };
  }

  /** @param {Piece[]} pieces */
  adjust(pieces) {
    const draft = this.#draft;
    return draft ? pieces.map((p) => (keyOf(p) === keyOf(draft) ? draft : p)) : pieces;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const p = this.#draft ?? this.#chosen;
    if (!p) return;
    const { c, camera, rem } = pen;
    const { tick } = this.#view.traffic;
    const handles = this.#handles(p);
    if (p.Orbits.length > 0) drawOrbit(pen, p, tick, `${amber}90`);
    if (isRegion(p)) {
      c.beginPath();
      c.rect(
        camera.across(p.Left),
        camera.down(p.Top),
        (p.Right - p.Left) * camera.scale,
        (p.Bottom - p.Top) * camera.scale,
      );
    } else {
      const { x, y } = positionOf(p, tick);
      pen.circle(camera.across(x), camera.down(y), (handles[0].x - x) * camera.scale);
    }
    pen.stroke(amber, 0.1);
    c.beginPath();
    for (const { x, y } of handles) c.rect(camera.across(x) - rem / 4, camera.down(y) - rem / 4, rem / 2, rem / 2);
    pen.stroke("#000", 0.2);
    pen.fill(amber);
  }
}
