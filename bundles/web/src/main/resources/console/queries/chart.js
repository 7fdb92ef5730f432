import { h, svg } from "../parts/dom.js";
import { Plot } from "../parts/plot.js";
import { emptyNote, SIGNS } from "../parts/widgets.js";

const MOST_SERIES = 6;
const MOST_POINTS = 150;

/** @typedef {{time: number, value: number, series: string, label: string, score: number}} Point */

/**
 * A line for each series. A point's shape says its label, and a cross that its quality is below 1.
 * @param {Point[]} points
 * @param {import("../parts/clock.js").Clock} clock
 * @param {number} width
 * @param {string} title
 */
export function resultChart(points, clock, width, title) {
  const all = [...Map.groupBy(points, (point) => point.series)];
  const lines = all.slice(0, MOST_SERIES).map(([name, own]) => ({ name, points: own.slice(-MOST_POINTS) }));
  const shown = lines.flatMap((line) => line.points);
  const values = shown.map((point) => point.value).filter(Number.isFinite);
  if (values.length === 0)
    return [emptyNote("Nothing to draw", "The chart needs a column of numbers, and rows with a time.")];
  const [start, end] = [Math.min(...shown.map((point) => point.time)), Math.max(...shown.map((point) => point.time))];
  const room = Math.max(1, Math.round((end - start) / 50));
  const plot = new Plot(clock, { start: start - room, end: end + room }, values, { width, height: 260, title });
  for (const [number, line] of lines.entries()) {
    const group = plot.add("g", { class: `series s${number}` });
    for (const [index, point] of line.points.entries()) {
      const before = line.points[index - 1];
      if (Number.isFinite(before?.value + point.value)) {
        const isSure = [before, point].every(({ label }) => label === "COMPLETE" || label === "");
        group.prepend(
          svg("line", {
            class: isSure ? "" : "unsure",
            x1: plot.x(before.time),
            y1: plot.y(before.value),
            x2: plot.x(point.time),
            y2: plot.y(point.value),
          }),
        );
      }
      group.append(markFor(point, plot, clock));
    }
  }
  const names = lines
    .filter((line) => line.name)
    .map((line, number) => h("span", { class: `series s${number}` }, `━ ${line.name}`));
  const signs = shown.some((point) => point.label)
    ? Object.entries(SIGNS).map(([label, sign]) => h("span", {}, `${sign} ${label}`))
    : [];
  const others =
    all.length > lines.length &&
    h("span", { class: "hint" }, `and ${all.length - lines.length} more: choose one above`);
  const flaw = shown.some((point) => point.score < 1) && h("span", {}, "✕ quality below 1");
  return [
    h("div", { class: "legend signs" }, ...signs, flaw),
    plot.element,
    h("div", { class: "legend" }, ...names, others),
  ];
}

/**
 * A result with no value sits on the axis, since an UNKNOWN one must not go unseen.
 * @param {Point} point
 * @param {Plot} plot
 * @param {import("../parts/clock.js").Clock} clock
 */
function markFor({ time, value, series, label, score }, plot, clock) {
  const hasValue = Number.isFinite(value);
  const told = [series, clock.show(time), hasValue ? value : "NULL", label, score < 1 && `quality ${score}`].filter(
    (part) => part || part === 0,
  );
  return svg(
    "g",
    {
      class: `mark ${label.toLowerCase()}`,
      transform: `translate(${plot.x(time)} ${hasValue ? plot.y(value) : plot.bottom})`,
    },
    svg("title", {}, told.join(" · ")),
    svg("circle", { r: label === "PARTIAL" || label === "UNKNOWN" ? 5 : 3 }),
    label === "PARTIAL" && svg("path", { class: "half", d: "M0-5A5 5 0 0 0 0 5z" }),
    score < 1 && svg("path", { class: "flaw", d: "M-3-15l6 6m0-6l-6 6", opacity: 1 - 0.6 * score }),
  );
}
