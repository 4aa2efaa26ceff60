// What the renderer hands to its layers. Vectors are in the body's fixed axes, in metres.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[number, number, number, number]} Rotation x, y, z, w */

/**
 * @typedef {object} Program
 * @property {() => void} use
 * @property {Record<string, WebGLUniformLocation>} at its uniforms, by name
 */

/**
 * @typedef {object} Gpu
 * @property {WebGL2RenderingContext} gl
 * @property {(vertex: string, fragment: string) => Program} program prepends the code in glsl.js
 */

/**
 * A model at the moment of a displayed frame.
 * @typedef {object} Model
 * @property {number} id
 * @property {number} look
 * @property {Vector} at relative to the eye
 * @property {Vector} pos from the body's centre
 * @property {Float32Array} axes column-major, from the model's axes to the fixed ones
 * @property {Vector} vel
 * @property {number} radius
 * @property {number} size its radius without plumes and canopies
 * @property {number} appearance
 * @property {Float32Array} pose
 * @property {boolean} hidden it holds the eye, so only its shadow and its trails are drawn
 */

/**
 * Whether a sphere, relative to the eye, reaches into what a pass draws.
 * @typedef {(x: number, y: number, z: number, radius: number) => boolean} Sees
 */

/**
 * One displayed frame.
 * @typedef {object} Frame
 * @property {number} time the world's seconds: smooth, never going back, and still while paused
 * @property {Vector} eye from the body's centre
 * @property {Vector} up
 * @property {Vector} sun
 * @property {Vector} right the camera's axes
 * @property {Vector} above
 * @property {Vector} forward
 * @property {number} pixel its width, in radians
 * @property {number} air density at the eye, as a share of that at sea level
 * @property {number} night 0 by day, 1 in the dark
 * @property {{radius: number, mu: number}} body
 * @property {Sees} sees
 * @property {Model[]} models
 */

/** @typedef {{index: number, at: Vector, size: number, time: number}} Effect */

/**
 * The channel's scene at one moment. Colours are 0xRRGGBB, or 0xFF000000 for natural.
 * @typedef {object} Shot
 * @property {number} version changes whenever anything else does
 * @property {number} scene counts the cuts, such as quickloads
 * @property {number} own the platform's model
 * @property {number} inside the same if the view is inside it, or else 0
 * @property {number} time
 * @property {Vector} eye the platform's eyepoint
 * @property {number} speed the eyepoint's, in m per real second
 * @property {Rotation} rotation the eyepoint's
 * @property {Vector} offset the view's, from the eyepoint
 * @property {Rotation} gaze the view's
 * @property {number[]} angles left, right, top and bottom
 * @property {Vector} sun
 * @property {number} turn
 * @property {number} visibility
 * @property {number} ground its height under the camera
 * @property {number} ambient
 * @property {number} diffuse
 * @property {number} zenith
 * @property {number} fog
 * @property {Model[]} models
 */

/**
 * @typedef {object} Camera
 * @property {Vector} eye
 * @property {Vector} right
 * @property {Vector} above
 * @property {Vector} forward
 * @property {number[]} angles left, right, top and bottom; the last two are 0 to fit the screen
 * @property {number} inside the model that it is in, or 0
 * @property {number} speed in m per real second
 */

/** @typedef {{at: Vector, ahead: Vector, right: Vector, length: number, heading: number}} Site */

/**
 * A world's scenery, as scenery.Plan describes it.
 * @typedef {{name: string, living: boolean, sites: Site[], props: number[][]}
 *   & Record<"land" | "highland" | "rock" | "sea" | "sky", Vector>
 *   & Record<"radius" | "flattening" | "mu" | "scaleHeight" | "density" | "snowLine" | "woodLevel" | "lastLevel", number>} Plan
 */

/** @typedef {{shape: string, color: string, alpha: number, width: number, points: number[][], size: number, text?: string}} Mark */
/** @typedef {{type: "state", id: number, mode: "dashboard" | "coupled" | "stealth", window: boolean, spacecraft: boolean}} State */
/** @typedef {{id: number, name: string, type: string, range: number}} Listed */

/**
 * A text message of the stream.
 * @typedef {State
 *   | {type: "world", serial: number, plan: Plan}
 *   | {type: "overlay", marks: Mark[]}
 *   | {type: "effects", table: any}
 *   | {type: "begin", effects: Omit<Effect, "time">[], time: number, scene: number}
 *   | {type: "forget", looks: number[]}
 *   | {type: "roster", models: Listed[], count: number}} Note
 */

export {};
