import { h, paint } from "../parts/dom.js";
import { counted, rounded } from "../parts/format.js";
import { table } from "../parts/widgets.js";

/** Rates are taken over about so many looks, since a window gives its rows in bursts. */
const LOOKS_KEPT = 10;

/** A query's steps, from the result down, with the rows that each has given and gives each second. */
export class Plan {
  /** @type {{time: number, rows: number[]}[]} */ looks = [];
  element = h("div", { class: "scroll plan" });

  /** @param {Weir.Detail} query */
  draw({ summary, steps }) {
    const now = { time: performance.now(), rows: steps.map((step) => step.rows) };
    this.looks = [...this.looks.filter((look) => look.rows.length === steps.length).slice(-LOOKS_KEPT), now];
    const [then] = this.looks;
    const hasRates = summary.state === "running" && now.time - then.time > 500;
    const rates = steps.map(({ rows }, index) =>
      hasRates ? rounded(Math.max(0, (1000 * (rows - then.rows[index])) / (now.time - then.time))) : "–",
    );
    paint(this.element, [steps, rates], () => [
      table(
        ["step", "bundle", ">rows given", ">each second"],
        steps.map((step, index) => [stepCell(step), step.bundle, counted(step.rows), rates[index]]),
      ),
    ]);
  }
}

/** @param {Weir.Step} step */
function stepCell({ depth, kind, details, repeated }) {
  const cell = h(
    "div",
    { class: "step" },
    h("b", {}, `${depth ? "↑ " : ""}${kind}`),
    h("code", {}, repeated ? "as above" : details),
  );
  cell.style.marginLeft = `${0.9 * Math.min(depth, 24)}em`;
  return cell;
}
