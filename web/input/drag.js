import { clamp } from "../lib/math.js";

/**
 * Follows one finger or the mouse on a control. Each control has its own pointer, so two thumbs work at once.
 * @param {HTMLElement} target
 * @param {object} options
 * @param {HTMLElement} [options.travel] the box that positions are measured in, if not the target's
 * @param {(x: number, y: number) => void} options.move each from −1 to 1, rightwards and downwards
 * @param {() => void} [options.end]
 * @returns {() => void} lets go of the control
 */
export function drag(target, { travel = target, move, end }) {
  /** @type {number | undefined} */
  let pointer;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.pointerId !== pointer) return;
    const box = travel.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    move(clamp(2 * x - 1, -1, 1), clamp(2 * y - 1, -1, 1));
  };
  const release = () => {
    pointer = undefined;
    end?.();
  };
  target.addEventListener("pointerdown", (event) => {
    if (pointer !== undefined || event.button !== 0) return;
    pointer = event.pointerId;
    target.setPointerCapture(pointer);
    follow(event);
  });
  target.addEventListener("pointermove", follow);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    target.addEventListener(type, (event) => {
      if (event.pointerId === pointer) release();
    });
  }
  return release;
}
