import { Clock } from "../parts/clock.js";
import { h, paint } from "../parts/dom.js";
import { counted, several } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { Chooser, emptyNote, labelChip, table } from "../parts/widgets.js";
import { resultChart } from "./chart.js";
import { ResultRows } from "./rows.js";

const NUMBER_TYPES = ["double", "bigint", "decimal"];
const ROWS_AT_ONCE = 200;
const NONE = "(none)";
const ALL = "(all)";

/** One query's results as a chart and a table, both shaded by label and quality. */
export class Results {
  following = new AbortController();
  room = ROWS_AT_ONCE;
  isBroken = false;

  /**
   * @param {Weir.Source} source
   * @param {Weir.Detail} query
   * @param {string} zone
   */
  constructor(source, query, zone) {
    this.query = query;
    this.results = new ResultRows(query);
    this.zone = zone;
    const draw = () => this.draw();
    this.value = new Chooser("Chart", draw);
    this.group = new Chooser("by", draw);
    this.only = new Chooser("showing", draw);
    this.score = new Chooser("Shade by", draw);
    this.chart = h("div");
    this.table = h("div", { class: "scroll results" });
    this.foot = h("p", { class: "hint" });
    this.element = h(
      "div",
      {},
      h(
        "div",
        { class: "tools" },
        ...[this.value, this.group, this.only, this.score].map((chooser) => chooser.element),
      ),
      this.chart,
      this.table,
      this.foot,
    );
    const take = (/** @type {Weir.Rows} */ rows) => {
      this.results.take(rows);
      if (this.results.version === 1) askForRefresh();
    };
    source.follow(query.summary.name, take, this.following.signal).catch(() => {
      this.isBroken = true;
    });
  }

  close() {
    this.following.abort();
  }

  draw() {
    const { results } = this;
    const hasRows = results.rows.length > 0;
    const label = results.columns[results.label]?.name;
    const scores = results.scoreNames();
    const numbers = results.namesOf(...NUMBER_TYPES).filter((name) => hasRows && !/^window_/.test(name));
    const texts = results.namesOf("string").filter((name) => name !== label);
    this.value.offer(numbers, results.mostVaried(numbers.filter((name) => !scores.names.includes(name))));
    this.group.offer(numbers.length && texts.length ? [...texts, NONE] : []);
    this.score.offer(scores.names.length ? [...scores.names, NONE] : [], scores.likeliest ?? NONE);
    const group = results.placeOf(this.group.value);
    const members = group < 0 ? [] : [...new Set(results.rows.map((row) => String(row.values[group])))].sort();
    const only = this.only.offer(members.length > 1 ? [ALL, ...members.slice(0, 1000)] : []);
    const rows = results.rows.filter((row) => [ALL, "", String(row.values[group])].includes(only));
    const places = {
      group,
      label: results.label,
      score: results.placeOf(this.score.value),
      value: results.placeOf(this.value.value),
    };
    const shown = [results.version, places, only, this.chart.clientWidth, this.query.summary.state];
    paint(this.chart, shown, () => (numbers.length ? this.chartOf(rows, places) : []));
    paint(this.table, [shown, this.room], () => [hasRows ? this.tableOf(rows, places) : this.nothing()]);
    paint(this.foot, [shown, this.room], () => this.footOf(rows.length));
  }

  nothing() {
    const { state, live, view } = this.query.summary;
    if (view && this.results.missed > 0)
      return emptyNote("No changes since the server started", "The view has kept its rows. Select reads them.");
    if (this.results.missed > 0) return emptyNote("No rows since the server started");
    return live && state === "running"
      ? emptyNote("No rows yet", "A window gives its rows when the watermark reaches its end.")
      : emptyNote("No rows");
  }

  /**
   * @param {import("./rows.js").Result[]} rows
   * @param {Record<string, number>} places
   */
  chartOf(rows, places) {
    const [stamp] = this.results.namesOf("timestamp");
    const timePlace = this.results.placeOf(stamp ?? "window_start");
    const points = rows.map(({ time, values }) => ({
      time: timePlace < 0 ? time : Number(stamp ? Date.parse(String(values[timePlace])) : values[timePlace]),
      value: Number(values[places.value] ?? Number.NaN),
      series: places.group < 0 ? "" : String(values[places.group]),
      label: places.label < 0 ? "" : String(values[places.label] ?? "UNKNOWN"),
      score: Number(values[places.score] ?? 1),
    }));
    const timed = points.filter((point) => Math.abs(point.time) < 8e15).sort((one, other) => one.time - other.time);
    if (timed.length < 2 || timed[0].time === timed[timed.length - 1].time) return [];
    const ticks = !stamp && timed[timed.length - 1].time < 1e11;
    return resultChart(timed, new Clock(this.zone, ticks), this.chart.clientWidth, `${this.value.value} over time`);
  }

  /**
   * @param {import("./rows.js").Result[]} all
   * @param {Record<string, number>} places
   */
  tableOf(all, places) {
    const { columns } = this.results;
    const rows = this.query.summary.live ? all.slice(-this.room).reverse() : all.slice(0, this.room);
    const cellOf = (/** @type {Weir.Value} */ value, /** @type {number} */ column) => {
      if (value === null) return h("span", { class: "hint" }, "NULL");
      if (column === places.label) return labelChip(String(value));
      return column === places.score ? meterOf(Number(value)) : String(value);
    };
    const headings = columns.map(({ name, type }) => (NUMBER_TYPES.includes(type) ? `>${name}` : ` ${name}`));
    const marks = rows.some((row) => row.revised);
    const element = table(
      marks ? [...headings, " "] : headings,
      rows.map((row) => [...row.values.map(cellOf), ...(marks ? [revisionOf(row)] : [])]),
    );
    for (const [index, { values, revised }] of rows.entries()) {
      element.tBodies[0].rows[index].className = [
        String(values[places.label] ?? "").toLowerCase(),
        Number(values[places.score] ?? 1) < 1 ? "flawed" : "",
        revised ? "revised" : "",
      ].join(" ");
    }
    return element;
  }

  /** @param {number} count */
  footOf(count) {
    const onclick = () => {
      this.room += 5 * ROWS_AT_ONCE;
      this.draw();
    };
    const { missed } = this.results;
    return [
      count > 0 &&
        `${count > this.room ? `${counted(this.room)} of ` : ""}${several(count, "row")}${this.query.summary.live ? ", newest first" : ""}. `,
      missed > 0 &&
        `${several(missed, "earlier row")} not kept here; ${this.query.summary.view ? "Select reads all that stand" : "a sink gets them all"}. `,
      count > this.room && h("button", { "data-key": "more", onclick }, "Show more"),
    ];
  }
}

/** @param {import("./rows.js").Result} result */
function revisionOf({ revised, formerLabel }) {
  return revised && h("span", { class: "chip revision" }, formerLabel ? `↻ revised, was ${formerLabel}` : "↻ revised");
}

/** @param {number} score */
function meterOf(score) {
  const bar = h("i");
  bar.style.width = `${100 * score}%`;
  return h(
    "span",
    { class: score < 1 ? "score low" : "score" },
    `${score < 1 ? "✕ " : ""}${score}`,
    h("span", {}, bar),
  );
}
