import { h, paint } from "../parts/dom.js";
import { askForRefresh } from "../parts/frame.js";
import { Chooser, emptyNote, table } from "../parts/widgets.js";

const EVERY_KIND = "all";

/**
 * The plug-ins on offer, with their parameters.
 * @implements {Weir.Page}
 */
export class PluginsPage {
  title = "Plug-ins";

  /** @param {Weir.Controls} controls */
  constructor(controls) {
    this.controls = controls;
    this.kinds = new Chooser("Kind", askForRefresh);
    this.search = h("input", {
      type: "search",
      placeholder: "Find a plug-in",
      "aria-label": "Find a plug-in",
      oninput: askForRefresh,
    });
    this.list = h("div", { class: "card" });
    this.element = h("section", {}, h("div", { class: "tools bar" }, this.kinds.element, this.search), this.list);
  }

  async refresh() {
    const all = await this.controls.plugins();
    const kind = this.kinds.offer([EVERY_KIND, ...new Set(all.map((plugin) => plugin.kind))]);
    const word = this.search.value.trim().toLowerCase();
    const shown = all.filter(
      (plugin) =>
        [EVERY_KIND, plugin.kind].includes(kind) &&
        `${plugin.name} ${plugin.bundle} ${plugin.help}`.toLowerCase().includes(word),
    );
    paint(this.list, shown, () => [
      shown.length
        ? table(["kind", "name", "bundle", "what it does"], shown.map(pluginCells))
        : emptyNote("No plug-in fits"),
    ]);
  }
}

/** @param {Weir.Plugin} plugin */
function pluginCells({ kind, name, bundle, outranked, help, parameters }) {
  const each = parameters.map((parameter) =>
    h(
      "p",
      {},
      h("code", {}, parameter.name),
      ` ${parameter.help}`,
      parameter.required ? " (required)" : parameter.fallback && ` (${parameter.fallback})`,
    ),
  );
  return [
    kind,
    h("b", {}, name),
    `${bundle}${outranked ? " (outranked)" : ""}`,
    each.length
      ? h("details", { class: "prose" }, h("summary", {}, help), ...each)
      : h("span", { class: "prose" }, help),
  ];
}
