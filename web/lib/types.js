// The shapes that the server sends; docs/http.md describes them.

/** @typedef {number | boolean | string | null} Value */
/** @typedef {Record<string, Value>} Signals */
/** @typedef {[number, number]} Point */
/** @typedef {{name: string, pitch: number, heading: number}} Marker */
/** @typedef {{id: string, name: string, situation: string, active: boolean}} Vessel */
/** @typedef {{id: string, title: string, kind: string, fuel: number}} StagePart */
/** @typedef {{stage: number, current: boolean, deltaV: number, burnTime: number, parts: StagePart[] | null}} Stage */
/** @typedef {{seq: number, time: number, vessel: string, part: string, text: string}} LogLine */

/**
 * @typedef {object} OrbitMap
 * @property {string} body
 * @property {number} radius
 * @property {number} atmosphere
 * @property {number} soi
 * @property {Point} position
 * @property {Point[] | null} path
 * @property {Point | null} apoapsis
 * @property {Point | null} periapsis
 * @property {Point} sun
 * @property {{name: string, position: Point, radius: number, soi: number, path: Point[] | null}[] | null} moons
 * @property {{id: string, name: string, position: Point}[] | null} others
 */

/**
 * @typedef {object} Frame
 * @property {number} clock seconds of real time since the socket opened
 * @property {number} time
 * @property {string} vessel
 * @property {boolean} flying
 * @property {number} loads quickloads and reverts so far
 * @property {Signals} signals
 * @property {string[]} [pinned]
 * @property {Marker[]} [markers]
 */

/**
 * @typedef {({type: "frame"} & Frame)
 *   | {type: "vessels", vessels: Vessel[]}
 *   | {type: "stages", stages: Stage[]}
 *   | {type: "map", map: OrbitMap | null}
 *   | {type: "log", log: LogLine[]}
 *   | {type: "done", id: number}
 *   | {type: "error", id?: number, error: string}} Message
 */

/** @typedef {(controls: Signals, vessel?: string, done?: () => void) => void} Send */

export {};
