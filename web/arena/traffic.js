// Ships, shots and explosions, shown a little in the past so that there are two frames to blend.

import { turn } from "./pieces.js";

// The frame's layout is drawn in internal/arena/page/frame.go.
const header = 12;
const recordSize = 24;
export const kinds = { ship: 1, shot: 2, explosion: 3 };

const behindMs = 120;
const mostFrames = 32;
const trailGapMs = 120;
const trailPoints = 40;
export const blastMs = 600;

/** @typedef {{time: number, tick: number, data: DataView, offsets: Map<number, number>}} Frame */

export class Mover {
  kind = 0;
  team = 0;
  name = "";
  x = 0;
  y = 0;
  radius = 0;
  direction = 0;
  /** From 0 to 1. */
  hull = 0;
  /** 1 is the built-in ship's full thrust. */
  engine = 0;
  beam = 0;
  /** 0 while the scanner is off. */
  beamWidth = 0;
  beamRange = 0;
  /** The x and y of where it has been, oldest first. @type {number[]} */
  trail = [];
  born = 0;
}

/** Blends two directions, given in turns, the short way round. @type {(a: number, b: number, k: number) => number} */
const swing = (a, b, k) => turn * (a + k * (b - a - Math.round(b - a)));

export class Traffic {
  /** By id, oldest first. @type {Map<number, Mover>} */
  movers = new Map();
  /** The game's, with a fraction. */
  tick = 0;
  /** What is on show, in the server's ms. */
  time = 0;
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Map<number, string>} */
  #names = new Map();
  /** The page's clock less the server's. */
  #offset = 0;
  #trailed = 0;

  get started() {
    return this.#frames.length > 0;
  }

  clear() {
    this.movers.clear();
    this.#names.clear();
    this.#frames = [];
    this.#trailed = 0;
  }

  /** @param {{id: number, name: string}[]} names */
  name(names) {
    for (const { id, name } of names) this.#names.set(id, name);
  }

  /**
   * @param {ArrayBuffer} buffer
   * @param {number} now ms
   */
  add(buffer, now) {
    const data = new DataView(buffer);
    const frame = { time: data.getFloat64(0, true), tick: data.getUint32(8, true), data, offsets: new Map() };
    for (let at = header; at < buffer.byteLength; at += recordSize) frame.offsets.set(data.getUint32(at, true), at);
    const error = now - frame.time - this.#offset;
    this.#offset += this.started && Math.abs(error) < 500 ? error * (error < 0 ? 0.1 : 0.02) : error;
    if (this.#frames.push(frame) > mostFrames) this.#frames.shift();
    if (this.#names.size > 2 * frame.offsets.size + 64) {
      for (const id of this.#names.keys()) {
        if (!this.#frames.some((f) => f.offsets.has(id))) this.#names.delete(id);
      }
    }
  }

  /**
   * Moves everything to where it should be seen now, and reports whether anything may have moved.
   * @param {number} now ms
   */
  advance(now) {
    const frames = this.#frames;
    if (!this.started) return false;
    const time = Math.min(now - this.#offset - behindMs, frames[frames.length - 1].time + blastMs);
    if (time === this.time) return false;
    this.time = time;
    while (frames.length > 1 && frames[1].time <= time) frames.shift();
    const [from, to = from] = frames;
    const k = to === from ? 0 : Math.max(0, (time - from.time) / (to.time - from.time));
    this.tick = from.tick + (from.tick > 0 && to.tick > from.tick ? k * (to.tick - from.tick) : 0);

    for (const [id, m] of this.movers) {
      if (!from.offsets.has(id) && (m.kind !== kinds.explosion || time - m.born > blastMs)) this.movers.delete(id);
    }
    const marks = Math.abs(time - this.#trailed) >= trailGapMs;
    if (marks) this.#trailed = time;
    for (const [id, at] of from.offsets) {
      const m = this.movers.get(id) ?? this.#meet(id);
      const next = to.offsets.get(id);
      blend(m, from.data, at, next ? to.data : from.data, next ?? at, k);
      if (marks && m.kind === kinds.ship && m.trail.push(m.x, m.y) > 2 * trailPoints) m.trail.splice(0, 2);
    }
    return true;
  }

  /** @param {number} id */
  #meet(id) {
    const m = new Mover();
    m.name = this.#names.get(id) ?? "";
    m.born = this.time;
    this.movers.set(id, m);
    return m;
  }

  /** @param {string} name a ship's, or an account's and a colon */
  find(name) {
    for (const m of this.movers.values()) {
      if (m.name === name || (name.endsWith(":") && m.name.startsWith(name))) return m;
    }
    return undefined;
  }
}

/** @type {(m: Mover, a: DataView, i: number, b: DataView, j: number, k: number) => void} */
function blend(m, a, i, b, j, k) {
  m.x = (1 - k) * a.getFloat32(i + 4, true) + k * b.getFloat32(j + 4, true);
  m.y = (1 - k) * a.getFloat32(i + 8, true) + k * b.getFloat32(j + 8, true);
  m.kind = a.getUint8(i + 12);
  m.team = a.getUint8(i + 13);
  m.hull = a.getUint8(i + 14) / 255;
  m.engine = ((1 - k) * a.getUint8(i + 15) + k * b.getUint8(j + 15)) / 128;
  m.direction = swing(a.getUint16(i + 16, true) / 65536, b.getUint16(j + 16, true) / 65536, k);
  m.radius = a.getUint16(i + 18, true) / 8;
  m.beam = swing(a.getUint8(i + 20) / 256, b.getUint8(j + 20) / 256, k);
  m.beamWidth = (a.getUint8(i + 21) * turn) / 180;
  m.beamRange = a.getUint16(i + 22, true);
}
