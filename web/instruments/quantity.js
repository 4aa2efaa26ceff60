import { fixed } from "../lib/format.js";
import { piecewise, steps } from "../lib/math.js";
import { band, Dial, needle, numerals, ticks } from "./dial.js";
import { AMBER, GREEN, GREY, RED, text } from "./paint.js";

/** The percentage below which the LOW lamp lights. */
export const LOW = 15;

/**
 * How full a resource is, in per cent. NaN means that the vessel cannot hold it, which is no cause for a warning.
 * @param {HTMLCanvasElement} canvas
 * @param {string} legend
 */
export function quantityGauge(canvas, legend) {
  const scale = piecewise([
    [0, -90],
    [100, 90],
  ]);
  return new Dial(
    canvas,
    (pen) => {
      band(pen, scale, 0, LOW, RED, 10);
      band(pen, scale, LOW, 25, AMBER, 10);
      band(pen, scale, 25, 100, `${GREEN}90`, 10);
      ticks(pen, scale, steps(0, 100, 12.5), 12, 2);
      ticks(pen, scale, steps(0, 100, 25), 19, 4);
      numerals(pen, scale, [0, 100], 53, 21, (v) => (v ? "F" : "E"));
      text(pen, legend, 0, 32, 22, GREY);
    },
    (pen, percent) => {
      if (Number.isNaN(percent)) {
        text(pen, "NONE", 0, 61, 20, "#62676e");
        needle(pen, scale(0) - 14, 76, 4.5);
        return;
      }
      text(pen, `${fixed(percent)}%`, 0, 61, 28, percent < LOW ? RED : undefined);
      pen.beginPath();
      pen.roundRect(-29, -50, 58, 26, 4);
      pen.fillStyle = percent < LOW ? RED : "#1f1413";
      pen.fill();
      text(pen, "LOW", 0, -37, 19, percent < LOW ? "#fff" : "#3d2724");
      needle(pen, scale(percent), 76, 4.5);
    },
  );
}
