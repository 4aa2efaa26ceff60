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
 * @property {number} appearance
 * @property {Float32Array} pose
 * @property {boolean} hidden it holds the eye, so only its shadow and its trails are drawn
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
 * @property {(x: number, y: number, z: number, radius: number) => boolean} sees whether a sphere,
 *   relative to the eye, reaches into what this pass draws
 * @property {Model[]} models
 */

/** @typedef {{index: number, at: Vector, size: number, time: number}} Effect */

export {};
