// What part of the plane is on the canvas, and the gestures that change it.

/** @import { Point } from "./types.js" */

/** @typedef {{move: (to: Point) => void, end: (kept: boolean) => void}} Drag */

const leastScale = 0.001;
const mostScale = 20;
/** A press that moves less than this, in px, is a click. */
const clickSlack = 4;

export class Camera {
  x = 0;
  y = 0;
  /** px a metre. */
  scale = 0.3;
  width = 1;
  height = 1;

  /** @param {number} x */
  across(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  down(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  /**
   * Whether a disc, in px, touches the canvas.
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   */
  shows(x, y, radius) {
    return x > -radius && y > -radius && x < this.width + radius && y < this.height + radius;
  }

  /** @param {Point} px */
  toPlane(px) {
    return { x: (px.x - this.width / 2) / this.scale + this.x, y: (px.y - this.height / 2) / this.scale + this.y };
  }

  /**
   * @param {number} factor
   * @param {Point} [px] what stays in place
   */
  zoom(factor, px = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.toPlane(px);
    this.scale = Math.max(leastScale, Math.min(this.scale * factor, mostScale));
    const after = this.toPlane(px);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  /** @param {{left: number, top: number, right: number, bottom: number}} box */
  fit({ left, top, right, bottom }) {
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2;
    this.scale = 0.9 * Math.min(this.width / Math.max(right - left, 600), this.height / Math.max(bottom - top, 600));
  }
}

/**
 * @typedef {object} Hands
 * @property {(at: Point) => Drag | undefined} grab may take a drag, which otherwise pans
 * @property {(at: Point) => void} click
 * @property {(at: Point | undefined) => void} hover
 * @property {(dx: number, dy: number) => void} pan in px
 * @property {(factor: number, px?: Point) => void} zoom
 */

/** @type {(canvas: HTMLElement, camera: Camera, on: Hands) => void} */
export function listen(canvas, camera, on) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  let moved = false;
  /** @type {(event: MouseEvent) => Point} */
  const pixel = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixel(event));
    moved = pointers.size > 1;
    drag?.end(false);
    drag = moved ? undefined : on.grab(camera.toPlane(pixel(event)));
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pixel(event);
    if (!from) return on.hover(camera.toPlane(to));
    moved ||= Math.hypot(to.x - from.x, to.y - from.y) > clickSlack;
    if (!moved) return;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((p) => p !== to);
    if (other) {
      const span = (/** @type {Point} */ p) => Math.max(1, Math.hypot(p.x - other.x, p.y - other.y));
      on.zoom(span(to) / span(from), other);
    } else if (drag) drag.move(camera.toPlane(to));
    else on.pan(to.x - from.x, to.y - from.y);
  });
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const lifted = event.type === "pointerup";
    drag?.end(lifted && moved);
    drag = undefined;
    if (lifted && !moved) on.click(camera.toPlane(pixel(event)));
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => on.hover(undefined));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      on.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.0015 : 0.05)), pixel(event));
    },
    { passive: false },
  );
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => on.pan(60, 0),
    ArrowRight: () => on.pan(-60, 0),
    ArrowUp: () => on.pan(0, 60),
    ArrowDown: () => on.pan(0, -60),
    "+": () => on.zoom(1.25),
    "=": () => on.zoom(1.25),
    "-": () => on.zoom(0.8),
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
}
