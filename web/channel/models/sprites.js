// Soft blobs that face the eye: smoke, fire, lamps, and models too far off to have a shape.

import { Quads } from "./quads.js";
import { length } from "./space.js";

/** @import {Gpu, Vector} from "../types.js" */

const VERTEX = `
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 shape; // half of its length, as a vector, and its radius
layout(location = 2) in vec4 paint; // albedo and opacity
layout(location = 3) in vec4 light; // what it gives off, and its seed
out vec2 spot;
out vec2 grain;
flat out vec4 tint;
flat out vec4 emitted;
flat out vec3 sunward;

void main() {
  vec3 view = normalize(sphere.xyz);
  vec3 way = shape.xyz + shape.w * 0.01 * (up + vec3(0.3, 0.2, 0.1));
  vec3 across = normalize(cross(view, way)), along = cross(across, view);
  spot = corner();
  float turn = 40.0 * light.w, stretch = min(1.0 + abs(dot(shape.xyz, along)) / shape.w, 4.0);
  grain = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * (spot * vec2(stretch, 1)) * 0.2 + light.w * vec2(7, 13);
  tint = paint;
  emitted = light;
  sunward = vec3(dot(sun, along), dot(sun, across), -dot(sun, view));
  gl_Position = place(sphere.xyz + spot.x * (shape.xyz + along * shape.w) + spot.y * across * shape.w);
}`;

const FRAGMENT = `
in vec2 spot;
in vec2 grain;
flat in vec4 tint;
flat in vec4 emitted;
flat in vec3 sunward;

void main() {
  float body = 1.0 - dot(spot, spot);
  if (body <= 0.0) discard;
  float lumps = emitted.w > 0.0 ? textureLod(noise, grain, 0.0).r : 0.5;
  float density = emitted.w > 0.0 ? smoothstep(0.0, 0.75, body * (0.4 + 1.3 * lumps) - 0.25 * (1.0 - lumps)) : body * body;
  float facing = 0.55 + 0.35 * dot(vec3(spot, sqrt(body)), sunward) + 0.6 * (lumps - 0.5);
  float alpha = tint.a * density;
  vec3 own = emitted.rgb * density * (emitted.w > 0.0 ? 0.1 + 3.6 * lumps * lumps * density : density);
  colour = vec4(finish(tint.rgb * (igSunHere * facing + igSkyHere)) * alpha + glow(own), alpha);
}`;

/** @type {Vector} */
export const NONE = [0, 0, 0];

export class Sprites extends Quads {
  /** @param {Gpu} gpu @param {number} most */
  constructor(gpu, most) {
    super(gpu, VERTEX, FRAGMENT, 4, most);
  }

  /**
   * A seed of 0 is smooth, and one up to 1 is lumpy. `reach` draws it out both ways.
   * @type {(at: Vector, radius: number, albedo: Vector, opacity: number, emitted: Vector, seed?: number, reach?: Vector) => void}
   */
  blob(at, radius, albedo, opacity, emitted, seed = 0, reach = NONE) {
    this.add(at, radius + length(reach), reach, radius, albedo, opacity, emitted, seed);
  }
}
