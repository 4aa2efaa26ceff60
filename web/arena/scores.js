// The score table. Rows stay while their players do, so that focus and clicks survive an update.

/** @import { Line, Scores, Universe } from "./types.js" */

import { byId, element, setAttribute, setText } from "../lib/dom.js";
import { legible } from "./pen.js";

/** @type {Map<string, HTMLElement>} */
const rows = new Map();

/** @type {(scores: Scores, universe: Universe | undefined, following: string) => void} */
export function showScores({ teams, players }, universe, following) {
  /** @type {(target: HTMLElement, line: Line) => HTMLElement} */
  const coloured = (target, line) => {
    target.style.setProperty("--team", legible(universe?.teams[line.team]?.color));
    return target;
  };
  const online = (/** @type {Line} */ line) => (universe?.online ? line.online : 0);
  byId("teams").replaceChildren(
    ...teams.map((t) => {
      const parts = [
        element("span", "", t.name),
        element("b", "", `${t.points}`),
        element("small", "", `${online(t)} online`),
      ];
      return coloured(element("li", "screen", ...parts), t);
    }),
  );

  const replay = document.body.classList.contains("replay");
  const body = byId("players");
  players.forEach((p, i) => {
    const row = coloured(rows.get(p.name) ?? newRow(p.name), p);
    [p.rank, undefined, p.points, p.mission, p.kills, p.deaths].forEach((figure, column) => {
      if (figure !== undefined) setText(row.children[column], `${figure}`);
    });
    const button = /** @type {HTMLButtonElement} */ (row.querySelector("button"));
    button.disabled = !online(p) && !replay;
    setAttribute(button, "title", button.disabled ? `${p.name} is offline` : `Follow ${p.name}`);
    setAttribute(button, "aria-pressed", following.startsWith(button.value));
    setAttribute(row.children[5], "title", `${p.crashes} by crashing`);
    if (body.children[i] !== row) body.insertBefore(row, body.children[i] ?? null);
  });
  while (body.children.length > players.length) body.lastElementChild?.remove();
  for (const [name, row] of rows) if (!row.isConnected) rows.delete(name);
  byId("nobody").hidden = players.length > 0 || teams.length === 0;
}

/** @param {string} name */
function newRow(name) {
  const button = element("button", "player", name);
  button.setAttribute("value", `${name}:`);
  const row = element("tr", "", ...["", button, "", "", "", ""].map((inside) => element("td", "", inside)));
  rows.set(name, row);
  return row;
}
