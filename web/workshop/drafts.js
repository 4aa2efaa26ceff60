// The editor's side of the API. Requests go one at a time, in the order asked.

import { showNotice } from "../lib/alerts.js";
import { typed } from "../lib/dom.js";
import { messageOf, post, request, respond } from "./api.js";

/** @import {PartMenu, Sheet} from "./types.js" */
/** @typedef {{id: string, name: string, revision: number}} Entry */

const KEEP_FILE_MS = 60_000; // for the browser to finish saving it
const POLL_MS = 1000;

export class Drafts {
  /** @type {Sheet | undefined} */
  sheet;
  /** Whether to look out for what other pages and scripts do. */
  watching = false;
  #picker = typed("drafts", HTMLSelectElement);
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  #changed;

  /** @param {(fresh: boolean) => void} changed the sheet has; `fresh` if it is another draft's */
  constructor(changed) {
    this.#changed = changed;
    this.#picker.addEventListener("change", () => this.open(this.#picker.value));
    this.#poll();
  }

  async #poll() {
    if (this.watching && this.#waiting === 0 && document.body.dataset.link === "live" && !document.hidden) {
      await this.#catchUp().catch(() => {}); // the link's lamp shows a lost server
    }
    setTimeout(() => this.#poll(), POLL_MS);
  }

  /** Reads the draft again only if it has changed, so that what the user is typing stays. */
  async #catchUp() {
    const queue = this.#queue;
    /** @type {Entry[]} */
    const drafts = await request("drafts");
    if (queue !== this.#queue || !this.watching) return; // this page has asked for something since
    const draft = drafts.find((d) => d.id === this.sheet?.id) ?? drafts.at(-1);
    if (draft?.id === this.sheet?.id && draft?.revision === this.sheet?.revision) this.#list(drafts);
    else await this.open();
  }

  /** @param {Entry[]} drafts */
  #list(drafts) {
    const options = drafts.map((d) => new Option(d.name, d.id));
    /** @param {HTMLOptionElement[]} list */
    const names = (list) => JSON.stringify(list.map(({ value, text }) => [value, text]));
    // Replacing the options would close the list under the user's finger.
    if (names(options) !== names([...this.#picker.options])) this.#picker.replaceChildren(...options);
    if (this.#picker.value !== this.sheet?.id) this.#picker.value = this.sheet?.id ?? "";
  }

  /**
   * Resolves to undefined if the work fails, and tells the user why.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    this.#waiting++;
    document.body.ariaBusy = "true";
    const done = this.#queue
      .then(work)
      .catch((error) => void showNotice(messageOf(error)))
      .finally(() => {
        document.body.ariaBusy = String(--this.#waiting > 0);
      });
    this.#queue = done;
    return done;
  }

  /** Opens a draft, or the newest if that one is gone. */
  open(id = this.sheet?.id) {
    return this.#inTurn(async () => {
      /** @type {Entry[]} */
      const drafts = await request("drafts");
      const draft = drafts.find((d) => d.id === id) ?? drafts.at(-1);
      const was = this.sheet?.id;
      this.sheet = draft && (await request(`drafts/${draft.id}`));
      this.#list(drafts);
      this.#changed(draft?.id !== was);
    });
  }

  /** @param {object} edit */
  apply(edit) {
    const id = this.sheet?.id;
    return this.#inTurn(async () => {
      /** @type {Sheet} */
      const sheet = await post(`drafts/${id}/edits`, edit);
      if (id !== this.sheet?.id) return undefined;
      this.sheet = sheet;
      this.#picker.selectedOptions[0].text = sheet.name;
      this.#changed(false);
      return sheet;
    });
  }

  /**
   * Reads the menu of whichever part is picked when its turn comes.
   * @type {(picked: () => string) => Promise<PartMenu | undefined>}
   */
  menu(picked) {
    return this.#inTurn(async () =>
      picked() && this.sheet ? request(`drafts/${this.sheet.id}/parts/${encodeURIComponent(picked())}`) : undefined,
    );
  }

  save() {
    return this.#inTurn(async () => {
      // A plain link would save an error as if it were the craft.
      const href = URL.createObjectURL(await (await respond(`drafts/${this.sheet?.id}/craft`)).blob());
      Object.assign(document.createElement("a"), { href, download: `${this.sheet?.name}.craft` }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
    });
  }

  async discard() {
    const id = this.sheet?.id;
    await this.#inTurn(() => request(`drafts/${id}`, { method: "DELETE" }));
    await this.open();
  }
}
