// What is drawn flat over the vessel: forces, the centre of mass, free nodes and a scale.

import { force } from "./figures.js";
import { add, length } from "./vec.js";

/** @import {Camera} from "./camera.js" */
/** @import {Arrow, FreeNode, Vec} from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const [BLUE, AMBER, GREEN, GREY, INK] = ["#5cc4ff", "#ffb830", "#5fe388", "#a3abb3", "#07090b"];

const CROWD = 32; // arrows, from which they are faint

/** @type {Record<string, string>} */
const FORCE_COLOURS = { thrust: AMBER, lift: GREEN, drag: "#ff6a5e", ground: "#c9a0ff" };

/**
 * Strokes the path with a dark edge, so that it shows on white parts too.
 * @type {(pen: Pen, colour: string, width: number) => void}
 */
function stroke(pen, colour, width) {
  pen.lineCap = pen.lineJoin = "round";
  for (const [style, extra] of /** @type {const} */ ([
    [INK, 2.5],
    [colour, 0],
  ])) {
    pen.strokeStyle = style;
    pen.lineWidth = width + extra;
    pen.stroke();
  }
}

/** @type {(pen: Pen, text: string, x: number, y: number, colour: string) => void} */
function label(pen, text, x, y, colour) {
  const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right } = pen.measureText(text);
  pen.beginPath();
  pen.roundRect(x - left - 4, y - 9, left + right + 8, 17, 3);
  pen.fillStyle = `${INK}e6`;
  pen.fill();
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/**
 * Draws forces, the picked part's boldly and with their sizes. A length goes by the root of the
 * force, so that a fin's shows beside an engine's.
 * @type {(pen: Pen, camera: Camera, others: Arrow[], own: Arrow[]) => void}
 */
export function drawArrows(pen, camera, others, own) {
  const strongest = Math.max(1, ...[...others, ...own].map((arrow) => length(arrow.force)));
  const longest = 0.12 * Math.min(camera.height, 1.4 * camera.width);
  const labelled = new Set();
  for (const arrow of [...others, ...own]) {
    const [size, bold] = [length(arrow.force), own.includes(arrow)];
    const pixels = Math.max(bold ? 26 : 0, longest * Math.sqrt(size / strongest));
    const metres = pixels / camera.zoom / size;
    // A push is drawn arriving, so that it lies outside the vessel.
    const arriving = arrow.kind === "thrust" || arrow.kind === "ground";
    const start = arriving ? add(arrow.at, arrow.force, -metres) : arrow.at;
    const [[x0, y0], [x1, y1]] = [camera.project(start), camera.project(add(start, arrow.force, metres))];
    const [angle, seen] = [Math.atan2(y1 - y0, x1 - x0), Math.hypot(x1 - x0, y1 - y0)];
    const colour = FORCE_COLOURS[arrow.kind] ?? BLUE;
    if (seen < 6) continue;
    pen.globalAlpha = bold || others.length < CROWD ? 1 : 0.4;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
    for (const turn of [-0.45, 0.45]) {
      const barb = Math.min(seen / 2, bold ? 11 : 8);
      pen.moveTo(x1 - barb * Math.cos(angle + turn), y1 - barb * Math.sin(angle + turn));
      pen.lineTo(x1, y1);
    }
    stroke(pen, colour, bold ? 3.5 : 1.75);
    if (bold && !labelled.has(arrow.kind)) {
      labelled.add(arrow.kind);
      const total = own.filter(({ kind }) => kind === arrow.kind).reduce((sum, a) => sum + length(a.force), 0);
      const [x, y] = arriving ? [x0, y0 - 6] : [x1, y1];
      pen.textAlign = x < camera.project(arrow.at)[0] - 6 ? "right" : "left";
      label(pen, `${arrow.kind} ${force(total)}`, x + (pen.textAlign === "left" ? 10 : -10), y, colour);
    }
  }
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, camera: Camera, center: Vec) => void} */
export function drawCenter(pen, camera, center) {
  const [x, y] = camera.project(center);
  for (let quarter = 0; quarter < 4; quarter++) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 8, (quarter * Math.PI) / 2, ((quarter + 1) * Math.PI) / 2);
    pen.fillStyle = quarter % 2 ? INK : AMBER;
    pen.fill();
  }
  pen.beginPath();
  pen.arc(x, y, 8, 0, 2 * Math.PI);
  stroke(pen, AMBER, 1);
}

/**
 * Brackets a part, so that it can be found when it is small or hidden.
 * @type {(pen: Pen, camera: Camera, outline: Vec[]) => void}
 */
export function drawBrackets(pen, camera, outline) {
  const points = outline.map((corner) => camera.project(corner));
  const [xs, ys] = [0, 1].map((axis) => {
    const values = points.map((p) => p[axis]);
    return [Math.min(...values) - 6, Math.max(...values) + 6];
  });
  pen.beginPath();
  for (const [i, x] of xs.entries()) {
    for (const [k, y] of ys.entries()) {
      pen.moveTo(x + (i ? -7 : 7), y);
      pen.lineTo(x, y);
      pen.lineTo(x, y + (k ? -7 : 7));
    }
  }
  stroke(pen, BLUE, 1.75);
}

/** @type {(pen: Pen, camera: Camera, nodes: FreeNode[], pointed?: FreeNode) => void} */
export function drawNodes(pen, camera, nodes, pointed) {
  for (const node of nodes) {
    pen.beginPath();
    pen.arc(...camera.project(node.position), node === pointed ? 11 : 7, 0, 2 * Math.PI);
    pen.fillStyle = node === pointed ? GREEN : `${GREEN}70`;
    pen.fill();
    stroke(pen, GREEN, 1.5);
  }
}

/**
 * A haze round a hot part.
 * @type {(pen: Pen, camera: Camera, center: Vec, radius: number, glow: number) => void}
 */
export function drawHaze(pen, camera, center, radius, glow) {
  const [x, y] = camera.project(center);
  const reach = 1.3 * radius * camera.zoom + 8;
  const haze = pen.createRadialGradient(x, y, 0, x, y, reach);
  haze.addColorStop(0, `rgb(255 110 30 / ${0.5 * Math.sqrt(glow)})`);
  haze.addColorStop(1, "rgb(255 60 0 / 0)");
  pen.fillStyle = haze;
  pen.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
}

/**
 * Draws a bar as long as a square of the grid, and returns that length in pixels.
 * @type {(pen: Pen, camera: Camera) => number}
 */
export function drawScale(pen, camera) {
  const decade = 10 ** Math.floor(Math.log10(36 / camera.zoom));
  const metres = decade * ([1, 2, 5].find((k) => k * decade * camera.zoom >= 36) ?? 10);
  const [x, y, pixels] = [camera.width - 14, camera.height - 14, metres * camera.zoom];
  pen.beginPath();
  pen.moveTo(x - pixels, y - 4);
  pen.lineTo(x - pixels, y);
  pen.lineTo(x, y);
  pen.lineTo(x, y - 4);
  stroke(pen, GREY, 1);
  pen.textAlign = "center";
  label(pen, `${Number(metres.toPrecision(1))} m`, x - pixels / 2, y - 14, GREY);
  return pixels;
}
