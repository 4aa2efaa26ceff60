// The drawing: a camera, the solid parts and the marks over them. It paints only when something changes.

import { all, byId, element, setAttribute, setText, typed } from "../lib/dom.js";
import { Camera } from "./camera.js";
import { watchGestures } from "./gestures.js";
import { drawArrows, drawBrackets, drawCenter, drawHaze, drawNodes, drawScale } from "./marks.js";
import { Mesh } from "./mesh.js";
import { Renderer } from "./renderer.js";

/** @import {Arrow, FreeNode, Hit, Picture} from "./types.js" */

const NODE_REACH = 16; // pixels
const MOST_HAZES = 64;

export class Drawing {
  #camera = new Camera();
  #solid = typed("solid", HTMLCanvasElement);
  #marks = typed("marks", HTMLCanvasElement);
  #renderer = new Renderer(this.#solid, () => this.#repaint(true));
  #mesh = new Mesh([]);
  /** @type {Picture | undefined} */
  #picture;
  #picked = "";
  /** @type {Arrow[]} the picked part's */
  #arrows = [];
  /** @type {FreeNode[]} */
  #nodes = [];
  /** @type {Hit} */
  #pointed = {};
  /** The camera keeps the whole vessel in view until the user moves it. */
  #fitting = true;
  #waiting = false;
  #solidIsOld = true;

  /** @param {(hit: Hit, double: boolean) => void} tapped */
  constructor(tapped) {
    const camera = this.#camera;
    camera.look("angled");
    watchGestures(this.#marks, {
      turn: (dx, dy) => this.#move(() => camera.turn(-0.4 * dx, 0.4 * dy)),
      pan: (dx, dy) => this.#move(() => camera.pan(dx, dy)),
      zoom: (factor, x, y) => this.#move(() => camera.magnify(factor, x, y)),
      tap: (x, y, double) => tapped(this.#hit(x, y), double),
      hover: (x, y) => this.#point(this.#hit(x, y)),
    });
    for (const key of all("[data-view]")) {
      key.addEventListener("click", () => {
        camera.look(key.dataset.view ?? "");
        this.fit();
      });
    }
    byId("fit").addEventListener("click", () => this.fit());
    byId("zoom-in").addEventListener("click", () => this.#move(() => camera.magnify(1.5, ...this.#pivot())));
    byId("zoom-out").addEventListener("click", () => this.#move(() => camera.magnify(1 / 1.5, ...this.#pivot())));
    new ResizeObserver(() => this.#repaint(true)).observe(this.#marks);
  }

  /** @param {Picture} [picture] its parts are left out if they have not changed */
  show(picture) {
    const glowed = JSON.stringify(this.#picture?.glow) !== JSON.stringify(picture?.glow);
    this.#picture = picture;
    const parts = picture ? picture.parts : [];
    if (parts) this.#mesh = new Mesh(parts);
    if (picture && picture.type !== this.#camera.type) {
      this.#camera.type = picture.type;
      this.#camera.look("angled");
      this.fit();
    }
    this.#repaint(glowed || parts !== undefined);
  }

  /** @type {(id: string, arrows?: Arrow[]) => void} */
  pick(id, arrows = []) {
    this.#repaint(id !== this.#picked);
    [this.#picked, this.#arrows] = [id, arrows];
  }

  /** @param {FreeNode[]} nodes where a part may go */
  offer(nodes) {
    this.#nodes = nodes;
    this.#repaint(false);
  }

  /** @type {(rows: [name: string, value: string][], hint: string) => void} */
  caption(rows, hint) {
    const totals = byId("totals");
    if (totals.textContent !== rows.flat().join("")) {
      totals.replaceChildren(
        ...rows.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value))),
      );
    }
    setText(
      byId("hint"),
      this.#renderer.works ? hint : "The drawing needs WebGL2, which this browser lacks. Use the list.",
    );
  }

  fit() {
    this.#fitting = true;
    this.#repaint(true);
  }

  /** The zoom keys close in on the picked part. @returns {[number, number] | []} */
  #pivot() {
    const piece = this.#mesh.pieces.get(this.#picked);
    return piece ? this.#camera.project(piece.center) : [];
  }

  /** @param {() => void} change */
  #move(change) {
    change();
    this.#fitting = false;
    this.#repaint(true);
  }

  /** @type {(x: number, y: number) => Hit} */
  #hit(x, y) {
    this.#frame();
    let [nearest, reach] = [/** @type {FreeNode | undefined} */ (undefined), NODE_REACH];
    for (const node of this.#nodes) {
      const [across, down] = this.#camera.project(node.position);
      const distance = Math.hypot(across - x, down - y);
      if (distance < reach) [nearest, reach] = [node, distance];
    }
    return nearest ? { node: nearest } : (this.#mesh.pick(this.#camera.unproject(x, y), this.#camera.eye) ?? {});
  }

  /** @param {Hit} hit */
  #point(hit) {
    if (hit.part === this.#pointed.part && hit.node === this.#pointed.node) return;
    this.#pointed = hit;
    const part = this.#mesh.pieces.get(hit.part ?? hit.node?.part ?? "")?.part;
    this.#marks.title = part ? `${part.title} (${part.id})${hit.node ? `, node ${hit.node.id}` : ""}` : "";
    this.#marks.classList.toggle("pointing", part !== undefined);
    this.#repaint(true);
  }

  /** @param {boolean} solid the parts must be painted again too */
  #repaint(solid) {
    this.#solidIsOld ||= solid;
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      this.#paint();
    });
  }

  /** Brings the camera up to date with the page and the parts. */
  #frame() {
    if (!this.#solidIsOld) return;
    const camera = this.#camera;
    [camera.width, camera.height] = [Math.max(1, this.#marks.clientWidth), Math.max(1, this.#marks.clientHeight)];
    if (this.#fitting) camera.fit([...this.#mesh.pieces.values()].flatMap((piece) => piece.corners));
  }

  #paint() {
    const [camera, pieces] = [this.#camera, this.#mesh.pieces];
    const glow = new Map(Object.entries(this.#picture?.glow ?? {}));
    this.#frame();
    if (this.#solidIsOld) {
      this.#solidIsOld = false;
      for (const canvas of [this.#solid, this.#marks]) {
        const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      }
      this.#renderer.draw(this.#mesh, camera, (id) => [
        glow.get(id) ?? 0,
        +(id === this.#picked),
        +(id === this.#pointed.part),
      ]);
      for (const key of all("[data-view]")) setAttribute(key, "aria-pressed", key.dataset.view === camera.view);
    }

    const pen = /** @type {CanvasRenderingContext2D} */ (this.#marks.getContext("2d"));
    pen.reset();
    pen.scale(this.#marks.width / camera.width, this.#marks.height / camera.height);
    pen.font = `600 13px ${getComputedStyle(this.#marks).fontFamily}`;
    pen.textBaseline = "middle";
    const [x, y] = camera.project([0, 0, 0]);
    const grid = drawScale(pen, camera);
    Object.assign(this.#solid.style, { backgroundSize: `${grid}px ${grid}px`, backgroundPosition: `${x}px ${y}px` });
    if (!this.#picture || pieces.size === 0) return;
    for (const [id, share] of [...glow].slice(0, MOST_HAZES)) {
      const piece = pieces.get(id);
      if (piece) drawHaze(pen, camera, piece.center, piece.radius, share);
    }
    if (pieces.has(this.#picked)) drawBrackets(pen, camera, this.#mesh.outline(this.#picked));
    drawArrows(
      pen,
      camera,
      this.#picture.arrows.filter((arrow) => arrow.part !== this.#picked),
      this.#arrows,
    );
    drawCenter(pen, camera, this.#picture.center);
    drawNodes(pen, camera, this.#nodes, this.#pointed.node);
  }
}
