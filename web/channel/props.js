// Draws what is built on the ground: airfields, pads, their lamps, and railways. Each prop is asked
// for as it comes within its reach.

import { attribute, upload } from "./gpu.js";
import { muted } from "./light.js";
import { sub } from "./vec.js";

/** @import {Gpu, Plan, Program, Sees, Vector} from "./types.js" */

const STRIDE = 28;
const MAX_ASKED = 24;
const MAX_KEPT = 400;

const SOLID_VERTEX = `
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec2 onLine;
uniform vec3 centre;
out vec3 facing;
out vec2 bed;
flat out vec4 coat;
void main() {
  gl_Position = place(centre + point);
  facing = normal;
  bed = onLine;
  coat = vec4(pow(paint.rgb, vec3(2.2)), round(paint.a * 255.0));
}`;

// The finishes are those of scenery/mesh.go.
const SOLID_FRAGMENT = `
uniform sampler2D igNoise;
uniform vec3 land;
in vec3 facing;
in vec2 bed;
flat in vec4 coat;
void main() {
  vec3 albedo = coat.rgb, n = dot(facing, igPlace) > 0.0 ? -facing : facing;
  vec2 w = fwidth(bed) + 1e-4;
  vec4 grain = texture(igNoise, bed / (coat.a == 1.0 ? 4.8 : 19.2)) - 0.5;
  if (coat.a == 1.0) {
    vec2 ends = (bed.y + vec2(-0.5, 0.5) * w.y) / 0.6, covered = floor(ends) * 0.42 + min(fract(ends), 0.42);
    float sleeper = (covered.y - covered.x) * 0.6 / w.y * clamp((1.28 - abs(bed.x)) / w.x + 0.5, 0.0, 1.0);
    albedo *= (0.8 + 2.6 * grain.b + 0.5 * grain.g) * mix(vec3(0.72, 0.58, 0.48), vec3(1.0), smoothstep(0.8, 1.9, abs(bed.x)));
    albedo = mix(albedo, vec3(0.3, 0.28, 0.25) * (1.0 + 0.5 * grain.g), clamp(sleeper, 0.0, 1.0));
  }
  if (coat.a == 2.0) albedo = mix(vec3(0.16, 0.13, 0.09), land * 0.85, smoothstep(2.6, 3.3, abs(bed.x) + 2.0 * grain.r)) * (1.0 + 1.2 * grain.g);
  vec3 lamp = coat.a == 4.0 ? vec3(0.2, 0.15, 0.08) * igNight * GLOW : vec3(0.0);
  colour = vec4(finish(lit(albedo, n, igPlace, coat.a >= 3.0 ? 0.7 : 0.0) + lamp), 1.0);
}`;

const LAMP_VERTEX = `
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 aim;
layout(location = 2) in vec4 paint;
uniform vec3 centre;
out vec3 shine;
void main() {
  vec3 p = centre + point, toEye = -normalize(p), hue = paint.rgb;
  float far = length(p), beam = round(paint.a * 255.0);
  // By day they are dim, unless there is fog. A lamp carries farther through fog than an unlit thing.
  float power = mix(0.3, 1.0, max(igNight, smoothstep(4e-4, 2e-3, igFog.w)));
  if (beam > 0.0) power *= 1.3 * smoothstep(0.2, 0.8, dot(aim, toEye));
  if (beam == 2.0) {
    vec3 raised = normalize(igZenith * igEyeRadius + vec3(p.xy, p.z * igStretch * igStretch) + igZenith.z * igEyeRadius * vec3(0.0, 0.0, igStretch - 1.0));
    hue = mix(vec3(1.0, 0.08, 0.04), hue, smoothstep(-3e-4, 3e-4, dot(toEye - aim, raised)));
    power = 1.6 * smoothstep(0.9, 0.97, dot(aim, toEye));
  }
  float size = clamp(sqrt(power * 0.012 / (far * igPixel * igPixel)) * 0.55, 0.0, 0.03 / igPixel);
  gl_PointSize = max(size, 2.5 + igNight);
  shine = hue * min(power * 1.5, 1.0) * min(0.15 + 0.2 * igNight + size / 2.0, 1.3) * exp(-0.45 * igFog.w * far) * smoothstep(6e4 * power, 1e4 * power, far);
  // It is drawn a little nearer than it is, or a coarse tile would bury it.
  gl_Position = power > 0.0 ? igToClip * vec4(p * (1.0 - min(0.2, far * 1e-4)), 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}`;

const LAMP_FRAGMENT = `
in vec3 shine;
void main() {
  float core = smoothstep(0.55, 0.0, length(gl_PointCoord - 0.5));
  vec3 light = shine * core * (0.6 + core);
  colour = vec4(light, min(0.8 * max(light.r, max(light.g, light.b)), 1.0));
}`;

/**
 * @typedef {object} Prop
 * @property {Vector} centre
 * @property {number[]} counts of corners, of wires' ends and of lamps
 * @property {WebGLBuffer} buffer
 * @property {WebGLVertexArrayObject[]} arrays for what is solid, and for the lamps
 */

export class Props {
  /** @type {Map<number, Prop>} */
  #kept = new Map();
  /** @type {Set<number>} */
  #asked = new Set();
  /** @type {{prop: Prop, at: Vector, radius: number}[]} */
  #near = [];
  settled = false;

  /** @param {Gpu} gpu */
  constructor({ gl, program }) {
    this.gl = gl;
    this.solid = program(SOLID_VERTEX, SOLID_FRAGMENT);
    this.lamps = program(LAMP_VERTEX, LAMP_FRAGMENT);
  }

  /** Whether all that has been asked for has come. */
  get complete() {
    return this.#asked.size === 0;
  }

  /** @param {ArrayBuffer} data in the layout of mesh.append, after four words */
  add(data) {
    const { gl } = this;
    const index = new Uint32Array(data, 8, 1)[0];
    if (!this.#asked.delete(index)) return;
    const counts = [...new Uint32Array(data, 40, 3)];
    const buffer = upload(gl, new Uint8Array(data, 56));
    const arrays = [gl.createVertexArray(), gl.createVertexArray()];
    gl.bindVertexArray(arrays[0]);
    attribute(gl, 0, 3, gl.FLOAT, STRIDE, 0);
    attribute(gl, 1, 3, gl.BYTE, STRIDE, 12);
    attribute(gl, 2, 4, gl.UNSIGNED_BYTE, STRIDE, 16);
    attribute(gl, 3, 2, gl.FLOAT, STRIDE, 20);
    gl.bindVertexArray(arrays[1]);
    attribute(gl, 0, 3, gl.FLOAT, STRIDE, 0);
    attribute(gl, 1, 3, gl.FLOAT, STRIDE, 12);
    attribute(gl, 2, 4, gl.UNSIGNED_BYTE, STRIDE, 24);
    gl.bindVertexArray(null);
    this.#kept.set(index, {
      centre: /** @type {Vector} */ ([...new Float64Array(data, 16, 3)]),
      counts,
      buffer,
      arrays,
    });
  }

  /** @type {(plan: Plan, eye: Vector, ask: (index: number) => void) => void} */
  select(plan, eye, ask) {
    /** @type {{index: number, distance: number}[]} */
    const wanted = [];
    plan.props.forEach(([x, y, z, radius, reach], index) => {
      const distance = Math.sqrt((x - eye[0]) ** 2 + (y - eye[1]) ** 2 + (z - eye[2]) ** 2) - radius;
      if (distance < reach) wanted.push({ index, distance });
      else if (distance > 1.5 * reach) this.#drop(index);
    });
    wanted.sort((a, b) => a.distance - b.distance);
    for (const { index } of wanted.splice(MAX_KEPT)) this.#drop(index);
    this.#near = [];
    for (const { index } of wanted) {
      const prop = this.#kept.get(index);
      if (prop) {
        this.#near.push({ prop, at: sub(prop.centre, eye), radius: plan.props[index][3] });
      } else if (this.#asked.size < MAX_ASKED && !this.#asked.has(index)) {
        this.#asked.add(index);
        ask(index);
      }
    }
    this.settled = this.#near.length === wanted.length;
  }

  /** @type {(plan: Plan, sees: Sees) => void} */
  opaque(plan, sees) {
    const { gl } = this;
    this.solid.use();
    gl.uniform3fv(this.solid.at.land, muted(plan.land));
    this.#each(this.solid, 0, sees, ([corners, ends]) => {
      gl.drawArrays(gl.TRIANGLES, 0, corners);
      if (ends) gl.drawArrays(gl.LINES, corners, ends);
    });
  }

  /** @param {Sees} sees */
  translucent(sees) {
    const { gl } = this;
    this.lamps.use();
    const wider = /** @type {Sees} */ ((x, y, z, radius) => sees(x, y, z, radius + 0.2 * Math.hypot(x, y, z)));
    this.#each(
      this.lamps,
      1,
      wider,
      ([corners, ends, lamps]) => lamps && gl.drawArrays(gl.POINTS, corners + ends, lamps),
    );
  }

  /** @type {(program: Program, array: number, sees: Sees, draw: (counts: number[]) => void) => void} */
  #each(program, array, sees, draw) {
    for (const { prop, at, radius } of this.#near) {
      if (!sees(at[0], at[1], at[2], radius)) continue;
      this.gl.uniform3fv(program.at.centre, at);
      this.gl.bindVertexArray(prop.arrays[array]);
      draw(prop.counts);
    }
  }

  /** @param {number} index */
  #drop(index) {
    const prop = this.#kept.get(index);
    if (!prop) return;
    this.#kept.delete(index);
    for (const array of prop.arrays) this.gl.deleteVertexArray(array);
    this.gl.deleteBuffer(prop.buffer);
  }

  clear() {
    for (const index of this.#kept.keys()) this.#drop(index);
    this.#asked.clear();
    this.#near = [];
  }
}
