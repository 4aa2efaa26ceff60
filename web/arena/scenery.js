// Draws the map: the grid, regions, orbits, the course and the units.

/** @import { Pen } from "./pen.js" */
/** @import { Piece } from "./types.js" */

import { grey, night, white } from "./pen.js";
import { isRegion, positionOf, turn } from "./pieces.js";

// How far a body's effects reach, in its radii.
const coronaReach = 3;
const radiationReach = 1.5;
/** A body under this many px is a dot, which costs far less. */
const dotRadius = 2.5;
const mostOrbits = 200;
/** The radius, in rems, from which a lesser body is named. @type {Record<string, number>} */
const leastNamed = { Moon: 0.3, Meteoroid: 0.6 };

/** @type {Record<string, string>} */
const ores = {
  Iron: "#b9714f",
  Copper: "#4fb08e",
  Gold: "#e3c04a",
  Platinum: "#cfd8e0",
  Lithium: "#c779b4",
  Silicon: "#6f93d6",
  SpaceCrystal: "#9ff0f5",
  Red: "#f0483c",
  Orange: "#ff9440",
  Yellow: "#ecd94c",
  Green: "#5fe388",
  Cyan: "#4fdde6",
  Blue: "#5c8cff",
  Magenta: "#e667e0",
};
const tints = new Map(
  Object.entries(ores).flatMap(([name, color]) => ["", "Plasma", "Ammunition"].map((kind) => [kind + name, color])),
);

/** @type {(p: Piece) => string} */
const tint = (p) => tints.get(p.Resource) ?? (p.Kind === "Sun" ? "#ffb347" : "#868d95");

/** Rules the plane in a power of ten, and says how long that is. @param {Pen} pen */
export function drawGrid(pen) {
  const { c, camera, rem } = pen;
  const step = 10 ** Math.ceil(Math.log10((2 * rem) / camera.scale));
  const gap = step * camera.scale;
  c.fillStyle = "#11161b";
  for (let x = ((camera.across(0) % gap) + gap) % gap; x < camera.width; x += gap) {
    c.fillRect(Math.round(x), 0, 1, camera.height);
  }
  for (let y = ((camera.down(0) % gap) + gap) % gap; y < camera.height; y += gap) {
    c.fillRect(0, Math.round(y), camera.width, 1);
  }
  c.fillStyle = grey;
  c.fillRect(rem, camera.height - 0.8 * rem, gap, 2);
  pen.label(`${step.toLocaleString("en")} m`, rem + gap / 2, camera.height - 1.4 * rem, grey, 0.7, 9);
}

/** @type {(pen: Pen, pieces: Piece[], tick: number) => void} */
export function drawScenery(pen, pieces, tick) {
  const { c, camera } = pen;
  let orbits = 0;
  for (const p of pieces) {
    if (isRegion(p)) drawRegion(pen, p);
    else if (p.Orbits.length > 0 && p.Kind !== "Meteoroid" && orbits++ < mostOrbits)
      drawOrbit(pen, p, tick, "#8fa6bd38");
  }
  drawCourse(pen, pieces, tick);
  let ink = "";
  for (const p of pieces) {
    if (isRegion(p)) continue;
    const at = positionOf(p, tick);
    const x = camera.across(at.x);
    const y = camera.down(at.y);
    const r = p.Radius * camera.scale;
    if (!camera.shows(x, y, r * coronaReach + pen.rem)) continue;
    const draw = markers[p.Kind];
    if (draw || r >= dotRadius || p.Kind === "Sun") {
      (draw ?? drawBody)(pen, p, x, y, r);
      ink = "";
    } else {
      const side = Math.max(1.8 * r, 1.5);
      if (ink !== tint(p)) ink = c.fillStyle = tint(p);
      c.fillRect(x - side / 2, y - side / 2, side, side);
    }
  }
}

/** @type {(pen: Pen, p: Piece) => void} */
function drawRegion(pen, p) {
  const { c, camera } = pen;
  const [x, y] = [camera.across(p.Left), camera.down(p.Top)];
  const width = camera.across(p.Right) - x;
  const color = pen.color(p.Team);
  c.beginPath();
  c.rect(x, y, width, camera.down(p.Bottom) - y);
  pen.fill(color + (p.Spawn ? "1c" : "0a"));
  pen.stroke(color + (p.Spawn ? "90" : "48"), 0.07);
  if (p.Name && width > 2 * pen.rem) pen.label(p.Name, x + width / 2, y - 0.55 * pen.rem, `${color}c0`, 0.65, 2);
}

/** Draws a unit's own orbit, which is its last. @type {(pen: Pen, p: Piece, tick: number, color: string) => void} */
export function drawOrbit(pen, p, tick, color) {
  const last = p.Orbits.length - 1;
  const { x, y } = positionOf(p, tick, last);
  pen.circle(pen.camera.across(x), pen.camera.down(y), p.Orbits[last].Distance * pen.camera.scale);
  pen.stroke(color, 0.06);
}

/** Joins each target to the next, with an arrow halfway. @type {(pen: Pen, pieces: Piece[], tick: number) => void} */
function drawCourse(pen, pieces, tick) {
  const { c, camera, rem } = pen;
  const targets = pieces.filter((p) => p.Kind === "Target").sort((a, b) => a.Sequence - b.Sequence);
  c.beginPath();
  for (const from of targets) {
    const open = (/** @type {Piece} */ t) => t.Team === undefined || from.Team === undefined || t.Team === from.Team;
    const to = targets.find((t) => t.Sequence > from.Sequence && open(t)) ?? targets.find(open);
    if (!to || to.Sequence === from.Sequence) continue;
    const [a, b] = [from, to].map((t) => positionOf(t, tick));
    const [x, y] = [camera.across(a.x), camera.down(a.y)];
    const length = Math.hypot(b.x - a.x, b.y - a.y) * camera.scale;
    const [start, end] = [gateRadius(pen, from) + 3, length - gateRadius(pen, to) - 3];
    if (end - start < rem) continue;
    const [dx, dy] = [((b.x - a.x) * camera.scale) / length, ((b.y - a.y) * camera.scale) / length];
    const [midX, midY, wing] = [x + (dx * length) / 2, y + (dy * length) / 2, 0.3 * rem];
    c.moveTo(x + dx * start, y + dy * start);
    c.lineTo(x + dx * end, y + dy * end);
    c.moveTo(midX - wing * (1.4 * dx + dy), midY - wing * (1.4 * dy - dx));
    c.lineTo(midX, midY);
    c.lineTo(midX - wing * (1.4 * dx - dy), midY - wing * (1.4 * dy + dx));
  }
  pen.stroke("#5fe38878", 0.09);
}

/** @type {(pen: Pen, p: Piece) => number} */
const gateRadius = (pen, p) => Math.max(p.Radius * pen.camera.scale, 0.6 * pen.rem);

/** @typedef {(pen: Pen, p: Piece, x: number, y: number, r: number) => void} Draw */

/** @type {Draw} */
function drawBody(pen, p, x, y, radius) {
  const { c, rem } = pen;
  const r = Math.max(radius, dotRadius);
  const color = tint(p);
  if (p.PowerOutput > 0) {
    const corona = c.createRadialGradient(x, y, r, x, y, r * coronaReach);
    corona.addColorStop(0, `${color}70`);
    corona.addColorStop(0.25, `${color}26`);
    corona.addColorStop(1, `${color}06`);
    pen.circle(x, y, r * coronaReach);
    pen.fill(corona);
  }
  if (p.Radiation > 0) {
    pen.circle(x, y, r * radiationReach);
    pen.stroke("#f0483c70", 0.07);
  }
  pen.circle(x, y, r);
  if (p.Kind === "Sun") {
    const face = c.createRadialGradient(x, y, 0, x, y, r);
    face.addColorStop(0, "#fff6dc");
    face.addColorStop(0.6, "#ffdf94");
    face.addColorStop(1, color);
    pen.fill(face);
  } else if (r > 6) {
    const face = c.createRadialGradient(x - r / 3, y - r / 3, r / 4, x - r / 3, y - r / 3, 1.9 * r);
    face.addColorStop(0, color);
    face.addColorStop(1, night);
    pen.fill(face);
  } else pen.fill(color);
  if (r > (leastNamed[p.Kind] ?? 0) * rem) {
    const text = p.Resource === "None" ? p.Name : `${p.Name} · ${p.Resource}`;
    pen.label(text, x, y + r + 0.65 * rem, p.Kind === "Sun" ? white : grey, 0.7, 3 + Math.min(r / 1000, 0.9));
  }
}

/** What is not solid keeps a size that can be seen. @type {Record<string, Draw | undefined>} */
const markers = {
  Target(pen, p, x, y) {
    const r = gateRadius(pen, p);
    const color = p.Team === undefined ? "#5fe388" : pen.color(p.Team);
    pen.circle(x, y, r);
    pen.fill(`${color}20`);
    pen.stroke(color, 0.1);
    pen.font(0.8);
    pen.c.fillStyle = color;
    pen.c.fillText(String(p.Sequence), x, y + 1);
    if (r > 1.6 * pen.rem) pen.label(p.Name, x, y + r + 0.65 * pen.rem, grey, 0.7, 1);
  },
  Wormhole(pen, p, x, y) {
    const { c } = pen;
    const r = gateRadius(pen, p);
    pen.circle(x, y, r);
    pen.fill("#b48cff28");
    for (const [share, from] of [1, 0.66, 0.33].map((s, i) => [s, 2.1 * i])) {
      c.beginPath();
      c.arc(x, y, r * share, from, from + 0.8 * turn);
      pen.stroke("#b48cff", 0.1);
    }
    pen.label(`→ ${pen.universe?.galaxies[p.Galaxy] ?? "?"}`, x, y + r + 0.65 * pen.rem, "#c9adff", 0.7, 4);
  },
  Buoy(pen, p, x, y, radius) {
    const { c, rem } = pen;
    const r = Math.max(radius, 0.3 * rem);
    c.beginPath();
    c.moveTo(x - r, y);
    c.lineTo(x, y - r);
    c.lineTo(x + r, y);
    c.lineTo(x, y + r);
    c.closePath();
    pen.fill("#5cc4ff");
    pen.stroke(white, 0.05);
    pen.label(p.Name, x, y + r + 0.65 * rem, "#5cc4ff", 0.65, 1);
  },
};
