// Draws many four-cornered shapes in one call, each described by a few vec4s.

/** @import {Frame, Gpu} from "../types.js" */

const NOISE = 64;

/** Smooth noise that tiles, in three octaves. */
function noise() {
  let seed = 1;
  const lattice = Array.from({ length: 1024 }, () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  });
  /** @type {(x: number, y: number, cells: number) => number} */
  const octave = (x, y, cells) => {
    const [u, v] = [(x * cells) / NOISE, (y * cells) / NOISE];
    const [s, t] = [u % 1, v % 1].map((f) => f * f * (3 - 2 * f));
    /** @type {(i: number, j: number) => number} */
    const at = (i, j) => lattice[((Math.floor(u) + i) % cells) + 32 * ((Math.floor(v) + j) % cells) + cells];
    return (at(0, 0) * (1 - s) + at(1, 0) * s) * (1 - t) + (at(0, 1) * (1 - s) + at(1, 1) * s) * t;
  };
  return Uint8Array.from({ length: NOISE * NOISE }, (_, i) => {
    const [x, y] = [i % NOISE, Math.floor(i / NOISE)];
    return 255 * (0.5 * octave(x, y, 6) + 0.32 * octave(x, y, 12) + 0.18 * octave(x, y, 24));
  });
}

/**
 * The first four numbers of a shape are a sphere that holds it, relative to the eye. Its shaders
 * have those as attribute 0, the rest from 1 on, and the texture `noise`.
 */
export class Quads {
  count = 0;
  #gl;
  #program;
  #width;
  #all;
  #seen;
  #array;
  #buffer;
  #noise;

  /** @param {Gpu} gpu @param {string} vertex @param {string} fragment @param {number} vectors @param {number} most */
  constructor(gpu, vertex, fragment, vectors, most) {
    const { gl } = gpu;
    this.#gl = gl;
    this.#program = gpu.program(
      `vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0; }\n${vertex}`,
      `uniform sampler2D noise;\n${fragment}`,
    );
    this.#width = 4 * vectors;
    this.#all = new Float32Array(most * this.#width);
    this.#seen = new Float32Array(most * this.#width);
    this.#array = gl.createVertexArray();
    this.#buffer = gl.createBuffer();
    gl.bindVertexArray(this.#array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    for (let i = 0; i < vectors; i++) {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, 4, gl.FLOAT, false, 4 * this.#width, 16 * i);
      gl.vertexAttribDivisor(i, 1);
    }
    gl.bindVertexArray(null);
    this.#noise = gl.createTexture();
    gl.activeTexture(gl.TEXTURE2);
    gl.bindTexture(gl.TEXTURE_2D, this.#noise);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, NOISE, NOISE, 0, gl.RED, gl.UNSIGNED_BYTE, noise());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  /** @param {(Readonly<number[]> | number)[]} fields a shape's numbers, in order; it is left out if the table is full */
  add(...fields) {
    let at = this.count * this.#width;
    if (at === this.#all.length) return;
    for (const field of fields) {
      if (typeof field === "number") this.#all[at++] = field;
      else for (const x of field) this.#all[at++] = x;
    }
    this.count++;
  }

  /** @param {Frame} frame */
  draw(frame) {
    const [gl, all, width] = [this.#gl, this.#all, this.#width];
    let filled = 0;
    for (let at = 0; at < this.count * width; at += width) {
      if (!frame.sees(all[at], all[at + 1], all[at + 2], all[at + 3])) continue;
      for (let k = 0; k < width; k++) this.#seen[filled++] = all[at + k];
    }
    if (filled === 0) return;
    this.#program.use();
    gl.uniform1i(this.#program.at.noise, 2);
    gl.activeTexture(gl.TEXTURE2);
    gl.bindTexture(gl.TEXTURE_2D, this.#noise);
    gl.bindVertexArray(this.#array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, this.#seen, gl.STREAM_DRAW, 0, filled);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, filled / width);
    gl.bindVertexArray(null);
  }
}
