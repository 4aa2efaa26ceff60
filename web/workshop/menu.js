// A part's menu: its tanks, its fields and events by category, and its log.

import { byId, element, setText } from "../lib/dom.js";
import { clock, measure } from "../lib/format.js";
import { mass } from "./figures.js";
import { eventKey, fieldRow, tankRow } from "./rows.js";

/** @import {Setter} from "./rows.js" */
/** @import {Field, PartMenu} from "./types.js" */

const LOG_LINES = 8;

/** The keys whose values change without changing which rows there are. */
const LIVE = new Set([
  "value",
  "text",
  "amount",
  "locked",
  "mass",
  "temperature",
  "skinTemperature",
  "stage",
  "arrows",
  "log",
]);

export class Menu {
  #root = byId("menu");
  /** @type {Map<string, {key: string, node: HTMLElement, refresh: (menu: PartMenu) => void}>} */
  #sections = new Map();

  clear() {
    this.#sections.clear();
    this.#root.replaceChildren();
  }

  /** @type {(menu: PartMenu, editing: boolean, set: Setter) => void} */
  show(menu, editing, set) {
    const old = this.#sections;
    this.#sections = new Map();
    /**
     * Makes a section again only if its rows have changed.
     * @type {(name: string, content: unknown, fill: (node: HTMLElement) => (menu: PartMenu) => void) => void}
     */
    const section = (name, content, fill) => {
      const key = JSON.stringify([menu.id, editing, content], (k, value) => (LIVE.has(k) ? undefined : value));
      let made = old.get(name);
      if (made?.key !== key) {
        const node = element("div", "section");
        made = { key, node, refresh: fill(node) };
      }
      made.refresh(menu);
      this.#sections.set(name, made);
    };

    section("head", [menu.title, menu.stage === undefined], (node) => fillHead(node, menu, editing, set));
    if (menu.tanks.length > 0) {
      section("tanks", menu.tanks, (node) => {
        const rows = menu.tanks.map((tank) => tankRow(tank, editing, set));
        node.append(element("h2", "", "Tanks"), ...rows.map((row) => row.node));
        return (now) => {
          for (const [i, row] of rows.entries()) row.show(now.tanks[i]);
        };
      });
    }
    for (const { category, fields, events } of menu.groups) {
      section(`fields ${category}`, fields, (node) => {
        const rows = fields.map((field) => fieldRow(field, set));
        node.append(element("h2", "", category), ...rows.map((row) => row.node));
        return (now) => {
          const fresh = now.groups.find((group) => group.category === category)?.fields ?? [];
          for (const [i, field] of fresh.entries()) rows[i].show(field);
        };
      });
      section(`events ${category}`, [events, menu.default], (node) => {
        node.append(...events.map((event) => eventKey(event, event.name === menu.default, set)));
        return () => {};
      });
    }
    const log = menu.log?.slice(-LOG_LINES) ?? [];
    section("foot", [log.map((line) => line.seq), menu.unsimulated], (node) => {
      const lines = log.map((line) => element("li", "", element("time", "", clock(line.time)), line.text));
      if (lines.length > 0) node.append(element("h2", "", "Log"), element("ol", "screen log", ...lines));
      if (menu.unsimulated.length > 0)
        node.append(element("h2", "", "Not simulated"), element("p", "about", menu.unsimulated.join(", ")));
      return () => {};
    });
    this.#arrange();
  }

  /** Leaves the unchanged sections in the page, where they keep the focus. */
  #arrange() {
    const wanted = [...this.#sections.values()].map(({ node }) => /** @type {Element} */ (node));
    for (const child of [...this.#root.children]) if (!wanted.includes(child)) child.remove();
    for (const [i, node] of wanted.entries()) {
      if (this.#root.children[i] !== node) this.#root.insertBefore(node, this.#root.children[i] ?? null);
    }
  }
}

/** @type {(node: HTMLElement, menu: PartMenu, editing: boolean, set: Setter) => (menu: PartMenu) => void} */
function fillHead(node, menu, editing, set) {
  const facts = element("p", "facts");
  node.append(element("h1", "", menu.title), facts, element("p", "about", menu.description));
  /** @type {Field} */
  const field = {
    name: "stage",
    guiName: "Stage",
    kind: "number",
    value: 0,
    text: "",
    control: true,
    min: -1,
    max: 999,
  };
  const stage = editing && menu.stage !== undefined ? fieldRow(field, set) : undefined;
  if (stage) node.append(stage.node);
  return (now) => {
    const heat =
      now.temperature &&
      `${measure(now.temperature, 0, " K")} inside · skin ${measure(now.skinTemperature ?? NaN, 0, " K")}`;
    const staged = !editing && (now.stage ?? -1) >= 0 && `stage ${now.stage}`;
    setText(facts, [now.id, mass(now.mass), staged].filter(Boolean).join(" · ") + (heat ? `\n${heat}` : ""));
    stage?.show({ ...field, value: now.stage ?? -1 });
  };
}
