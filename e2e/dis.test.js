// The real program exchanges entities with open-dis, which shares no code with it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { folder, program } from "./gantry.js";

/** Both versions of the library write to one global, so each gets a scope of its own. */
function load(version) {
  const path = createRequire(import.meta.url).resolve(`open-dis/dist/dis${version}.min.js`);
  const scope = {};
  compileFunction(readFileSync(path, "utf8"), ["dis", "exports", "require"])(scope, {}, createRequire(path));
  return scope;
}

const [dis6, dis7] = [load(6), load(7)];
const geodesy = new dis6.CoordinateConversion();
const scenario = fileURLToPath(new URL("testdata/dis.cfg", import.meta.url));
const [frozen, deactivated] = [1 << 21, 1 << 23];

/** The two versions of the library name some fields differently. */
const dialects = [
  { version: 6, dis: dis6, length: "pduLength", id: ["site", "application", "entity"] },
  { version: 7, dis: dis7, length: "length", id: ["siteID", "applicationID", "entityID"] },
];

const near = (got, want, tolerance) => assert.ok(Math.abs(got - want) <= tolerance, `${got} is not ${want}`);

async function eventually(ask, passes) {
  for (const deadline = Date.now() + 15_000; ; await setTimeout(20)) {
    const answer = await ask();
    if (passes(answer)) return answer;
    assert.ok(Date.now() < deadline, `never true: ${passes}\n${JSON.stringify(answer)}`);
  }
}

/** Runs a command that serves a page, until the test ends. */
async function run(t, command, sets) {
  const args = [...command, "--http", "127.0.0.1:0", ...sets.flatMap((set) => ["--set", set])];
  const child = spawn(program, args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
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
      const found = /(http:\S+)\s/.exec(printed);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(`gantry ended: ${printed}`)));
  });
  const call = async (path, body) => {
    const options = body && { method: "POST", body: JSON.stringify(body) };
    return (await fetch(new URL(`/api/v1/${path}`, url), options)).json();
  };
  return { stop, call, link: async (name) => (await call("links")).find((link) => link.name === name) };
}

async function bind(t, options = {}) {
  const socket = createSocket({ type: "udp4", ...options }).bind(0, "127.0.0.1");
  t.after(() => socket.close());
  await once(socket, "listening");
  return socket;
}

function encode(dis, pdu) {
  const stream = new dis.OutputStream(new ArrayBuffer(1472));
  pdu.encodeToBinary(stream);
  return new Uint8Array(stream.toByteArray());
}

/** An entity that stands still, with its length left at 0, as the library leaves it. */
function visitor({ dis, id }, number, name, lat) {
  const pdu = Object.assign(new dis.EntityStatePdu(), { exerciseID: 1, forceId: 2 });
  for (const [i, value] of [1, 2, number].entries()) pdu.entityID[id[i]] = value;
  Object.assign(pdu.entityType, { entityKind: 1, domain: 2, country: 78 });
  Object.assign(pdu.entityLocation, geodesy.getXYZfromLatLonAltDegrees({ lat, lon: 11.2, alt: 900 }));
  Object.assign(pdu.marking, { characterSet: 1, characters: [...Buffer.from(name.padEnd(11, "\0"))] });
  return pdu;
}

/** Starts Gantry on Earth, with a socket for its only peer. */
async function exercise(t, { version, dis, length }, sets = []) {
  const socket = await bind(t);
  const datagrams = on(socket, "message", { signal: AbortSignal.timeout(60_000) });
  const gantry = await run(
    t,
    ["serve", scenario],
    [
      "gauge.listen=off",
      "dis.listen=127.0.0.1:0",
      `dis.send=127.0.0.1:${socket.address().port}`,
      `dis.version=${version}`,
      "dis.site=7",
      "dis.application=8",
      "dis.type=1:2:225:84:1:0:0",
      ...sets,
    ],
  );
  const port = Number(/:(\d+)/.exec((await gantry.link("dis")).address)[1]);
  return {
    gantry,
    status: () => gantry.link("dis"),
    entities: () => gantry.call("dis/entities"),
    /** Reads until an Entity State passes a test. */
    async hear(passes) {
      for (;;) {
        const [bytes] = (await datagrams.next()).value;
        const pdu = new dis.EntityStatePdu();
        pdu.initFromBinary(new dis.InputStream(new Uint8Array(bytes).buffer));
        assert.equal(pdu[length], bytes.length);
        if (passes(pdu)) return pdu;
      }
    },
    send: (pdu) => socket.send(encode(dis, pdu), port, "127.0.0.1"),
  };
}

for (const dialect of dialects) {
  const { version, length, id } = dialect;

  test(`open-dis and Gantry see each other in version ${version}`, async (t) => {
    const { gantry, hear, send, entities, status } = await exercise(t, dialect);

    const flying = await hear(() => true);
    near(Math.hypot(...Object.values(flying.entityLinearVelocity)), 80, 10);
    await gantry.call("vessels/active/controls", { "sim.paused": true });
    const ours = await hear((pdu) => pdu.entityAppearance & frozen);
    const signals = await gantry.call("vessels/active/signals");
    const place = geodesy.convertDisToLatLongInDegrees(ours.entityLocation);
    near(place.latitude, signals["flight.latitude"], 1e-4); // the signals are of the centre of mass
    near(place.longitude, signals["flight.longitude"], 1e-4);
    near(place.altitude, signals["flight.altitude"], 5);
    assert.deepEqual(
      [ours.protocolVersion, ours.exerciseID, ours.entityType.country, ...id.map((name) => ours.entityID[name])],
      [version, 1, 225, 7, 8, 1],
    );
    assert.equal(String.fromCharCode(...ours.marking.characters).replaceAll("\0", ""), signals["vessel.name"]);

    const theirs = visitor(dialect, 3, "Visitor", 48.1);
    send(theirs);
    assert.match((await eventually(status, (s) => s.errors.length === 1)).latest.length, /must fill it in/);

    theirs[length] = 144;
    send(theirs);
    const [seen] = await eventually(entities, (list) => list.length === 1);
    assert.deepEqual(
      [seen.id, seen.marking, seen.type, seen.force, seen.inRange],
      ["1:2:3", "Visitor", "1:2:78:0:0:0:0", 2, true],
    );
    near(seen.latitude, 48.1, 1e-6);
    near(seen.longitude, 11.2, 1e-6);
    near(seen.altitude, 900, 0.01);

    theirs.deadReckoningParameters.deadReckoningAlgorithm = 2;
    theirs.entityLinearVelocity.z = 100;
    send(theirs);
    const [moved] = await eventually(entities, ([e]) => e.position[2] > theirs.entityLocation.z + 5);
    near(moved.position[2], theirs.entityLocation.z + 100 * moved.silence, 1e-3);

    theirs.entityAppearance = deactivated;
    send(theirs);
    await eventually(entities, (list) => list.length === 0);

    await gantry.stop();
    if (process.platform !== "win32") await hear((pdu) => pdu.entityAppearance & deactivated); // there, it is killed
  });
}

/** Ports for the viewpoint protocol, held so that no other test is given them, and the settings of both ends. */
async function screens(t) {
  const [out, back] = [await bind(t, { reuseAddr: true }), await bind(t, { reuseAddr: true })];
  const [to, from] = [out, back].map((socket) => `local:${socket.address().port}`);
  const host = [`viewpoint.send=${to}`, `viewpoint.listen=${from}`];
  return { out, to, host, channel: [`viewpoint.listen=${to}`, `viewpoint.send=${from}`] };
}

/** Waits until a channel draws just these, and returns its summary. */
const draws = (channel, want) =>
  eventually(
    () => channel.call("channel"),
    ({ models }) => `${models.map((m) => (m.remote ? m.name : "own")).sort()}` === want,
  );

const whole = (pdu) => Object.assign(pdu, { pduLength: pdu instanceof dis6.DetonationPdu ? 104 : 144 });

test("a channel that starts late gets the entities in range", async (t) => {
  const ports = await screens(t);
  const { send, entities } = await exercise(t, dialects[0], [...ports.host, "dis.range=100000", "dis.timeout=600"]);
  const close = whole(visitor(dialects[0], 1, "Near", 48.1));
  send(close);
  send(whole(visitor(dialects[0], 2, "Far", 52)));
  await eventually(entities, (list) => list.length === 2);

  const channel = await run(t, ["channel"], ports.channel);
  await draws(channel, "Near,own");
  send(
    whole(Object.assign(new dis6.DetonationPdu(), { exerciseID: 1, locationInWorldCoordinates: close.entityLocation })),
  );
  send(whole(visitor(dialects[0], 1, "Near", 53)));
  send(whole(visitor(dialects[0], 2, "Far", 48.2)));
  const { effects } = await draws(channel, "Far,own");
  assert.deepEqual(
    effects.map((effect) => effect.at),
    [Object.values(close.entityLocation)],
  );
});

test("DIS and the viewpoint protocol share a port", { skip: process.platform !== "linux" }, async (t) => {
  const ports = await screens(t);
  const channel = await run(t, ["channel"], ports.channel);
  const sets = [
    "gauge.listen=off",
    ...ports.host,
    `dis.listen=${ports.to}`,
    `dis.send=${ports.to}`,
    "dis.heartbeat=0.1",
  ];
  const gantry = await run(t, ["serve", scenario], sets);
  await eventually(
    () => gantry.link("dis"),
    (s) => s.packetsOut > 5,
  );
  ports.out.setBroadcast(true);
  ports.out.send(
    encode(dis6, whole(visitor(dialects[0], 1, "Near", 48.1))),
    ports.out.address().port,
    "127.255.255.255",
  );
  await draws(channel, "Near,own"); // and the host's vessel only once
  const status = await eventually(
    () => gantry.link("dis"),
    (s) => s.clients === 1,
  );
  assert.deepEqual([status.packetsIn, status.errors], [1, {}]);
});
