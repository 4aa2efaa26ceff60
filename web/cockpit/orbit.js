// The figures under the orbit map. Those that mean nothing in the present situation are left blank.

import { byId, setText } from "../lib/dom.js";
import { BLANK, distance, duration, fixed, measure } from "../lib/format.js";
import { number } from "../lib/math.js";

/** @import {Signals} from "../lib/types.js" */

export const ORBIT_SIGNALS = [
  ...["body", "apoapsis", "periapsis", "timeToApoapsis", "timeToPeriapsis"].map((name) => `orbit.${name}`),
  ...["orbit.inclination", "orbit.eccentricity", "orbit.period", "vessel.situation"],
];

/**
 * @param {Signals} signals
 * @returns {Record<string, string>} text by element id
 */
export function orbitReadouts(signals) {
  const situation = signals["vessel.situation"];
  const aloft = situation && !["prelaunch", "landed", "destroyed"].includes(String(situation));
  /** @param {string} name */
  const read = (name) => (aloft ? number(signals[`orbit.${name}`]) : Number.NaN);
  const escaping = situation === "escaping";
  const clear = read("periapsis") > 0;
  const closed = clear && !escaping;
  return {
    "orbit-body": String(signals["orbit.body"] ?? ""),
    apoapsis: escaping ? "Escape" : distance(read("apoapsis")),
    periapsis: distance(read("periapsis")),
    "to-apoapsis": escaping ? BLANK : duration(read("timeToApoapsis")),
    "to-periapsis": clear ? duration(read("timeToPeriapsis")) : BLANK,
    inclination: measure(read("inclination"), 1, "°"),
    "shape-name": closed ? "Period" : "Eccentricity",
    shape: closed ? duration(read("period")) : fixed(read("eccentricity"), 3),
  };
}

/** @param {Signals} signals */
export function showOrbit(signals) {
  for (const [id, text] of Object.entries(orbitReadouts(signals))) setText(byId(id), text);
}
