// The traffic of every link that is being logged, in one list that can be paused and filtered.

import { request } from "../lib/api.js";
import { byId, element, setAttribute, setText, typed } from "../lib/dom.js";
import { rows } from "../lib/rows.js";

/** @import {Line, Link} from "./types.js" */
/** @typedef {Line & {link: string, key: string, at: number, words: string}} Entry */

const KEPT = 5000;
const SHOWN = 300;

/**
 * Every word must be in a line, and none that starts with a minus.
 * @type {(filter: string) => (words: string) => boolean}
 */
function matcher(filter) {
  const terms = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (words) => terms.every((term) => (/^-./.test(term) ? !words.includes(term.slice(1)) : words.includes(term)));
}

/** @type {(entry: Entry) => [HTMLElement]} */
function row({ at, link, direction, peer, frame, text }) {
  const time = `${new Date(at).toTimeString().slice(0, 8)}.${String(at % 1000).padStart(3, "0")}`;
  const about = element("span", "about", `${time} ${link} `, element("b", "", direction), ` ${peer}`);
  return [element("li", frame ? `${direction} frame` : direction, about, " ", element("span", "text", text))];
}

export class Traffic {
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry[] | undefined} what there was when it was paused; reading goes on meanwhile */
  #frozen;
  /** @type {Map<string, number>} the last line read from each link */
  #read = new Map();
  #serial = 0;
  #missed = 0;
  #logging = false;
  #list = byId("lines");
  #filter = typed("filter", HTMLInputElement);
  #show = rows(this.#list, (/** @type {Entry} */ { key }) => key, row);

  constructor() {
    this.#filter.addEventListener("input", () => this.#print());
    byId("pause").addEventListener("click", () => {
      this.#frozen = this.#frozen ? undefined : this.#entries;
      setAttribute(byId("pause"), "aria-pressed", Boolean(this.#frozen));
      this.#print();
    });
    byId("clear").addEventListener("click", () => {
      [this.#entries, this.#missed] = [[], 0];
      this.#frozen &&= [];
      this.#print();
    });
  }

  restart() {
    this.#read.clear();
  }

  /** @param {Link[]} links */
  async read(links) {
    const logged = links.filter(({ trace }) => trace?.messages || trace?.frames);
    this.#logging = logged.length > 0;
    const batches = await Promise.all(logged.map(({ name }) => this.#readLink(name)));
    this.#entries = [...this.#entries, ...batches.flat().sort((a, b) => a.at - b.at)].slice(-KEPT);
    this.#print();
  }

  /** @param {string} link */
  async #readLink(link) {
    const after = this.#read.get(link) ?? 0;
    /** @type {Line[]} */
    const lines = await request("GET", `links/${encodeURIComponent(link)}/trace?after=${after}`);
    if (lines.length > 0) {
      if (after > 0) this.#missed += lines[0].seq - after - 1;
      this.#read.set(link, lines[lines.length - 1].seq);
    }
    return lines.map((line) => {
      const words = `${link} ${line.direction} ${line.peer} ${line.text}`.toLowerCase();
      return { ...line, link, words, key: String(this.#serial++), at: Date.parse(line.time) };
    });
  }

  #print() {
    const [list, entries, matches] = [this.#list, this.#frozen ?? this.#entries, matcher(this.#filter.value)];
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
    const found = entries.filter(({ words }) => matches(words));
    this.#show(found.slice(-SHOWN));
    if (following) list.scrollTo(0, list.scrollHeight);
    const notes = [
      `${Math.min(found.length, SHOWN)} of ${entries.length} lines`,
      this.#missed > 0 && `${this.#missed} came too fast to read`,
      !this.#logging && "switch on a link's Protocol or Frames to see its traffic",
    ];
    setText(byId("count"), notes.filter(Boolean).join(" · "));
  }
}
