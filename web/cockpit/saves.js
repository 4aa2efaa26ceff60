// The buttons for quicksave, quickload and revert.

import { byId, setText } from "../lib/dom.js";

/** @import {Actions} from "../input/actions.js" */

/** Milliseconds for which Revert waits for its second press. */
const ARMED_FOR = 5000;

/** @param {Actions} actions */
export function installSaves(actions) {
  byId("quicksave").addEventListener("click", () => actions.quicksave());
  byId("quickload").addEventListener("click", () => actions.quickload());

  const revert = byId("revert");
  let timer = 0;
  /** @param {boolean} armed */
  const arm = (armed) => {
    revert.classList.toggle("set", armed);
    setText(revert, armed ? "Sure?" : "Revert");
    clearTimeout(timer);
    if (armed) timer = setTimeout(arm, ARMED_FOR, false);
  };
  revert.addEventListener("click", () => {
    const armed = revert.classList.contains("set");
    if (armed) actions.revert();
    arm(!armed);
  });
}
