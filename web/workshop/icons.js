// Icons for events and kinds of part, drawn on a square of 16.

const WHEELS = "M2 13a2 2 0 104 0 2 2 0 00-4 0zM10 13a2 2 0 104 0 2 2 0 00-4 0z";

/** @type {Record<string, string>} */
const PATHS = {
  engine: "M6 1h4v3l2.5 5h-9L6 4zM5 10.5h6L8 16z",
  booster: "M5 3l3-3 3 3v9H5zM6.5 13h3l1.5 3H5z",
  jet: "M1 5l2-1h7l3 2v4l-3 2H3l-2-1zM14 6.5l2 1.5-2 1.5z",
  stop: "M5 1h6l4 4v6l-4 4H5l-4-4V5zM4 7v2h8V7z",
  decoupler: "M2 6h12v1.3H2zM2 8.7h12V10H2zM8 0l3.5 4.5h-7zM8 16l3.5-4.5h-7z",
  clamp: "M2 1h3v2h6v2H5v2h6v2H5v4h3v2H0v-2h2zM12 1h3v10h-3z",
  parachute: "M1 7a7 6.5 0 0114 0zM2 8h1.5L8 13l4.5-5H14l-4.5 5.5V16h-3v-2.5z",
  rcs: "M6 6h4v4H6zM8 5L5.5 0h5zM8 11l2.5 5h-5zM5 8l-5 2.5v-5zM11 8l5-2.5v5z",
  gear: "M7 0h2v5H7zM3 0h4v2H3zM8 5a5.5 5.5 0 100 11A5.5 5.5 0 008 5zm0 3.5a2 2 0 110 4 2 2 0 010-4z",
  solar: "M0 4h3v8H0zM3.5 4h3v8h-3zM7 7h2v2H7zM9.5 4h3v8h-3zM13 4h3v8h-3z",
  battery: "M9.5 0L3 9h4l-1 7 7-9.5H8.5z",
  power: "M7 0h2v8H7zM4.4 2.6l1.2 1.6a4.6 4.6 0 104.8 0l1.2-1.6a6.6 6.6 0 11-7.2 0z",
  port: "M8 1a7 7 0 100 14A7 7 0 008 1zm0 2.5a4.5 4.5 0 110 9 4.5 4.5 0 010-9zM6.5 6.5h3v3h-3z",
  valve: "M1 6l7 4 7-4v8l-7-4-7 4zM7.3 3h1.4v6H7.3zM4.5 1.5h7V3h-7z",
  switch: "M0 10h5v2H0zM11 10h5v2h-5zM4 10l8-6 1 1.5-8 6z",
  command: "M6 1h4l4 12v2H2v-2zM7 6l-.5 3h3L9 6z",
  tank: "M4 1h8v2H4zM4 4h8v8H4zM4 13h8v2H4z",
  wing: "M3 1l11 9v4H3z",
  control: "M3 1l11 8v1.5H3zM3 12h11v3H3z",
  intake: "M7 3h8v10H7l2-5zM0 7h3V5l4 3-4 3V9H0z",
  shield: "M1 5h14a7.5 8 0 01-14 0z",
  line: "M1 11h4v4H1zM11 1h4v4h-4zM3.5 11.2l7.7-7.7 1.3 1.3-7.7 7.7z",
  structure: "M2 2h12v12H2zM4 5.5V12h6.5zM5.5 4l6.5 6.5V4z",
  locomotive: `M2 3h12l2 3v4H0V6zM3 4.5L2 7h3V4.5zM11 4.5V7h3l-1-2.5z${WHEELS}`,
  hopper: `M0 3h16v3l-3 4H3L0 6z${WHEELS}`,
  tanker: `M3 4h10a3 3 0 010 6H3a3 3 0 010-6zM7 2h2v2H7z${WHEELS}`,
  boxcar: `M0 2h16v8H0zM6 4v5h4V4z${WHEELS}`,
  flatcar: `M0 4h1.5v4h13V4H16v6H0z${WHEELS}`,
  coach: `M0 3h16v7H0zM2 5v2h3V5zM6.5 5v2h3V5zM11 5v2h3V5z${WHEELS}`,
  bogie: `M6 5h4v3h5v2H1V8h5z${WHEELS}`,
  coupler: "M0 3h2v3h3V4h2v8H5v-2H2v3H0zM16 3h-2v3h-3V4H9v8h2v-2h3v3h2z",
  pantograph: "M2 1h12v1.5H9.5L5 8l5.5 5.5H14V15H3v-1.5h5L2.8 8l4.5-5.5H2z",
  lock: "M3 7h10v8H3zM4.5 7V4.5a3.5 3.5 0 017 0V7H10V4.5a2 2 0 00-4 0V7z",
};
const FALLBACK = "M8 1a7 7 0 100 14A7 7 0 008 1zM6 4.5L11.5 8 6 11.5z";

/** @param {string} [name] */
export function icon(name = "") {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const known = Object.hasOwn(PATHS, name);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("data-icon", known ? name : "other");
  path.setAttribute("d", known ? PATHS[name] : FALLBACK);
  path.setAttribute("fill-rule", "evenodd");
  svg.append(path);
  return svg;
}
