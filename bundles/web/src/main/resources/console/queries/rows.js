const MOST_KEPT = 10_000;
const SCORE_NAME = /qual|trust|sound|confid|valid|genuine|plausib|believ|score|\bok\b|in_?range/i;

/** @typedef {{time: number, values: Weir.Value[]}} Result */

/** The results of a query that stand, as far as they have come, and what their columns seem to be. */
export class ResultRows {
  /** @type {Result[]} */ rows = [];
  /** How many the query has given that are not among them. */ missed = 0;
  version = 0;

  /** @param {Weir.Detail} query */
  constructor({ columns, label, revises }) {
    /** The place of COMPLETENESS() among the values, or -1. */
    this.label = label === null ? -1 : label - Number(revises);
    this.revises = revises;
    this.columns = columns.slice(revises ? 1 : 0);
  }

  /** @param {Weir.Rows} news */
  take({ skipped, times, rows }) {
    // A retraction may have been skipped, so what came before a break cannot be shown as standing.
    this.missed += skipped + (skipped > 0 ? this.rows.splice(0).length : 0);
    for (const [index, row] of rows.entries()) {
      const values = this.revises ? row.slice(1) : row;
      if (this.revises && row[0] === "retract") {
        const place = this.rows.findLastIndex((known) =>
          known.values.every((value, column) => value === values[column]),
        );
        if (place >= 0) this.rows.splice(place, 1);
      } else {
        this.rows.push({ time: Number(times[index]), values });
      }
    }
    this.missed += this.rows.splice(0, Math.max(0, this.rows.length - MOST_KEPT)).length;
    this.version++;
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
