// Works out a frame's light, air and fog, as the block Light of glsl.js.

import { along, clamp, dot, length, mix, scale, smoothstep, unit } from "./vec.js";

/** @import {Plan, Shot, Vector} from "./types.js" */

/** Where the shadow's share of the block starts, and the block's size, in floats. */
export const SHADOW_AT = 48;
export const LIGHT_SIZE = 68;

const SUN = 2.5;
const NATURAL = 0xff000000;
const EARTH_SKY = [0.33, 0.55, 0.9];
const EARTH_RAYLEIGH = [0.046, 0.108, 0.265];
/** Fog leaves 2 % of the contrast at the visibility. */
const KOSCHMIEDER = 3.912;
/** Where a host colours the fog but gives no visibility, in m. */
const CLEAR_DAY = 80_000;

/** @type {(colour: ArrayLike<number>) => Vector} */
export const linear = (colour) => [colour[0] ** 2.2, colour[1] ** 2.2, colour[2] ** 2.2];

/**
 * The colour of plants, a little greyer than it is given, as the film's curve makes it up.
 * @type {(colour: ArrayLike<number>) => Vector}
 */
export function muted(colour) {
  const pure = linear(colour);
  const grey = dot(pure, [0.3, 0.55, 0.15]);
  return scale(mix(pure, [grey, grey, 0.7 * grey], 0.3), 0.88);
}

/** @type {(packed: number) => Vector | undefined} */
const unpack = (packed) =>
  packed === NATURAL ? undefined : scale([(packed >> 16) & 255, (packed >> 8) & 255, packed & 255], 1 / 255);

/** @type {(each: (i: number) => number) => Vector} */
const rgb = (each) => [each(0), each(1), each(2)];

/** @type {(mu: number) => number} */
const daylight = (mu) => (mu > 0 ? 0.16 + 0.84 * Math.sqrt(mu) * Math.min(1, 0.3 + 4 * mu) : 0.16 * Math.exp(20 * mu));

/** @type {(x: number) => number} */
const develop = (x) => Math.sqrt(Math.min((x * (x * 0.9 + 0.62)) / (x * (x * 0.88 + 0.62) + 0.56), 1));

/**
 * Fills the block, and returns what else a frame needs of it.
 * @type {(block: Float32Array, plan: Plan, shot: Shot, eye: Vector, up: Vector, pixel: number) =>
 *   {air: number, night: number, sunlit: boolean, stars: number, altitude: number, scaleHeight: number}}
 */
export function fillLight(block, plan, shot, eye, up, pixel) {
  const stretch = 1 / (1 - plan.flattening);
  const round = [eye[0], eye[1], eye[2] * stretch];
  const altitude = Math.max(length(round) - plan.radius, 0.5);
  const scaleHeight = plan.scaleHeight || 1000;
  const thickness = Math.min(Math.sqrt(plan.density), 2);
  const presence = Math.min(thickness, 1);
  const hue = rgb((i) => ((plan.sky[i] + 0.01) / (EARTH_SKY[i] + 0.01)) ** 2.2);
  const rayleigh = rgb((i) => EARTH_RAYLEIGH[i] * hue[i] * thickness);
  const tint = scale(
    rgb((i) => Math.sqrt(rayleigh[i] / (Math.max(...rayleigh) || 1))),
    0.8,
  );
  const mie = 0.035 * thickness;

  // These follow igSunlit and place in glsl.js.
  const mu = dot(up, shot.sun);
  const air = plan.density ? Math.exp(-altitude / scaleHeight) : 0;
  const lowest = mu < 0 ? ((plan.radius + altitude) * Math.sqrt(1 - mu * mu) - plan.radius) / scaleHeight : Infinity;
  const upward = air / (Math.abs(mu) + Math.exp(-11 * Math.abs(mu)) / 30);
  const column = mu < 0 ? 60 * Math.exp(-Math.max(lowest, -1)) - upward : upward;
  const clear = smoothstep(-0.4, 0, lowest);
  const [setSun, setAmbient, setZenith, setFog] = [shot.diffuse, shot.ambient, shot.zenith, shot.fog].map(unpack);
  const sunLight = setSun
    ? scale(linear(setSun), SUN)
    : rgb((i) => SUN * clear * Math.exp(-column * (0.75 * rayleigh[i] + mie / 2)));
  const skyShare = presence * air ** 0.4;
  const sky = scale(mix([0.07, 0.07, 0.07], along([0.08, 0.08, 0.08], tint, 0.62), skyShare), daylight(mu));
  const skyLight = setAmbient ? linear(setAmbient) : along(sky, [0.006, 0.008, 0.014], 1);

  // The eye adapts to the dark, but not to a host's own colours.
  const low = presence * smoothstep(8 * scaleHeight, 2 * scaleHeight, altitude);
  const dusk = low * smoothstep(0.3, -0.12, mu) ** 2 + (1 - low) * (1 - clear);
  const exposure = setSun || setAmbient ? 1 : 5 ** dusk;
  const night = setSun ? smoothstep(0.8, 0.1, length(sunLight) + length(skyLight)) : smoothstep(0.15, 0.9, dusk);

  const visibility = shot.visibility > 0 ? shot.visibility : setFog ? CLEAR_DAY : Infinity;
  const fogDensity = (KOSCHMIEDER / Math.max(visibility, 1)) * smoothstep(25_000, 10_000, altitude);
  const murk = along(scale(skyLight, 0.6), sunLight, 0.06 + 0.14 * Math.max(mu, 0));
  const grey = (murk[0] + murk[1] + murk[2]) / 3;
  const fog = setFog ?? rgb((i) => develop(((murk[i] + grey) / 2) * exposure));

  const rows = [
    [...shot.sun, 2 / exposure],
    [...up, pixel],
    [...sunLight, night],
    [...skyLight, exposure],
    [...unit(round), plan.radius + altitude],
    [plan.radius, scaleHeight, stretch, presence],
    [...rayleigh, mie],
    [...tint, shot.time % 4096],
    [...fog, fogDensity],
    setSun ? [...sunLight, 1] : [0, 0, 0, 0],
    setAmbient ? [...skyLight, 1] : [0, 0, 0, 0],
    setZenith ? [...setZenith, smoothstep(6 * scaleHeight, 2 * scaleHeight, altitude)] : [0, 0, 0, 0],
  ];
  block.set(rows.flat());
  const stars = clamp(1 - 60 * presence * Math.sqrt(air) * daylight(mu), 0, 1) * (setZenith ? night : 1);
  return { air, night, sunlit: length(sunLight) > 0.05, stars: stars * (1 - 0.55 * clear), altitude, scaleHeight };
}
