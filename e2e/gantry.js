// Builds and runs the real program for the browser tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const folder = mkdtempSync(join(tmpdir(), "gantry-e2e-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

export const program = join(folder, process.platform === "win32" ? "gantry.exe" : "gantry");
execFileSync("go", ["build", "-o", program, "./cmd/gantry"], {
  cwd: fileURLToPath(new URL("..", import.meta.url)),
  stdio: "inherit",
});

/** Runs `gantry serve` on loopback until the test ends. */
export async function serve(t, scenario, address = "127.0.0.1:0") {
  const child = spawn(program, ["serve", scenario, "--http", address, "--set", "gauge.listen=off"], {
    cwd: folder, // away from the developer's gantry.ini
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(child, "close");
  const stop = () => {
    child.kill();
    return ended;
  };
  t.after(stop);
  const url = await new Promise((resolve, reject) => {
    let printed = "";
    child.stderr.on("data", (data) => {
      printed += data;
      const found = /Cockpit:\s+(\S+)\s/.exec(printed);
      if (found) resolve(new URL(found[1]));
    });
    ended.then(() => reject(new Error(`gantry ended: ${printed}`)));
  });
  const call = async (path, options) => {
    const response = await fetch(new URL(`/api/v1/vessels/active/${path}`, url), options);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return {
    url,
    stop,
    stages: () => call("stages"),
    signals: () => call("signals"),
    set: (controls) => call("controls", { method: "POST", body: JSON.stringify(controls) }),
    /** Asks until the signals pass a test, and returns them. */
    async until(passes) {
      const deadline = Date.now() + 15_000;
      for (;;) {
        const signals = await this.signals();
        if (passes(signals)) return signals;
        if (Date.now() > deadline) throw new Error(`never true: ${passes}\n${JSON.stringify(signals)}`);
        await setTimeout(10); // polls within the API's rate limit
      }
    },
  };
}
