// Feeds the six-pack, and the gauge and figures beside it, in pilots' units.

import { quantityGauge } from "../instruments/quantity.js";
import { knotsIndicator } from "../instruments/six-airspeed.js";
import { threeHandAltimeter } from "../instruments/six-altimeter.js";
import { attitudeIndicator } from "../instruments/six-attitude.js";
import { climbIndicator } from "../instruments/six-climb.js";
import { headingIndicator } from "../instruments/six-heading.js";
import { turnCoordinator } from "../instruments/six-turn.js";
import { byId, setText, typed } from "../lib/dom.js";
import { BLANK, bearing, fixed, measure } from "../lib/format.js";
import { number, wrap } from "../lib/math.js";
import { tilt } from "../lib/rotation.js";
import { FOOT, FOOT_A_MINUTE, KNOT } from "../lib/units.js";

/** @import {Sample} from "../lib/timeline.js" */

/** Feet above the ground below which the radar altitude is shown. */
const RADAR_RANGE = 2500;
/** Knots below which the angle of attack tells of the wind, not the wing. */
const VANE_SPEED = 20;

/** @param {string} id */
const canvas = (id) => typed(id, HTMLCanvasElement);

export class SixPack {
  static signals = [
    ...["ias", "altitude", "radarAltitude", "verticalSpeed", "pitch", "roll", "heading"].map((n) => `flight.${n}`),
    ...["turnRate", "slip", "surfaceSpeed", "mach", "angleOfAttack", "gForce"].map((n) => `flight.${n}`),
    ...["resource.LiquidFuel.amount", "resource.LiquidFuel.max", "vessel.thrust", "vessel.mass"],
    ...["pilot.heading", "wind.speed", "wind.direction"],
  ];
  #airspeed = knotsIndicator(canvas("six-airspeed"));
  #attitude = attitudeIndicator(canvas("six-attitude"));
  #altimeter = threeHandAltimeter(canvas("six-altimeter"));
  #turn = turnCoordinator(canvas("six-turn"));
  #heading = headingIndicator(canvas("six-heading"));
  #climb = climbIndicator(canvas("six-climb"));
  #fuel = quantityGauge(canvas("fuel"), "FUEL");

  /** @param {Sample} sample */
  show(sample) {
    const knots = sample.number("flight.ias") / KNOT;
    const heading = wrap(sample.angle("flight.heading"), 360);
    const { pitch, roll } = tilt(sample.attitude());
    this.#airspeed.show(knots);
    this.#attitude.show(Number.isNaN(heading) ? Number.NaN : pitch, roll);
    this.#altimeter.show(sample.number("flight.altitude") / FOOT);
    this.#turn.show(sample.number("flight.turnRate"), sample.number("flight.slip"));
    this.#heading.show(heading, number(sample.after.signals["pilot.heading"]));
    this.#climb.show(sample.number("flight.verticalSpeed") / FOOT_A_MINUTE);
    this.#fuel.show(sample.percent("resource.LiquidFuel"));

    const radar = sample.number("flight.radarAltitude") / FOOT;
    const wind = sample.number("wind.speed") / KNOT;
    const overGround = sample.number("flight.surfaceSpeed") ** 2 - sample.number("flight.verticalSpeed") ** 2;
    for (const [id, text] of Object.entries({
      radar: radar < RADAR_RANGE ? measure(radar, 0, " ft") : BLANK,
      "ground-speed": measure(Math.sqrt(Math.max(0, overGround)) / KNOT, 0, " kt"),
      wind: wind < 0.5 ? "Calm" : `${bearing(sample.angle("wind.direction"))} ${measure(wind, 0, " kt")}`,
      alpha: knots > VANE_SPEED ? measure(sample.angle("flight.angleOfAttack"), 1, "°") : BLANK,
      load: measure(sample.number("flight.gForce"), 1, " g"),
      "mach-number": fixed(sample.number("flight.mach"), 2),
      thrust: measure(sample.number("vessel.thrust") / 1000, 1, " kN"),
      weight: measure(sample.number("vessel.mass") / 1000, 2, " t"),
    })) {
      setText(byId(id), text);
    }
  }
}
