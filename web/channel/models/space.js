// The little geometry that models and effects share.

/** @import {Frame, Model, Vector} from "../types.js" */

/** Bits of a DIS appearance. */
export const DESTROYED = 3 << 3;
export const SMOKING = 3 << 5;
export const TRAILING = 3 << 7;
export const FLAMING = 1 << 15;

/** In m: the height in which air thins by a factor of e, near enough on any body that has some. */
const SCALE_HEIGHT = 7000;

/** @type {(v: Vector) => number} */
export const length = (v) => Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);

/** @type {(a: Vector, b: Vector, k: number) => Vector} a + k b */
export const along = (a, b, k) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];

/** @type {(v: Vector, k: number) => Vector} */
export const scaled = (v, k) => [k * v[0], k * v[1], k * v[2]];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(v: Vector) => Vector} */
export const unit = (v) => scaled(v, 1 / (length(v) || 1));

/** @type {(model: Model, v: Vector) => Vector} from a model's axes to the fixed ones */
export const turned = ({ axes: a }, [x, y, z]) => [
  a[0] * x + a[3] * y + a[6] * z,
  a[1] * x + a[4] * y + a[7] * z,
  a[2] * x + a[5] * y + a[8] * z,
];

/** @type {(frame: Frame, pos: Vector) => number} the air's density at a place, as a share of that at sea level */
export const airAt = ({ air, eye }, pos) =>
  Math.min(1, air * Math.exp(Math.min(30, (length(eye) - length(pos)) / SCALE_HEIGHT)));

/** @type {(color: number) => Vector} from 0xRRGGBB in sRGB */
export const linear = (color) => [
  ((color >> 16) / 255) ** 2.2,
  (((color >> 8) & 255) / 255) ** 2.2,
  ((color & 255) / 255) ** 2.2,
];
