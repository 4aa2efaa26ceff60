// The sky, the sun and the stars. The air is worked out at the corners of a dome whose rows crowd
// towards the horizon, so that a pixel costs next to nothing.

import { attribute, upload } from "./gpu.js";
import { random, unit } from "./vec.js";

/** @import {Gpu} from "./types.js" */

const COLUMNS = 48;
const ROWS = 56;
const ROWS_BELOW = 4;
const STARS = 5000;

const DOME_VERTEX = `
layout(location = 0) in vec2 cell; // the turn from the sun; the row, from the horizon up to 1
uniform vec2 limb; // the angles from the nadir to the horizon and to the top of the air
void main() {
  vec3 aside = cross(igZenith, abs(dot(igZenith, sun)) < 0.9999 ? sun : sun.yzx + vec3(0.3, 0.0, 0.0));
  aside = normalize(aside);
  float row = cell.y, angle = row < 0.0 ? limb.x * (1.0 - row * row) : mix(limb.x, limb.y, row * (0.1 + 0.9 * row * row));
  if (limb.y < 3.1 && row >= 0.0) angle = row < 0.85 ? mix(limb.x, limb.y, row / 0.85) : mix(limb.y, 3.14159, (row - 0.85) / 0.15);
  vec3 way = sin(angle) * (cos(cell.x) * cross(aside, igZenith) + sin(cell.x) * aside) - cos(angle) * igZenith;
  // Below the horizon it stands in for ground that has not come yet.
  igScatter(way, row < 0.0 ? igEyeRadius * cos(angle) - sqrt(max(igRadius * igRadius - pow(igEyeRadius * sin(angle), 2.0), 0.0)) : 1e12, 10);
  igAirlight += igAir * vec3(0.0005, 0.0008, 0.0016) * (1.0 - igThrough.b) * 2.0;
  igPlace = vec3(way.xy, way.z / igStretch);
  igSunHere = igThrough * step(0.0, row);
  igSkyHere = vec3(0.0);
  gl_Position = (igToClip * vec4(igPlace, 0.0)).xyww;
}`;

const DOME_FRAGMENT = `
void main() {
  vec3 way = normalize(igPlace);
  float off = length(way - sun), disc = smoothstep(0.0075 + igPixel, 0.0075 - igPixel, off);
  vec3 glare = igSunHere * (60.0 * disc + 0.00022 / (off * off + 0.00004) * exp(-6.0 * off));
  vec3 seen = igDevelop(igAirlight + glare);
  if (igSetZenith.w > 0.0) {
    vec3 pale = igFog.w > 0.0 ? igFog.rgb : mix(igSetZenith.rgb, vec3(max(igSetZenith.r, max(igSetZenith.g, igSetZenith.b))), 0.7);
    vec3 set = mix(igSetZenith.rgb, pale, exp(-7.0 * max(dot(way, up), 0.0)));
    seen = mix(seen, set + (1.0 - set) * min(glare, 1.0), igSetZenith.w);
  }
  // A grain of less than one level breaks up the bands.
  float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  colour = vec4(mix(seen, igFog.rgb, igFogged(way * 1e6)) + grain / 260.0, 1.0);
}`;

const STAR_VERTEX = `
layout(location = 0) in vec4 star; // its way, and its brightness
uniform vec3 turn; // the cosine and sine of the body's turn, and how well stars show
out vec3 shine;
void main() {
  vec3 way = vec3(turn.x * star.x + turn.y * star.y, turn.x * star.y - turn.y * star.x, star.z);
  igScatter(way, 1e12, 2);
  vec3 hue = mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.85, 1.0), fract(star.x * 997.0));
  shine = hue * igThrough.g * star.w * turn.z * (1.0 - igFogged(way * 1e6)) * exp(-30.0 * igAirlight.g * igExposure);
  gl_PointSize = 2.0 + star.w * clamp(0.002 / igPixel, 0.6, 2.0);
  gl_Position = (igToClip * vec4(way, 0.0)).xyww;
}`;

const STAR_FRAGMENT = `
in vec3 shine;
void main() { colour = vec4(shine * smoothstep(0.62, 0.1, length(gl_PointCoord - 0.5)), 0.0); }`;

function domeCells() {
  const cells = [];
  const indices = [];
  for (let row = -ROWS_BELOW; row <= ROWS; row++) {
    for (let column = 0; column <= COLUMNS; column++) {
      const round = (2 * column) / COLUMNS - 1;
      const at = cells.length / 2;
      cells.push(Math.PI * round * (0.35 + 0.65 * Math.abs(round)), row < 0 ? -(8 ** (-row - ROWS_BELOW)) : row / ROWS);
      if (row < ROWS && column < COLUMNS)
        indices.push(at, at + 1, at + COLUMNS + 2, at, at + COLUMNS + 2, at + COLUMNS + 1);
    }
  }
  return { cells: new Float32Array(cells), indices: new Uint16Array(indices) };
}

/** Stars at random, with a band of faint ones for a galaxy. They are no real sky's. */
function starField() {
  const next = random(7);
  const stars = new Float32Array(4 * STARS);
  for (let i = 0; i < STARS; i++) {
    const banded = i % 5 < 2;
    const z = banded ? (next() + next() - 1) * 0.22 : 2 * next() - 1;
    const angle = 2 * Math.PI * next();
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((c) => c * Math.sqrt(1 - z * z));
    stars.set(
      [...unit([x, 0.5 * y - 0.866 * z, 0.866 * y + 0.5 * z]), 0.16 + (banded ? 0.3 : 1.3) * next() ** 7],
      4 * i,
    );
  }
  return stars;
}

export class Sky {
  /** @param {Gpu} gpu */
  constructor({ gl, program }) {
    this.gl = gl;
    this.dome = program(DOME_VERTEX, DOME_FRAGMENT);
    this.stars = program(STAR_VERTEX, STAR_FRAGMENT);
    const { cells, indices } = domeCells();
    this.count = indices.length;
    this.domeArray = gl.createVertexArray();
    gl.bindVertexArray(this.domeArray);
    upload(gl, cells);
    attribute(gl, 0, 2);
    upload(gl, indices, gl.ELEMENT_ARRAY_BUFFER);
    this.starArray = gl.createVertexArray();
    gl.bindVertexArray(this.starArray);
    upload(gl, starField());
    attribute(gl, 0, 4);
    gl.bindVertexArray(null);
  }

  /**
   * Fills whatever nothing else has.
   * @param {number} radius the body's
   * @param {{altitude: number, scaleHeight: number, stars: number}} light
   * @param {number} turn the body's, against the stars
   */
  draw(radius, { altitude, scaleHeight, stars }, turn) {
    const { gl } = this;
    const tangent = (/** @type {number} */ height) => Math.asin((radius + height) / (radius + altitude));
    this.dome.use();
    gl.uniform2f(this.dome.at.limb, tangent(0), altitude > 10 * scaleHeight ? tangent(10 * scaleHeight) : Math.PI);
    gl.bindVertexArray(this.domeArray);
    gl.drawElements(gl.TRIANGLES, this.count, gl.UNSIGNED_SHORT, 0);
    if (stars <= 0) return;
    gl.enable(gl.BLEND);
    this.stars.use();
    gl.uniform3f(this.stars.at.turn, Math.cos(turn), Math.sin(turn), stars);
    gl.bindVertexArray(this.starArray);
    gl.drawArrays(gl.POINTS, 0, STARS);
  }
}
