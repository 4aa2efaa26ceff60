// Vectors and rotations in doubles, which only become floats once they are relative to the eye.

/** @import {Rotation, Vector} from "./types.js" */

/** @typedef {ArrayLike<number>} Triple */

/** @type {(a: Triple, b: Triple) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Triple) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Triple, k: number) => Vector} */
export const scale = (a, k) => [a[0] * k, a[1] * k, a[2] * k];

/**
 * a + b × k.
 * @type {(a: Triple, b: Triple, k: number) => Vector}
 */
export const along = (a, b, k) => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k];

/** @type {(a: Triple, b: Triple) => Vector} */
export const sub = (a, b) => along(a, b, -1);

/** @type {(a: Triple, b: Triple, t: number) => Vector} */
export const mix = (a, b, t) => along(a, sub(b, a), t);

/** @type {(a: Triple, b: Triple) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Triple) => Vector} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/**
 * The share of a that is square to the unit vector n.
 * @type {(a: Triple, n: Triple) => Vector}
 */
export const across = (a, n) => along(a, n, -dot(a, n));

/**
 * Some unit vector square to the unit vector n: east, if n is up.
 * @type {(n: Triple) => Vector}
 */
export const east = (n) => (Math.abs(n[2]) < 1 - 1e-12 ? unit([-n[1], n[0], 0]) : [0, 1, 0]);

/** @type {(x: number, lo: number, hi: number) => number} */
export const clamp = (x, lo, hi) => Math.min(hi, Math.max(lo, x));

/** @type {(from: number, to: number, x: number) => number} */
export function smoothstep(from, to, x) {
  const t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/** @type {(q: Triple, v: Triple) => Vector} */
export function rotate(q, v) {
  const t = scale(cross(q, v), 2);
  return along(along(v, t, q[3]), cross(q, t), 1);
}

/**
 * The rotation a fraction t of the way from a to b, by the shorter arc.
 * @type {(a: ArrayLike<number>, b: ArrayLike<number>, t: number) => Rotation}
 */
export function turn(a, b, t) {
  const k = dot(a, b) + a[3] * b[3] < 0 ? -t : t;
  const [x, y, z] = along(scale(a, 1 - t), b, k);
  const w = a[3] * (1 - t) + b[3] * k;
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / size, y / size, z / size, w / size];
}

/**
 * The height of a point above sea level, and the way up there.
 * @param {{radius: number, flattening: number}} body
 * @param {Triple} pos
 */
export function locate({ radius, flattening }, pos) {
  const squash = 1 - flattening;
  const up = length(pos) > 0 ? unit([pos[0], pos[1], pos[2] / squash ** 2]) : /** @type {Vector} */ ([1, 0, 0]);
  return { up, altitude: dot(pos, up) - radius * Math.sqrt(1 - (1 - squash ** 2) * up[2] ** 2) };
}

/**
 * Numbers from 0 to 1 that are the same on every channel.
 * @param {number} seed
 */
export function random(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}
