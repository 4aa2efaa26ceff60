// The driver's desk, the track diagram and the strip, against the real program.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, pointOn, reads } from "./browser.js";
import { joinWorld, serve } from "./gantry.js";
import { openSlowly } from "./slowly.js";

const key = (page, name) => page.getByRole("button", { name, exact: true });
const lit = (page, name, pressed = true) => page.getByRole("button", { name, exact: true, pressed }).waitFor();
const notice = (page, words) => page.locator("#notice").getByText(words).waitFor();

/** Waits until the railway has been read five times running with no painting of the diagram. */
async function diagramRests(page) {
  await page.evaluate(() => {
    const [plan, { fetch }] = [document.getElementById("plan"), globalThis];
    const pen = plan.getContext("2d");
    plan.getContext = () => {
      globalThis.readings = 0;
      return pen;
    };
    globalThis.readings = 0;
    globalThis.fetch = (path, options) => {
      if (path.includes("railway")) requestAnimationFrame(() => globalThis.readings++);
      return fetch(path, options);
    };
  });
  await page.waitForFunction(() => globalThis.readings >= 5, undefined, { polling: 100 });
}

test("wagons are fetched from one siding and left in another", async (t) => {
  const gantry = await serve(t, "shunting");
  const { page, close } = await openSlowly(gantry.url);
  // Only the clock is worked from outside the page.
  const run = async (warp, passes) => {
    await gantry.set({ "sim.warp": warp, "sim.paused": false });
    await gantry.until(passes);
    await gantry.set({ "sim.paused": true });
  };
  const aim = async (kmh) => {
    await page.getByLabel("Speed, km/h").and(page.locator("input")).fill(String(kmh));
    await page.keyboard.press("Enter");
    await gantry.until((s) => Math.abs(s["pilot.speed"] * 3.6 - kmh) < 0.01);
  };
  const setOff = async (reverser) => {
    const { x, y } = await pointOn(page, '[aria-label="Reverser"]', 0.3, reverser > 0 ? 0.05 : 0.95);
    await page.mouse.click(x, y);
    await gantry.until((s) => s["cab.reverser"] === reverser && s["control.pilot"] === "none");
    await lit(page, "Autopilot", false);
    await key(page, "Autopilot").click();
    await lit(page, "Autopilot");
    await aim(5);
  };
  const stop = async () => {
    await aim(0);
    await run(10, (s) => s["train.speed"] === 0);
  };

  await gantry.set({ "sim.paused": true });
  await setOff(1);
  await run(30, (s) => s["coupler.front.gap"] < 40);
  await run(10, (s) => s["coupler.front.gap"] < 0);
  await run(4, (s) => s["coupler.front.gap"] < 0 && s["train.speed"] > 1);
  for (const link of ["Hook", "Hose"]) {
    await key(page, `${link} between stork and van1`).click();
    await lit(page, `${link} between stork and van1`);
  }
  await stop();
  await key(page, "Hand brake of van1").click();
  await lit(page, "Hand brake of van1", false);

  await setOff(-1);
  await run(10, (s) => s["train.speed"] < -0.3 && s["coupler.front.force"] > 1000);
  await key(page, "Hook between stork and van1").click();
  await notice(page, /is taut.*press the buffers/);
  await run(20, (s) => s["train.track"] === "siding1" && s["train.position"] < 30);
  await run(5, (s) => s["train.track"] === "lead");
  await key(page, "Switch y1").click();
  await notice(page, /stands on that switch/);
  await run(20, (s) => s["train.position"] < 480);
  await stop();
  for (const name of ["Switch y1", "Switch y2"]) {
    await key(page, name).click();
    await lit(page, name);
  }

  await setOff(1);
  await run(20, (s) => s["train.track"] === "ladder1" || s["train.track"] === "siding2");
  await key(page, "Hand brake of van1").click(); // so that the buffers are pressed
  await lit(page, "Hand brake of van1");
  await run(2, (s) => s["coupler.front.force"] < -5000);
  await key(page, "All links between stork and van1").click();
  await gantry.until((s) => s["train.vehicles"] === 1);
  const { vehicles } = await gantry.api("railway?tracks=false");
  assert.equal(vehicles.find(({ id }) => id === "hopper1").track, "siding2");
  await close();
});

test("the desk answers keys and touch, and a wagon has none", async (t) => {
  const gantry = await serve(t, "shunting");
  const { page, close } = await openSlowly(gantry.url, { hasTouch: true });
  await reads(page, "#cab-pipe", "5.000");
  await diagramRests(page);
  await page.keyboard.press("z"); // a rocket's full throttle
  for (const [code, name, value] of [
    ["w", "Reverser", 1],
    ["ArrowUp", "Controller", 1],
    ["ArrowRight", "Train brake", 3],
    ["a", "Local", 4],
    ["]", "Shunt", 1],
    ["x", "Controller", 0],
    ["Backspace", "Train brake", 8],
  ]) {
    await page.keyboard.press(code);
    await reads(page, `[aria-label="${name}"]`, value);
  }
  await page.locator('[data-lamp="train.emergencyBrake"][data-lit="true"]').waitFor();
  await page.keyboard.down("n");
  await gantry.until((s) => s["cab.sander"]);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await gantry.until((s) => !s["cab.sander"]);
  await key(page, "Controller more").tap();
  await key(page, "Panto rear").tap();
  await gantry.until((s) => s["cab.controller"] === 1 && s["cab.pantographRear"]);
  await key(page, "Brake cock at the rear of stork").tap();
  await gantry.until((s) => s["coupler.rear.venting"]);

  await key(page, "Show stork2").tap();
  await key(page, "Drive stork2").tap();
  await gantry.until((s) => s["vessel.id"] === "stork2");
  await assertFits(page);
  await page.selectOption("#vessels", "van1");
  await page.locator("#cab-power").waitFor({ state: "hidden" });
  await lit(page, "Hand brake");
  await close();
});

test("a shared world shows who drives what, and gives a seat", async (t) => {
  const host = await serve(t, "shunting", undefined, ["multiplayer.listen=127.0.0.1:0"]);
  const { address } = (await host.api("links")).find(({ name }) => name === "multiplayer");
  const peer = await joinWorld(t, address, "shunting", ["multiplayer.name=<i>Ann</i>"]);
  const { page, close } = await openSlowly(peer.url);
  await key(page, "Show stork").getByText("host").waitFor();
  await key(page, "Show stork4").click();
  await key(page, "Drive stork4").click();
  await key(page, "Show stork4").getByText("You").waitFor();
  await lit(page, "Show stork4");
  await close();
  const hosting = await openSlowly(host.url);
  await key(hosting.page, "Show stork4").getByText("<i>Ann</i>").waitFor();
  await hosting.close();
});
