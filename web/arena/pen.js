// What the map's layers draw with. They work in CSS px, so lines and type keep their size at any zoom.

/** @import { Camera } from "./camera.js" */
/** @import { Universe } from "./types.js" */

import { turn } from "./pieces.js";

export const white = "#f1efe6";
export const grey = "#a3abb3";
export const night = "#07090b";

const mostLabels = 120;
/** From this rank, a label whose place is taken moves up a line or three: ships often fly in packs. */
export const stackedRank = 7;

export class Pen {
  /** px in a rem. */
  rem = 16;
  /** @type {Universe | undefined} */
  universe;
  /** @type {{text: string, x: number, y: number, color: string, size: number, rank: number}[]} */
  #labels = [];
  #family = getComputedStyle(document.body).fontFamily;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.c = context;
    this.camera = camera;
  }

  /** @param {number | undefined} team */
  color(team) {
    return legible(this.universe?.teams[team ?? -1]?.color);
  }

  /** @param {number} rems */
  font(rems) {
    this.c.font = `600 ${rems * this.rem}px ${this.#family}`;
    this.c.textAlign = "center";
    this.c.textBaseline = "middle";
  }

  /**
   * Starts a path with a circle.
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   */
  circle(x, y, radius) {
    this.c.beginPath();
    this.c.arc(x, y, radius, 0, turn);
  }

  /** @param {string | CanvasGradient} style */
  fill(style) {
    this.c.fillStyle = style;
    this.c.fill();
  }

  /**
   * @param {string} color
   * @param {number} rems
   */
  stroke(color, rems) {
    this.c.strokeStyle = color;
    this.c.lineWidth = rems * this.rem;
    this.c.stroke();
  }

  /**
   * Asks for a label, which is left out if one of a higher rank is in its way.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} color
   * @param {number} size in rems
   * @param {number} rank
   */
  label(text, x, y, color, size, rank) {
    if (this.camera.shows(x, y, 0)) this.#labels.push({ text, x, y, color, size, rank });
  }

  writeLabels() {
    /** @type {{x: number, y: number, reach: number}[]} */
    const taken = [];
    let font = 0;
    for (const { text, x, y: wanted, color, size, rank } of this.#labels.sort((a, b) => b.rank - a.rank)) {
      const reach = 0.3 * text.length * size * this.rem; // near enough, and measuring is slow
      const y = (rank >= stackedRank ? [0, 1, 2, 3] : [0])
        .map((lines) => wanted - 0.9 * lines * this.rem)
        .find((y) => !taken.some((t) => Math.abs(t.y - y) < 0.85 * this.rem && Math.abs(t.x - x) < t.reach + reach));
      if (y === undefined) continue;
      if (size !== font) this.font(size);
      font = size;
      this.c.fillStyle = night;
      this.c.fillText(text, x + 1, y + 1);
      this.c.fillStyle = color;
      this.c.fillText(text, x, y);
      if (taken.push({ x, y, reach }) === mostLabels) break;
    }
    this.#labels = [];
  }
}

/** @type {Map<string, string>} */
const lightened = new Map();

/**
 * A team's colour as #rrggbb, lightened if it would vanish against the night.
 * @param {string} [color]
 */
export function legible(color = white) {
  let known = lightened.get(color);
  if (!known) {
    const rgb = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
    const lack = Math.max(0, 120 - (0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2])) / 255;
    const hex = rgb.map((c) => Math.round(c + (255 - c) * lack).toString(16));
    known = `#${hex.map((digits) => digits.padStart(2, "0")).join("")}`;
    lightened.set(color, known);
  }
  return known;
}
