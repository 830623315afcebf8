// Making elements. A string is always text here, and never markup.

/** `element("div.name", properties, ...children)`. A property with a hyphen is an attribute. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "style") Object.assign(made.style, value);
    else if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** A line drawing, from a path on a square of 16. */
export function icon(path) {
  return svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: path }));
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function decode(png) {
  return createImageBitmap(new Blob([png], { type: "image/png" }), { colorSpaceConversion: "none" });
}

/** Put a picture on a canvas, with each of its pixels as a square of `block`. */
export function show(canvas, picture, [width, height] = [picture.width, picture.height], block = 1) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.globalCompositeOperation = "copy";
  context.imageSmoothingEnabled = false;
  context.drawImage(picture, 0, 0, picture.width * block, picture.height * block);
}
