// The dialog that starts a draft.

import { byId, setText, typed } from "../lib/dom.js";
import { messageOf, post, request } from "./api.js";
import { button } from "./rows.js";

/** @import {Sheet, Stock} from "./types.js" */

export class Start {
  #dialog = typed("start", HTMLDialogElement);
  #first = typed("first", HTMLSelectElement);
  #opened;

  /**
   * @param {(sheet: Sheet) => void} opened
   * @param {() => string} flying the id of the vessel to copy
   */
  constructor(opened, flying) {
    this.#opened = opened;
    const upload = typed("upload", HTMLInputElement);
    byId("begin").addEventListener("click", () => this.#open(post("drafts", { part: this.#first.value })));
    for (const id of ["copy", "copy-flying"])
      byId(id).addEventListener("click", () => this.#open(post("drafts", { vessel: flying() })));
    byId("browse").addEventListener("click", () => upload.click());
    upload.addEventListener("change", () => {
      const file = upload.files?.[0];
      if (file) this.#open(request("drafts/upload", { method: "POST", body: file }));
      upload.value = ""; // so that the same file can be chosen again
    });
  }

  /** @type {(stock: Stock[], crafts: string[]) => void} */
  offer(stock, crafts) {
    const usual = stock.find(({ kind }) => kind === "command");
    this.#first.replaceChildren(...stock.map((part) => new Option(part.title, part.name, false, part === usual)));
    byId("crafts").replaceChildren(
      ...crafts.map((craft) => button("", () => this.#open(post("drafts", { craft })), craft)),
    );
  }

  show(error = "") {
    setText(byId("start-error"), error);
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  /** @param {Promise<Sheet>} opening */
  async #open(opening) {
    try {
      const sheet = await opening;
      this.#dialog.close();
      this.#opened(sheet);
    } catch (error) {
      this.show(messageOf(error));
    }
  }
}
