// What each kind of part looks like. The trim is only for show: the physics uses the plain shape.

/** @import {Outline, Vec} from "./types.js" */
/** @typedef {[along: number, radius: number, paint: Vec]} Ring the paint runs up to the next ring */

/** @type {Record<string, Vec>} No reds, which mean heat. */
export const PAINT = {
  white: [0.93, 0.92, 0.88],
  light: [0.72, 0.75, 0.78],
  steel: [0.5, 0.54, 0.59],
  dark: [0.32, 0.34, 0.39],
  black: [0.14, 0.15, 0.17],
  amber: [0.95, 0.68, 0.2],
  teal: [0.2, 0.62, 0.6],
  glass: [0.16, 0.36, 0.55],
  cell: [0.15, 0.27, 0.62],
  brown: [0.45, 0.3, 0.2],
  green: [0.3, 0.52, 0.4],
};
const { white, light, steel, dark, black, amber, teal, glass, cell, brown, green } = PAINT;

/** @type {Record<string, Vec>} */
const PLAIN = {
  battery: green,
  bogie: dark,
  boxcar: green,
  clamp: steel,
  coach: cell,
  command: white,
  control: teal,
  coupler: black,
  decoupler: amber,
  engine: steel,
  flatcar: brown,
  gear: steel,
  hopper: brown,
  intake: steel,
  line: amber,
  locomotive: teal,
  pantograph: amber,
  parachute: teal,
  rcs: steel,
  shield: brown,
  solar: cell,
  tank: white,
  wing: white,
};

/** @param {Outline} part */
export const paintOf = (part) => PLAIN[part.kind] ?? light;

/**
 * A curve of rings from one radius to another, steepest at its narrow end.
 * @type {(from: number, to: number, wide: number, narrow: number, paint: Vec) => Ring[]}
 */
function dome(from, to, wide, narrow, paint) {
  return [0, 0.2, 0.4, 0.6, 0.8, 0.93, 1].map((t) => [from + (to - from) * t, wide + (narrow - wide) * t * t, paint]);
}

/**
 * Rings from the foot (0) to the top (1), with radii as shares of the cone's there.
 * @type {Record<string, (band: number) => Ring[]>}
 */
const PROFILES = {
  engine: () => [
    ...dome(0, 0.58, 0.8, 0.24, dark),
    [0.6, 0.34, steel],
    [0.76, 0.36, light],
    [0.9, 0.96, dark],
    [1, 1, dark],
  ],
  booster: (band) => [
    [0, 0.72, dark],
    [3 * band, 0.45, steel],
    [3 * band, 1, steel],
    [4 * band, 1, white],
    [1 - 4 * band, 1, teal],
    [1 - 2 * band, 1, white],
    [1, 1, white],
  ],
  jet: () => [
    [0, 0.68, dark],
    [0.22, 0.92, steel],
    [0.4, 1, light],
    [1, 1, light],
  ],
  tank: (band) => [
    [0, 1, steel],
    [band / 2, 1, white],
    [1 - band / 2, 1, steel],
    [1, 1, steel],
  ],
  command: () => [
    [0, 1, dark],
    [0.1, 1, white],
    [0.52, 1, glass],
    [0.68, 1, white],
    [0.92, 1, steel],
    [1, 1, steel],
  ],
  decoupler: () => [
    [0, 1, black],
    [0.25, 1, amber],
    [0.75, 1, black],
    [1, 1, black],
  ],
  intake: () => [
    [0, 1, light],
    [0.88, 1, steel],
    [1, 0.9, black],
    [0.9, 0.8, black],
  ],
};

/** @type {(part: Outline) => boolean} a long, pointed command part */
export const isCockpit = ({ kind, shape }) =>
  kind === "command" && shape.size[0] > 4 * shape.bottom && shape.top < shape.bottom / 3;

/** @type {(radius: number) => Ring[]} */
export const canopy = (radius) => [
  ...dome(0.4, 0, radius, 0, glass).reverse(),
  ...dome(0.4, 1, radius, 0, glass).slice(1),
];

/**
 * The outline of a round part, with radii in metres.
 * @type {(part: Outline) => Ring[]}
 */
export function profileOf(part) {
  const { top, bottom, size } = part.shape;
  const paint = paintOf(part);
  if (top < bottom / 10 && part.kind !== "command")
    return dome(0, 1, bottom, top, part.kind === "structure" ? white : paint);
  if (isCockpit(part)) return dome(0, 1, bottom, top / 2, white);
  /** @type {Ring[]} */
  const rings = PROFILES[part.kind]?.(Math.min(0.1, 0.12 / size[0])) ?? [
    [0, 1, paint],
    [1, 1, paint],
  ];
  return rings.map(([t, share, paint]) => [t, share * Math.max(0.01, bottom + (top - bottom) * t), paint]);
}
