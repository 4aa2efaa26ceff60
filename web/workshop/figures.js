// Masses and forces as the workshop prints them. A module's own fields come formatted from the server.

import { measure } from "../lib/format.js";

/** @param {number} kg */
export const mass = (kg) => (kg < 1000 ? measure(kg, kg < 100 ? 1 : 0, " kg") : measure(kg / 1000, 2, " t"));

/** @param {number} newtons */
export const force = (newtons) => (newtons < 1000 ? measure(newtons, 0, " N") : measure(newtons / 1000, 1, " kN"));

/** @param {number} x */
export const grouped = (x) => Math.round(x).toLocaleString("en");
