// Draws the chosen tiles.

import { UNITS } from "./glsl.js";
import { attribute, upload } from "./gpu.js";
import { linear, muted } from "./light.js";
import { BROAD_PERIOD, FINE_PERIOD, GROUND_VERTEX, groundFragment } from "./surface.js";
import { CELLS } from "./tiles.js";
import { along, clamp, dot, length, sub } from "./vec.js";

/** @import {Chosen, Tile} from "./tiles.js" */
/** @import {Gpu, Plan, Program, Sees, Site} from "./types.js" */

const SIDE = CELLS + 1;
/** The start and step of each edge, in the order of a tile's skirts. */
const EDGES = [
  [0, 1],
  [CELLS * SIDE, 1],
  [0, SIDE],
  [CELLS, SIDE],
];
/** How far from a site it changes the ground, and how far from the eye the finest detail shows, in m. */
const SITE_REACH = 600;
const FINE_REACH = 500;
/** Beyond this a site is less than a pixel, in m. */
const SITE_SEEN = 300_000;

/** @param {number} step */
function triangles(step) {
  /** @type {number[]} */
  const indices = [];
  for (let y = 0; y < CELLS; y += step) {
    for (let x = 0; x < CELLS; x += step) {
      const [low, high] = [y * SIDE + x, (y + step) * SIDE + x];
      indices.push(low, low + step, high + step, low, high + step, high);
    }
  }
  EDGES.forEach(([start, stride], edge) => {
    for (let i = 0; i < CELLS; i += step) {
      const [a, b, hem] = [start + i * stride, start + (i + step) * stride, (SIDE + edge) * SIDE + i];
      // Each faces outwards.
      if (edge === 0 || edge === 3) indices.push(a, hem, b, b, hem, hem + step);
      else indices.push(a, b, hem, b, hem + step, hem);
    }
  });
  return indices;
}

export class Ground {
  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {WeakMap<Tile, {planes: Float32Array, paved: number[]}>} */
  #paving = new WeakMap();

  /**
   * @param {Gpu} gpu
   * @param {boolean} lean whether each tile gets the least shader that it needs, at the price of compiling several
   */
  constructor(gpu, lean) {
    this.lean = lean;
    const { gl } = gpu;
    this.gpu = gpu;
    const points = [...Array(SIDE * SIDE).keys()];
    for (const [start, stride] of EDGES) for (let i = 0; i < SIDE; i++) points.push(start + i * stride);
    gl.bindVertexArray(null);
    const cells = upload(
      gl,
      new Float32Array(points.flatMap((i) => [(i % SIDE) / CELLS, Math.floor(i / SIDE) / CELLS])),
    );
    const meshes = [1, 2, 4].map(triangles);
    this.spans = meshes.map((mesh, i) => ({ count: mesh.length, offset: 2 * meshes.slice(0, i).flat().length }));
    const indices = upload(gl, new Uint16Array(meshes.flat()), gl.ELEMENT_ARRAY_BUFFER);
    this.bindGrid = () => {
      gl.bindBuffer(gl.ARRAY_BUFFER, cells);
      attribute(gl, 1, 2);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    };
  }

  /** @type {(plan: Plan, chosen: Chosen[], sees: Sees) => void} */
  draw(plan, chosen, sees) {
    const { gl } = this.gpu;
    /** @type {Program | undefined} */
    let bound;
    gl.enable(gl.CULL_FACE);
    gl.activeTexture(gl.TEXTURE0 + UNITS.igMap);
    for (const { tile, at: centre, distance, stride } of chosen) {
      if (!sees(centre[0], centre[1], centre[2], tile.radius + 2 * tile.errors[2])) continue;
      const [x, y] = [tile.key[2] * tile.width, tile.key[3] * tile.width];
      const { planes, paved } = this.#pavingOf(plan, tile);
      const painted = distance < SITE_SEEN && paved.some(Boolean);
      const wet = tile.low < 2 && plan.density > 0;
      const program = this.#program(plan.living, painted || !this.lean, wet || !this.lean);
      if (program !== bound) this.#bind(program, plan);
      bound = program;
      const { at } = program;
      gl.uniform4f(at.tile, centre[0], centre[1], centre[2], tile.width);
      gl.uniform4f(at.origin, x % BROAD_PERIOD, y % BROAD_PERIOD, x % FINE_PERIOD, y % FINE_PERIOD);
      gl.uniform4fv(at.sites, planes);
      gl.uniform3fv(at.paved, painted ? paved : [0, 0, 0]);
      gl.uniform1i(at.nearby, Number(distance < FINE_REACH));
      gl.uniform1i(at.wet, Number(wet));
      gl.bindTexture(gl.TEXTURE_2D, tile.map);
      gl.bindVertexArray(tile.array);
      gl.drawElements(gl.TRIANGLES, this.spans[stride].count, gl.UNSIGNED_SHORT, this.spans[stride].offset);
    }
    gl.disable(gl.CULL_FACE);
  }

  /** @type {(living: boolean, paving: boolean, water: boolean) => Program} */
  #program(living, paving, water) {
    const key = `${living} ${paving} ${water}`;
    const program = this.#programs.get(key) ?? this.gpu.program(GROUND_VERTEX, groundFragment(living, paving, water));
    this.#programs.set(key, program);
    return program;
  }

  /** @type {(program: Program, plan: Plan) => void} */
  #bind({ use, at }, plan) {
    const { gl } = this.gpu;
    use();
    gl.uniform3fv(at.land, (plan.living ? muted : linear)(plan.land));
    gl.uniform3fv(at.highland, linear(plan.highland));
    gl.uniform3fv(at.rock, linear(plan.rock));
    gl.uniform3fv(at.sea, linear(plan.sea));
    gl.uniform1f(at.snowLine, plan.snowLine);
  }

  /**
   * A tile is painted with its nearest runway and its nearest pad.
   * @type {(plan: Plan, tile: Tile) => {planes: Float32Array, paved: number[]}}
   */
  #pavingOf(plan, tile) {
    let paving = this.#paving.get(tile);
    if (paving) return paving;
    const distance = (/** @type {Site} */ site) => {
      const off = sub(tile.centre, site.at);
      return length(along(off, site.ahead, -clamp(dot(off, site.ahead), 0, site.length)));
    };
    const near = plan.sites.filter((site) => distance(site) < tile.radius + SITE_REACH);
    near.sort((a, b) => distance(a) - distance(b));
    const [runway, pad] = [near.find((site) => site.length > 0), near.find((site) => site.length === 0)];
    const planes = [runway, pad].flatMap((site) =>
      site
        ? [site.ahead, site.right].flatMap((axis) => [...axis, dot(axis, sub(tile.centre, site.at))])
        : Array(8).fill(0),
    );
    const number = runway ? ((Math.round(runway.heading / 10) % 36) + 36) % 36 : 0;
    paving = { planes: new Float32Array(planes), paved: [runway?.length ?? 0, number, pad ? 1 : 0] };
    this.#paving.set(tile, paving);
    return paving;
  }
}
