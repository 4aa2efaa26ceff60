import { byId, typed } from "../lib/dom.js";

/** Opens and closes the list of controls. Call it before other key handlers are added, so that "?" is not also "/". */
export function installHelp() {
  const help = typed("help", HTMLDialogElement);
  byId("help-open").addEventListener("click", () => help.showModal());
  addEventListener("keydown", (event) => {
    if (event.key !== "?" && event.key !== "F1") return;
    event.preventDefault();
    if (event.repeat) return;
    if (help.open) help.close();
    else help.showModal();
  });
}
