// The map on its canvas: what is shown, from where, and whom it follows.

/** @import { Drag } from "./camera.js" */
/** @import { Piece, Point } from "./types.js" */

import { byId, setText, typed } from "../lib/dom.js";
import { Camera, listen } from "./camera.js";
import { night, Pen } from "./pen.js";
import { boundsOf, pieceAt } from "./pieces.js";
import { drawGrid, drawScenery } from "./scenery.js";
import { drawTraffic } from "./ships.js";
import { kinds, Traffic } from "./traffic.js";

/**
 * What takes over the map's clicks and drags.
 * @typedef {{grab: (at: Point) => Drag | undefined, click: (at: Point) => void, draw: (pen: Pen) => void,
 *   cursor: (at: Point) => string, adjust: (pieces: Piece[]) => Piece[]}} Tool
 */

/** How far round a followed ship the view reaches at first, in metres. */
const followReach = 450;

export class View {
  camera = new Camera();
  traffic = new Traffic();
  /** @type {Piece[]} */
  pieces = [];
  /** @type {Tool | undefined} */
  tool;
  following = "";
  #canvas = typed("map", HTMLCanvasElement);
  #stale = true;
  #drawn = 0;
  /** How the camera is kept fitted, until the user moves it. @type {"course" | "all" | undefined} */
  #fitted = "course";
  #onFollow;

  /** @param {(name: string) => void} onFollow */
  constructor(onFollow) {
    this.#onFollow = onFollow;
    const context = this.#canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.pen = new Pen(context, this.camera);
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    listen(this.#canvas, this.camera, {
      grab: (at) => this.tool?.grab(at),
      click: (at) => (this.tool ? this.tool.click(at) : this.#click(at)),
      hover: (at) => this.#hover(at),
      pan: (dx, dy) => this.#pan(dx, dy),
      zoom: (factor, px) => this.#zoom(factor, px),
    });
    byId("zoom-in").onclick = () => this.#zoom(1.5);
    byId("zoom-out").onclick = () => this.#zoom(1 / 1.5);
    byId("fit-course").onclick = () => this.fit("course");
    byId("fit-all").onclick = () => this.fit("all");
    byId("following").onclick = () => this.fit("course");
    document.addEventListener("keydown", ({ key, target }) => {
      if (target instanceof Element && target.closest("input, textarea, select, dialog")) return;
      if (key === "Home" || (key === "Escape" && this.following)) this.fit("course");
    });
    /** @param {number} now */
    const loop = (now) => {
      requestAnimationFrame(loop);
      if (this.traffic.advance(now) || this.#stale) this.draw(now);
    };
    requestAnimationFrame(loop);
  }

  /** Metres within which a click hits. */
  get slack() {
    return (0.5 * this.pen.rem) / this.camera.scale;
  }

  redraw() {
    this.#stale = true;
  }

  /** @param {Piece[]} pieces */
  show(pieces) {
    const first = this.pieces.length === 0;
    this.pieces = pieces;
    if (first && !this.following) this.fit("course");
    this.redraw();
  }

  clear() {
    this.pieces = [];
    this.traffic.clear();
    this.redraw();
  }

  /** @param {"course" | "all"} what */
  fit(what) {
    this.follow("");
    const still = this.pieces.filter((p) => p.Orbits.length === 0 && p.Kind !== "Meteoroid");
    this.camera.fit(boundsOf(what === "course" && still.length > 1 ? still : this.pieces));
    this.#fitted = what;
    this.redraw();
  }

  /** @param {Point} at */
  centre({ x, y }) {
    this.follow("");
    Object.assign(this.camera, { x, y });
    this.#fitted = undefined;
    this.redraw();
  }

  /** @param {string} name a ship's, or an account's and a colon, or "" for none */
  follow(name) {
    if (name === this.following) return;
    if (name) {
      const { width, height, scale } = this.camera;
      this.camera.scale = Math.max(scale, Math.min(width, height) / 2 / followReach);
      this.#fitted = undefined;
    }
    this.following = name;
    byId("following").hidden = !name;
    setText(byId("following"), `Following ${name.replace(/:$/, "")} ×`);
    this.#onFollow(name);
    this.redraw();
  }

  /**
   * @param {number} dx px
   * @param {number} dy
   */
  #pan(dx, dy) {
    const { x, y, scale } = this.camera;
    this.centre({ x: x - dx / scale, y: y - dy / scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [px]
   */
  #zoom(factor, px) {
    this.camera.zoom(factor, this.following ? undefined : px);
    this.#fitted = undefined;
    this.redraw();
  }

  /** @param {Point} at */
  #shipAt(at) {
    const away = (/** @type {Point} */ m) => Math.hypot(m.x - at.x, m.y - at.y);
    return [...this.traffic.movers.values()]
      .filter((m) => m.kind === kinds.ship && away(m) < m.radius + 2 * this.slack)
      .sort((a, b) => away(a) - away(b))
      .at(0);
  }

  /** @param {Point} at */
  #click(at) {
    const ship = this.#shipAt(at);
    if (ship) this.follow(ship.name);
    this.#hover(at); // a finger cannot hover
  }

  /** @param {Point | undefined} at */
  #hover(at) {
    const ship = at && !this.tool ? this.#shipAt(at) : undefined;
    const piece = at && pieceAt(this.pieces, at, this.traffic.tick, this.slack);
    this.#canvas.style.cursor = (at && this.tool?.cursor(at)) ?? (ship ? "pointer" : "grab");
    setText(
      byId("caption"),
      ship ? `${ship.name}: hull ${Math.round(100 * ship.hull)} %` : piece ? describe(piece) : "",
    );
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    Object.assign(this.camera, { width: Math.max(1, clientWidth), height: Math.max(1, clientHeight) });
    this.#canvas.width = Math.round(clientWidth * devicePixelRatio);
    this.#canvas.height = Math.round(clientHeight * devicePixelRatio);
    this.pen.rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    if (this.#fitted) this.fit(this.#fitted);
    this.draw(this.#drawn);
  }

  /** @param {number} now ms */
  draw(now) {
    const { pen, camera, traffic } = this;
    const followed = this.following ? traffic.find(this.following) : undefined;
    if (followed) {
      const share = 1 - Math.exp((this.#drawn - now) / 150);
      camera.x += share * (followed.x - camera.x);
      camera.y += share * (followed.y - camera.y);
    }
    this.#stale = false;
    this.#drawn = now;
    const ratio = this.#canvas.width / camera.width;
    pen.c.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.c.fillStyle = night;
    pen.c.fillRect(0, 0, camera.width, camera.height);
    pen.c.lineJoin = "round";
    drawGrid(pen);
    drawScenery(pen, this.tool?.adjust(this.pieces) ?? this.pieces, traffic.tick);
    drawTraffic(pen, traffic, followed);
    pen.writeLabels();
    this.tool?.draw(pen);
  }
}

/** @param {Piece} p */
function describe(p) {
  const detail = p.Message || (p.Resource === "None" ? "" : p.Resource) || (p.Spawn ? "ships start here" : "");
  return `${p.Name || p.ID} (${p.Kind.toLowerCase()})${detail && `: ${detail}`}`;
}
