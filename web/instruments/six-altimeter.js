import { fixed } from "../lib/format.js";
import { DEGREE, steps } from "../lib/math.js";
import { Dial, needle, numerals, recess, ticks } from "./dial.js";
import { GREY, text, WHITE } from "./paint.js";

/** @import {Pen} from "./paint.js" */

/**
 * Altitude in feet, on three hands: a numeral is 100 ft under the long one, 1,000 under the short and
 * 10,000 under the thin one. Three hands are easily misread, so there is a window too.
 * @param {HTMLCanvasElement} canvas
 */
export function threeHandAltimeter(canvas) {
  /** @param {number} numeral */
  const scale = (numeral) => 36 * numeral;
  return new Dial(
    canvas,
    (pen) => {
      ticks(pen, scale, steps(0, 9.8, 0.2), 7, 1.2);
      ticks(pen, scale, steps(0, 9, 1), 12, 2.6);
      numerals(pen, scale, steps(0, 9, 1), 63, 19);
      text(pen, "ALT", -33, -8, 10.5, GREY);
      text(pen, "FEET", 33, -8, 10.5, GREY);
    },
    (pen, feet) => {
      if (Number.isNaN(feet)) return;
      hand(pen, scale(feet / 10_000), "M-.7 0v-76L-6-87H6L.7-76V0z");
      hand(pen, scale(feet / 1000), "M0-50l7.5 18L3 0h-6l-4.5-32z");
      needle(pen, scale(feet / 100), 81, 2.8);
      recess(pen, 0, 30, 58, 20);
      text(pen, fixed(feet), 0, 30, Math.abs(feet) < 1e5 ? 16 : 10);
    },
  );
}

/** @type {(pen: Pen, angle: number, outline: string) => void} */
function hand(pen, angle, outline) {
  const shape = new Path2D(outline);
  pen.save();
  pen.rotate(angle * DEGREE);
  pen.lineWidth = 1.6;
  pen.strokeStyle = "#000";
  pen.stroke(shape);
  pen.fillStyle = WHITE;
  pen.fill(shape);
  pen.restore();
}
