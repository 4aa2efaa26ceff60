// Paints the track diagram.

import { AMBER, BLUE, disc, GREEN, GREY, RED, setFont, stroke, WHITE } from "../instruments/paint.js";
import { distance } from "../lib/format.js";
import { clamp, mix } from "../lib/math.js";
import { airBraked } from "./types.js";

/** @import {Pen} from "../instruments/paint.js" */
/** @import {Point} from "../lib/types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Railway, Track, Vehicle} from "./types.js" */

const GROUND = "#07090b";
const RAIL = "#6a737d";
const BLADE = 30; // m of each route that show how a switch lies
const MOST_LABELS = 100;

/** @type {(a: Point, b: Point) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Point, b: Point, share?: number) => Point} */
export const between = (a, b, share = 0.5) => [mix(a[0], b[0], share), mix(a[1], b[1], share)];

/** @param {Vehicle} vehicle */
export const middle = ({ ends }) => between(ends[0].at, ends[1].at);

/**
 * The first metres of a track, from its end at a point.
 * @type {(track: Track, at: Point) => Point[]}
 */
function blade({ points }, at) {
  const line = apart(points[0], at) <= apart(points[points.length - 1], at) ? points : points.toReversed();
  const past = line.findIndex((point) => apart(point, at) > BLADE);
  if (past < 1) return line;
  const [a, b] = [line[past - 1], line[past]];
  return [...line.slice(0, past), between(a, b, (BLADE - apart(a, at)) / apart(a, b))];
}

/** One painting of the railway. */
export class Plan {
  /** @type {[x: number, y: number, width: number][]} */
  #labels = [];
  #pen;
  #camera;

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  constructor(pen, camera) {
    this.#pen = pen;
    this.#camera = camera;
  }

  /** @type {(tracks: Map<string, Track>, railway: Railway, selected: Vehicle | undefined, active: string) => void} */
  paint(tracks, { switches, vehicles }, selected, active) {
    const camera = this.#camera;
    this.#pen.clearRect(0, 0, camera.width, camera.height);
    setFont(this.#pen, 11);
    for (const { points } of tracks.values()) this.#line(points, 2, RAIL);
    for (const { at, routes, diverging, occupied } of switches) {
      const [straight, curved] = routes.map((id) => tracks.get(id));
      if (!straight || !curved || !this.#sees(at)) continue;
      const [open, shut] = (diverging ? [curved, straight] : [straight, curved]).map((track) => blade(track, at));
      this.#line(shut, 3, "#2b3138");
      this.#line(open, 3, occupied ? RED : GREEN);
    }
    const seen = vehicles.filter((vehicle) => this.#sees(middle(vehicle)));
    const thick = clamp(3 * camera.scale, 7, 16);
    for (const vehicle of seen) if (vehicle.set === selected?.set) this.#body(vehicle, thick + 5, "#ffffff55", -2);
    for (const vehicle of seen) this.#vehicle(vehicle, thick, vehicle.id === active);

    /** @param {Vehicle} vehicle */
    const rank = (vehicle) => Number(vehicle.id === active) * 2 + Number(vehicle.cab);
    const roomy = camera.scale > 3;
    for (const vehicle of seen.filter((v) => roomy || v.cab || v.id === v.set).sort((a, b) => rank(b) - rank(a))) {
      const [x, y] = camera.project(middle(vehicle));
      this.#label(vehicle.id, x, y - thick / 2 - 4, vehicle.id === active ? GREEN : WHITE);
    }
    for (const track of tracks.values()) this.#name(track);
    this.#ruler();
  }

  /** @param {Point} point */
  #sees(point) {
    const { width, height, scale } = this.#camera;
    const [x, y] = this.#camera.project(point);
    const margin = 50 * scale;
    return x > -margin && x < width + margin && y > -margin && y < height + margin;
  }

  /** @type {(points: Point[], width: number, colour: string) => void} */
  #line(points, width, colour) {
    this.#pen.beginPath();
    for (const point of points) this.#pen.lineTo(...this.#camera.project(point));
    stroke(this.#pen, width, colour);
  }

  /** @type {(vehicle: Vehicle, thick: number, colour: string, inset: number) => void} */
  #body({ ends }, thick, colour, inset) {
    const [a, b] = ends.map(({ at }) => this.#camera.project(at));
    const length = apart(a, b) || 1;
    const share = Math.min(inset, length / 2 - 1) / length; // never under 2 px long
    this.#pen.beginPath();
    this.#pen.moveTo(...between(a, b, share));
    this.#pen.lineTo(...between(b, a, share));
    stroke(this.#pen, thick, colour);
  }

  /** @type {(vehicle: Vehicle, thick: number, active: boolean) => void} */
  #vehicle(vehicle, thick, active) {
    const pen = this.#pen;
    const colour = vehicle.cab ? (active ? GREEN : BLUE) : "#c3c9cf";
    this.#body(vehicle, thick, GROUND, 0);
    this.#body(vehicle, thick, colour, 0.7);
    if (vehicle.handBrake || airBraked(vehicle)) this.#body(vehicle, thick / 2.4, vehicle.handBrake ? AMBER : RED, 1.5);
    if (!vehicle.cab) return;
    // The arrow is where the reverser's forward takes it.
    const [front, rear] = vehicle.ends.map(({ at }) => this.#camera.project(at));
    pen.save();
    pen.translate(...front);
    pen.rotate(Math.atan2(front[1] - rear[1], front[0] - rear[0]));
    pen.fillStyle = colour;
    pen.fill(new Path2D(`M-1 ${-thick * 0.8}l${thick * 0.8} ${thick * 0.8}L-1 ${thick * 0.8}z`));
    pen.restore();
  }

  /**
   * Names a track at the rightmost place where it is in view, if enough of it is.
   * @param {Track} track
   */
  #name({ id, points, length }) {
    const { width, height, scale } = this.#camera;
    if (length * scale < 70) return;
    const line = points.map((point) => this.#camera.project(point));
    const edge = width - 12;
    /** @type {Point | undefined} */
    let best;
    line.forEach((point, i) => {
      const before = line[Math.max(0, i - 1)];
      const crosses = before[0] > edge !== point[0] > edge;
      const [x, y] = crosses ? between(before, point, (edge - before[0]) / (point[0] - before[0])) : point;
      if (x > 70 && x <= edge + 0.1 && y > 45 && y < height && (!best || x > best[0])) best = [x, y];
    });
    if (best) this.#label(id, best[0] - this.#pen.measureText(id).width / 2 - 10, best[1] - 5, GREY);
  }

  /** @type {(words: string, x: number, y: number, colour: string) => void} */
  #label(words, x, y, colour) {
    if (this.#labels.length === MOST_LABELS) return;
    const { width } = this.#pen.measureText(words);
    if (this.#labels.some(([a, b, w]) => Math.abs(a - x) < (w + width) / 2 + 4 && Math.abs(b - y) < 12)) return;
    this.#labels.push([x, y, width]);
    Object.assign(this.#pen, { textAlign: "center", fillStyle: colour });
    this.#pen.fillText(words, x, y);
  }

  #ruler() {
    const { height, scale } = this.#camera;
    const pen = this.#pen;
    const decade = 10 ** Math.floor(Math.log10(100 / scale));
    const metres = decade * ([5, 2].find((times) => times * decade * scale <= 100) ?? 1);
    for (const x of [10, 10 + metres * scale]) disc(pen, x, height - 10, 2, GREY);
    pen.fillRect(10, height - 10.5, metres * scale, 1);
    pen.textAlign = "left";
    pen.fillText(distance(metres), 18 + metres * scale, height - 6);
  }
}
