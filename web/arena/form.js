// A piece's form. It passes on what was typed, and leaves the judging to the universe.

/** @import { Piece, Universe } from "./types.js" */

import { element } from "../lib/dom.js";
import { attributes, isRegion, xmlOf } from "./pieces.js";

const colours = ["Red", "Orange", "Yellow", "Green", "Cyan", "Blue", "Magenta"];
const resources = [
  ...["None", "Iron", "Copper", "Gold", "Platinum", "Lithium", "Silicon", "SpaceCrystal"],
  ...["Ammunition", "Plasma"].flatMap((kind) => colours.map((colour) => kind + colour)),
];
const orbitFields = ["Distance", "Angle", "Period"];
const mostOrbits = 4;

/** @type {Record<string, string>} */
const titles = { PositionX: "X", PositionY: "Y", PowerOutput: "Power", Galaxy: "Leads to", Period: "Period, ticks" };

/** The values and names to choose from, for an attribute that has them. @type {(name: string, u: Universe) => string[][] | undefined} */
function choices(name, universe) {
  return {
    Resource: resources.map((r) => [r, r]),
    Team: [["", "Any"], ...universe.teams.map((t, i) => [`${i}`, t.name])],
    Galaxy: universe.galaxies.map((g, i) => [`${i}`, g]),
    Spawn: [
      ["true", "Yes"],
      ["false", "No"],
    ],
  }[name];
}

/** @type {(id: string, name: string, value: unknown, options?: string[][]) => HTMLElement} */
function field(id, name, value, options) {
  const input = document.createElement(options ? "select" : "input");
  input.append(...(options ?? []).map(([key, text]) => new Option(text, key)));
  Object.assign(input, { id, className: "screen", value: `${value ?? ""}`, autocomplete: "off" });
  if (name === "Hint") input.setAttribute("placeholder", "automatic");
  return element("label", name === "Name" || name === "Message" ? "wide" : "", titles[name] ?? name, input);
}

/**
 * Fills the form, which calls submit with XML whenever a value changes.
 * @type {(form: HTMLFormElement, piece: Piece, universe: Universe, submit: (xml: string) => void) => void}
 */
export function fillForm(form, piece, universe, submit) {
  const names = [...attributes[piece.Kind], ...(piece.Kind === "Buoy" ? ["Message"] : [])];
  /** @type {(from: object, name: string) => unknown} */
  const get = (from, name) => /** @type {Record<string, unknown>} */ (from)[name];
  /** @type {(prefix: string, keys: string[]) => Record<string, string>} */
  const read = (prefix, keys) =>
    Object.fromEntries(keys.map((key) => [key, /** @type {HTMLInputElement} */ (form[prefix + key]).value.trim()]));
  const orbits = () => piece.Orbits.map((_, i) => read(`orbit${i}-`, orbitFields));
  const send = (Orbits = orbits()) => submit(xmlOf({ ...read("piece-", names), Kind: piece.Kind, Orbits }));
  /** @type {(className: string, text: string, label: string, onclick: () => void) => HTMLElement} */
  const key = (className, text, label, onclick) =>
    Object.assign(element("button", className, text), { type: "button", ariaLabel: label, onclick });

  const parts = names.map((name) => field(`piece-${name}`, name, get(piece, name), choices(name, universe)));
  piece.Orbits.forEach((orbit, i) => {
    const fields = orbitFields.map((name) => field(`orbit${i}-${name}`, name, get(orbit, name)));
    const remove = key("", "×", `Remove orbit ${i + 1}`, () => send(orbits().toSpliced(i, 1)));
    parts.push(element("div", "wide orbit", ...fields, remove));
  });
  if (!isRegion(piece) && piece.Orbits.length < mostOrbits) {
    const added = { Distance: "200", Angle: "0", Period: "2400" };
    parts.push(key("wide", "Add an orbit", "Add an orbit", () => send([...orbits(), added])));
  }
  form.onchange = () => send();
  form.onsubmit = (event) => event.preventDefault();

  // The user may be typing in the next field by the time that the last one's change comes back.
  const active = document.activeElement;
  const shape = `${piece.Kind} ${piece.Orbits.length} ${universe.id}`;
  if (form.dataset.shape !== shape) form.replaceChildren(...parts);
  else {
    for (const input of parts.flatMap((part) => [...part.querySelectorAll("input, select")])) {
      if (input.id !== active?.id) form[input.id].value = /** @type {HTMLInputElement} */ (input).value;
    }
  }
  form.dataset.shape = shape;
}
