import { h, paint } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** Each label has a sign as well as a colour. @type {Record<string, string>} */
export const SIGNS = { COMPLETE: "●", PARTIAL: "◐", UNKNOWN: "○" };

/** @param {string} label */
export const labelChip = (label) => h("span", { class: `chip ${label.toLowerCase()}` }, `${SIGNS[label]} ${label}`);

/**
 * @param {string} title
 * @param {...Child} advice
 */
export const emptyNote = (title, ...advice) => h("div", { class: "empty" }, h("h3", {}, title), h("p", {}, ...advice));

/** @param {string} text */
export const notice = (text) => text !== "" && h("p", { class: "notice" }, `⚠ ${text}`);

/**
 * @param {string} name
 * @param {Child} value
 */
export const figure = (name, value) => h("div", { class: "figure" }, h("b", {}, value), h("span", {}, name));

/**
 * @param {string[]} headings one that starts with > is set to the right, as are its cells
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const sides = headings.map((heading) => (heading.startsWith(">") ? "number" : ""));
  const head = headings.map((heading, column) => h("th", { class: sides[column] }, heading.replace(/^>/, "")));
  const body = rows.map((cells) =>
    h("tr", {}, ...cells.map((cell, column) => h("td", { class: sides[column] }, cell))),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, ...head)), h("tbody", {}, ...body));
}

/** A drop-down list whose choice lasts while its options change. */
export class Chooser {
  /**
   * @param {string} title
   * @param {() => unknown} onChoice
   */
  constructor(title, onChoice) {
    this.select = h("select", { onchange: onChoice });
    this.element = h("label", { hidden: true }, title, this.select);
  }

  /**
   * @param {string[]} options
   * @param {string} [preferred] what to take if the last choice is not among them
   */
  offer(options, preferred = options[0]) {
    const chosen = options.includes(this.value) && this.select.length > 0 ? this.value : preferred;
    paint(this.select, options, () =>
      options.map((option) => h("option", { value: option, selected: option === chosen }, option)),
    );
    this.element.hidden = options.length === 0;
    return this.value;
  }

  get value() {
    return this.select.value;
  }
}

/**
 * The streams that have a declaration of some kinds, live ones first.
 * @param {Weir.Overview} overview
 * @param {...string} kinds
 */
export function streamsWith(overview, ...kinds) {
  const rank = (/** @type {string} */ name) =>
    overview.inputs.filter((input) => input.name === name).reduce((_, input) => (input.live ? 2 : 1), 0);
  return overview.catalog
    .filter((relation) => relation.kind === "stream" && relation.declared.some((kind) => kinds.includes(kind)))
    .map((relation) => relation.name)
    .sort((one, other) => rank(other) - rank(one));
}
