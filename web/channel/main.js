// The channel's own page: the picture, with the dashboard before it starts and a panel for a stealth viewer.

import { keepAwake } from "../lib/awake.js";
import { byId, setAttribute, setText } from "../lib/dom.js";
import { installCameraChoice } from "./choice.js";
import { command, Dashboard } from "./dashboard.js";
import { Picture } from "./picture.js";
import { Roster } from "./roster.js";

const options = new URLSearchParams(location.search);
export const picture = new Picture(byId("picture"), options);
const dashboard = new Dashboard();
const roster = new Roster(picture.rig);
const showChoice = installCameraChoice(picture.rig, byId("cameras"), options.get("camera"));

picture.onNote = (note) => {
  const { state } = picture.rig;
  setAttribute(document.body, "data-mode", state?.window ? "window" : (state?.mode ?? "lost"));
  dashboard.show(state?.mode === "dashboard");
  if (note.type === "roster") roster.list(note.models, note.count);
  if (note.type !== "state") return;
  document.title = note.window ? "Gantry window" : `Gantry channel ${note.id}`;
  setText(byId("number"), String(note.id));
  showChoice();
};
picture.onFrame = (shot, camera, plan) => roster.locate(shot, camera, plan);
picture.dashboard = true;
picture.show(true);
keepAwake();

byId("unsupported").hidden = picture.supported;
byId("start").addEventListener("click", () => command("start"));
byId("stop").addEventListener("click", () => command("stop"));
byId("picture").addEventListener("dblclick", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
});
