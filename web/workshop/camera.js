// A camera without perspective that turns about a craft, so that every view is to scale.

import { add, cross, dot, scale } from "./vec.js";

/** @import {Vec} from "./types.js" */

const DEGREE = Math.PI / 180;

/**
 * Yaw and pitch of each view, in degrees. A rocket stands; an aircraft lies level.
 * @type {Record<string, Record<string, [number, number]>>}
 */
const VIEWS = {
  rocket: { angled: [-66, 12], side: [0, 0], top: [-90, 0], front: [90, 90] },
  aircraft: { angled: [38, 26], side: [0, 0], top: [0, 90], front: [90, 0] },
};

export class Camera {
  type = "rocket";
  /** The name of the view, or "" once it is turned by hand. */
  view = "angled";
  /** Pixels to a metre. */
  zoom = 40;
  width = 1;
  height = 1;
  /** @type {Vec} */
  focus = [0, 0, 0];
  /** @type {Vec} */
  right = [0, 0, 1];
  /** @type {Vec} */
  up = [1, 0, 0];
  /** @type {Vec} towards the viewer */
  eye = [0, 1, 0];
  #yaw = 0;
  #pitch = 0;

  /** @param {string} view */
  look(view) {
    [this.#yaw, this.#pitch] = VIEWS[this.type][view];
    this.turn(0, 0);
    this.view = view;
  }

  /** @type {(yaw: number, pitch: number) => void} */
  turn(yaw, pitch) {
    this.view = "";
    this.#yaw += yaw;
    this.#pitch = Math.max(-90, Math.min(90, this.#pitch + pitch));
    /** @type {Vec[]} */
    const [sky, side] = [this.type === "rocket" ? [1, 0, 0] : [0, 0, -1], [0, 1, 0]];
    const [y, p] = [this.#yaw * DEGREE, this.#pitch * DEGREE];
    const level = add(scale(side, Math.cos(y)), cross(sky, side), Math.sin(y));
    this.eye = add(scale(level, Math.cos(p)), sky, Math.sin(p));
    this.right = cross(sky, level);
    this.up = cross(this.eye, this.right);
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.focus = add(add(this.focus, this.right, -dx / this.zoom), this.up, dy / this.zoom);
  }

  /**
   * Zooms about a point of the screen.
   * @type {(factor: number, x?: number, y?: number) => void}
   */
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.unproject(x, y);
    this.zoom = Math.max(0.002, Math.min(4000, this.zoom * factor));
    this.focus = add(this.focus, add(before, this.unproject(x, y), -1));
  }

  /** @param {Vec[]} points all to be in view */
  fit(points) {
    if (points.length === 0) return;
    const spans = [this.right, this.up, this.eye].map((axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (const p of points) [low, high] = [Math.min(low, dot(p, axis)), Math.max(high, dot(p, axis))];
      return { middle: scale(axis, (low + high) / 2), size: Math.max(high - low, 3) };
    });
    this.focus = spans.reduce((sum, span) => add(sum, span.middle), /** @type {Vec} */ ([0, 0, 0]));
    this.zoom = Math.min((0.78 * this.width) / spans[0].size, (0.74 * this.height) / spans[1].size);
  }

  /** @type {(p: Vec) => [number, number]} */
  project(p) {
    const d = add(p, this.focus, -1);
    return [this.width / 2 + dot(d, this.right) * this.zoom, this.height / 2 - dot(d, this.up) * this.zoom];
  }

  /**
   * The point under a pixel, as deep as the focus.
   * @type {(x: number, y: number) => Vec}
   */
  unproject(x, y) {
    return add(
      add(this.focus, this.right, (x - this.width / 2) / this.zoom),
      this.up,
      (this.height / 2 - y) / this.zoom,
    );
  }
}
