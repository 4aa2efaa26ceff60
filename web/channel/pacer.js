// Keeps a slow renderer from falling behind or starving the page: few frames are in flight, a slow
// one is followed by a rest, and the resolution drops while frames are slow.

import { clamp } from "./vec.js";

/** Frames that take longer than SLOW shrink the picture, and those under FAST let it grow, in s. */
const SLOW = 0.045;
const FAST = 0.024;
const SMALLEST = 0.4;
/** How many frames, or how long in s, make a verdict. */
const FRAMES = 30;
const PERIOD = 1.5;
/** No rest is longer than this, in s. */
const LONGEST_REST = 2;

export class Pacer {
  /** @type {WebGLSync[]} */
  #fences = [];
  /** @type {number[]} */
  #costs = [];
  #began = 0;
  #judged = 0;
  /** From the last frame's start until the next could be drawn, in s; undefined until it can. */
  #cost = /** @type {number | undefined} */ (0);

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

  /**
   * Whether to draw now.
   * @param {number} now in s
   * @param {number} rest the share of a slow frame's time to leave for the stream and the rest of the page
   */
  ready(now, rest) {
    const { gl } = this;
    while (this.#fences.length && gl.getSyncParameter(this.#fences[0], gl.SYNC_STATUS) === gl.SIGNALED) {
      gl.deleteSync(this.#fences.shift() ?? null);
    }
    if (this.#fences.length >= this.depth) return false;
    if (this.#cost === undefined) {
      this.#cost = now - this.#began;
      this.#judge(now, this.#cost);
    }
    return this.#cost < SLOW || now - this.#began >= this.#cost + Math.min(rest * this.#cost, LONGEST_REST);
  }

  /** @param {number} now when the frame that has just been drawn began, in s */
  drawn(now) {
    const fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.#fences.push(fence);
    this.#began = now;
    this.#cost = undefined;
  }

  /** @type {(now: number, cost: number) => void} */
  #judge(now, cost) {
    const count = this.#costs.push(cost);
    if (count < 3 || (count < FRAMES && now - this.#judged < PERIOD)) return;
    const median = this.#costs.sort((a, b) => a - b)[count >> 1];
    const change = median > SLOW ? Math.max(Math.sqrt(SLOW / median), 0.7) * 0.95 : median < FAST ? 1.05 : 1;
    this.scale = this.fixed ?? clamp(this.scale * change, SMALLEST, 1);
    this.#costs = [];
    this.#judged = now;
  }
}
