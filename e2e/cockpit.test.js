import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { assertFits, linkIs, pointOn, reads, textIs } from "./browser.js";
import { flight } from "./flight.js";
import { serve } from "./gantry.js";

/** Whether the navball shows sky or ground at a point, given as shares of its canvas from the centre. */
const ballShows = (page, dx, dy) =>
  page.locator("#navball").evaluate(
    (canvas, [dx, dy]) => {
      const size = Math.min(canvas.width, canvas.height);
      const [x, y] = [canvas.width / 2 + dx * size, canvas.height / 2 + dy * size];
      const { data } = canvas.getContext("2d").getImageData(x - 6, y - 6, 12, 12);
      const blueOverRed = data.reduce((sum, value, i) => sum + [-value, 0, value, 0][i % 4], 0);
      return blueOverRed > 0 ? "sky" : "ground";
    },
    [dx, dy],
  );

flight("the instruments show what the API says", { scenario: "orbit" }, async ({ gantry, page }) => {
  await gantry.set({ "sim.warp": 20 });
  await gantry.until((s) => s["flight.pitch"] < 55 && s["flight.altitude"] > 1000);
  await gantry.set({ "sim.paused": true, "control.lights": true });
  const s = await gantry.signals();

  await reads(page, "#airspeed", s["flight.ias"].toFixed(3));
  await reads(page, "#mach", s["flight.mach"].toFixed(3));
  await reads(page, "#altimeter", s["flight.altitude"].toFixed(3));
  await reads(page, "#vertical-speed", s["flight.verticalSpeed"].toFixed(3));
  await reads(page, "#heading", s["flight.heading"].toFixed(2));
  await reads(page, "#throttle", (100 * s["control.throttle"]).toFixed(0));
  for (const name of ["LiquidFuel", "Oxidizer", "ElectricCharge"]) {
    const percent = (100 * s[`resource.${name}.amount`]) / s[`resource.${name}.max`];
    await reads(page, `[data-resource="${name}"]`, `${percent.toFixed(1)}00`);
  }
  await textIs(page, "#pitch", `${s["flight.pitch"].toFixed(1)}°`);
  await textIs(page, "#apoapsis", `${(s["orbit.apoapsis"] / 1000).toFixed(1)} km`);
  await textIs(page, "#warp", "PAUSED");
  await page.getByRole("button", { name: "Lights", pressed: true }).waitFor();

  // Climbing, the ground is a crescent on the side that the roll puts it.
  const roll = (s["flight.roll"] * Math.PI) / 180;
  const [dx, dy] = [0.39 * Math.sin(roll), 0.39 * Math.cos(roll)];
  assert.deepEqual([await ballShows(page, dx, dy), await ballShows(page, -dx / 2, -dy / 2)], ["ground", "sky"]);
});

flight("a key takes the vessel from the autopilot", { scenario: "orbit" }, async ({ gantry, page }) => {
  await textIs(page, "#pilot", "Release");
  await page.keyboard.press("?");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("w"); // the help has the keys
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+q"); // and the browser has these
  await page.keyboard.press("u");
  assert.equal((await gantry.until((s) => s["control.lights"]))["control.pilot"], "ascent");

  await page.keyboard.down("w");
  await gantry.until((s) => s["control.pitch"] === -1 && s["control.pilot"] === "none");
  await page.keyboard.up("w");
  await gantry.until((s) => s["control.pitch"] === 0);

  await page.keyboard.down("e");
  await gantry.until((s) => s["control.roll"] === 1);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await gantry.until((s) => s["control.roll"] === 0);

  await textIs(page, "#pilot", "Engage");
  await page.locator("#pilot").click();
  await gantry.until((s) => s["control.pilot"] === "ascent");
});

flight("throttle, switches, warp and staging", {}, async ({ gantry, page }) => {
  const before = await gantry.signals();
  const stages = await gantry.stages();
  await page.locator(".stage").first().waitFor();
  assert.deepEqual(
    await page.locator(".stage-number").allTextContents(),
    stages.map(({ stage }) => String(stage)),
  );

  await page.keyboard.press("z");
  await reads(page, "#throttle", 100);
  await page.keyboard.down("ArrowDown");
  await gantry.until((s) => s["control.throttle"] === 0);
  await page.keyboard.up("ArrowDown");
  await page.keyboard.press("z");

  await page.keyboard.press(".");
  await textIs(page, "#warp", "2×");
  await page.keyboard.press(",");
  await textIs(page, "#warp", "1×");
  await page.getByTitle("Radial out").click();
  await gantry.until((s) => s["control.sas"] && s["control.sasMode"] === "radialOut");

  await page.getByRole("button", { name: "RCS" }).click();
  await page.keyboard.press("Space"); // stages, and does not press the RCS switch again
  const after = await gantry.until((s) => s["vessel.stage"] === before["vessel.stage"] - 1 && s["vessel.thrust"] > 0);
  assert.equal(after["control.rcs"], true);
  await page.locator(".stage.current .fuel").waitFor();
  await page.locator("#log .line").first().waitFor();

  await page.locator("#stage").click();
  await gantry.until((s) => s["vessel.stage"] === before["vessel.stage"] - 2);
});

/** A pad with a worn stick, woken by its stage button. */
function fakeGamepad() {
  const buttons = Array.from({ length: 16 }, (_, i) => ({ pressed: i === 0, value: 0 }));
  window.pad = { index: 0, connected: true, mapping: "standard", axes: [0.3, 0.05, 0, 0], buttons, polls: 0 };
  navigator.getGamepads = () => {
    window.pad.polls++;
    return [window.pad, null];
  };
}

flight("a gamepad flies only once it is moved", { init: fakeGamepad }, async ({ gantry, page }) => {
  const polled = () =>
    page.evaluate(async () => {
      for (const from = pad.polls; pad.polls < from + 3; ) await new Promise(requestAnimationFrame);
    });
  await polled();
  await page.evaluate(() => {
    pad.axes[1] = -0.08;
    pad.buttons[5].pressed = true;
  });
  const resting = await gantry.until((s) => s["control.lights"]);
  assert.deepEqual([resting["control.roll"], resting["control.pitch"]], [0, 0]);
  assert.equal(resting["vessel.stage"], (await gantry.stages())[0].stage + 1);
  assert.equal(resting["vessel.situation"], "prelaunch");

  await page.evaluate(() => {
    pad.axes = [-1, 0.575, 1, 0]; // 0.575 is half way from the dead zone's edge
    pad.buttons[0].pressed = false;
    pad.buttons[7].value = 1;
  });
  await gantry.until((s) => s["control.roll"] === -1 && s["control.pitch"] === 0.5 && s["control.yaw"] === 1);
  await gantry.until((s) => s["control.throttle"] === 1);
  await page.evaluate(() => {
    pad.buttons[0].pressed = true;
  });
  await gantry.until((s) => s["vessel.stage"] === resting["vessel.stage"] - 1);

  await page.evaluate(() => {
    pad.connected = false;
  });
  await gantry.until((s) => s["control.roll"] === 0 && s["control.pitch"] === 0 && s["control.yaw"] === 0);
});

flight("two thumbs work the throttle and the stick", { hasTouch: true }, async ({ gantry, page }) => {
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
  const throttle = (position) => pointOn(page, "#throttle-travel", 0.5, 1 - position);

  await touch("touchStart", await throttle(0.1), await pointOn(page, "#stick", 0.5, 0.5));
  await touch("touchMove", await throttle(0.75), await pointOn(page, "#stick", 0.95, 0.95));
  await gantry.until((s) => s["control.pitch"] === 1 && s["control.roll"] === 1 && s["control.throttle"] > 0.5);
  await touch("touchEnd");
  const s = await gantry.until((s) => s["control.pitch"] === 0 && s["control.roll"] === 0);
  assert.equal(s["control.throttle"].toFixed(2), "0.75");
});

flight("a silent link is flagged, lets go of the stick and comes back", { relayed: true }, async (rig) => {
  const { gantry, page, relay } = rig;
  await page.keyboard.down("s");
  await gantry.until((s) => s["control.pitch"] === 1);
  relay.stall();
  await page.getByRole("alert").getByText("These readings are old").waitFor();
  await gantry.until((s) => s["control.pitch"] === 0);
  await linkIs(page, "live");
  await page.keyboard.press("u");
  assert.equal((await gantry.until((s) => s["control.lights"]))["control.pitch"], 0);
});

flight("the page finds a restarted server", { expected: /ERR_CONNECTION_/ }, async ({ t, gantry, page }) => {
  await gantry.stop();
  await linkIs(page, "offline");
  await serve(t, "orbit", gantry.url.host);
  await linkIs(page, "live");
  await textIs(page, "#pilot", "Release");
});

const twoVessels = fileURLToPath(new URL("testdata/markup.cfg", import.meta.url));

flight("names stay text, and the picker changes vessel", { scenario: twoVessels }, async ({ gantry, page }) => {
  const name = `<img src=x onerror="alert(1)"> &amp; </select><b>`;
  await page.locator("#vessels option").nth(1).waitFor({ state: "attached" });
  assert.deepEqual(await page.locator("#vessels option").allTextContents(), [name, "Relay"]);
  await gantry.set({ "control.stage": true });

  await page.locator("#vessels").selectOption("relay");
  await textIs(page, "#situation", "orbiting");
  assert.equal((await gantry.signals())["vessel.id"], "relay");
  await page.reload(); // now the first vessel's lines are another's, and carry its name
  await page.locator("#log").getByText(name).first().waitFor();
  assert.equal(await page.locator("img, #log b").count(), 0);
});

flight("the panel fits each screen", {}, ({ page }) => assertFits(page));
