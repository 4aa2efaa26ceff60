// The one texture that all the ground's detail comes from. It repeats. Red and green are unrelated
// noises, and blue and alpha are red's slopes.

import { UNITS } from "./glsl.js";
import { texture } from "./gpu.js";
import { random } from "./vec.js";

const SIZE = 256;

/** @param {number} seed */
function fractal(seed) {
  const next = random(seed);
  const sum = new Float32Array(SIZE * SIZE);
  for (let cells = 8, weight = 0.42; cells <= SIZE; cells *= 2, weight *= 0.72) {
    const lattice = Float32Array.from({ length: cells * cells }, () => next() - 0.5);
    const step = SIZE / cells;
    const eased = Array.from({ length: step }, (_, i) => (i / step) ** 2 * (3 - (2 * i) / step));
    const shift = Math.floor(next() * SIZE); // so that the lattices do not line up
    for (let y = 0; y < SIZE; y++) {
      const row = Math.floor(y / step) * cells;
      const nextRow = (row + cells) % lattice.length;
      const v = eased[y % step];
      for (let x = 0; x < SIZE; x++) {
        const i = Math.floor(x / step);
        const j = (i + 1) % cells;
        const left = lattice[row + i] * (1 - v) + lattice[nextRow + i] * v;
        const right = lattice[row + j] * (1 - v) + lattice[nextRow + j] * v;
        sum[((y + shift) % SIZE) * SIZE + ((x + shift) % SIZE)] += weight * (left + (right - left) * eased[x % step]);
      }
    }
  }
  return sum;
}

/** @type {(gl: WebGL2RenderingContext, anisotropy: number) => void} */
export function bindNoise(gl, anisotropy) {
  const [red, green] = [fractal(1), fractal(2)];
  const texels = new Uint8ClampedArray(4 * red.length);
  const wrap = red.length - 1;
  for (let i = 0; i < red.length; i++) {
    const row = i - (i % SIZE);
    texels[4 * i] = 127.5 + 255 * red[i];
    texels[4 * i + 1] = 127.5 + 255 * green[i];
    texels[4 * i + 2] = 127.5 + 500 * (red[row + ((i + 1) % SIZE)] - red[row + ((i + SIZE - 1) % SIZE)]);
    texels[4 * i + 3] = 127.5 + 500 * (red[(i + SIZE) & wrap] - red[(i - SIZE) & wrap]);
  }
  texture(gl, UNITS.igNoise, gl.RGBA8, SIZE, Math.log2(SIZE) + 1);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels.buffer));
  gl.generateMipmap(gl.TEXTURE_2D);
  const extension = gl.getExtension("EXT_texture_filter_anisotropic");
  if (extension) gl.texParameterf(gl.TEXTURE_2D, extension.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
}
