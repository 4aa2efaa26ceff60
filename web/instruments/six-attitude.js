// The attitude indicator. Its horizon and bank scale stay level with the world; the aeroplane and index are fixed.

import { clamp, DEGREE, steps, TURN } from "../lib/math.js";
import { Dial, ticks } from "./dial.js";
import { disc, ORANGE, shade, stroke, text, WHITE } from "./paint.js";

/** @import {Pen} from "./paint.js" */

const [RING, WINDOW] = [89, 69];
/** Units to a degree of pitch. */
const PITCH = 2;
/** How far from the centre the horizon may go, so that a strip of sky or ground always shows the way back. */
const REACH = WINDOW - 9;

/**
 * Shows pitch, then roll, in degrees.
 * @param {HTMLCanvasElement} canvas
 */
export function attitudeIndicator(canvas) {
  return new Dial(
    canvas,
    () => {},
    (pen, pitch, roll) => {
      if (!Number.isNaN(pitch)) {
        pen.save();
        pen.rotate(-roll * DEGREE);
        bankRing(pen);
        card(pen, pitch);
        pen.restore();
      }
      aeroplane(pen);
    },
  );
}

/** @type {(pen: Pen, radius: number, horizon: number, sky: string, ground: string) => void} */
function world(pen, radius, horizon, sky, ground) {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, TURN);
  pen.clip();
  pen.fillStyle = sky;
  pen.fillRect(-radius, -radius, 2 * radius, 2 * radius);
  pen.fillStyle = ground;
  pen.fillRect(-radius, horizon, 2 * radius, 2 * radius);
  pen.fillStyle = WHITE;
  pen.fillRect(-radius, horizon - 1, 2 * radius, 2);
}

/** @param {Pen} pen */
function bankRing(pen) {
  world(pen, RING, 0, "#2a7cc7", "#6b3d17");
  ticks(pen, Number, [-20, -10, 10, 20], 10, 1.8, WINDOW + 11);
  ticks(pen, Number, [-60, -30, 30, 60], 17, 2.8, WINDOW + 18);
  ticks(pen, Number, [-45, 45], 3.5, 3.5, WINDOW + 9);
  pen.fill(new Path2D(`M0 ${-WINDOW - 1}l-8-17h16z`));
}

/** @type {(pen: Pen, pitch: number) => void} */
function card(pen, pitch) {
  world(pen, WINDOW, clamp(pitch * PITCH, -REACH, REACH), "#3b9be6", "#86501f");
  for (const rung of steps(-90, 90, 5)) {
    const y = (pitch - rung) * PITCH;
    if (rung === 0 || Math.abs(y) > 52) continue;
    const half = rung % 10 ? 7 : Math.min(24, 10 + 0.6 * Math.abs(rung));
    pen.globalAlpha = clamp((52 - Math.abs(y)) / 8, 0, 1); // fades before it meets the index
    pen.fillRect(-half, y - 0.7, 2 * half, 1.4);
    if (rung % 10 === 0) for (const side of [-1, 1]) text(pen, String(Math.abs(rung)), side * (half + 9), y, 10);
  }
  pen.globalAlpha = 1;
  const shadow = shade(pen.createRadialGradient(0, 0, WINDOW - 16, 0, 0, WINDOW), [
    [0, "#00000000"],
    [0.7, "#00000030"],
    [1, "#000000a0"],
  ]);
  disc(pen, 0, 0, WINDOW, shadow);
}

/** @param {Pen} pen */
function aeroplane(pen) {
  pen.lineJoin = pen.lineCap = "round";
  const shape = new Path2D(`M-54 0h36v7M54 0H18v7M0 0h.01M0 ${3 - WINDOW}l6 12H-6z`);
  for (const [width, colour] of /** @type {const} */ ([
    [5.6, "#000"],
    [3.4, ORANGE],
  ])) {
    pen.lineWidth = width;
    pen.strokeStyle = colour;
    pen.stroke(shape);
  }
  disc(pen, 0, 0, 2.8, ORANGE);
  stroke(pen, 1, "#000");
}
