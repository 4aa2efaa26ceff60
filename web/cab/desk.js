// The driver's desk: dials, levers, keys and the autopilot. The plain switches and the lamps are
// worked with the other panels', by their data-toggle and data-lamp.

import { Setting } from "../cockpit/setting.js";
import { FACES, railDial } from "../instruments/rail.js";
import { all, byId, setAttribute, setText, typed } from "../lib/dom.js";
import { distance, measure } from "../lib/format.js";
import { number, steps } from "../lib/math.js";
import { Lever } from "./lever.js";
import { BAR } from "./types.js";

/** @import {Sample} from "../lib/timeline.js" */
/** @import {Send, Signals} from "../lib/types.js" */
/** @import {Gate} from "./lever.js" */

const KMH = 1 / 3.6; // m/s
const BRAKE_PLACES = ["Cut off", "Fill", "Run", "4.6", "4.2", "3.8", "3.4", "2.8", "Emergency"];
const DIRECTIONS = ["Back", "Off", "Fwd"];
const BRAKE_MODES = ["passenger", "goods", "rapid"];
const HELD = all("[data-hold]").map((button) => ({ button, name: button.dataset.hold ?? "" }));

/** @satisfies {Record<string, Gate>} */
const GATES = {
  controller: {
    signal: "cab.controller",
    label: "Controller",
    most: (s) => number(s["train.notches"]),
    marks: (s) => [
      [0, "Off"],
      [number(s["train.seriesNotches"]), "Series"],
      [number(s["train.notches"]), "Parallel"],
    ],
  },
  shunt: {
    signal: "cab.shunt",
    label: "Shunt",
    most: (s) => number(s["train.shuntNotches"]),
    marks: (s) => {
      const most = number(s["train.shuntNotches"]) || 0;
      return (most > 12 ? [0, most] : steps(0, most, 1)).map((notch) => [notch, String(notch)]);
    },
  },
  reverser: {
    signal: "cab.reverser",
    label: "Reverser",
    least: -1,
    most: () => 1,
    marks: () => DIRECTIONS.map((word, i) => [i - 1, word[0].replace("O", "0")]),
    words: (notch) => DIRECTIONS[notch + 1],
  },
  trainBrake: {
    signal: "cab.trainBrake",
    label: "Train brake",
    size: 1 / 8,
    pulled: true,
    most: () => 8,
    marks: () => BRAKE_PLACES.map((word, i) => [i, word]),
    words: (notch) => BRAKE_PLACES[notch].replace(/\d$/, "$& bar"),
  },
  localBrake: {
    signal: "cab.localBrake",
    label: "Local",
    size: 1 / 5,
    pulled: true,
    most: () => 5,
    marks: () => steps(0, 5, 1).map((notch) => [notch, ["Off", "", "", "", "", "Full"][notch]]),
    words: (notch) => `${20 * notch}%`,
  },
};

export class Desk {
  static signals = [
    ...Object.values(GATES).map(({ signal }) => signal),
    ...HELD.map(({ name }) => name),
    ...["notches", "seriesNotches", "shuntNotches", "wheelSpeed", "brakePipe", "mainReservoir", "brakeCylinder"]
      .concat(["current1", "current2", "voltage", "vehicles", "length", "mass", "grade", "tailPipe", "alerterBuzzer"])
      .concat(["tractiveEffort", "auxiliaryReservoir"])
      .map((name) => `train.${name}`),
    ...["cab.brakeMode", "pilot.speed", "control.pilot"],
  ];
  /** @type {Signals} */
  #signals = {};
  /** @type {Map<string, string>} the keys that are down, and the vehicle on which each went down */
  #held = new Map();
  #vessel = "";
  #dials = Object.fromEntries(
    Object.entries(FACES).map(([name, face]) => [name, railDial(typed(`cab-${name}`, HTMLCanvasElement), face)]),
  );
  #target;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.levers = Object.fromEntries(
      Object.entries(GATES).map(([name, gate]) => [
        name,
        new Lever(byId(name.endsWith("Brake") ? "cab-brakes" : "cab-power"), gate, send),
      ]),
    );
    const scale = { signal: "pilot.speed", label: "Speed", unit: "km/h", size: KMH, step: 5, max: 300 };
    this.#target = new Setting(byId("cab-target"), scale, send);
    for (const key of all("[data-fire]")) key.addEventListener("click", () => this.fire(key.dataset.fire ?? ""));
    for (const { button, name } of HELD) {
      button.addEventListener("pointerdown", (event) => event.button === 0 && this.hold(name, true));
      button.addEventListener("keydown", ({ key }) => (key === " " || key === "Enter") && this.hold(name, true));
      button.addEventListener("contextmenu", (event) => event.preventDefault());
      for (const type of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"]) {
        button.addEventListener(type, () => this.hold(name, false));
      }
    }
    byId("cab-pilot").addEventListener("click", () => this.togglePilot());
    byId("cab-mode").addEventListener("click", () => {
      const next = BRAKE_MODES.indexOf(String(this.#signals["cab.brakeMode"])) + 1;
      send({ "cab.brakeMode": BRAKE_MODES[next % BRAKE_MODES.length] });
    });
  }

  /** It is false on a wagon. */
  get hasCab() {
    return typeof this.#signals["cab.controller"] === "number";
  }

  get #piloted() {
    return this.#signals["control.pilot"] === "driver";
  }

  /** @param {string} event */
  fire(event) {
    this.#send({ [event]: true });
  }

  /** @type {(name: string, down: boolean) => void} */
  hold(name, down) {
    const vessel = this.#held.get(name);
    if (down === (vessel !== undefined)) return;
    if (down) this.#held.set(name, this.#vessel);
    else this.#held.delete(name);
    this.#send({ [name]: down }, vessel ?? this.#vessel);
  }

  togglePilot() {
    // The speed goes with it, or engaging would take the present speed in place of the one on show.
    const speed = number(this.#signals["pilot.speed"]) || 0;
    this.#send(this.#piloted ? { "control.pilot": "none" } : { "control.pilot": "driver", "pilot.speed": speed });
  }

  release() {
    for (const name of [...this.#held.keys()]) this.hold(name, false);
    for (const lever of Object.values(this.levers)) lever.release();
  }

  /** @type {(vessel: string, signals: Signals) => void} */
  show(vessel, signals) {
    this.#vessel = vessel;
    this.#signals = signals;
    setAttribute(document.body, "data-cab", this.hasCab);
    for (const lever of Object.values(this.levers)) lever.show(signals);
    for (const { button, name } of HELD) setAttribute(button, "aria-pressed", signals[name] === true);
    this.#target.show(signals);
    setAttribute(byId("cab-pilot"), "aria-pressed", this.#piloted);
    setAttribute(byId("cab-alerter"), "data-urgent", signals["train.alerterBuzzer"] === true);
    setText(byId("cab-mode"), `${signals["cab.brakeMode"] ?? "No"} brake`);
    /** @param {string} name */
    const read = (name) => number(signals[`train.${name}`]);
    const figures = {
      vehicles: `${read("vehicles") || 0} · ${distance(read("length"))}`,
      mass: measure(read("mass") / 1000, 0, " t"),
      grade: measure(read("grade") * 1000, 1, " ‰"),
      tail: measure(read("tailPipe") / BAR, 1, " bar"),
      effort: measure(read("tractiveEffort") / 1000, 0, " kN"),
      auxiliary: measure(read("auxiliaryReservoir") / BAR, 1, " bar"),
    };
    for (const [name, text] of Object.entries(figures)) setText(byId(`cab-${name}`), text);
  }

  /** @param {Sample} sample */
  animate(sample) {
    /** @param {string} name */
    const read = (name) => sample.number(`train.${name}`);
    const { speed, pipe, cylinder, current, voltage } = this.#dials;
    speed.show(Math.abs(read("wheelSpeed")) / KMH, this.#piloted ? sample.number("pilot.speed") / KMH : Number.NaN);
    pipe.show(read("brakePipe") / BAR, read("mainReservoir") / BAR);
    cylinder.show(read("brakeCylinder") / BAR);
    current.show(Math.abs(read("current1")), Math.abs(read("current2")));
    voltage.show(read("voltage") / 1000);
  }
}
