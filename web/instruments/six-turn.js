// The turn coordinator: the aeroplane banks with the rate of turn, and the ball goes where a loose object would.

import { clamp, DEGREE } from "../lib/math.js";
import { Dial, polar, ticks } from "./dial.js";
import { disc, GREY, shade, stroke, text, WHITE } from "./paint.js";

/** @import {Pen} from "./paint.js" */

/** Degrees a second for a full turn in two minutes, and the bank at which the wing meets that mark. */
const [STANDARD_RATE, MARK] = [3, 20];
/** The bank past which a wing would hide the ball. */
const STOP = 35;
/** The tube is an arc about a point above it. `half` is in degrees; `g` takes the ball to its end. */
const TUBE = { radius: 200, y: 43, half: 11.5, g: 0.25 };

/**
 * Shows the rate of turn in degrees a second, then the slip in g. Both are positive to the right.
 * @param {HTMLCanvasElement} canvas
 */
export function turnCoordinator(canvas) {
  return new Dial(
    canvas,
    (pen) => {
      ticks(pen, Number, [-90, 90, -90 - MARK, 90 + MARK], 15, 4.5);
      text(pen, "L", -67, 43, 15);
      text(pen, "R", 67, 43, 15);
      text(pen, "TURN", 0, -62, 9.5, GREY);
      text(pen, "COORDINATOR", 0, -50, 9.5, GREY);
      text(pen, "2 MIN", 0, 67, 11);
      tube(pen);
    },
    (pen, rate, slip) => {
      ball(pen, clamp((slip || 0) / TUBE.g, -1, 1));
      if (Number.isNaN(rate)) return;
      pen.rotate(clamp((MARK * rate) / STANDARD_RATE, -STOP, STOP) * DEGREE);
      pen.fillStyle = WHITE;
      pen.fill(new Path2D("M-68-1.8H68v3L0 6-68 1.2zM-23-13H-2l1-17h2l1 17h21v2.6L0-8-23-10.4z"));
      disc(pen, 0, 0, 9.5, WHITE);
      disc(pen, 0, 0, 2.2, "#6b7078");
    },
  );
}

/** @param {Pen} pen */
function tube(pen) {
  pen.lineCap = "round";
  pen.beginPath();
  pen.arc(0, TUBE.y - TUBE.radius, TUBE.radius, (90 - TUBE.half) * DEGREE, (90 + TUBE.half) * DEGREE);
  stroke(pen, 22, "#3a3e44");
  stroke(pen, 19, "#a5a88f");
  stroke(pen, 14, "#dfe1c8");
}

/** @type {(pen: Pen, share: number) => void} */
function ball(pen, share) {
  const [x, drop] = polar(180 - share * TUBE.half, TUBE.radius);
  const y = drop + TUBE.y - TUBE.radius;
  const gloss = shade(pen.createRadialGradient(x - 2.5, y - 3, 0, x, y, 8), [
    [0, "#8b9098"],
    [0.45, "#141517"],
    [1, "#000"],
  ]);
  disc(pen, x, y, 8.2, gloss);
  pen.fillStyle = "#000";
  for (const wire of [-10, 10]) pen.fillRect(wire - 0.8, TUBE.y - 10, 1.6, 20);
}
