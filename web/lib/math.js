export const DEGREE = Math.PI / 180;
export const TURN = 2 * Math.PI;

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(high, Math.max(low, x));

/** @type {(a: number, b: number, t: number) => number} */
export const mix = (a, b, t) => a + (b - a) * t;

/**
 * The remainder, never negative.
 * @type {(x: number, period: number) => number}
 */
export const wrap = (x, period) => ((x % period) + period) % period;

/**
 * A signal as a number; NaN when it has no value.
 * @type {(value: import("./types.js").Value | undefined) => number}
 */
export const number = (value) => (typeof value === "number" ? value : Number.NaN);

/**
 * Counts from `from` to `to`, both included.
 * @type {(from: number, to: number, step: number) => number[]}
 */
export const steps = (from, to, step) =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) => from + i * step);

/**
 * Joins [x, y] points with straight lines, and holds the end values beyond them.
 * @param {[number, number][]} points in rising order of x
 * @returns {(x: number) => number}
 */
export function piecewise(points) {
  return (x) => {
    let i = 1;
    while (i < points.length - 1 && x > points[i][0]) i++;
    const [[x0, y0], [x1, y1]] = [points[i - 1], points[i]];
    return mix(y0, y1, clamp((x - x0) / (x1 - x0), 0, 1));
  };
}
