// Draws the models. All that share a look go in one call; far ones are specks.

import { BONE, ease, poseBones } from "./bones.js";
import { Look, looksOf } from "./look.js";
import { Plumes } from "./plumes.js";
import { along, DESTROYED, length, linear, scaled, turned } from "./space.js";
import { NONE, Sprites } from "./sprites.js";
import { fragment, ROW, VERTEX } from "./surface.js";

/** @import {Frame, Gpu, Model, Vector} from "../types.js" */
/** @import {Header} from "./look.js" */

/** Rows of bones in one frame. Models past them are specks. */
const MAX_ROWS = 256;
const MAX_SPRITES = 32768;

/** The radius, in pixels, below which a model is a speck, and that below which it is not drawn. */
const SPECK = 2;
const UNSEEN = 0.04;

export class Models {
  /** What the last frame held. */
  counts = { meshes: 0, specks: 0, flames: 0 };
  /** False if the same scene would look different a moment later: a texture is on its way, or a part is easing. */
  settled = true;
  #gl;
  #looks;
  #programs;
  #sprites;
  #plumes;
  #instances;
  #textures;
  #bones = new Float32Array(MAX_ROWS * ROW * BONE);
  #firsts = new Float32Array(MAX_ROWS * ROW);
  /** @type {Map<Look, {model: Model, first: number}[]>} */
  #batches = new Map();
  /** @type {Map<number, {look: Look, pose: Float32Array}>} the amounts last shown, by model */
  #shown = new Map();
  #shownAt = 0;

  /** @param {Gpu} gpu */
  constructor(gpu) {
    const { gl } = gpu;
    this.#gl = gl;
    this.#looks = looksOf(gpu);
    this.#programs = [false, true].map((textured) => gpu.program(VERTEX, fragment(textured)));
    this.#sprites = new Sprites(gpu, MAX_SPRITES);
    this.#plumes = new Plumes(gpu);
    this.#instances = gl.createBuffer();
    this.#textures = { bones: gl.createTexture(), white: gl.createTexture() };
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.#textures.white);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(255));
    gl.bindTexture(gl.TEXTURE_2D, this.#textures.bones);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, 4 * ROW, MAX_ROWS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  /** @param {number} id @param {ArrayBuffer} bytes */
  define(id, bytes) {
    this.forget(id);
    this.#looks.set(id, new Look(this.#gl, bytes, this.#instances));
  }

  /** @type {(id: number) => {middle: Vector, reach: number} | undefined} a sphere round a look's hull, in its own axes */
  hullOf(id) {
    return this.#looks.get(id)?.header;
  }

  /** @param {number} id */
  forget(id) {
    const look = this.#looks.get(id);
    if (!look) return;
    look.drop();
    this.#looks.delete(id);
    this.#batches.delete(look);
  }

  /** @param {Frame} frame */
  update(frame) {
    const [before, now] = [this.#shown, performance.now() / 1000];
    this.#shown = new Map();
    this.#batches.clear();
    this.#sprites.count = this.#plumes.count = 0;
    this.settled = true;
    let [first, specks] = [0, 0];
    for (const model of frame.models) {
      const look = this.#looks.get(model.look);
      if (!look || model.pose.length !== look.header.bones.length - 1) continue;
      const { bones, size } = look.header;
      const pixel = length(model.at) * frame.pixel; // in m, at the model
      const charred = (model.appearance & DESTROYED) === DESTROYED ? 1 : 0;
      let { pose } = model;
      if (size > SPECK * pixel && first + bones.length <= MAX_ROWS * ROW) {
        let shown = before.get(model.id);
        if (shown?.look !== look) shown = { look, pose: pose.slice() };
        if (!ease(shown.pose, pose, bones, now - this.#shownAt) || look.loading) this.settled = false;
        this.#shown.set(model.id, shown);
        pose = shown.pose;
        poseBones(this.#bones, first * BONE, bones, model, pose, charred, frame.time);
        const batch = this.#batches.get(look) ?? [];
        this.#batches.set(look, batch);
        batch.push({ model, first });
        first += bones.length;
      } else if (size > UNSEEN * pixel && !model.hidden) {
        const albedo = /** @type {Vector} */ (look.header.tint.map((x) => (charred ? 0.02 : 0.5 * x ** 2.2)));
        this.#sprites.blob(model.at, 1.6 * pixel, albedo, Math.min(1, Math.sqrt(size / pixel / SPECK)), NONE);
        specks++;
      }
      if (!model.hidden && !charred) this.#light(frame, model, look.header, pose, pixel);
    }
    this.#shownAt = now;
    this.counts = { meshes: this.#shown.size, specks, flames: this.#plumes.count };
    if (first === 0) return;
    const gl = this.#gl;
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.#textures.bones);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4 * ROW, Math.ceil(first / ROW), gl.RGBA, gl.FLOAT, this.#bones);
  }

  /** @type {(frame: Frame, model: Model, header: Header, pose: Float32Array, pixel: number) => void} */
  #light(frame, model, { plumes, lamps, size }, pose, pixel) {
    for (const plume of plumes) {
      const level = pose[plume.bone - 1];
      if (level > 0.001) this.#plumes.burn(frame, model, plume, level, this.#sprites);
    }
    for (const lamp of lamps) {
      if (!(model.appearance & lamp.bits) || (lamp.flashes && (frame.time + 0.13 * (model.id % 8)) % 1.2 > 0.15))
        continue;
      const radius = Math.max(0.03 * size, (2 + 2.5 * frame.night) * pixel);
      const strength = (1.5 + 3 * frame.night) * Math.min(1, size / pixel);
      const at = along(model.at, turned(model, lamp.at), 1.01);
      this.#sprites.blob(at, radius, NONE, 0, scaled(linear(lamp.color), strength));
    }
  }

  /** @param {Frame} frame */
  opaque(frame) {
    this.#draw(frame, false);
  }

  /** @param {Frame} frame */
  translucent(frame) {
    this.#draw(frame, true);
    this.#plumes.draw(frame);
    this.#sprites.draw(frame);
  }

  /** @type {(frame: Frame, blend: boolean) => void} */
  #draw(frame, blend) {
    const gl = this.#gl;
    for (const [look, batch] of this.#batches) {
      const groups = look.header.groups.filter((group) => group.blend === blend);
      if (groups.length === 0) continue;
      let count = 0;
      for (const { model, first } of batch) {
        if (!model.hidden && frame.sees(model.at[0], model.at[1], model.at[2], model.radius))
          this.#firsts[count++] = first;
      }
      if (count === 0) continue;
      gl.bindVertexArray(look.array);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
      gl.bufferData(gl.ARRAY_BUFFER, this.#firsts, gl.STREAM_DRAW, 0, count);
      gl.activeTexture(gl.TEXTURE0);
      gl.bindTexture(gl.TEXTURE_2D, this.#textures.bones);
      gl.activeTexture(gl.TEXTURE1);
      for (const group of groups) {
        const texture = look.textures[group.image];
        const { use, at } = this.#programs[texture || group.cutoff > 0 ? 1 : 0];
        use();
        gl.uniform1i(at.bones, 0);
        gl.uniform1i(at.image ?? null, 1);
        gl.uniform2f(at.cover, group.cutoff, blend ? 1 : 0);
        gl.bindTexture(gl.TEXTURE_2D, texture ?? this.#textures.white);
        if (texture) {
          gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, group.wrap[0]);
          gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, group.wrap[1]);
        }
        gl.drawElementsInstanced(gl.TRIANGLES, group.count, gl.UNSIGNED_INT, 4 * group.first, count);
      }
    }
    gl.bindVertexArray(null);
  }
}
