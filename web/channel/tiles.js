// Keeps the tiles of ground that the view needs, and asks for those that it lacks. A tile is drawn
// until all four of its children have come, so there is never a hole.

import { UNITS } from "./glsl.js";
import { attribute, texture, upload } from "./gpu.js";
import { length, sub } from "./vec.js";

/** @import {Plan, Sees, Vector} from "./types.js" */

export const CELLS = 32;
export const TEXELS = 2 * CELLS;
const POINTS = (CELLS + 1) * (CELLS + 5);
/** Tiles asked for at once, and tiles kept: about 50 kB each, without trees. */
const MAX_ASKED = 32;
const MAX_KEPT = 1400;
/** What is out of sight is kept this much coarser, for when the head turns. */
const OUT_OF_SIGHT = 5;

/**
 * @typedef {object} Tile
 * @property {number[]} key face, level, x, y
 * @property {Vector} centre
 * @property {number} radius
 * @property {number} low
 * @property {number} high
 * @property {Float32Array} errors of its mesh at each stride, in m
 * @property {number} width
 * @property {number} trees
 * @property {WebGLBuffer} buffer its points, then its trees
 * @property {WebGLVertexArrayObject} array
 * @property {WebGLTexture} map
 * @property {(Tile | undefined)[]} children
 * @property {number} used the selection in which its children were last wanted
 */

/** @typedef {{tile: Tile, at: Vector, distance: number, stride: number}} Chosen */

/**
 * @typedef {object} Need
 * @property {Vector} eye
 * @property {number} altitude
 * @property {Sees} sees
 * @property {number} error the angle by which the mesh may be off
 * @property {number} texel the angle that a texel may cover
 * @property {number} blur ground nearer than this, in m, passes too fast to be worth its detail
 * @property {number} woods how far off trees are drawn, in m
 */

export const TREES_AT = 16 * POINTS;

export class Tiles {
  /** @type {Map<string, Tile>} */
  #kept = new Map();
  /** @type {Set<string>} */
  #asked = new Set();
  /** @type {{key: number[], urgency: number}[]} */
  #wanted = [];
  /** @type {Need | undefined} */
  #need;
  #selection = 0;
  /** @type {Chosen[]} the nearest first */
  chosen = [];
  /** @type {Chosen[]} those whose trees are near enough to draw */
  wooded = [];
  /** Whether all that is in sight has its full detail. */
  settled = false;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Plan} plan
   * @param {() => void} bindGrid adds what all tiles share to the bound vertex array
   * @param {(key: number[]) => void} ask
   */
  constructor(gl, plan, bindGrid, ask) {
    this.gl = gl;
    this.plan = plan;
    this.bindGrid = bindGrid;
    this.ask = ask;
  }

  /** @param {ArrayBuffer} data in the layout of AppendTile, after six words */
  add(data) {
    const { gl } = this;
    const key = [...new Uint32Array(data, 8, 4)];
    if (!this.#asked.delete(String(key))) return;
    const [radius, low, high] = new Float32Array(data, 48, 3);
    const trees = new Uint32Array(data, 72, 1)[0];
    const mapAt = 80 + TREES_AT;
    const mapSize = 4 * (TEXELS + 1) ** 2;
    // Each tree is given to its three corners, as instances are very slow in software.
    const points = new Float32Array(4 * POINTS + 12 * trees);
    points.set(new Float32Array(data, 80, 4 * POINTS));
    const planted = new Float32Array(data, mapAt + 2 * mapSize);
    for (let i = 0; i < 12 * trees; i++) points[4 * POINTS + i] = planted[4 * Math.floor(i / 12) + (i % 4)];

    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffer = upload(gl, points);
    attribute(gl, 0, 4);
    this.bindGrid();
    gl.bindVertexArray(null);
    const map = texture(gl, UNITS.igMap, gl.RGBA16F, TEXELS + 1);
    const texels = new Uint16Array(data, mapAt, mapSize);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TEXELS + 1, TEXELS + 1, gl.RGBA, gl.HALF_FLOAT, texels);

    const centre = /** @type {Vector} */ ([...new Float64Array(data, 24, 3)]);
    const errors = new Float32Array(data.slice(60, 72));
    const width = (this.plan.radius * Math.PI) / 2 ** (key[1] + 1);
    /** @type {Tile} */
    const tile = { key, centre, radius, low, high, errors, width, trees, buffer, array, map, children: [], used: 0 };
    this.#kept.set(String(key), tile);
    const [face, level, x, y] = key;
    const parent = this.#kept.get(String([face, level - 1, x >> 1, y >> 1]));
    if (parent) parent.children[(x & 1) + 2 * (y & 1)] = tile;
    else if (level > 0) this.#drop(tile);
    // A slow page need not wait for its next frame to go deeper.
    if (this.#need && this.#asked.size % 8 === 0) this.select(this.#need);
  }

  /** @param {Need} need */
  select(need) {
    this.#need = need;
    this.#selection++;
    this.#wanted = [];
    this.chosen = [];
    this.wooded = [];
    this.settled = true;
    for (let face = 0; face < 6; face++) {
      const root = this.#kept.get(String([face, 0, 0, 0]));
      if (root) this.#visit(root, need, true);
      else this.#want([face, 0, 0, 0], Infinity, true);
    }
    this.chosen.sort((a, b) => a.distance - b.distance);
    for (const { key, urgency } of this.#wanted.sort((a, b) => b.urgency - a.urgency)) {
      // What is out of sight waits until all that is in sight has come.
      if (this.#asked.size >= (urgency > 1 ? MAX_ASKED : this.settled ? MAX_ASKED / 4 : 0)) break;
      if (!this.#asked.has(String(key))) this.ask(key);
      this.#asked.add(String(key));
    }
    if (this.#kept.size > MAX_KEPT) this.#prune();
  }

  /** @type {(key: number[], urgency: number, seen: boolean) => void} */
  #want(key, urgency, seen) {
    this.#wanted.push({ key, urgency });
    if (seen) this.settled = false;
  }

  /** @type {(tile: Tile, need: Need, parentSeen: boolean) => void} */
  #visit(tile, need, parentSeen) {
    const { radius, woodLevel, lastLevel } = this.plan;
    const [face, level, x, y] = tile.key;
    const at = sub(tile.centre, need.eye);
    const slack = 2 * tile.errors[0]; // its children may stand out of it
    const distance = Math.max(length(at) - tile.radius, need.altitude - tile.high - slack, 1);
    const horizon = (/** @type {number} */ height) => Math.sqrt(Math.max(height, 0) * (2 * radius + height));
    if (distance > 1.02 * (horizon(need.altitude) + horizon(tile.high + slack)) + 100) return;
    const seen = parentSeen && need.sees(at[0], at[1], at[2], tile.radius + slack);
    const reach = Math.max(distance, need.blur) * (seen ? 1 : OUT_OF_SIGHT);

    let urgency = level < lastLevel ? tile.errors[0] / (reach * need.error) : 0;
    if (level < woodLevel) urgency = Math.max(urgency, tile.width / TEXELS / (reach * need.texel), need.woods / reach);
    if (seen && tile.trees && distance < need.woods) this.wooded.push({ tile, at, distance, stride: 0 });
    if (urgency > 1) {
      tile.used = this.#selection;
      let whole = true;
      for (let i = 0; i < 4; i++) {
        if (tile.children[i]) continue;
        whole = false;
        this.#want([face, level + 1, 2 * x + (i & 1), 2 * y + (i >> 1)], seen ? urgency : 1 - 1 / urgency, seen);
      }
      if (whole) {
        for (const child of tile.children) if (child) this.#visit(child, need, seen);
        return;
      }
    }
    if (!seen) return;
    // The haze is worked out at a mesh's points, so even level ground needs enough of them.
    const coarse = (/** @type {number} */ stride) =>
      tile.errors[stride] < reach * need.error && (tile.width / CELLS) * 2 ** stride < 200 + 0.16 * reach;
    this.chosen.push({ tile, at, distance, stride: coarse(2) ? 2 : coarse(1) ? 1 : 0 });
  }

  /** Drops the children that have gone unused for longest. */
  #prune() {
    const idle = [...this.#kept.values()].filter((tile) => tile.children.length && tile.used !== this.#selection);
    for (const tile of idle.sort((a, b) => a.used - b.used)) {
      if (this.#kept.size < 0.8 * MAX_KEPT) return;
      for (const child of tile.children.splice(0)) if (child) this.#drop(child);
    }
  }

  /** @param {Tile} tile */
  #drop(tile) {
    for (const child of tile.children.splice(0)) if (child) this.#drop(child);
    this.#kept.delete(String(tile.key));
    this.gl.deleteVertexArray(tile.array);
    this.gl.deleteBuffer(tile.buffer);
    this.gl.deleteTexture(tile.map);
  }

  clear() {
    for (const tile of this.#kept.values()) this.#drop(tile);
  }
}
