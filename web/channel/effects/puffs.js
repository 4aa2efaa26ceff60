// Puffs of smoke and fire. Each follows a formula of its age, so none needs stepping.

import { along, length, scaled } from "../models/space.js";
import { NONE } from "../models/sprites.js";

/** @import {Frame, Vector} from "../types.js" */
/** @import {Sprites} from "../models/sprites.js" */
/**
 * @typedef {object} Puff
 * @property {Vector} pos from the body's centre, at its birth
 * @property {number} born
 * @property {number} life in s
 * @property {number} from its radius at birth
 * @property {number} to and at the end
 * @property {Vector} albedo
 * @property {number} opacity
 * @property {number} seed 0 is smooth, and up to 1 lumpy
 * @property {Vector} [thrown] how far it is carried, most of it within `slows` seconds
 * @property {number} [slows]
 * @property {Vector} [drift] m/s
 * @property {number} [burns] the seconds for which it is fire
 * @property {Vector} [shine] the light of one that is not fire
 * @property {Vector} [reach] half its length, in a trail
 */

/** A ring of puffs: when it is full, the oldest gives way. */
export class Puffs {
  /** @type {(Puff | undefined)[]} */
  #ring;
  #next = 0;

  /** @param {number} most */
  constructor(most) {
    this.#ring = new Array(most).fill(undefined);
  }

  /** @param {Puff} puff */
  add(puff) {
    this.#ring[this.#next] = puff;
    this.#next = (this.#next + 1) % this.#ring.length;
  }

  clear() {
    this.#ring.fill(undefined);
  }

  /** @type {(time: number) => Puff[]} */
  alive(time) {
    return /** @type {Puff[]} */ (this.#ring.filter((p) => p && time >= p.born && time < p.born + p.life));
  }
}

/** How many times over the puffs may cover a view one radian across. Past that the faintest go, to keep the frame rate. */
const MAX_COVER = 24;

/** @type {(puffs: Puff[], frame: Frame, sprites: Sprites) => void} draws them from far to near */
export function drawPuffs(puffs, { eye, time, pixel }, sprites) {
  let shown = [];
  let cover = 0;
  for (const puff of puffs) {
    const age = time - puff.born;
    const share = age / puff.life;
    let at = along(puff.pos, eye, -1);
    if (puff.thrown) at = along(at, puff.thrown, 1 - Math.exp((-2 * age) / (puff.slows ?? 1)));
    if (puff.drift) at = along(at, puff.drift, age);
    const [distance, radius] = [length(at), puff.from + (puff.to - puff.from) * Math.sqrt(share)];
    // It fades as the eye enters it, and when under a pixel it is spread over one.
    const drawn = Math.max(radius, 1.2 * distance * pixel);
    const fade = (Math.min(1, distance / radius - 0.8) * radius) / drawn;
    const weight = fade * (1 - share) ** 1.5;
    if (weight < 0.01) continue;
    const area = Math.min(1, (4 * drawn * (drawn + length(puff.reach ?? NONE))) / distance ** 2);
    shown.push({ puff, age, at, distance, drawn, fade, weight, area });
    cover += area;
  }
  if (cover > MAX_COVER) {
    let left = MAX_COVER;
    shown.sort((a, b) => b.weight / b.area - a.weight / a.area);
    shown = shown.filter(({ area }) => {
      left -= area;
      return left > 0;
    });
  }
  for (const { puff, age, at, drawn, fade, weight } of shown.sort((a, b) => b.distance - a.distance)) {
    const heat = puff.burns ? Math.max(0, 1 - age / puff.burns) : 0;
    const fire = scaled([2.4 * heat, 1.25 * heat ** 2, 0.35 * heat ** 4], fade);
    const emitted = puff.shine ? scaled(puff.shine, weight) : fire;
    sprites.blob(at, drawn, puff.albedo, puff.opacity * weight, emitted, puff.seed, puff.reach);
  }
}
