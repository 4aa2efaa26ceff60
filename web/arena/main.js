// The arena's page: it joins the link to the map, the scores and the editor.

/** @import { Hello, Message, Scores, Universe } from "./types.js" */

import { keepAwake } from "../lib/awake.js";
import { byId, element, setAttribute, setText, typed } from "../lib/dom.js";
import { showAccount } from "./account.js";
import { Editor } from "./editor.js";
import { Link } from "./link.js";
import { whole } from "./pieces.js";
import { showScores } from "./scores.js";
import { View } from "./view.js";

/** @type {Scores} */
const noScores = { players: [], teams: [] };
const asked = new URLSearchParams(location.hash.slice(1));
/** @type {(name: string, most: number) => number} */
const askedNumber = (name, most) => Math.max(0, Math.min(Math.trunc(Number(asked.get(name))) || 0, most));

const state = {
  /** @type {Hello | undefined} */
  hello: undefined,
  /** @type {Universe[]} */
  universes: [],
  scores: noScores,
  universe: askedNumber("universe", 65535),
  galaxy: askedNumber("galaxy", 31),
  editing: false,
};
const universe = () => state.universes.find((u) => u.id === state.universe);
const picker = typed("universes", HTMLSelectElement);

export const view = new View((name) => {
  link.follow(name);
  showScores(state.scores, universe(), name);
});
const editor = new Editor(view);
const link = new Link({
  message: take,
  frame(data) {
    const waited = !view.traffic.started;
    view.traffic.add(data, performance.now());
    if (waited) showStatus();
  },
  lost() {
    document.body.dataset.link = "lost";
    setText(byId("flag"), "No connection to the arena. Trying again…");
    showStatus();
  },
});

/** @param {Message} message */
function take({ hello, universes, scores, map, names }) {
  if (names) view.traffic.name(names);
  if (hello) greet(hello);
  if (scores) state.scores = scores;
  if (universes) {
    state.universes = universes;
    const usual = universes.find((u) => u.online) ?? universes[0];
    const here = universe();
    if (!here && usual) choose(usual.id, 0);
    else if (here && state.galaxy > 0 && state.galaxy >= here.galaxies.length) choose(here.id, 0);
    if (!here?.online) view.traffic.clear();
  }
  if (map) {
    if (map.galaxy !== state.galaxy) view.clear(); // a followed ship has taken a wormhole
    state.galaxy = map.galaxy;
    view.show(map.pieces.map(whole));
  }
  if (hello || universes || map) showPlace();
  if (scores || universes) showScores(state.scores, universe(), view.following);
}

/** @param {Hello} hello */
function greet(hello) {
  state.hello = hello;
  state.editing &&= hello.admin !== "";
  document.body.dataset.link = "live";
  document.body.classList.toggle("replay", hello.replay);
  setText(byId("flag"), "");
  showAccount(hello, () => link.reopen());
  // The first address works only on the arena's own machine, so it is no use to a room.
  const addresses = hello.join.length > 1 ? hello.join.slice(1) : hello.join;
  byId("addresses").replaceChildren(...addresses.map((address) => element("li", "", address)));
  byId("join").hidden = addresses.length === 0;
  if (hello.adminsOnly) view.clear();
  view.traffic.clear();
  link.choose({ universe: state.universe, galaxy: state.galaxy, follow: view.following });
}

/** @type {(id: number, galaxy: number) => void} */
function choose(id, galaxy) {
  if (id !== state.universe) state.scores = noScores;
  Object.assign(state, { universe: id, galaxy });
  view.follow("");
  view.clear();
  link.choose({ universe: id, galaxy, follow: "" });
  showPlace();
  showScores(state.scores, universe(), "");
}

function showPlace() {
  const here = universe();
  view.pen.universe = here;
  const options = state.universes.map((u) => new Option(u.online ? u.name : `${u.name} (offline)`, `${u.id}`));
  if (options.map((o) => o.value + o.text).join() !== [...picker.options].map((o) => o.value + o.text).join()) {
    picker.replaceChildren(...options); // which would close its open list
  }
  picker.value = `${state.universe}`;
  const galaxies = here?.galaxies ?? [];
  const keys = byId("galaxies");
  if ([...keys.children].map((key) => key.textContent).join() !== galaxies.join()) {
    keys.replaceChildren(...galaxies.map((name) => element("button", "", name)));
  }
  [...keys.querySelectorAll("button")].forEach((key, i) => {
    setAttribute(key, "aria-pressed", i === state.galaxy);
    key.onclick = () => i !== state.galaxy && choose(state.universe, i);
  });
  setText(byId("description"), here?.description ?? "");
  document.title = here ? `${here.name} · Gantry arena` : "Gantry arena";
  const hash = `#universe=${state.universe}&galaxy=${state.galaxy}`;
  if (here && location.hash !== hash) history.replaceState(null, "", hash);

  byId("edit").hidden = !state.hello?.admin;
  setAttribute(byId("edit"), "aria-pressed", state.editing);
  byId("editor").hidden = !state.editing;
  byId("standings").hidden = state.editing;
  view.tool = state.editing ? editor : undefined;
  if (state.editing) editor.update(here, state.galaxy);
  view.redraw();
  showStatus();
}

/** The lamp's colour and words, and why there is no map, if there is none. */
function status() {
  const here = universe();
  const delay = state.hello?.delay ?? 0;
  if (document.body.dataset.link !== "live") return ["off", "No link", ""];
  if (!here) return ["off", "No universe", "Waiting for a universe."];
  if (!here.online) return ["off", "Offline", `${here.name} is offline. It will show here again when it returns.`];
  if (state.hello?.adminsOnly) return ["late", "Scores only", "The host shows the map only to admins."];
  if (state.hello?.replay) return ["late", "Replay", ""];
  if (delay > 0) return ["late", view.traffic.started ? `${delay} s behind` : `Ships appear within ${delay} s`, ""];
  return view.traffic.started ? ["live", "Live", ""] : ["late", "Waiting", ""];
}

function showStatus() {
  const [lamp, words, veil] = status();
  byId("link").dataset.state = lamp;
  setText(byId("link"), words);
  setText(byId("veil"), veil);
}

picker.onchange = () => choose(Number(picker.value), 0);
byId("edit").onclick = () => {
  state.editing = !state.editing;
  view.follow("");
  showPlace();
};
byId("players").onclick = ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if (view.following.startsWith(target.value)) view.fit("course");
  else view.follow(target.value);
};
keepAwake();
link.reopen();
