// Tells the user about the link, and about commands that were refused.

import { byId, setText } from "./dom.js";

/** @import {LinkState} from "./connection.js" */

/** @type {Record<LinkState, [lamp: string, flag: string]>} */
const WORDS = {
  connecting: ["Connecting", "Connecting to Gantry…"],
  live: ["Live", ""],
  stale: ["Stale", "NO DATA. These readings are old."],
  offline: ["No link", "NO LINK. These readings are old. Reconnecting…"],
  locked: ["No link", "Gantry has a new token. Open the address that it printed."],
};

const NOTICE_MS = 4000;
let noticeTimer = 0;

/** @param {LinkState} state */
export function showLink(state) {
  document.body.dataset.link = state;
  setText(byId("link"), WORDS[state][0]);
  setText(byId("flag"), WORDS[state][1]);
}

/** @param {string} text */
export function showNotice(text) {
  const notice = byId("notice");
  setText(notice, text);
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => {
    notice.hidden = true;
  }, NOTICE_MS);
}
