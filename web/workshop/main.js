// Wires the workshop together, and switches between a flying vessel and the editor.

import { showLink, showNotice } from "../lib/alerts.js";
import { Connection } from "../lib/connection.js";
import { byId, setAttribute } from "../lib/dom.js";
import { Bench } from "./bench.js";
import { Editor } from "./editor.js";
import { Flight } from "./flight.js";
import { clearSearch } from "./list.js";
import { Start } from "./start.js";

const editing = () => document.body.dataset.mode === "editor";

/** @type {Connection} */
const connection = new Connection(
  { signals: ["sim.paused"], rate: 5, extras: ["vessels"] },
  {
    open: () => flight.showVessels([]),
    message(message) {
      if (message.type === "frame") setAttribute(byId("pause"), "aria-pressed", message.signals["sim.paused"] === true);
      if (message.type === "vessels") flight.showVessels(message.vessels);
      if (message.type === "error") showNotice(message.error);
    },
    state(state) {
      const returned = state === "live" && document.body.dataset.link !== "stale";
      showLink(state);
      // It may be another server, with other parts and drafts.
      if (returned) enter(location.hash === "#editor");
    },
  },
);

/** @type {Bench} */
const bench = new Bench((hit, double) => (editing() ? editor.tapped(hit) : flight.tapped(hit, double)));
const flight = new Flight(bench, connection.send);
const start = new Start(
  (sheet) => enter(true, sheet.id),
  () => flight.vessel?.id ?? "active",
);
const editor = new Editor(bench, start);

/** @type {(edit: boolean, draft?: string) => void} */
function enter(edit, draft) {
  if (edit !== editing()) clearSearch();
  if (editing()) editor.leave();
  flight.leave();
  bench.show();
  byId("menu").hidden = false;
  document.body.dataset.mode = edit ? "editor" : "flight";
  history.replaceState(null, "", edit ? "#editor" : location.pathname);
  setAttribute(byId("to-flight"), "aria-pressed", !edit);
  setAttribute(byId("to-editor"), "aria-pressed", edit);
  if (edit) editor.enter(draft);
  else flight.enter();
}

byId("to-flight").addEventListener("click", () => enter(false));
byId("to-editor").addEventListener("click", () => enter(true));
byId("pause").addEventListener("click", () => connection.send({ "sim.paused": byId("pause").ariaPressed !== "true" }));
