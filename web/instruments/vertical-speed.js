import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, recess, ticks } from "./dial.js";
import { AMBER, GREY, text, WHITE } from "./paint.js";

/**
 * Vertical speed in m/s, level at nine o'clock. It is linear to 10 and logarithmic beyond,
 * so that one needle serves a touchdown and an ascent.
 * @param {HTMLCanvasElement} canvas
 */
export function verticalSpeedIndicator(canvas) {
  const decades = piecewise([
    [1, 50],
    [3, 150],
  ]);
  /** @param {number} speed */
  const scale = (speed) => {
    const size = Math.abs(speed);
    return -90 + Math.sign(speed) * (size < 10 ? 5 * size : decades(Math.log10(size)));
  };
  /** @param {number[]} values */
  const both = (values) => values.flatMap((v) => [v, -v]);
  /** @param {number} value */
  const label = (value) => String(Math.abs(value));
  return new Dial(
    canvas,
    (pen) => {
      band(pen, scale, 0, 1000, "#2f8fdc70", 7);
      band(pen, scale, -1000, 0, "#b9702e70", 7);
      ticks(pen, scale, both([...steps(1, 9, 1), ...steps(20, 90, 10), ...steps(200, 900, 100)]), 7, 1.1);
      ticks(pen, scale, both([0, 5, 10, 30, 100, 300, 1000]), 13, 2.4);
      numerals(pen, scale, [0, ...both([10, 100])], 60, 15, label);
      numerals(pen, scale, both([5, 30]), 62, 11, label);
      numerals(pen, scale, both([1000]), 56, 12, label);
      text(pen, "CLIMB", -6, -27, 10.5, GREY);
      text(pen, "m/s", -6, 26, 11, GREY);
      recess(pen, 51, 0, 62, 24);
    },
    (pen, speed) => {
      const size = Math.abs(speed);
      text(pen, fixed(speed, size < 100 ? 1 : 0), 51, 0, 18, size > 1000 ? AMBER : WHITE);
      needle(pen, scale(speed));
    },
  );
}
