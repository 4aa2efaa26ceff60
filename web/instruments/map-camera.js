// Chooses what the orbit map looks at.

import { mix, TURN, wrap } from "../lib/math.js";

/** @import {OrbitMap, Point} from "../lib/types.js" */
/** @typedef {{angle: number, x: number, y: number, scale: number}} Camera radians, metres, and units a metre */

/** @type {(point: Point, angle: number) => Point} */
export const turned = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/**
 * Frames the whole path. One that meets the ground is seen close up with the vessel on top, because at the
 * planet's scale an ascent would be a speck.
 * @type {(map: OrbitMap, halfWidth: number, halfHeight: number) => Camera}
 */
export function frame(map, halfWidth, halfHeight) {
  const { radius, position } = map;
  const path = map.path ?? [];
  const aloft = path.filter((p) => Math.hypot(...p) > radius * 1.0001);
  const clear = path.length > 0 && aloft.length === path.length;
  const angle = clear ? 0 : TURN / 4 - Math.atan2(position[1], position[0]);
  const margin = Math.max(map.atmosphere, radius / 20);
  /** @type {Point[]} */
  const always = clear
    ? [
        [-radius, -radius],
        [radius, radius],
      ]
    : [
        [0, radius - margin / 3],
        [0, radius + margin],
      ];
  const points = [...always, ...[position, ...aloft].map((p) => turned(p, angle))];
  const [[left, right], [bottom, top]] = [0, 1].map((i) => {
    const values = points.map((p) => p[i]);
    return [Math.min(...values), Math.max(...values)];
  });
  const scale = 0.8 * Math.min((2 * halfWidth) / (right - left), (2 * halfHeight) / (top - bottom));
  return { angle, x: (left + right) / 2, y: (bottom + top) / 2, scale };
}

/**
 * Moves a share of the way to another camera.
 * @type {(from: Camera, to: Camera, share: number) => Camera}
 */
export const approach = (from, to, share) => ({
  angle: from.angle + (wrap(to.angle - from.angle + TURN / 2, TURN) - TURN / 2) * share,
  x: mix(from.x, to.x, share),
  y: mix(from.y, to.y, share),
  scale: 1 / mix(1 / from.scale, 1 / to.scale, share),
});
