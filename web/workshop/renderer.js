// Draws a mesh with WebGL2. The mesh is sent once; a small texture tints each part.

import { STRIDE } from "./mesh.js";
import { add, length } from "./vec.js";

/** @import {Camera} from "./camera.js" */
/** @import {Mesh} from "./mesh.js" */

const ROW = 256; // parts in a row of the texture

const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 paint;
layout(location = 3) in float part;
layout(location = 4) in vec2 place;
uniform mat3 view;
uniform vec3 focus;
uniform vec3 zoom;
uniform sampler2D tints;
uniform bool shells; // this pass draws the see-through parts, and no others
out vec3 facing;
out vec2 onFace;
flat out vec3 colour;
flat out vec4 tint;
void main() {
  gl_Position = vec4((position - focus) * view * zoom, 1);
  facing = normal * view;
  colour = paint;
  onFace = place;
  tint = texelFetch(tints, ivec2(int(part) % ${ROW}, int(part) / ${ROW}), 0);
  if ((tint.a > 0.5) != shells) gl_Position = vec4(2, 2, 2, 1);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 facing;
in vec2 onFace;
flat in vec3 colour;
flat in vec4 tint; // glow, picked, pointed at, see-through
out vec4 pixel;
void main() {
  vec3 n = normalize(facing.z < 0.0 ? -facing : facing);
  vec3 lamp = normalize(vec3(-0.5, 0.55, 0.68));
  float shine = pow(max(0.0, dot(n, normalize(lamp + vec3(0, 0, 1)))), 36.0);
  float rim = pow(1.0 - n.z, 2.5) * max(0.0, n.x);
  vec3 c = colour * (vec3(0.27, 0.3, 0.35) + 0.72 * max(0.0, dot(n, lamp))) + 0.16 * shine + rim * vec3(0.12, 0.22, 0.32);
  c = mix(c, c * vec3(0.4, 0.75, 1.0) + vec3(0.04, 0.18, 0.3), 0.85 * tint.g) + 0.1 * tint.b;
  vec3 ember = mix(vec3(0.8, 0.1, 0.02), vec3(1.0, 0.8, 0.35), tint.r * tint.r) * (0.75 + 0.3 * n.z);
  vec2 inside = min(onFace, 1.0 - onFace) / max(fwidth(onFace), 1e-6); // pixels from the edges
  float edge = 1.0 - smoothstep(0.2, 1.1, min(inside.x, inside.y));
  pixel = vec4(mix(c, ember, sqrt(tint.r) * 0.92) * (1.0 - 0.45 * edge), 1);
  if (tint.a > 0.5) pixel *= 0.13 + 0.1 * tint.g + 0.7 * edge;
}`;

export class Renderer {
  #gl;
  /** @type {WebGLProgram | undefined} */
  #program;
  /** @type {Mesh | undefined} the one that the buffer holds */
  #loaded;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} restored the browser took the picture away, and it must be drawn again
   */
  constructor(canvas, restored) {
    this.#gl = canvas.getContext("webgl2");
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#program = this.#loaded = undefined;
      restored();
    });
  }

  get works() {
    return this.#gl !== null;
  }

  /** @param {WebGL2RenderingContext} gl */
  #prepare(gl) {
    const program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (const [location, [offset, size]] of [
      [0, 3],
      [3, 3],
      [6, 3],
      [9, 1],
      [10, 2],
    ].entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * STRIDE, 4 * offset);
    }
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    return program;
  }

  /**
   * @param {Mesh} mesh
   * @param {Camera} camera
   * @param {(id: string) => number[]} tintOf glow, picked and pointed at, each 0…1
   */
  draw(mesh, camera, tintOf) {
    const gl = this.#gl;
    if (!gl || gl.isContextLost()) return;
    this.#program ??= this.#prepare(gl);
    const program = this.#program;
    const rows = 1 + Math.floor(mesh.pieces.size / ROW);
    const tints = new Uint8Array(4 * ROW * rows);
    let depth = 1;
    for (const [id, piece] of mesh.pieces) {
      tints.set(
        [...tintOf(id), +mesh.shells.has(id)].map((share) => Math.ceil(255 * share)),
        4 * piece.index,
      );
      depth = Math.max(depth, length(add(piece.center, camera.focus, -1)) + piece.radius);
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, ROW, rows, 0, gl.RGBA, gl.UNSIGNED_BYTE, tints);
    gl.uniformMatrix3fv(gl.getUniformLocation(program, "view"), false, [...camera.right, ...camera.up, ...camera.eye]);
    gl.uniform3fv(gl.getUniformLocation(program, "focus"), camera.focus);
    gl.uniform3f(
      gl.getUniformLocation(program, "zoom"),
      (2 * camera.zoom) / camera.width,
      (2 * camera.zoom) / camera.height,
      -0.9 / depth,
    );
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (mesh !== this.#loaded) gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(mesh.triangles), gl.STATIC_DRAW);
    const shells = gl.getUniformLocation(program, "shells");
    gl.uniform1i(shells, 0);
    gl.drawArrays(gl.TRIANGLES, 0, mesh.triangles.length / STRIDE);
    if (mesh.shells.size > 0) {
      gl.uniform1i(shells, 1);
      gl.enable(gl.BLEND);
      gl.depthMask(false);
      gl.drawArrays(gl.TRIANGLES, 0, mesh.triangles.length / STRIDE);
      gl.depthMask(true);
      gl.disable(gl.BLEND);
    }
    this.#loaded = mesh;
  }
}
