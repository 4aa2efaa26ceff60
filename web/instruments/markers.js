// The symbols for directions, shared by the navball and the SAS buttons.

/** @import {Pen} from "./paint.js" */

const RING = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
const DOT = "M-.4 0a.4 .4 0 1 0 .8 0a.4 .4 0 1 0-.8 0";

/** @type {Record<string, [colour: string, shape: Path2D]>} */
const SYMBOLS = {
  stability: ["#ffb830", new Path2D(`M-9 0h4l5 5 5-5h4${DOT}`)],
  prograde: ["#e4ff3a", new Path2D(`${RING}${DOT}M0-5v-4M5 0h4M-5 0h-4`)],
  retrograde: ["#e4ff3a", new Path2D(`${RING}M-3.5-3.5l7 7m0-7l-7 7M0-5v-4M4.3 2.5l3.5 2M-4.3 2.5l-3.5 2`)],
  normal: ["#ff7bff", new Path2D(`M0-7L6.1 3.5H-6.1z${DOT}`)],
  antinormal: ["#ff7bff", new Path2D(`M0 7L6.1-3.5H-6.1z${DOT}M0-3.5v-4M3 1.8l3.5 2M-3 1.8l-3.5 2`)],
  radialOut: ["#5ffff2", new Path2D(`${RING}${DOT}M3.5 3.5l3 3M-3.5 3.5l-3 3M3.5-3.5l3-3M-3.5-3.5l-3-3`)],
  radialIn: [
    "#5ffff2",
    new Path2D("M-6.5 0a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M4.6 4.6L2 2M-4.6 4.6L-2 2M4.6-4.6L2-2M-4.6-4.6L-2-2"),
  ],
};

/**
 * Draws a symbol about 18 units wide at the origin. An unknown name draws nothing.
 * @type {(pen: Pen, name: string) => void}
 */
export function marker(pen, name) {
  if (!Object.hasOwn(SYMBOLS, name)) return;
  const [colour, shape] = SYMBOLS[name];
  pen.lineCap = pen.lineJoin = "round";
  outlined(pen, shape, 1.4, colour);
}

/**
 * Strokes a shape with a dark edge, so that it reads on sky and ground alike.
 * @type {(pen: Pen, shape: Path2D, width: number, colour: string) => void}
 */
export function outlined(pen, shape, width, colour) {
  pen.lineWidth = width + 1.3;
  pen.strokeStyle = "#000000b0";
  pen.stroke(shape);
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke(shape);
}
