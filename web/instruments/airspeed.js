import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, recess, ticks } from "./dial.js";
import { AMBER, GREY, text, WHITE } from "./paint.js";

/**
 * Indicated airspeed in m/s. The scale is widest at landing speeds.
 * @param {HTMLCanvasElement} canvas
 */
export function airspeedIndicator(canvas) {
  const scale = piecewise([
    [0, -140],
    [100, -40],
    [300, 80],
    [600, 140],
  ]);
  return new Dial(
    canvas,
    (pen) => {
      band(pen, scale, 0, 600, "#ffffff14", 7);
      ticks(pen, scale, [...steps(0, 100, 5), ...steps(100, 300, 10), ...steps(300, 600, 25)], 7, 1.1);
      ticks(pen, scale, [...steps(0, 300, 50), 400, 500, 600], 13, 2.4);
      numerals(pen, scale, [0, 50, 100, 150, 200, 300, 600], 58, 15);
      numerals(pen, scale, [400], 59, 11);
      text(pen, "AIRSPEED", 0, -24, 10.5, GREY);
      text(pen, "m/s", 0, 24, 11, GREY);
      recess(pen, 0, 64, 54, 24);
    },
    (pen, speed) => {
      text(pen, fixed(speed), 0, 64, 19, speed > 600 ? AMBER : WHITE);
      needle(pen, scale(speed));
    },
  );
}
