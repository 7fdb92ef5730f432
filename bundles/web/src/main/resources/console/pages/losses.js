import { Clock } from "../parts/clock.js";
import { h, paint } from "../parts/dom.js";
import { counted } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { Chooser, emptyNote, table } from "../parts/widgets.js";

const QUERY = "query ";

/**
 * What each input has read and lost, what each query has set aside, the latest of those rows, and the session's warnings.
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
  async refresh({ inputs, queries, warnings, zone }) {
    const losing = queries.filter(hasLost).map(({ name, lost }) => ({ name, lost }));
    paint(this.inputs, [inputs, losing], () => [
      h("h2", {}, "Inputs"),
      inputs.length
        ? table(["input", "status", ">read", "lost"], inputs.map(cellsOf))
        : emptyNote("Nothing has been read yet", "Inputs appear here when a query reads them."),
      ...(losing.length
        ? [
            h("h2", {}, "Queries"),
            table(
              ["query", "set aside"],
              losing.map(({ name, lost }) => [h("b", {}, name), chipsOf(lost)]),
            ),
          ]
        : []),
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
    const chosen = this.chooser.offer([
      ...inputs.filter(hasLost).map((input) => input.name),
      ...losing.map((query) => QUERY + query.name),
    ]);
    const query = losing.find(({ name }) => QUERY + name === chosen);
    const rows = chosen ? await this.source.dropped(query ? "queries" : "streams", query?.name ?? chosen) : [];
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
  const status = trouble
    ? h("span", { class: "chip failed" }, `✕ ${trouble}`)
    : h("span", {}, live ? "connected" : "finite");
  return [h("b", {}, name), status, counted(read), chipsOf(lost)];
}

/** @param {{ lost: Record<string, number> }} loser */
function hasLost({ lost }) {
  return Object.keys(lost).length > 0;
}

/** @param {Record<string, number>} lost */
function chipsOf(lost) {
  const chips = Object.entries(lost).map(([reason, count]) =>
    h("span", { class: "chip partial" }, `${counted(count)} ${reason}`),
  );
  return chips.length ? h("span", { class: "tools" }, ...chips) : h("span", { class: "calm" }, "✓ nothing");
}
