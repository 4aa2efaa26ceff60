// What each style of effect is made of.

import { along, dot, linear, scaled, unit } from "../models/space.js";
import { NONE } from "../models/sprites.js";

/** @import {Vector} from "../types.js" */
/** @import {Puff} from "./puffs.js" */
/** @typedef {() => number} Random 0…1, and never 0 */
/** @typedef {{pos: Vector, born: number, size: number, time: number, color: number, random: Random}} Burst */

/**
 * Channels side by side must draw the same smoke, so chance comes from a seed that they share.
 * @type {(seed: number) => Random}
 */
export function seeded(seed) {
  let state = Math.floor(seed % 2 ** 32) | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let x = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (((x ^ (x >>> 16)) >>> 0) + 1) / 2 ** 32;
  };
}

/** @type {(random: Random, up: Vector, lift: number) => Vector} a direction: level at a lift of 0, and in the upper half at 1 */
export function scatter(random, up, lift) {
  const any = unit([random() - 0.5, random() - 0.5, random() - 0.5]);
  return unit(along(any, up, lift * Math.abs(dot(any, up)) - dot(any, up)));
}

/** @type {(burst: Burst) => Puff} one of a column */
export function smokePuff({ pos, born, size, color, random }) {
  const up = unit(pos);
  return {
    pos: along(pos, up, 0.3 * size),
    born,
    life: 9,
    from: 0.3 * size,
    to: (1.1 + 0.6 * random()) * size,
    albedo: scaled(linear(color), 0.7 + 0.6 * random()),
    opacity: 0.8,
    seed: random(),
    drift: along(scaled(up, 1.8 * Math.sqrt(size)), scatter(random, up, 0), 0.25 * Math.sqrt(size)),
  };
}

/** @type {(burst: Burst) => Puff} one tongue of a fire */
export function flamePuff({ pos, born, size, random }) {
  const up = unit(pos);
  const out = scaled(scatter(random, up, 0), 0.35 * size * random());
  return {
    pos: along(along(pos, out, 1), up, 0.2 * size),
    born,
    life: 1.1,
    burns: 1.1,
    from: 0.36 * size,
    to: 0.2 * size,
    albedo: NONE,
    opacity: 0.6,
    seed: random(),
    drift: along(scaled(up, (0.7 + 0.7 * random()) * size), out, -0.7),
    reach: scaled(up, 0.15 * size),
  };
}

/** @type {(burst: Burst) => Puff} */
const glare = ({ pos, born, size, time, color }) => ({
  pos,
  born,
  life: time,
  from: 0.6 * size,
  to: size,
  albedo: NONE,
  opacity: 0,
  seed: 0,
  shine: scaled(linear(color), 1.8),
});

/** @type {<T>(n: number, make: (i: number) => T) => T[]} */
const several = (n, make) => Array.from({ length: n }, (_, i) => make(i));

/** @type {(burst: Burst, n: number, lift: number, more: () => Partial<Puff>) => Puff[]} puffs that fly apart */
function cloud({ pos, born, size, time, color, random }, n, lift, more) {
  const up = unit(pos);
  return several(n, () => ({
    pos: along(pos, up, 0.12 * size), // clear of the ground, which would cut it off square
    born,
    life: time * (0.6 + 0.4 * random()),
    from: 0.14 * size,
    to: (0.35 + 0.25 * random()) * size,
    albedo: scaled(linear(color), 0.7 + 0.6 * random()),
    opacity: 0.9,
    seed: random(),
    thrown: scaled(scatter(random, up, lift), 0.5 * size * Math.sqrt(random())),
    slows: 0.08 * time,
    drift: scaled(up, (0.9 * lift * size * random()) / time),
    ...more(),
  }));
}

/**
 * A style makes puffs at once, or lasts for its time and makes them in streams of so many a second.
 * @type {Record<string, {once?: (burst: Burst) => Puff[], streams?: [rate: number, make: (burst: Burst) => Puff][]}>}
 */
export const STYLES = {
  explosion: {
    once(burst) {
      const { size, time, random, pos } = burst;
      const sparks = () => ({
        life: 0.2 * time,
        burns: 0.2 * time,
        from: 0.025 * size,
        to: 0.015 * size,
        opacity: 0,
        thrown: scaled(scatter(random, unit(pos), 1), size * (0.8 + random())),
        slows: 0.15 * time,
        drift: scaled(unit(pos), (-1.5 * size) / time),
      });
      return [
        glare({ ...burst, size: 1.3 * size, time: 0.04 * time, color: 0xffd9a0 }),
        ...cloud(burst, 22, 1, () => ({ burns: time * (0.08 + 0.18 * random()) })),
        ...cloud(burst, 14, 1, sparks),
      ];
    },
  },
  flash: { once: (burst) => [glare(burst), ...cloud(burst, 4, 1, () => ({ burns: 0.7 * burst.time, albedo: NONE }))] },
  dust: {
    once: (burst) => [
      ...cloud(burst, 12, 0.15, () => ({ opacity: 0.6 })),
      ...cloud(burst, 6, 3, () => ({ opacity: 0.6, to: 0.3 * burst.size, drift: NONE })),
    ],
  },
  smoke: { streams: [[4, smokePuff]] },
  fire: {
    streams: [
      [4, (burst) => smokePuff({ ...burst, pos: along(burst.pos, unit(burst.pos), 0.7 * burst.size) })],
      [12, flamePuff],
    ],
  },
};

/**
 * Makes the puffs that a stream owes for the time after `since`, up to `until`. They fall on the
 * world's clock, so they do not depend on the frame rate.
 * @type {(rate: number, since: number, until: number, key: number, make: (born: number, random: Random) => void) => void}
 */
export function stream(rate, since, until, key, make) {
  const most = 40; // after a long gap, older ones would be gone already
  const last = Math.floor(until * rate);
  const first = Math.max(Math.floor(since * rate), last - most);
  for (let i = 1; i <= last - first; i++) make((first + i) / rate, seeded(key + 7919 * (first + i)));
}
