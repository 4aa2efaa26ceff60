// The channel's WebSocket, which opens again whenever it is lost.

/** @import {Note} from "./types.js" */

const KINDS = /** @type {const} */ (["frame", "look", "tile", "prop"]);
const RETRY_MS = 1000;

/**
 * @typedef {object} Listener
 * @property {(note: Note) => void} note
 * @property {(kind: typeof KINDS[number], data: ArrayBuffer) => void} data
 * @property {() => void} lost
 */

export class Stream {
  /** @type {WebSocket | undefined} */
  #socket;
  #retry = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  open() {
    if (this.#socket) return;
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/channel/stream`);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.listener.note(JSON.parse(data));
      else this.listener.data(KINDS[new Uint32Array(data, 0, 1)[0] - 1], data);
    };
    socket.onclose = () => {
      this.close();
      this.#retry = setTimeout(() => this.open(), RETRY_MS);
    };
  }

  close() {
    clearTimeout(this.#retry);
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    socket.onmessage = null;
    socket.onclose = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
    this.listener.lost();
  }

  /** @param {object} message */
  send = (message) => {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  };
}
