// A stealth viewer's panel: where it is, and the entities that it can jump to and follow.

import { byId, element, setAttribute, setText } from "../lib/dom.js";
import { locate } from "./vec.js";

/** @import {Rig} from "./rig.js" */
/** @import {Camera, Listed, Plan, Shot} from "./types.js" */

/** @type {(metres: number) => string} */
const distance = (metres) => (metres < 10_000 ? `${Math.round(metres)} m` : `${Math.round(metres / 1000)} km`);

/** @type {(angle: number, ways: string) => string} */
const bearing = (angle, ways) => `${Math.abs((angle * 180) / Math.PI).toFixed(4)}° ${ways[angle < 0 ? 1 : 0]}`;

export class Roster {
  /** @type {Map<number, HTMLElement>} the nearest first */
  #buttons = new Map();

  /** @param {Rig} rig */
  constructor(rig) {
    this.rig = rig;
    const release = () => {
      rig.following = 0;
    };
    rig.onButton = (button) => [() => this.#next(), release][button]?.();
    addEventListener("keydown", ({ code }) => {
      if (rig.state?.mode !== "stealth") return;
      if (code === "KeyN") this.#next();
      if (code === "Escape") release();
      if (code === "KeyH") byId("stealth").classList.toggle("away");
    });
  }

  /** The first jump is to the nearest. Later ones go by id, since the order of distance changes with each. */
  #next() {
    const { following } = this.rig;
    const ids = [...this.#buttons.keys()];
    if (following) ids.sort((a, b) => a - b);
    this.rig.following = ids.find((id) => id > following) ?? ids[0] ?? 0;
  }

  /** @type {(models: Listed[], count: number) => void} */
  list(models, count) {
    setText(byId("count"), count === 1 ? "1 entity" : `${count} entities`);
    const before = this.#buttons;
    this.#buttons = new Map();
    for (const { id, name, type, range } of models) {
      const button = before.get(id) ?? element("button", "", element("span", ""), element("small", ""));
      button.onclick = () => {
        this.rig.following = this.rig.following === id ? 0 : id;
      };
      setText(button.children[0], name || type);
      setText(button.children[1], distance(range));
      this.#buttons.set(id, button);
    }
    // Rows keep their places, so that none moves from under the pointer.
    for (const [id, button] of before) if (!this.#buttons.has(id)) button.remove();
    byId("entities").append(...[...this.#buttons.values()].filter((button) => !button.isConnected));
  }

  /** @type {(shot: Shot, camera: Camera, plan: Plan) => void} */
  locate(shot, camera, plan) {
    if (this.rig.state?.mode !== "stealth") return;
    const { up, altitude } = locate(plan, camera.eye);
    const place = `${bearing(Math.asin(up[2]), "NS")}  ${bearing(Math.atan2(up[1], up[0]), "EW")}`;
    setText(byId("place"), `${plan.name}  ${place}`);
    setText(byId("height"), `${distance(altitude)} up, ${distance(altitude - shot.ground)} over the ground`);
    for (const [id, button] of this.#buttons) setAttribute(button, "aria-pressed", id === this.rig.following);
  }
}
