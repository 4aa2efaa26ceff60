// What clicks and drags on the map make of pieces. Lengths come out in whole metres.

/** @import { Piece, Point } from "./types.js" */

import { angleOf, isRegion, positionOf, turn, whole } from "./pieces.js";

const { round } = Math;
/** Metres a tick, on one orbit. */
const fastest = 10;

/** @type {Record<string, Partial<Piece>>} */
const usual = {
  Sun: { Radius: 150, Gravity: 0.5, Radiation: 2, PowerOutput: 150 },
  Planet: { Radius: 80, Gravity: 0.3 },
  Moon: { Radius: 25, Gravity: 0.1 },
  Meteoroid: { Radius: 10 },
  Target: { Radius: 40 },
  Buoy: { Radius: 4, Message: "A message for passing ships" },
  Wormhole: { Radius: 40 },
};

/** @type {(kind: string, at: Point, number: number, others: Piece[], nextGalaxy: number) => Piece} */
export function newPiece(Kind, at, number, others, nextGalaxy) {
  const [x, y] = [round(at.x), round(at.y)];
  const Name = `${Kind} ${number}`;
  if (Kind === "Region") return whole({ Kind, Name, Left: x - 100, Top: y - 60, Right: x + 100, Bottom: y + 60 });
  const Sequence = others.reduce((next, p) => (p.Kind === "Target" ? Math.max(next, p.Sequence + 1) : next), 0);
  return whole({ Kind, Name, PositionX: x, PositionY: y, Sequence, Galaxy: nextGalaxy, ...usual[Kind] });
}

/**
 * Moves a piece. One that orbits keeps its centre, and gets the orbit that passes through the new place now.
 * @type {(p: Piece, by: Point, grabbed: number, tick: number) => Piece}
 */
export function moved(p, by, grabbed, tick) {
  const [dx, dy] = [round(by.x), round(by.y)];
  if (isRegion(p)) return { ...p, Left: p.Left + dx, Top: p.Top + dy, Right: p.Right + dx, Bottom: p.Bottom + dy };
  const last = p.Orbits.length - 1;
  if (last < 0) return { ...p, PositionX: p.PositionX + dx, PositionY: p.PositionY + dy };
  const was = positionOf(p, grabbed);
  const centre = positionOf(p, tick, last);
  const [x, y] = [was.x + by.x - centre.x, was.y + by.y - centre.y];
  const Distance = round(Math.hypot(x, y));
  const { Period: period } = p.Orbits[last];
  const Period = Math.sign(period) * Math.max(Math.abs(period), Math.ceil((turn * Distance) / fastest));
  const turns = (Math.atan2(y, x) - angleOf({ Distance, Period, Angle: 0 }, tick)) / turn;
  const Angle = round(3600 * (turns - Math.floor(turns))) / 10;
  return { ...p, Orbits: p.Orbits.with(last, { Distance, Angle, Period }) };
}

/**
 * The points by which a piece is resized, each with what dragging it makes. A small unit's stands off by `clear`.
 * @type {(p: Piece, tick: number, clear: number) => (Point & {pull: (by: Point) => Piece})[]}
 */
export function handlesOf(p, tick, clear) {
  if (!isRegion(p)) {
    const { x, y } = positionOf(p, tick);
    const pull = (/** @type {Point} */ by) => ({ ...p, Radius: Math.max(1, round(p.Radius + by.x)) });
    return [{ x: x + Math.max(p.Radius, clear), y, pull }];
  }
  const sides = (/** @type {number} */ a, /** @type {number} */ b) => [
    [a, b],
    [b, a],
  ];
  return sides(p.Left, p.Right).flatMap(([x, farX]) =>
    sides(p.Top, p.Bottom).map(([y, farY]) => ({
      x,
      y,
      pull(/** @type {Point} */ by) {
        const [Left, Right] = [x + round(by.x), farX].sort((a, b) => a - b);
        const [Top, Bottom] = [y + round(by.y), farY].sort((a, b) => a - b);
        return { ...p, Left, Top, Right, Bottom };
      },
    })),
  );
}
