// What a channel shows until it is started: its links, and what has gone wrong on them.

import { byId, element, setText } from "../lib/dom.js";

const POLL_MS = 1000;

/**
 * @typedef {object} Link
 * @property {string} name
 * @property {string} state
 * @property {string} address
 * @property {number} packetsIn
 * @property {number} rateIn
 * @property {Record<string, number>} errors
 * @property {Record<string, string>} [latest]
 */

/** @param {"start" | "stop"} name */
export async function command(name) {
  try {
    const answer = await (await fetch(`/api/v1/channel/${name}`, { method: "POST" })).json();
    setText(byId("refusal"), answer.error ?? "");
  } catch {
    setText(byId("refusal"), "The channel does not answer.");
  }
}

/** @param {Link} link */
function rows({ name, state, address, packetsIn, rateIn, errors, latest }) {
  const cells = [name, address, state, String(packetsIn), String(Math.round(rateIn))];
  const faults = Object.entries(errors).filter(([, count]) => count > 0);
  return [
    element("tr", "", ...cells.map((text) => element("td", "", text))),
    ...faults.map(([cause, count]) => {
      const cell = element("td", "", element("b", "", `${cause} × ${count}`), ` ${latest?.[cause] ?? ""}`);
      cell.setAttribute("colspan", "5");
      return element("tr", "fault", cell);
    }),
  ];
}

export class Dashboard {
  #timer = 0;

  /** @param {boolean} shown */
  show(shown) {
    if (shown === Boolean(this.#timer)) return;
    clearInterval(this.#timer);
    this.#timer = shown ? setInterval(this.#poll, POLL_MS) : 0;
    if (shown) this.#poll();
  }

  async #poll() {
    try {
      /** @type {Link[]} */
      const links = await (await fetch("/api/v1/links")).json();
      byId("links").replaceChildren(...links.flatMap(rows));
    } catch {
      // The stream is lost too, and says so.
    }
  }
}
