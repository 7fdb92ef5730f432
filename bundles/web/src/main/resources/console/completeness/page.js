import { Clock } from "../parts/clock.js";
import { h, paint, placed } from "../parts/dom.js";
import { counted, percent, several } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { Chooser, emptyNote, figure, notice, SIGNS, streamsWith } from "../parts/widgets.js";
import { Roster } from "./roster.js";
import { Tree } from "./tree.js";

const MOST_CELLS = 200;
const MOST_OUTAGES = 40;

/** @type {Record<string, number>} */
const RANGES = { all: Infinity, "last day": 864e5, "last hour": 36e5, "last 10 minutes": 6e5, "last 2 minutes": 12e4 };

const LEGEND = [
  ["COMPLETE", "all devices vouched for"],
  ["PARTIAL", "some"],
  ["UNKNOWN", "none"],
];

/**
 * The roster as a tree against time, and the outages under the node that is chosen.
 * @implements {Weir.Page}
 */
export class CompletenessPage {
  title = "Completeness";
  roster = new Roster("");
  clock = new Clock("UTC", false);
  /** @type {Weir.Span | null} */ zoomed = null;

  /** @param {Weir.Source} source */
  constructor(source) {
    this.source = source;
    const draw = () => this.draw();
    this.streams = new Chooser("Stream", askForRefresh);
    this.ranges = new Chooser("Time", () => this.zoom(null));
    this.search = h("input", {
      type: "search",
      placeholder: "Find a device",
      "aria-label": "Find a device",
      oninput: draw,
    });
    this.onlyGaps = h("input", { type: "checkbox", onchange: draw });
    this.back = h("button", { onclick: () => this.zoom(null) }, "Zoom out");
    this.tree = this.newTree();
    this.figures = h("div", { class: "figures" });
    this.notes = h("div");
    this.axis = h("div", { class: "axis" });
    this.outages = h("aside", { class: "card outages" });
    const keys = LEGEND.map(([label, meaning]) =>
      h("span", {}, h("i", { class: `run ${label.toLowerCase()}` }), h("b", {}, label), meaning),
    );
    const legend = h(
      "div",
      { class: "legend" },
      ...keys,
      h("span", {}, h("i", { class: "run" }), "not in service"),
      h("span", { class: "hint" }, "Drag to zoom"),
    );
    this.body = h(
      "div",
      { class: "split", hidden: true },
      h("div", { class: "card" }, legend, this.axis, this.tree.element),
      this.outages,
    );
    this.tools = h(
      "div",
      { class: "tools" },
      this.ranges.element,
      this.search,
      h("label", {}, this.onlyGaps, "Only with outages"),
      this.back,
    );
    this.element = h(
      "section",
      {},
      h("div", { class: "tools bar" }, this.streams.element, this.tools, this.figures),
      this.notes,
      this.body,
    );
  }

  newTree() {
    return new Tree(
      () => this.draw(),
      (span) => this.zoom(span),
    );
  }

  /** @param {Weir.Overview} overview */
  async refresh(overview) {
    const stream = this.streams.offer(streamsWith(overview, "hierarchy", "completeness"));
    if (stream !== this.roster.stream) {
      const old = this.tree.element;
      Object.assign(this, { roster: new Roster(stream), tree: this.newTree(), zoomed: null });
      old.replaceWith(this.tree.element);
    }
    const news = stream ? await this.source.timeline(stream, this.roster.cursor) : null;
    if (news) {
      this.roster.update(news);
      this.clock = new Clock(overview.zone, news.state.ticks);
      this.ranges.offer(news.state.ticks ? [] : Object.keys(RANGES), news.state.live ? "last 10 minutes" : "all");
    }
    const lacksEvidence = streamsWith(overview, "completeness").every((name) => name !== stream);
    paint(this.notes, [news?.state, news?.strangers, news?.shortened, !news?.span, lacksEvidence], () =>
      notesOn(news, lacksEvidence),
    );
    this.draw();
  }

  /** @param {Weir.Span | null} span */
  zoom(span) {
    this.zoomed = span;
    this.draw();
  }

  /** What shows, which never passes what is known. */
  span() {
    const known = this.roster.span;
    if (!known) return null;
    const wanted = this.zoomed ?? { start: known.end - (RANGES[this.ranges.value] ?? Infinity), end: known.end };
    const span = { start: Math.max(known.start, wanted.start), end: Math.min(known.end, wanted.end) };
    return span.start < span.end ? span : known;
  }

  draw() {
    const span = this.span();
    this.body.hidden = this.tools.hidden = this.figures.hidden = !span;
    this.back.hidden = !this.zoomed;
    if (!span) return;
    const { roster, clock } = this;
    const inner = clock.divide(span, Math.min(MOST_CELLS, this.axis.clientWidth / 5)).times;
    const edges = [...new Set([span.start, ...inner, span.end])];
    const outages = roster.outagesIn(roster.root, span);
    this.tree.draw(roster, edges, clock, this.filter(outages), this.search.value !== "");
    const marks = clock.marks(span, this.axis.clientWidth / 110);
    paint(this.axis, marks, () => [
      h("div", {}, ...marks.map((mark) => placed(h("span", {}, mark.text), mark.share, 1))),
    ]);
    const [whole] = roster.cells(roster.root, [span.start, span.end]);
    const figures = [
      ["vouched for", whole.expected ? percent(1 - whole.unproved / whole.expected) : "–"],
      ["devices", counted(roster.devices.length)],
      ["outages", counted(outages.length)],
      ["still out", counted(outages.filter((outage) => outage.until === null).length)],
    ];
    paint(this.figures, figures, () => figures.map(([name, value]) => figure(name, value)));
    this.drawOutages(this.tree.chosen ?? roster.root, span);
  }

  /**
   * @param {Weir.Outage[]} outages
   * @returns {(branch: import("./roster.js").Branch) => boolean}
   */
  filter(outages) {
    const word = this.search.value.trim().toLowerCase();
    const troubled = new Set(outages.map((outage) => outage.device));
    const fits = this.roster.devices.map(
      ({ path, titles }, device) =>
        (!this.onlyGaps.checked || troubled.has(device)) &&
        (!word || [...path, ...titles].some((name) => name.toLowerCase().includes(word))),
    );
    return (branch) => branch.devices.some((device) => fits[device]);
  }

  /**
   * Those that last come first, and then the longest.
   * @param {import("./roster.js").Branch} branch
   * @param {Weir.Span} span
   */
  drawOutages(branch, span) {
    const now = this.roster.span?.end ?? span.end;
    const length = (/** @type {Weir.Outage} */ outage) => (outage.until ?? now) - outage.since;
    const all = this.roster
      .outagesIn(branch, span)
      .sort((one, other) => Number(other.until === null) - Number(one.until === null) || length(other) - length(one));
    const shown = all.slice(0, MOST_OUTAGES);
    paint(this.outages, [branch.key, shown, shown.map(length), all.length, span], () => [
      h("h2", {}, `Outages of ${branch.title || branch.name}`),
      h(
        "p",
        { class: "hint" },
        `${this.clock.lasting(span.end - span.start)} from ${this.clock.show(span.start)}`,
        !this.clock.ticks && `, ${this.clock.zone}`,
      ),
      all.length === 0 && h("p", { class: "calm" }, `${SIGNS.COMPLETE} None in this time.`),
      ...shown.map((outage) => this.entryFor(outage, length(outage))),
      all.length > shown.length &&
        h("p", { class: "hint" }, `${counted(all.length - shown.length)} more. Choose a node or zoom in to see them.`),
    ]);
  }

  /**
   * @param {Weir.Outage} outage
   * @param {number} length
   */
  entryFor(outage, length) {
    const leaf = this.roster.leaves[outage.device];
    const { path, titles } = this.roster.devices[outage.device];
    const show = () => {
      this.search.value = "";
      this.tree.reveal(leaf);
      this.zoom(outage.until === null ? this.zoomed : { start: outage.since - length, end: outage.until + length });
      this.tree.lines.get(leaf.key)?.element.scrollIntoView({ block: "nearest" });
    };
    return h(
      "button",
      { class: "outage", "data-key": `${outage.device} ${outage.since}`, onclick: show },
      h("b", {}, path.map((name, level) => titles[level] || name).join(" › ") || leaf.name),
      h(
        "span",
        { class: outage.until === null ? "chip unknown" : "chip" },
        outage.until === null ? `still out, ${this.clock.lasting(length)}` : this.clock.lasting(length),
      ),
      h("small", {}, `from ${this.clock.show(outage.since)} · ${outage.reason}`),
    );
  }
}

/**
 * @param {Weir.Timeline | null} news
 * @param {boolean} lacksEvidence
 */
function notesOn(news, lacksEvidence) {
  if (!news) {
    return [
      emptyNote(
        "No stream has a roster yet",
        "Declare who should report with ",
        h("code", {}, "CREATE HIERARCHY"),
        ", and how to tell that they did with ",
        h("code", {}, "CREATE COMPLETENESS"),
        ". The command ",
        h("code", {}, "weir init FILE"),
        " drafts both from sample data.",
      ),
    ];
  }
  const { state, strangers } = news;
  const waiting = state.live
    ? ["Waiting for rows", "The picture begins once the watermark has passed the first row."]
    : ["Reading the stream", "The picture comes when it has been read."];
  const [title, advice] = state.reading ? waiting : ["Nothing to show", state.trouble ? "" : "The stream has no rows."];
  return [
    notice(state.trouble && `This stream is not being watched: ${state.trouble}.`),
    notice(
      lacksEvidence
        ? "This stream has no evidence, so nothing vouches for it. Declare some with CREATE COMPLETENESS."
        : "",
    ),
    notice(
      strangers.count
        ? `${several(strangers.count, "device")} sent rows while not in the roster, or out of service: ${strangers.first.slice(0, 8).join(", ")}. They are not in this picture, and no result that they touch is COMPLETE.`
        : "",
    ),
    notice(news.shortened ? "There were too many outages to keep, so the picture begins later than the stream." : ""),
    !news.span && emptyNote(title, advice),
  ];
}
