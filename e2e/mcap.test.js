// Checks recordings against MCAP's own library, in both directions.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { McapIndexedReader, McapStreamReader, McapWriter, TempBuffer } from "@mcap/core";
import { folder, program } from "./gantry.js";

function gantry(status, ...args) {
  const result = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  assert.equal(result.status, status, result.stderr);
  return result;
}

const text = (bytes) => new TextDecoder().decode(bytes);
const bytesOf = (name) => new Uint8Array(readFileSync(join(folder, name)));
const indexed = (bytes) => McapIndexedReader.Initialize({ readable: new TempBuffer(bytes) });

/** Reads from the start, checking the checksums of chunks. */
function stream(bytes) {
  const reader = new McapStreamReader({ validateCrcs: true });
  const file = { schemas: new Map(), channels: new Map(), messages: [], metadata: [] };
  reader.append(bytes);
  for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
    if (record.type === "Schema") file.schemas.set(record.id, record);
    if (record.type === "Channel") file.channels.set(record.id, record);
    if (record.type === "Message") file.messages.push(record);
    if (record.type === "Metadata") file.metadata.push(record);
  }
  const topicOf = (message) => file.channels.get(message.channelId).topic;
  const on = (topic) => file.messages.filter((m) => topicOf(m) === topic).map((m) => JSON.parse(text(m.data)));
  return { ...file, topicOf, on, whole: reader.done() };
}

/** Checks a value against the keywords that Gantry's schemas use. Every field must be declared. */
function conform(value, schema, path) {
  assert.ok(schema, `${path} is not in the schema`);
  if (schema.type === "array") {
    for (const item of value) conform(item, schema.items, `${path}[]`);
  } else if (schema.type === "integer") {
    assert.ok(Number.isInteger(value), path);
  } else {
    assert.equal(value === null ? "null" : typeof value, schema.type, path);
    if (schema.type !== "object") return;
    for (const [key, item] of Object.entries(value)) conform(item, schema.properties[key], `${path}.${key}`);
  }
}

/** Writes a recording again with the library's writer. change may alter each message's JSON. */
async function rewrite(file, name, options, change = (_topic, json) => json, facts = {}) {
  const buffer = new TempBuffer();
  const writer = new McapWriter({ writable: buffer, ...options });
  await writer.start({ profile: "", library: "test" });
  for (const m of file.metadata) {
    await writer.addMetadata({ name: m.name, metadata: new Map([...m.metadata, ...Object.entries(facts)]) });
  }
  await writer.addAttachment({ name: "n", mediaType: "", logTime: 0n, createTime: 0n, data: new Uint8Array(9) });
  const ids = new Map();
  for (const channel of [...file.channels.values()].reverse()) {
    const schemaId = await writer.registerSchema(file.schemas.get(channel.schemaId));
    ids.set(channel.id, await writer.registerChannel({ ...channel, schemaId }));
  }
  for (const m of file.messages) {
    const data = new TextEncoder().encode(change(file.topicOf(m), text(m.data)));
    await writer.addMessage({ ...m, channelId: ids.get(m.channelId), data });
  }
  await writer.end();
  writeFileSync(join(folder, name), buffer.get());
}

// An ascent, then some leaps: every topic has messages, in many chunks.
const outputs = ["--signals", "flight.altitude,vessel.situation,control.lights", "--csv", "-"];
const cues = ["--at", "10:control.lights=on", "--at", "600:sim.warp=1000", "--for", "700", "--every", "1"];
const flown = gantry(0, "fly", "orbit", ...cues, ...outputs, "--record", "whole.mcap");
const whole = bytesOf("whole.mcap");

test("a whole recording streams, and every message fits its schema", () => {
  const file = stream(whole);
  assert.ok(file.whole);
  for (const channel of file.channels.values()) {
    const schema = file.schemas.get(channel.schemaId);
    assert.deepEqual([channel.messageEncoding, schema.encoding], ["json", "jsonschema"]);
    const [messages, parsed] = [file.on(channel.topic), JSON.parse(text(schema.data))];
    assert.ok(messages.length > 0, channel.topic);
    for (const message of messages) conform(message, parsed, channel.topic);
  }
  const rows = flown.stdout.split("\n").map((row) => row.split(","));
  const sample = file.on("/signals")[100];
  assert.deepEqual([sample.time, sample.flight.altitude], rows[101].slice(0, 2).map(Number));
  assert.deepEqual(file.on("/commands")[0], {
    tick: 500,
    commands: [{ source: "cue", vessel: "", name: "control.lights", text: "on" }],
  });
});

test("its index finds what streaming does, and seeks by time", async () => {
  const [reader, file] = [await indexed(whole), stream(whole)]; // Initialize checks the summary's checksum
  assert.ok(reader.chunkIndexes.length > 1 && reader.footer.summaryCrc !== 0);
  assert.equal(reader.statistics.messageCount, BigInt(file.messages.length));
  assert.equal(reader.statistics.messageEndTime, 700_000_000_000n);
  const found = [];
  for await (const m of reader.readMessages({ validateCrcs: true })) found.push(text(m.data));
  assert.deepEqual(
    found,
    file.messages.map((m) => text(m.data)),
  );
  const times = [];
  const span = { topics: ["/signals"], startTime: 500_000_000_000n, endTime: 502_000_000_000n };
  for await (const m of reader.readMessages(span)) times.push(JSON.parse(text(m.data)).time);
  assert.deepEqual(times, [500, 501, 502]);
  assert.equal((await reader.readMetadata({ name: "gantry" }).next()).value.metadata.get("version"), "1");
});

test("both readers find a changed byte", () => {
  const damaged = whole.slice();
  damaged[Buffer.from(whole).indexOf('"time":300,') + 8] ^= 1;
  assert.throws(() => stream(damaged), /Incorrect chunk CRC/);
  writeFileSync(join(folder, "damaged.mcap"), damaged);
  assert.match(gantry(2, "replay", "damaged.mcap").stderr, /damaged.mcap: the file is damaged near byte \d+/);
});

test("a killed recording streams up to its last second, and replay gives it an index", async (t) => {
  const links = ["--http", "127.0.0.1:0", "--set", "gauge.listen=off"];
  const child = spawn(program, ["serve", ...links, "--record", "killed.mcap"], { cwd: folder });
  t.after(() => child.kill());
  let [url, time] = [undefined, 0];
  for await (const line of createInterface(child.stderr)) {
    url = /Cockpit: (\S+)/.exec(line)?.[1];
    if (url) break;
  }
  while (time < 2) {
    await setTimeout(10); // polls within the API's rate limit
    ({ time } = await (await fetch(new URL("/api/v1/vessels/active/signals", url))).json());
  }
  child.kill("SIGKILL");
  await once(child, "exit");
  const file = stream(bytesOf("killed.mcap"));
  const last = file.on("/signals").at(-1);
  assert.ok(!file.whole && last.time > time - 1, `it has ${last.time} of ${time} s`);

  gantry(0, "replay", "killed.mcap", "--record", "mended.mcap");
  const reader = await indexed(bytesOf("mended.mcap"));
  const newest = await reader.readMessages({ topics: ["/signals"], reverse: true, validateCrcs: true }).next();
  assert.ok(JSON.parse(text(newest.value.data)).time >= last.time);
});

test("cut within a chunk, it ends at the same sample for both readers", () => {
  const cut = whole.slice(0, whole.length - 100_000);
  writeFileSync(join(folder, "cut.mcap"), cut);
  const { time, flight } = stream(cut).on("/signals").at(-1);
  const end = JSON.parse(gantry(0, "replay", "cut.mcap", "--json").stdout);
  assert.deepEqual([end.time, end["flight.altitude"]], [time, flight.altitude]);
});

test("Gantry replays what the library wrote, with chunks or without", async () => {
  for (const options of [{ chunkSize: 10_000 }, { useChunks: false }]) {
    await rewrite(stream(whole), "theirs.mcap", options);
    const again = gantry(0, "replay", "theirs.mcap", ...outputs);
    assert.deepEqual([again.stdout, again.stderr], [flown.stdout, flown.stderr]);
  }
});

test("where flying differs the stored signals play, and only the same build fails", async () => {
  const differ = (topic, json) => (topic === "/commands" ? json.replace('"on"', '"off"') : json);
  await rewrite(stream(whole), "other.mcap", {}, differ, { machine: "plan9/mips" });
  const other = gantry(0, "replay", "other.mcap", ...outputs, "--expect", "control.lights");
  assert.equal(other.stdout, flown.stdout);
  assert.match(other.stderr, /stored signals play: the state first differs at tick 500 .*\n.*plan9\/mips/);
  assert.ok(other.stderr.includes(flown.stderr), "the stored log plays too");
  assert.equal(JSON.parse(gantry(0, "replay", "other.mcap", "--for", "12", "--json").stdout)["control.lights"], true);
  assert.match(gantry(0, "replay", "other.mcap").stdout, /^Heron after 700 s: orbiting, at Kerbin\n/);
  assert.match(gantry(2, "replay", "other.mcap", "--signals", "flight.altitud").stderr, /not among the stored/);
  assert.match(gantry(2, "replay", "other.mcap", "--save", "other.cfg").stderr, /need an exact replay/);

  await rewrite(stream(whole), "same.mcap", {}, differ);
  assert.match(gantry(1, "replay", "same.mcap").stderr, /^FAIL .* first differs at tick 500/);
});
