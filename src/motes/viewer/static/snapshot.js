// The picture as a PNG, with its title and keys drawn beside it.

import { download, element } from "./dom.js";

const [MARGIN, LINE, BAR] = [20, 20, 150]; // CSS pixels

/** `style` is the viewer's computed one, and `scale` the picture's pixels to a CSS pixel. */
export function savePng(picture, name, { title, keys, page, style, scale }) {
  const [width, height] = [picture.width / scale, picture.height / scale];
  const top = title ? 2 * MARGIN + 4 : 0;
  const ruler = Object.assign(element("canvas").getContext("2d"), { font: `600 13px ${style.fontFamily}` });
  const texts = keys.flatMap((key) => [key.title, ...key.entries.map(({ label }) => label), ...(key.ticks ?? []).map(([, text]) => text)]);
  const indent = Math.max(20, ...keys.flatMap((key) => key.entries.map(({ length = 0 }) => Math.ceil(length) + 8)));
  const column = Math.ceil(Math.max(0, ...texts.map((text) => ruler.measureText(text).width))) + indent + MARGIN;
  const lines = layOut(keys, height - 2 * MARGIN, column);
  const right = Math.max(0, ...lines.map(({ x }) => x + column + MARGIN));
  const canvas = element("canvas", { width: (width + right) * scale + 0.5, height: (top + height) * scale + 0.5 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = page;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, canvas.height - picture.height);
  pen.scale(scale, scale);
  pen.textBaseline = "middle";

  const write = (text, x, y, room, font = "13px") => {
    Object.assign(pen, { font: `${font} ${style.fontFamily}`, fillStyle: style.color });
    pen.fillText(text, x, y, room);
  };
  if (title) write(title, MARGIN, MARGIN + 6, width + right - 2 * MARGIN, "600 18px");
  pen.translate(width + MARGIN, top + MARGIN);
  for (const { x, y, heading, ramp, entry } of lines) {
    if (heading) write(heading, x, y + LINE / 2, column - MARGIN, "600 13px");
    if (entry?.path) {
      const sample = new Path2D();
      sample.addPath(new Path2D(entry.path), new DOMMatrix().translate(x, y + LINE / 2));
      pen.fillStyle = entry.color;
      pen.fill(sample);
      write(entry.label, x + indent, y + LINE / 2, column - indent - MARGIN / 2);
    } else if (entry) {
      pen.fillStyle = entry.color;
      pen.beginPath();
      pen.arc(x + 6, y + LINE / 2, entry.radius ?? 5, 0, 2 * Math.PI);
      pen.fill();
      write(entry.label, x + 20, y + LINE / 2, column - 20 - MARGIN / 2);
    }
    if (ramp) {
      const bottom = y + LINE / 2 + BAR;
      const gradient = (pen.fillStyle = pen.createLinearGradient(0, bottom, 0, bottom - BAR));
      ramp.stops.forEach((color, stop) => gradient.addColorStop(stop / (ramp.stops.length - 1), color));
      pen.fillRect(x, bottom - BAR, 12, BAR);
      for (const [share, text] of ramp.ticks) write(text, x + 20, bottom - share * BAR, column - 20);
    }
  }

  canvas.toBlob((blob) => download(blob, name));
}

/** The panels as they lie on the page, with their captions and annotations. `pictures` are their canvases. */
export function joined(grid, panels, pictures, page, style) {
  const scale = pictures[0].height / panels[0].stage.clientHeight;
  const origin = { left: grid.getBoundingClientRect().left, top: panels[0].element.getBoundingClientRect().top };
  const pixelsOf = (part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return [left - origin.left, top - origin.top, right - origin.left, bottom - origin.top].map((length) => Math.round(length * scale));
  };
  const [width, height] = [pixelsOf(grid)[2], pixelsOf(panels.at(-1).element)[3]];
  const canvas = element("canvas", { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: page });
  pen.fillRect(0, 0, width, height);
  panels.forEach(({ annotations, scene, stage }, n) => {
    const [left, top, right, bottom] = pixelsOf(stage.parentElement);
    const region = new Path2D();
    region.rect(left, top, right - left, bottom - top);
    pen.save();
    pen.clip(region);
    pen.setTransform(scale, 0, 0, scale, ...pixelsOf(stage).slice(0, 2));
    annotations.draw(pen, style, page, () => pen.drawImage(pictures[n], 0, 0, pictures[n].width / scale, pictures[n].height / scale));
    pen.restore();
    Object.assign(pen, { font: `600 ${13 * scale}px ${style.fontFamily}`, fillStyle: style.color, textAlign: "center" });
    if (scene.heading) pen.fillText(scene.heading, (left + right) / 2, top - 4 * scale, right - left);
  });
  pen.textBaseline = "middle";
  for (const words of grid.querySelectorAll(".motes-letter, .motes-row-title")) {
    const [left, top, right, bottom] = pixelsOf(words), { fontSize, fontWeight } = getComputedStyle(words), isUpright = words.matches(".motes-row-title");
    pen.font = `${fontWeight} ${parseFloat(fontSize) * scale}px ${style.fontFamily}`;
    pen.setTransform(new DOMMatrix().translate((left + right) / 2, (top + bottom) / 2).rotate(isUpright ? -90 : 0));
    pen.fillText(words.textContent, 0, 0, isUpright ? bottom - top : undefined);
  }
  return { canvas, scale };
}

/** Each heading, bar and entry with its place, in as many columns as `height` calls for. */
function layOut(keys, height, column) {
  const items = keys.flatMap((key) => [
    { heading: key.title },
    ...(key.kind === "ramp" ? [{ ramp: key }] : []),
    ...key.entries.map((entry) => ({ entry })),
  ]);
  let [x, y] = [0, 0];
  const heightOf = (item) => (item?.ramp ? BAR + LINE : LINE);
  return items.map((item, place) => {
    const tall = heightOf(item);
    const needed = "heading" in item ? tall + heightOf(items[place + 1]) : tall; // it stays with what it heads
    if (y > 0 && y + needed > height) [x, y] = [x + column, 0];
    y += tall;
    return { ...item, x, y: y - tall };
  });
}
