// What models leave behind them: rockets' smoke, and the trails, smoke and flames of their appearance.

import { flameOf } from "../models/plumes.js";
import { airAt, along, FLAMING, length, SMOKING, scaled, TRAILING, turned, unit } from "../models/space.js";
import { NONE } from "../models/sprites.js";
import { flamePuff, scatter, seeded, smokePuff, stream } from "./styles.js";

/** @import {Frame, Model, Vector} from "../types.js" */
/** @import {Header, Look} from "../models/look.js" */
/** @import {Puff, Puffs} from "./puffs.js" */
/** @typedef {{offset: Vector, radius: number, grows: number, life: number, albedo: Vector, opacity: number}} Wake */

/** The nearest so many models leave anything. */
const MAX_EMITTERS = 64;

/** Puffs a second in all the trails together, and in any one. */
const ALL_RATE = 160;
const OWN_RATE = 12;

/** In m/s: below this, smoke rises in a column. */
const SLOW = 25;

/** A rocket that is lit while slower than this, in m/s, is taken to stand on the ground. */
const STANDING = 8;

/** Its exhaust billows out there until it has risen so many radii of its trail. */
const BLAST = 30;

/** In m: a longer step is a jump, and leaves no trail. */
const JUMP = 5000;

/** @type {(frame: Frame, model: Model, header: Header) => (Wake & {nozzle: Vector}) | undefined} one for all its rockets */
function exhaustOf(frame, model, { plumes }) {
  const air = airAt(frame, model.pos);
  let [area, soot, offset, nozzle] = [0, 0, NONE, NONE];
  for (const plume of plumes) {
    const level = model.pose[plume.bone - 1];
    if (plume.fuel === "jet" || plume.fuel === "gas" || !(level > 0.02)) continue;
    const share = level * plume.radius ** 2;
    area += share;
    soot += share * (plume.fuel === "solid" ? 0.9 : 0.5);
    nozzle = along(nozzle, plume.at, share);
    offset = along(offset, along(plume.at, plume.way, 0.7 * flameOf(plume, level, air).long), share);
  }
  if (area === 0 || air < 0.01) return undefined;
  return {
    nozzle: scaled(nozzle, 1 / area),
    offset: scaled(offset, 1 / area),
    radius: 2.2 * Math.sqrt(area),
    grows: 9,
    life: 24,
    albedo: [0.62, 0.6, 0.58],
    opacity: (soot / area) * Math.min(1, 2 * Math.sqrt(air) - 0.2),
  };
}

/** @type {(model: Model, size: number, fast: boolean) => Wake | undefined} */
function wakeOf({ appearance }, size, fast) {
  if (fast && appearance & (SMOKING | FLAMING)) {
    return { offset: NONE, radius: 0.14 * size, grows: 7, life: 12, albedo: [0.03, 0.03, 0.03], opacity: 0.8 };
  }
  const heavy = ((appearance & TRAILING) >> 7) / 3;
  if (heavy === 0) return undefined;
  const [offset, opacity] = [/** @type {Vector} */ ([-size, 0, 0]), 0.25 + 0.35 * heavy];
  return fast
    ? { offset, radius: 0.1 * size, grows: 7, life: 20, albedo: [0.9, 0.9, 0.9], opacity }
    : { offset, radius: 0.25 * size, grows: 4, life: 5, albedo: [0.42, 0.34, 0.23], opacity };
}

export class Trails {
  /** @type {Map<number, {pos: Vector, time: number}>} where each model's trail has got to */
  #ends = new Map();
  /** @type {Map<number, Vector | undefined>} where each burning rocket left the ground, if that was seen */
  #pads = new Map();
  #looks;
  #puffs;

  /** @param {Map<number, Look>} looks @param {Puffs} puffs */
  constructor(looks, puffs) {
    this.#looks = looks;
    this.#puffs = puffs;
  }

  clear() {
    this.#ends.clear();
    this.#pads.clear();
  }

  /**
   * Adds the puffs that are due, and returns those that join each trail to its model in this frame alone.
   * @type {(frame: Frame, since: number) => Puff[]}
   */
  update(frame, since) {
    const emitters = [];
    for (const model of frame.models) {
      const header = this.#looks.get(model.look)?.header;
      if (!header) continue;
      const exhaust = header.plumes.length > 0 ? exhaustOf(frame, model, header) : undefined;
      if (exhaust || model.appearance & (SMOKING | TRAILING | FLAMING))
        emitters.push({ model, exhaust, size: header.size, distance: length(model.at) });
    }
    const nearest = emitters.sort((a, b) => a.distance - b.distance).slice(0, MAX_EMITTERS);
    const [before, rate] = [this.#ends, Math.min(OWN_RATE, ALL_RATE / nearest.length)];
    const pads = this.#pads;
    [this.#ends, this.#pads] = [new Map(), new Map()];
    /** @type {Puff[]} */
    const joins = [];
    for (const { model, exhaust, size } of nearest) {
      const speed = length(model.vel);
      const wake = exhaust ?? (speed > 1 ? wakeOf(model, size, speed > SLOW) : undefined);
      let pad = pads.get(model.id);
      if (exhaust) {
        if (!pads.has(model.id) && speed < STANDING) pad = along(model.pos, turned(model, exhaust.nozzle), 1);
        this.#pads.set(model.id, pad);
        if (pad) this.#billow(model, exhaust, pad, since, frame.time);
      }
      const buried = exhaust && pad && length(along(model.pos, pad, -1)) < length(exhaust.offset) + 3 * exhaust.radius;
      if (wake && !buried) joins.push(...this.#trail(model, wake, before.get(model.id), frame.time, rate));
      joins.push(...this.#burn(model, size, speed > SLOW, since, frame.time));
    }
    return joins;
  }

  /** @type {(model: Model, wake: Wake, end: {pos: Vector, time: number} | undefined, time: number, rate: number) => Puff[]} */
  #trail(model, { offset, radius, grows, life, albedo, opacity }, end, time, rate) {
    const pos = along(model.pos, turned(model, offset), 1);
    const step = along(pos, end?.pos ?? pos, -1);
    if (!end || length(step) > JUMP) {
      this.#ends.set(model.id, { pos, time });
      return [];
    }
    const due = length(step) > radius ? Math.min(16, Math.floor((time - end.time) * rate)) : 0;
    const n = Math.max(1, due);
    // Each reaches to the middles of its neighbours, so that together they are even.
    const puffs = Array.from({ length: n }, (_, i) => {
      const random = seeded(model.id + 1000 * end.time + i);
      return {
        pos: along(end.pos, step, i / n),
        reach: scaled(step, 1 / n),
        born: end.time + ((time - end.time) * i) / n,
        life,
        from: radius,
        to: grows * radius * (0.6 + 0.7 * random()),
        thrown: scaled(scatter(random, unit(step), 0), 0.3 * grows * radius * random()),
        slows: 0.4 * life,
        albedo,
        opacity,
        seed: random(),
      };
    });
    this.#ends.set(model.id, due ? { pos, time } : end);
    if (!due) return puffs;
    for (const puff of puffs) this.#puffs.add(puff);
    return [];
  }

  /** @type {(model: Model, exhaust: Wake & {nozzle: Vector}, pad: Vector, since: number, time: number) => void} */
  #billow(model, { nozzle, radius, albedo }, pad, since, time) {
    const up = unit(pad);
    const risen = length(along(along(model.pos, turned(model, nozzle), 1), pad, -1)) / (BLAST * radius);
    stream(20, since, time, model.id, (born, random) => {
      if (random() < risen) return;
      const to = (3 + 3 * random()) * radius;
      const thrown = along(scaled(scatter(random, up, 0), radius * (6 + 14 * random())), up, 0.35 * to);
      const [drift, from, seed] = [scaled(up, 0.3 + 0.4 * random()), 0.6 * radius, random()];
      this.#puffs.add({ pos: pad, born, life: 14, from, to, albedo, opacity: 0.8, seed, thrown, slows: 2.5, drift });
    });
  }

  /** @type {(model: Model, hull: number, fast: boolean, since: number, time: number) => Puff[]} */
  #burn({ id, pos, vel, appearance }, hull, fast, since, time) {
    const size = 1.4 * Math.sqrt(hull);
    const top = along(pos, unit(pos), fast ? 0 : 0.25 * size);
    if (!fast && appearance & (SMOKING | FLAMING)) {
      const color = appearance & FLAMING ? 0x2a2826 : 0x555558;
      stream(4, since, time, id, (born, random) =>
        this.#puffs.add(smokePuff({ pos: along(top, vel, born - time), born, size, time, color, random })),
      );
    }
    /** @type {Puff[]} */
    const flames = [];
    if (!(appearance & FLAMING)) return flames;
    // The flames go with the model, and lean back with its speed.
    const lean = scaled(unit(vel), -Math.min(3, length(vel) / SLOW) * size);
    stream(12, time - 1.1, time, id, (born, random) => {
      const puff = flamePuff({ pos: top, born, size, time, color: 0, random });
      flames.push({ ...puff, drift: along(lean, puff.drift ?? NONE, fast ? 0.1 : 1) });
    });
    return flames;
  }
}
