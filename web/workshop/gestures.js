// Turns the mouse and fingers on the drawing into turns, pans, zooms and taps.

const SLOP = 5; // pixels that a tap may wander
const DOUBLE_TAP_MS = 400;

/**
 * @param {HTMLElement} surface
 * @param {object} on
 * @param {(dx: number, dy: number) => void} on.turn
 * @param {(dx: number, dy: number) => void} on.pan
 * @param {(factor: number, x: number, y: number) => void} on.zoom
 * @param {(x: number, y: number, double: boolean) => void} on.tap
 * @param {(x: number, y: number) => void} on.hover
 */
export function watchGestures(surface, on) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let dragged = false;
  let lastTap = { x: 0, y: 0, time: -Infinity };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    dragged = pointers.size > 1;
  });
  surface.addEventListener("pointermove", (event) => {
    const [was, x, y] = [pointers.get(event.pointerId), event.offsetX, event.offsetY];
    if (!was) return on.hover(x, y);
    dragged ||= Math.hypot(x - was.x, y - was.y) > SLOP;
    if (!dragged) return;
    const other = [...pointers.values()].find((p) => p !== was);
    if (other) {
      on.pan((x - was.x) / 2, (y - was.y) / 2);
      const [before, after] = [Math.hypot(was.x - other.x, was.y - other.y), Math.hypot(x - other.x, y - other.y)];
      on.zoom((after + 1) / (before + 1), (x + other.x) / 2, (y + other.y) / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      on.pan(x - was.x, y - was.y);
    } else {
      on.turn(x - was.x, y - was.y);
    }
    pointers.set(event.pointerId, { x, y });
  });
  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || dragged || event.button !== 0) return;
    // Tablets do not all send dblclick.
    const tap = { x: event.offsetX, y: event.offsetY, time: event.timeStamp };
    const double =
      tap.time - lastTap.time < DOUBLE_TAP_MS && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < 3 * SLOP;
    lastTap = double ? { ...tap, time: -Infinity } : tap;
    on.tap(tap.x, tap.y, double);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => on.hover(-1e6, -1e6));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      on.zoom(Math.exp(-pixels / 600), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
}
