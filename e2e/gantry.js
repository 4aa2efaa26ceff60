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

// $GANTRY names a build, which saves each test file making its own.
export const program = process.env.GANTRY ?? join(folder, process.platform === "win32" ? "gantry.exe" : "gantry");
if (!process.env.GANTRY) {
  execFileSync("go", ["build", "-o", program, "./cmd/gantry"], {
    cwd: fileURLToPath(new URL("..", import.meta.url)),
    stdio: "inherit",
  });
}

/** Runs the program until the test ends, and waits for the address that it prints after a label. */
async function launch(t, args, label) {
  const child = spawn(program, args, {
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
      const found = new RegExp(`${label}:\\s+(\\S+)\\s`).exec(printed);
      if (found) resolve(new URL(found[1]));
    });
    ended.then(() => reject(new Error(`gantry ended: ${printed}`)));
  });
  /** Gets a route under /api/v1, or posts a body to it. */
  const api = async (path, body) => {
    const response = await fetch(
      new URL(`/api/v1/${path}`, url),
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return text && JSON.parse(text);
  };
  return { url, stop, api };
}

/** Asks until the answer passes a test, and returns it. */
async function poll(ask, passes) {
  const deadline = Date.now() + 15_000;
  for (;;) {
    const answer = await ask();
    if (passes(answer)) return answer;
    if (Date.now() > deadline) throw new Error(`never true: ${passes}\n${JSON.stringify(answer)}`);
    await setTimeout(10); // polls within the API's rate limit
  }
}

const setting = (sets) => sets.flatMap((set) => ["--set", set]);

/** Runs `gantry serve` on loopback until the test ends. */
export async function serve(t, scenario, address = "127.0.0.1:0", sets = []) {
  const args = ["serve", scenario, "--http", address, ...setting(["gauge.listen=off", "krpc.listen=off", ...sets])];
  const gantry = await launch(t, args, "Cockpit");
  const signals = () => gantry.api("vessels/active/signals");
  return {
    ...gantry,
    signals,
    stages: () => gantry.api("vessels/active/stages"),
    set: (controls) => gantry.api("vessels/active/controls", controls),
    /** Asks until the signals pass a test, and returns them. */
    until: (passes) => poll(signals, passes),
  };
}

/** Runs `gantry channel` on loopback until the test ends. `until` asks for its summary. */
export async function channel(t, id, sets) {
  const screen = await launch(t, ["channel", "--id", String(id), "--http", "127.0.0.1:0", ...setting(sets)], "Picture");
  return { ...screen, until: (passes) => poll(() => screen.api("channel"), passes) };
}

/** Runs `gantry join` on loopback until the test ends. */
export function joinWorld(t, address, scenario, sets) {
  const args = [
    "join",
    address,
    scenario,
    "--http",
    "127.0.0.1:0",
    ...setting(["gauge.listen=off", "krpc.listen=off", ...sets]),
  ];
  return launch(t, args, "Cockpit");
}
