// The page's arithmetic, against answers worked by hand. It needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { orbitReadouts } from "../web/cockpit/orbit.js";
import { stepped } from "../web/cockpit/setting.js";
import { Axes } from "../web/input/axes.js";
import { altimeterRange } from "../web/instruments/altimeter.js";
import { clock, distance, duration, fixed } from "../web/lib/format.js";
import { attitude, axes, slerp, tilt } from "../web/lib/rotation.js";
import { DELAY, Timeline } from "../web/lib/timeline.js";

function near(got, want) {
  assert.ok(Math.hypot(...want.map((x, i) => x - got[i])) < 1e-9, `got ${got}; want ${want}`);
}

test("heading east with the right wing down, the floor faces north", () => {
  const { forward, right, down } = axes(attitude(0, 90, 90));
  near([...forward, ...right, ...down], [0, 1, 0, 0, 0, 1, 1, 0, 0]);
});

test("a loop passes through the zenith without a spin", () => {
  const { forward, right } = axes(slerp(attitude(89, 0, 90), attitude(89, 180, 270), 0.5));
  near([...forward, ...right], [0, 0, -1, -1, 0, 0]);
});

test("the timeline ignores jitter, turns the short way and never runs ahead", () => {
  const timeline = new Timeline();
  const add = (clock, arrival, height, heading, vessel = "a") =>
    timeline.add({ clock, vessel, signals: { height, heading } }, arrival);
  add(1, 101, 10, 350);
  add(2, 102.4, 20, 10);
  const between = timeline.sample(101.25 + DELAY);
  near([between.number("height"), between.angle("heading")], [12.5, 355]);
  assert.equal(timeline.sample(500).number("height"), 20);
  add(3, 103, 9000, 0, "b");
  assert.equal(timeline.sample(102.5 + DELAY).number("height"), 9000);
});

test("the timeline does not sweep the needles back through a revert", () => {
  const timeline = new Timeline();
  timeline.add({ clock: 1, time: 90, vessel: "a", signals: { height: 900 } }, 1);
  timeline.add({ clock: 2, time: 0, vessel: "a", signals: { height: 70 } }, 2);
  assert.equal(timeline.sample(1.5 + DELAY).number("height"), 70);
});

test("past the top of a loop the aeroplane is upside down", () => {
  const { pitch, roll } = tilt(attitude(110, 0, 90));
  near([pitch, Math.abs(roll)], [70, 180]);
  near(Object.values(tilt(attitude(-12, -35, 200))), [-12, -35]);
});

test("a setting steps to round numbers, within its range or round the compass", () => {
  const height = { step: 100, max: 60_000 };
  assert.deepEqual(
    [stepped(height, 4921, 1), stepped(height, 4921, -1), stepped(height, 4900, -1)],
    [5000, 4900, 4800],
  );
  assert.deepEqual([stepped(height, 0, -1), stepped(height, 60_000, 1)], [0, 60_000]);
  const compass = { step: 5, max: 360, circular: true };
  assert.deepEqual([stepped(compass, 357, 1), stepped(compass, 0, -1)], [0, 355]);
});

test("axes are summed, and sent only when they change", () => {
  const sent = [];
  const mixer = new Axes(
    (controls) => sent.push(controls),
    () => 0.5,
  );
  mixer.set("pad", { "control.pitch": 0, "control.throttle": 0 });
  mixer.flush(1);
  mixer.set("pad", { "control.pitch": 0.5, "control.throttle": -1 });
  mixer.set("keys", { "control.pitch": 1 });
  mixer.flush(0.5);
  mixer.flush(0.25);
  mixer.release();
  mixer.release();
  assert.deepEqual(sent, [
    { "control.pitch": 1, "control.throttle": 0.2 },
    { "control.throttle": 0.05 },
    { "control.pitch": 0 },
  ]);
});

test("the altimeter changes range", () => {
  for (const [metres, count, unit, numeral] of [
    [0, 0, "m", 100],
    [9999, 9999, "m", 100],
    [10_000, 10_000, "m", 1000],
    [999_999, 999_999, "m", 10_000],
    [12e6, 12_000, "km", 1e6],
    [13e9, 13_000, "Mm", 1e9],
    [-250, 250, "m", 100],
  ]) {
    assert.deepEqual(altimeterRange(metres), { count, unit, numeral });
  }
});

test("numbers are printed as instruments do", () => {
  assert.deepEqual([fixed(-0.04, 1), fixed(Number.NaN), fixed(-2.5, 1)], ["0.0", "—", "−2.5"]);
  assert.deepEqual([950, -560_040, 2.5e6, 12e6].map(distance), ["950 m", "−560.0 km", "2500 km", "12.0 Mm"]);
  assert.deepEqual([59.6, 3725, 93_600].map(duration), ["1m 00s", "1h 02m", "1d 02h"]);
  assert.deepEqual([59.9, 90_061].map(clock), ["00:00:59", "1d 01:01:01"]);
});

test("the orbit's figures suit the situation", () => {
  const shown = (situation, apoapsis, periapsis) => {
    const r = orbitReadouts({
      "vessel.situation": situation,
      "orbit.apoapsis": apoapsis,
      "orbit.periapsis": periapsis,
      "orbit.timeToPeriapsis": 30,
      "orbit.eccentricity": 0.5,
      "orbit.period": 1800,
    });
    return [r.apoapsis, r.periapsis, r["to-periapsis"], r.shape];
  };
  assert.deepEqual(shown("prelaunch", 80, -598e3), ["—", "—", "—", "—"]);
  assert.deepEqual(shown("suborbital", 80e3, -300e3), ["80.0 km", "−300.0 km", "—", "0.500"]);
  assert.deepEqual(shown("orbiting", 80e3, 75e3), ["80.0 km", "75.0 km", "30s", "30m 00s"]);
  assert.deepEqual(shown("escaping", null, 75e3), ["Escape", "75.0 km", "30s", "0.500"]);
});
