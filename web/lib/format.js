// Numbers as an instrument prints them. A missing value is a dash, never "NaN".

import { wrap } from "./math.js";

export const BLANK = "—";

/** @type {(x: number, decimals?: number) => string} */
export function fixed(x, decimals = 0) {
  if (!Number.isFinite(x)) return BLANK;
  const digits = Math.abs(x).toFixed(decimals);
  return x < 0 && Number(digits) !== 0 ? `−${digits}` : digits;
}

/** @type {(x: number, decimals: number, unit: string) => string} */
export const measure = (x, decimals, unit) => (Number.isFinite(x) ? fixed(x, decimals) + unit : BLANK);

/** @param {number} degrees */
export const bearing = (degrees) =>
  Number.isFinite(degrees) ? `${String(wrap(Math.round(degrees), 360)).padStart(3, "0")}°` : BLANK;

/** @param {number} metres */
export function distance(metres) {
  const size = Math.abs(metres);
  if (size < 1e4) return measure(metres, 0, " m");
  if (size < 1e7) return measure(metres / 1e3, size < 1e6 ? 1 : 0, " km");
  if (size < 1e10) return measure(metres / 1e6, size < 1e9 ? 1 : 0, " Mm");
  return measure(metres / 1e9, 1, " Gm");
}

/** @param {number} n */
const two = (n) => String(Math.floor(n)).padStart(2, "0");

/**
 * Hours, minutes and seconds, after the days (of 24 hours) if there are any.
 * @param {number} seconds
 */
export function clock(seconds) {
  if (!Number.isFinite(seconds) || seconds < 0) return BLANK;
  const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)}d ` : "";
  return `${days}${two((seconds / 3600) % 24)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

/**
 * The two largest units of a length of time.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (!Number.isFinite(seconds) || seconds < 0) return BLANK;
  const s = Math.round(seconds);
  if (s < 60) return `${s}s`;
  if (s < 3600) return `${Math.floor(s / 60)}m ${two(s % 60)}s`;
  if (s < 86400) return `${Math.floor(s / 3600)}h ${two((s / 60) % 60)}m`;
  return `${Math.floor(s / 86400)}d ${two((s / 3600) % 24)}h`;
}
