// Picks the camera that the channel's mode calls for, and hands it the user's input. A host's own
// camera takes none.

import { Chase, windowCamera } from "./cameras.js";
import { FreeCamera, Sticks } from "./stealth.js";

/** @import {Hull} from "./cameras.js" */
/** @import {Camera, Plan, Shot, State} from "./types.js" */

/** For a dragged pixel, in rad. */
const DRAG = 0.005;

export class Rig {
  /** @type {State | undefined} */
  state;
  /** @type {"window" | "chase" | undefined} the user's choice, in a window */
  choice;
  /** The model that a stealth viewer follows, or 0. */
  following = 0;
  /** @type {Camera | undefined} the latest */
  camera;
  /** @type {(button: number) => void} a stealth viewer's gamepad */
  onButton = () => {};

  #chase = new Chase();
  /** @type {FreeCamera | undefined} */
  #free;
  /** @type {Sticks | undefined} */
  #sticks;

  /** @param {HTMLElement} surface where the pointer drags and zooms */
  constructor(surface) {
    let [x, y] = [0, 0];
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      if (event.isPrimary) [x, y] = [event.clientX, event.clientY];
    });
    surface.addEventListener("pointermove", (event) => {
      if (!event.isPrimary || !surface.hasPointerCapture(event.pointerId)) return;
      this.#steered?.swing((event.clientX - x) * DRAG, (y - event.clientY) * DRAG);
      [x, y] = [event.clientX, event.clientY];
    });
    const zoom = (/** @type {WheelEvent} */ event) => {
      if (!this.#steered) return;
      event.preventDefault();
      this.#steered.zoom(1.2 ** Math.sign(event.deltaY));
    };
    surface.addEventListener("wheel", zoom, { passive: false });
  }

  /** The camera of a window. */
  get view() {
    return this.choice ?? (this.state?.spacecraft ? "chase" : "window");
  }

  get #chasing() {
    return this.state?.window && this.view === "chase";
  }

  get #steered() {
    if (this.state?.mode === "stealth") return this.#free ?? this.#chase;
    return this.#chasing ? this.#chase : undefined;
  }

  /** Forgets where a stealth viewer has flown. */
  reset() {
    [this.#free, this.camera, this.following] = [undefined, undefined, 0];
  }

  /** @type {(plan: Plan, shot: Shot, aspect: number, dt: number, hullOf: (look: number) => Hull | undefined) => Camera} */
  aim(plan, shot, aspect, dt, hullOf) {
    const chase = (/** @type {number} */ id) => {
      const model = shot.models.find((m) => m.id === id);
      const hull = model && hullOf(model.look);
      return hull && this.#chase.follow(plan, shot, model, hull, aspect, dt);
    };
    if (this.state?.mode !== "stealth") {
      this.camera = (this.#chasing && chase(shot.own)) || windowCamera(shot);
      return this.camera;
    }
    this.#sticks ??= new Sticks();
    const sticks = this.#sticks.read();
    for (const [button, pressed] of sticks.pressed.entries()) if (pressed) this.onButton(button);
    if (sticks.ahead || sticks.right || sticks.up) this.following = 0;
    this.#steered?.swing(sticks.yaw * dt, sticks.pitch * dt);
    const followed = this.following ? chase(this.following) : undefined;
    // Free flight starts again from where a chase ends.
    this.#free = followed ? undefined : (this.#free ?? new FreeCamera(plan, this.camera ?? windowCamera(shot)));
    this.camera = followed ?? this.#free?.fly(plan, shot, sticks, dt) ?? windowCamera(shot);
    return this.camera;
  }
}
