// @ts-check
// Lines and words on a picture, in CSS pixels, and the two ways to draw them: live and in a PNG.

import { svg } from "./dom.js";

/**
 * @typedef {{from: number[], to: number[], width: number, faint?: boolean, behind?: boolean}} Line
 * @typedef {{text: string, at: number[], size: number, angle?: number, align?: "left", isName?: boolean}} Text Its middle is at that height.
 * @typedef {{rect: number[], color?: string}} Plate Left, top, right and bottom. By default it has the page's colour.
 * @typedef {(Line | Text | Plate) & {opacity?: number}} Mark
 */

const FAINT = 0.2, PLATE = 0.82; // opacities
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function textWidth(text, size, family) {
  if (!ruler) return 0.6 * size * text.length;
  ruler.font = `${size}px ${family}`;
  return ruler.measureText(text).width;
}

/** Whether two rectangles come within `gap` of each other. */
export const overlap = (a, b, gap = 0) => a[0] - gap < b[2] && b[0] < a[2] + gap && a[1] < b[3] && b[1] < a[3];

export const rectRound = ([x, y], [width, height]) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];

/** @param {Mark} mark */
export function asElement(mark) {
  const { opacity = 1 } = mark;
  if ("from" in mark) {
    const [[x1, y1], [x2, y2]] = [mark.from, mark.to];
    return svg("line", { x1, y1, x2, y2, stroke: "currentColor", "stroke-width": mark.width, opacity: mark.faint ? FAINT : opacity });
  }
  if ("rect" in mark) {
    const [x, y, right, bottom] = mark.rect;
    const look = mark.color ? { fill: mark.color } : { rx: 3, style: "fill: var(--page)", opacity: PLATE * opacity };
    return svg("rect", { x, y, width: right - x, height: bottom - y, ...look });
  }
  const transform = `translate(${mark.at}) rotate(${-(mark.angle ?? 0)})`;
  const look = { fill: "currentColor", "fill-opacity": opacity, "font-size": mark.size, "text-anchor": mark.align ? "start" : "middle" };
  return svg("text", { transform, y: 0.35 * mark.size, ...look }, mark.text);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Mark} mark
 * @param {CSSStyleDeclaration} style
 */
export function drawMark(pen, mark, style, page) {
  const { opacity = 1 } = mark;
  pen.save();
  pen.beginPath();
  pen.fillStyle = pen.strokeStyle = style.color;
  if ("from" in mark) {
    Object.assign(pen, { lineWidth: mark.width, globalAlpha: mark.faint ? FAINT : opacity });
    for (const [x, y] of [mark.from, mark.to]) pen.lineTo(x, y);
    pen.stroke();
  } else if ("rect" in mark) {
    const [x, y, right, bottom] = mark.rect;
    Object.assign(pen, { fillStyle: mark.color ?? page, globalAlpha: mark.color ? 1 : PLATE * opacity });
    pen.fillRect(x, y, right - x, bottom - y);
  } else {
    Object.assign(pen, { font: `${mark.size}px ${style.fontFamily}`, textAlign: mark.align ?? "center", globalAlpha: opacity });
    pen.translate(mark.at[0], mark.at[1]);
    pen.rotate((-(mark.angle ?? 0) * Math.PI) / 180);
    pen.fillText(mark.text, 0, 0.35 * mark.size);
  }
  pen.restore();
}
