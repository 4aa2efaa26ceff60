// The link panel, against the real program.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { on } from "node:events";
import { test } from "node:test";
import { reads } from "./browser.js";
import { joinWorld, serve } from "./gantry.js";
import { openSlowly } from "./slowly.js";

const key = (page, name) => page.getByRole("button", { name, exact: true });
const address = async (gantry, link) => (await gantry.api("links")).find(({ name }) => name === link).address;

test("a gauge is watched, and its needle is pinned", async (t) => {
  const gantry = await serve(t, "pad", undefined, ["gauge.listen=127.0.0.1:0"]);
  const gauge = createSocket("udp4");
  t.after(() => gauge.close());
  await new Promise((resolve) => gauge.bind(0, "127.0.0.1", resolve));
  const port = Number((await address(gantry, "gauge")).split(":")[1]);
  const send = (hex) => gauge.send(Buffer.from(hex, "hex"), port, "127.0.0.1");

  const { page, close } = await openSlowly(gantry.url, { expected: /422/ });
  await page.getByRole("link", { name: "Links" }).click();
  for (const kind of ["protocol", "frames"]) {
    await key(page, `Log gauge ${kind}`).click();
    await page.getByRole("button", { name: `Log gauge ${kind}`, pressed: true }).waitFor();
  }
  send("4159000100020008");
  send("c0ffeec0ffeec0ff");
  const card = page.locator('[data-name="gauge"]');
  await card.locator(".session").getByText(`127.0.0.1:${gauge.address().port}`).waitFor();
  await card.locator(".faults").getByText("foreign").waitFor();
  await page.locator("#lines").getByText("state flight.ias=").first().waitFor();
  await key(page, "Pause").click();
  await page.fill("#filter", "c0 ff -out");
  assert.deepEqual(await page.locator("#lines .text").allTextContents(), ["C0 FF EE C0 FF EE C0 FF"]);

  await page.getByLabel("Signal", { exact: true }).fill("flight.ias");
  await page.getByLabel("Value").fill("fast");
  await key(page, "Pin").click();
  await page.locator("#notice").getByText("takes a finite number").waitFor();
  await page.getByLabel("Value").fill("123");
  await key(page, "Pin").click();
  await page.locator("#pins").getByText("123 m/s").waitFor();
  for await (const [state] of on(gauge, "message", { signal: AbortSignal.timeout(15_000) })) {
    if (state.length > 8 && state.readDoubleBE(8) === 123) break;
  }
  await page.fill("#filter", "ias=123");
  assert.equal(await page.locator("#lines li").count(), 0, "it is still paused");
  await key(page, "Pause").click();
  await page.locator("#lines li").first().waitFor();

  await page.getByRole("link", { name: "Cockpit" }).click();
  await reads(page, "#airspeed", "123.000");
  await page.locator("#pinned").getByText("flight.ias").waitFor();
  assert.ok((await gantry.signals())["flight.ias"] < 1);
  await key(page, "Release all").click();
  await page.locator("#pinned").waitFor({ state: "hidden" });
  await close();
});

test("sessions have actions, and their names stay text", async (t) => {
  const gantry = await serve(t, "shunting", undefined, [
    "multiplayer.listen=127.0.0.1:0",
    "uart=no-such-port 115200 0.1",
  ]);
  const name = "<img src=x>";
  await joinWorld(t, await address(gantry, "multiplayer"), "shunting", [`multiplayer.name=${name}`]);
  const { page, close } = await openSlowly(new URL("/links", gantry.url));
  const desk = page.locator('[data-name="uart"] .session');
  await desk.getByRole("button", { name: /^release/ }).click();
  await desk.getByText("released", { exact: true }).waitFor();

  const peer = page.locator('[data-name="multiplayer"] .session', { hasText: name });
  await peer.waitFor();
  assert.equal(await page.locator("img").count(), 0);
  await peer.getByRole("button", { name: /^drop/ }).click();
  await peer.getByRole("button", { name: /^drop/ }).waitFor({ state: "hidden" });
  await close();
});
