// A card for each link: its state, counters, errors, sessions and logging switches.

import { byId, element, setAttribute, setText } from "../lib/dom.js";
import { BLANK, measure } from "../lib/format.js";
import { button, rows } from "../lib/rows.js";

/** @import {Detail, Link, Session} from "./types.js" */
/** @typedef {(method: string, path: string, body?: object) => unknown} Change */

/** Milliseconds for which a counter stays lit after it has grown. */
const FRESH_FOR = 3000;

/** @param {number} seconds */
const delay = (seconds) => (seconds > 0 ? measure(seconds * 1000, seconds < 0.1 ? 1 : 0, " ms") : BLANK);

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return measure(bytes / 1000 ** power, power ? 1 : 0, ` ${["B", "kB", "MB", "GB"][power]}`);
}

/** @type {(node: HTMLElement, state: string) => void} */
function showState(node, state) {
  setText(node, state);
  setAttribute(node, "data-state", state);
}

/**
 * Rows are keyed by place, since a device may give two diagnostics one name.
 * @type {(list: HTMLElement) => (details: Detail[]) => void}
 */
function pairs(list) {
  const show = rows(
    list,
    (/** @type {[number, Detail]} */ [i]) => String(i),
    () => {
      const [name, value] = [element("dt", ""), element("dd", "")];
      return [
        element("div", "", name, value),
        ([, detail]) => {
          setText(name, detail.name);
          setText(value, detail.value);
        },
      ];
    },
  );
  return (details) => show([...details.entries()]);
}

/** @type {(id: string, act: (action: string) => void) => [HTMLElement, (session: Session) => void]} */
function sessionRow(id, act) {
  const [name, state, trip] = [element("b", ""), element("span", "state"), element("span", "trip")];
  const [details, actions] = [element("dl", "details"), element("span", "actions")];
  const showDetails = pairs(details);
  const showActions = rows(actions, String, (/** @type {string} */ action) => [
    button(action, `${action} ${id}`, () => act(action)),
  ]);
  const head = element("div", "bar", name, element("span", "address", id), trip, state);
  return [
    element("li", "session", head, details, actions),
    (session) => {
      setText(name, session.name);
      showState(state, session.state);
      setText(trip, session.roundTrip ? delay(session.roundTrip) : "");
      showDetails(session.details ?? []);
      showActions(session.actions ?? []);
    },
  ];
}

/** @typedef {{cause: string, count: number, latest: string}} Fault */

/** @type {(first: Fault) => [HTMLElement, (fault: Fault) => void]} */
function faultRow({ cause }) {
  const [count, latest] = [element("b", ""), element("span", "latest")];
  const row = element("li", "", element("span", "cause", cause), count, latest);
  let grew = 0;
  return [
    row,
    (fault) => {
      if (count.textContent !== String(fault.count)) grew = performance.now();
      setText(count, String(fault.count));
      setText(latest, fault.latest);
      setAttribute(row, "data-fresh", performance.now() - grew < FRESH_FOR);
    },
  ];
}

/** @type {(link: Link, change: Change) => [HTMLElement, (link: Link) => void]} */
function card(link, change) {
  const path = `links/${encodeURIComponent(link.name)}`;
  const [state, address] = [element("span", "state"), element("span", "address")];
  const [figures, faults, sessions] = [element("dl", "figures"), element("ol", "faults"), element("ol", "sessions")];
  const switches = /** @type {const} */ ([
    ["messages", "Protocol"],
    ["frames", "Frames"],
  ]).map(([kind, legend]) => {
    const flip = () => change("POST", `${path}/trace`, { [kind]: !link.trace?.[kind] });
    return { kind, key: button(legend, `Log ${link.name} ${legend.toLowerCase()}`, flip) };
  });
  const showFigures = pairs(figures);
  const showFaults = rows(faults, (/** @type {Fault} */ { cause }) => cause, faultRow);
  const showSessions = rows(
    sessions,
    (/** @type {Session} */ { id }) => id,
    ({ id }) => sessionRow(id, (action) => change("POST", `${path}/actions`, { session: id, action })),
  );
  const keys = switches.map(({ key }) => key);
  const head = element(
    "div",
    "bar",
    element("h3", "", link.name),
    state,
    address,
    element("small", "", "Log"),
    ...keys,
  );
  const node = element("li", "plate link", head, figures, faults, sessions);
  node.dataset.name = link.name;
  return [
    node,
    (now) => {
      link = now;
      showState(state, link.state);
      setText(address, link.address);
      for (const { kind, key } of switches) {
        key.disabled = !link.trace;
        setAttribute(key, "aria-pressed", link.trace?.[kind] ?? false);
      }
      const errors = Object.entries(link.errors).filter(([, count]) => count > 0);
      showFigures([
        { name: `In · ${link.packetsIn}`, value: `${link.rateIn}/s · ${size(link.bytesIn)}` },
        { name: `Out · ${link.packetsOut}`, value: `${link.rateOut}/s · ${size(link.bytesOut)}` },
        { name: "Round trip", value: delay(link.roundTrip) },
        { name: "Clients", value: String(link.clients) },
        { name: "Errors", value: String(errors.reduce((sum, [, count]) => sum + count, 0)) },
      ]);
      showFaults(errors.map(([cause, count]) => ({ cause, count, latest: link.latest?.[cause] ?? "" })));
      showSessions(link.sessions ?? []);
    },
  ];
}

/** @param {Change} change */
export const linkCards = (change) =>
  rows(
    byId("links"),
    (/** @type {Link} */ { name }) => name,
    (link) => card(link, change),
  );
