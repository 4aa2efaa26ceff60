// For tests of what a page does, not of how smoothly: painting is most of what a page costs in software.

import { openCockpit } from "./browser.js";

/** Playwright's own waits run in another world, which keeps the real clock. */
function init() {
  globalThis.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200);
  globalThis.cancelAnimationFrame = clearTimeout;
}

/** openCockpit, with five frames of animation a second. */
export const openSlowly = (url, options) => openCockpit(url, { ...options, init });
