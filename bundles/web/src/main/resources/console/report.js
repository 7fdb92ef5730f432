import { CompletenessPage } from "./completeness/page.js";
import { LossesPage } from "./pages/losses.js";
import { QualityPage } from "./pages/quality.js";
import { showPages } from "./parts/frame.js";
import { QueriesPage } from "./queries/page.js";

/** @type {Weir.Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Weir.Source} */
const stored = {
  overview: async () => ({
    ...report.overview,
    catalog: report.overview.catalog.filter(({ name }) => report.overview.inputs.some((input) => input.name === name)),
  }),
  timeline: async (stream, cursor) =>
    cursor ? { ...report.timelines[stream], devices: null, outages: [] } : report.timelines[stream],
  quality: async (stream) => report.qualities[stream],
  dropped: async (kind, name) => (kind === "streams" ? report.dropped[name] : []),
  query: async (name) => report.queries[name],
  follow: async (name, take) => take(report.rows[name]),
};

document.title = `${report.title} · Weir`;
showPages(
  stored,
  {
    completeness: new CompletenessPage(stored),
    queries: new QueriesPage(stored, null),
    quality: new QualityPage(stored),
    dropped: new LossesPage(stored),
  },
  `Report of ${report.title}`,
);
