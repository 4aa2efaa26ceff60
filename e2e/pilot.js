// A player for the arena's browser tests, which speaks just enough of docs/arena-protocol.md.

import { once } from "node:events";
import { connect } from "node:net";

const text = (s) => Buffer.from([Buffer.byteLength(s), ...Buffer.from(s)]);
const float = (f) => Buffer.from(Float32Array.of(f).buffer);

/** Logs in, joins universe 1 and launches a ship. It ignores all that it is told but for answers. */
export async function pilot(address, name, team = 0, password = "correct horse") {
  const { hostname, port } = new URL(`tcp://${address}`);
  const socket = connect(Number(port), hostname).on("error", () => {}); // the arena may end first
  await once(socket, "connect");
  let unread = Buffer.alloc(0);
  socket.on("data", (data) => {
    unread = Buffer.concat([unread, data]);
    while (unread.length > 0) {
      const flags = unread[0];
      const lengthBytes = (flags >> 4) & 3;
      const fields = [0x80, 0x40, 8, 8, 4, 2, 2, 2, 2, 1].filter((bit) => flags & bit).length;
      if (unread.length < 1 + lengthBytes + fields) return;
      const size = 1 + lengthBytes + fields + (lengthBytes && 1 + unread.readUIntLE(1, lengthBytes));
      if (unread.length < size) return;
      const command = unread[1 + lengthBytes];
      const refused = command === 0xff || (command === 0x0f && flags & 1);
      if (flags & 0x40 || command === 0x0f) socket.emit("answer", refused && unread.toString("latin1", 0, size));
      unread = unread.subarray(size);
    }
  });
  const send = (command, { session, base = 0, sub = 0 }, ...payload) => {
    const bytes = Buffer.concat(payload);
    const flags = 0x8c | (bytes.length ? 0x10 : 0) | (session ? 0x40 : 0);
    const length = bytes.length ? [bytes.length - 1] : [];
    socket.write(Buffer.from([flags, ...length, command, ...(session ? [0] : []), base, 0, sub, ...bytes]));
  };
  const ask = async (command, fields, ...payload) => {
    send(command, { session: true, ...fields }, ...payload);
    const [refusal] = await once(socket, "answer");
    if (refusal) throw new Error(`command ${command} was refused: ${JSON.stringify(refusal)}`);
  };
  await ask(0x01, { session: false }, Buffer.of(9, 0), text(name), text(password), text(""));
  await ask(0x1a, { base: 1, sub: team });
  await ask(0xb0, {}, text("Dart"));
  await ask(0xb2, {});
  return {
    engine: (thrust) => send(0xb5, {}, float(thrust)),
    thrusters: (twist) => send(0xb4, {}, float(twist)),
    leave: () => socket.destroy(),
  };
}
