// An arena bot that speaks the wire format itself, as docs/arena-protocol.md gives it. It needs only Node.js:
//
//   GANTRY_NAME=ada GANTRY_PASSWORD=something-long node bot.js

import { createHash } from "node:crypto";
import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";

/**
 * @typedef {object} Packet An absent field is 0, but for the session.
 * @property {number} command
 * @property {number} [session]
 * @property {number} [base]
 * @property {number} [sub]
 * @property {number} [id]
 * @property {number} [helper]
 * @property {Buffer} [payload]
 * @typedef {{x: number, y: number}} Vec
 * @typedef {{position: Vec, movement: Vec, hull: number, direction: number, rotation: number, beam: number}} State
 */

/** The header's fields in their order, each with its flag and its size. */
const fields = /** @type {const} */ ([
  ["command", 0x80, 1],
  ["session", 0x40, 1],
  ["base", 0x08, 2],
  ["sub", 0x04, 1],
  ["id", 0x02, 4],
  ["helper", 0x01, 1],
]);

/** @type {(value: number, size: number) => Buffer} */
function uint(value, size) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntLE(value, 0, size);
  return bytes;
}

/** @param {number} value */
function f32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeFloatLE(value);
  return bytes;
}

/** @param {string} text */
function str(text) {
  const bytes = Buffer.from(text);
  const count = [];
  let rest = bytes.length;
  for (; rest > 0x7f; rest >>= 7) count.push((rest & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...count, rest]), bytes]);
}

/** @param {Packet} packet */
function encode(packet) {
  const payload = packet.payload ?? Buffer.alloc(0);
  const lengthSize = payload.length > 256 ? 2 : Math.min(payload.length, 1);
  const header = lengthSize ? [uint(payload.length - 1, lengthSize)] : [];
  let flags = lengthSize << 4;
  for (const [name, flag, size] of fields) {
    const value = packet[name];
    if (value === undefined || (value === 0 && name !== "session")) continue;
    flags |= flag;
    header.push(uint(value, size));
  }
  return Buffer.concat([uint(flags, 1), ...header, payload]);
}

class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }
  /** @param {number} size */
  take(size) {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
  /** @param {number} size */
  uint(size) {
    return this.take(size).readUIntLE(0, size);
  }
  f32() {
    return this.take(4).readFloatLE();
  }
  vec() {
    return { x: this.f32(), y: this.f32() };
  }
  str() {
    let size = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = this.uint(1);
      size |= (byte & 0x7f) << shift;
    }
    return this.take(size).toString();
  }
}

/**
 * Returns the first packet and its size, unless it is not whole yet. Gantry sends no padding.
 * @param {Buffer} bytes
 */
function decode(bytes) {
  const r = new Reader(bytes);
  const flags = bytes.length ? r.uint(1) : 0;
  const lengthSize = (flags >> 4) & 3;
  const present = fields.filter(([, flag]) => flags & flag);
  if (bytes.length < present.reduce((sum, [, , size]) => sum + size, 1 + lengthSize)) return undefined;
  const length = lengthSize && r.uint(lengthSize) + 1;
  /** @type {Packet} */
  const packet = { command: 0 };
  for (const [name, , size] of present) packet[name] = r.uint(size);
  packet.payload = r.take(length);
  return r.at > bytes.length ? undefined : { packet, size: r.at };
}

/** @param {string} address */
async function connect(address) {
  const parts = /^(?:(tcp|tls):\/\/)?(?:\[(.+)\]|([^:/]+))(?::(\d+))?(?:\/([0-9a-f]{32}))?$/i.exec(address.trim());
  if (!parts) throw new Error(`"${address}" is not HOST[:PORT][/FINGERPRINT]`);
  const [, scheme, v6, name, port = "8390", fingerprint] = parts;
  const to = { host: v6 ?? name, port: Number(port) };
  if (!fingerprint && scheme !== "tls" && /^(localhost|127(\.\d+){3}|::1)$/.test(to.host ?? "")) {
    return net.connect(to).setNoDelay();
  }
  const socket = tls.connect({ ...to, rejectUnauthorized: !fingerprint });
  await once(socket, "secureConnect");
  const found = createHash("sha256").update(socket.getPeerCertificate().raw).digest("hex");
  if (fingerprint && !found.startsWith(fingerprint.toLowerCase())) {
    throw new Error("the server's certificate does not match the fingerprint");
  }
  return socket.setNoDelay();
}

/** @type {Map<string, {position: Vec, sequence: number}>} */
const targets = new Map();
/** @type {State | undefined} */
let state;
let goal = 0; // the sequence of the target that the ship needs
let universe = 0;
/** @type {Buffer[]} */
const outbox = [];

/** @param {Packet} packet */
function send(packet) {
  outbox.push(encode(packet));
}

/** Flies ship 0, the only one, for a tick. @param {State} ship */
function pilot(ship) {
  const degree = Math.PI / 180;
  const target = [...targets.values()].find(({ sequence }) => sequence === goal);
  const way = target && Math.atan2(target.position.y - ship.position.y, target.position.x - ship.position.x);
  const speed = target ? 1.5 : 0;
  const push = { x: speed * Math.cos(way ?? 0) - ship.movement.x, y: speed * Math.sin(way ?? 0) - ship.movement.y };
  const turn = ((Math.atan2(push.y, push.x) / degree - ship.direction + 900) % 360) - 180;
  const engine = (Math.hypot(push.x, push.y) * Math.cos(turn * degree)) / 10;
  send({ command: 0xb4, payload: f32((turn / 8 - ship.rotation) * 0.6) });
  send({ command: 0xb5, payload: f32(Math.max(0, engine)) });
  send({ command: 0xb6, payload: Buffer.concat([uint(1, 1), f32(way === undefined ? ship.beam + 30 : way / degree)]) });
}

/** @param {Reader} r */
function seeTarget(r) {
  const flags = r.uint(2);
  const name = r.str();
  const position = r.vec();
  const numbers = [0x01, 0x02, 0x04].filter((flag) => flags & flag).length; // gravity, radiation, power
  r.take((flags & 0xc0 ? 8 : 0) + 4 + 4 * numbers + (flags & 0x08 ? 1 : 0)); // with movement, radius and team
  targets.set(name, { position, sequence: r.uint(1) });
}

/** @type {(r: Reader) => State} */
function readState(r) {
  const [position, movement, hull] = [r.vec(), r.vec(), r.f32()];
  r.take(4); // energy
  const [direction, rotation] = [r.f32(), r.f32()];
  r.take(4 * 4 + 1); // engine, thrusters, energy arriving, radiation, scanner on
  return { position, movement, hull, direction, rotation, beam: r.f32() };
}

const joining = 0; // sessions
const registering = 1;

/** Returns the last words of a match that is over. @param {Packet} packet */
function handle({ command, session, base = 0, helper = 0, payload = Buffer.alloc(0) }) {
  const r = new Reader(payload);
  if (command === 0xff) {
    const why = payload.length ? r.str() : `exception ${helper.toString(16)}`;
    if (why.startsWith("the match is over")) return why;
    throw new Error(why);
  }
  if (session === joining) send({ command: 0xb0, session: registering, payload: str("ship") });
  if (session !== undefined) return undefined;
  switch (command) {
    case 0x10: {
      // A universe. Its status comes last but one.
      const [name, online] = [r.str(), payload.at(-2) === 0];
      const wanted = (process.env.GANTRY_UNIVERSE || name).toLowerCase() === name.toLowerCase();
      if (base === universe && !online) throw new Error("the universe has gone offline");
      if (wanted && online) universe ||= base;
      break;
    }
    case 0x0f: // the verdict
      if (helper) throw new Error(r.str());
      if (!universe) throw new Error("the universe is not online");
      send({ command: 0x1a, session: joining, base: universe, helper: 1 });
      break;
    case 0x88: // a unit is new, or has changed
    case 0x89:
      if (helper === 0x04) seeTarget(r);
      break;
    case 0x90:
      targets.delete(r.str());
      break;
    case 0xc3:
      state = readState(r);
      break;
    case 0xc4: // news
      goal = r.uint(1);
      console.log(r.str());
      break;
    case 0x80: // the heartbeat
      if (state?.hull) pilot(state);
      else if (state) send({ command: 0xb2 });
      if (helper === 1) send({ command: 0x80 }); // a match waits for this
      break;
  }
  return undefined;
}

async function play() {
  const { GANTRY_ARENA, GANTRY_NAME = "", GANTRY_PASSWORD = "", GANTRY_INVITATION = "" } = process.env;
  const socket = await connect(GANTRY_ARENA || "127.0.0.1");
  const login = [uint(9, 2), str(GANTRY_NAME), str(GANTRY_PASSWORD), str(GANTRY_INVITATION)];
  socket.write(encode({ command: 0x01, payload: Buffer.concat(login) }));
  let unread = Buffer.alloc(0);
  for await (const bytes of socket) {
    unread = Buffer.concat([unread, bytes]);
    for (let next = decode(unread); next; next = decode(unread)) {
      unread = unread.subarray(next.size);
      const lastWords = handle(next.packet);
      if (lastWords) return lastWords;
    }
    if (outbox.length) socket.write(Buffer.concat(outbox.splice(0)));
  }
  throw new Error("the arena hung up");
}

play().then(console.log, (error) => {
  console.error(error.message);
  process.exit(1);
});
