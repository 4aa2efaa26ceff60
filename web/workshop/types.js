// The shapes that the server sends to the workshop; docs/http.md describes them.

/** @import {LogLine, Value} from "../lib/types.js" */

/** @typedef {[number, number, number]} Vec */
/** @typedef {{center: Vec, size: Vec, box: boolean, top: number, bottom: number, root: Vec}} Shape */
/** @typedef {{part: string, kind: string, at: Vec, force: Vec}} Arrow */
/** @typedef {{part: string, id: string, position: Vec}} FreeNode */
/** @typedef {{name: string, amount: number, max: number, locked: boolean}} Tank */
/** @typedef {{name: string, guiName: string, guiIcon?: string}} PartEvent */
/** @typedef {{name: string, title: string, description: string, category: string, kind: string, mass: number, cost: number, nodes: string[]}} Stock */
/** @typedef {{stage: number, deltaV: number, twr: number, seaLevelDeltaV: number, seaLevelTwr: number, burnTime: number, seaLevelBurnTime: number, parts: string[]}} StageRow */

/**
 * @typedef {object} Outline
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {string} [parent]
 * @property {string} [target]
 * @property {string} kind
 * @property {Vec} position
 * @property {[number, number, number, number]} rotation
 * @property {Vec} mirror
 * @property {Shape} shape
 * @property {{hub: Vec, axle: Vec, radius: number, rolls: boolean, down: number}} [wheel]
 */

/**
 * @typedef {object} Picture
 * @property {string} name
 * @property {string} type
 * @property {number} mass
 * @property {Vec} center
 * @property {Outline[]} [parts]
 * @property {Arrow[]} arrows
 * @property {Record<string, number>} glow
 */

/**
 * @typedef {Picture & {id: string, revision: number, parts: Outline[], dryMass: number, cost: number,
 *   deltaV: number, seaLevelDeltaV: number, body: string,
 *   stages: StageRow[], nodes: FreeNode[], notes: string[], undo: number, redo: number, changed: string[]}} Sheet
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} guiName
 * @property {string} [guiUnits]
 * @property {string} kind
 * @property {Value} value
 * @property {string} text
 * @property {boolean} control
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 */

/**
 * @typedef {object} PartMenu
 * @property {string} id
 * @property {string} title
 * @property {string} description
 * @property {number} mass
 * @property {number} [temperature]
 * @property {number} [skinTemperature]
 * @property {number} [stage]
 * @property {Tank[]} tanks
 * @property {{category: string, fields: Field[], events: PartEvent[]}[]} groups
 * @property {string} [default]
 * @property {Arrow[]} arrows
 * @property {string[]} unsimulated
 * @property {LogLine[]} [log]
 */

/** @typedef {{part?: string, point?: Vec, node?: FreeNode}} Hit what lies under the pointer */

export {};
