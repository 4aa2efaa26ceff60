// Opens WebGL2, and builds programs and buffers on it.

import { FRAGMENT, UNITS, VERTEX } from "./glsl.js";

/** @import {Gpu, Program} from "./types.js" */

/** The binding points of the uniform blocks. */
export const BLOCKS = { Light: 0, Pass: 1 };

/** Whether the browser draws on the processor. A canvas is thrown away to find out, as smoothing must be chosen first. */
export function isSoftware() {
  const gl = document.createElement("canvas").getContext("webgl2", { antialias: false });
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** @type {(canvas: HTMLCanvasElement, antialias: boolean) => Gpu | undefined} */
export function openGpu(canvas, antialias) {
  const gl = canvas.getContext("webgl2", { alpha: false, antialias, powerPreference: "high-performance" });
  return gl ? { gl, program: (vertex, fragment) => link(gl, VERTEX + vertex, FRAGMENT + fragment) } : undefined;
}

/** @type {(gl: WebGL2RenderingContext, vertex: string, fragment: string) => Program} */
function link(gl, vertex, fragment) {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((source, i) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error([gl.getProgramInfoLog(program), ...shaders.map((s) => gl.getShaderInfoLog(s))].join("\n"));
  }
  for (const [name, point] of Object.entries(BLOCKS)) {
    const index = gl.getUniformBlockIndex(program, name);
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, point);
  }
  /** @type {Program["at"]} */
  const at = {};
  const all = [...Array(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) ?? 0).keys()];
  for (const i of all) {
    const name = gl.getActiveUniform(program, i)?.name ?? "";
    const location = gl.getUniformLocation(program, name);
    if (location) at[name.replace("[0]", "")] = location;
  }
  const use = gl.useProgram.bind(gl, program);
  use();
  for (const [name, unit] of Object.entries(UNITS)) if (at[name]) gl.uniform1i(at[name], unit);
  return { use, at };
}

/** @type {(gl: WebGL2RenderingContext, data: ArrayBufferView, target?: number) => WebGLBuffer} */
export function upload(gl, data, target = gl.ARRAY_BUFFER) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

/**
 * Feeds an attribute from the bound buffer. Whole numbers are scaled to ±1.
 * @type {(gl: WebGL2RenderingContext, location: number, size: number, type?: number, stride?: number, offset?: number) => void}
 */
export function attribute(gl, location, size, type = gl.FLOAT, stride = 0, offset = 0) {
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, stride, offset);
}

/**
 * Makes a texture, smoothly filtered, and leaves it bound to a unit.
 * @type {(gl: WebGL2RenderingContext, unit: number, format: number, size: number, levels?: number) => WebGLTexture}
 */
export function texture(gl, unit, format, size, levels = 1) {
  const made = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, levels > 1 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(gl.TEXTURE_2D, wrap, levels > 1 ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  return made;
}
