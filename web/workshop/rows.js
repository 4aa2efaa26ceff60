// The rows of a part's menu. Each is made once and then refreshed, so that a value can be typed while others change.

import { element, setAttribute, setText } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { icon } from "./icons.js";

/** @import {Value} from "../lib/types.js" */
/** @import {Field, PartEvent, Tank} from "./types.js" */
/** @typedef {(name: string, value: Value) => void} Setter */
/**
 * @template T
 * @typedef {{node: HTMLElement, show: (now: T) => void}} Row
 */

/** @type {(className: string, pressed: () => void, ...children: (Node | string)[]) => HTMLElement} */
export function button(className, pressed, ...children) {
  const made = element("button", className, ...children);
  made.setAttribute("type", "button");
  made.addEventListener("click", pressed);
  return made;
}

/**
 * A box for a value, with a slider if it has a modest range.
 * @param {Pick<Field, "name" | "guiName" | "kind" | "min" | "max">} field
 * @param {Setter} set
 */
function entry({ name, guiName, kind, min, max }, set) {
  const slides = min !== undefined && max !== undefined && max - min <= 360;
  const inputs = [kind === "number" ? "number" : "text", ...(slides ? ["range"] : [])].map((type) => {
    const input = Object.assign(document.createElement("input"), { type, min: min ?? "", max: max ?? "" });
    input.className = type === "range" ? "" : "screen";
    input.step = type === "range" && slides ? String(10 ** Math.floor(Math.log10((max - min) / 50))) : "any";
    input.setAttribute("aria-label", type === "range" ? `${guiName} slider` : guiName);
    input.addEventListener("input", () => {
      for (const other of inputs) {
        if (other !== input) other.value = input.value;
        other.classList.add("typed");
      }
    });
    const release = () => {
      for (const other of inputs) other.classList.remove("typed");
    };
    input.addEventListener("blur", release);
    input.addEventListener("change", () => {
      release();
      if (kind !== "number") set(name, input.value);
      else if (input.value !== "") set(name, input.valueAsNumber);
    });
    return input;
  });
  /** @param {Value} value */
  const show = (value) => {
    const text = String(typeof value === "number" ? Number(value.toPrecision(7)) : (value ?? ""));
    for (const input of inputs) if (!input.classList.contains("typed") && input.value !== text) input.value = text;
  };
  return { box: inputs[0], sliders: inputs.slice(1), show };
}

/** @type {(field: Field, set: Setter) => Row<Field>} */
export function fieldRow(field, set) {
  const node = element("div", "row", element("span", "name", field.guiName));
  const units = field.guiUnits ? [element("span", "units", field.guiUnits)] : [];
  node.dataset.field = field.name;
  if (!field.control) {
    const value = element("output", "");
    value.setAttribute("aria-live", "off");
    node.append(value, ...units);
    return { node, show: (now) => setText(value, now.kind === "bool" ? (now.value ? "Yes" : "No") : now.text) };
  }
  if (field.kind === "bool") {
    const key = button("", () => set(field.name, key.getAttribute("aria-pressed") !== "true"));
    key.setAttribute("aria-label", field.guiName);
    node.append(key);
    return {
      node,
      show(now) {
        setAttribute(key, "aria-pressed", now.value === true);
        setText(key, now.value ? "On" : "Off");
      },
    };
  }
  if (field.choices) {
    const list = Object.assign(document.createElement("select"), { className: "screen", ariaLabel: field.guiName });
    list.append(...field.choices.map((choice) => new Option(choice)));
    list.addEventListener("change", () => set(field.name, list.value));
    node.append(list);
    return { node, show: (now) => void (list.value !== now.text && Object.assign(list, { value: now.text })) };
  }
  const { box, sliders, show } = entry(field, set);
  node.append(box, ...units, ...sliders);
  return { node, show: (now) => show(now.value) };
}

/** @type {(event: PartEvent, isDefault: boolean, set: Setter) => HTMLElement} */
export function eventKey(event, isDefault, set) {
  const key = button("event", () => set(event.name, true), icon(event.guiIcon), element("span", "", event.guiName));
  key.classList.toggle("default", isDefault);
  if (isDefault) key.title = "Or double-click the part";
  return key;
}

/** @type {(tank: Tank, editing: boolean, set: Setter) => Row<Tank>} */
export function tankRow({ name, max }, editing, set) {
  const lock = button(
    "caution lock",
    () => set(`${name}.locked`, lock.getAttribute("aria-pressed") !== "true"),
    icon("lock"),
  );
  lock.setAttribute("aria-label", `Lock ${name}`);
  const places = max < 100 ? 2 : max < 10000 ? 1 : 0;
  const [amount, fill] = [element("output", ""), element("div", "")];
  amount.setAttribute("aria-live", "off");
  const typed = editing
    ? entry({ name: `${name}.amount`, guiName: name, kind: "number", min: 0, max: 100 }, set)
    : undefined;
  if (typed) for (const input of [typed.box, ...typed.sliders]) Object.assign(input, { max, step: "any" });
  const node = element(
    "div",
    "row tank",
    element("span", "name", name),
    typed?.box ?? amount,
    element("span", "units", `/ ${Number(fixed(max, places))}`),
  );
  node.append(element("div", "level", typed?.sliders[0] ?? element("div", "bar screen", fill), lock));
  node.dataset.tank = name;
  return {
    node,
    show(now) {
      typed?.show(now.amount);
      setText(amount, fixed(now.amount, places));
      fill.style.width = `${(100 * now.amount) / now.max}%`;
      setAttribute(lock, "aria-pressed", now.locked);
    },
  };
}
