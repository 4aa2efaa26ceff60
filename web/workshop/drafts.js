// The editor's side of the API. Requests go one at a time, in the order asked.

import { showNotice } from "../lib/alerts.js";
import { typed } from "../lib/dom.js";
import { messageOf, post, request, respond } from "./api.js";

/** @import {PartMenu, Sheet} from "./types.js" */

const KEEP_FILE_MS = 60_000; // for the browser to finish saving it

export class Drafts {
  /** @type {Sheet | undefined} */
  sheet;
  #picker = typed("drafts", HTMLSelectElement);
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  #changed;

  /** @param {(fresh: boolean) => void} changed the sheet has; `fresh` if it is another draft's */
  constructor(changed) {
    this.#changed = changed;
    this.#picker.addEventListener("change", () => this.open(this.#picker.value));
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
      /** @type {{id: string, name: string}[]} */
      const drafts = await request("drafts");
      const draft = drafts.find((d) => d.id === id) ?? drafts.at(-1);
      const was = this.sheet?.id;
      this.sheet = draft && (await request(`drafts/${draft.id}`));
      this.#picker.replaceChildren(...drafts.map((d) => new Option(d.name, d.id, false, d === draft)));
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
