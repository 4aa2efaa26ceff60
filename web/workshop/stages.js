// The editor's table of stages, and its notes.

import { all, byId, element } from "../lib/dom.js";
import { duration, fixed } from "../lib/format.js";
import { grouped } from "./figures.js";
import { icon } from "./icons.js";
import { button } from "./rows.js";

/** @import {Outline, Sheet} from "./types.js" */

/** @param {Sheet} sheet whose engines, like jets, may do nothing in a vacuum */
export const needsAir = (sheet) => sheet.deltaV === 0 && sheet.seaLevelDeltaV > 0;

/** @type {(sheet: Sheet | undefined, pick: (id: string) => void) => void} */
export function showStages(sheet, pick) {
  const parts = new Map(sheet?.parts.map((part) => [part.id, part]));
  const inAir = sheet !== undefined && needsAir(sheet);
  const rows = (sheet?.stages ?? []).map((stage) => {
    /** @type {Map<string, Outline[]>} */
    const alike = new Map();
    for (const part of stage.parts.flatMap((id) => parts.get(id) ?? [])) {
      if (!alike.has(part.name)) alike.set(part.name, []);
      alike.get(part.name)?.push(part);
    }
    const keys = [...alike.values()].map((group) => {
      let next = 0; // each press picks the next of them
      const key = button(
        "",
        () => pick(group[next++ % group.length].id),
        icon(group[0].kind),
        group.length > 1 ? `×${group.length}` : "",
      );
      return Object.assign(key, { title: group[0].title, ariaLabel: group[0].title });
    });
    const high = stage.twr > 0 ? [grouped(stage.deltaV), fixed(stage.twr, 2)] : ["", ""];
    const low = stage.seaLevelTwr > 0 ? [grouped(stage.seaLevelDeltaV), fixed(stage.seaLevelTwr, 2)] : ["", ""];
    const burnTime = inAir ? stage.seaLevelBurnTime : stage.burnTime;
    const figures = [...high, ...low, burnTime > 0 ? duration(burnTime) : ""];
    return element(
      "tr",
      "",
      element("th", "", String(stage.stage)),
      element("td", "", ...keys),
      ...figures.map((text) => element("td", "", text)),
    );
  });
  byId("stages").replaceChildren(...rows);
  const notes = inAir ? ["No stage burns in vacuum, so Δv and the burn time are at sea level."] : [];
  byId("notes").replaceChildren(...[...notes, ...(sheet?.notes ?? [])].map((note) => element("li", "", note)));
  for (const heading of all("#figures [data-where]")) heading.title = `${heading.dataset.where} ${sheet?.body ?? ""}`;
}
