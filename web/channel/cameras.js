// The cameras that go with a model: out of the host's window, and chasing.

import { across, along, clamp, cross, east, length, locate, mix, rotate, scale, unit } from "./vec.js";

/** @import {Camera, Model, Plan, Shot, Vector} from "./types.js" */

/** @typedef {{middle: ArrayLike<number>, reach: number}} Hull a sphere round a model, in its own axes */

/** A camera keeps this far above the ground, in m. */
const CLEARANCE = 1.2;

/** @type {(shot: Shot) => Camera} */
export function windowCamera({ eye, rotation, offset, gaze, angles, inside, speed }) {
  const axis = (/** @type {Vector} */ v) => rotate(rotation, rotate(gaze, v));
  const [forward, right, above] = [axis([1, 0, 0]), axis([0, 1, 0]), axis([0, 0, -1])];
  return { eye: along(eye, rotate(rotation, offset), 1), forward, right, above, angles, inside, speed };
}

/**
 * A camera with level wings. `way` is its heading, as a level unit vector.
 * @type {(eye: Vector, up: Vector, way: Vector, pitch: number, angles: number[], speed: number) => Camera}
 */
export function levelCamera(eye, up, way, pitch, angles, speed) {
  const forward = along(scale(way, Math.cos(pitch)), up, Math.sin(pitch));
  const right = cross(way, up);
  return { eye, forward, right, above: cross(right, forward), angles, inside: 0, speed };
}

/**
 * Turns a level vector to the right.
 * @type {(way: Vector, up: Vector, angle: number) => Vector}
 */
export const veer = (way, up, angle) => along(scale(way, Math.cos(angle)), cross(way, up), Math.sin(angle));

/** @type {(plan: Plan, pos: Vector, ground: number) => Vector} */
export function aboveGround(plan, pos, ground) {
  const { up, altitude } = locate(plan, pos);
  return along(pos, up, Math.max(0, ground + CLEARANCE - altitude));
}

export class Chase {
  #yaw = -0.45;
  #pitch = -0.2;
  #zoom = 1;
  #size = 0;
  #id = -1;
  /** @type {Vector} */
  #way = [0, 0, 0];

  /** @type {(right: number, up: number) => void} */
  swing(right, up) {
    this.#yaw += right;
    this.#pitch = clamp(this.#pitch + up, -1.5, 1.2);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#zoom = clamp(this.#zoom * factor, 0.3, 1e5);
  }

  /** @type {(plan: Plan, shot: Shot, model: Model, hull: Hull, aspect: number, dt: number) => Camera} */
  follow(plan, shot, model, hull, aspect, dt) {
    const { up, altitude } = locate(plan, model.pos);
    // It stays behind the way that the model goes, or at rest behind its nose.
    const lead = across(along(model.axes, model.vel, 1 / 30), up);
    if (model.id !== this.#id) {
      [this.#id, this.#size, this.#way] = [model.id, hull.reach, length(lead) > 0.3 ? unit(lead) : east(up)];
    }
    const ease = 1 - Math.exp(-dt / 0.7);
    const way = unit(across(mix(this.#way, unit(lead), ease * clamp(length(lead) - 0.3, 0, 1)), up));
    this.#way = length(way) > 0 ? way : east(up);
    this.#size += (hull.reach - this.#size) * ease;

    const half = Math.atan(Math.min(0.42 * aspect, 0.95));
    const angles = [-half, half, 0, 0];
    // It looks down as the horizon sinks, to keep the body in the picture.
    const dip = Math.acos(plan.radius / (plan.radius + Math.max(altitude, 0)));
    const pitch = Math.max(this.#pitch - 0.8 * dip, -1.55);
    const { axes } = model;
    const middle = [0, 1, 2].reduce((sum, i) => along(sum, axes.subarray(3 * i), hull.middle[i]), model.pos);
    const camera = levelCamera(middle, up, veer(this.#way, up, this.#yaw), pitch, angles, shot.speed);
    const distance = (this.#zoom * Math.max(this.#size, 1.5) * 1.45 * Math.max(aspect, 1)) / Math.tan(half);
    camera.eye = aboveGround(plan, along(middle, camera.forward, -distance), shot.ground);
    return camera;
  }
}
