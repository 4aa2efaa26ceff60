// Engines' flames: long and narrow in air, with shock diamonds, and wide and faint in vacuum.

import { Quads } from "./quads.js";
import { airAt, along, dot, length, scaled, turned } from "./space.js";
import { NONE } from "./sprites.js";

/** @import {Frame, Gpu, Model, Vector} from "../types.js" */
/** @import {Plume} from "./look.js" */
/** @import {Sprites} from "./sprites.js" */

const MAX_FLAMES = 2048;

const VERTEX = `
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 nozzle; // where it is, and its radius
layout(location = 2) in vec4 jet;    // from there to the tip, and the radius at the tip
layout(location = 3) in vec4 hue;    // of the outer flame, and its strength
layout(location = 4) in vec4 state;  // how far the gas has flowed, the diamonds' strength, and the opacity
out vec2 spot; // 0…1 along it, and the nozzle's radii across
flat out vec4 tint;
flat out vec4 flow;

void main() {
  float t = 0.5 + 0.5 * corner().x, wide = 1.5 * mix(nozzle.w, jet.w, t);
  vec3 across = normalize(cross(nozzle.xyz, jet.xyz) + 1e-6);
  spot = vec2(t, corner().y * wide / nozzle.w);
  tint = hue;
  flow = vec4(state.xyz, jet.w / nozzle.w);
  gl_Position = place(nozzle.xyz + t * jet.xyz + corner().y * wide * across);
}`;

const FRAGMENT = `
in vec2 spot;
flat in vec4 tint;
flat in vec4 flow;

void main() {
  float t = clamp(spot.x, 0.0, 1.0), wide = mix(1.0, flow.w, t), off = spot.y / wide;
  float eddy = textureLod(noise, vec2(0.55 * t - flow.x, 0.13 * off + 0.3), 0.0).r - 0.5;
  float edge = abs(off) * (1.0 + 0.9 * t * t) + 1.5 * eddy * sqrt(t) + 0.25 * t;
  float body = smoothstep(1.25, 0.35, edge) * smoothstep(1.5, 1.2, abs(off)) * smoothstep(1.0, 0.25, t + 0.5 * eddy * t * (1.0 - t));
  body /= max(1.0, 0.55 * wide); // the same gas in more room
  float core = smoothstep(1.0, 0.2, abs(spot.y) + t * (2.0 + flow.w)) * (1.0 - t);
  float diamonds = flow.y * smoothstep(0.75, 0.1, 1.3 * abs(spot.y) + 1.2 * abs(fract(9.0 * t) - 0.5) + 0.7 * t);
  vec3 own = tint.rgb * body * (1.0 + 2.0 * body * (1.0 - t)) + vec3(1.6, 1.5, 1.3) * (core + diamonds);
  float alpha = flow.z * body * min(tint.a, 1.0);
  colour = vec4(finish(vec3(0)) * alpha + glow(own * tint.a), alpha);
}`;

/** Lengths are in radii of the nozzle, at full thrust. Its colour in vacuum is `thin`. */
const FUELS = {
  liquid: { long: 28, hue: [1.3, 0.42, 0.1], thin: [0.45, 0.4, 0.75], diamonds: 0.8, opacity: 0.75, spread: 2.1 },
  solid: { long: 32, hue: [1.8, 0.8, 0.25], thin: [1.2, 0.65, 0.3], diamonds: 0, opacity: 0.95, spread: 2.8 },
  jet: { long: 13, hue: [0.7, 0.26, 0.2], thin: [0.3, 0.25, 0.6], diamonds: 0.7, opacity: 0.35, spread: 0.9 },
  gas: { long: 30, hue: [0.4, 0.4, 0.42], thin: [0.5, 0.5, 0.55], diamonds: 0, opacity: 0.3, spread: 3 },
};

/**
 * The size of a flame in metres, and how bright it is, at a share of full thrust in a share of
 * sea-level air. A jet shows one only near full power.
 * @type {(plume: Pick<Plume, "fuel" | "radius">, level: number, air: number) => {long: number, wide: number, strength: number, thin: number}}
 */
export function flameOf({ fuel, radius }, level, air) {
  const { long, spread } = FUELS[fuel];
  const power = fuel === "jet" ? Math.max(0, (level - 0.85) / 0.15) : level;
  const thin = (1 - Math.sqrt(air)) ** 2;
  return {
    long: radius * long * (0.25 + 0.75 * Math.sqrt(power)) * (1 + 0.25 * thin),
    wide: radius * (spread + (fuel === "jet" ? 0.5 : fuel === "gas" ? 4 : 11) * thin * Math.sqrt(power)),
    strength: Math.min(1, 4 * power) * (0.6 + 0.4 * power),
    thin,
  };
}

export class Plumes extends Quads {
  /** @param {Gpu} gpu */
  constructor(gpu) {
    super(gpu, VERTEX, FRAGMENT, 5, MAX_FLAMES);
  }

  /** @type {(frame: Frame, model: Model, plume: Plume, level: number, sprites: Sprites) => void} */
  burn(frame, model, plume, level, sprites) {
    const fuel = FUELS[plume.fuel];
    const { long, wide, strength, thin } = flameOf(plume, level, airAt(frame, model.pos));
    const [at, way] = [along(model.at, turned(model, plume.at), 1), turned(model, plume.way)];
    const hue = /** @type {Vector} */ (fuel.hue.map((x, i) => x + (fuel.thin[i] - x) * thin));
    const [distance, phase] = [length(at), 0.37 * (plume.bone + (model.id % 64))];
    const endOn = (dot(at, way) / distance) ** 4;
    sprites.blob(along(at, way, -0.2 * plume.radius), plume.radius, NONE, 0, scaled(hue, 1.5 * level * level));
    if (strength === 0) return;
    // From behind the flame has no side to show, and from afar it is a point of light.
    const glare = Math.max(2.6 * plume.radius, 2.5 * distance * frame.pixel);
    const far = Math.min(1, (long * plume.radius) / glare ** 2) * (1 - (2.6 * plume.radius) / glare);
    sprites.blob(along(at, way, 0.15 * long), glare, NONE, 0, scaled(hue, strength * (0.1 + 4 * endOn + 4 * far)));
    const tip = scaled(way, long * (1 + 0.04 * Math.sin(47 * frame.time + 9 * phase)));
    const state = [(2.3 * frame.time + phase) % 1, fuel.diamonds * (1 - thin) ** 3, fuel.opacity * (1 - thin), 0];
    this.add(along(at, tip, 0.5), 0.55 * long + 1.5 * wide, at, plume.radius, tip, wide, hue, strength, state);
  }
}
