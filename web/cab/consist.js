// The strip of the selected train: its vehicles, and the joints between them.

import { byId, element, setAttribute, setText } from "../lib/dom.js";
import { fixed, measure } from "../lib/format.js";
import { button, rows } from "../lib/rows.js";
import { airBraked, BAR } from "./types.js";

/** @import {Send} from "../lib/types.js" */
/** @import {End, Vehicle} from "./types.js" */
/** @typedef {{vehicle: Vehicle, end?: number, other?: Vehicle, leftward?: boolean}} Item a vehicle, or one of its ends */
/** @typedef {{active: string, selected: string, holders: Map<string, string>}} Marks */

const ENDS = ["front", "rear"];
const LINKS = { hook: "Hook", hose: "Hose", cable: "Cable", mainHose: "Main" };
const TOUCHING = 2; // m: a vehicle this near is on the strip, though it is not linked
const EACH_WAY = 60; // vehicles

/**
 * Lists a vehicle with all that are linked to it or touch it, and the joints, from one end.
 * @type {(vehicles: Map<string, Vehicle>, from: Vehicle, leftEnd: number) => Item[]}
 */
export function lineUp(vehicles, from, leftEnd) {
  const seen = new Set([from]);
  const [left, right] = [leftEnd, 1 - leftEnd].map((first, side) => {
    /** @type {Item[]} */
    const items = [];
    for (let [vehicle, end] = [from, first]; ; ) {
      const joint = vehicle.ends[end];
      const near = joint.links !== "none" || (joint.gap ?? Infinity) <= TOUCHING;
      const other = near ? vehicles.get(joint.vehicle ?? "") : undefined;
      items.push({ vehicle, end, other });
      if (!other || seen.has(other) || items.length > 2 * EACH_WAY) return items;
      seen.add(other);
      items.push({ vehicle: other, leftward: joint.end === 1 - side });
      [vehicle, end] = [other, 1 - joint.end];
    }
  });
  return [...left.reverse(), { vehicle: from, leftward: leftEnd === 0 }, ...right];
}

/** @type {(list: string, link: string) => boolean} */
const has = (list, link) => list.split(/,\s*/).includes(link);

/** @param {End} end */
function strain({ links, gap, force }) {
  if (gap === null) return "Clear";
  if (Math.abs(force) >= 500) return `${force > 0 ? "Pull" : "Push"} ${fixed(Math.abs(force) / 1000)} kN`;
  if (has(links, "hook")) return gap < 0.01 ? "Slack" : "Taut";
  return measure(Math.max(0, gap), gap < 10 ? 2 : 0, " m");
}

export class Consist {
  /** @type {Marks} */
  #marks = { active: "", selected: "", holders: new Map() };
  #show;
  #send;

  /**
   * @param {Send} send
   * @param {{select: (id: string) => void, drive: (id: string) => void}} actions
   */
  constructor(send, actions) {
    this.#send = send;
    this.#show = rows(
      byId("vehicles"),
      (/** @type {Item} */ { vehicle, end, other }) => JSON.stringify([vehicle.id, end, other?.id]),
      (item) => (item.end === undefined ? this.#vehicle(item, actions) : this.#joint(item, item.end)),
    );
    byId("vehicles").addEventListener("wheel", (event) => byId("vehicles").scrollBy(event.deltaY, 0), {
      passive: true,
    });
  }

  /** @type {(items: Item[], marks: Marks) => void} */
  show(items, marks) {
    const moved = marks.selected !== this.#marks.selected;
    this.#marks = marks;
    this.#show(items);
    const strip = byId("vehicles");
    const card = strip.querySelector('[aria-current="true"]');
    if (moved && card instanceof HTMLElement)
      strip.scrollTo(card.offsetLeft + (card.offsetWidth - strip.clientWidth) / 2, 0);
  }

  /** @type {(item: Item, actions: {select: (id: string) => void, drive: (id: string) => void}) => [HTMLElement, (item: Item) => void]} */
  #vehicle({ vehicle }, { select, drive }) {
    const { id, cab } = vehicle;
    const name = button(id, `Select ${id}`, () => select(id), "name");
    const air = element("span", "air");
    const handBrake = () => this.#send({ "train.handBrake": !vehicle.handBrake }, id);
    const hand = button("Hand", `Hand brake of ${id}`, handBrake, "caution");
    const cord = button("Cord", `Release cord of ${id}`, () => this.#send({ "train.releaseBrake": true }, id));
    const seat = button("Drive", `Drive ${id}`, () => drive(id), "seat");
    const card = element(
      "li",
      cab ? "vehicle cab" : "vehicle",
      name,
      air,
      hand,
      cord,
      cab ? seat : element("small", "seat", vehicle.name),
    );
    return [
      card,
      (item) => {
        vehicle = item.vehicle;
        const { active, selected, holders } = this.#marks;
        setText(name, !cab ? id : item.leftward ? `◂ ${id}` : `${id} ▸`);
        setText(air, `pipe ${fixed(vehicle.brakePipe / BAR, 1)} cyl ${fixed(vehicle.brakeCylinder / BAR, 1)}`);
        setAttribute(air, "data-braked", airBraked(vehicle));
        setAttribute(hand, "aria-pressed", vehicle.handBrake);
        setAttribute(seat, "aria-pressed", id === active);
        setText(seat, holders.get(id) ?? (id === active ? "In the cab" : "Drive"));
        setAttribute(card, "aria-current", id === selected);
      },
    ];
  }

  /** @type {(item: Item, end: number) => [HTMLElement, (item: Item) => void]} */
  #joint({ vehicle, other }, end) {
    const where = other ? [vehicle.id, other.id].sort().join(" and ") : `the ${ENDS[end]} of ${vehicle.id}`;
    /** @type {(name: string, value: boolean, on?: Vehicle, at?: number) => void} */
    const set = (name, value, on = vehicle, at = end) => this.#send({ [`coupler.${ENDS[at]}.${name}`]: value }, on.id);
    const linked = () => vehicle.ends[end].links !== "none";
    /** The hoses here whose cocks are open. */
    const venting = () =>
      [{ on: vehicle, at: end }, ...(other ? [{ on: other, at: vehicle.ends[end].end }] : [])].filter(
        ({ on, at }) => on.ends[at].venting,
      );
    const words = element("span", "strain");
    const keys = Object.entries(other ? LINKS : {}).map(([link, legend]) => ({
      link,
      key: button(legend, `${legend} between ${where}`, () => set(link, !has(vehicle.ends[end].links, link))),
    }));
    const whole = button("", `All links between ${where}`, () => set(linked() ? "uncouple" : "couple", true), "wide");
    const turnCock = () => {
      const open = venting();
      for (const { on, at } of open) set("venting", false, on, at);
      if (open.length === 0) set("venting", true);
    };
    const cock = button("Cock", `Brake cock at ${where}`, turnCock, "wide caution");
    const node = element("li", other ? "joint" : "joint free", words, ...keys.map(({ key }) => key), whole, cock);
    return [
      node,
      (item) => {
        ({ vehicle, other } = item);
        const joint = vehicle.ends[end];
        const open = venting().length > 0;
        const ahead = other || joint.gap === null ? "" : ` to ${joint.vehicle ?? "a stop"}`;
        setText(words, strain(joint) + ahead);
        for (const { link, key } of keys) {
          setAttribute(key, "aria-pressed", has(joint.links, link));
          key.disabled = !has(joint.offered, link) && !has(joint.links, link);
        }
        setText(whole, linked() ? "Uncouple" : "Couple");
        setText(cock, open ? "Venting" : "Cock");
        setAttribute(cock, "aria-pressed", open);
        whole.hidden = !other || open;
        cock.hidden = !whole.hidden;
      },
    ];
  }
}
