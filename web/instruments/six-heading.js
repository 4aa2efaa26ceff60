import { bearing } from "../lib/format.js";
import { DEGREE, steps } from "../lib/math.js";
import { Dial, ticks } from "./dial.js";
import { BLUE, ORANGE, text, WHITE } from "./paint.js";

/** @import {Pen} from "./paint.js" */

const CARD = 82;
/** The right half of the aeroplane on the glass, from its nose to its tail. */
const HALF = "M0-47Q7-36 7-16L40 6v8L7 5 5 29l13 10v6L0 41";

/**
 * The heading indicator: a card that turns under a fixed aeroplane. Shows the heading, then the bug, in degrees.
 * @param {HTMLCanvasElement} canvas
 */
export function headingIndicator(canvas) {
  return new Dial(
    canvas,
    (pen) => {
      pen.strokeStyle = ORANGE;
      pen.lineWidth = 2;
      pen.lineJoin = pen.lineCap = "round";
      for (const side of [1, -1]) {
        pen.scale(side, 1);
        pen.stroke(new Path2D(HALF));
      }
    },
    (pen, heading, bug) => {
      if (Number.isNaN(heading)) return;
      card(pen, heading);
      for (const angle of steps(45, 315, 45)) mark(pen, angle, ORANGE, "M0-80l-3.5-8h7z");
      if (!Number.isNaN(bug)) mark(pen, bug - heading, BLUE, "M-10-89h5l5 8 5-8h5v13h-20z");
      mark(pen, 0, ORANGE, "M0-72l-5-17H5z");
      text(pen, bearing(heading), 1, -3, 12);
    },
  );
}

/** @type {(pen: Pen, heading: number) => void} */
function card(pen, heading) {
  /** @param {number} degrees */
  const scale = (degrees) => degrees - heading;
  ticks(pen, scale, steps(5, 355, 10), 6, 1.2, CARD);
  ticks(pen, scale, steps(0, 350, 10), 11, 1.9, CARD);
  for (const degrees of steps(0, 330, 30)) {
    const point = "NESW"[degrees / 90];
    pen.save();
    pen.rotate(scale(degrees) * DEGREE);
    text(pen, point ?? String(degrees / 10), 0, -60, point ? 19 : 15, WHITE);
    pen.restore();
  }
}

/** @type {(pen: Pen, angle: number, colour: string, outline: string) => void} */
function mark(pen, angle, colour, outline) {
  pen.save();
  pen.rotate(angle * DEGREE);
  pen.fillStyle = colour;
  pen.fill(new Path2D(outline));
  pen.restore();
}
