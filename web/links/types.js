// The shapes of the link panel's routes; docs/links.md describes them.

/** @import {Value} from "../lib/types.js" */

/** @typedef {{name: string, value: string}} Detail */
/** @typedef {{id: string, name: string, state: string, roundTrip: number, details?: Detail[], actions?: string[]}} Session */
/** @typedef {{seq: number, time: string, direction: "in" | "out", peer: string, frame: boolean, text: string}} Line */
/** @typedef {{signal: string, value: Value, sweep?: {to: number, period: number}}} Pin */
/** @typedef {{name: string, kind: string, unit?: string, help?: string}} Entry */

/**
 * @typedef {object} Link
 * @property {string} name
 * @property {string} state
 * @property {string} address
 * @property {number} clients
 * @property {number} packetsIn
 * @property {number} packetsOut
 * @property {number} bytesIn
 * @property {number} bytesOut
 * @property {number} rateIn
 * @property {number} rateOut
 * @property {number} roundTrip
 * @property {Record<string, number>} errors
 * @property {Record<string, string>} [latest]
 * @property {Session[]} [sessions]
 * @property {{messages: boolean, frames: boolean}} [trace]
 */

export {};
