import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { linkIs, openCockpit, pointOn, textIs } from "./browser.js";
import { serve } from "./gantry.js";

const folder = mkdtempSync(join(tmpdir(), "gantry-workshop-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** Writes a file, in which ; stands for a line break. */
function file(name, text) {
  writeFileSync(join(folder, name), text.replaceAll(";", "\n"));
  return join(folder, name);
}

/** Declares a test that gets a server and a live workshop of its own. */
function workshop(name, { scenario = "pad", hash = "", ...options }, body) {
  test(name, async (t) => {
    const gantry = await serve(t, scenario);
    const { page, close } = await openCockpit(new URL(`/workshop${hash}`, gantry.url), options);
    const api = async (path) => (await fetch(new URL(`/api/v1/${path}`, gantry.url))).json();
    try {
      await body({ t, gantry, page, api });
    } finally {
      await close();
    }
  });
}

const key = (page, name) => page.getByRole("button", { name, exact: true });
const row = (page, list, id) => page.locator(`#${list} button[value="${id}"]`);
const totalIs = (page, name, value) =>
  page.locator("#totals div", { hasText: new RegExp(`^${name}${value}$`) }).waitFor();
const settled = (page) => page.locator('body[aria-busy="false"]').waitFor();

async function type(input, text) {
  await input.fill(text);
  await input.press("Enter");
}

/** Moves the mouse along a line across the drawing until the tooltip names something, and returns that point. */
async function find(page, name, [x0, y0], [x1, y1]) {
  const [from, to] = [await pointOn(page, "#marks", x0, y0), await pointOn(page, "#marks", x1, y1)];
  for (let i = 0; i <= 40; i++) {
    const at = { x: from.x + ((to.x - from.x) * i) / 40, y: from.y + ((to.y - from.y) * i) / 40 };
    await page.mouse.move(at.x, at.y);
    if ((await page.locator("#marks").getAttribute("title"))?.includes(name)) return at;
  }
  throw new Error(`the drawing has no ${name} there`);
}

/** Waits until a screenshot of the drawing has enough pixels of a colour, given as a range of each channel. */
async function shows(page, ranges, enough) {
  for (const deadline = Date.now() + 15_000; ; ) {
    const png = [...(await page.locator("#drawing").screenshot())];
    const count = await page.evaluate(
      async ([png, ranges]) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const { data } = pen.getImageData(0, 0, image.width, image.height);
        let count = 0;
        for (let i = 0; i < data.length; i += 4)
          count += ranges.every(([lo, hi], k) => data[i + k] >= lo && data[i + k] <= hi);
        return count;
      },
      [png, ranges],
    );
    if (enough(count)) return;
    assert.ok(Date.now() < deadline, `${count} pixels in ${JSON.stringify(ranges)}`);
  }
}

const range = (...channels) => channels.map((middle) => [middle - 30, middle + 30]);
const [WHITE, EMBER, DRAG] = [
  range(200, 200, 200),
  [
    [150, 255],
    [20, 95],
    [0, 75],
  ],
  range(255, 106, 94),
];

workshop("a part is picked on the drawing, read, set and fired", {}, async ({ gantry, page }) => {
  await key(page, "Side").click();
  await shows(page, WHITE, (count) => count > 3000);
  await shows(page, EMBER, (count) => count === 0);
  const at = await find(page, "(mainEngine)", [0.5, 0.9], [0.5, 0.7]);
  await page.mouse.click(at.x, at.y - 4);
  await textIs(page, "#menu h1", "Bittern main engine");
  await row(page, "parts", "mainEngine").and(page.locator('[aria-current="true"]')).waitFor();

  await type(page.getByLabel("Thrust limit", { exact: true }), "20");
  await gantry.until((s) => s["part.mainEngine.ModuleEngines.thrustPercentage"] === 20);
  await type(page.getByLabel("Thrust limit", { exact: true }), "200");
  await page.locator("#notice", { hasText: "takes 0 to 100" }).waitFor();

  await key(page, "Activate engine").locator('[data-icon="engine"]').waitFor();
  await gantry.set({ "control.throttle": 1 });
  await page.mouse.dblclick(at.x, at.y - 8);
  await key(page, "Shut down engine").locator('[data-icon="stop"]').waitFor();
  assert.equal(await key(page, "Activate engine").count(), 0);
  await gantry.until((s) => s["vessel.thrust"] > 1000);
  await key(page, "Pause").click();
  const thrust = (await gantry.until((s) => s["sim.paused"]))["part.mainEngine.ModuleEngines.thrust"];
  await textIs(page, '[data-field="ModuleEngines.thrust"]', Math.round(thrust).toLocaleString("en"));
});

workshop(
  "events rename, tanks lock, and parts that leave go from the page",
  { expected: /status of 404/ },
  async ({ gantry, page }) => {
    await page.getByLabel("Find a part").fill("decoupler INTER");
    await row(page, "parts", "interstage").click();
    assert.equal(await page.locator("#parts button").count(), 1);
    await key(page, "Enable crossfeed").locator('[data-icon="other"]').click();
    await key(page, "Disable crossfeed").waitFor();

    await page.getByLabel("Find a part").fill("");
    await row(page, "parts", "aftTank").click();
    await key(page, "Lock Oxidizer").click();
    await gantry.until((s) => s["part.aftTank.Oxidizer.locked"]);

    await row(page, "parts", "clamp_1").click();
    await gantry.set({ "sim.paused": true });
    await key(page, "Release clamp").click();
    await row(page, "parts", "clamp_1").waitFor({ state: "detached" });
    await page.locator("#empty").waitFor();
    await page.locator("#vessels option").nth(1).waitFor({ state: "attached" });
    await page.locator("#vessels").selectOption({ index: 1 });
    await totalIs(page, "Parts", 1);
    assert.equal((await gantry.signals())["vessel.name"], "Heron", "looking at debris must not move the focus");
  },
);

workshop("fingers turn and zoom the drawing", { hasTouch: true }, async ({ page }) => {
  await key(page, "Side").click();
  let whole = 0;
  await shows(page, WHITE, (count) => {
    whole = count;
    return count > 3000;
  });
  const { x, y } = await pointOn(page, "#marks", 0.5, 0.6);
  const screen = await page.context().newCDPSession(page);
  const swipe = async (...steps) => {
    for (const [i, fingers] of [...steps, []].entries()) {
      const type = i === 0 ? "touchStart" : i < steps.length ? "touchMove" : "touchEnd";
      await screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fingers.map((dx, id) => ({ x: x + dx, y, id })),
      });
    }
  };
  await swipe([-30, 30], [-60, 60], [-120, 120]);
  await shows(page, WHITE, (count) => count > 2 * whole);
  await key(page, "Fit").click();
  await shows(page, WHITE, (count) => Math.abs(count / whole - 1) < 0.1);
  await swipe([0], [40], [80]);
  await key(page, "Side").and(page.locator('[aria-pressed="false"]')).waitFor();
  assert.equal(await page.locator("#menu h1").count(), 0, "a drag must not pick a part");
});

workshop("a fuel line is aimed at a part", {}, async ({ page, api }) => {
  await key(page, "Edit a copy").click();
  await page.locator("#stages button").first().waitFor();
  await settled(page);
  await row(page, "catalogue", "fuelLine").click();
  await page.getByLabel("Parent").selectOption("aftTank");
  await key(page, "Attach").click();
  await key(page, "Aim").click();
  await key(page, "On the craft").click();
  await row(page, "parts", "upperTank").click();
  await settled(page);
  const line = (await api("drafts/1")).parts.at(-1);
  assert.deepEqual([line.name, line.parent, line.target], ["fuelLine", "aftTank", "upperTank"]);
});

const falling = fileURLToPath(new URL("testdata/workshop.cfg", import.meta.url));
workshop(
  "a module's log and forces show, and markup stays text",
  { scenario: falling, hasTouch: true },
  async ({ gantry, page }) => {
    await row(page, "parts", "marked").tap();
    await textIs(page, "#menu", "<b>Bold</b> & <img src=x>");
    await textIs(page, "#menu", "<i>Module</i>");
    assert.equal(await page.locator("main b, main img, main script").count(), 0);
    await shows(page, DRAG, (count) => count === 0);

    await gantry.set({ "sim.revert": true }); // to have the whole fall
    await row(page, "parts", "chute").dblclick();
    await page.locator("#menu .log", { hasText: "Parachute out" }).waitFor();
    await key(page, "Cut parachute").waitFor();
    await shows(page, DRAG, (count) => count > 40);
  },
);

const entry = file("entry.cfg", "SCENARIO { VESSEL { craft = heron; latitude = 0; altitude = 32000; speed = 2600 } }");
workshop("hot parts glow", { scenario: entry }, async ({ gantry, page }) => {
  await gantry.set({ "sim.revert": true }); // the page may have been slow to open
  await gantry.until((s) => s["part.chute.glow"] > 0.3);
  await gantry.set({ "sim.paused": true });
  await shows(page, EMBER, (count) => count > 100);
});

workshop("a rocket is built, saved and flown", { hash: "#editor" }, async ({ t, gantry, page, api }) => {
  const flying = (await gantry.signals())["vessel.parts"];
  await page.getByLabel("First part").selectOption("gantry-pod");
  await key(page, "Start").click();
  await totalIs(page, "Parts", 1);
  await key(page, "Side").click();

  await row(page, "catalogue", "gantry-tank-4").click();
  const node = await find(page, "node bottom", [0.5, 0.9], [0.5, 0.5]);
  await page.mouse.click(node.x, node.y);
  await textIs(page, "#menu h1", "Tank, 4 t");
  await row(page, "catalogue", "gantry-engine-main").click();
  await key(page, "Attach").click();
  await totalIs(page, "Parts", 3);
  await row(page, "catalogue", "gantry-fin").click();
  await page.locator("#symmetry").getByText("4").click();
  const skin = await find(page, "(tank-4)", [0.5, 0.85], [0.5, 0.5]);
  await page.mouse.click(skin.x, skin.y - 20);
  await totalIs(page, "Parts", 7);

  const fin = async () => (await api("drafts/1")).parts.find(({ id }) => id === "fin_3").position[0];
  const height = await fin();
  await key(page, "Fore").click();
  await settled(page);
  assert.ok(Math.abs((await fin()) - height - 0.1) < 1e-9);
  await key(page, "Re-attach").click();
  await page.locator("#symmetry").getByText("3").click();
  await page.getByLabel("Height, m").fill("-1.4");
  await key(page, "Attach").click();
  await totalIs(page, "Parts", 6);
  await settled(page);
  await page.keyboard.press("Delete");
  await totalIs(page, "Parts", 3);
  await page.keyboard.press("Control+z");
  await totalIs(page, "Parts", 6);

  await page.locator("#stages").getByLabel("Bittern main engine").click();
  await type(page.getByLabel("Stage", { exact: true }), "4");
  await textIs(page, "#stages th", "4");
  await key(page, "On the craft").click();
  await row(page, "parts", "tank-4").click();
  const full = await api("drafts/1");
  await type(page.getByLabel("Oxidizer", { exact: true }), "220");
  await totalIs(page, "Mass", `${((full.mass - 1100) / 1000).toFixed(2)} t`);
  await page.keyboard.press("Escape");
  await type(page.getByLabel("Name"), "Wasp");
  await settled(page);

  const sheet = await api("drafts/1");
  assert.ok(sheet.deltaV > 500 && sheet.deltaV < full.deltaV);
  await totalIs(page, "Δv", `${Math.round(sheet.deltaV).toLocaleString("en")} m/s`);
  await textIs(page, "#stages", sheet.stages[0].twr.toFixed(2));
  const [download] = await Promise.all([page.waitForEvent("download"), key(page, "Save").click()]);
  assert.equal(download.suggestedFilename(), "Wasp.craft");
  await download.saveAs(join(folder, "Wasp.craft"));

  const wasp = await serve(t, join(folder, "Wasp.craft"));
  const [signals, [stage]] = [await wasp.signals(), await wasp.stages()];
  assert.ok(Math.abs(signals["vessel.mass"] - sheet.mass) < 1e-6 && Math.abs(stage.deltaV - sheet.deltaV) < 1e-6);
  assert.deepEqual([signals["vessel.name"], stage.stage], ["Wasp", 4]);
  assert.equal((await gantry.signals())["vessel.parts"], flying);
});

workshop(
  "drafts start from a copy, a built-in craft or a file",
  { expected: /status of 422/ },
  async ({ page, api }) => {
    await key(page, "Edit a copy").click();
    await page.locator("#stages button").first().waitFor();
    await key(page, "New").click();
    await key(page, "gull").click();
    await page.locator("#drafts option").nth(1).waitFor({ state: "attached" });
    await totalIs(page, "Parts", (await api("drafts/2")).parts.length);

    await key(page, "New").click();
    await page
      .locator("#upload")
      .setInputFiles(file("modded.craft", "ship = Modded; PART { part = warpCore_1; pos = 0,0,0 }"));
    await page.locator("#start-error", { hasText: "warpCore (line 2)" }).waitFor();
    await page
      .locator("#upload")
      .setInputFiles(
        file(
          "game.craft",
          "ship = Lone; PART { part = gantry-tank-1_1; pos = 0,9,0; MODULE { name = Odd; kept = 7 } }",
        ),
      );
    await page.locator("#notes", { hasText: "no command module" }).waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), key(page, "Save").click()]);
    assert.match(readFileSync(await download.path(), "utf8"), /name = Odd\s+kept = 7/);

    await page.reload();
    await totalIs(page, "Parts", 1);
    page.once("dialog", (dialog) => dialog.accept());
    await key(page, "Discard").click();
    await page.locator("#drafts option").nth(2).waitFor({ state: "detached" });
    assert.deepEqual(await page.locator("#drafts option").allTextContents(), ["Heron", "Gull"]);
  },
);

workshop("the page fits a tablet, a monitor and a phone", { scenario: "runway" }, async ({ page }) => {
  await row(page, "parts", "mainGear_1").click();
  await page.locator("#menu h1").waitFor();
  for (const mode of ["flight", "editor"]) {
    if (mode === "editor") await key(page, "Edit a copy").click();
    await page
      .locator(mode === "editor" ? "#stages button" : "#menu h1")
      .first()
      .waitFor();
    for (const [width, height, down] of [
      [1024, 768, false],
      [1920, 1080, false],
      [768, 1024, false],
      [390, 844, true],
    ]) {
      await page.setViewportSize({ width, height });
      const overflow = await page.evaluate(() => ({
        across: document.documentElement.scrollWidth > innerWidth,
        down: document.documentElement.scrollHeight > innerHeight,
        spilling: [...document.querySelectorAll("header, main > section, #figures")]
          .filter((e) => e.scrollWidth > e.clientWidth + 1)
          .map((e) => e.id),
      }));
      assert.deepEqual(overflow, { across: false, down, spilling: [] }, `${mode} at ${width}×${height}`);
    }
  }
});

const big = file(
  "big.craft",
  `CRAFT { PART { part = gantry-pod } PART { id = tank; part = gantry-tank-4; symmetry = 50 } PART { id = cell; part = gantry-battery; symmetry = 19 } }`,
);
workshop("a thousand parts can be searched, picked and edited", { scenario: big }, async ({ page }) => {
  await totalIs(page, "Parts", 1001);
  await page.locator("#parts", { hasText: "And 701 more" }).waitFor();
  await key(page, "Edit a copy").click();
  await key(page, "On the craft").click();
  await page.getByLabel("Find a part").fill("cell_950");
  await row(page, "parts", "cell_950").click();
  await key(page, "Remove").click();
  await totalIs(page, "Parts", 51);
});

/** Posts to the API as a script would. */
async function send(gantry, path, body, method = "POST") {
  const response = await fetch(new URL(`/api/v1/${path}`, gantry.url), { method, body: JSON.stringify(body) });
  assert.ok(response.ok, await response.text());
}

workshop("the editor follows what a script does", {}, async ({ gantry, page }) => {
  await key(page, "Edit a copy").click();
  await page.locator("#stages button").first().waitFor();
  await page.getByLabel("Name").fill("Half typed");
  await send(gantry, "drafts", { part: "gantry-pod" });
  await page.locator("#drafts option").nth(1).waitFor({ state: "attached" });
  assert.equal(await page.getByLabel("Name").inputValue(), "Half typed");
  assert.equal(await page.locator("#drafts").inputValue(), "1");

  await send(gantry, "drafts/1/edits", { op: "set", id: "mainEngine", values: { stage: 42 } });
  await textIs(page, "#stages th", "42");
  await send(gantry, "drafts/1", undefined, "DELETE");
  await totalIs(page, "Parts", 1);
});

workshop("a jet's figures are those at sea level", { scenario: "runway" }, async ({ page, api }) => {
  await key(page, "Edit a copy").click();
  await textIs(page, "#notes", "No stage burns in vacuum, so Δv and the burn time are at sea level.");
  const [stage] = (await api("drafts/1")).stages;
  await totalIs(page, "Δv at sea level", `${Math.round(stage.seaLevelDeltaV).toLocaleString("en")} m/s`);
  assert.match(await page.locator("#stages td:last-child").first().textContent(), /^[1-9]/);
});

const crates = Array.from({ length: 400 }, (_, i) => `PART { name = crate${i}; category = Aero; mass = 1 }`);
const stocked = file("stocked.craft", `${crates.join(";")}; CRAFT { PART { part = gantry-pod } }`);
workshop(
  "the catalogue is whole, and each list starts with no search",
  { scenario: stocked },
  async ({ page, api }) => {
    const search = page.getByLabel("Find a part");
    await search.fill("warp core");
    await textIs(page, "#parts", "No part matches.");
    await key(page, "Edit a copy").click();
    await row(page, "catalogue", "gantry-tank-4").waitFor();
    const { length } = await api("parts");
    assert.ok(length > 400);
    assert.equal(await page.locator("#catalogue button").count(), length);
    await search.fill("crate399");
    await key(page, "On the craft").click();
    await page.locator("#parts button").waitFor();
    assert.equal(await search.inputValue(), "");
  },
);

const boxed = file(
  "boxed.craft",
  `PART { name = tower; mass = 1; MODULE { name = OddDecoupler } DRAG_CUBE { cube = Default, 72,1,1, 72,1,1, 36,1,1, 36,1,1, 72,1,1, 72,1,1, 0,0,0, 6,12,6 } }
  CRAFT { PART { id = tank; part = gantry-tank-4 } PART { id = tower; part = tower; at = surface } }`,
);
workshop("a part that encloses another is see-through", { scenario: boxed }, async ({ page }) => {
  await key(page, "Side").click();
  await find(page, "(tower)", [0.5, 0.02], [0.5, 0.3]);
  await shows(page, range(200, 190, 170), (count) => count > 1500);
  const at = await find(page, "(tank)", [0.2, 0.5], [0.8, 0.5]);
  await page.mouse.click(at.x, at.y);
  await textIs(page, "#menu h1", "Tank, 4 t");
});

const gone = /WebSocket connection|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;
workshop("the page follows a server that restarts", { expected: gone }, async ({ t, gantry, page }) => {
  await row(page, "parts", "mainEngine").click();
  await gantry.stop();
  await linkIs(page, "offline");
  await serve(t, "runway", gantry.url.host);
  await row(page, "parts", "wing_1").click();
  await textIs(page, "#menu h1", "Straight wing");
});
