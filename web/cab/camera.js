// Where the diagram looks. A yard is a hundred times as long as its tracks are far apart, so near
// switches the view is spread across the tracks, as a signaller's diagram is.

import { clamp, DEGREE, mix, wrap } from "../lib/math.js";

/** @import {Point} from "../lib/types.js" */
/** @import {Switch, Track} from "./types.js" */

const [NEAREST, USUAL, FARTHEST] = [40, 900, 2e6]; // m across the view
const SPREAD_WITHIN = 3000; // m across the view
const YARD_REACH = 800; // m from a switch
const TRACK_PITCH = 4.6; // px for a metre across the tracks
const MOST_SPREAD = 12;

/**
 * The direction, from east, in which most track runs. The view is turned to lay that level.
 * @param {Track[]} tracks
 */
export function grain(tracks) {
  const lengths = new Array(180).fill(0);
  for (const { points } of tracks) {
    points.slice(1).forEach(([x, y], i) => {
      const [dx, dy] = [x - points[i][0], y - points[i][1]];
      // The cap lets the many tracks of a yard outweigh one long main line.
      lengths[wrap(Math.round(Math.atan2(dy, dx) / DEGREE), 180)] += Math.min(Math.hypot(dx, dy), 500);
    });
  }
  return (wrap(lengths.indexOf(Math.max(...lengths)) + 90, 180) - 90) * DEGREE;
}

export class Camera {
  /** @type {Point} */
  centre = [0, 0];
  span = USUAL;
  spreads = true;
  width = 1;
  height = 1;
  #spread = 1;
  #cos = 1;
  #sin = 0;

  /** Pixels for a metre along the tracks. */
  get scale() {
    return this.width / this.span;
  }

  /** @param {number} angle */
  turn(angle) {
    [this.#cos, this.#sin] = [Math.cos(angle), Math.sin(angle)];
  }

  /** @type {(point: Point) => Point} */
  project([east, north]) {
    const [x, y] = [(east - this.centre[0]) * this.scale, (north - this.centre[1]) * this.scale];
    return [
      this.width / 2 + x * this.#cos + y * this.#sin,
      this.height / 2 - (y * this.#cos - x * this.#sin) * this.#spread,
    ];
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    const [x, y] = [-right / this.scale, down / this.scale / this.#spread];
    this.centre = [this.centre[0] + x * this.#cos - y * this.#sin, this.centre[1] + x * this.#sin + y * this.#cos];
  }

  /** @type {(factor: number, about?: Point) => void} */
  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.span = clamp(this.span / factor, NEAREST, FARTHEST);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  closeIn() {
    if (this.span > SPREAD_WITHIN) this.span = USUAL;
  }

  /** @param {Point[]} points */
  fit(points) {
    this.#spread = 1;
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const [x, y] of points.map((point) => this.project(point))) {
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
    }
    this.pan((this.width - left - right) / 2, (this.height - top - bottom) / 2);
    this.zoom(0.75 / Math.max((right - left) / this.width, (bottom - top) / this.height));
  }

  /**
   * Eases the spread to what suits the place, and reports whether it moved.
   * @type {(switches: Switch[], share: number) => boolean}
   */
  settle(switches, share) {
    const [x, y] = this.centre;
    const yard = this.span <= SPREAD_WITHIN && switches.some(({ at }) => Math.hypot(at[0] - x, at[1] - y) < YARD_REACH);
    const wanted = this.spreads && yard ? clamp(TRACK_PITCH / this.scale, 1, MOST_SPREAD) : 1;
    if (wanted === this.#spread) return false;
    this.#spread = Math.abs(wanted - this.#spread) < 0.02 ? wanted : mix(this.#spread, wanted, share);
    return true;
  }
}
