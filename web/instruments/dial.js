// The parts of a round instrument: case, scale, needle, window and glass.
// Angles are in degrees, clockwise from twelve o'clock.

import { setAttribute } from "../lib/dom.js";
import { DEGREE } from "../lib/math.js";
import { disc, shade, stroke, text, WHITE } from "./paint.js";
import { Surface } from "./surface.js";

/** @import {Pen} from "./paint.js" */
/** @typedef {(value: number) => number} Scale gives a value's angle */

const RIM = 86;

/** @type {(angle: number, radius: number) => [number, number]} */
export const polar = (angle, radius) => [radius * Math.sin(angle * DEGREE), -radius * Math.cos(angle * DEGREE)];

/** A cased instrument that tells its first value to screen readers. */
export class Dial {
  #surface;
  #moving;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pen: Pen) => void} face paints the scale and legends, once
   * @param {(pen: Pen, ...values: number[]) => void} moving paints needles and windows; NaN is no reading
   */
  constructor(canvas, face, moving) {
    this.#moving = moving;
    this.#surface = new Surface(canvas, {
      under(pen) {
        housing(pen);
        face(pen);
      },
      over: glass,
    });
  }

  /** @param {number[]} values */
  show(...values) {
    const shown = values.map((value) => value.toFixed(3));
    setAttribute(this.#surface.canvas, "aria-valuenow", Number.isFinite(values[0]) ? shown[0] : "");
    this.#surface.draw(shown.join(), (pen) => this.#moving(pen, ...values));
  }
}

/** @param {Pen} pen */
function housing(pen) {
  pen.beginPath();
  pen.roundRect(-99, -99, 198, 198, 24);
  pen.fillStyle = shade(pen.createLinearGradient(0, -99, 0, 99), [
    [0, "#24272b"],
    [1, "#16181b"],
  ]);
  pen.fill();
  stroke(pen, 1.2, "#08090a");
  for (const angle of [45, 135, 225, 315]) screw(pen, ...polar(angle, 115), angle * 1.7);
  bezel(pen, 97, RIM + 3);
  const face = shade(pen.createRadialGradient(0, 6, 60, 0, 3, RIM + 4), [
    [0, "#131416"],
    [1, "#050506"],
  ]);
  disc(pen, 0, 0, RIM + 3, face);
}

/** @type {(pen: Pen, x: number, y: number, angle: number) => void} */
function screw(pen, x, y, angle) {
  const head = shade(pen.createLinearGradient(x - 5, y - 6, x + 5, y + 6), [
    [0, "#6b7078"],
    [1, "#1d1f22"],
  ]);
  disc(pen, x, y, 6.5, head);
  stroke(pen, 1, "#050506");
  pen.beginPath();
  for (const [dx, dy] of [polar(angle, 4), polar(angle + 90, 4)]) {
    pen.moveTo(x - dx, y - dy);
    pen.lineTo(x + dx, y + dy);
  }
  stroke(pen, 1.4, "#0b0c0d");
}

/**
 * A turned metal ring, lit from above.
 * @type {(pen: Pen, outer: number, inner: number) => void}
 */
export function bezel(pen, outer, inner) {
  /** @type {(from: string, to: string) => CanvasGradient} */
  const lit = (from, to) =>
    shade(pen.createLinearGradient(-40, -outer, 40, outer), [
      [0, from],
      [0.5, "#26292d"],
      [1, to],
    ]);
  disc(pen, 0, 0, outer, lit("#7b828b", "#0c0d0f"));
  stroke(pen, 0.8, "#000");
  disc(pen, 0, 0, (outer + inner) / 2, lit("#08090a", "#50555c"));
}

/** @param {Pen} pen */
function glass(pen) {
  const glare = shade(pen.createLinearGradient(-55, -75, 10, 20), [
    [0, "#ffffff1a"],
    [0.6, "#ffffff06"],
    [1, "#ffffff00"],
  ]);
  disc(pen, 0, 0, RIM + 3, glare);
}

/** @type {(pen: Pen, scale: Scale, values: number[], length: number, width: number, rim?: number) => void} */
export function ticks(pen, scale, values, length, width, rim = RIM) {
  pen.beginPath();
  for (const value of values) {
    pen.moveTo(...polar(scale(value), rim));
    pen.lineTo(...polar(scale(value), rim - length));
  }
  stroke(pen, width, WHITE);
}

/** @type {(pen: Pen, scale: Scale, values: number[], radius: number, size: number, label?: (value: number) => string) => void} */
export function numerals(pen, scale, values, radius, size, label = String) {
  for (const value of values) text(pen, label(value), ...polar(scale(value), radius), size);
}

/**
 * A coloured range along the rim.
 * @type {(pen: Pen, scale: Scale, from: number, to: number, colour: string, width?: number) => void}
 */
export function band(pen, scale, from, to, colour, width = 5) {
  pen.beginPath();
  pen.arc(0, 0, RIM - width / 2, (scale(from) - 90) * DEGREE, (scale(to) - 90) * DEGREE);
  stroke(pen, width, colour);
}

/** @type {(pen: Pen, angle: number, length?: number, width?: number) => void} */
export function needle(pen, angle, length = 80, width = 3) {
  if (Number.isNaN(angle)) return;
  const blade = new Path2D(`M0 ${-length}l${width} 14L${width * 0.7} 0h${-width * 1.4}L${-width} ${14 - length}z`);
  // An offset copy stands in for the shadow: a blur would cost more than the rest of the dial.
  for (const [drop, colour, tail] of /** @type {const} */ ([
    [2.5, "#00000090", "#00000090"],
    [0, WHITE, "#34373c"],
  ])) {
    pen.save();
    pen.translate(drop / 2, drop);
    pen.rotate(angle * DEGREE);
    pen.fillStyle = colour;
    pen.fill(blade);
    pen.fillStyle = tail;
    pen.fillRect(-3, 0, 6, 16);
    pen.restore();
  }
  disc(pen, 0, 0, 7.5, "#2b2e32");
  stroke(pen, 1, "#000");
  disc(pen, 0, 0, 2.2, "#6b7078");
}

/**
 * A recess in the face, centred on a point.
 * @type {(pen: Pen, x: number, y: number, width: number, height: number) => void}
 */
export function recess(pen, x, y, width, height) {
  pen.beginPath();
  pen.roundRect(x - width / 2, y - height / 2, width, height, 2.5);
  pen.fillStyle = "#000";
  pen.fill();
  stroke(pen, 1, "#4a4f56");
}
