// npm's krpc-node, unmodified, against the real program. It speaks WebSocket, with stubs of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import library from "krpc-node";
import { openCockpit } from "./browser.js";
import { serve } from "./gantry.js";

const { createClient, krpc, spaceCenter, ui } = library;

async function connect(t, scenario) {
  const gantry = await serve(t, scenario, undefined, ["krpc.listen=127.0.0.1:0"]);
  const link = async () => (await gantry.api("links")).find(({ name }) => name === "krpc");
  const port = Number((await link()).address.split(":")[1]);
  const at = (port) => ({ protocol: "ws", host: "127.0.0.1", port });
  const client = await createClient({ rpc: at(port), stream: at(port + 1) });
  await client.connectToStreamServer();
  /** Resolves to the streams' values once they pass a test. */
  const until = (passes) =>
    new Promise((resolve) => client.stream.on("message", (values) => passes(values) && resolve(values)));
  return { gantry, client, link, until };
}

test("krpc-node flies a rocket off the pad", { timeout: 60_000 }, async (t) => {
  const { gantry, client, link, until } = await connect(t, "krpc-hop");
  const { services } = await client.send(krpc.getServices());
  assert.deepEqual(services.map(({ name }) => name).slice(0, 2), ["KRPC", "SpaceCenter"]);

  const vessel = await client.send(spaceCenter.getActiveVessel());
  // Its decoder of integers and enumerations throws on this Node.js, so none is read here.
  assert.equal(await vessel.name.get(), (await gantry.signals())["vessel.name"]);
  const clamps = 2 * 100; // kg, which kRPC leaves out
  const mass = (await gantry.signals())["vessel.mass"] - clamps;
  assert.ok(Math.abs((await vessel.mass.get()) - mass) < 0.1);

  const body = await (await vessel.orbit.get()).body.get();
  const flight = await vessel.flight((await body.referenceFrame.get()).id);
  await client.addStream(spaceCenter.flightGetMeanAltitude(flight.id), "altitude");
  await client.addStream(spaceCenter.flightGetVerticalSpeed(flight.id), "climb");

  const pilot = await vessel.autoPilot.get();
  await pilot.targetPitchAndHeading(90, 90);
  await pilot.engage();
  const control = await vessel.control.get();
  await control.throttle.set(0.75);
  await control.activateNextStage();
  await gantry.set({ "sim.warp": 4 });
  const { climb } = await until(({ altitude }) => altitude > 500);
  assert.ok(climb > 30, `climbing at ${climb} m/s`);
  assert.ok((await gantry.signals())["flight.pitch"] > 85);

  const batch = await client.send([spaceCenter.getUt(), spaceCenter.controlGetThrottle(control.id)]);
  assert.equal(batch.results[1].value, 0.75);
  const missing = await client.send(library.kerbalAlarmClock.getAlarms());
  assert.match(missing.results[0].error.description, /no service "KerbalAlarmClock".*"get_Alarms"/);

  const { sessions, errors } = await link();
  assert.deepEqual(sessions[0].details[0], { name: "transport", value: "WebSocket" });
  assert.deepEqual(errors, { unknown: 1 });
  await client.close();
  assert.equal((await gantry.until((signals) => signals["control.pilot"] === "none"))["control.throttle"], 0.75);
});

test("a script's message and panel show in the cockpit, and work", { timeout: 60_000 }, async (t) => {
  const { gantry, client, until } = await connect(t, "pad");
  const { page, close } = await openCockpit(gantry.url);
  await client.send(ui.message("<b>Lift-off</b> <img src=x> soon", 60, "TopCenter"));
  await page.locator("#script-messages").getByText("Lift-off <img src=x> soon").waitFor();

  const panel = await (await client.send(ui.getStockCanvas())).addPanel(true);
  const text = await panel.addText("Thrust: 0 kN", true);
  const box = await panel.addInputField(true);
  const button = await panel.addButton("Launch", true);
  await client.addStream(ui.buttonGetClicked(button.id), "clicked");
  await client.addStream(ui.inputFieldGetValue(box.id), "typed");
  await text.content.set("Thrust: 215 kN");
  const shown = page.locator("#script-panels");
  await shown.getByText("Thrust: 215 kN").waitFor();

  const used = until(({ clicked, typed }) => clicked && typed === "z 80");
  await shown.getByRole("textbox").pressSequentially("z 80");
  await shown.getByRole("button", { name: "Launch" }).click();
  await used;
  const signals = await gantry.signals();
  assert.deepEqual([signals["control.throttle"], signals["vessel.situation"]], [0, "prelaunch"]);

  await client.close();
  await shown.waitFor({ state: "hidden" });
  await close();
});
