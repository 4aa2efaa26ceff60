// The link panel. It polls, so that it holds no socket and does not count among the clients that it shows.

import { showLink, showNotice } from "../lib/alerts.js";
import { poll, request } from "../lib/api.js";
import { linkCards } from "./cards.js";
import { Pins } from "./pins.js";
import { Traffic } from "./traffic.js";

/** @import {Link} from "./types.js" */

const REST = 400; // ms between readings

/** Sends a change, and shows its result or its refusal. */
const change = (/** @type {string} */ method, /** @type {string} */ path, /** @type {object=} */ body) =>
  request(method, path, body)
    .then(refresh)
    .catch((error) => showNotice(error.message));

const showLinks = linkCards(change);
const pins = new Pins(change);
const traffic = new Traffic();

async function refresh() {
  /** @type {[Link[], import("./types.js").Pin[]]} */
  const [links, pinned] = await Promise.all([request("GET", "links"), request("GET", "pins")]);
  showLinks(links);
  pins.show(pinned);
  return links;
}

poll(
  REST,
  async () => {
    if (document.body.dataset.link !== "live") await pins.learn();
    await traffic.read(await refresh());
    showLink("live");
  },
  (error) => {
    if (!error.status) traffic.restart(); // the next server to answer may be another
    showLink(error.status === 401 ? "locked" : "offline");
  },
);
