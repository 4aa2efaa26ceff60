// A channel's picture in an element: the stream feeds the renderer, through the camera that the
// mode calls for. The element's data-picture says how it is doing.

import { element, setAttribute, setText } from "../lib/dom.js";
import { isSoftware, openGpu } from "./gpu.js";
import { drawOverlay } from "./overlay.js";
import { Pacer } from "./pacer.js";
import { QUALITIES, Renderer } from "./renderer.js";
import { Rig } from "./rig.js";
import { Shots } from "./shots.js";
import { Stream } from "./stream.js";
import { clamp } from "./vec.js";

/** @import {Camera, Effect, Mark, Note, Plan, Shot} from "./types.js" */

const MESSAGES = {
  unsupported: "This browser cannot draw the view, which needs WebGL2. Everything else works without it.",
  lost: "No connection to the channel. Trying again…",
  waiting: "Waiting for the first frame…",
  loading: "",
  settled: "",
  idle: "",
};
const UNFURNISHED = "Loading the scenery…";
/** One frame in this many is acknowledged. */
const ACK_EVERY = 4;
const MAX_PENDING = 256;
/** In s. */
const LOADING_PERIOD = 0.4;
/** After a slow frame, as shares of its time. */
const REST = 0.2;
const LOADING_REST = 1.5;

export class Picture {
  /** Whether its page has a dashboard. */
  dashboard = false;
  /** @type {(note: Note) => void} */
  onNote = () => {};
  /** @type {(shot: Shot, camera: Camera, plan: Plan) => void} */
  onFrame = () => {};

  #canvas = document.createElement("canvas");
  #overlay = document.createElement("canvas");
  #message = element("p", "picture-message");
  #shots = new Shots();
  rig = new Rig(this.#canvas);
  #stream = new Stream({
    note: (note) => this.#hear(note),
    data: (kind, data) => this.#take(kind, data),
    lost: () => this.#forget(),
  });
  /** @type {{renderer: Renderer, pacer: Pacer} | undefined} */
  #drawing;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {(Effect & {scene: number})[]} effects that the playback has not reached */
  #pending = [];
  /** @type {Set<number>} */
  #looks = new Set();
  #scene = -1;
  #aimed = 0;
  #drawn = 0;
  #sight = "";
  #wanted = false;
  #animation = 0;

  /**
   * @param {HTMLElement} root
   * @param {URLSearchParams} options quality and scale
   */
  constructor(root, options) {
    this.root = root;
    this.#overlay.hidden = true;
    this.#overlay.role = "img";
    this.#message.role = "status";
    root.classList.add("picture");
    root.prepend(this.#canvas, this.#overlay, this.#message);
    const asked = options.get("quality");
    const quality = QUALITIES[asked === "low" || asked === "high" ? asked : isSoftware() ? "low" : "high"];
    const scale = Number(options.get("scale")) > 0 ? clamp(Number(options.get("scale")), 0.1, 2) : undefined;
    const build = () => {
      this.#stream.close(); // a new renderer needs all that a new stream is sent
      const gpu = openGpu(this.#canvas, quality.antialias);
      const depth = quality === QUALITIES.low ? 1 : 3;
      this.#drawing = gpu && {
        renderer: new Renderer(gpu, quality, this.#stream.send),
        pacer: new Pacer(gpu.gl, depth, scale),
      };
      this.#say("waiting");
      this.#connect();
    };
    build();
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // so that it is restored
      this.#stream.close();
    });
    this.#canvas.addEventListener("webglcontextrestored", build);
    document.addEventListener("visibilitychange", () => this.#connect());
    new ResizeObserver(() => drawOverlay(this.#overlay, this.#marks)).observe(root);
  }

  get supported() {
    return Boolean(this.#drawing);
  }

  /**
   * A picture that is not wanted, or whose page is hidden, costs the channel nothing.
   * @param {boolean} wanted
   */
  show(wanted) {
    this.#wanted = wanted;
    this.#connect();
  }

  #connect() {
    cancelAnimationFrame(this.#animation);
    if (!this.#wanted || document.hidden) return this.#stream.close();
    // With nothing to draw on, only a dashboard is worth a stream.
    if (this.#drawing || this.dashboard) this.#stream.open();
    this.#animation = requestAnimationFrame(this.#animate);
  }

  /** @param {keyof typeof MESSAGES} status */
  #say(status) {
    const shown = this.#drawing ? status : "unsupported";
    setAttribute(this.root, "data-picture", shown);
    const early = shown === "loading" && !this.#drawing?.renderer.furnished;
    setText(this.#message, early ? UNFURNISHED : MESSAGES[shown]);
  }

  #forget() {
    this.rig.state = undefined;
    this.#shots.clear();
    [this.#pending, this.#scene] = [[], -1];
    this.#hear({ type: "forget", looks: [...this.#looks] });
    this.#hear({ type: "overlay", marks: [] });
    this.#say(this.#wanted && !document.hidden ? "lost" : "waiting");
  }

  /** @param {Note} note */
  #hear(note) {
    const renderer = this.#drawing?.renderer;
    switch (note.type) {
      case "state":
        if (note.mode !== this.rig.state?.mode) {
          this.#shots.clear();
          this.#say(note.mode === "dashboard" ? "idle" : "waiting");
        }
        if (note.mode !== "stealth") this.rig.reset();
        this.rig.state = note;
        break;
      case "world":
        this.#shots.clear();
        if (note.plan.name !== renderer?.plan?.name) this.rig.reset();
        renderer?.setWorld(note.plan, note.serial);
        break;
      case "overlay":
        this.#marks = note.marks;
        drawOverlay(this.#overlay, note.marks);
        break;
      case "effects":
        renderer?.effects.configure(note.table);
        break;
      case "begin":
        this.#pending.push(...note.effects.map((effect) => ({ ...effect, time: note.time, scene: note.scene })));
        this.#pending = this.#pending.slice(-MAX_PENDING);
        break;
      case "forget":
        for (const look of note.looks) if (this.#looks.delete(look)) renderer?.models.forget(look);
        break;
    }
    this.onNote(note);
  }

  /** @type {(kind: "frame" | "look" | "tile" | "prop", data: ArrayBuffer) => void} */
  #take(kind, data) {
    const renderer = this.#drawing?.renderer;
    if (!renderer) return;
    if (kind === "frame") {
      const frames = this.#shots.add(data);
      const camera = this.rig.camera?.eye;
      if (frames % ACK_EVERY === 0) this.#stream.send({ type: "seen", frames, camera, follow: this.rig.following });
    } else if (kind === "look") {
      const look = new Uint32Array(data, 4, 1)[0];
      this.#looks.add(look);
      renderer.models.define(look, data.slice(8));
    } else {
      renderer.addScenery(kind, data);
    }
  }

  #animate = (/** @type {number} */ milliseconds) => {
    if (!this.#drawing) return;
    this.#animation = requestAnimationFrame(this.#animate);
    const { renderer, pacer } = this.#drawing;
    const now = milliseconds / 1000;
    const shot = this.#shots.sample(now);
    const { clientWidth, clientHeight } = this.root;
    if (!shot || !renderer.plan || !clientWidth || !clientHeight) return;
    if (!pacer.ready(now, renderer.complete ? REST : LOADING_REST)) return;

    const aspect = clientWidth / clientHeight;
    const camera = this.rig.aim(renderer.plan, shot, aspect, Math.min(now - this.#aimed, 0.25), (look) =>
      renderer.models.hullOf(look),
    );
    this.#aimed = now;
    // A still scene is drawn again only for new scenery, and then sparingly.
    const { eye, forward } = camera;
    const sight = [
      shot.version,
      clientWidth,
      clientHeight,
      ...eye.map((x) => x.toFixed(3)),
      ...forward.map((x) => x.toFixed(5)),
    ].join();
    const waiting = !renderer.complete && now - this.#drawn < LOADING_PERIOD;
    if (sight === this.#sight && (renderer.settled || waiting)) return;
    [this.#sight, this.#drawn] = [sight, now];

    const density = Math.min(devicePixelRatio, 2) * pacer.scale;
    const [width, height] = [clientWidth, clientHeight].map((size) => Math.max(1, Math.round(size * density)));
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    if (shot.scene !== this.#scene) renderer.effects.reset();
    this.#scene = shot.scene;
    while (this.#pending.length && (this.#pending[0].scene < shot.scene || this.#pending[0].time <= shot.time)) {
      const [effect] = this.#pending.splice(0, 1);
      if (effect.scene === shot.scene) renderer.effects.begin(effect);
    }
    renderer.draw(shot, camera, aspect);
    pacer.drawn(now);
    this.#say(renderer.settled ? "settled" : renderer.grounded ? "loading" : "waiting");
    this.onFrame(shot, camera, renderer.plan);
  };
}
