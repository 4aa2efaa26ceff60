// Draws explosions, smoke, fire and trails. All are puffs, of which there is a fixed number.

import { looksOf } from "../models/look.js";
import { Sprites } from "../models/sprites.js";
import { drawPuffs, Puffs } from "./puffs.js";
import { STYLES, seeded, stream } from "./styles.js";
import { Trails } from "./trails.js";

/** @import {Effect, Frame, Gpu} from "../types.js" */
/** @import {Burst} from "./styles.js" */

/** Puffs for effects, and as many for trails, so that neither starves the other. */
const MAX_PUFFS = 4096;

/** Effects that are still making puffs. The oldest gives way. */
const MAX_LASTING = 64;

export class Effects {
  /** @type {{style: string, size: number, time: number, color: number}[]} */
  #table = [];
  /** @type {{style: string, burst: Burst, key: number, since: number}[]} */
  #lasting = [];
  #bursts = new Puffs(MAX_PUFFS);
  #wakes = new Puffs(MAX_PUFFS);
  #time = Infinity;
  #trails;
  #sprites;

  /** @param {Gpu} gpu */
  constructor(gpu) {
    this.#trails = new Trails(looksOf(gpu), this.#wakes);
    this.#sprites = new Sprites(gpu, 3 * MAX_PUFFS);
  }

  /** How many puffs the last frame held. */
  get count() {
    return this.#sprites.count;
  }

  /** @param {string | object} table of ClientMap.ini: its JSON, parsed or not */
  configure(table) {
    this.#table = typeof table === "string" ? JSON.parse(table) : table;
  }

  /** @param {Effect} effect */
  begin({ index, at, size, time }) {
    const entry = this.#table[index];
    const style = entry && STYLES[entry.style];
    if (!style) return;
    const key = Math.round(at[0] + 31 * at[1] + 977 * at[2]);
    const burst = { ...entry, pos: at, born: time, size: size > 0 ? size : entry.size, random: seeded(key) };
    for (const puff of style.once?.(burst) ?? []) this.#bursts.add(puff);
    if (style.streams) this.#lasting.push({ style: entry.style, burst, key, since: time });
    if (this.#lasting.length > MAX_LASTING) this.#lasting.shift();
  }

  reset() {
    this.#lasting = [];
    this.#bursts.clear();
    this.#wakes.clear();
    this.#trails.clear();
    this.#time = Infinity;
  }

  /** @param {Frame} frame */
  update(frame) {
    const { time } = frame;
    for (const effect of this.#lasting) {
      const { burst, since, key } = effect;
      for (const [rate, make] of STYLES[effect.style].streams ?? []) {
        stream(rate, since, Math.min(time, burst.born + burst.time), key, (born, random) =>
          this.#bursts.add(make({ ...burst, born, random })),
        );
      }
      effect.since = Math.max(since, time);
    }
    this.#lasting = this.#lasting.filter(({ burst }) => time < burst.born + burst.time);
    const joins = this.#trails.update(frame, Math.min(this.#time, time)).filter((p) => time < p.born + p.life);
    this.#time = time;
    this.#sprites.count = 0;
    drawPuffs([...this.#bursts.alive(time), ...this.#wakes.alive(time), ...joins], frame, this.#sprites);
  }

  /** @param {Frame} frame */
  translucent(frame) {
    this.#sprites.draw(frame);
  }
}
