// Draws what moves freely. Each team's trails, hulls and shots are one path, so that hundreds cost little.

/** @import { Pen } from "./pen.js" */
/** @import { Mover, Traffic } from "./traffic.js" */

import { night, stackedRank, white } from "./pen.js";
import { blastMs, kinds } from "./traffic.js";

/** With more ships on show than this, whole beams would hide the map, and each is cut short. */
const fewShips = 8;
/** With more than this, ships are drawn smaller, and trails shorter. */
const crowd = 80;

const dart = [1.25, 0, -0.85, 0.8, -0.4, 0, -0.85, -0.8];

/** @type {(pen: Pen, traffic: Traffic, followed: Mover | undefined) => void} */
export function drawTraffic(pen, traffic, followed) {
  const { camera, rem } = pen;
  /** @type {Map<number, {ships: Mover[], shots: Mover[]}>} */
  const teams = new Map();
  const blasts = [];
  let count = 0;
  for (const m of traffic.movers.values()) {
    const reach = m.kind === kinds.ship ? 250 : 2 * m.radius;
    if (!camera.shows(camera.across(m.x), camera.down(m.y), reach * camera.scale + rem)) continue;
    const team = teams.get(m.team) ?? { ships: [], shots: [] };
    teams.set(m.team, team);
    if (m.kind === kinds.explosion) blasts.push(m);
    else if (m.kind === kinds.shot) team.shots.push(m);
    else {
      team.ships.push(m);
      count++;
    }
  }
  const least = (count > crowd ? 0.3 : 0.55) * rem;
  const size = (/** @type {Mover} */ m) => Math.max(m.radius * camera.scale, least);
  for (const [id, { ships }] of teams) {
    for (const m of ships) {
      if (m.beamWidth > 0) drawBeam(pen, m, count <= fewShips || m === followed ? undefined : 3.2 * size(m));
    }
    drawTrails(pen, ships, pen.color(id), count > crowd);
  }
  for (const [id, { ships, shots }] of teams) {
    drawShots(pen, shots, pen.color(id));
    drawShips(pen, ships, pen.color(id), size, traffic.time);
    for (const m of ships) tag(pen, m, size(m), m === followed, count > crowd);
  }
  for (const m of blasts) drawBlast(pen, m, Math.min(1, Math.max(0, traffic.time - m.born) / blastMs));
}

/** @type {(pen: Pen, m: Mover, stub: number | undefined) => void} */
function drawBeam(pen, m, stub) {
  const { c, camera } = pen;
  const [x, y] = [camera.across(m.x), camera.down(m.y)];
  c.beginPath();
  c.moveTo(x, y);
  c.arc(x, y, stub ?? m.beamRange * camera.scale, m.beam - m.beamWidth / 2, m.beam + m.beamWidth / 2);
  c.closePath();
  pen.fill(pen.color(m.team) + (stub ? "22" : "07"));
  if (!stub) pen.stroke(`${pen.color(m.team)}30`, 0.05);
}

/** Trails fade in three steps. @type {(pen: Pen, ships: Mover[], color: string, short: boolean) => void} */
function drawTrails(pen, ships, color, short) {
  const { c, camera } = pen;
  const [span, stride] = short ? [16, 8] : [28, 2]; // in numbers, of which a point has two
  (short ? ["60"] : ["a0", "60", "28"]).forEach((alpha, age) => {
    c.beginPath();
    for (const { trail, x, y } of ships) {
      const end = trail.length - age * span;
      if (end <= 0) continue;
      c.moveTo(camera.across(trail[end] ?? x), camera.down(trail[end + 1] ?? y));
      for (let i = end - stride; i >= Math.max(0, end - span); i -= stride) {
        c.lineTo(camera.across(trail[i]), camera.down(trail[i + 1]));
      }
    }
    pen.stroke(color + alpha, short ? 1 / pen.rem : 0.12);
  });
}

/** @type {(pen: Pen, shots: Mover[], color: string) => void} */
function drawShots(pen, shots, color) {
  const { c, camera } = pen;
  const length = Math.max(12 * camera.scale, 0.45 * pen.rem);
  c.beginPath();
  for (const m of shots) {
    const [x, y] = [camera.across(m.x), camera.down(m.y)];
    c.moveTo(x, y);
    c.lineTo(x - length * Math.cos(m.direction), y - length * Math.sin(m.direction));
  }
  pen.stroke(color, 0.2);
  pen.stroke(white, 0.06);
}

/** Adds an outline, given ahead and across in units of size. @type {(pen: Pen, m: Mover, size: number, points: number[]) => void} */
function outline({ c, camera }, m, size, points) {
  const [x, y] = [camera.across(m.x), camera.down(m.y)];
  const [cos, sin] = [size * Math.cos(m.direction), size * Math.sin(m.direction)];
  for (let i = 0; i <= points.length; i += 2) {
    const [ahead, across] = [points[i % points.length], points[(i + 1) % points.length]];
    c[i === 0 ? "moveTo" : "lineTo"](x + ahead * cos - across * sin, y + ahead * sin + across * cos);
  }
}

/** @type {(pen: Pen, ships: Mover[], color: string, size: (m: Mover) => number, time: number) => void} */
function drawShips(pen, ships, color, size, time) {
  pen.c.beginPath();
  for (const m of ships) {
    const flame = Math.sqrt(m.engine) * (1.6 + 0.25 * Math.sin(time / 25 + m.born));
    if (flame > 0.05) outline(pen, m, size(m), [-0.5, 0.36, -0.8 - flame, 0, -0.5, -0.36]);
  }
  pen.fill("#fff0c0");
  pen.c.beginPath();
  for (const m of ships) outline(pen, m, size(m), dart);
  if (ships.length <= crowd) pen.stroke(night, 0.2); // so that it shows against a sun
  pen.fill(color);
}

/** A ship's name, and its hull if that is damaged. @type {(pen: Pen, m: Mover, size: number, followed: boolean, crowded: boolean) => void} */
function tag(pen, m, size, followed, crowded) {
  const { c, camera, rem } = pen;
  const [x, y] = [camera.across(m.x), camera.down(m.y)];
  if (followed) {
    pen.circle(x, y, 1.5 * size + 0.2 * rem);
    pen.stroke("#f1efe690", 0.07);
  }
  const top = y - 1.5 * size - 0.55 * rem;
  if (followed || m.hull < (crowded ? 0.5 : 1)) {
    const width = (crowded && !followed ? 0.8 : 1.7) * rem;
    c.fillStyle = "#39414a";
    c.fillRect(x - width / 2, top, width, 0.18 * rem);
    c.fillStyle = m.hull > 0.6 ? "#5fe388" : m.hull > 0.3 ? "#ffb830" : "#f0483c";
    c.fillRect(x - width / 2, top, width * m.hull, 0.18 * rem);
  }
  if (followed || !crowded) {
    const name = followed ? m.name : m.name.slice(0, m.name.indexOf(":"));
    pen.label(name, x, top - 0.55 * rem, pen.color(m.team), 0.85, stackedRank + Number(followed));
  }
}

/** @type {(pen: Pen, m: Mover, age: number) => void} */
function drawBlast(pen, m, age) {
  const { c, camera } = pen;
  const r = Math.max(m.radius * camera.scale, 0.5 * pen.rem);
  c.globalAlpha = 1 - age;
  pen.circle(camera.across(m.x), camera.down(m.y), r * (0.4 + 0.6 * Math.sqrt(age)));
  pen.fill(age < 0.2 ? "#fff6dc" : "#ff944090");
  pen.stroke(pen.color(m.team), 0.1);
  c.globalAlpha = 1;
}
