// Opens the cockpit in Chromium, and fails any test whose page logs an error or reaches outside.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  if (!found) throw new Error("no Chromium on PATH: install it, or set CHROMIUM to its path");
  return found;
}

const browser = await chromium.launch({ executablePath: findChromium() });
after(() => browser.close());

/** Opens a page. `expected` matches console errors that the test itself causes. */
export async function openPage(url, { expected, init, outside = false, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1024, height: 768 }, ...options });
  context.setDefaultTimeout(15_000);
  const page = await context.newPage();
  const faults = [];
  const visit = (request) => {
    if (new URL(request.url()).host !== url.host) faults.push(`outside request: ${request.url()}`);
  };
  page.on("request", visit).on("websocket", visit);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !expected?.test(message.text())) faults.push(message.text());
  });
  if (init) await page.addInitScript(init);
  // Drawing the outside view in software would slow every test of the instruments.
  if (!outside) await page.addInitScript(() => localStorage.setItem("gantry.window", "hidden"));
  await page.goto(url.href);
  return {
    page,
    async close() {
      await context.close();
      assert.deepEqual(faults, []);
    },
  };
}

/** Opens a page and waits until it is live. */
export async function openCockpit(url, options) {
  const opened = await openPage(url, options);
  await linkIs(opened.page, "live");
  return opened;
}

export const linkIs = (page, state) => page.locator(`body[data-link="${state}"]`).waitFor();

export const textIs = (page, selector, text) => page.locator(selector).getByText(text, { exact: true }).waitFor();

/** The point at a fraction of an element's width and height. */
export async function pointOn(page, selector, across, down) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + across * width, y: y + down * height };
}

export const reads = (page, selector, value) => page.locator(`${selector}[aria-valuenow="${value}"]`).waitFor();

/** Checks that nothing spills on a tablet, a monitor or a phone, and that only a phone scrolls. */
export async function assertFits(page) {
  for (const [width, height, scrolls] of [
    [1024, 768, false],
    [1920, 1080, false],
    [768, 1024, false],
    [390, 844, true],
    [844, 390, true],
  ]) {
    await page.setViewportSize({ width, height });
    const overflow = await page.evaluate(() => ({
      across: document.documentElement.scrollWidth > innerWidth,
      down: document.documentElement.scrollHeight > innerHeight,
      spilling: [...document.querySelectorAll("header, main > section, dd, .corner, #lamps > *, #desk > *")]
        .filter((e) => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2)
        .map((e) => e.id || e.className || e.tagName),
    }));
    assert.deepEqual(overflow, { across: false, down: scrolls, spilling: [] }, `${width}×${height}`);
  }
}
