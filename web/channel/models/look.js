// A model's shape as internal/mesh sends it, and its buffers on the graphics card.

/** @import {Gpu, Vector} from "../types.js" */
/** @typedef {{parent: number, op: string, pivot: Vector, axis: Vector, ease: number}} Bone */
/** @typedef {{bone: number, at: Vector, way: Vector, radius: number, fuel: "liquid" | "solid" | "jet" | "gas"}} Plume */
/** @typedef {{at: Vector, color: number, bits: number, flashes: boolean}} Lamp */
/** @typedef {{first: number, count: number, image: number, wrap: number[], cutoff: number, blend: boolean}} Group */
/**
 * @typedef {object} Header
 * @property {number} vertices
 * @property {number} indices
 * @property {number} size the radius of its hull, about its origin
 * @property {Vector} middle of its hull
 * @property {number} reach the radius of its hull about that
 * @property {Vector} tint its mean colour, in sRGB
 * @property {Group[]} groups
 * @property {Bone[]} bones
 * @property {Plume[]} plumes
 * @property {Lamp[]} lamps
 * @property {{type: string, bytes: number}[]} images
 */

const STRIDE = 32;

/** The attribute that says where an instance's bones begin. */
const FIRST_BONE = 6;

/** @type {WeakMap<Gpu, Map<number, Look>>} */
const tables = new WeakMap();

/** @type {(gpu: Gpu) => Map<number, Look>} the looks by id, which the models and their trails share */
export function looksOf(gpu) {
  const table = tables.get(gpu) ?? new Map();
  tables.set(gpu, table);
  return table;
}

export class Look {
  /** @type {Header} */
  header;
  /** @type {(WebGLTexture | undefined)[]} each is missing until it has been decoded */
  textures = [];
  #gl;
  #buffers;
  #dropped = false;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {ArrayBuffer} bytes
   * @param {WebGLBuffer} instances
   */
  constructor(gl, bytes, instances) {
    this.#gl = gl;
    let offset = 4;
    /** @param {number} length */
    const take = (length) => {
      offset += length;
      return new Uint8Array(bytes, offset - length, length);
    };
    this.header = JSON.parse(new TextDecoder().decode(take(new DataView(bytes).getUint32(0, true))));
    this.array = gl.createVertexArray();
    gl.bindVertexArray(this.array);
    this.#buffers = [
      [gl.ARRAY_BUFFER, STRIDE * this.header.vertices],
      [gl.ELEMENT_ARRAY_BUFFER, 4 * this.header.indices],
    ].map(([target, length]) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, take(length), gl.STATIC_DRAW);
      return buffer;
    });
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, STRIDE, 0);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, STRIDE, 12);
    gl.vertexAttribPointer(2, 4, gl.BYTE, true, STRIDE, 20);
    gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, STRIDE, 24);
    gl.vertexAttribPointer(4, 2, gl.UNSIGNED_BYTE, true, STRIDE, 28);
    gl.vertexAttribPointer(5, 1, gl.UNSIGNED_SHORT, false, STRIDE, 30);
    gl.bindBuffer(gl.ARRAY_BUFFER, instances);
    gl.vertexAttribPointer(FIRST_BONE, 1, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(FIRST_BONE, 1);
    for (let i = 0; i <= FIRST_BONE; i++) gl.enableVertexAttribArray(i);
    gl.bindVertexArray(null);
    const files = this.header.images.map(({ type, bytes }) => new Blob([take(bytes)], { type }));
    this.loading = files.length > 0;
    // The channel has decoded each already. One that fails here all the same leaves its paint plain.
    Promise.allSettled(files.map((file, i) => this.#decode(i, file))).then(() => {
      this.loading = false;
    });
  }

  /** @type {(index: number, file: Blob) => Promise<void>} */
  async #decode(index, file) {
    const image = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    if (!this.#dropped) {
      const gl = this.#gl;
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE1);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      this.textures[index] = texture;
    }
    image.close();
  }

  drop() {
    this.#dropped = true;
    this.#gl.deleteVertexArray(this.array);
    for (const buffer of this.#buffers) this.#gl.deleteBuffer(buffer);
    for (const texture of this.textures) this.#gl.deleteTexture(texture ?? null);
  }
}
