// The orbit map: the body, its air, its moons and the vessel's path, in the plane of the orbit.

import { distance } from "../lib/format.js";
import { TURN } from "../lib/math.js";
import { approach, frame, turned } from "./map-camera.js";
import { AMBER, BLUE, disc, GREEN, GREY, shade, stroke, text, WHITE } from "./paint.js";
import { Surface } from "./surface.js";

/** @import {Pen} from "./paint.js" */
/** @import {Camera} from "./map-camera.js" */
/** @import {OrbitMap, Point} from "../lib/types.js" */
/**
 * @typedef {object} Plot
 * @property {Pen} pen
 * @property {(metres: Point) => Point} place
 * @property {number} scale units a metre
 * @property {number} em the height of a label, in units
 */

/** Seconds in which the camera covers most of the way to a new view. */
const EASE = 0.25;

export class OrbitScope {
  #surface;
  /** @type {OrbitMap | null} */
  #map = null;
  #received = 0;
  /** @type {Camera | undefined} */
  #camera;
  #shown = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas);
  }

  /** @param {OrbitMap | null} map */
  set(map) {
    if (map?.body !== this.#map?.body) this.#camera = undefined;
    this.#map = map;
    this.#received++;
  }

  /** @param {number} now seconds */
  show(now) {
    const [map, surface] = [this.#map, this.#surface];
    if (!map) {
      surface.draw("", () => {});
      return;
    }
    const wanted = frame(map, surface.halfWidth, surface.halfHeight);
    const camera = approach(this.#camera ?? wanted, wanted, 1 - Math.exp((this.#shown - now) / EASE));
    this.#camera = camera;
    this.#shown = now;
    const { angle, x, y, scale } = camera;
    /** @type {(metres: Point) => Point} */
    const place = (metres) => {
      const [east, north] = turned(metres, angle);
      return [(east - x) * scale, (y - north) * scale];
    };
    const landmarks = [...place([0, 0]), ...place(map.position), scale * map.radius];
    surface.draw(`${this.#received} ${landmarks.map((n) => n.toFixed(1))}`, (pen) => {
      const em = Math.max(11 * surface.pixel, 9);
      const plot = { pen, place, scale, em };
      neighbours(plot, map);
      trace(plot, map.path, em / 6, GREEN);
      body(plot, map);
      for (const other of map.others ?? []) disc(pen, ...place(other.position), em / 5, GREY);
      apsis(plot, map, map.periapsis, "Pe", AMBER);
      apsis(plot, map, map.apoapsis, "Ap", BLUE);
      vessel(plot, map);
      ruler(plot, surface.halfWidth - em, surface.halfHeight - 0.8 * em);
    });
  }
}

/** @type {(plot: Plot, path: Point[] | null, width: number, colour: string) => void} */
function trace({ pen, place }, path, width, colour) {
  pen.beginPath();
  for (const point of path ?? []) pen.lineTo(...place(point));
  pen.lineJoin = "round";
  stroke(pen, width, colour);
}

/** @type {(plot: Plot, map: OrbitMap) => void} */
function neighbours(plot, map) {
  const { pen, place, scale, em } = plot;
  /** @type {(centre: Point, radius: number) => void} */
  const sphereOfInfluence = (centre, radius) => {
    if (radius * scale > 2000) return; // far off the screen
    disc(pen, ...place(centre), radius * scale, "#5cc4ff0a");
    stroke(pen, em / 14, "#5cc4ff38");
  };
  sphereOfInfluence([0, 0], map.soi);
  for (const moon of map.moons ?? []) {
    const [x, y] = place(moon.position);
    const radius = Math.max(moon.radius * scale, em / 4);
    trace(plot, moon.path, em / 14, "#ffffff40");
    sphereOfInfluence(moon.position, moon.soi);
    disc(pen, x, y, radius, "#b5b8bd");
    text(pen, moon.name, x, y + radius + 0.8 * em, em, GREY);
  }
}

/** @type {(plot: Plot, map: OrbitMap) => void} */
function body({ pen, place, scale, em }, map) {
  const [x, y] = place([0, 0]);
  const radius = Math.max(map.radius * scale, em / 3);
  const air = map.atmosphere * scale;
  if (air > 0.5) {
    const haze = shade(pen.createRadialGradient(x, y, radius, x, y, radius + air), [
      [0, "#4aabeea0"],
      [0.35, "#2f7fdc48"],
      [1, "#2f6fdc14"],
    ]);
    disc(pen, x, y, radius + air, haze);
    stroke(pen, em / 16, "#5cc4ff50");
  }
  const [sunX, sunY] = place([map.sun[0] * map.radius, map.sun[1] * map.radius]);
  const [day, dusk] = map.atmosphere > 0 ? ["#3f8f86", "#1c4650"] : ["#9a9ca0", "#45484d"];
  const lit = shade(pen.createRadialGradient(sunX, sunY, 0, sunX, sunY, 1.7 * radius), [
    [0, day],
    [0.65, dusk],
    [1, "#0e1820"],
  ]);
  disc(pen, x, y, radius, lit);
  stroke(pen, em / 12, "#b8e0e080");
}

/** @type {(plot: Plot, map: OrbitMap, at: Point | null, name: string, colour: string) => void} */
function apsis({ pen, place, scale, em }, map, at, name, colour) {
  if (!at) return;
  const height = (Math.hypot(...at) - map.radius) * scale;
  if (height <= 0 || (height < em && !map.path?.every((p) => Math.hypot(...p) > map.radius))) return;
  const [[x, y], [cx, cy]] = [place(at), place([0, 0])];
  const outwards = Math.atan2(y - cy, x - cx);
  disc(pen, x, y, em / 3.6, colour);
  text(pen, name, x + 1.3 * em * Math.cos(outwards), y + 1.05 * em * Math.sin(outwards), em, colour);
}

/**
 * An arrowhead along the path, or upright where there is none.
 * @type {(plot: Plot, map: OrbitMap) => void}
 */
function vessel({ pen, place, em }, { position, path }) {
  const [x, y] = place(position);
  let [from, to] = [place([0, 0]), [x, y]];
  let nearest = Number.POSITIVE_INFINITY;
  const points = (path ?? []).map(place);
  for (let i = 1; i < points.length; i++) {
    const [a, b] = [points[i - 1], points[i]];
    const detour =
      Math.hypot(a[0] - x, a[1] - y) + Math.hypot(b[0] - x, b[1] - y) - Math.hypot(b[0] - a[0], b[1] - a[1]);
    if (detour < nearest) [nearest, from, to] = [detour, a, b];
  }
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]) + TURN / 4);
  pen.scale(em / 11, em / 11);
  const arrow = new Path2D("M0-7L5 6 0 3-5 6z");
  pen.lineWidth = 2;
  pen.strokeStyle = "#000";
  pen.stroke(arrow);
  pen.fillStyle = WHITE;
  pen.fill(arrow);
  pen.restore();
}

/**
 * A bar of a round length, ending at a point.
 * @type {(plot: Plot, x: number, y: number) => void}
 */
function ruler({ pen, scale, em }, x, y) {
  const most = (7 * em) / scale;
  const decade = 10 ** Math.floor(Math.log10(most));
  const metres = decade * ([5, 2].find((n) => n * decade <= most) ?? 1);
  const length = metres * scale;
  pen.beginPath();
  pen.moveTo(x - length, y - em / 3);
  pen.lineTo(x - length, y);
  pen.lineTo(x, y);
  pen.lineTo(x, y - em / 3);
  stroke(pen, em / 11, GREY);
  text(pen, distance(metres).replace(".0", ""), x - length / 2, y - em, 0.85 * em, GREY);
}
