// Vectors in a craft's frame: x to the nose, y right, z to the belly.

/** @import {Outline, Vec} from "./types.js" */

/** @type {(a: Vec, b: Vec, k?: number) => Vec} */
export const add = (a, b, k = 1) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];

/** @type {(a: Vec, k: number) => Vec} */
export const scale = (a, k) => [a[0] * k, a[1] * k, a[2] * k];

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @param {Vec} a */
export const length = (a) => Math.sqrt(dot(a, a));

/** @param {Vec} a */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/**
 * Takes a direction from a part's frame to the craft's.
 * @type {(part: Outline, v: Vec) => Vec}
 */
export function direction({ rotation: [x, y, z, w], mirror }, v) {
  /** @type {Vec} */
  const mirrored = [v[0] * mirror[0], v[1] * mirror[1], v[2] * mirror[2]];
  const t = scale(cross([x, y, z], mirrored), 2);
  return add(add(mirrored, t, w), cross([x, y, z], t));
}

/** @type {(part: Outline, v: Vec) => Vec} */
export const point = (part, v) => add(part.position, direction(part, v));
