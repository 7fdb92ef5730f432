import { fill, h, placed } from "../parts/dom.js";
import { percent } from "../parts/format.js";
import { SIGNS } from "../parts/widgets.js";
import { labelOf } from "./roster.js";

const SHORTEST_DRAG = 6;

/** One node against time. Dragging across it chooses a span. */
export class Strip {
  /** @type {import("./roster.js").Cell[]} */ cells = [];
  /** @type {number[]} */ edges = [];
  /** @type {import("../parts/clock.js").Clock | null} */ clock = null;
  /** @type {number | null} */ dragFrom = null;

  /** @param {(span: Weir.Span) => void} zoom */
  constructor(zoom) {
    this.runs = h("div");
    this.band = h("div", { class: "band", hidden: true });
    this.tip = h("div", { class: "tip" });
    this.element = h("div", { class: "strip" }, this.runs, this.band, this.tip);
    this.element.onpointerdown = (event) => {
      this.dragFrom = this.shareAt(event);
      this.element.setPointerCapture(event.pointerId);
    };
    this.element.onpointermove = (event) => this.point(this.shareAt(event));
    this.element.onpointerup = (event) => {
      const [from, to] = [this.dragFrom ?? this.shareAt(event), this.shareAt(event)].sort((one, other) => one - other);
      this.dragFrom = null;
      this.band.hidden = true;
      if ((to - from) * this.element.clientWidth > SHORTEST_DRAG)
        zoom({ start: Math.floor(this.timeAt(from)), end: Math.ceil(this.timeAt(to)) });
    };
  }

  /**
   * Neighbours with one label become one element, so that a sound fleet costs few.
   * @param {import("./roster.js").Cell[]} cells
   * @param {number[]} edges
   * @param {import("../parts/clock.js").Clock} clock
   */
  draw(cells, edges, clock) {
    Object.assign(this, { cells, edges, clock });
    const shareOf = (/** @type {number} */ edge) => (edges[edge] - edges[0]) / (edges[cells.length] - edges[0]);
    const labels = cells.map(labelOf);
    const runs = [];
    for (let from = 0, to = 1; to <= cells.length; to++) {
      if (labels[to] !== labels[from]) {
        if (labels[from])
          runs.push(placed(h("i", { class: `run ${labels[from].toLowerCase()}` }), shareOf(from), shareOf(to)));
        from = to;
      }
    }
    fill(this.runs, ...runs);
  }

  /** @param {number} share */
  point(share) {
    if (this.dragFrom !== null) {
      placed(this.band, Math.min(share, this.dragFrom), Math.max(share, this.dragFrom)).hidden = false;
    }
    const place = Math.min(
      this.cells.length - 1,
      this.edges.findLastIndex((edge) => edge <= this.timeAt(share)),
    );
    const cell = this.cells[place];
    const label = labelOf(cell);
    const verdict = label
      ? `${SIGNS[label]} ${label}, ${percent(1 - cell.unproved / cell.expected)} vouched for`
      : "not in service";
    this.tip.textContent = `${this.clock?.show(this.edges[place])} + ${this.clock?.lasting(this.edges[place + 1] - this.edges[place])}: ${verdict}`;
    this.tip.style.left = `${100 * share}%`;
    this.tip.style.translate = `${-100 * share}% 0`;
  }

  /** @param {PointerEvent} event */
  shareAt(event) {
    const box = this.element.getBoundingClientRect();
    return Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
  }

  /** @param {number} share */
  timeAt(share) {
    return this.edges[0] + share * (this.edges[this.cells.length] - this.edges[0]);
  }
}
