// The shape of /api/v1/railway; docs/http.md describes it.

/** @import {Point} from "../lib/types.js" */

/** @typedef {{id: string, length: number, points: Point[]}} Track */
/** @typedef {{id: string, at: Point, routes: [string, string], diverging: boolean, occupied: boolean}} Switch */
/** @typedef {{name: string, tracks?: Track[], switches: Switch[], vehicles: Vehicle[]}} Railway */
/** @typedef {{you: number, seats: {name: string, vehicle: string, away: boolean}[]}} Seats */

/**
 * @typedef {object} End
 * @property {Point} at
 * @property {string} [vehicle]
 * @property {number} end
 * @property {number | null} gap
 * @property {string} offered
 * @property {string} links
 * @property {number} force
 * @property {boolean} [venting]
 */

/**
 * @typedef {object} Vehicle
 * @property {string} id
 * @property {string} name
 * @property {boolean} cab
 * @property {string} set
 * @property {string} track
 * @property {number} speed
 * @property {number} brakePipe
 * @property {number} brakeCylinder
 * @property {boolean} handBrake
 * @property {[End, End]} ends
 */

export const BAR = 1e5; // Pa

/** @param {Vehicle} vehicle */
export const airBraked = (vehicle) => vehicle.brakeCylinder > 0.3 * BAR;
