import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, recess, ticks } from "./dial.js";
import { AMBER, GREY, text, WHITE } from "./paint.js";

/**
 * Mach number, with the transonic range in amber.
 * @param {HTMLCanvasElement} canvas
 */
export function machMeter(canvas) {
  const scale = piecewise([
    [0, -140],
    [2, 20],
    [5, 95],
    [10, 140],
  ]);
  return new Dial(
    canvas,
    (pen) => {
      band(pen, scale, 0, 10, "#ffffff14", 7);
      band(pen, scale, 0.8, 1.2, AMBER, 7);
      ticks(pen, scale, [...steps(0, 2, 0.1), ...steps(2, 5, 0.25), ...steps(5, 10, 1)], 7, 1.1);
      ticks(pen, scale, [...steps(0, 2, 0.5), 3, 4, 5, 7, 10], 13, 2.4);
      numerals(pen, scale, [0, 1, 2, 3, 4, 5, 10], 61, 17);
      numerals(pen, scale, [0.5, 1.5, 7], 61, 12);
      text(pen, "MACH", 0, -24, 10.5, GREY);
      recess(pen, 0, 64, 54, 24);
    },
    (pen, mach) => {
      text(pen, fixed(mach, mach < 10 ? 2 : 1), 0, 64, 19, mach > 10 ? AMBER : WHITE);
      needle(pen, scale(mach));
    },
  );
}
