// The bar that says which signals are pinned, so that no one flies by a needle that is being calibrated.

import { showNotice } from "../lib/alerts.js";
import { request } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";

export function installPinned() {
  byId("unpin").addEventListener("click", () => request("DELETE", "pins").catch((error) => showNotice(error.message)));
}

/** @param {string[]} names */
export function showPinned(names = []) {
  byId("pinned").hidden = names.length === 0;
  setText(byId("pinned-names"), `Pinned, not real: ${names.join(", ")}`);
}
