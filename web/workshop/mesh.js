// Turns parts into triangles, and finds the one under the pointer.

import { canopy, isCockpit, PAINT, paintOf, profileOf } from "./looks.js";
import { shellsOf } from "./shells.js";
import { add, cross, direction, dot, length, point, scale, unit } from "./vec.js";

/** @import {Ring} from "./looks.js" */
/** @import {Outline, Vec} from "./types.js" */
/** @typedef {{part: Outline, from: number, to: number, center: Vec, radius: number, corners: Vec[]}} Piece */

/** Numbers to a vertex: its position, normal and paint, its part's index, and its place on a face that is edged at 0 and 1. */
export const STRIDE = 12;

/** The two triangles of a face, by its corners' places across and along. */
const QUAD = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
];

const GENTLE = 0.6; // radians

/** Each face of a box, by its corners. A corner's bits say which end of x, y and z it is at. */
const FACES = [
  [0, 2, 6, 4],
  [1, 5, 7, 3],
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 1, 3, 2],
  [4, 6, 7, 5],
];

/** @type {(center: Vec, size: Vec) => Vec[]} */
const cornersOf = (center, [x, y, z]) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    add(center, [x * ((i & 1) - 0.5), y * (((i >> 1) & 1) - 0.5), z * ((i >> 2) - 0.5)]),
  );

export class Mesh {
  /** @type {number[]} */
  triangles = [];
  /** @type {Map<string, Piece & {index: number}>} */
  pieces = new Map();
  /** The ids of the parts that enclose others, and so are see-through. */
  shells;
  #index = 0;
  #sides;

  /** @param {Outline[]} parts */
  constructor(parts) {
    this.#sides = parts.length > 250 ? 10 : 36;
    this.shells = shellsOf(parts);
    const byId = new Map(parts.map((part) => [part.id, part]));
    for (const [index, part] of parts.entries()) {
      this.#index = index;
      const from = this.triangles.length;
      const { center, size } = part.shape;
      const corners = cornersOf(center, size).map((corner) => point(part, corner));
      const [middle, target] = [point(part, center), byId.get(part.target ?? "")];
      const end = target ? point(target, target.shape.center) : middle;
      this.#solid(part);
      if (target) this.#rod(middle, end, 0.03, paintOf(part));
      const hub = this.#wheel(part, middle);
      const radius =
        length(size) / 2 + length(add(end, middle, -1)) + length(add(hub, middle, -1)) + (part.wheel?.radius ?? 0);
      if (part.wheel) corners.push(hub);
      this.pieces.set(part.id, { part, index, from, to: this.triangles.length, center: middle, radius, corners });
    }
  }

  /** @param {Outline} part */
  #solid(part) {
    const { center, size, box } = part.shape;
    if (box) {
      const corners = cornersOf(center, size);
      if (part.kind === "wing" || part.kind === "control") shapeWing(corners, part);
      this.#block(
        corners.map((corner) => point(part, corner)),
        paintOf(part),
      );
      return;
    }
    const [x, y, z] = /** @type {Vec[]} */ ([
      [size[0], 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]).map((v) => direction(part, v));
    this.#lathe(add(point(part, center), x, -0.5), x, y, z, profileOf(part));
    if (isCockpit(part)) {
      const foot = point(part, add(center, [-size[0] / 2, 0, -0.3 * size[2]]));
      this.#lathe(foot, direction(part, [0.62 * size[0], 0, 0.1 * size[2]]), y, z, canopy(0.3 * size[2]));
    }
  }

  /**
   * Adds a part's strut and its wheel or foot, as far out as they are, and returns the hub.
   * @type {(part: Outline, top: Vec) => Vec}
   */
  #wheel(part, top) {
    if (!part.wheel?.down) return top;
    const { axle, radius, rolls, down } = part.wheel;
    const strut = scale(add(point(part, part.wheel.hub), top, -1), down);
    const [hub, across] = [add(top, strut), rolls ? direction(part, axle) : unit(strut)];
    this.#rod(top, hub, radius / 5, PAINT.light);
    this.#rod(add(hub, across, -radius / 3), add(hub, across, radius / 3), radius, PAINT.dark);
    this.#rod(add(hub, across, -radius / 2.6), add(hub, across, radius / 2.6), radius / 2, PAINT.light);
    return hub;
  }

  /** @type {(from: Vec, to: Vec, radius: number, paint: Vec) => void} */
  #rod(from, to, radius, paint) {
    const axis = add(to, from, -1);
    const y = unit(cross(axis, Math.abs(unit(axis)[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
    this.#lathe(from, axis, y, unit(cross(axis, y)), [
      [0, radius, paint],
      [1, radius, paint],
    ]);
  }

  /** @type {(corners: Vec[], paint: Vec) => void} */
  #block(corners, paint) {
    for (const face of FACES) {
      const [a, b, c, d] = face.map((i) => corners[i]);
      const normal = unit(cross(add(c, a, -1), add(d, b, -1)));
      for (const [u, v] of QUAD)
        this.#vertex(
          [
            [a, b],
            [d, c],
          ][v][u],
          normal,
          paint,
          u,
          v,
        );
    }
  }

  /**
   * Spins a profile about an axis, and closes its ends.
   * @type {(foot: Vec, axis: Vec, y: Vec, z: Vec, profile: Ring[]) => void}
   */
  #lathe(foot, axis, y, z, profile) {
    const [first, last] = [profile[0], profile[profile.length - 1]];
    /** @type {Ring[]} */
    const rings = [[first[0], 0, first[2]], ...profile, [last[0], 0, last[2]]];
    const spokes = Array.from({ length: this.#sides + 1 }, (_, i) => {
      const angle = (2 * Math.PI * i) / this.#sides;
      return add(scale(y, Math.cos(angle)), z, Math.sin(angle));
    });
    const circles = rings.map(([t, radius]) => spokes.map((spoke) => add(add(foot, axis, t), spoke, radius)));
    const [long, along] = [length(axis), unit(axis)];
    const slopes = rings.slice(1).map(([t, radius], k) => Math.atan2(rings[k][1] - radius, (t - rings[k][0]) * long));
    for (const [k, slope] of slopes.entries()) {
      // A gentle bend is shaded as a curve, and a sharp one is edged.
      const bends = [slopes[k - 1], slopes[k + 1]].map((next) => (next ?? slope) - slope);
      const normals = bends.map((bend) => {
        const tilt = slope + (Math.abs(bend) < GENTLE ? bend / 2 : 0);
        return spokes.map((spoke) => add(scale(spoke, Math.cos(tilt)), along, Math.sin(tilt)));
      });
      const places = bends.map((bend, end) => (Math.abs(bend) < GENTLE ? 0.5 : end));
      for (let i = 0; i < this.#sides; i++) {
        for (const [u, v] of QUAD) this.#vertex(circles[k + v][i + u], normals[v][i + u], rings[k][2], 0.5, places[v]);
      }
    }
  }

  /** @type {(p: Vec, normal: Vec, paint: Vec, u: number, v: number) => void} */
  #vertex(p, normal, paint, u, v) {
    this.triangles.push(
      p[0],
      p[1],
      p[2],
      normal[0],
      normal[1],
      normal[2],
      paint[0],
      paint[1],
      paint[2],
      this.#index,
      u,
      v,
    );
  }

  /** @type {(i: number) => Vec} */
  #position = (i) => [this.triangles[i], this.triangles[i + 1], this.triangles[i + 2]];

  /** @param {string} id a part, whose vertices are wanted */
  outline(id) {
    const { from, to } = this.pieces.get(id) ?? { from: 0, to: 0 };
    return Array.from({ length: (to - from) / STRIDE }, (_, i) => this.#position(from + i * STRIDE));
  }

  /**
   * Finds the surface nearest to the viewer on a line of sight. A see-through part yields to whatever lies before its far side.
   * @type {(through: Vec, eye: Vec) => {part: string, point: Vec} | undefined}
   */
  pick(through, eye) {
    let [best, surface, part] = [-Infinity, 0, ""];
    const at = this.#position;
    for (const piece of this.pieces.values()) {
      if (length(cross(add(piece.center, through, -1), eye)) > piece.radius) continue;
      let [near, far] = [-Infinity, Infinity];
      for (let i = piece.from; i < piece.to; i += 3 * STRIDE) {
        const depth = pierce(through, eye, at(i), at(i + STRIDE), at(i + 2 * STRIDE));
        if (depth > -Infinity) [near, far] = [Math.max(near, depth), Math.min(far, depth)];
      }
      const rank = this.shells.has(piece.part.id) ? Math.min(near, far) : near;
      if (rank > best) [best, surface, part] = [rank, near, piece.part.id];
    }
    return part ? { part, point: add(through, eye, surface) } : undefined;
  }
}

/**
 * Narrows the tip of a lifting surface that is fixed by one edge.
 * @type {(corners: Vec[], part: Outline) => void}
 */
function shapeWing(corners, { shape: { center, size, root } }) {
  const outward = center[1] - root[1];
  if (Math.abs(outward) < size[1] / 4 || size[1] < size[2]) return;
  const [fore, aft] =
    size[1] > 1.5 * size[0] ? [0.2 * size[0], 0.2 * size[0]] : [Math.min(0.45 * size[0], 0.6 * size[1]), 0];
  for (const corner of corners) {
    if ((corner[1] - center[1]) * outward < 0) continue;
    corner[0] += corner[0] > center[0] ? -fore : aft;
    corner[2] = (corner[2] + center[2]) / 2;
  }
}

/**
 * How far along a line it meets a triangle, or −Infinity if it misses.
 * @type {(origin: Vec, along: Vec, a: Vec, b: Vec, c: Vec) => number}
 */
function pierce(origin, along, a, b, c) {
  const [ab, ac, from] = [add(b, a, -1), add(c, a, -1), add(origin, a, -1)];
  const [p, q] = [cross(along, ac), cross(from, ab)];
  const area = dot(ab, p);
  const [u, v] = [dot(from, p) / area, dot(along, q) / area];
  const slack = 1e-9; // so that nothing slips between two triangles
  return Math.abs(area) > 1e-12 && u >= -slack && v >= -slack && u + v <= 1 + slack ? dot(ac, q) / area : -Infinity;
}
