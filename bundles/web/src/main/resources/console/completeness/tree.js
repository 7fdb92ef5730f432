import { h, paint } from "../parts/dom.js";
import { counted, percent, several } from "../parts/format.js";
import { SIGNS } from "../parts/widgets.js";
import { labelOf } from "./roster.js";
import { Strip } from "./strip.js";

/** @typedef {import("./roster.js").Branch} Branch */
/** @typedef {{element: HTMLElement, name: HTMLElement, verdict: HTMLElement, strip: Strip, branch: Branch}} Line */

/** Only so many children of a node are drawn until more are asked for, which keeps a large roster quick. */
const CHILDREN_AT_ONCE = 50;

/** The tree of a roster, with a strip for each node that shows. It takes the arrow keys. */
export class Tree {
  /** How many children each open node shows. @type {Map<string, number>} */ open = new Map([["", CHILDREN_AT_ONCE]]);
  /** @type {Map<string, Line>} */ lines = new Map();
  /** Those that ask for more children. @type {Map<string, HTMLElement>} */ buttons = new Map();
  chosenKey = "";

  /**
   * @param {() => void} redraw
   * @param {(span: Weir.Span) => void} zoom
   */
  constructor(redraw, zoom) {
    this.redraw = redraw;
    this.zoom = zoom;
    this.element = h("div", {
      class: "tree",
      role: "tree",
      "aria-label": "The roster",
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
    });
  }

  get chosen() {
    return this.lines.get(this.chosenKey)?.branch;
  }

  /**
   * Opens the way to a node, and chooses it.
   * @param {Branch} branch
   */
  reveal(branch) {
    for (let above = branch.parent; above; above = above.parent)
      this.open.set(above.key, this.open.get(above.key) ?? CHILDREN_AT_ONCE);
    this.chosenKey = branch.key;
  }

  /**
   * @param {import("./roster.js").Roster} roster
   * @param {number[]} edges
   * @param {import("../parts/clock.js").Clock} clock
   * @param {(branch: Branch) => boolean} wanted
   * @param {boolean} allOpen
   */
  draw(roster, edges, clock, wanted, allOpen) {
    /** @type {Map<string, Line>} */
    const lines = new Map();
    /** @type {HTMLElement[]} */
    const elements = [];
    const add = (/** @type {Branch} */ branch) => {
      const room = this.open.get(branch.key) ?? (allOpen && lines.size < 2 * CHILDREN_AT_ONCE ? CHILDREN_AT_ONCE : 0);
      const line = this.lines.get(branch.key) ?? this.newLine(branch);
      lines.set(branch.key, line);
      elements.push(line.element);
      this.drawLine(Object.assign(line, { branch }), roster.cells(branch, edges), edges, clock, room > 0);
      const children = room > 0 ? branch.children.filter(wanted) : [];
      const shown = children.filter((child, place) => place < room || `${this.chosenKey}/`.startsWith(`${child.key}/`));
      shown.forEach(add);
      if (shown.length < children.length) elements.push(this.more(branch, room, children.length - shown.length));
    };
    add(roster.root);
    this.lines = lines;
    if (!lines.has(this.chosenKey)) this.chosenKey = "";
    for (const [key, { element }] of lines) {
      element.ariaSelected = String(key === this.chosenKey);
      element.tabIndex = key === this.chosenKey ? 0 : -1;
    }
    this.arrange(elements);
  }

  /**
   * Moves no line that can stay, since that would take its focus.
   * @param {HTMLElement[]} elements
   */
  arrange(elements) {
    const staying = new Set(/** @type {Element[]} */ (elements));
    for (const child of [...this.element.children]) if (!staying.has(child)) child.remove();
    for (const [place, element] of elements.entries()) {
      if (this.element.children[place] !== element)
        this.element.insertBefore(element, this.element.children[place] ?? null);
    }
  }

  /**
   * @param {Branch} branch
   * @returns {Line}
   */
  newLine(branch) {
    const name = h("div", { class: "name" });
    const verdict = h("div", { class: "verdict" });
    const strip = new Strip(this.zoom);
    const onclick = () => this.choose(branch.key);
    const element = h(
      "div",
      { class: "line", role: "treeitem", "aria-level": String(branch.depth + 1), onclick },
      name,
      strip.element,
      verdict,
    );
    name.onclick = () => this.setOpen(branch.key, element.ariaExpanded === "false");
    name.style.paddingLeft = `${0.5 + 1.1 * branch.depth}em`;
    return { element, name, verdict, strip, branch };
  }

  /**
   * @param {Line} line
   * @param {import("./roster.js").Cell[]} cells
   * @param {number[]} edges
   * @param {import("../parts/clock.js").Clock} clock
   * @param {boolean} isOpen
   */
  drawLine({ element, name, verdict, strip, branch }, cells, edges, clock, isOpen) {
    const isLeaf = branch.children.length === 0;
    element.ariaExpanded = isLeaf ? null : String(isOpen);
    name.title = `${branch.title} ${branch.name}`.trim();
    paint(name, [isOpen, branch.title, branch.devices.length], () => [
      h("span", { class: "twist", "aria-hidden": "true" }, !isLeaf && (isOpen ? "▾" : "▸")),
      h("span", { class: "text" }, branch.title || `${branch.level} ${branch.name}`.trim()),
      h("small", {}, isLeaf ? branch.title && branch.name : several(branch.devices.length, "device")),
    ]);
    strip.draw(cells, edges, clock);
    const whole = cells.reduce((one, other) => ({
      expected: one.expected + other.expected,
      unproved: one.unproved + other.unproved,
    }));
    const label = labelOf(whole);
    verdict.className = `verdict ${label.toLowerCase()}`;
    verdict.textContent = label ? `${percent(1 - whole.unproved / whole.expected)} ${SIGNS[label]}` : "–";
    element.ariaLabel = `${name.title}: ${label || "not in service"}`;
  }

  /**
   * @param {Branch} branch
   * @param {number} room
   * @param {number} left
   */
  more(branch, room, left) {
    const button = this.buttons.get(branch.key) ?? h("button", { class: "more" });
    this.buttons.set(branch.key, button);
    button.textContent = `${counted(left)} more…`;
    button.onclick = () => {
      this.open.set(branch.key, room + 2 * CHILDREN_AT_ONCE);
      this.redraw();
    };
    button.style.marginLeft = `${2.6 + 1.1 * branch.depth}em`;
    return button;
  }

  /**
   * @param {string} key
   * @param {boolean} isOpen
   */
  setOpen(key, isOpen) {
    this.open.set(key, isOpen ? CHILDREN_AT_ONCE : 0);
  }

  /** @param {string} key */
  choose(key) {
    this.chosenKey = key;
    this.redraw();
    this.lines.get(key)?.element.focus();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const keys = [...this.lines.keys()];
    const step = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: 0, ArrowRight: 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    if (step === 0) this.setOpen(this.chosenKey, event.key === "ArrowRight");
    this.choose(keys[keys.indexOf(this.chosenKey) + step] ?? this.chosenKey);
  }
}
