import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback relay in front of a server, which a test can stall as a failing network would. */
export async function cable(t, target) {
  const ends = new Set();
  const relay = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      ends.add(from);
      from.on("data", (data) => to.write(data));
      from.on("error", () => to.destroy()).on("close", () => to.destroy());
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    relay.close();
    for (const end of ends) end.destroy();
  });
  return {
    url: new URL(`http://127.0.0.1:${relay.address().port}/`),
    /** Silences the connections that are open now, without closing them. */
    stall() {
      for (const end of ends) end.removeAllListeners("data");
    },
  };
}
