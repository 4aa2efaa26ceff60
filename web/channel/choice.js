// The buttons that choose a window's camera.

import { element, setAttribute } from "../lib/dom.js";

/** @import {Rig} from "./rig.js" */

/**
 * Returns what brings the buttons up to date, as the camera follows the kind of vessel until the user chooses.
 * @type {(rig: Rig, group: HTMLElement, first?: string | null) => () => void}
 */
export function installCameraChoice(rig, group, first) {
  const views = /** @type {const} */ (["window", "chase"]);
  const buttons = views.map((view) => element("button", "", view));
  const show = () => {
    for (const [i, view] of views.entries()) setAttribute(buttons[i], "aria-pressed", rig.view === view);
  };
  for (const [i, view] of views.entries()) {
    if (view === first) rig.choice = view;
    buttons[i].addEventListener("mousedown", (event) => event.preventDefault()); // Space is for staging
    buttons[i].addEventListener("click", () => {
      rig.choice = view;
      show();
    });
  }
  group.prepend(...buttons);
  show();
  return show;
}
