// Checks the format of an arena's recording against MCAP's own library.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { McapIndexedReader, TempBuffer } from "@mcap/core";

test("MCAP's library reads an arena's recording by its index", async () => {
  const bytes = new Uint8Array(readFileSync(new URL("../internal/arena/recording/testdata/v1.mcap", import.meta.url)));
  const reader = await McapIndexedReader.Initialize({ readable: new TempBuffer(bytes) });
  const parse = (data) => JSON.parse(new TextDecoder().decode(data));
  const last = {};
  for await (const message of reader.readMessages({ validateCrcs: true })) {
    const channel = reader.channelsById.get(message.channelId);
    const { properties } = parse(reader.schemasById.get(channel.schemaId).data);
    const json = parse(message.data);
    for (const key of Object.keys(json)) assert.ok(properties[key], `${channel.topic} does not declare ${key}`);
    assert.equal(message.logTime, BigInt(json.tick - 1000) * 50_000_000n);
    last[channel.topic] = json;
  }
  assert.equal(last["/setup"].seed, "9223372036854775809");
  assert.equal(last["/scores"].mission, 2);
  assert.equal(last["/checks"].tick, 1110);
  assert.equal(Buffer.from(last["/packets"].packets, "base64").toString("hex"), "9a03b50900020000000000803f");
});
