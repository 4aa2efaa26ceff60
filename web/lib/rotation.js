// Attitude as a quaternion, since pitch, roll and heading all jump as the nose passes the zenith.
// Vectors are north, east, down.

import { DEGREE } from "./math.js";

/** @typedef {[number, number, number]} Vector */
/** @typedef {[number, number, number, number]} Rotation w, x, y, z */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * The unit vector at a pitch and a heading, in degrees.
 * @type {(pitch: number, heading: number) => Vector}
 */
export function direction(pitch, heading) {
  const level = Math.cos(pitch * DEGREE);
  return [level * Math.cos(heading * DEGREE), level * Math.sin(heading * DEGREE), -Math.sin(pitch * DEGREE)];
}

/**
 * Turns by heading, then pitch, then roll, in degrees.
 * @type {(pitch: number, roll: number, heading: number) => Rotation}
 */
export function attitude(pitch, roll, heading) {
  const halves = [pitch, roll, heading].map((angle) => (angle * DEGREE) / 2);
  const [cp, cr, ch] = halves.map(Math.cos);
  const [sp, sr, sh] = halves.map(Math.sin);
  return [
    cr * cp * ch + sr * sp * sh,
    sr * cp * ch - cr * sp * sh,
    cr * sp * ch + sr * cp * sh,
    cr * cp * sh - sr * sp * ch,
  ];
}

/**
 * The rotation a fraction t of the way from a to b, by the shorter arc.
 * @type {(a: Rotation, b: Rotation, t: number) => Rotation}
 */
export function slerp(a, b, t) {
  const cos = a.reduce((sum, x, i) => sum + x * b[i], 0);
  const angle = Math.acos(Math.min(1, Math.abs(cos)));
  const [wa, wb] = [1 - t, t].map((w) => (angle < 1e-6 ? w : Math.sin(w * angle) / Math.sin(angle)));
  return /** @type {Rotation} */ (a.map((x, i) => wa * x + (cos < 0 ? -wb : wb) * b[i]));
}

/**
 * Where the nose, the right wing and the floor point.
 * @type {(q: Rotation) => {forward: Vector, right: Vector, down: Vector}}
 */
export function axes([w, x, y, z]) {
  return {
    forward: [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
    right: [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
    down: [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)],
  };
}

/**
 * Pitch and roll, in degrees.
 * @param {Rotation} q
 */
export function tilt(q) {
  const { forward, right, down } = axes(q);
  return {
    pitch: Math.atan2(-forward[2], Math.hypot(forward[0], forward[1])) / DEGREE,
    roll: Math.atan2(right[2], down[2]) / DEGREE,
  };
}
