import { test } from "node:test";
import { openCockpit } from "./browser.js";
import { cable } from "./cable.js";
import { serve } from "./gantry.js";

/** Declares a test that gets a server and a live page of its own. */
export function flight(name, { scenario = "pad", relayed, ...options }, body) {
  test(name, async (t) => {
    const gantry = await serve(t, scenario);
    const relay = relayed && (await cable(t, gantry.url));
    const { page, close } = await openCockpit((relay || gantry).url, options);
    try {
      await body({ t, gantry, page, relay });
    } finally {
      await close();
    }
  });
}
