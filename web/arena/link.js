// The page's ways to its server: a WebSocket for what it shows, and requests for what it changes.

/** @import { Choice, Message } from "./types.js" */

const root = "/api/v1/arena";
const retryMs = 1000;

/** @type {(path: string, body?: object) => Promise<Response>} */
export async function request(path, body) {
  const response = await fetch(`${root}/${path}`, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("the arena cannot be reached");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {(error: unknown) => string} */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return `Refused: ${text}.`;
}

/** A socket that comes back by itself. A hidden page has none, so that the arena can rest. */
export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #retry = 0;
  /** Choices that the server has yet to confirm. Until it has, what it sends is of an older one. */
  #pending = 0;
  #on;

  /** @param {{message: (m: Message) => void, frame: (data: ArrayBuffer) => void, lost: () => void}} on */
  constructor(on) {
    this.#on = on;
    document.addEventListener("visibilitychange", () => this.reopen());
  }

  reopen() {
    clearTimeout(this.#retry);
    this.#socket?.close();
    this.#socket = undefined;
    this.#pending = 0;
    if (document.hidden) return;
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}${root}/live`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => socket === this.#socket && this.#take(socket, data);
    socket.onclose = () => {
      if (socket !== this.#socket) return;
      this.#on.lost();
      this.#retry = setTimeout(() => this.reopen(), retryMs);
    };
    this.#socket = socket;
  }

  /**
   * @param {WebSocket} socket
   * @param {string | ArrayBuffer} data
   */
  #take(socket, data) {
    if (typeof data !== "string") {
      if (this.#pending === 0) this.#on.frame(data);
      socket.send("");
      return;
    }
    /** @type {Message} */
    const message = JSON.parse(data);
    if (message.chosen) this.#pending--;
    else if (this.#pending === 0 || message.universes) this.#on.message(message);
  }

  /**
   * Asks for a universe and a galaxy. The server sends all of it again.
   * @param {Choice} choice
   */
  choose(choice) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#pending++;
    this.#socket.send(JSON.stringify(choice));
  }

  /** @param {string} name a ship whose galaxy the server should show, or "" */
  follow(name) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ follow: name }));
  }
}
