/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Makes an element. A text among its children stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | boolean | ((event: never) => unknown)>} traits attributes, and listeners as `onclick`
 * @param {...Child} children
 */
export function h(tag, traits = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/** @type {WeakMap<Element, string>} */
const painted = new WeakMap();

/** What the pointer is held down on. A click would be lost if that were replaced meanwhile. @type {Node | null} */
let pressed = null;
for (const kind of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(
    kind,
    ({ target }) => {
      pressed = kind === "pointerdown" && target instanceof Element ? target.closest("button, g") : null;
    },
    true,
  );
}

/**
 * Fills an element anew only if its data have changed, so that a selection or the focus in it lasts.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} children
 */
export function paint(element, data, children) {
  const now = JSON.stringify(data);
  if (painted.get(element) === now || element.contains(pressed)) return;
  painted.set(element, now);
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  fill(element, ...children());
  const again = focused && element.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * Puts an element between two shares of its parent's width.
 * @param {HTMLElement} element
 * @param {number} from
 * @param {number} to
 */
export function placed(element, from, to) {
  element.style.left = `${100 * from}%`;
  element.style.width = `${100 * (to - from)}%`;
  return element;
}
