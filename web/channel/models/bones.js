// Poses a model's bones. internal/mesh does the same for rays.

/** @import {Model, Vector} from "../types.js" */
/** @import {Bone} from "./look.js" */

/** Numbers to a bone: three rows of its matrix, relative to the eye, and then its heat and its charring. */
export const BONE = 16;

/** A bone's own transform, as three rows of four. */
const own = new Float64Array(12);

/**
 * Sets `own` to a·I + b·(k kᵀ) + c·(k ×) about a pivot, which covers turns and every kind of scaling.
 * @type {(a: number, b: number, c: number, k: Vector, length: number, pivot: Vector) => void}
 */
function about(a, b, c, k, length, pivot) {
  const [x, y, z] = [k[0] / length, k[1] / length, k[2] / length];
  own[0] = a + b * x * x;
  own[1] = b * x * y - c * z;
  own[2] = b * x * z + c * y;
  own[4] = b * x * y + c * z;
  own[5] = a + b * y * y;
  own[6] = b * y * z - c * x;
  own[8] = b * x * z - c * y;
  own[9] = b * y * z + c * x;
  own[10] = a + b * z * z;
  for (let r = 0; r < 3; r++) {
    own[4 * r + 3] = pivot[r] - own[4 * r] * pivot[0] - own[4 * r + 1] * pivot[1] - own[4 * r + 2] * pivot[2];
  }
}

/** @type {(bone: Bone, amount: number, time: number) => void} */
function move({ op, axis, pivot }, amount, time) {
  if (op === "turn" || (op === "spin" && amount > 0.5)) {
    const rate = Math.hypot(axis[0], axis[1], axis[2]);
    const angle = op === "turn" ? amount : rate * time;
    about(Math.cos(angle), 1 - Math.cos(angle), Math.sin(angle), axis, rate, pivot);
  } else if (op === "grow") about(amount, 0, 0, axis, 1, pivot);
  else if (op === "stretch") about(1, amount - 1, 0, axis, 1, pivot);
  else if (op === "spread") about(amount, 1 - amount, 0, axis, 1, pivot);
  else about(1, 0, 0, axis, 1, pivot);
  if (op === "slide") for (let r = 0; r < 3; r++) own[4 * r + 3] = amount * axis[r];
}

/**
 * Writes a model's bones from an offset on. The pose has an amount for each but the hull.
 * @type {(out: Float32Array, first: number, bones: Bone[], model: Pick<Model, "at" | "axes">, pose: ArrayLike<number>, charred: number, time: number) => void}
 */
export function poseBones(out, first, bones, { at, axes }, pose, charred, time) {
  for (let r = 0; r < 3; r++) {
    for (let c = 0; c < 3; c++) out[first + 4 * r + c] = axes[3 * c + r];
    out[first + 4 * r + 3] = at[r];
  }
  out[first + 12] = 0;
  out[first + 13] = charred;
  for (let i = 1; i < bones.length; i++) {
    const [bone, to, from] = [bones[i], first + BONE * i, first + BONE * bones[i].parent];
    move(bone, pose[i - 1], time);
    for (let r = 0; r < 12; r += 4) {
      for (let c = 0; c < 4; c++) {
        out[to + r + c] = out[from + r] * own[c] + out[from + r + 1] * own[4 + c] + out[from + r + 2] * own[8 + c];
      }
      out[to + r + 3] += out[from + r + 3];
    }
    out[to + 12] = bone.op === "glow" ? pose[i - 1] : out[from + 12];
    out[to + 13] = charred;
  }
}

/**
 * Moves shown amounts towards a pose: at once, or for a bone that eases, no faster than it may.
 * It reports whether all have arrived.
 * @type {(shown: Float32Array, pose: Float32Array, bones: Bone[], seconds: number) => boolean}
 */
export function ease(shown, pose, bones, seconds) {
  for (let i = 0; i < shown.length; i++) {
    const step = bones[i + 1].ease > 0 ? seconds / bones[i + 1].ease : Infinity;
    shown[i] = Math.max(shown[i] - step, Math.min(shown[i] + step, pose[i]));
  }
  return shown.every((amount, i) => amount === pose[i]);
}
