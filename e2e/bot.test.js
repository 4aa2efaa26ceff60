// The tutorial's bot and those in other languages, against the real program.

import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "node:tls";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { folder, program } from "./gantry.js";

const run = promisify(execFile);
const root = fileURLToPath(new URL("..", import.meta.url));
const text = (path) => readFileSync(join(root, path), "utf8");

const goBot = join(folder, process.platform === "win32" ? "bot.exe" : "bot");
await run("go", ["build", "-o", goBot, "./examples/bot"], { cwd: root });
const bots = { gopher: [goBot], node: [process.execPath, join(root, "examples/bot-node/bot.js")] };
const hasPython = spawnSync("python3", ["--version"]).status === 0;
if (hasPython) bots.python = ["python3", join(root, "examples/bot-python/bot.py")];

/** Runs a command until the test ends. The result waits for a pattern in what it prints. */
function start(t, [command, ...args], env = {}) {
  const child = spawn(command, args, { cwd: folder, env: { ...process.env, ...env } });
  const ended = once(child, "close");
  t.after(() => {
    child.kill();
    return ended;
  });
  let printed = "";
  const hear = (data) => {
    printed += data;
    child.emit("printed");
  };
  child.stdout.on("data", hear);
  child.stderr.on("data", hear);
  return async (pattern) => {
    while (!pattern.test(printed)) {
      const over = await Promise.race([once(child, "printed").then(() => false), ended.then(() => true)]);
      assert.ok(!over || pattern.test(printed), `${command} ended without ${pattern}: ${printed}`);
    }
    return pattern.exec(printed);
  };
}

test("Python is installed", { skip: !hasPython && !process.env.GANTRY_REQUIRE_DATA }, () => assert.ok(hasPython));

test("the tutorial has the example, of at most 30 lines", () => {
  const example = text("examples/bot/main.go");
  assert.ok(text("docs/bots.md").includes(`\`\`\`go\n${example}\`\`\``));
  assert.ok(example.trimEnd().split("\n").length <= 30);
});

test("each bot scores in real time, over TLS, and refuses another certificate", { timeout: 90_000 }, async (t) => {
  const flags = ["--listen", "127.0.0.1:0", "--http", "off", "--sparring", "0", "--seed", "1"];
  const arena = start(t, [program, "arena", ...flags]);
  const [, address] = await arena(/Arena:\s+(\S+)\s/);
  await arena(/Universe:/);
  const socket = connect({ host: "127.0.0.1", port: Number(address.split(":")[1]), rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const fingerprint = socket.getPeerCertificate().fingerprint256.replaceAll(":", "").toLowerCase().slice(0, 32);
  socket.destroy();
  const as = (name, digits) => ({
    GANTRY_ARENA: `${address}/${digits}`,
    GANTRY_NAME: name,
    GANTRY_PASSWORD: "something-long",
  });
  await Promise.all(
    Object.entries(bots).flatMap(([name, command]) => [
      start(t, command, as(name, fingerprint))(/reached Gate 0/),
      start(t, command, as(name, "0".repeat(32)))(/does not match the fingerprint/),
    ]),
  );
});

test("each bot goes from gate to gate in a match", { timeout: 90_000 }, async () => {
  const entries = Object.entries(bots).flatMap(([name, words]) => ["--bot", `${name}="${words.join('" "')}"`]);
  const { stdout } = await run(program, ["arena", "match", ...entries, "--ticks", "1500", "--wait", "0", "--json"], {
    cwd: folder,
  });
  const { players } = JSON.parse(stdout);
  assert.deepEqual(players.map(({ name }) => name).sort(), Object.keys(bots).sort());
  for (const player of players) assert.ok(player.mission >= 2 && !player.left, JSON.stringify(player));
});
