// The map's units and regions: where they are, and their XML. docs/arena-rules.md has the rules.

/** @import { Orbit, Piece, Point } from "./types.js" */

export const turn = 2 * Math.PI;

const place = ["Name", "PositionX", "PositionY", "Radius"];
const body = [...place, "Gravity", "Radiation", "Resource"];

/** Each kind's attributes. @type {Record<string, string[]>} */
export const attributes = {
  Sun: [...body, "PowerOutput"],
  Planet: body,
  Moon: body,
  Meteoroid: body,
  Target: [...place, "Sequence", "Team", "Hint"],
  Buoy: [...place, "Gravity", "Radiation"],
  Wormhole: [...place, "Galaxy"],
  Region: ["Name", "Left", "Top", "ID", "Right", "Bottom", "Team", "Spawn"],
};

/** Fills in what the server leaves out. @type {(sent: Partial<Piece>) => Piece} */
export const whole = (sent) => ({
  Kind: "",
  Name: "",
  PositionX: 0,
  PositionY: 0,
  Radius: 0,
  Gravity: 0,
  Radiation: 0,
  PowerOutput: 0,
  Resource: "None",
  Message: "",
  Sequence: 0,
  Galaxy: 0,
  Left: 0,
  Top: 0,
  Right: 0,
  Bottom: 0,
  Spawn: false,
  Orbits: [],
  ID: undefined,
  Team: undefined,
  Hint: undefined,
  ...sent,
});

/** @type {(p: Piece) => boolean} */
export const isRegion = (p) => p.Kind === "Region";

/** What the server knows a piece by. @type {(p: Piece) => string | number} */
export const keyOf = (p) => p.ID ?? p.Name;

/** @type {(o: Orbit, tick: number) => number} */
export const angleOf = (o, tick) => turn * (tick / o.Period + o.Angle / 360);

/**
 * Where a unit is at a tick; or, with fewer than all its orbits, the centre of the next.
 * @type {(p: Piece, tick: number, orbits?: number) => Point}
 */
export function positionOf(p, tick, orbits = p.Orbits.length) {
  let x = p.PositionX;
  let y = p.PositionY;
  for (let i = 0; i < orbits; i++) {
    const angle = angleOf(p.Orbits[i], tick);
    x += p.Orbits[i].Distance * Math.cos(angle);
    y += p.Orbits[i].Distance * Math.sin(angle);
  }
  return { x, y };
}

/** The rectangle that pieces never leave. @param {Piece[]} pieces */
export function boundsOf(pieces) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const p of pieces) {
    const reach = p.Orbits.reduce((sum, o) => sum + o.Distance, p.Radius);
    box.left = Math.min(box.left, isRegion(p) ? p.Left : p.PositionX - reach);
    box.top = Math.min(box.top, isRegion(p) ? p.Top : p.PositionY - reach);
    box.right = Math.max(box.right, isRegion(p) ? p.Right : p.PositionX + reach);
    box.bottom = Math.max(box.bottom, isRegion(p) ? p.Bottom : p.PositionY + reach);
  }
  return pieces.length > 0 ? box : { left: -500, top: -500, right: 500, bottom: 500 };
}

/**
 * The piece at a point: the smallest unit that is within slack of it, or else a region.
 * @type {(pieces: Piece[], at: Point, tick: number, slack: number) => Piece | undefined}
 */
export function pieceAt(pieces, at, tick, slack) {
  const size = (/** @type {Piece} */ p) => (isRegion(p) ? 1e6 + p.Right - p.Left : p.Radius);
  const hits = pieces.filter((p) => {
    if (isRegion(p)) return at.x >= p.Left && at.x <= p.Right && at.y >= p.Top && at.y <= p.Bottom;
    const { x, y } = positionOf(p, tick);
    return Math.hypot(x - at.x, y - at.y) <= p.Radius + slack;
  });
  return hits.sort((a, b) => size(a) - size(b))[0];
}

/** @type {(value: unknown) => string} */
const escaped = (value) => String(value).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

/** @type {(values: Record<string, unknown>, names: string[]) => string} */
const listed = (values, names) =>
  names
    .filter((name) => (values[name] ?? "") !== "")
    .map((name) => ` ${name}="${escaped(values[name])}"`)
    .join("");

/**
 * Writes a piece, or what was typed for one: the universe judges the values.
 * @type {(p: Record<string, unknown> & {Kind: string, Orbits: Record<string, unknown>[]}) => string}
 */
export function xmlOf(p) {
  const orbits = p.Orbits.map((o) => `\n  <Orbit${listed(o, ["Distance", "Angle", "Period"])}/>`).join("");
  const inside = (p.Kind === "Buoy" ? escaped(p.Message) : "") + (orbits && `${orbits}\n`);
  return `<${p.Kind}${listed(p, attributes[p.Kind])}${inside ? `>${inside}</${p.Kind}>` : "/>"}`;
}
