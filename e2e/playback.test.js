// The picture's playback of frames, on a made-up clock and with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Shots } from "../web/channel/shots.js";
import { length, random, sub } from "../web/channel/vec.js";

const RADIUS = 6.9e6;
const SPEED = 7600;

/** A frame in the layout of appendFrame: the eye on a circle, and a model 20 m above it. */
function frame(stamp, time, scene = 1) {
  const data = new ArrayBuffer(248 + 88);
  const angle = (SPEED / RADIUS) * time;
  const at = (radius) => [radius * Math.cos(angle), radius * Math.sin(angle), 0];
  new Uint32Array(data).set([1, 0, scene, 0, 1]);
  new Float64Array(data, 40).set([stamp, time, ...at(RADIUS), 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, -1, 1, 0, 0, 1]);
  new Uint32Array(data, 248).set([5, 1, 0, 1]);
  new Float64Array(data, 264, 3).set(at(RADIUS + 20));
  new Float32Array(data, 288).set([0, 0, 0, 1, 0, 0, 0, 1, 1, 0, ((10 * stamp) % (2 * Math.PI)) - Math.PI]);
  return data;
}

/** Plays 50 frames a second, each up to `jitter` s late, on a display of 144 Hz. */
function play(warp, jitter) {
  const shots = new Shots();
  const next = random(3);
  const seen = [];
  for (let tick = 0, due = 0, now = 0; now < 8; now += 1 / 144) {
    for (; due <= now; due = Math.max(due, ++tick / 50 + jitter * next()))
      shots.add(frame(tick / 50, (warp * tick) / 50));
    const shot = shots.sample(500 + now);
    if (now > 2) seen.push(shot);
  }
  return seen;
}

for (const warp of [1, 1000]) {
  test(`frames that come unevenly play evenly, at warp ${warp}`, () => {
    const seen = play(warp, 0.03);
    for (let i = 1; i < seen.length; i++) {
      const [before, shot] = [seen[i - 1], seen[i]];
      const pace = length(sub(shot.eye, before.eye)) / ((SPEED * warp) / 144);
      assert.ok(Math.abs(pace - 1) < 0.05, `frame ${i} went at ${pace} of the true speed`);
      assert.ok(Math.abs(length(shot.eye) - RADIUS) < 1e-6, "the eye stays on its circle");
      assert.ok(Math.abs(length(sub(shot.models[0].pos, shot.eye)) - 20) < 0.002, "the model stays 20 m off");
      const spun = shot.models[0].pose[0] - before.models[0].pose[0];
      assert.ok(Math.abs(Math.sin(spun - (10 * pace) / 144)) < 1e-3, "a rotor goes on through a whole turn");
    }
  });
}

test("nothing is interpolated across a quickload, and the last frame is held", () => {
  const shots = new Shots();
  for (const stamp of [0, 0.02]) shots.add(frame(stamp, 900 + stamp));
  shots.sample(0.02);
  shots.add(frame(0.04, 3, 2));
  assert.equal(shots.sample(0.04).time, 3);
  assert.equal(shots.sample(60).time, 3);
});
