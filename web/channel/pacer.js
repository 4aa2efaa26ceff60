// Keeps a slow renderer from falling behind: one frame is in flight at a time, and the resolution
// drops while frames are slow.

import { clamp } from "./vec.js";

/** Frames that take longer than SLOW shrink the picture, and those under FAST let it grow, in s. */
const SLOW = 0.045;
const FAST = 0.024;
const SMALLEST = 0.4;
/** How many frames, or how long in s, make a verdict. */
const FRAMES = 30;
const PERIOD = 1.5;

export class Pacer {
  /** @type {WebGLSync[]} */
  #fences = [];
  /** @type {number[]} */
  #times = [];
  #last = 0;
  #judged = 0;
  /** How long the last frame took, in s. */
  cost = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} depth how many frames may be in flight
   * @param {number} [fixed] a scale that never changes
   */
  constructor(gl, depth, fixed) {
    this.gl = gl;
    this.depth = depth;
    this.fixed = fixed;
    /** The share of the screen's pixels, along a side, that are drawn. */
    this.scale = fixed ?? 1;
  }

  /** @param {number} now in s */
  ready(now) {
    const { gl } = this;
    if (this.#fences.length) this.cost = now - this.#last;
    while (this.#fences.length && gl.getSyncParameter(this.#fences[0], gl.SYNC_STATUS) === gl.SIGNALED) {
      gl.deleteSync(this.#fences.shift() ?? null);
    }
    return this.#fences.length < this.depth;
  }

  /** @param {number} now a time, in s, at which there was nothing new to draw */
  rest(now) {
    if (!this.#fences.length) this.#last = now;
  }

  /** @param {number} now when the frame that has just been drawn began, in s */
  drawn(now) {
    const fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.#fences.push(fence);
    const times = this.#times;
    times.push(now - this.#last);
    this.#last = now;
    if (times.length < 3 || (times.length < FRAMES && now - this.#judged < PERIOD)) return;
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    const change = median > SLOW ? Math.max(Math.sqrt(SLOW / median), 0.7) * 0.95 : median < FAST ? 1.05 : 1;
    this.scale = this.fixed ?? clamp(this.scale * change, SMALLEST, 1);
    this.#times = [];
    this.#judged = now;
  }
}
