// Wires the cockpit together: the connection feeds the panels, and the inputs feed the connection.

import { Desk } from "../cab/desk.js";
import { DeskInput } from "../cab/input.js";
import { Yard } from "../cab/yard.js";
import { Actions } from "../input/actions.js";
import { Axes, PERIOD, SPRUNG } from "../input/axes.js";
import { Gamepads } from "../input/gamepad.js";
import { Keyboard, TOGGLED } from "../input/keyboard.js";
import { OrbitScope } from "../instruments/orbit-map.js";
import { showLink, showNotice } from "../lib/alerts.js";
import { keepAwake } from "../lib/awake.js";
import { Connection } from "../lib/connection.js";
import { all, typed } from "../lib/dom.js";
import { number } from "../lib/math.js";
import { continues, Timeline } from "../lib/timeline.js";
import { Airframe } from "./airframe.js";
import { Gauges } from "./gauges.js";
import { Header } from "./header.js";
import { installHelp } from "./help.js";
import { Holds } from "./holds.js";
import { Levers } from "./levers.js";
import { Log } from "./log.js";
import { ORBIT_SIGNALS, showOrbit } from "./orbit.js";
import { installPinned, showPinned } from "./pinned.js";
import { installSaves } from "./saves.js";
import { Scripts } from "./scripts.js";
import { SixPack } from "./six-pack.js";
import { Staging } from "./staging.js";
import { Switches } from "./switches.js";
import { View } from "./view.js";
import { Warnings } from "./warnings.js";
import { installWindow } from "./window.js";

/** @import {Frame, Message} from "../lib/types.js" */

const seconds = () => performance.now() / 1000;

/** @type {Frame | undefined} */
let newest;
const readings = () => newest?.signals ?? {};

const panels = [Airframe, Desk, Gauges, Header, Holds, Levers, SixPack, Staging, Switches, View, Warnings];
const signals = panels.flatMap((panel) => panel.signals);
const scripts = new Scripts();
const connection = new Connection(
  {
    signals: [...new Set([...signals, ...ORBIT_SIGNALS, ...SPRUNG, ...TOGGLED])],
    rate: 25,
    extras: ["markers", "vessels", "stages", "map", "log"],
  },
  {
    open() {
      log.clear();
      yard.forget();
    },
    message: receive,
    state(state) {
      showLink(state);
      scripts.asking = state === "live";
      letGo();
    },
  },
);

installHelp();
installWindow();
keepAwake();
const actions = new Actions(connection.send, readings);
const axes = new Axes(connection.send, () => number(readings()["control.throttle"]) || 0);
const keyboard = new Keyboard(axes, actions);
const gamepads = new Gamepads(axes, actions);
const levers = new Levers(axes);
const header = new Header(connection.send, actions);
const switches = new Switches(connection.send, actions);
const staging = new Staging(actions);
const airframe = new Airframe(axes, actions);
const holds = new Holds(connection.send);
const warnings = new Warnings(connection.send);
const view = new View();
const gauges = new Gauges();
const sixPack = new SixPack();
const scope = new OrbitScope(typed("map", HTMLCanvasElement));
const log = new Log();
const timeline = new Timeline();
const desk = new Desk(connection.send);
const deskInput = new DeskInput(desk);
const yard = new Yard(connection.send);
installSaves(actions);
installPinned();

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "frame": {
      if (newest && !continues(newest, message)) holds.forget();
      const loaded = newest && message.loads > newest.loads;
      newest = message;
      if (loaded && message.signals["control.pilot"] === "none") axes.correct(message.signals);
      timeline.add(message, seconds());
      header.show(message);
      view.show(message);
      showPinned(message.pinned);
      if (loaded) yard.forget();
      yard.ride(view.train ? message.vessel : "");
      if (view.train) desk.show(message.vessel, message.signals);
      if (keyboard.flying === view.train) letGo();
      keyboard.flying = !view.train;
      deskInput.enabled = view.train && desk.hasCab;
      for (const panel of [switches, staging, airframe, holds, warnings]) panel.show(message.signals);
      showOrbit(message.signals);
      break;
    }
    case "vessels":
      header.showVessels(message.vessels);
      log.vessels = message.vessels;
      break;
    case "stages":
      staging.showStages(message.stages);
      break;
    case "map":
      scope.set(message.map);
      break;
    case "log":
      log.add(message.log);
      break;
    case "error":
      showNotice(message.error);
      break;
  }
}

function animate() {
  requestAnimationFrame(animate);
  const now = seconds();
  const sample = timeline.sample(now);
  if (!sample) return;
  levers.show(sample);
  if (view.train) {
    desk.animate(sample);
    yard.diagram.animate(now);
  } else if (view.sixPack) {
    sixPack.show(sample);
  } else {
    gauges.show(sample);
    scope.show(now);
  }
}
animate();

/** No key-up will come once focus or the link is lost, so centre everything now. */
function letGo() {
  for (const input of [keyboard, gamepads, levers, airframe, desk, deskInput, axes]) input.release();
}
addEventListener("blur", letGo);
document.addEventListener("visibilitychange", letGo);

let polled = seconds();
setInterval(() => {
  const now = seconds();
  if (connection.state === "live" && document.hasFocus()) (view.train ? deskInput : gamepads).poll();
  axes.flush(Math.min(now - polled, 0.1));
  polled = now;
}, PERIOD);

// A clicked button must not keep the focus, or Space would press it again instead of staging.
for (const button of all("button")) {
  button.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}
