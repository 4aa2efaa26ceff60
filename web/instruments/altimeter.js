import { distance } from "../lib/format.js";
import { clamp, DEGREE, steps } from "../lib/math.js";
import { Dial, needle, numerals, recess, ticks } from "./dial.js";
import { AMBER, GREY, shade, text, WHITE } from "./paint.js";

/** @import {Pen} from "./paint.js" */

const DRUMS = 6;
const DRUM = { width: 13, height: 24, left: -48, y: -23 };

/**
 * The counter's reading and unit, and the metres that one numeral stands for under the hand.
 * At 10 km, and each tenfold after, the hand takes over the rim pointer's job, so it never blurs.
 * @param {number} metres
 */
export function altimeterRange(metres) {
  const size = Math.abs(metres);
  const limit = 10 ** (metres < 0 ? DRUMS - 1 : DRUMS) - 1; // a minus sign takes a drum
  let prefix = 0;
  while (prefix < 3 && size / 1000 ** prefix > limit) prefix++;
  return {
    count: size / 1000 ** prefix,
    unit: ["m", "km", "Mm", "Gm"][prefix],
    numeral: 10 ** Math.max(2, Math.floor(Math.log10(size)) - 1),
  };
}

/**
 * Altitude in metres: a hand, a rim pointer that counts its turns, and a drum counter.
 * @param {HTMLCanvasElement} canvas
 */
export function altimeter(canvas) {
  /** @param {number} numeral */
  const scale = (numeral) => 36 * numeral;
  return new Dial(
    canvas,
    (pen) => {
      ticks(pen, scale, steps(0, 9.8, 0.2), 7, 1.1);
      ticks(pen, scale, steps(0, 9, 1), 12, 2.4);
      numerals(pen, scale, steps(0, 9, 1), 64, 16);
      text(pen, "ALTITUDE", 0, 24, 10.5, GREY);
    },
    (pen, metres) => {
      if (Number.isNaN(metres)) return;
      const { count, unit, numeral } = altimeterRange(metres);
      text(pen, `× ${numeral === 1000 ? "1 km" : distance(numeral).replace(".0", "")}`, 0, 39, 11, AMBER);
      rimPointer(pen, scale(metres / numeral / 10));
      needle(pen, scale(metres / numeral), 83, 2.6);
      // Over the hand, unlike the real thing: the counter is the reading that matters.
      recess(pen, 0, DRUM.y, 100, DRUM.height + 2);
      text(pen, unit, 40, DRUM.y, unit.length > 1 ? 10.5 : 13, AMBER);
      counter(pen, count, metres <= -0.5);
    },
  );
}

/** @type {(pen: Pen, angle: number) => void} */
function rimPointer(pen, angle) {
  pen.save();
  pen.rotate(angle * DEGREE);
  pen.fillStyle = AMBER;
  pen.fill(new Path2D("M0-73l-7-15h14z"));
  pen.restore();
}

/** @type {(pen: Pen, count: number, negative: boolean) => void} */
function counter(pen, count, negative) {
  const top = DRUM.y - DRUM.height / 2;
  // A drum rests on the nearest digit and rolls briefly between two, so a steady reading is seldom split.
  const whole = Math.floor(count);
  const roll = clamp((count - whole - 0.4) / 0.2, 0, 1);
  pen.save();
  pen.beginPath();
  pen.rect(DRUM.left, top, DRUMS * DRUM.width, DRUM.height);
  pen.clip();
  const curve = shade(pen.createLinearGradient(0, top, 0, top + DRUM.height), [
    [0, "#060607"],
    [0.5, "#33363b"],
    [1, "#060607"],
  ]);
  for (let i = 0; i < DRUMS; i++) {
    const place = 10 ** (DRUMS - 1 - i);
    const x = DRUM.left + (i + 0.5) * DRUM.width;
    pen.fillStyle = curve;
    pen.fillRect(x - DRUM.width / 2 + 0.5, top, DRUM.width - 1, DRUM.height);
    if (negative && i === 0) {
      text(pen, "−", x, DRUM.y, 19);
      continue;
    }
    const shift = whole % place === place - 1 ? roll : 0;
    for (const next of shift > 0 ? [0, 1] : [0]) {
      const value = Math.floor(whole / place) + next;
      const colour = value === 0 && place > 1 ? "#62676e" : WHITE;
      text(pen, String(value % 10), x, DRUM.y + (next - shift) * DRUM.height * 0.8, 19, colour);
    }
  }
  pen.restore();
}
