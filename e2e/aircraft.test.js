import assert from "node:assert/strict";
import { assertFits, pointOn, reads, textIs } from "./browser.js";
import { flight } from "./flight.js";

// Written out again, so that a slip in the page's own factors shows.
const [KNOTS, FEET] = [1.943844, 3.28084];

const button = (page, name, options) => page.getByRole("button", { name, exact: true, ...options });
const field = (page, signal) => page.locator(`input[name="${signal}"]:visible`);
const shows = (page, signal, text) =>
  page.waitForFunction(([name, text]) => document.getElementsByName(name)[0].value === text, [signal, text]);

async function enter(page, signal, text) {
  await field(page, signal).fill(text);
  await page.keyboard.press("Enter");
}

/** Names the paint on a dial, at degrees clockwise from twelve and hundredths of the way to the case's edge. */
const paint = (page, dial, degrees, radius) =>
  page.locator(`#six-${dial}`).evaluate(
    (canvas, [angle, radius]) => {
      const reach = (radius * Math.min(canvas.width, canvas.height)) / 200;
      const [x, y] = [canvas.width / 2 + reach * Math.sin(angle), canvas.height / 2 - reach * Math.cos(angle)];
      const [red, , blue] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
      if (Math.abs(blue - red) > 50) return blue > red ? "blue" : "brown";
      return red > 150 ? "white" : "black";
    },
    [(degrees * Math.PI) / 180, radius],
  );

const large = { viewport: { width: 1920, height: 1080 } };

for (const [way, side] of [
  ["climbing right", 1],
  ["descending left", -1],
]) {
  flight(`the needles point the right way in a ${way} turn`, { scenario: "cruise", ...large }, async (rig) => {
    const { gantry, page } = rig;
    const start = await gantry.signals();
    await gantry.set({
      "pilot.heading": (start["flight.heading"] + 360 + side * 150) % 360,
      "pilot.altitude": start["flight.altitude"] + side * 600,
    });
    await gantry.until((s) => side * s["flight.turnRate"] > 2 && side * s["flight.verticalSpeed"] > 2);
    await gantry.set({ "sim.paused": true });
    const s = await gantry.signals();
    const [knots, feet] = [KNOTS * s["flight.ias"], FEET * s["flight.altitude"]];
    const [climb, roll] = [60 * FEET * s["flight.verticalSpeed"], s["flight.roll"]];

    await textIs(page, "#warp", "PAUSED");
    await reads(page, "#six-attitude", s["flight.pitch"].toFixed(3));
    await reads(page, "#six-turn", s["flight.turnRate"].toFixed(3));
    await reads(page, "#six-heading", s["flight.heading"].toFixed(3));
    for (const [dial, want] of Object.entries({ airspeed: knots, altimeter: feet, climb })) {
      const got = await page.locator(`#six-${dial}`).getAttribute("aria-valuenow");
      assert.ok(Math.abs(got - want) < 0.01, `${dial}: got ${got}; want ${want}`);
    }

    const fpm = Math.abs(climb);
    const sweep = Math.min(0.066 * fpm, 30 + 0.036 * fpm, 62 + 0.02 * fpm); // the scale's first three stretches
    const wing = Math.max(-35, Math.min(35, (20 * s["flight.turnRate"]) / 3));
    for (const [what, dial, degrees, radius, want] of [
      ["the needle", "airspeed", knots < 160 ? 24 + 1.5 * (knots - 40) : 204 + 1.2 * (knots - 160), 45, "white"],
      ["the hundreds hand", "altimeter", 0.36 * feet, 52, "white"],
      ["the sky pointer", "attitude", -roll, 82, "white"],
      ["the low wing's side", "attitude", 105 * side - roll, 80, "brown"],
      ["the high wing's side", "attitude", -75 * side - roll, 80, "blue"],
      ["the right wing", "turn", 91 + wing, 55, "white"],
      ["where a mirrored wing would be", "turn", 90 - wing, 55, "black"],
      ["the bug", "heading", s["pilot.heading"] - s["flight.heading"] + 4, 81, "blue"],
      ["the needle", "climb", -90 + side * sweep, 50, "white"],
    ]) {
      assert.equal(await paint(page, dial, degrees, radius), want, `${dial}: ${what}`);
    }
    // The long hand's shadow may lie on any one point of the short hand.
    const short = await Promise.all([-12, 0, 12].map((off) => paint(page, "altimeter", 0.036 * feet + off, 18.5)));
    assert.ok(short.includes("white"), "altimeter: the thousands hand");
  });
}

flight("right rudder throws the ball to the left", { scenario: "cruise", ...large }, async ({ gantry, page }) => {
  await page.keyboard.down("d");
  await gantry.until((s) => s["flight.slip"] < -0.1);
  await gantry.set({ "sim.paused": true });
  const s = await gantry.signals();
  await reads(page, "#six-turn", s["flight.turnRate"].toFixed(3));
  const across = 40 * Math.max(-1, s["flight.slip"] / 0.25);
  const at = (x) => paint(page, "turn", 180 - (Math.atan2(x, 43) * 180) / Math.PI, Math.hypot(x, 43));
  assert.deepEqual([await at(across), await at(-across)], ["black", "white"]);
});

flight("on the runway: starter, brakes, flaps and trim", { scenario: "runway" }, async ({ gantry, page }) => {
  await page.getByRole("img", { name: "Gear down" }).waitFor();
  const before = await gantry.signals();
  await button(page, "Brakes").click();
  await gantry.until((s) => s["control.brakes"] !== before["control.brakes"]);

  const full = await pointOn(page, "#flaps-travel", 0.5, 0.95);
  await page.mouse.click(full.x, full.y);
  await reads(page, "#flaps", 100);
  await page.keyboard.press("[");
  await gantry.until((s) => s["control.flaps"] === 0.75);

  await gantry.set({ "control.trim": 0.5 });
  await reads(page, "#trim", 50);
  const [from, to] = [await pointOn(page, "#trim", 0.3, 0.8), await pointOn(page, "#trim", 0.3, 0.2)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
  await page.mouse.up();
  await textIs(page, "#trim-value", "20 UP");
  await page.keyboard.press("=");
  await gantry.until((s) => s["control.trim"] === 0.21);

  await page.keyboard.press("z");
  await button(page, "Start").click();
  await gantry.until((s) => s["vessel.thrust"] > 1000);
  await button(page, "Start", { disabled: true }).waitFor();
});

flight("the gear's lamps follow it down", { scenario: "cruise" }, async ({ gantry, page }) => {
  await page.getByRole("img", { name: "Gear up" }).waitFor();
  await button(page, "Gear").click();
  await gantry.until((s) => s["vessel.gearPosition"] > 0);
  await gantry.set({ "sim.paused": true });
  await page.getByRole("img", { name: "Gear in transit" }).waitFor();
  await page.locator('[data-lamp="warning.gear"][data-lit="true"]').waitFor();
  await gantry.set({ "sim.paused": false, "sim.warp": 4 });
  await page.getByRole("img", { name: "Gear down" }).waitFor();
});

flight("the autopilot takes targets in pilots' units", { scenario: "cruise" }, async ({ gantry, page }) => {
  await button(page, "Hold", { pressed: true }).waitFor();
  await shows(page, "pilot.altitude", "4921");
  await button(page, "Altitude up").click();
  await gantry.until((s) => s["pilot.altitude"] === 1524);
  await enter(page, "pilot.speed", " 150 ");
  const { "pilot.speed": speed } = await gantry.until((s) => Math.abs(KNOTS * s["pilot.speed"] - 150) < 0.001);

  for (const bad of ["fast", "-5", "9999"]) {
    await enter(page, "pilot.speed", bad);
    await textIs(page, "#notice", "Speed takes a whole number from 0 to 600 kt.");
    await shows(page, "pilot.speed", "150");
  }
  await field(page, "pilot.speed").focus();
  await page.keyboard.type("1w"); // neither an action group nor the stick
  await page.keyboard.press("Escape");
  await page.keyboard.press("u");
  const s = await gantry.until((s) => s["control.lights"]);
  assert.deepEqual([s["pilot.speed"], s["control.pilot"], s["control.custom01"]], [speed, "hold", false]);

  await button(page, "Off").click();
  await button(page, "Off", { pressed: true }).waitFor();
  await enter(page, "pilot.heading", "200");
  await button(page, "Hold").click();
  const held = await gantry.until((s) => s["control.pilot"] === "hold");
  assert.equal(held["pilot.heading"].toFixed(6), "200.000000");

  await button(page, "Circuit").click();
  await gantry.until((s) => s["control.pilot"] === "circuit");
  await button(page, "Speed up", { disabled: true }).waitFor();
});

flight("the drawer sets faults and wind, and the lamps light", { scenario: "cruise" }, async ({ gantry, page }) => {
  await page.waitForFunction(() => !document.querySelector('[data-lit="true"]'));
  await button(page, "Faults").click();
  for (const [name, lamp] of Object.entries({
    "Engine out": "engine",
    "Fuel leak": "leak",
    "Stuck surface": "surface",
  })) {
    await button(page, name).click();
    await page.locator(`[data-lamp="warning.${lamp}"][data-lit="true"]`).waitFor();
    await button(page, name, { pressed: true }).click();
    await page.locator(`[data-lamp="warning.${lamp}"][data-lit="false"]`).waitFor();
  }
  await enter(page, "wind.direction", "270");
  await enter(page, "wind.speed", "10");
  await button(page, "Gusts up").click();
  await gantry.until((s) => s["wind.turbulence"] === 1);
  await textIs(page, "#wind", "270° 19 kt");
  await page.keyboard.press("Escape");
  await page.locator("#drawer").waitFor({ state: "hidden" });
});

flight("quickload and revert take the panel back", { scenario: "pad" }, async ({ gantry, page }) => {
  await page.keyboard.press("F9");
  await page.locator("#notice").getByText("no quicksave yet").waitFor();

  await gantry.set({ "control.throttle": 1, "control.stage": true, "sim.warp": 4 });
  await gantry.until((s) => s.time > 6);
  await gantry.set({ "sim.paused": true });
  await page.keyboard.down("e");
  const saved = await gantry.until((s) => s["control.roll"] === 1);
  await page.keyboard.press("F2");
  await textIs(page, "#notice", "Saved.");
  await page.keyboard.up("e");

  await gantry.set({ "sim.paused": false });
  await gantry.until((s) => s.time > saved.time + 2);
  await gantry.set({ "sim.paused": true });
  await button(page, "Load").click();
  await reads(page, "#altimeter", saved["flight.altitude"].toFixed(3));
  await gantry.until((s) => s.time === saved.time && s["control.roll"] === 0); // no hand holds the saved stick

  await button(page, "Revert").click();
  assert.equal((await gantry.signals()).time, saved.time);
  await button(page, "Sure?").click();
  await textIs(page, "#situation", "Pre-launch");
  await textIs(page, "#clock", "00:00:00");
  await textIs(page, "#log", "Back to the start");

  await page.keyboard.press("F9"); // forwards in time
  await reads(page, "#altimeter", saved["flight.altitude"].toFixed(3));
  await page.keyboard.press("Shift+F9");
  await textIs(page, "#situation", "Pre-launch");
});

flight("another link's load leaves the axes to the keys", { scenario: "runway" }, async ({ gantry, page }) => {
  await page.keyboard.down("s");
  await gantry.until((s) => s["control.pitch"] === 1);
  await gantry.set({ "sim.revert": true });
  await gantry.until((s) => s["control.pitch"] === 1);

  await gantry.set({ "sim.quicksave": true });
  await page.keyboard.up("s");
  await gantry.until((s) => s["control.pitch"] === 0);
  await gantry.set({ "sim.quickload": true });
  await gantry.until((s) => s["control.pitch"] === 0);
});

flight("either panel serves an aircraft", { scenario: "cruise" }, async ({ gantry, page }) => {
  await page.locator("#six-pack").waitFor();
  await assertFits(page);
  await button(page, "Navball").click();
  await page.locator("#navball").waitFor();
  assert.equal(await page.locator("#six-pack").isVisible(), false);
  await button(page, "Release").click();
  await button(page, "Engage").click();
  await gantry.until((s) => s["control.pilot"] === "hold");
  await button(page, "Six-pack").click();
  await page.locator("#six-pack").waitFor();

  const workshop = await page.getByRole("link", { name: "Workshop" }).evaluate((link) => link.href);
  assert.equal((await fetch(workshop)).status, 200);
});
