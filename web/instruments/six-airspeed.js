import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, polar, recess, ticks } from "./dial.js";
import { AMBER, GREEN, GREY, RED, stroke, text, WHITE } from "./paint.js";

/** The Gull's speeds in knots. No signal gives another aircraft's. */
const [STALL, FAST_CRUISE, LIMIT] = [62, 175, 253];
const FULL_SCALE = 300;

/**
 * Indicated airspeed in knots, on a scale that is widest at the speeds of a circuit.
 * @param {HTMLCanvasElement} canvas
 */
export function knotsIndicator(canvas) {
  const scale = piecewise([
    [0, 0],
    [40, 24],
    [160, 204],
    [200, 252],
    [FULL_SCALE, 334],
  ]);
  return new Dial(
    canvas,
    (pen) => {
      band(pen, scale, STALL, FAST_CRUISE, GREEN, 7);
      band(pen, scale, FAST_CRUISE, LIMIT, "#f5d130", 7);
      ticks(pen, scale, [...steps(40, 160, 5), ...steps(160, FULL_SCALE, 10)], 9, 1.1);
      ticks(pen, scale, [0, ...steps(40, 200, 10), 250, FULL_SCALE], 14, 2.2);
      pen.beginPath();
      pen.moveTo(...polar(scale(LIMIT), 87));
      pen.lineTo(...polar(scale(LIMIT), 70));
      stroke(pen, 3.6, RED);
      numerals(pen, scale, [40, 60, 80], 60, 15);
      numerals(pen, scale, [...steps(100, 160, 20), 200, 250, FULL_SCALE], 57, 14.5);
      text(pen, "AIRSPEED", 0, -29, 9.5, GREY);
      text(pen, "KNOTS", 0, -17, 9.5, GREY);
    },
    (pen, knots) => {
      needle(pen, scale(knots));
      recess(pen, 0, 27, 42, 20);
      text(pen, fixed(knots), 0, 27, 16, knots > LIMIT ? AMBER : WHITE);
    },
  );
}
