// Finds the parts that would hide others: a fairing, a bay, or a tower whose shape is one large box.

import { add, direction, dot, length, point } from "./vec.js";

/** @import {Outline, Vec} from "./types.js" */

/** In m. A part must be this far inside, so that two in the same place do not enclose each other. */
const MARGIN = 0.001;

const AXES = /** @type {Vec[]} */ ([
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
]);

/**
 * The ids of the parts that have the whole of another inside them.
 * @param {Outline[]} parts
 */
export function shellsOf(parts) {
  const solids = parts.map((part) => ({
    part,
    middle: point(part, part.shape.center),
    reach: length(part.shape.size) / 2,
    axes: AXES.map((axis) => direction(part, axis)),
    extremes: extremesOf(part),
  }));
  const shells = solids.filter(({ part, middle, reach, axes }) => {
    /** @param {Vec} p */
    const inside = (p) => {
      const from = add(p, middle, -1);
      return holds(part, [dot(from, axes[0]), dot(from, axes[1]), dot(from, axes[2])]);
    };
    return solids.some(
      (other) => other.reach < reach && within(other.middle, middle, reach) && other.extremes.every(inside),
    );
  });
  return new Set(shells.map(({ part }) => part.id));
}

/** @type {(a: Vec, b: Vec, reach: number) => boolean} it makes no vector, since every pair of parts is tried */
const within = (a, b, reach) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2 < reach * reach;

/** @type {(part: Outline) => Vec[]} a box's corners, or four points on each rim of a cone */
function extremesOf(part) {
  const { center, size, box, top, bottom } = part.shape;
  return [-0.5, 0.5].flatMap((end) =>
    [0, 1, 2, 3].map((i) => {
      const [radius, angle] = [end > 0 ? top : bottom, (i * Math.PI) / 2];
      const [y, z] = box
        ? [size[1] * ((i & 1) - 0.5), size[2] * ((i >> 1) - 0.5)]
        : [radius * Math.cos(angle), radius * Math.sin(angle)];
      return point(part, add(center, [size[0] * end, y, z]));
    }),
  );
}

/** @type {(part: Outline, p: Vec) => boolean} the point is measured from the middle of the shape, along its axes */
function holds({ shape: { size, box, top, bottom } }, [x, y, z]) {
  if (Math.abs(x) > size[0] / 2 - MARGIN) return false;
  if (box) return Math.abs(y) < size[1] / 2 - MARGIN && Math.abs(z) < size[2] / 2 - MARGIN;
  return Math.hypot(y, z) < bottom + (top - bottom) * (x / size[0] + 0.5) - MARGIN;
}
