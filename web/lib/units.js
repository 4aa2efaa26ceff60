// Pilots' units, each in the SI unit that the signals use.

export const KNOT = 1852 / 3600;
export const FOOT = 0.3048;
export const FOOT_A_MINUTE = FOOT / 60;
