// The frames socket: subscribes, notices silence, and reconnects by itself.

/** @import {Message, Send} from "./types.js" */
/** @typedef {"connecting" | "live" | "stale" | "offline" | "locked"} LinkState */
/** @typedef {{vessel?: string, signals: string[], rate: number, extras?: string[]}} Subscription */

// Milliseconds. The server sends at least two frames a second, even when paused.
const STALE_AFTER = 1500;
const GIVE_UP_AFTER = 5000;
const FIRST_RETRY = 250;
const LAST_RETRY = 2000;

export class Connection {
  /** @type {LinkState} */
  state = "connecting";
  /** @type {WebSocket | undefined} */
  #socket;
  #retry = FIRST_RETRY;
  #watchdog = 0;
  #lastId = 0;
  /** @type {Map<number | undefined, () => void>} */
  #awaited = new Map();
  #subscription;
  #handlers;

  /**
   * @param {Subscription} subscription
   * @param {object} handlers
   * @param {() => void} handlers.open a new socket opened, perhaps to a restarted server
   * @param {(message: Message) => void} handlers.message
   * @param {(state: LinkState) => void} handlers.state
   */
  constructor(subscription, handlers) {
    this.#subscription = subscription;
    this.#handlers = handlers;
    this.#open();
  }

  /**
   * Sets controls. With no socket they are dropped, not queued: a late command is worse than none.
   * `done` is called once they have taken effect, and never if they are refused.
   * @type {Send}
   */
  send = (controls, vessel, done) => {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const id = done && ++this.#lastId;
    if (done) this.#awaited.set(id, done);
    this.#socket.send(JSON.stringify({ type: "controls", id, vessel, controls }));
  };

  #open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/v1/frames`);
    this.#socket = socket;
    this.#watch();
    socket.onopen = () => {
      this.#awaited.clear();
      socket.send(JSON.stringify({ type: "subscribe", ...this.#subscription }));
      this.#handlers.open();
    };
    socket.onclose = () => this.#drop();
    socket.onmessage = (event) => {
      /** @type {Message} */
      const message = JSON.parse(event.data);
      if (message.type === "frame") {
        this.#retry = FIRST_RETRY;
        this.#watch();
        this.#enter("live");
      }
      if (message.type === "done") this.#awaited.get(message.id)?.();
      if ("id" in message) this.#awaited.delete(message.id);
      this.#handlers.message(message);
    };
  }

  #watch() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => {
      if (this.state === "live") this.#enter("stale");
      this.#watchdog = setTimeout(() => this.#drop(), GIVE_UP_AFTER - STALE_AFTER);
    }, STALE_AFTER);
  }

  #drop() {
    clearTimeout(this.#watchdog);
    if (this.#socket) {
      // On a dead network the close event can take minutes, so do not wait for it.
      this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    if (this.state === "offline") this.#checkToken();
    else if (this.state !== "locked") this.#enter("offline");
    setTimeout(() => this.#open(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
  }

  /** A restarted server has a new token, and a WebSocket does not say why it was refused. */
  async #checkToken() {
    const response = await fetch("/api/v1/vessels", { signal: AbortSignal.timeout(LAST_RETRY) }).catch(() => null);
    if (response?.status === 401 && this.state === "offline") this.#enter("locked");
  }

  /** @param {LinkState} state */
  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.#handlers.state(state);
  }
}
