import { byId, element } from "../lib/dom.js";
import { clock } from "../lib/format.js";

/** @import {LogLine, Vessel} from "../lib/types.js" */

const KEPT = 256;

/** The flight log. It follows the newest line unless the user has scrolled back. */
export class Log {
  /** @type {Vessel[]} */
  vessels = [];
  #list = byId("log");

  constructor() {
    new ResizeObserver(() => this.#list.scrollTo(0, this.#list.scrollHeight)).observe(this.#list);
  }

  clear() {
    this.#list.replaceChildren();
  }

  /** @param {LogLine[]} lines */
  add(lines) {
    const list = this.#list;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
    for (const { time, vessel, text } of lines) {
      const about = this.vessels.find(({ id }) => id === vessel);
      const prefix = !vessel || about?.active ? "" : `${about?.name ?? vessel}: `;
      list.append(element("li", "line", element("time", "", clock(time)), element("span", "", prefix, text)));
    }
    while (list.childElementCount > KEPT) list.firstElementChild?.remove();
    if (following) list.scrollTo(0, list.scrollHeight);
  }
}
