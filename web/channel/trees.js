// Draws a tile's trees, each as one triangle that faces the eye and is cut to shape.

import { attribute } from "./gpu.js";
import { muted } from "./light.js";
import { TREES_AT } from "./tiles.js";

/** @import {Chosen} from "./tiles.js" */
/** @import {Gpu, Plan, Sees} from "./types.js" */

const VERTEX = `
layout(location = 0) in vec4 tree; // its foot, and its height: negative for a conifer
uniform vec4 tile; // its centre, and how far off trees are drawn
out vec4 shape; // across and up, in heights; 1 for a conifer; a random number
out vec3 toSun; // across, up and towards the eye

void main() {
  vec3 foot = tile.xyz + tree.xyz;
  float far = length(foot), height = abs(tree.w) * smoothstep(tile.w, 0.7 * tile.w, far);
  vec4 clip = igToClip * vec4(foot, 1.0);
  if (height == 0.0 || abs(clip.x) > clip.w + 150.0) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  vec3 way = foot / far, across = normalize(cross(way, up) + 1e-4 * sun), above = cross(across, way);
  vec2 corner = gl_VertexID % 3 == 2 ? vec2(0.0, 1.5) : vec2(gl_VertexID % 3 == 0 ? -0.72 : 0.72, -0.06);
  // From overhead the crown leans back to face the eye.
  gl_Position = place(foot + height * (across * corner.x + up * 0.5 + mix(up, above, 0.75) * (corner.y - 0.5)));
  shape = vec4(corner, step(tree.w, 0.0), fract(tree.w * 37.7));
  toSun = vec3(dot(sun, across), dot(sun, above), -dot(sun, way));
}`;

const FRAGMENT = `
uniform sampler2D igNoise;
uniform vec3 land;
in vec4 shape;
in vec3 toSun;

void main() {
  vec4 leaves = texture(igNoise, shape.xy * 0.4 + shape.w * 9.0) - 0.5;
  vec2 crown = shape.z > 0.5 ? vec2(shape.x / max(0.26 * (1.0 - shape.y), 1e-3), 0.3) : (shape.xy - vec2(0.0, 0.56)) / vec2(0.34, 0.4);
  float off = length(crown) + 0.9 * leaves.r;
  bool leafy = off < 1.0 && shape.y > 0.12 && shape.y < 1.0;
  if (!leafy && (abs(shape.x) > 0.018 || shape.y > 0.4)) discard;
  vec3 n = normalize(vec3(crown + 1.6 * leaves.ba, 0.75));
  vec3 albedo = land * mix(vec3(0.42, 0.55, 0.45) + vec3(0.4, 0.25, 0.0) * shape.w, vec3(0.24, 0.36, 0.48), shape.z) * (1.0 + leaves.g);
  if (!leafy) albedo = vec3(0.04, 0.03, 0.02);
  vec3 light = igSunHere * (0.12 + 0.75 * max(dot(n, toSun), 0.0)) + igSkyHere;
  colour = vec4(finish(albedo * light * (0.35 + 0.8 * shape.y)), 1.0);
}`;

export class Trees {
  /** @param {Gpu} gpu */
  constructor({ gl, program }) {
    this.gl = gl;
    this.program = program(VERTEX, FRAGMENT);
    this.array = gl.createVertexArray();
  }

  /** @type {(plan: Plan, wooded: Chosen[], reach: number, sees: Sees) => void} */
  draw(plan, wooded, reach, sees) {
    const { gl, program } = this;
    program.use();
    gl.uniform3fv(program.at.land, muted(plan.land));
    gl.bindVertexArray(this.array);
    for (const { tile, at } of wooded) {
      if (!sees(at[0], at[1], at[2], tile.radius + 30)) continue;
      gl.bindBuffer(gl.ARRAY_BUFFER, tile.buffer);
      attribute(gl, 0, 4, gl.FLOAT, 0, TREES_AT);
      gl.uniform4f(program.at.tile, at[0], at[1], at[2], reach);
      gl.drawArrays(gl.TRIANGLES, 0, 3 * tile.trees);
    }
  }
}
