/** @import {Pen} from "./paint.js" */

/**
 * A canvas that stays sharp at any size. The origin is its centre, and its shorter side runs from −100 to 100.
 * What never moves is painted once, on layers under and over what does.
 */
export class Surface {
  halfWidth = 100;
  halfHeight = 100;
  #pen;
  #layers;
  /** @type {{under?: HTMLCanvasElement, over?: HTMLCanvasElement}} */
  #painted = {};
  /** @type {string | undefined} */
  #shown;
  /** @type {((pen: Pen) => void) | undefined} */
  #moving;

  /**
   * @param {HTMLCanvasElement} canvas sized by the style sheet
   * @param {{under?: (pen: Pen) => void, over?: (pen: Pen) => void}} [layers]
   */
  constructor(canvas, layers = {}) {
    this.canvas = canvas;
    this.#pen = /** @type {Pen} */ (canvas.getContext("2d"));
    this.#layers = layers;
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** Units to a CSS pixel, for lines and labels that should not grow with the canvas. */
  get pixel() {
    return (2 * this.halfWidth * devicePixelRatio) / this.canvas.width;
  }

  /**
   * @param {string} key what is shown; the same key again paints nothing
   * @param {(pen: Pen) => void} moving
   */
  draw(key, moving) {
    if (key === this.#shown) return;
    this.#shown = key;
    this.#moving = moving;
    this.#paint();
  }

  #resize() {
    const width = Math.max(1, Math.round(this.canvas.clientWidth * devicePixelRatio));
    const height = Math.max(1, Math.round(this.canvas.clientHeight * devicePixelRatio));
    Object.assign(this.canvas, { width, height });
    this.halfWidth = (100 * width) / Math.min(width, height);
    this.halfHeight = (100 * height) / Math.min(width, height);
    for (const name of /** @type {const} */ (["under", "over"])) {
      const paint = this.#layers[name];
      if (!paint) continue;
      const layer = Object.assign(document.createElement("canvas"), { width, height });
      this.#inUnits(/** @type {Pen} */ (layer.getContext("2d")), paint);
      this.#painted[name] = layer;
    }
    this.#paint();
  }

  #paint() {
    const { under, over } = this.#painted;
    this.#pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    if (under) this.#pen.drawImage(under, 0, 0);
    if (this.#moving) this.#inUnits(this.#pen, this.#moving);
    if (over) this.#pen.drawImage(over, 0, 0);
  }

  /**
   * @param {Pen} pen
   * @param {(pen: Pen) => void} paint
   */
  #inUnits(pen, paint) {
    const { width, height } = this.canvas;
    const scale = Math.min(width, height) / 200;
    pen.save();
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    paint(pen);
    pen.restore();
  }
}
