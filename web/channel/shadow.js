// The shadow of the models nearest to the eye, as a map of their depth from the sun.

import { UNITS } from "./glsl.js";
import { texture } from "./gpu.js";
import { cross, dot, east, length, scale, sub } from "./vec.js";

/** @import {Frame, Sees} from "./types.js" */

/** A model casts a shadow while it is within this many of its radii, and neighbours share its map up to this size, in m. */
const REACH = 60;
const WIDEST = 70;

export class Shadow {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} texels
   */
  constructor(gl, texels) {
    this.gl = gl;
    this.texels = texels;
    // A map may not be bound while it is drawn, so a blank one stands in.
    const [blank, map] = [1, texels].map((side) => {
      const made = texture(gl, UNITS.igShadow, gl.DEPTH_COMPONENT16, side);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
      return made;
    });
    this.blank = blank;
    this.map = map;
    this.target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.map, 0);
    gl.drawBuffers([gl.NONE]);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /**
   * Chooses what the map covers, if anything. `block` is the shadow's share of the block Light.
   * @type {(frame: Frame) => {block: number[], sees: Sees} | undefined}
   */
  aim({ models, sun, forward }) {
    const seen = models.filter((m) => length(m.at) < REACH * m.size && dot(m.at, forward) > -m.size);
    if (!seen.length) return undefined;
    const { at, size } = seen.reduce((a, b) => (length(b.at) - b.size < length(a.at) - a.size ? b : a));
    let half = size;
    for (const m of seen) {
      const reach = length(sub(m.at, at)) + m.size;
      if (reach < WIDEST) half = Math.max(half, reach);
    }
    const x = east(sun);
    const rows = [x, cross(sun, x), scale(sun, -1)].map((axis) => scale(axis, 1 / half));
    const matrix = [0, 1, 2].flatMap((i) => [...rows.map((row) => row[i]), 0]);
    matrix.push(...rows.map((row) => -dot(row, at)), 1);
    return {
      block: [...matrix, (2 * half) / this.texels, 1 / this.texels, 1, half],
      sees: (px, py, pz, r) => length(sub([px, py, pz], at)) < half + r,
    };
  }

  /** @param {() => void} drawCasters */
  draw(drawCasters) {
    const { gl } = this;
    const bind = (/** @type {WebGLTexture} */ map) => {
      gl.activeTexture(gl.TEXTURE0 + UNITS.igShadow);
      gl.bindTexture(gl.TEXTURE_2D, map);
      gl.activeTexture(gl.TEXTURE0);
    };
    bind(this.blank);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, this.texels, this.texels);
    gl.depthRange(0, 1);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1.5, 4);
    drawCasters();
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    bind(this.map);
  }
}
