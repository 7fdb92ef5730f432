import { fill, h, paint } from "../parts/dom.js";
import { counted, percent, several, sized } from "../parts/format.js";
import { askForRefresh } from "../parts/frame.js";
import { emptyNote, figure, notice } from "../parts/widgets.js";
import { Editor } from "./editor.js";
import { Plan } from "./plan.js";
import { Results } from "./results.js";

const VIEW_ROWS = 1000;

/** @type {Record<string, string>} */
const STATE_SIGNS = { planned: "…", running: "▶", paused: "‖", suspended: "⚠", ended: "✓", stopped: "■", failed: "✕" };

/** @param {string} state */
const stateChip = (state) => h("span", { class: `chip ${state}` }, `${STATE_SIGNS[state]} ${state}`);

/**
 * The editor, the list of queries, and the results and the plan of the one that is chosen.
 * @implements {Weir.Page}
 */
export class QueriesPage {
  chosen = "";
  /** @type {Results | null} */ results = null;
  plan = new Plan();
  /** Those from the editor's last run that have neither a name nor a sink. The next run drops them. @type {string[]} */ trials =
    [];

  /**
   * @param {Weir.Source} source
   * @param {Weir.Controls | null} controls
   */
  constructor(source, controls) {
    this.source = source;
    this.controls = controls;
    this.title = controls ? "Queries" : "Results";
    this.editor = controls && new Editor(controls, (queries) => this.started(queries));
    this.list = h("aside", { class: "card list" });
    this.head = h("div");
    this.body = h("div");
    this.element = h(
      "section",
      { class: "split left" },
      this.list,
      h("div", { class: "stack" }, this.editor?.element, h("div", { class: "card" }, this.head, this.body)),
    );
  }

  /** @param {string[]} names */
  async started(names) {
    const { queries } = await this.source.overview();
    const bare = queries.filter((query) => !query.named && !query.sink).map((query) => query.name);
    for (const trial of this.trials) {
      if (names.length > 0 && bare.includes(trial) && !names.includes(trial)) await this.controls?.act(trial, "drop");
    }
    if (names.length > 0) this.trials = names.filter((name) => bare.includes(name));
    this.choose(names.at(-1) ?? this.chosen);
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = name;
    this.results?.close();
    this.results = null;
    askForRefresh();
  }

  /** @param {Weir.Overview} overview */
  async refresh({ queries, catalog, zone }) {
    if (!queries.some((query) => query.name === this.chosen)) {
      this.chosen = (queries.find((query) => query.state !== "stopped") ?? queries[0])?.name ?? "";
    }
    const stream = catalog.find((relation) => relation.kind === "stream")?.name;
    if (this.editor) this.editor.area.placeholder = stream ? `SELECT * FROM ${stream}` : "CREATE STREAM …;\nSELECT …";
    paint(this.list, [queries.map(({ name, state, rows }) => [name, state, rows]), this.chosen, catalog], () =>
      this.listOf(queries, catalog),
    );
    if (!this.chosen) {
      paint(this.head, null, () => [
        emptyNote(
          "No query yet",
          this.controls ? "Write one above, or put a script in the server's deploy folder." : "The script has none.",
        ),
      ]);
      this.results?.close();
      this.results = null;
      return fill(this.body);
    }
    const query = await this.source.query(this.chosen);
    if (query.summary.name === this.chosen) this.show(query, zone);
  }

  /**
   * @param {Weir.Detail} query
   * @param {string} zone
   */
  show(query, zone) {
    if (!this.results || this.results.isBroken || query.id !== this.results.query.id) {
      this.results?.close();
      this.results = new Results(this.source, query, zone);
      this.plan = new Plan();
      fill(this.body, this.results.element, h("h2", {}, "Plan"), this.plan.element);
    }
    paint(this.head, query.summary, () => this.headOf(query.summary));
    this.results.query = query;
    this.results.draw();
    this.plan.draw(query);
  }

  /**
   * @param {Weir.Query[]} queries
   * @param {Weir.Relation[]} catalog
   */
  listOf(queries, catalog) {
    const entryOf = (/** @type {Weir.Query} */ { name, state, rows, view }) =>
      h(
        "button",
        {
          "data-key": name,
          "aria-current": String(name === this.chosen),
          onclick: () => this.choose(name),
        },
        h("b", {}, name),
        stateChip(state),
        h("small", {}, several(rows, view ? "change" : "row")),
      );
    const entries = queries.filter((query) => !query.view).map(entryOf);
    const views = queries.filter((query) => query.view).map(entryOf);
    const relations = catalog.map(({ name, kind, transport }) =>
      h("p", {}, h("code", {}, name), h("small", {}, [kind, transport].filter(Boolean).join(", "))),
    );
    return [
      h("h2", {}, "Queries"),
      ...entries,
      entries.length === 0 && h("p", { class: "hint" }, "None"),
      views.length > 0 && h("h2", {}, "Materialized views"),
      ...views,
      h("h2", {}, "Catalog"),
      ...relations,
      relations.length === 0 && h("p", { class: "hint" }, "Empty"),
    ];
  }

  /** @param {string} name */
  viewActions(name) {
    const { editor, controls } = this;
    if (!editor || !controls) return [];
    const quoted = `"${name.replaceAll('"', '""')}"`;
    const select = () => {
      editor.area.value = `SELECT * FROM ${quoted} LIMIT ${VIEW_ROWS}`;
      return editor.run();
    };
    const drop = async () => {
      if (!confirm(`Drop ${name}, with all its rows?`)) return;
      const { problems = [] } = await controls.run(`DROP VIEW ${quoted}`);
      editor.mark(problems.map((problem) => ({ ...problem, file: "", line: 0, column: 0 })));
      askForRefresh();
    };
    return [
      h("button", { "data-key": "select", onclick: select }, "Select"),
      h("button", { "data-key": "drop", onclick: drop }, "Drop"),
    ];
  }

  /** @param {Weir.Query} query */
  headOf({ name, state, reason, live, load, stateBytes, backlogBytes, sink, view }) {
    const button = (/** @type {"pause" | "resume" | "drop"} */ action, /** @type {string} */ title) => {
      const onclick = async () => {
        if (action !== "drop" || !live || this.trials.includes(name) || confirm(`Drop ${name}, with its open windows?`))
          await this.controls?.act(name, action);
        askForRefresh();
      };
      return this.controls && h("button", { "data-key": action, onclick }, title);
    };
    const figures = [
      figure("rows in, each second", counted(load.rowsPerSecond)),
      figure("latency", `${counted(load.latencyMillis)} ms`),
      figure("state", sized(stateBytes)),
      figure("backlog", sized(backlogBytes)),
      load.shed > 0 && figure("delivered", percent(load.delivered)),
    ];
    const title = [h("h2", {}, name), stateChip(state), sink && h("span", { class: "hint" }, `into ${sink}`)];
    const actions = [
      state === "running" && button("pause", "Pause"),
      state === "paused" && button("resume", "Resume"),
      ...(view ? this.viewActions(name) : [button("drop", "Drop")]),
    ];
    return [
      h("div", { class: "tools bar" }, ...title, ...actions, live && h("div", { class: "figures" }, ...figures)),
      state === "failed" ? h("p", { class: "alarm" }, `✕ ${reason}`) : notice(reason),
    ];
  }
}
