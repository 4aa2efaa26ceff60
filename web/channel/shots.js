// Reads the channel's frames, and plays them back a little late so that there are always two to
// interpolate between. The eye and the models share one fraction, so they cannot shake against each other.

import { clamp, length, mix, scale, sub, turn, unit } from "./vec.js";

/** @import {Model, Rotation, Shot, Vector} from "./types.js" */

/** @typedef {{id: number, look: number, appearance: number, pos: Float64Array, rest: Float32Array, pose: Float32Array}} Sent */
/** @typedef {{words: Uint32Array, reals: Float64Array, stamp: number, version: number, models: Map<number, Sent>}} Still */

const MAX_STILLS = 128;
/** Playback stays this far behind the worst recent lag, and jumps if it is off by more than SNAP, in s. */
const MARGIN = 0.008;
const SNAP = 0.4;

/**
 * @param {ArrayBuffer} data in the layout of appendFrame
 * @returns {Still}
 */
function read(data) {
  const words = new Uint32Array(data, 0, 10);
  const reals = new Float64Array(data, 40, 26);
  const models = new Map();
  for (let i = 0, at = 248; i < words[4]; i++) {
    const [id, look, appearance, size] = new Uint32Array(data, at, 4);
    const [pos, rest] = [new Float64Array(data, at + 16, 3), new Float32Array(data, at + 40, 9)];
    models.set(id, { id, look, appearance, pos, rest, pose: new Float32Array(data, at + 80, size) });
    at += 80 + 4 * (size + (size % 2));
  }
  return { words, reals, stamp: reals[0], version: 0, models };
}

/** @type {(a: Sent, b: Sent, t: number, shift: Vector) => Model} */
function blend(a, b, t, shift) {
  const [x, y, z, w] = turn(a.rest, b.rest, t);
  const axes = new Float32Array(9);
  axes[0] = 1 - 2 * (y * y + z * z);
  axes[1] = 2 * (x * y + z * w);
  axes[2] = 2 * (x * z - y * w);
  axes[3] = 2 * (x * y - z * w);
  axes[4] = 1 - 2 * (x * x + z * z);
  axes[5] = 2 * (y * z + x * w);
  axes[6] = 2 * (x * z + y * w);
  axes[7] = 2 * (y * z - x * w);
  axes[8] = 1 - 2 * (x * x + y * y);
  const pose =
    a.look === b.look
      ? b.pose.map((to, i) => {
          const change = to - a.pose[i];
          return a.pose[i] + t * (change - 2 * Math.PI * Math.round(change / (2 * Math.PI)));
        })
      : b.pose;
  const pos = sub(mix(a.pos, b.pos, t), shift);
  const vel = mix([a.rest[4], a.rest[5], a.rest[6]], [b.rest[4], b.rest[5], b.rest[6]], t);
  return {
    id: b.id,
    look: b.look,
    appearance: b.appearance,
    pos,
    at: pos,
    axes,
    vel,
    radius: b.rest[7],
    size: b.rest[8],
    pose,
    hidden: false,
  };
}

/**
 * Whether two frames differ only in their number and their stamp, as in a pause.
 * @type {(a: Still, b: Still) => boolean}
 */
function alike(a, b) {
  const [x, y] = [a, b].map((still) => new Uint32Array(still.words.buffer));
  return x.length === y.length && x.every((word, i) => word === y[i] || i === 1 || i === 10 || i === 11);
}

export class Shots {
  /** @type {Still[]} */
  #stills = [];
  #versions = 0;
  #playhead = 0;
  #played = 0;
  #lag = -Infinity;

  /**
   * Takes a frame, and returns its number.
   * @param {ArrayBuffer} data
   */
  add(data) {
    const still = read(data);
    const last = this.#stills.at(-1);
    if (!last || !alike(last, still)) this.#versions++;
    still.version = this.#versions;
    if (last?.words[2] !== still.words[2]) this.#stills = []; // a cut
    if (this.#stills.push(still) > MAX_STILLS) this.#stills.shift();
    return still.words[1];
  }

  clear() {
    this.#stills = [];
    this.#lag = -Infinity;
  }

  /**
   * @param {number} now the display's time, in s
   * @returns {Shot | undefined}
   */
  sample(now) {
    const stills = this.#stills;
    const newest = stills.at(-1);
    if (!newest) return undefined;
    const passed = clamp(now - this.#played, 0, 1);
    const lag = now - newest.stamp;
    this.#lag = lag > this.#lag ? lag : this.#lag + ((lag - this.#lag) * passed) / 3;
    const off = now - this.#lag - MARGIN - (this.#playhead + passed);
    this.#playhead += passed + (Math.abs(off) > SNAP ? off : clamp(2 * off, -0.1, 0.1) * passed);
    this.#playhead = clamp(this.#playhead, stills[0].stamp, newest.stamp);
    this.#played = now;
    while (stills.length > 2 && stills[1].stamp <= this.#playhead) stills.shift();
    const [a, b = a] = stills;
    return between(a, b, a === b ? 1 : (this.#playhead - a.stamp) / (b.stamp - a.stamp));
  }
}

/** @type {(a: Still, b: Still, t: number) => Shot} */
function between(a, b, t) {
  const real = (/** @type {number} */ i) => a.reals[i] + (b.reals[i] - a.reals[i]) * t;
  const vector = (/** @type {number} */ i) => mix(a.reals.subarray(i), b.reals.subarray(i), t);
  /** @type {(i: number) => Rotation} */
  const rotation = (i) => turn(a.reals.subarray(i), b.reals.subarray(i), t);
  // Under warp a frame spans much of an orbit, so the whole scene is lifted from the chord to the arc.
  const [from, to] = [a, b].map((still) => still.reals.subarray(2));
  const chord = vector(2);
  const eye = scale(unit(chord), length(from) + (length(to) - length(from)) * t);
  const shift = sub(chord, eye);
  const spun = b.reals[23] - a.reals[23];
  const [, , scene, own, , ambient, diffuse, zenith, fog, indoors] = b.words;
  return {
    version: a.version + (b.version - a.version) * t,
    scene,
    own,
    inside: indoors ? own : 0,
    time: real(1),
    eye,
    speed: a === b ? 0 : length(sub(to, from)) / (b.stamp - a.stamp),
    rotation: rotation(5),
    offset: vector(9),
    gaze: rotation(12),
    angles: [...b.reals.subarray(16, 20)],
    sun: unit(vector(20)),
    turn: a.reals[23] + t * (spun - 2 * Math.PI * Math.round(spun / (2 * Math.PI))),
    visibility: b.reals[24],
    ground: b.reals[25],
    ambient,
    diffuse,
    zenith,
    fog,
    models: [...b.models.values()].map((sent) => blend(a.models.get(sent.id) ?? sent, sent, t, shift)),
  };
}
