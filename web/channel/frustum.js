// A camera's projection, cut into slices of depth. One depth buffer cannot tell a rivet from a
// panel at arm's length and hills from a limb at once, so each slice has its own share of it.

import { along, dot, scale, unit } from "./vec.js";

/** @import {Camera, Sees} from "./types.js" */

/** Where the slices meet, in m. */
export const CUTS = [0.15, 80, 2e4, 4e6, 1e13];

export class Frustum {
  /**
   * @param {Camera} camera
   * @param {number} aspect the screen's width over its height
   */
  constructor({ right, above, forward, angles }, aspect) {
    let [left, rightmost, top, bottom] = angles.map(Math.tan);
    if (top === bottom) {
      top = (rightmost - left) / aspect / 2;
      bottom = -top;
    }
    this.forward = forward;
    this.width = rightmost - left;
    this.x = scale(along(scale(right, 2), forward, -(rightmost + left)), 1 / this.width);
    this.y = scale(along(scale(above, 2), forward, -(top + bottom)), 1 / (top - bottom));
    this.sides = [this.x, this.y].flatMap((row) => [unit(along(forward, row, 1)), unit(along(forward, row, -1))]);
  }

  /** @type {(near: number, far: number) => number[]} */
  matrix(near, far) {
    const { x, y, forward } = this;
    const stretch = (far + near) / (far - near);
    const columns = [0, 1, 2].flatMap((i) => [x[i], y[i], forward[i] * stretch, forward[i]]);
    return [...columns, 0, 0, (-2 * far * near) / (far - near), 0];
  }

  /** @type {(near: number, far: number) => Sees} */
  sees(near, far) {
    return (x, y, z, radius) => {
      const at = [x, y, z];
      const depth = dot(at, this.forward);
      return depth + radius > near && depth - radius < far && this.sides.every((side) => dot(at, side) > -radius);
    };
  }
}
