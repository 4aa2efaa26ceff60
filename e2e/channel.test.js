// The picture: real channels that a real host drives, and the cockpit's own window.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertFits, openCockpit, openPage } from "./browser.js";
import { channel, serve } from "./gantry.js";

const DEGREE = Math.PI / 180;
const SMALL = { width: 200, height: 150 };
/** Software draws slowly on a busy machine. */
const PATIENT = { timeout: 120_000 };

const scenario = (name) => fileURLToPath(new URL(`testdata/${name}.cfg`, import.meta.url));

/** A UDP port that is free, as is the next one, on which channels reply. */
async function freePort() {
  const bind = async (port) => {
    const socket = createSocket("udp4").bind(port, "127.0.0.1");
    await once(socket, "listening").finally(() => setImmediate(() => socket.close()));
    return socket.address().port;
  };
  for (;;) {
    const port = await bind(0);
    if (await bind(port + 1).catch(() => 0)) return port;
  }
}

async function openPicture(t, url, options) {
  // Loading a picture needs the patience too, while other pages draw, so it comes after a blank page.
  const opened = await openPage(
    { href: "about:blank", host: url.host },
    { viewport: SMALL, outside: true, ...options },
  );
  t.after(opened.close);
  opened.page.setDefaultTimeout(PATIENT.timeout);
  await opened.page.goto(url.href);
  return opened.page;
}

const settled = (page) => page.locator('[data-picture="settled"]').waitFor();

/** What is on the screen, as a function from a column and a row to red, green and blue. */
async function pixels(page) {
  const png = [...(await page.screenshot())];
  const data = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, image.width, image.height).data.join();
  }, png);
  const values = data.split(",").map(Number);
  return (x, y) => values.slice(4 * (y * SMALL.width + x), 4 * (y * SMALL.width + x) + 3);
}

/** The next frames that a page draws. */
const watch = (page, count) =>
  page.evaluate(async (wanted) => {
    const { picture } = await import("/channel/main.js");
    const before = picture.onFrame;
    const frames = [];
    await new Promise((resolve) => {
      picture.onFrame = (shot, { eye, forward }) => {
        const models = shot.models.map(({ id, at }) => ({ id, at })).sort((a, b) => a.id - b.id);
        if (frames.push({ scene: shot.scene, time: shot.time, eye, forward, models }) === wanted) resolve();
      };
    });
    picture.onFrame = before;
    return frames;
  }, count);

const apart = (a, b) => Math.hypot(...a.map((x, i) => x - b[i]));

/** A gamepad with its left stick hard forward. */
function pushStick() {
  navigator.getGamepads = () => [{ connected: true, axes: [0, -1, 0, 0], buttons: [] }];
}

test("three channels side by side", async (t) => {
  const port = await freePort();
  const yaws = [-40, 0, 40];
  const views = yaws.map((yaw, id) => `visual.view=${id} ${yaw} 0 0 40`);
  const sets = [`viewpoint.send=local:${port}`, "visual.eye=9 0 0 0 0 9", ...views];
  const host = await serve(t, scenario("horizon"), undefined, sets);
  await host.set({ "sim.paused": true });
  await host.api("visual/sky", { hour: 12, zenith: "#ff0000" });
  const screens = await Promise.all(yaws.map((_, id) => channel(t, id, [`viewpoint.listen=local:${port}`])));
  const pages = [];
  for (const screen of screens) {
    await screen.until((s) => s.frames > 0 && s.sky.zenith === "#ff0000" && Math.round(s.view.right) === 20);
    pages.push(await openPicture(t, new URL("?scale=1", screen.url), { init: pushStick }));
  }
  await Promise.all(pages.map(settled));

  await t.test("show one horizon, where geometry puts it", async () => {
    const { eye } = await screens[1].api("channel");
    assert.ok(eye.roll > 8, `rolled by ${eye.roll}°`);
    const [pitch, roll] = [eye.pitch * DEGREE, eye.roll * DEGREE];
    const down = [-Math.sin(pitch), Math.cos(pitch) * Math.sin(roll), Math.cos(pitch) * Math.cos(roll)];
    const dip = Math.acos(600_000 / (600_000 + eye.altitude));
    const focal = SMALL.width / 2 / Math.tan(20 * DEGREE);
    const rows = [...Array(SMALL.height).keys()];
    const edges = [];
    for (const [id, page] of pages.entries()) {
      const at = await pixels(page);
      for (const x of [0, SMALL.width - 1]) {
        const drawn = rows.findIndex((y) => at(x, y)[0] < at(x, y)[1] + 40); // the first that is not red
        const expected = rows.findIndex((y) => {
          const [right, below] = [x + 0.5 - SMALL.width / 2, y + 0.5 - SMALL.height / 2];
          const [cos, sin] = [Math.cos(yaws[id] * DEGREE), Math.sin(yaws[id] * DEGREE)];
          const way = [focal * cos - right * sin, focal * sin + right * cos, below];
          return way.reduce((sum, c, i) => sum + c * down[i], 0) / Math.hypot(...way) > Math.sin(dip);
        });
        assert.ok(
          expected > 0 && Math.abs(drawn - expected) <= 1,
          `channel ${id}, column ${x}: row ${drawn}, not ${expected}`,
        );
        edges.push(drawn);
      }
    }
    assert.ok(Math.abs(edges[1] - edges[2]) <= 1 && Math.abs(edges[3] - edges[4]) <= 1, `edges at rows ${edges}`);
    assert.ok(edges[0] - edges[5] > 60, `edges at rows ${edges}`);
  });

  await t.test("an overlay is drawn on its own channel, and its text stays text", async () => {
    const text = '<img src=x onerror="document.title=1">';
    const marks = [
      { shape: "text", points: [[-1.2, 0.8]], size: 0.15, color: "#ffffff", text },
      { shape: "circle", points: [[1, -0.6]], size: 0.2, width: 0, color: "#0000ff" },
    ];
    await host.api("visual/channels/1/overlay", { marks });
    await pages[1].getByRole("img", { name: text, exact: true }).waitFor();
    const at = await pixels(pages[1]);
    assert.deepEqual(at(175, 120), [0, 0, 255]);
    const lettering = [...Array(180 * 10).keys()].filter((i) => at(10 + (i % 180), 5 + Math.floor(i / 180))[1] > 150);
    assert.ok(lettering.length > 50, `${lettering.length} pixels of text`);
    assert.equal(await pages[1].locator("img").count(), 0);
    assert.equal(await pages[0].getByRole("img").count(), 0);
  });

  await t.test("a coupled channel ignores the joystick and the keys", async () => {
    const [, page] = pages;
    await page.keyboard.down("KeyW");
    const watching = watch(page, 3);
    let done = false;
    watching.finally(() => {
      done = true;
    });
    for (let hour = 9; !done; hour = 19 - hour) await host.api("visual/sky", { hour }); // so that there is something to draw
    const { eye } = await screens[1].api("channel");
    for (const frame of await watching) assert.ok(apart(frame.eye, eye.position) < 1e-6);
    await assert.rejects(screens[1].api("channel/start", {}), /a host has started/);
  });

  await t.test("a restart brings the dashboard back", async () => {
    await host.api("visual/order", { order: "restart" });
    for (const page of pages) await page.locator("#dashboard").waitFor();
  });
});

test("started by hand, a channel flies free, follows DIS entities and ignores a host", async (t) => {
  const [port, exercise] = [await freePort(), await freePort()];
  const screen = await channel(t, 7, [`viewpoint.listen=local:${port}`, `dis.listen=127.0.0.1:${exercise}`]);
  const page = await openPicture(t, new URL("?scale=0.25", screen.url), { viewport: { width: 480, height: 400 } });
  const socket = createSocket("udp4");
  socket.send("\x07<b>nonsense</b>", exercise, "127.0.0.1", () => socket.close());
  await page.locator("#number").getByText("7").waitFor();
  await page.locator("#links").getByText(`127.0.0.1:${exercise}`).first().waitFor();
  await page.locator("#links .fault").getByText("× 1").waitFor();
  await page.getByRole("button", { name: "Start" }).click();

  const [start] = await watch(page, 1);
  await page.evaluate(pushStick);
  const { eye } = (await watch(page, 4)).at(-1);
  const ahead = start.forward.reduce((sum, c, i) => sum + c * (eye[i] - start.eye[i]), 0);
  assert.ok(ahead > 1 && ahead > 0.99 * apart(eye, start.eye), `${ahead} m ahead`);
  await page.evaluate(() => {
    navigator.getGamepads = () => [];
  });

  await serve(t, "cruise", undefined, [`viewpoint.send=local:${port}`, `dis.send=127.0.0.1:${exercise}`]);
  await page.locator("#entities").getByText("Gull").click();
  await page.locator('#entities [aria-pressed="true"]').waitFor();
  // The camera jumps once the model's mesh has come, by which it sets its distance.
  const beside = ({ models }) => models.length === 1 && Math.hypot(...models[0].at) < 100;
  for (let left = 50; left > 0 && !beside((await watch(page, 1))[0]); ) left--;
  for (const frame of await watch(page, 3)) assert.ok(beside(frame), JSON.stringify(frame.models));
  const heard = async () => (await screen.api("links")).find((link) => link.name === "viewpoint").packetsIn;
  while ((await heard()) < 2) await watch(page, 1);
  const summary = await screen.api("channel");
  assert.deepEqual([summary.mode, summary.frames, summary.models[0].remote], ["stealth", 0, true]);

  await page.getByRole("button", { name: "Back to the dashboard" }).click();
  await screen.until((s) => s.mode === "coupled");
});

test("nothing shakes in orbit, through warp, a pause and a quickload", async (t) => {
  const host = await serve(t, scenario("formation"), undefined, ["save.quick=off"]);
  const page = await openPicture(t, new URL("/channel?camera=window&scale=0.5", host.url));
  await host.set({ "sim.quicksave": true });
  const steady = (frames, what) => {
    for (const [i, frame] of frames.entries()) {
      const before = frames[i - 1];
      if (before?.scene !== frame.scene) continue;
      const passed = frame.time - before.time;
      // A circular orbit's speed, less that of the ground's frame at its height.
      const speed = Math.sqrt(3.986004418e14 / 6.9e6) - 6.9e6 * 7.292115e-5;
      const off = apart(frame.eye, before.eye) - speed * passed;
      assert.ok(passed >= 0 && Math.abs(off) <= 0.002 * speed * passed + 1e-3, `${what}: ${off} m off in ${passed} s`);
      for (const [j, { at }] of frame.models.entries()) {
        // The probes keep their attitude in space, so they turn about each other once an orbit.
        const moved = apart(at, before.models[j].at);
        assert.ok(moved <= 0.001 + 0.03 * passed, `${what}: model ${j} moved ${moved} m in ${passed} s`);
      }
    }
    assert.ok(frames.at(-1).time > frames[0].time && frames[0].models.length === 2, what);
  };
  steady(await watch(page, 15), "real time");
  await host.set({ "sim.warp": 20 });
  steady(await watch(page, 10), "warp");
  await host.set({ "sim.paused": true });
  await settled(page);
  await host.set({ "sim.paused": false });
  const [before] = await watch(page, 1);
  await host.set({ "sim.quickload": true });
  await host.set({ "sim.paused": false });
  while ((await watch(page, 1))[0].scene === before.scene);
  steady(await watch(page, 10), "after a quickload");
});

test("a picture is not shown before it has any ground", async (t) => {
  const host = await serve(t, scenario("formation"));
  const init = () => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      if (!String(data).includes('"tile"')) return send.call(this, data);
      // Tiles are asked for while the first frame is drawn, and its status is set in the same task.
      queueMicrotask(() => (globalThis.firstStatus ??= document.querySelector(".picture").dataset.picture));
    };
  };
  const page = await openPicture(t, new URL("/channel?scale=0.1", host.url), { init });
  const status = await page.waitForFunction(() => globalThis.firstStatus);
  assert.equal(await status.jsonValue(), "waiting");
});

test("a picture says that it is loading until its track and ground have come", async (t) => {
  const host = await serve(t, "freight");
  await host.set({ "sim.paused": true });
  const init = () => {
    const { send } = WebSocket.prototype;
    const held = [];
    WebSocket.prototype.send = function (data) {
      if (String(data).includes('"prop"')) held.push(() => send.call(this, data));
      else send.call(this, data);
    };
    globalThis.release = () => {
      WebSocket.prototype.send = send;
      for (const go of held) go();
    };
  };
  const page = await openPicture(t, new URL("/channel?scale=0.1", host.url), { init });
  const notice = page.getByText("Loading the scenery");
  await notice.waitFor();
  await page.evaluate(() => globalThis.release());
  await notice.waitFor({ state: "hidden" });
});

test("the cockpit's window costs nothing once it is hidden", async (t) => {
  const host = await serve(t, scenario("formation"));
  await host.set({ "sim.paused": true });
  const watchers = async () => (await host.api("channel")).pages;
  assert.equal((await host.api("channel")).frames, 0);
  const { page, close } = await openCockpit(new URL("?scale=0.2", host.url), { outside: true });
  t.after(close);
  await page.locator('#window[data-picture="loading"], #window[data-picture="settled"]').waitFor(PATIENT);
  await page.locator('#cameras [aria-pressed="true"]').getByText("chase").waitFor();
  assert.equal(await watchers(), 1);
  await page.locator("#window-toggle").click();
  while (await watchers());
  await page.reload();
  await page.locator('body[data-window="hidden"][data-link="live"]').waitFor();
  assert.equal(await watchers(), 0);
});

test("without WebGL2 the window says so, and both panels fit round it", async (t) => {
  const host = await serve(t, "runway");
  const init = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
    };
  };
  const { page, close } = await openCockpit(host.url, { outside: true, init });
  t.after(close);
  await page.locator("#window").getByText("needs WebGL2").waitFor();
  await page.locator('body[data-view="six-pack"]').waitFor();
  await assertFits(page);
  await page.locator("#view").click();
  await assertFits(page);
  assert.equal((await host.api("channel")).pages, 0);
});
