const MOST_KEPT = 10_000;
const SCORE_NAME = /qual|trust|sound|confid|valid|genuine|plausib|believ|score|\bok\b|in_?range/i;

/**
 * @typedef {object} Result
 * @property {number} time
 * @property {Weir.Value[]} values
 * @property {boolean} [revised] whether it has replaced another
 * @property {Weir.Value} [formerLabel] the last label other than its own that those before it had
 * @property {boolean} [retracted]
 */

/** The results of a query that stand, as far as they have come, and what their columns seem to be. */
export class ResultRows {
  /** @type {Result[]} */ rows = [];
  /** The same, with those that were just retracted still in their places. @type {Result[]} */ places = [];
  /** Those of them that are retracted, by their keys. @type {Map<string, Result>} */ vacant = new Map();
  /** How many the query has given that are not among them. */ missed = 0;
  version = 0;

  /** @param {Weir.Detail} query */
  constructor({ columns, label, revises, key }) {
    /** The place of COMPLETENESS() among the values, or -1. */
    this.label = label === null ? -1 : label - Number(revises);
    this.revises = revises;
    this.key = key?.map((place) => place - 1);
    this.columns = columns.slice(revises ? 1 : 0);
  }

  /** @param {Weir.Rows} news */
  take({ skipped, times, rows }) {
    // A retraction may have been skipped, so what came before a break cannot be shown as standing.
    this.missed += skipped + (skipped > 0 ? this.rows.length : 0);
    if (skipped > 0) {
      this.places = [];
      this.vacant.clear();
    }
    const overdue = new Set(this.vacant.values());
    for (const [index, row] of rows.entries()) {
      const result = { time: Number(times[index]), values: this.revises ? row.slice(1) : row };
      if (this.revises && row[0] === "retract") this.retract(result, overdue);
      else this.insert(result);
    }
    // A replacement comes with its retraction, or at the start of the next news.
    for (const [key, result] of this.vacant) if (overdue.has(result)) this.vacant.delete(key);
    const waiting = new Set(this.vacant.values());
    this.places = this.places.filter((result) => !result.retracted || waiting.has(result));
    this.missed += this.places.splice(0, Math.max(0, this.places.length - MOST_KEPT)).length;
    this.rows = this.places.filter((result) => !result.retracted);
    this.version++;
  }

  /**
   * A row that is not kept here gets a place too, so that its replacement is marked.
   * @param {Result} result
   * @param {Set<Result>} overdue
   */
  retract(result, overdue) {
    const known = this.places.findLast(
      ({ values, retracted }) => !retracted && values.every((value, column) => value === result.values[column]),
    );
    const place = known ?? result;
    if (!known) this.places.push(place);
    place.retracted = true;
    overdue.delete(place);
    if (this.key) this.vacant.set(this.keyOf(place), place);
  }

  /** @param {Result} result */
  insert(result) {
    const earlier = this.vacant.size > 0 && this.vacant.get(this.keyOf(result));
    if (!earlier) {
      this.places.push(result);
      return;
    }
    this.vacant.delete(this.keyOf(result));
    const label = earlier.values[this.label];
    if (label !== result.values[this.label]) earlier.formerLabel = label;
    Object.assign(earlier, result, { revised: true, retracted: false });
  }

  /** @param {Result} result */
  keyOf({ values }) {
    return JSON.stringify(this.key?.map((place) => values[place]));
  }

  /** @param {...string} types */
  namesOf(...types) {
    return this.columns.filter((column) => types.includes(column.type)).map((column) => column.name);
  }

  /** @param {string} name */
  placeOf(name) {
    return this.columns.findIndex((column) => column.name === name);
  }

  /** @param {string[]} names */
  mostVaried(names) {
    const variety = (/** @type {string} */ name) =>
      new Set(this.rows.slice(-500).map((row) => row.values[this.placeOf(name)])).size;
    return names.toSorted((one, other) => variety(other) - variety(one))[0];
  }

  /** The columns that could be scores, the likeliest first if it is named like one. */
  scoreNames() {
    const names = this.namesOf("double").filter((name) =>
      this.allIn(name, (value) => Number(value) >= 0 && Number(value) <= 1),
    );
    return { names, likeliest: names.find((name) => SCORE_NAME.test(name)) };
  }

  /**
   * @param {string} name
   * @param {(value: Weir.Value) => boolean} test
   */
  allIn(name, test) {
    const place = this.placeOf(name);
    const known = this.rows.map((row) => row.values[place]).filter((value) => value !== null);
    return known.length > 0 && known.every(test);
  }
}
