import { svg } from "./dom.js";
import { rounded } from "./format.js";

const MARGIN = { left: 56, right: 16, top: 10, bottom: 24 };

/** The axes of a chart of values against time, and the way from both to pixels. */
export class Plot {
  /**
   * @param {import("./clock.js").Clock} clock
   * @param {Weir.Span} span
   * @param {number[]} values those that must fit
   * @param {{width: number, height: number, title: string}} frame
   */
  constructor(clock, span, values, { width, height, title }) {
    const least = values.reduce((one, other) => Math.min(one, other));
    const most = values.reduce((one, other) => Math.max(one, other));
    const rough = (most - least || Math.abs(most) || 1) / 4;
    const step =
      [1, 2, 2.5, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough) ??
      rough;
    const low = Math.floor(least / step) * step;
    const steps = Math.max(1, Math.ceil((most - low) / step - 1e-9));
    const across = width - MARGIN.left - MARGIN.right;
    this.bottom = height - MARGIN.bottom;
    this.top = MARGIN.top;
    this.x = (/** @type {number} */ time) => MARGIN.left + (across * (time - span.start)) / (span.end - span.start);
    this.y = (/** @type {number} */ value) => this.bottom - ((this.bottom - this.top) * (value - low)) / (steps * step);
    this.element = svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title });
    for (let line = 0; line <= steps; line++) {
      const y = this.y(low + line * step);
      this.add("line", { class: "grid", x1: MARGIN.left, x2: MARGIN.left + across, y1: y, y2: y });
      this.add("text", { x: MARGIN.left - 8, y: y + 4, "text-anchor": "end" }, rounded(low + line * step));
    }
    for (const mark of clock.marks(span, across / 90)) {
      this.add("text", { x: MARGIN.left + across * mark.share, y: height - 6, "text-anchor": "middle" }, mark.text);
    }
  }

  /** @param {Parameters<typeof svg>} shape */
  add(...shape) {
    return this.element.appendChild(svg(...shape));
  }
}
