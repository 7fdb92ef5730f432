import { Clock } from "../parts/clock.js";
import { h, paint } from "../parts/dom.js";
import { counted } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { Chooser, emptyNote, table } from "../parts/widgets.js";

/**
 * What each input has read and lost, the latest rows that it dropped, and the session's warnings.
 * @implements {Weir.Page}
 */
export class LossesPage {
  title = "Dropped rows";

  /** @param {Weir.Source} source */
  constructor(source) {
    this.source = source;
    this.chooser = new Chooser("The latest of", askForRefresh);
    this.inputs = h("div", { class: "card" });
    this.rows = h("div", { class: "scroll" });
    this.latest = h(
      "div",
      { class: "card", hidden: true },
      h("div", { class: "tools bar" }, h("h2", {}, "Dropped rows"), this.chooser.element),
      this.rows,
    );
    this.warnings = h("div", { class: "card" });
    this.element = h("section", { class: "stack" }, this.inputs, this.latest, this.warnings);
  }

  /** @param {Weir.Overview} overview */
  async refresh({ inputs, warnings, zone }) {
    paint(this.inputs, inputs, () => [
      h("h2", {}, "Inputs"),
      inputs.length
        ? table(["input", "status", ">read", "lost"], inputs.map(cellsOf))
        : emptyNote("Nothing has been read yet", "Inputs appear here when a query reads them."),
    ]);
    const clock = new Clock(zone, false);
    paint(this.warnings, warnings, () => [
      h("h2", {}, "Warnings"),
      warnings.length
        ? h(
            "div",
            { class: "scroll" },
            table(
              ["when", "what"],
              warnings
                .toReversed()
                .map(({ time, message }) => [clock.show(time - (time % 1000)), h("span", { class: "prose" }, message)]),
            ),
          )
        : h("p", { class: "calm" }, "✓ None."),
    ]);
    const chosen = this.chooser.offer(
      inputs.filter((input) => Object.keys(input.lost).length > 0).map((input) => input.name),
    );
    const rows = chosen ? await this.source.dropped(chosen) : [];
    this.latest.hidden = !chosen;
    paint(this.rows, rows, () => [
      table(
        ["reason", ">position", "why", "as it came"],
        rows
          .toReversed()
          .map((row) => [
            row.reason,
            row.position ? counted(row.position) : "",
            h("span", { class: "prose" }, row.detail),
            h("code", {}, row.raw),
          ]),
      ),
    ]);
  }
}

/** @param {Weir.Input} input */
function cellsOf({ name, live, trouble, read, lost }) {
  const losses = Object.entries(lost).map(([reason, count]) =>
    h("span", { class: "chip partial" }, `${counted(count)} ${reason}`),
  );
  const status = trouble
    ? h("span", { class: "chip failed" }, `✕ ${trouble}`)
    : h("span", {}, live ? "connected" : "finite");
  return [
    h("b", {}, name),
    status,
    counted(read),
    losses.length ? h("span", { class: "tools" }, ...losses) : h("span", { class: "calm" }, "✓ nothing"),
  ];
}
