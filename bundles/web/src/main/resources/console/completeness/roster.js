/**
 * @typedef {object} Branch a node of the roster's tree
 * @property {string} key it stays the same when the roster changes
 * @property {string} level the column that it is a value of
 * @property {string} name
 * @property {string} title what the roster calls it, or the empty text
 * @property {Branch | null} parent
 * @property {number} depth
 * @property {Branch[]} children
 * @property {number[]} devices the numbers of all under it
 *
 * @typedef {{expected: number, unproved: number}} Cell device-milliseconds in service, and those of them in outages
 */

const BY_NAME = new Intl.Collator("en", { numeric: true });

/** @param {Cell} cell */
export function labelOf({ expected, unproved }) {
  if (expected === 0) return "";
  if (unproved === 0) return "COMPLETE";
  return unproved < expected ? "PARTIAL" : "UNKNOWN";
}

/** A stream's roster as a tree, with each device's outages. */
export class Roster {
  /** @type {Weir.Device[]} */ devices = [];
  /** Each device's, by their starts. @type {Map<number, Weir.Outage>[]} */ outages = [];
  /** @type {Branch[]} */ leaves = [];
  /** @type {Weir.Span | null} */ span = null;
  cursor = "";

  /** @param {string} stream */
  constructor(stream) {
    this.stream = stream;
    this.root = branchUnder(null, { level: "", name: stream, title: "" });
  }

  /** @param {Weir.Timeline} news */
  update(news) {
    if (news.devices) this.grow(news.devices, news.levels);
    for (const outage of news.outages) {
      if (outage.until === outage.since) this.outages[outage.device].delete(outage.since);
      else this.outages[outage.device].set(outage.since, outage);
    }
    if (news.shortened && news.span) this.forgetBefore(news.span.start);
    this.span = news.span;
    this.cursor = news.cursor;
  }

  /**
   * @param {Weir.Device[]} devices
   * @param {string[]} levels
   */
  grow(devices, levels) {
    this.devices = devices;
    this.outages = devices.map(() => new Map());
    this.root = branchUnder(null, { level: "", name: this.stream, title: "" });
    /** @type {Map<string, Branch>} */
    const known = new Map();
    this.leaves = devices.map(({ path, titles }, device) => {
      let branch = this.root;
      branch.devices.push(device);
      for (const [level, name] of path.entries()) {
        const child =
          known.get(keyOf(branch, name)) ??
          branchUnder(branch, { level: levels[level], name, title: titles[level] ?? "" });
        known.set(child.key, child);
        child.devices.push(device);
        branch = child;
      }
      return branch;
    });
    for (const branch of [this.root, ...known.values()]) {
      branch.children.sort((one, other) => BY_NAME.compare(one.title || one.name, other.title || other.name));
    }
  }

  /** @param {number} time */
  forgetBefore(time) {
    for (const own of this.outages) {
      for (const outage of own.values()) if (outage.until !== null && outage.until <= time) own.delete(outage.since);
    }
  }

  /**
   * The outages under a branch that touch a span.
   * @param {Branch} branch
   * @param {Weir.Span} span
   */
  outagesIn(branch, span) {
    const touches = (/** @type {Weir.Outage} */ outage) =>
      outage.since < span.end && (outage.until ?? Infinity) > span.start;
    return branch.devices.flatMap((device) =>
      this.outages[device].size ? [...this.outages[device].values()].filter(touches) : [],
    );
  }

  /**
   * A cell between each two edges. The sums are of whole numbers, so a label does not rest on rounding.
   * @param {Branch} branch
   * @param {number[]} edges
   * @returns {Cell[]}
   */
  cells(branch, edges) {
    const expected = new Cover(edges);
    const unproved = new Cover(edges);
    for (const device of branch.devices) {
      const { service } = this.devices[device];
      for (const period of service) {
        const [since, until] = [period.since ?? -Infinity, period.until ?? Infinity];
        expected.add(since, until);
        for (const outage of this.outages[device].values())
          unproved.add(Math.max(since, outage.since), Math.min(until, outage.until ?? Infinity));
      }
    }
    const lacking = unproved.sums();
    return expected.sums().map((sum, cell) => ({ expected: sum, unproved: lacking[cell] }));
  }
}

/**
 * @param {Branch | null} parent
 * @param {string} name
 */
const keyOf = (parent, name) => (parent ? `${parent.key}/${encodeURIComponent(name.toWellFormed())}` : "");

/**
 * @param {Branch | null} parent
 * @param {Pick<Branch, "level" | "name" | "title">} names
 */
function branchUnder(parent, names) {
  /** @type {Branch} */
  const branch = {
    ...names,
    key: keyOf(parent, names.name),
    parent,
    depth: parent ? parent.depth + 1 : 0,
    children: [],
    devices: [],
  };
  parent?.children.push(branch);
  return branch;
}

/** How much of each cell some stretches cover. A stretch costs the same however many cells it spans. */
class Cover {
  /** @param {number[]} edges */
  constructor(edges) {
    this.edges = edges;
    this.parts = new Float64Array(edges.length);
    this.changes = new Float64Array(edges.length);
  }

  /**
   * @param {number} since
   * @param {number} until
   */
  add(since, until) {
    const from = Math.max(since, this.edges[0]);
    const to = Math.min(until, this.edges[this.edges.length - 1]);
    if (from >= to) return;
    const [first, last] = [this.cellAt(from), this.cellAt(to)];
    this.changes[first]++;
    this.parts[first] -= from - this.edges[first];
    this.changes[last]--;
    this.parts[last] += to - this.edges[last];
  }

  sums() {
    let whole = 0;
    return this.edges.slice(1).map((end, cell) => {
      whole += this.changes[cell];
      return whole * (end - this.edges[cell]) + this.parts[cell];
    });
  }

  /** @param {number} time */
  cellAt(time) {
    let [low, high] = [0, this.edges.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.edges[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
