import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertFits, linkIs, openCockpit, textIs } from "./browser.js";
import { folder, program } from "./gantry.js";
import { pilot } from "./pilot.js";

const markup = "<img src=x onerror=alert(1)> & <b>bold</b>";
const asXML = markup.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const map = `<Universe Name="Trial" Description="${asXML}">
  <Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#4080FF"/>
  <Galaxy Name="Home">
    <Region ID="0" Name="Start" Left="399" Top="-1" Right="401" Bottom="1" Spawn="true"/>
    <Sun Name="Sol" PositionX="-300" Radius="100"/>
    <Target Name="First" Sequence="0" PositionX="400" PositionY="60" Radius="30"/>
    <Wormhole Name="Out" PositionX="400" PositionY="160" Galaxy="1"/>
    <Buoy Name="Note" PositionY="-200">${asXML}</Buoy>
    <Planet Name="Rock" Radius="40" Resource="Iron"><Orbit Distance="250" Angle="90" Period="4000000"/></Planet>
  </Galaxy>
  <Galaxy Name="Away" Spawn="false"><Wormhole Name="In" Galaxy="0"/></Galaxy>
</Universe>`;
const ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
const refusals = /status of 4\d\d/;

/** Runs the program until the test ends, and returns what it has printed once that matches `ready`. */
async function run(t, cwd, args, ready) {
  const child = spawn(program, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  const stop = () => {
    child.kill();
    return ended;
  };
  t.after(stop);
  let printed = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (data) => {
      printed += data;
      if (ready.test(printed)) resolve();
    });
    ended.then(() => reject(new Error(`gantry ended: ${printed}`)));
  });
  return { stop, after: (label) => new RegExp(`${label}\\s+(\\S+)`).exec(printed)[1] };
}

/** Declares a test that gets an arena and an open page. */
function arena(name, { args = ["arena", "--map", "map.xml", "--sparring", "0"], expected }, body) {
  test(name, async (t) => {
    const cwd = mkdtempSync(join(folder, "arena-"));
    writeFileSync(join(cwd, "map.xml"), map);
    const { after, stop } = await run(t, cwd, [...args, ...ports], /Ctrl-C/);
    const { page, close } = await openCockpit(new URL(after("Page:")), { expected });
    await page.evaluate(async () => {
      window.view = (await import("/arena/main.js")).view;
    });
    try {
      await body({ t, cwd, page, stop, address: after("Arena:"), password: after("the password") });
    } finally {
      await close();
    }
  });
}

const key = (page, name) => page.getByRole("button", { name, exact: true });
/** Polls from here, since the page's policy forbids the eval that waitForFunction needs. */
async function until(page, passes, argument) {
  for (const deadline = Date.now() + 15_000; !(await page.evaluate(passes, argument)); ) {
    assert.ok(Date.now() < deadline, `never true: ${passes}`);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}
const mapped = (page) => until(page, () => view.pieces.length > 0);

/** Where a point of the plane is in the window. */
const spot = (page, x, y) =>
  page.evaluate(
    ([x, y]) => {
      const { left, top } = document.getElementById("map").getBoundingClientRect();
      return [left + view.camera.across(x), top + view.camera.down(y)];
    },
    [x, y],
  );

const colourAt = (page, x, y) =>
  page.evaluate(
    ([x, y]) => {
      view.draw(performance.now());
      return [...view.pen.c.getImageData(view.camera.across(x), view.camera.down(y), 1, 1).data.slice(0, 3)];
    },
    [x, y],
  );

async function drag(page, from, to) {
  await page.mouse.move(...(await spot(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await spot(page, ...to)), { steps: 3 });
  await page.mouse.up();
}

async function signIn(page, name, password) {
  if (!(await page.locator("#sign-in").isVisible())) await page.locator("#account").click();
  await page.locator("#name").fill(name);
  await page.locator("#password").fill(password);
  await page.keyboard.press("Enter");
}

async function edit(page, password) {
  await signIn(page, "admin", password);
  await key(page, "Edit map").click();
  await textIs(page, "#link", "Live");
}

/** Waits for fields of the form to come within 3 of some figures: a pixel is about 1.5 m. */
const fieldsAre = (page, want) =>
  until(
    page,
    (want) => Object.entries(want).every(([id, n]) => Math.abs(document.getElementById(id)?.value - n) <= 3),
    want,
  );

arena("a ship is drawn, scores, and is followed through a wormhole", {}, async ({ page, address }) => {
  await textIs(page, "#addresses", address);
  await textIs(page, "#standings", "No one has played yet.");
  const ada = await pilot(address, "Ada", 1);
  await until(page, () => view.traffic.find("Ada:Dart"));
  const ship = await page.evaluate(() => view.traffic.find("Ada:Dart"));
  assert.deepEqual([Math.round(ship.x / 10), ship.hull, ship.radius], [40, 1, 8]);
  assert.ok(Math.abs(ship.direction - Math.PI / 2) < 0.05, "it faces the first target");
  assert.deepEqual(await colourAt(page, ship.x, ship.y + 2), [0x40, 0x80, 0xff]);
  const [red, , blue] = await colourAt(page, -10, 240);
  assert.ok(red > 150 && blue < 100, "the iron planet is where its orbit puts it");

  await key(page, "Ada").click();
  ada.engine(1);
  await page.locator("#players tr", { hasText: /^1Ada1100$/ }).waitFor();
  await page.locator("#teams li:first-child", { hasText: /^Blue11 online$/ }).waitFor();
  await page.locator('#galaxies [aria-pressed="true"]', { hasText: "Away" }).waitFor();
  await until(page, () => view.traffic.find("Ada:")?.engine === 1);
  await drag(page, await page.evaluate(() => [view.camera.x, view.camera.y]), [200, 100]);
  await page.locator("#following").waitFor({ state: "hidden" });
  ada.leave();
  await page.locator(".player:disabled").waitFor();
  await assertFits(page);
});

arena("an admin adds, moves, resizes and deletes", { expected: refusals }, async ({ page, password }) => {
  await edit(page, password);
  await key(page, "Moon").click();
  await page.mouse.click(...(await spot(page, 100, 0)));
  await fieldsAre(page, { "piece-PositionX": 100, "piece-PositionY": 0, "piece-Radius": 25 });
  await drag(page, [100, 0], [150, -80]);
  await fieldsAre(page, { "piece-PositionX": 150, "piece-PositionY": -80 });
  await drag(page, [175, -80], [210, -80]);
  await fieldsAre(page, { "piece-Radius": 60 });
  await page.locator("#piece-Name").fill("Luna");
  await page.keyboard.press("Enter");
  await until(page, () => view.pieces.some((p) => p.Name === "Luna"));

  await drag(page, [0, 250], [-200, 200]);
  await fieldsAre(page, { "orbit0-Distance": 283, "orbit0-Angle": 135 });

  await key(page, "Region").click();
  await page.mouse.click(...(await spot(page, 100, 150)));
  await fieldsAre(page, { "piece-Right": 200, "piece-Bottom": 210 });
  await drag(page, [200, 210], [260, 240]);
  await fieldsAre(page, { "piece-Left": 0, "piece-Right": 260, "piece-Bottom": 240 });

  for (const name of ["Sol", "First"]) {
    await page.locator("#pieces").selectOption(JSON.stringify(name));
    await key(page, "Delete").click();
    await page.locator("#guide").waitFor();
  }
  await key(page, "Undo").click();
  const [download] = await Promise.all([page.waitForEvent("download"), key(page, "Download").click()]);
  assert.equal(download.suggestedFilename(), "Trial.xml");
  const file = readFileSync(await download.path(), "utf8");
  const names = [...file.matchAll(/\t\t<(\w+)[^>]* Name="(.*?)"/g)].map(([, kind, name]) => `${kind} ${name}`);
  const want = "Buoy Note,Moon Luna,Planet Rock,Region Region 1,Region Start,Target First,Wormhole In,Wormhole Out";
  assert.equal(names.sort().join(), want);
  await assertFits(page);
});

arena("a refused edit says why, and markup stays text", { expected: refusals }, async ({ page, password }) => {
  await textIs(page, "#description", markup);
  await mapped(page);
  await page.mouse.move(...(await spot(page, 0, -200)));
  await textIs(page, "#caption", `Note (buoy): ${markup}`);

  await edit(page, password);
  await page.locator("#pieces").selectOption('"Note"');
  assert.equal(await page.locator("#piece-Message").inputValue(), markup);
  await page.locator("#piece-Name").fill("<b>Big</b>");
  await page.keyboard.press("Enter");
  await page.locator("#fault", { hasText: /Name is "<b>Big<\/b>"/ }).waitFor();
  await page.locator("#xml").fill('<Wormhole Name="Note" Galaxy="9"/>');
  await key(page, "Apply XML").click();
  await page.locator("#fault", { hasText: "there is no galaxy 9" }).waitFor();
  assert.equal(await page.evaluate(() => view.pieces.find((p) => p.Name === "Note").Kind), "Buoy");
  assert.equal(await page.locator("img, #fault *, #caption *, #description *").count(), 0);

  await page.locator("#xml").fill('<Planet Name="Note" Radius="55"/>');
  await key(page, "Apply XML").click();
  await fieldsAre(page, { "piece-Radius": 55 });
  await page.locator("#fault").waitFor({ state: "hidden" });
});

const hidden = ["arena", "--map", "map.xml", "--sparring", "0", "--spectators", "admins"];
arena("a player can neither edit nor peek; an admin resets", { args: hidden, expected: refusals }, async (a) => {
  const { page } = a;
  const ada = await pilot(a.address, "Ada");
  ada.engine(1);
  await page.locator("#players tr", { hasText: /^1Ada1100$/ }).waitFor();
  await textIs(page, "#veil", "The host shows the map only to admins.");
  await signIn(page, "Ada", "correct horse");
  await textIs(page, "#refusal", "Refused: Ada is not an admin.");
  assert.equal(await page.locator("#edit").isVisible(), false);
  const post = () => fetch("/api/v1/arena/universes/1/units", { method: "POST", body: '{"replaces": "Sol"}' });
  assert.equal(await page.evaluate(`(${post})().then((answer) => answer.status)`), 401);
  assert.equal(await page.evaluate(() => view.pieces.length + view.traffic.movers.size), 0);

  await edit(page, a.password);
  await until(page, () => view.pieces.some((p) => p.Name === "Sol"));
  await key(page, "Reset scores").click();
  await key(page, "Reset").click();
  await key(page, "Edit map").click();
  await page.locator("#players tr", { hasText: /^1Ada0000$/ }).waitFor();
  await key(page, "Sign out admin").click();
  await textIs(page, "#veil", "The host shows the map only to admins.");
});

arena("universes come, go and return", { args: ["proxy"], expected: /WebSocket/ }, async (a) => {
  const { page } = a;
  const universe = (...args) => run(a.t, a.cwd, ["universe", "--proxy", a.address, ...args], /./);
  await textIs(page, "#veil", "Waiting for a universe.");
  const first = await universe("--map", "map.xml");
  await textIs(page, "#link", "Live");
  await universe("--slot", "2");
  await first.stop();
  await page.locator("#veil", { hasText: "Trial is offline" }).waitFor();
  await universe();
  await textIs(page, "#link", "Live");
  await page.locator("#universes").selectOption({ label: "Ember" });
  await key(page, "Drift").click();
  await until(page, () => view.pieces.some((p) => p.Name === "Wisp") && view.traffic.tick > 0);
  await a.stop();
  await linkIs(page, "lost");
});
