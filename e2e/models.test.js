// Models and effects: the page's arithmetic, Khronos's verdict on the project's glTF files, and a
// real channel's picture of an entity.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import validator from "gltf-validator";
import { drawPuffs, Puffs } from "../web/channel/effects/puffs.js";
import { STYLES, seeded, stream } from "../web/channel/effects/styles.js";
import { Trails } from "../web/channel/effects/trails.js";
import { BONE, ease, poseBones } from "../web/channel/models/bones.js";
import { flameOf } from "../web/channel/models/plumes.js";
import { openPage } from "./browser.js";
import { channel } from "./gantry.js";

const inProject = (path) => new URL(`../${path}`, import.meta.url);
const AXES = new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1]);

test("the project's glTF files are valid", async () => {
  const squares = ["gltf", "glb"].map((type) => `internal/wire/gltf/testdata/square.${type}`);
  for (const file of ["examples/models/crane.gltf", ...squares].map(inProject)) {
    const externalResourceFunction = async (uri) => new Uint8Array(await readFile(new URL(uri, file)));
    const { issues } = await validator.validateBytes(new Uint8Array(await readFile(file)), {
      externalResourceFunction,
    });
    assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));
  }
});

test("bones carry a point where they should", () => {
  const bone = (parent, op, pivot, axis) => ({ parent, op, pivot, axis, ease: 0 });
  const bones = [
    bone(0, "still", [0, 0, 0], [0, 0, 0]),
    bone(0, "turn", [1, 0, 0], [0, 0, 1]),
    bone(1, "slide", [0, 0, 0], [4, 0, 0]),
    bone(0, "grow", [1, 0, 0], [0, 0, 0]),
    bone(0, "stretch", [0, 0, 0], [1, 0, 0]),
    bone(0, "spread", [0, 0, 0], [1, 0, 0]),
    bone(0, "spin", [0, 0, 0], [0, Math.PI, 0]),
  ];
  const out = new Float32Array(BONE * bones.length);
  poseBones(out, 0, bones, { at: [0, 0, 10], axes: AXES }, [Math.PI / 2, 0.5, 0.5, 0.5, 0.5, 1], 0, 0.5);
  const carried = bones.map((_, i) =>
    [0, 4, 8].map((row) => {
      const [x, y, , w] = out.subarray(BONE * i + row);
      return Math.round(1000 * (3 * x + 2 * y + w)) / 1000 + 0;
    }),
  );
  assert.deepEqual(carried.map(String), ["3,2,10", "-1,2,10", "-1,4,10", "2,1,10", "1.5,2,10", "3,1,10", "0,2,7"]);
});

test("what would jump is eased, and the rest follows at once", () => {
  const shown = new Float32Array(2);
  const step = (seconds) => [ease(shown, new Float32Array([1, 1]), [{}, { ease: 2 }, { ease: 0 }], seconds), ...shown];
  assert.deepEqual(step(0.5), [false, 0.25, 1]);
  assert.deepEqual(step(2), [true, 1, 1]);
});

test("a plume follows the throttle, widens in vacuum, and stays inside its model's radius", () => {
  const plume = { fuel: "liquid", radius: 1 };
  assert.equal(flameOf(plume, 0, 1).strength, 0);
  assert.ok(flameOf(plume, 0.25, 1).long < 0.7 * flameOf(plume, 1, 1).long);
  assert.ok(flameOf(plume, 1, 0).wide > 4 * flameOf(plume, 1, 1).wide);
  for (const fuel of ["liquid", "solid", "jet", "gas"]) {
    const { long, wide } = flameOf({ fuel, radius: 1 }, 1, 0);
    assert.ok(Math.hypot(1.04 * long, 1.5 * wide) < 50, fuel); // plumeReach, in internal/mesh
  }
});

test("smoke is the same at any frame rate", () => {
  const made = (fps) => {
    const puffs = [];
    for (let i = 0; i < 2 * fps; i++)
      stream(4, i / fps, (i + 1) / fps, 7, (born, random) => puffs.push([born, random()]));
    return puffs;
  };
  assert.equal(made(60).length, 8);
  assert.deepEqual(made(60), made(1));
});

test("a rocket leaves a trail in air and none in vacuum", () => {
  const plumes = [{ bone: 1, at: [0, 0, 0], way: [-1, 0, 0], radius: 0.5, fuel: "solid" }];
  const left = (air) => {
    const puffs = new Puffs(100);
    const trails = new Trails(new Map([[1, { header: { plumes, size: 5 } }]]), puffs);
    for (let time = 0; time <= 2; time += 1 / 64) {
      const pos = [6e5 + 100 * time, 0, 0];
      const model = { id: 1, look: 1, pos, at: [0, 50, 0], vel: [100, 0, 0], axes: AXES, pose: [1], appearance: 0 };
      trails.update({ time, air, eye: pos, models: [model] }, time - 1 / 64);
    }
    return puffs.alive(2).reduce((sum, { reach }) => sum + reach[0], 0);
  };
  assert.ok(left(1) > 190 && left(1) <= 200, `${left(1)} m of trail behind a flight of 200 m`);
  assert.equal(left(0), 0);
});

test("a barrage is bounded in number and in the screen that it covers", () => {
  const puffs = new Puffs(500);
  for (let i = 0; i < 200; i++) {
    const burst = { pos: [6e5, 0, 0], born: 0, size: 16, time: 7, color: 0, random: seeded(i) };
    for (const puff of STYLES.explosion.once(burst)) puffs.add(puff);
  }
  const drawn = (distance) => {
    let count = 0;
    drawPuffs(puffs.alive(0.1), { eye: [6e5, distance, 0], time: 0.1, pixel: 1e-4 }, { blob: () => count++ });
    return count;
  };
  assert.equal(drawn(500), 500);
  assert.ok(drawn(10) > 0 && drawn(10) < 400, `${drawn(10)} puffs from close by`);
});

/** An Entity State PDU for a land vehicle that stands upright, 100 km over Kerbin, with its turret at an azimuth. */
function entityState(category, appearance, azimuth) {
  const pdu = Buffer.alloc(160);
  pdu.set([6, 1, 1, 1, 0, 0, 0, 0, 0, 160, 0, 0, 0, 9, 0, 9, 0, 1, 1, 1, 1, 1, 0, 0, category]);
  pdu.writeDoubleBE(700_000, 48);
  pdu.writeFloatBE(Math.PI / 2, 72);
  pdu.writeFloatBE(-Math.PI / 2, 80);
  pdu.writeUInt32BE(appearance, 84);
  pdu[88] = 1;
  pdu.writeUInt32BE(4096 + 11, 148);
  pdu.writeFloatBE(azimuth, 152);
  return pdu;
}

/** Runs in the page: follows the entity, and after each frame finds the pixels of the crane's yellow. */
async function watch() {
  const { picture } = await import("/channel/main.js");
  const copy = new OffscreenCanvas(160, 120).getContext("2d", { willReadFrequently: true });
  picture.onFrame = ({ models }) => {
    picture.rig.following = models[0]?.id ?? 0;
    copy.drawImage(document.querySelector("canvas"), 0, 0, 160, 120);
    const { data } = copy.getImageData(0, 0, 160, 120);
    const seen = { yellow: 0, left: 160, right: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [red, green, blue] = data.subarray(i);
      if (red < 140 || red <= green || green < 1.5 * blue) continue;
      seen.yellow++;
      [seen.left, seen.right] = [Math.min(seen.left, (i / 4) % 160), Math.max(seen.right, (i / 4) % 160)];
    }
    window.seen = seen;
  };
}

test("a channel draws a glTF model by its map, turns its turret, and chars it", async (t) => {
  const models = fileURLToPath(inProject("examples/models"));
  const { url, api } = await channel(t, 0, [
    `channel.models=${models}`,
    "viewpoint.listen=off",
    "dis.listen=127.0.0.1:0",
  ]);
  await api("channel/start", {});
  const [, port] = /:(\d+)/.exec((await api("links")).find(({ name }) => name === "dis").address);
  let pdu = entityState(3, 0, 0);
  const socket = createSocket("udp4");
  const heartbeat = setInterval(() => socket.send(pdu, Number(port), "127.0.0.1"), 100);
  t.after(() => {
    clearInterval(heartbeat);
    socket.close();
  });

  const { page, close } = await openPage(new URL("?scale=1", url), { viewport: { width: 160, height: 120 } });
  await page.evaluate(watch);
  const until = async (passes, argument) => {
    await page.waitForFunction(passes, argument, { timeout: 90_000, polling: 100 });
    return page.evaluate(() => window.seen);
  };
  const ahead = await until(() => window.seen?.yellow > 500);
  pdu = entityState(3, 0, -2);
  await until((was) => window.seen.left < was - 15, ahead.left);
  pdu = entityState(3, 3 << 3, -2);
  await until((was) => window.seen.yellow < was / 10, ahead.yellow);
  await close();
});
