// @ts-check
import { svg } from "./dom.js";
export class Annotations {
  constructor(panel) { this.panel = panel; this.behind = svg("svg"); this.inFront = svg("svg"); }
  update() {}
  draw(pen, style, page, picture) { picture(); }
  extent() { return [0, 0]; }
}
