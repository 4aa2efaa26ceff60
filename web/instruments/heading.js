import { setAttribute } from "../lib/dom.js";
import { bearing } from "../lib/format.js";
import { steps, wrap } from "../lib/math.js";
import { AMBER, shade, stroke, text, WHITE } from "./paint.js";
import { Surface } from "./surface.js";

/** Units to a degree. */
const PITCH = 20;

/** A compass tape that slides behind a window. */
export class HeadingTape {
  #surface;

  /** @param {HTMLCanvasElement} canvas wider than it is tall */
  constructor(canvas) {
    this.#surface = new Surface(canvas, {
      over: (pen) => {
        const half = this.#surface.halfWidth;
        pen.fillStyle = shade(pen.createLinearGradient(-half, 0, half, 0), [
          [0, "#000"],
          [0.25, "#00000000"],
          [0.75, "#00000000"],
          [1, "#000"],
        ]);
        pen.fillRect(-half, -100, 2 * half, 200);
      },
    });
  }

  /** @param {number} heading degrees */
  show(heading) {
    const known = Number.isFinite(heading);
    const shown = known ? wrap(heading, 360).toFixed(2) : "";
    setAttribute(this.#surface.canvas, "aria-valuenow", shown);
    this.#surface.draw(shown, (pen) => {
      const reach = 5 * Math.ceil(this.#surface.halfWidth / PITCH / 5 + 1);
      const middle = 5 * Math.round(heading / 5);
      pen.beginPath();
      for (const mark of known ? steps(middle - reach, middle + reach, 5) : []) {
        const [x, degrees] = [(mark - heading) * PITCH, wrap(mark, 360)];
        pen.moveTo(x, -100);
        pen.lineTo(x, degrees % 15 ? -62 : -36);
        const point = "NESW"[degrees / 90];
        if (degrees % 15 === 0) text(pen, point ?? String(degrees), x, 34, point ? 100 : 80, point ? AMBER : WHITE);
      }
      stroke(pen, 8, WHITE);
      const window = new Path2D("M-170-52H-34L0-96 34-52H170V92H-170z");
      pen.fillStyle = "#000";
      pen.fill(window);
      pen.strokeStyle = AMBER;
      pen.stroke(window);
      text(pen, bearing(heading), 8, 22, 116);
    });
  }
}
