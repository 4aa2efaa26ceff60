// The navball: a sphere fixed to the horizon, seen along the vessel's nose.
// Lines and numerals are projected one by one, so they stay sharp at any size and need no WebGL.

import { clamp, DEGREE, steps, TURN } from "../lib/math.js";
import { axes, direction, dot } from "../lib/rotation.js";
import { bezel, ticks } from "./dial.js";
import { marker, outlined } from "./markers.js";
import { AMBER, disc, setFont, shade, stroke, WHITE } from "./paint.js";
import { Surface } from "./surface.js";

/** @import {Pen} from "./paint.js" */
/** @import {Rotation, Vector} from "../lib/rotation.js" */
/** @typedef {(v: Vector) => Vector} Projection gives right, down and towards the viewer, on a unit ball */

const RADIUS = 85;

/** @type {(pitch: number, from: number, to: number) => Vector[]} */
const parallel = (pitch, from, to) =>
  steps(from, to, (to - from) / Math.ceil((to - from) / 4)).map((heading) => direction(pitch, heading));

/** @type {(heading: number, from: number, to: number) => Vector[]} */
const meridian = (heading, from, to) =>
  steps(from, to, (to - from) / Math.ceil((to - from) / 4)).map((pitch) => direction(pitch, heading));

/** @type {(pitch: number, heading: number, halfWidth: number) => Vector[]} */
function rung(pitch, heading, halfWidth) {
  const span = halfWidth / Math.cos(pitch * DEGREE);
  return parallel(pitch, heading - span, heading + span);
}

const CARDINALS = steps(0, 270, 90);
const MERIDIANS = steps(0, 315, 45);
/** @param {number[]} pitches */
const mirrored = (pitches) => pitches.flatMap((p) => [p, -p]);

const LINES = [
  {
    width: 0.45,
    colour: "#ffffff90",
    lines: [...MERIDIANS.map((h) => meridian(h, -80, 80)), ...mirrored([30, 60, 80]).map((p) => parallel(p, 0, 360))],
  },
  {
    width: 0.7,
    colour: "#fff",
    lines: [
      ...MERIDIANS.flatMap((h) => mirrored(steps(10, 60, 10)).map((p) => rung(p, h, 4.5))),
      ...MERIDIANS.flatMap((h) => mirrored(steps(5, 55, 10)).map((p) => rung(p, h, 2))),
      ...CARDINALS.flatMap((h) => mirrored([70, 85]).map((p) => rung(p, h, p % 10 ? 1.5 : 3.5))),
      ...CARDINALS.flatMap((h) => [meridian(h, 80, 90), meridian(h, -90, -80)]),
      ...steps(0, 355, 5).map((h) => (h % 15 ? meridian(h, -1, 1) : meridian(h, -2.2, 2.2))),
    ],
  },
  { width: 0.9, colour: "#ff6a4d", lines: [meridian(0, -80, 80)] },
  { width: 1.2, colour: "#fff", lines: [parallel(0, 0, 360)] },
];

/** @type {(words: string, pitch: number, heading: number, size: number) => {words: string, size: number, at: Vector, east: Vector, below: Vector}} */
const label = (words, pitch, heading, size) => ({
  words,
  size,
  at: direction(pitch, heading),
  east: direction(0, heading + 90),
  below: direction(pitch - 90, heading),
});

/** @param {number} heading */
const compass = (heading) => "NESW"[heading / 90] ?? String(heading);

const LABELS = [
  ...MERIDIANS.map((h) => label(compass(h), 0, h, h % 90 ? 8 : 11)),
  ...MERIDIANS.flatMap((h) => mirrored([45]).map((p) => label(compass(h), p, h, h % 90 ? 6 : 7))),
  ...CARDINALS.flatMap((h) => mirrored([75]).map((p) => label(compass(h), p, h, 7.5))),
].map((l) => ({ ...l, plate: true }));

const NUMERALS = MERIDIANS.flatMap((h) =>
  mirrored(h % 90 ? [20, 40] : steps(10, 70, 10)).flatMap((p) =>
    [-1, 1].map((side) => ({
      ...label(String(Math.abs(p)), p % 30 ? p : p + 2.4, h + (side * (p % 70 ? 8 : 7)) / Math.cos(p * DEGREE), 5.4),
      plate: false,
    })),
  ),
);

export class Navball {
  #surface;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas, { under: housing, over: lighting });
  }

  /**
   * @param {Rotation} attitude
   * @param {{name: string, direction: Vector}[]} markers
   */
  show(attitude, markers) {
    const { forward, right, down } = axes(attitude);
    /** @type {Projection} */
    const project = (v) => [dot(v, right), dot(v, down), dot(v, forward)];
    const key = [...attitude, ...markers.flatMap((m) => m.direction)].map((x) => x.toFixed(4)).join();
    this.#surface.draw(key, (pen) => {
      const zenith = project([0, 0, -1]);
      hemispheres(pen, zenith);
      graticule(pen, project);
      lettering(pen, project);
      for (const m of markers) placeMarker(pen, m.name, project(m.direction));
      rollPointer(pen, zenith);
    });
  }
}

/** @param {Pen} pen */
function housing(pen) {
  bezel(pen, 99.5, 95.5);
  disc(pen, 0, 0, 95.5, "#0b0c0e");
  ticks(pen, Number, mirrored([10, 20, 45]), 4, 0.8, RADIUS + 6);
  ticks(pen, Number, steps(30, 330, 30), 7, 1.3, RADIUS + 9);
  pen.fillStyle = WHITE;
  pen.fill(new Path2D(`M0 ${-RADIUS - 1}l-4.5-8h9z`));
  disc(pen, 0, 0, RADIUS, "#1b1d20");
}

/** @type {(pen: Pen, zenith: Vector) => void} */
function hemispheres(pen, [x, y, z]) {
  pen.save();
  pen.rotate(Math.atan2(x, -y)); // now the zenith is straight up, and the horizon is half an ellipse
  const horizon = RADIUS * z;
  const pole = RADIUS * Math.hypot(x, y);
  /** @type {(at: number, reach: number, deep: string, pale: string) => CanvasGradient} */
  const tint = (at, reach, deep, pale) =>
    shade(pen.createRadialGradient(0, at, 0, 0, at, reach), [
      [0, deep],
      [1, pale],
    ]);
  disc(pen, 0, 0, RADIUS, tint(z < 0 ? pole : RADIUS, 1.3 * RADIUS, "#6b3814", "#c07a34"));
  pen.beginPath();
  pen.arc(0, 0, RADIUS, Math.PI, TURN);
  pen.ellipse(0, 0, RADIUS, Math.abs(horizon), 0, 0, z > 0 ? Math.PI : -Math.PI, z <= 0);
  pen.fillStyle = tint(z > 0 ? -pole : -RADIUS, 1.3 * RADIUS, "#155fb4", "#4aabee");
  pen.fill();
  pen.restore();
}

/** @type {(pen: Pen, project: Projection) => void} */
function graticule(pen, project) {
  for (const { width, colour, lines } of LINES) {
    pen.beginPath();
    for (const line of lines) {
      let drawing = false;
      for (const point of line) {
        const [x, y, z] = project(point);
        if (z > 0 && drawing) pen.lineTo(RADIUS * x, RADIUS * y);
        else if (z > 0) pen.moveTo(RADIUS * x, RADIUS * y);
        drawing = z > 0;
      }
    }
    stroke(pen, width, colour);
  }
}

/** @type {(pen: Pen, project: Projection) => void} */
function lettering(pen, project) {
  setFont(pen, 10);
  pen.textAlign = "center";
  for (const { words, size, at, east, below, plate } of [...NUMERALS, ...LABELS]) {
    const [x, y, z] = project(at);
    if (z < 0.25) continue;
    const [across, along, k] = [project(east), project(below), size / 10];
    pen.save();
    pen.globalAlpha = clamp((z - 0.25) * 6, 0, 1);
    pen.transform(k * across[0], k * across[1], k * along[0], k * along[1], RADIUS * x, RADIUS * y);
    if (plate) {
      const half = 2.9 * words.length + 2.6;
      pen.beginPath();
      pen.roundRect(-half, -5.4, 2 * half, 10.8, 2);
      pen.fillStyle = words === "N" ? "#c8381f" : at[2] > 0.1 ? "#4a260c" : "#0e3563";
      pen.fill();
    }
    pen.fillStyle = "#fff";
    pen.fillText(words, 0, 3.55);
    pen.restore();
  }
}

/** @type {(pen: Pen, name: string, at: Vector) => void} */
function placeMarker(pen, name, [x, y, z]) {
  if (z <= 0) return;
  pen.save();
  pen.globalAlpha = clamp(z * 4, 0, 1);
  pen.translate(RADIUS * x, RADIUS * y);
  pen.scale(0.75 + 0.45 * z, 0.75 + 0.45 * z);
  marker(pen, name);
  pen.restore();
}

/**
 * Points at the sky. It fades out near the vertical, where roll has no meaning.
 * @type {(pen: Pen, zenith: Vector) => void}
 */
function rollPointer(pen, [x, y]) {
  pen.globalAlpha = clamp(Math.hypot(x, y) * 30 - 0.5, 0, 1);
  pen.rotate(Math.atan2(x, -y));
  pen.fillStyle = AMBER;
  pen.fill(new Path2D(`M0 ${-RADIUS - 1}l-5 9h10z`));
}

/** @param {Pen} pen */
function lighting(pen) {
  const limb = shade(pen.createRadialGradient(-12, -16, 0, 0, 0, RADIUS), [
    [0, "#00000000"],
    [0.6, "#00000010"],
    [0.87, "#00000050"],
    [1, "#000000b0"],
  ]);
  disc(pen, 0, 0, RADIUS, limb);
  stroke(pen, 1, "#000");
  const gleam = shade(pen.createRadialGradient(-32, -42, 0, -28, -36, 50), [
    [0, "#ffffff38"],
    [1, "#ffffff00"],
  ]);
  disc(pen, 0, 0, RADIUS, gleam);
  pen.lineCap = pen.lineJoin = "round";
  outlined(pen, new Path2D("M-34 0h22l12 11 12-11h22M0 0h.01"), 2.4, AMBER);
}
