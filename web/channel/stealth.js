// The free camera of a channel that was started by hand, and what flies it.

import { aboveGround, levelCamera, veer } from "./cameras.js";
import { across, along, clamp, cross, dot, length, locate, unit } from "./vec.js";

/** @import {Camera, Plan, Shot} from "./types.js" */

const DEAD_ZONE = 0.15;
/** At full stick, in rad/s. */
const TURN_RATE = 1.2;

/** Each axis's keys, then the gamepad's axis and its sign. */
const AXES = /** @type {const} */ ({
  ahead: ["KeyW", "KeyS", 1, -1],
  right: ["KeyD", "KeyA", 0, 1],
  up: ["KeyR", "KeyF", -1, 0],
  yaw: ["ArrowRight", "ArrowLeft", 2, 1],
  pitch: ["ArrowUp", "ArrowDown", 3, -1],
});

export class Sticks {
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {boolean[]} */
  #buttons = [];

  constructor() {
    addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || this.#keys.add(event.code));
    addEventListener("keyup", (event) => this.#keys.delete(event.code));
    addEventListener("blur", () => this.#keys.clear());
  }

  /** Each axis from −1 to 1, and the gamepad's buttons that have gone down since the last call. */
  read() {
    const pad = [...(navigator.getGamepads?.() ?? [])].find((p) => p?.connected);
    const axis = (/** @type {keyof typeof AXES} */ name) => {
      const [more, less, index, sign] = AXES[name];
      const stick = (pad?.axes[index] ?? 0) * sign;
      const bent = (Math.sign(stick) * Math.max(0, Math.abs(stick) - DEAD_ZONE)) / (1 - DEAD_ZONE);
      return clamp(Number(this.#keys.has(more)) - Number(this.#keys.has(less)) + bent, -1, 1);
    };
    const before = this.#buttons;
    this.#buttons = pad?.buttons.map((button) => button.pressed) ?? [];
    return {
      ahead: axis("ahead"),
      right: axis("right"),
      up: axis("up") + (pad?.buttons[7]?.value ?? 0) - (pad?.buttons[6]?.value ?? 0),
      yaw: axis("yaw") * TURN_RATE,
      pitch: axis("pitch") * TURN_RATE,
      fast: this.#keys.has("ShiftLeft") || this.#keys.has("ShiftRight") || Boolean(this.#buttons[5]),
      pressed: this.#buttons.map((down, i) => down && !before[i]),
    };
  }
}

export class FreeCamera {
  #pace = 1;

  /**
   * @param {Plan} plan
   * @param {Camera} from where it starts
   */
  constructor(plan, from) {
    const { up } = locate(plan, from.eye);
    this.pos = from.eye;
    this.up = up;
    this.way = unit(cross(up, from.right));
    this.pitch = Math.asin(clamp(dot(from.forward, up), -1, 1));
  }

  /** @type {(right: number, up: number) => void} */
  swing(right, up) {
    this.way = veer(this.way, this.up, right);
    this.pitch = clamp(this.pitch + up, -1.55, 1.55);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#pace = clamp(this.#pace / factor, 0.05, 20);
  }

  /**
   * Its speed grows with its height, so that orbit is seconds away and a landing is still gentle.
   * @type {(plan: Plan, shot: Shot, sticks: ReturnType<Sticks["read"]>, dt: number) => Camera}
   */
  fly(plan, shot, sticks, dt) {
    const height = Math.max(locate(plan, this.pos).altitude - shot.ground, 0);
    const speed = (15 + 0.8 * height) * this.#pace * (sticks.fast ? 5 : 1);
    const { forward, right } = levelCamera(this.pos, this.up, this.way, this.pitch, shot.angles, 0);
    const push = along(along(along([0, 0, 0], forward, sticks.ahead), right, sticks.right), this.up, sticks.up);
    const next = along(this.pos, push, speed * dt);
    if (length(next) < 1000 * plan.radius) this.pos = aboveGround(plan, next, shot.ground);
    this.up = locate(plan, this.pos).up;
    this.way = unit(across(this.way, this.up));
    return levelCamera(this.pos, this.up, this.way, this.pitch, shot.angles, speed * length(push));
  }
}
