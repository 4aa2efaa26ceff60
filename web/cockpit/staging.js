// The staging stack and its button.

import { LOW } from "../instruments/quantity.js";
import { byId, element, setText, typed } from "../lib/dom.js";
import { duration, fixed, measure } from "../lib/format.js";
import { number } from "../lib/math.js";

/** @import {Actions} from "../input/actions.js" */
/** @import {Signals, Stage, StagePart} from "../lib/types.js" */

export class Staging {
  static signals = ["vessel.stage", "vessel.twr", "vessel.mass"];
  #button = typed("stage", HTMLButtonElement);

  /** @param {Actions} actions */
  constructor(actions) {
    this.#button.addEventListener("click", () => actions.stage());
  }

  /** @param {Signals} signals */
  show(signals) {
    this.#button.disabled = !(number(signals["vessel.stage"]) > 0);
    setText(byId("twr"), fixed(number(signals["vessel.twr"]), 2));
    setText(byId("mass"), measure(number(signals["vessel.mass"]) / 1000, 2, " t"));
  }

  /** @param {Stage[]} stages first-fired first */
  showStages(stages) {
    const next = stages.find((stage) => !stage.current);
    const total = stages.reduce((sum, stage) => sum + stage.deltaV, 0);
    byId("stages").replaceChildren(...stages.map((stage) => card(stage, stage === next)));
    setText(byId("total-delta-v"), `Δv ${fixed(total)} m/s`);
  }
}

/** @type {(stage: Stage, next: boolean) => HTMLElement} */
function card(stage, next) {
  const head = element("div", "stage-head", element("span", "stage-number", String(stage.stage)));
  if (stage.deltaV >= 0.5) {
    head.append(
      element("span", "delta-v", measure(stage.deltaV, 0, " m/s")),
      element("span", "burn-time", duration(stage.burnTime)),
    );
  }
  /** @type {Map<string, StagePart[]>} */
  const alike = new Map();
  for (const part of stage.parts ?? []) alike.set(part.title, [...(alike.get(part.title) ?? []), part]);
  const made = element("li", "stage", head, ...[...alike.values()].map(row));
  made.classList.toggle("current", stage.current);
  made.classList.toggle("next", next);
  return made;
}

/**
 * One line for parts of one type. Its bar is the emptiest engine's, which will stop first.
 * @param {StagePart[]} parts
 */
function row(parts) {
  const { title, kind } = parts[0];
  const made = element(
    "div",
    "part",
    element("span", "part-title", parts.length > 1 ? `${parts.length}× ` : "", title),
  );
  made.dataset.kind = kind;
  made.title = title;
  const fuel = Math.min(...parts.map((part) => part.fuel));
  if (fuel >= 0) {
    const bar = element("div", 100 * fuel < LOW ? "fuel low" : "fuel");
    bar.style.setProperty("--fuel", fuel.toFixed(3));
    made.append(bar);
  }
  return made;
}
