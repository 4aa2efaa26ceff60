// The dials of a driver's desk.

import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, polar, recess, ticks } from "./dial.js";
import { AMBER, GREEN, GREY, RED, stroke, text, WHITE } from "./paint.js";

/**
 * @typedef {object} Face
 * @property {string} legend
 * @property {string} unit
 * @property {number} max
 * @property {number} major between numerals
 * @property {number} decimals
 * @property {[from: number, to: number, colour: string]} [range]
 * @property {string} [second] the colour of a second, thin needle and its figure
 */

/** @type {Record<string, Face>} */
export const FACES = {
  speed: { legend: "SPEED", unit: "km/h", max: 160, major: 20, decimals: 1, second: GREEN },
  pipe: { legend: "PIPE · MAIN", unit: "bar", max: 12, major: 2, decimals: 1, range: [4.8, 5.2, GREEN], second: RED },
  cylinder: { legend: "CYLINDER", unit: "bar", max: 6, major: 1, decimals: 1 },
  current: { legend: "MOTORS", unit: "A", max: 800, major: 200, decimals: 0, range: [600, 800, RED], second: AMBER },
  voltage: { legend: "LINE", unit: "kV", max: 4, major: 1, decimals: 2 },
};

/** @type {(canvas: HTMLCanvasElement, face: Face) => Dial} */
export function railDial(canvas, { legend, unit, max, major, decimals, range, second = WHITE }) {
  const scale = piecewise([
    [0, -125],
    [max, 125],
  ]);
  return new Dial(
    canvas,
    (pen) => {
      if (range) band(pen, scale, ...range, 8);
      ticks(pen, scale, steps(0, max, major / 4), 6, 1.1);
      ticks(pen, scale, steps(0, max, major), 12, 2.4);
      numerals(pen, scale, steps(0, max, major), 59, max > 99 ? 15 : 18);
      text(pen, legend, 0, -24, 12.5, GREY);
      text(pen, unit, 0, 27, 14, GREY);
      recess(pen, 0, 60, 88, 25);
    },
    (pen, value, other = Number.NaN) => {
      const two = !Number.isNaN(other);
      text(pen, fixed(value, two && value >= 100 ? 0 : decimals), two ? -21 : 0, 60, two ? 18 : 21);
      if (two) {
        text(pen, fixed(other, max > 99 ? 0 : decimals), 22, 60, 18, second);
        pen.beginPath();
        pen.moveTo(0, 0);
        pen.lineTo(...polar(scale(other), 82));
        stroke(pen, 3, second);
      }
      needle(pen, scale(value));
    },
  );
}
