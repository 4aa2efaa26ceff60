// Draws one frame: the shadow map, what is solid from near to far, the sky, and what is translucent from far to near.

import { Effects } from "./effects/layer.js";
import { CUTS, Frustum } from "./frustum.js";
import { BLOCKS } from "./gpu.js";
import { Ground } from "./ground.js";
import { fillLight, LIGHT_SIZE, SHADOW_AT } from "./light.js";
import { Models } from "./models/layer.js";
import { bindNoise } from "./noise.js";
import { Props } from "./props.js";
import { Shadow } from "./shadow.js";
import { Sky } from "./sky.js";
import { Tiles } from "./tiles.js";
import { Trees } from "./trees.js";
import { locate, sub } from "./vec.js";

/** @import {Camera, Frame, Gpu, Plan, Shot} from "./types.js" */

/** `error` and `texel` are in pixels, and `woods` in m. */
export const QUALITIES = {
  low: { antialias: false, anisotropy: 1, shadow: 512, error: 2.5, texel: 9, woods: 900 },
  high: { antialias: true, anisotropy: 8, shadow: 2048, error: 1.2, texel: 5, woods: 3500 },
};

/** Solid slices overlap by this share, or rounding would leave a seam. */
const OVERLAP = 0.002;
/** Ground that passes within this long, in s, is not worth its detail. */
const GLIMPSE = 0.4;
/** Ground that is off by more than this angle is plainly not in its place yet. */
const ROUGH = 0.02;

export class Renderer {
  /** @type {{plan: Plan, serial: number, tiles: Tiles} | undefined} */
  #world;
  #light = new Float32Array(LIGHT_SIZE);
  /** Whether the last frame had all the detail that it wanted. */
  settled = false;
  /** Whether any frame of this world has had its ground. Until then the stars would show through it. */
  grounded = false;
  /** Whether any has had its props, and the nearest ground about in place. Until then, vehicles seem to hang in the air. */
  furnished = false;

  /**
   * @param {Gpu} gpu
   * @param {typeof QUALITIES.low} quality
   * @param {(message: object) => void} send
   */
  constructor(gpu, quality, send) {
    const { gl } = gpu;
    this.gl = gl;
    this.quality = quality;
    this.send = send;
    this.blocks = [LIGHT_SIZE, 16].map((size, point) => {
      const buffer = gl.createBuffer();
      gl.bindBufferBase(gl.UNIFORM_BUFFER, point, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, 4 * size, gl.DYNAMIC_DRAW);
      return buffer;
    });
    bindNoise(gl, quality.anisotropy);
    this.shadow = new Shadow(gl, quality.shadow);
    this.sky = new Sky(gpu);
    this.ground = new Ground(gpu, quality === QUALITIES.low);
    this.trees = new Trees(gpu);
    this.props = new Props(gpu);
    gl.activeTexture(gl.TEXTURE0);
    this.models = new Models(gpu);
    this.effects = new Effects(gpu);
  }

  /** Whether all that the last frame wanted has come since. */
  get complete() {
    return Boolean(this.#world?.tiles.settled) && this.props.complete;
  }

  get plan() {
    return this.#world?.plan;
  }

  /** @type {(plan: Plan, serial: number) => void} */
  setWorld(plan, serial) {
    this.#world?.tiles.clear();
    this.props.clear();
    this.settled = this.grounded = this.furnished = false;
    const ask = (/** @type {number[]} */ tile) => this.send({ type: "tile", world: serial, tile });
    this.#world = { plan, serial, tiles: new Tiles(this.gl, plan, this.ground.bindGrid, ask) };
  }

  /** @type {(kind: "tile" | "prop", data: ArrayBuffer) => void} */
  addScenery(kind, data) {
    if (new Uint32Array(data, 4, 1)[0] !== this.#world?.serial) return;
    (kind === "tile" ? this.#world.tiles : this.props).add(data);
    this.gl.activeTexture(this.gl.TEXTURE0);
  }

  /** @type {(point: number, values: ArrayLike<number>) => void} */
  #fill(point, values) {
    const { gl } = this;
    gl.bindBuffer(gl.UNIFORM_BUFFER, this.blocks[point]);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, new Float32Array(values));
  }

  /** @type {(shot: Shot, camera: Camera, aspect: number) => void} */
  draw(shot, camera, aspect) {
    if (!this.#world) return;
    const { gl, quality } = this;
    const { plan, serial, tiles } = this.#world;
    const { eye, right, above, forward } = camera;
    const frustum = new Frustum(camera, aspect);
    const pixel = frustum.width / gl.drawingBufferWidth;
    const { up, altitude } = locate(plan, eye);
    const light = fillLight(this.#light, plan, shot, eye, up, pixel);
    for (const model of shot.models) {
      model.at = sub(model.pos, eye);
      model.hidden = model.id === camera.inside;
    }
    const sees = frustum.sees(0, Infinity);
    const { time, sun, models } = shot;
    const { air, night } = light;
    /** @type {Frame} */
    const frame = { time, eye, up, sun, right, above, forward, pixel, air, night, body: plan, sees, models };
    const blur = camera.speed * GLIMPSE;
    const woods = plan.living ? quality.woods : 0;
    // A dense screen gets no more tiles than a laptop's, so that their number is bounded.
    const grain = Math.max(pixel, 6e-4);
    tiles.select({ eye, altitude, sees, error: quality.error * grain, texel: quality.texel * grain, blur, woods });
    this.props.select(plan, eye, (prop) => this.send({ type: "prop", world: serial, prop }));
    this.models.update(frame);
    this.settled = tiles.settled && this.props.settled && this.models.settled;
    this.grounded ||= tiles.settled || tiles.chosen.length > 0;
    const [nearest] = tiles.chosen;
    const placed = tiles.settled || nearest?.tile.errors[0] < 1 + ROUGH * nearest?.distance;
    this.furnished ||= placed && this.props.settled;
    this.effects.update(frame);

    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.#castShadow(frame, light.sunlit);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    const slices = [...CUTS.keys()].slice(0, -1);
    const enter = (/** @type {number} */ slice, overlap = 0) => {
      const [near, far] = [CUTS[slice], CUTS[slice + 1] * (1 + overlap)];
      gl.depthRange(slice / slices.length, (slice + 1) / slices.length - 1e-6);
      this.#fill(BLOCKS.Pass, frustum.matrix(near, far));
      frame.sees = frustum.sees(near, far);
    };
    for (const slice of slices) {
      enter(slice, OVERLAP);
      this.models.opaque(frame);
      this.props.opaque(plan, frame.sees);
      this.ground.draw(plan, tiles.chosen, frame.sees);
      gl.activeTexture(gl.TEXTURE0);
      this.trees.draw(plan, tiles.wooded, woods, frame.sees);
    }
    gl.depthMask(false);
    gl.depthRange(1, 1);
    this.sky.draw(plan.radius, light, shot.turn);
    gl.enable(gl.BLEND);
    for (const slice of slices.reverse()) {
      enter(slice);
      this.props.translucent(frame.sees);
      this.effects.translucent(frame);
      this.models.translucent(frame);
    }
    gl.bindVertexArray(null);
  }

  /** @type {(frame: Frame, sunlit: boolean) => void} */
  #castShadow(frame, sunlit) {
    const aim = sunlit ? this.shadow.aim(frame) : undefined;
    this.#light.fill(0, SHADOW_AT).set(aim?.block ?? [], SHADOW_AT);
    this.#fill(BLOCKS.Light, this.#light);
    if (!aim) return;
    this.#fill(BLOCKS.Pass, aim.block.slice(0, 16));
    const hidden = frame.models.find((model) => model.hidden);
    if (hidden) hidden.hidden = false;
    this.shadow.draw(() => this.models.opaque({ ...frame, sees: aim.sees }));
    if (hidden) hidden.hidden = true;
  }
}
