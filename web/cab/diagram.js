// The track diagram: follows, pans and zooms, picks a vehicle, and throws switches.

import { byId, setAttribute, typed } from "../lib/dom.js";
import { button, rows } from "../lib/rows.js";
import { Camera, grain } from "./camera.js";
import { apart, between, middle, Plan } from "./plan.js";

/** @import {Pen} from "../instruments/paint.js" */
/** @import {Point, Send} from "../lib/types.js" */
/** @import {Railway, Switch, Track, Vehicle} from "./types.js" */

// Pixels.
const REACH = 20; // of a tap
const SLOP = 5; // that a tap may wander
const KEY_ROOM = 22; // between two switches' keys
const MOST_KEYS = 64;

export class Diagram {
  camera = new Camera();
  #canvas = typed("plan", HTMLCanvasElement);
  /** @type {Map<string, Track>} */
  #tracks = new Map();
  /** @type {{railway: Railway, selected: Vehicle | undefined, active: string} | undefined} */
  #shown;
  /** What was last shown, so that a yard at rest is not painted again. */
  #sight = "";
  #following = true;
  #dirty = true;
  /** When it was last animated, in seconds; 0 jumps to the vehicle. */
  #time = 0;
  #showKeys;

  /**
   * @param {Send} send
   * @param {(id: string) => void} select
   */
  constructor(send, select) {
    const camera = this.camera;
    this.#showKeys = rows(
      byId("points"),
      (/** @type {Switch} */ { id }) => id,
      (first) => {
        let now = first;
        const key = button(now.id, `Switch ${now.id}`, () => send({ [`switch.${now.id}.diverging`]: !now.diverging }));
        return [
          key,
          (point) => {
            now = point;
            const [x, y] = camera.project(point.at);
            key.style.translate = `calc(${Math.round(x)}px - 70%) ${Math.round(y) + 7}px`;
            key.title = `Switch ${point.id} lies for ${point.routes[Number(point.diverging)]}`;
            setAttribute(key, "aria-pressed", point.diverging);
          },
        ];
      },
    );
    const keys = {
      in: () => camera.zoom(1.6),
      out: () => camera.zoom(1 / 1.6),
      follow: () => this.follow(!this.#following),
      all: () => {
        this.follow(false);
        if (this.#tracks.size > 0) camera.fit([...this.#tracks.values()].flatMap(({ points }) => points));
      },
      spread: () => {
        camera.spreads = !camera.spreads;
        setAttribute(byId("plan-spread"), "aria-pressed", camera.spreads);
      },
    };
    for (const [name, press] of Object.entries(keys)) byId(`plan-${name}`).addEventListener("click", press);
    byId("diagram").addEventListener("click", () => this.#touch());
    new ResizeObserver(() => this.#touch()).observe(this.#canvas);
    this.#installGestures(select);
  }

  #touch() {
    this.#dirty = true;
  }

  /** @param {(id: string) => void} select */
  #installGestures(select) {
    const [canvas, camera] = [this.#canvas, this.camera];
    /** @type {Map<number, Point>} */
    const fingers = new Map();
    let wandered = 0;
    canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
      canvas.setPointerCapture(pointerId);
      wandered = fingers.size > 0 ? SLOP : 0;
      fingers.set(pointerId, [offsetX, offsetY]);
    });
    canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
      const from = fingers.get(pointerId);
      if (!from) return;
      /** @type {Point} */
      const to = [offsetX, offsetY];
      const other = [...fingers.values()].find((finger) => finger !== from);
      fingers.set(pointerId, to);
      wandered += apart(from, to);
      if (other) {
        camera.zoom((apart(to, other) || 1) / (apart(from, other) || 1), this.#following ? undefined : other);
      } else if (wandered >= SLOP) {
        this.follow(false);
        camera.pan(to[0] - from[0], to[1] - from[1]);
      }
      this.#touch();
    });
    canvas.addEventListener("pointercancel", ({ pointerId }) => fingers.delete(pointerId));
    canvas.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
      if (!fingers.delete(pointerId) || wandered >= SLOP) return;
      let [nearest, least] = ["", REACH];
      for (const vehicle of this.#shown?.railway.vehicles ?? []) {
        const [front, rear] = vehicle.ends.map(({ at }) => camera.project(at));
        const far = Math.min(...[0.2, 0.5, 0.8].map((share) => apart(between(front, rear, share), [offsetX, offsetY])));
        if (far < least) [nearest, least] = [vehicle.id, far];
      }
      if (nearest) select(nearest);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / 33 : event.deltaY;
      camera.zoom(1.1 ** -lines, this.#following ? undefined : [event.offsetX, event.offsetY]);
      this.#touch();
    });
  }

  /** @param {boolean} following */
  follow(following) {
    this.#following = following;
    if (following) this.camera.closeIn();
    this.#touch();
    setAttribute(byId("plan-follow"), "aria-pressed", following);
  }

  /** @type {(railway: Railway, selected: Vehicle | undefined, active: string) => void} */
  show(railway, selected, active) {
    if (railway.tracks) {
      this.#tracks = new Map(railway.tracks.map((track) => [track.id, track]));
      this.camera.turn(grain(railway.tracks));
    }
    this.#shown = { railway, selected, active };
    const sight = JSON.stringify([railway.switches, railway.vehicles, selected?.id, active]);
    if (railway.tracks || sight !== this.#sight) this.#touch();
    this.#sight = sight;
  }

  /** @param {number} now seconds */
  animate(now) {
    if (!this.#shown) return;
    const [canvas, camera, { railway, selected, active }] = [this.#canvas, this.camera, this.#shown];
    const share = this.#time ? 1 - Math.exp(-(now - this.#time) / 0.12) : 1;
    this.#time = now;
    if (this.#dirty) [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    if (this.#following && selected && apart(camera.centre, middle(selected)) * camera.scale > 0.3) {
      camera.centre = between(camera.centre, middle(selected), share);
      this.#touch();
    }
    if (!camera.settle(railway.switches, share) && !this.#dirty) return;
    this.#dirty = false;
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = /** @type {Pen} */ (canvas.getContext("2d"));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    new Plan(pen, camera).paint(this.#tracks, railway, selected, active);
    this.#showKeys(this.#reachable(railway.switches));
  }

  /**
   * The switches that are in view, and far enough apart to have a key each.
   * @param {Switch[]} switches
   */
  #reachable(switches) {
    const { width, height } = this.camera;
    /** @type {Point[]} */
    const taken = [];
    return switches.filter(({ at }) => {
      const [x, y] = this.camera.project(at);
      if (x < 0 || x > width || y < 0 || y > height || taken.length === MOST_KEYS) return false;
      return taken.every((other) => apart(other, [x, y]) >= KEY_ROOM) && taken.push([x, y]);
    });
  }
}
