import { Clock } from "../parts/clock.js";
import { h, paint, svg } from "../parts/dom.js";
import { counted, percent, rounded, several } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { Plot } from "../parts/plot.js";
import { Chooser, emptyNote, notice, streamsWith, table } from "../parts/widgets.js";

const MOST_FINDINGS = 100;

/** @param {Weir.Bucket[]} buckets */
function totalOf(buckets) {
  const sum = (/** @type {(bucket: Weir.Bucket) => number} */ part) =>
    buckets.reduce((total, bucket) => total + part(bucket), 0);
  const rows = sum((bucket) => bucket.rows);
  return { rows, below: sum((bucket) => bucket.below), mean: sum((bucket) => bucket.mean * bucket.rows) / rows };
}

/**
 * A stream's metrics over time, down to the rule that marked a row down.
 * @implements {Weir.Page}
 */
export class QualityPage {
  title = "Quality";
  metric = "";
  /** A time within the bucket that is chosen. @type {number | null} */ time = null;

  /** @param {Weir.Source} source */
  constructor(source) {
    this.source = source;
    this.streams = new Chooser("Stream", () => this.choose("", null));
    this.notes = h("div");
    this.list = h("aside", { class: "card list" });
    this.chart = h("div");
    this.reasons = h("div");
    this.body = h(
      "div",
      { class: "split left", hidden: true },
      this.list,
      h("div", { class: "card" }, this.chart, this.reasons),
    );
    this.element = h("section", {}, h("div", { class: "tools bar" }, this.streams.element), this.notes, this.body);
  }

  /**
   * @param {string} metric
   * @param {number | null} time
   */
  choose(metric, time) {
    Object.assign(this, { metric, time });
    askForRefresh();
  }

  /** @param {Weir.Overview} overview */
  async refresh(overview) {
    const stream = this.streams.offer(streamsWith(overview, "quality"));
    const news = stream ? await this.source.quality(stream, this.metric) : null;
    const metrics = news?.metrics.filter((metric) => metric.buckets.length > 0) ?? [];
    this.body.hidden = metrics.length === 0;
    paint(this.notes, [news?.state, metrics.length], () => [
      !news &&
        emptyNote(
          "No stream has metrics yet",
          "Declare an ontology with ",
          h("code", {}, "CREATE QUALITY"),
          ". The command ",
          h("code", {}, "weir init FILE"),
          " drafts one from sample data.",
        ),
      notice(news?.state.trouble ? `This stream is not being watched: ${news.state.trouble}.` : ""),
      news && metrics.length === 0 && emptyNote(news.state.reading ? "Waiting for rows" : "No row has a value"),
    ]);
    if (!news || metrics.length === 0) return;
    const metric = metrics.find(({ name }) => name === this.metric);
    if (!metric) {
      const marked = (/** @type {Weir.Metric} */ each) => (each.score ? totalOf(each.buckets).below : -1);
      return this.choose(metrics.reduce((worst, each) => (marked(each) >= marked(worst) ? each : worst)).name, null);
    }
    const clock = new Clock(overview.zone, news.state.ticks);
    const chosen = metric.buckets.find(
      ({ start }) => this.time !== null && start <= this.time && this.time < start + metric.width,
    );
    paint(this.list, [metrics.map((each) => [each.name, totalOf(each.buckets)]), metric.name], () => [
      h("h2", {}, "Metrics"),
      ...metrics.map((each) => this.entryFor(each)),
    ]);
    paint(this.chart, [metric, chosen, this.chart.clientWidth], () => this.chartOf(metric, chosen, clock));
    paint(this.reasons, [metric.name, chosen ?? metric.buckets], () =>
      metric.score ? this.reasonsOf(metric, chosen, clock) : [],
    );
  }

  /** @param {Weir.Metric} metric */
  entryFor({ name, score, buckets }) {
    const { rows, below, mean } = totalOf(buckets);
    const verdict =
      below > 0
        ? h("span", { class: "chip partial" }, `✕ ${percent(below / rows)}`)
        : h("span", { class: "chip complete" }, "✓ none");
    const choose = () => this.choose(name, null);
    const traits = {
      "data-key": name,
      "aria-current": String(name === this.metric),

      onclick: choose,
    };
    return h(
      "button",
      traits,
      h("b", {}, name),
      score && verdict,
      h("small", {}, score ? `${counted(below)} of ${counted(rows)} marked down` : `mean ${rounded(mean)}`),
    );
  }

  /**
   * @param {Weir.Metric} metric
   * @param {Weir.Bucket | undefined} chosen
   * @param {Clock} clock
   */
  chartOf({ name, score, width, buckets }, chosen, clock) {
    const span = { start: buckets[0].start, end: buckets[buckets.length - 1].start + width };
    const means = buckets.map((bucket) => bucket.mean);
    const least = Math.min(...means);
    const plot = new Plot(clock, span, score ? [...means, 1, least < 1 ? least : 0] : means, {
      width: this.chart.clientWidth,
      height: 240,
      title: `${name} over time`,
    });
    for (const bucket of buckets) {
      const [left, right, y] = [plot.x(bucket.start), plot.x(bucket.start + width), plot.y(bucket.mean)];
      const told = `${clock.show(bucket.start)}: mean ${rounded(bucket.mean)} of ${several(bucket.rows, "row")}${score ? `, ${counted(bucket.below)} marked down` : ""}`;
      const column = plot.add(
        "g",
        { class: bucket === chosen ? "bucket chosen" : "bucket" },
        svg("title", {}, told),
        svg("rect", { class: "reach", x: left, width: right - left, y: plot.top, height: plot.bottom - plot.top }),
        score &&
          bucket.below > 0 &&
          svg("rect", {
            class: "loss",
            x: left,
            width: Math.max(1, right - left - 1),
            y: plot.y(1),
            height: Math.max(3, y - plot.y(1)),
          }),
        svg("line", { x1: left, x2: right, y1: y, y2: y }),
      );
      column.addEventListener("click", () => this.choose(name, bucket === chosen ? null : bucket.start));
    }
    const hint = `The mean in each ${clock.lasting(width)}. ${score ? "1 is good; a bar shows what falls short. Click one for its rows." : "It is a measure with a unit, and marks no row down."}`;
    return [h("h2", {}, name), h("p", { class: "hint" }, hint), plot.element];
  }

  /**
   * @param {Weir.Metric} metric
   * @param {Weir.Bucket | undefined} chosen
   * @param {Clock} clock
   */
  reasonsOf(metric, chosen, clock) {
    const buckets = chosen ? [chosen] : metric.buckets;
    const counts = [
      ...Map.groupBy(
        buckets.flatMap((bucket) => Object.entries(bucket.rules)),
        ([rule]) => rule,
      ),
    ];
    const rules = counts
      .map(([rule, each]) => ({ rule, rows: each.reduce((sum, [, rows]) => sum + rows, 0) }))
      .sort((one, other) => other.rows - one.rows);
    const findings = buckets
      .flatMap((bucket) => bucket.findings)
      .sort((one, other) => other.time - one.time)
      .slice(0, MOST_FINDINGS);
    const title = h("h2", {}, chosen ? `What fired from ${clock.show(chosen.start)}` : "What fired");
    const all =
      chosen && h("button", { "data-key": "all", onclick: () => this.choose(metric.name, null) }, "All times");
    if (rules.length === 0)
      return [h("div", { class: "tools bar" }, title, all), h("p", { class: "calm" }, "✓ No row was marked down.")];
    return [
      h("div", { class: "tools bar" }, title, all),
      h(
        "div",
        { class: "tools rules" },
        ...rules.map(({ rule, rows }) => h("span", { class: "chip partial" }, `${rule}: ${several(rows, "row")}`)),
      ),
      h(
        "div",
        { class: "scroll" },
        table(
          ["time", "device", ">value", "reason"],
          findings.map((each) => [clock.show(each.time), each.device, rounded(each.value), h("code", {}, each.reason)]),
        ),
      ),
      h("p", { class: "hint" }, "A few of the worst rows of each bar."),
    ];
  }
}
