// Feeds the flight instruments and the resource gauges.

import { airspeedIndicator } from "../instruments/airspeed.js";
import { altimeter } from "../instruments/altimeter.js";
import { HeadingTape } from "../instruments/heading.js";
import { machMeter } from "../instruments/mach.js";
import { Navball } from "../instruments/navball.js";
import { quantityGauge } from "../instruments/quantity.js";
import { verticalSpeedIndicator } from "../instruments/vertical-speed.js";
import { all, byId, setText, typed } from "../lib/dom.js";
import { fixed, measure } from "../lib/format.js";
import { wrap } from "../lib/math.js";

/** @import {Sample} from "../lib/timeline.js" */

/** Metres above the ground below which the radar altitude is shown. */
const RADAR_RANGE = 3000;
const TANKS = /** @type {HTMLCanvasElement[]} */ (all("[data-resource]"));

/** @param {string} id */
const canvas = (id) => typed(id, HTMLCanvasElement);

export class Gauges {
  static signals = [
    ...["ias", "mach", "altitude", "radarAltitude", "verticalSpeed"].map((name) => `flight.${name}`),
    ...["pitch", "roll", "heading", "surfaceSpeed", "speedMode", "gForce"].map((name) => `flight.${name}`),
    ...TANKS.flatMap(({ dataset }) => [`resource.${dataset.resource}.amount`, `resource.${dataset.resource}.max`]),
    "orbit.speed",
  ];
  #dials = Object.entries({
    "flight.ias": airspeedIndicator(canvas("airspeed")),
    "flight.mach": machMeter(canvas("mach")),
    "flight.altitude": altimeter(canvas("altimeter")),
    "flight.verticalSpeed": verticalSpeedIndicator(canvas("vertical-speed")),
  });
  #tanks = TANKS.map((tank) => ({
    name: `resource.${tank.dataset.resource}`,
    gauge: quantityGauge(tank, tank.dataset.legend ?? ""),
  }));
  #navball = new Navball(canvas("navball"));
  #heading = new HeadingTape(canvas("heading"));

  /** @param {Sample} sample */
  show(sample) {
    for (const [name, dial] of this.#dials) dial.show(sample.number(name));
    for (const { name, gauge } of this.#tanks) gauge.show(sample.percent(name));
    this.#navball.show(sample.attitude(), sample.markers());
    this.#heading.show(sample.angle("flight.heading"));
    setText(byId("pitch"), measure(sample.number("flight.pitch"), 1, "°"));
    setText(byId("roll"), measure(180 - wrap(180 - sample.angle("flight.roll"), 360), 1, "°"));

    const orbital = sample.after.signals["flight.speedMode"] === "orbit";
    const speed = sample.number(orbital ? "orbit.speed" : "flight.surfaceSpeed");
    setText(byId("speed-mode"), orbital ? "ORBIT m/s" : "SURF m/s");
    setText(byId("speed"), fixed(speed, speed < 1000 ? 1 : 0));

    const radar = sample.number("flight.radarAltitude");
    const low = radar < RADAR_RANGE;
    setText(byId("aux-name"), low ? "Radar" : "Load");
    setText(byId("aux"), low ? measure(radar, 0, " m") : measure(sample.number("flight.gForce"), 1, " g"));
  }
}
