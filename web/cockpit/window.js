// Mounts the outside view. While it is hidden, none of its code is loaded and the server makes no scene.

import { byId, setAttribute } from "../lib/dom.js";

const KEY = "gantry.window";

async function mount() {
  const [{ Picture }, { installCameraChoice }] = await Promise.all([
    import("../channel/picture.js"),
    import("../channel/choice.js"),
  ]);
  const picture = new Picture(byId("window"), new URLSearchParams(location.search));
  picture.onNote = installCameraChoice(picture.rig, byId("cameras"));
  return picture;
}

export function installWindow() {
  /** @type {ReturnType<typeof mount> | undefined} */
  let mounted;
  let shown = true;
  const apply = async () => {
    setAttribute(document.body, "data-window", shown ? "shown" : "hidden");
    setAttribute(byId("window-toggle"), "aria-pressed", shown);
    if (shown) mounted ??= mount();
    (await mounted)?.show(shown);
  };
  byId("window-toggle").addEventListener("click", () => {
    shown = !shown;
    apply();
    localStorage.setItem(KEY, shown ? "shown" : "hidden");
  });
  try {
    shown = localStorage.getItem(KEY) !== "hidden";
  } catch {
    // A browser that blocks storage still gets the view.
  }
  apply();
}
