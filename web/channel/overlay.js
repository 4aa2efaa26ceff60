// Draws a host's overlay in front of the picture, at the screen's full resolution.

/** @import {Mark} from "./types.js" */

/** @type {(canvas: HTMLCanvasElement, marks: Mark[]) => void} */
export function drawOverlay(canvas, marks) {
  canvas.hidden = marks.length === 0;
  canvas.ariaLabel = marks.flatMap((mark) => mark.text ?? []).join("\n");
  const pen = canvas.hidden ? null : canvas.getContext("2d");
  if (!pen) return;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = "round";
  const unit = height / 2;
  for (const mark of marks) {
    const points = mark.points.map(([x, y]) => [width / 2 + x * unit, unit - y * unit]);
    const [x, y] = points[0];
    const size = Math.abs(mark.size) * unit;
    pen.fillStyle = mark.color;
    pen.strokeStyle = mark.color;
    pen.globalAlpha = mark.alpha / 255;
    pen.lineWidth = Math.max(mark.width * unit, 1);
    if (mark.shape === "text") {
      pen.font = `${Math.min(size, height)}px ui-monospace, Consolas, "Liberation Mono", monospace`;
      pen.fillText(mark.text ?? "", x, y);
      continue;
    }
    pen.beginPath();
    if (mark.shape === "circle") pen.arc(x, y, size, 0, 2 * Math.PI);
    else for (const point of points) pen.lineTo(point[0], point[1]);
    if (mark.shape === "polygon") pen.closePath();
    if (mark.width > 0 || mark.shape === "line") pen.stroke();
    else pen.fill();
  }
}
