// The palette and strokes that all instruments share.

import { TURN } from "../lib/math.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const WHITE = "#f1efe6";
export const GREY = "#98a0a8";
export const AMBER = "#ffb830";
export const ORANGE = "#ff9020";
export const GREEN = "#4fd276";
export const RED = "#f0483c";
export const BLUE = "#5cc4ff";

const FONT = 'Bahnschrift, "DIN Alternate", Roboto, "Liberation Sans", Arial, sans-serif';

/** @type {(pen: Pen, size: number) => void} */
export function setFont(pen, size) {
  pen.font = `600 ${size}px ${FONT}`;
}

/**
 * Writes text centred on a point.
 * @type {(pen: Pen, words: string, x: number, y: number, size: number, colour?: string) => void}
 */
export function text(pen, words, x, y, size, colour = WHITE) {
  setFont(pen, size);
  pen.textAlign = "center";
  pen.fillStyle = colour;
  pen.fillText(words, x, y + 0.355 * size); // half a capital's height
}

/** @type {(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient) => void} */
export function disc(pen, x, y, radius, fill) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fillStyle = fill;
  pen.fill();
}

/** @type {(pen: Pen, width: number, colour: string) => void} */
export function stroke(pen, width, colour) {
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}

/** @type {(gradient: CanvasGradient, stops: [number, string][]) => CanvasGradient} */
export function shade(gradient, stops) {
  for (const [at, colour] of stops) gradient.addColorStop(at, colour);
  return gradient;
}
