// What the arena's server sends. internal/arena/page writes it.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, color: string}} Team
 * @typedef {{id: number, name: string, description: string, online: boolean, players: number, teams: Team[],
 *   galaxies: string[]}} Universe
 * @typedef {{rank: number, name: string, team: number, online: number, points: number, mission: number, kills: number,
 *   deaths: number, crashes: number}} Line
 * @typedef {{players: Line[], teams: Line[]}} Scores
 * @typedef {{admin: string, adminsOnly: boolean, delay: number, replay: boolean, private: boolean, https: boolean,
 *   join: string[]}} Hello
 * @typedef {{universe: number, galaxy: number, follow: string}} Choice
 * @typedef {{Distance: number, Angle: number, Period: number}} Orbit
 */

/**
 * A unit or a region of the map, with the names of its XML. The server leaves out zeros.
 * @typedef {{Kind: string, Name: string, PositionX: number, PositionY: number, Radius: number, Gravity: number,
 *   Radiation: number, PowerOutput: number, Resource: string, Message: string, Sequence: number, Galaxy: number,
 *   Left: number, Top: number, Right: number, Bottom: number, Spawn: boolean, Orbits: Orbit[],
 *   ID?: number, Team?: number, Hint?: number}} Piece
 */

/**
 * @typedef {{hello?: Hello, chosen?: Choice, universes?: Universe[], scores?: Scores,
 *   map?: {galaxy: number, pieces: Partial<Piece>[]}, names?: {id: number, name: string}[]}} Message
 */

export {};
