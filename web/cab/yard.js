// Reads the railway while a train is the active vessel, and feeds the diagram, the strip and the seats.

import { showNotice } from "../lib/alerts.js";
import { poll, request } from "../lib/api.js";
import { byId, element, setAttribute, setText } from "../lib/dom.js";
import { button, rows } from "../lib/rows.js";
import { Consist, lineUp } from "./consist.js";
import { Diagram } from "./diagram.js";

/** @import {Send} from "../lib/types.js" */
/** @import {Railway, Seats, Vehicle} from "./types.js" */

const REST = 120; // ms between readings
const MOST_CABS = 64;

export class Yard {
  #active = "";
  #selected = "";
  #leftEnd = 0;
  #oriented = "";
  /** Counts the worlds that the page has seen; tracks are read once for each. */
  #world = 1;
  #surveyed = 0;
  #shared = false;
  /** @type {Map<string, string>} who holds each vehicle */
  #holders = new Map();
  #consist;
  #showCabs;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    /** @param {string} id */
    const select = (id) => {
      this.#selected = id;
    };
    this.diagram = new Diagram(send, (id) => {
      this.diagram.follow(false); // the picture must not slide away from under the finger
      select(id);
    });
    this.#consist = new Consist(send, { select, drive: (id) => this.#drive(id) });
    this.#showCabs = rows(
      byId("cabs"),
      (/** @type {Vehicle} */ { id }) => id,
      ({ id }) => {
        const holder = element("small", "");
        const key = button(id, `Show ${id}`, () => {
          select(id);
          this.diagram.follow(true);
        });
        key.append(holder);
        return [
          key,
          () => {
            setText(holder, this.#holders.get(id) ?? "");
            setAttribute(key, "aria-pressed", id === this.#active);
          },
        ];
      },
    );
    poll(REST, () => this.#read()); // the socket's flag tells of a server that has gone
  }

  /** The server, or its world, may be another. */
  forget() {
    this.#world++;
  }

  /** @param {string} id of the active vehicle; empty if it is not on rails */
  ride(id) {
    if (id === this.#active) return;
    this.#active = this.#selected = id;
    this.diagram.follow(true);
  }

  /** @param {string} id */
  async #drive(id) {
    try {
      if (this.#shared)
        await request("POST", "seats", { vehicle: id }); // the focus follows once it is granted
      else this.#send({ "vessel.focus": true }, id);
    } catch (error) {
      showNotice(/** @type {Error} */ (error).message);
    }
  }

  async #read() {
    if (!this.#active || document.body.dataset.link !== "live") return;
    const world = this.#world;
    const fresh = this.#surveyed !== world;
    if (fresh) {
      /** @type {{name: string}[]} */
      const links = await request("GET", "links");
      this.#shared = links.some(({ name }) => name === "multiplayer");
    }
    /** @type {[Railway, Seats]} */
    const [railway, { you, seats }] = await Promise.all([
      request("GET", `railway?tracks=${fresh}`),
      this.#shared ? request("GET", "seats") : { you: 0, seats: [] },
    ]);
    this.#surveyed = world;
    this.#holders = new Map(
      seats.map(({ name, vehicle, away }, i) => [vehicle, i === you ? "You" : away ? `${name} (away)` : name]),
    );
    const vehicles = new Map(railway.vehicles.map((vehicle) => [vehicle.id, vehicle]));
    const selected = vehicles.get(this.#selected) ?? vehicles.get(this.#active);
    this.diagram.show(railway, selected, this.#active);
    this.#showCabs(railway.vehicles.filter(({ cab }) => cab).slice(0, MOST_CABS));
    if (!selected) return;
    // The strip lies as the diagram does, but does not flip while its train is rounding a curve.
    if (selected.id !== this.#oriented || selected.speed === 0) {
      const [front, rear] = selected.ends.map(({ at }) => this.diagram.camera.project(at)[0]);
      [this.#oriented, this.#leftEnd] = [selected.id, front < rear ? 0 : 1];
    }
    const marks = { active: this.#active, selected: selected.id, holders: this.#holders };
    this.#consist.show(lineUp(vehicles, selected, this.#leftEnd), marks);
  }
}
