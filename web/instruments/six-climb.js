import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { Dial, needle, numerals, recess, ticks } from "./dial.js";
import { AMBER, GREY, text, WHITE } from "./paint.js";

const FULL_SCALE = 6000;

/**
 * Vertical speed in feet a minute, level at nine o'clock, on a jet's scale: widest about zero.
 * @param {HTMLCanvasElement} canvas
 */
export function climbIndicator(canvas) {
  const sweep = piecewise([
    [0, 0],
    [1000, 66],
    [2000, 102],
    [4000, 142],
    [FULL_SCALE, 168],
  ]);
  /** @param {number} rate */
  const scale = (rate) => -90 + Math.sign(rate) * sweep(Math.abs(rate));
  /** @param {number[]} values */
  const both = (values) => values.flatMap((v) => [v, -v]);
  /** @param {number} rate */
  const label = (rate) => String(Math.abs(rate) / 1000).replace("0.", ".");
  return new Dial(
    canvas,
    (pen) => {
      ticks(pen, scale, both([...steps(100, 900, 100), ...steps(1500, 5500, 500)]), 7, 1.2);
      ticks(pen, scale, both([500, ...steps(0, FULL_SCALE, 1000)]), 13, 2.4);
      numerals(pen, scale, [0, ...both([1000, 2000, 4000, FULL_SCALE])], 62, 18, label);
      numerals(pen, scale, both([500]), 62, 14, label);
      text(pen, "UP", -42, -14, 9.5);
      text(pen, "DN", -42, 14, 9.5);
      text(pen, "VERT SPEED", 3, -34, 9.5, GREY);
      text(pen, "1000 FT/MIN", 3, -23, 8, GREY);
      text(pen, "FT/MIN", 3, 44, 8, GREY);
    },
    (pen, rate) => {
      needle(pen, scale(rate));
      recess(pen, 3, 27, 54, 20);
      text(pen, fixed(10 * Math.round(rate / 10)), 3, 27, 15, Math.abs(rate) > FULL_SCALE ? AMBER : WHITE);
    },
  );
}
