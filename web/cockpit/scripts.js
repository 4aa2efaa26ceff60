// What kRPC scripts put on the game's screen: their messages, and their panels with working controls.

import { showNotice } from "../lib/alerts.js";
import { poll, request } from "../lib/api.js";
import { byId, element, setText } from "../lib/dom.js";

/**
 * @typedef {object} Widget
 * @property {number} id
 * @property {string} kind
 * @property {string} [text]
 * @property {string} [tooltip]
 * @property {string | number | boolean} [value]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [options]
 * @property {boolean} [disabled]
 * @property {boolean} [secret]
 * @property {boolean} [beside]
 * @property {Widget[]} [widgets]
 */

/** @typedef {{listening: boolean, messages: {text: string}[], widgets: Widget[]}} Screen */

const PERIOD = 200; // ms
const ROUTE = "krpc/screen";

export class Scripts {
  /** Whether to ask: the link is live, and the server is not known to be without kRPC. */
  asking = false;
  /** The shape of what is shown. While it holds, elements stay, and so does the focus. */
  #shape = "";
  /** @type {Map<number, (widget: Widget) => void>} */
  #updates = new Map();

  constructor() {
    poll(PERIOD, async () => {
      if (this.asking) this.#show(await request("GET", ROUTE));
    });
    // Typing in a script's box must not fly the vessel.
    byId("script-widgets").addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLInputElement) event.stopPropagation();
    });
  }

  /** @param {Screen} screen */
  #show({ listening, messages, widgets }) {
    this.asking &&= listening;
    setText(byId("script-messages"), messages.map(({ text }) => text).join("\n"));
    byId("script-messages").hidden = messages.length === 0;
    byId("script-panels").hidden = widgets.length === 0;
    const shape = JSON.stringify(widgets, ["id", "kind", "beside", "options", "widgets"]);
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#updates.clear();
      byId("script-widgets").replaceChildren(...this.#rows(widgets));
    }
    this.#update(widgets);
  }

  /** @param {Widget[]} widgets */
  #update(widgets) {
    for (const widget of widgets) {
      this.#updates.get(widget.id)?.(widget);
      this.#update(widget.widgets ?? []);
    }
  }

  /** @param {Widget[]} widgets */
  #rows(widgets) {
    /** @type {HTMLElement[]} */
    const rows = [];
    for (const widget of widgets) {
      if (!widget.beside) rows.push(element("div", "script-row"));
      rows.at(-1)?.append(this.#make(widget));
    }
    return rows;
  }

  /** @type {(widget: Widget) => HTMLElement} */
  #make({ id, kind, options = [], widgets = [] }) {
    if (kind === "panel") return element("div", "script-panel screen", ...this.#rows(widgets));
    /** @param {Widget["value"]} [value] */
    const use = (value) => request("POST", ROUTE, { id, value }).catch((error) => showNotice(error.message));
    const words = element("span", "");
    const [shown, control, setValue] = build(kind, words, options, use);
    this.#updates.set(id, (widget) => {
      setText(words, widget.text ?? "");
      shown.title = widget.tooltip ?? "";
      control?.toggleAttribute("disabled", widget.disabled === true);
      if (document.activeElement !== control) setValue?.(widget);
    });
    return shown;
  }
}

/**
 * Returns what to show, the control in it, and what shows that control's value.
 * @param {string} kind
 * @param {HTMLElement} words
 * @param {string[]} options
 * @param {(value?: Widget["value"]) => void} use
 * @returns {[HTMLElement, HTMLElement?, ((widget: Widget) => void)?]}
 */
function build(kind, words, options, use) {
  /** @type {<T extends HTMLElement>(control: T, event: string, read: (control: T) => Widget["value"]) => T} */
  const wired = (control, event, read) => {
    control.addEventListener(event, () => {
      use(read(control));
      control.blur(); // or Space would use it again, instead of staging
    });
    return control;
  };
  /** @param {string} type */
  const input = (type) => Object.assign(document.createElement("input"), { type, step: "any" });
  switch (kind) {
    case "button": {
      const button = wired(element("button", "", words), "click", () => undefined);
      return [button, button];
    }
    case "toggle": {
      const box = wired(input("checkbox"), "change", ({ checked }) => checked);
      return [element("label", "", box, words), box, ({ value }) => Object.assign(box, { checked: value === true })];
    }
    case "slider": {
      const range = wired(input("range"), "change", ({ valueAsNumber }) => valueAsNumber);
      return [range, range, ({ min = 0, max = 0, value }) => Object.assign(range, { min, max, value })];
    }
    case "dropdown": {
      const list = wired(document.createElement("select"), "change", ({ selectedIndex }) => selectedIndex);
      list.append(...options.map((option) => new Option(option)));
      return [list, list, ({ value }) => Object.assign(list, { selectedIndex: value })];
    }
    case "input": {
      const box = wired(input("text"), "change", ({ value }) => value);
      return [
        box,
        box,
        ({ value, text = "", secret }) =>
          Object.assign(box, { value, placeholder: text, type: secret ? "password" : "text" }),
      ];
    }
  }
  return [words];
}
