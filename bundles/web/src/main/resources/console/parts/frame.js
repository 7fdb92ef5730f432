import { fill, h, paint } from "./dom.js";

const REFRESH_MILLIS = 1000;

/** @param {...import("./dom.js").Child} rest */
export const masthead = (...rest) => h("header", {}, h("h1", {}, "Weir"), ...rest);

/**
 * Shows one of some pages, by the address's fragment, and keeps it fresh.
 * @param {Weir.Source} source
 * @param {Record<string, Weir.Page>} pages by their fragments
 * @param {string} caption
 */
export function showPages(source, pages, caption) {
  const links = Object.entries(pages).map(([name, page]) => h("a", { href: `#${name}` }, page.title));
  const health = h("span", { class: "health", role: "status" });
  const alarm = h("p", { class: "alarm", role: "alert", hidden: true });
  const main = h("main");
  fill(document.body, masthead(h("nav", {}, ...links), health), alarm, main);
  const shownName = () =>
    Object.hasOwn(pages, location.hash.slice(1)) ? location.hash.slice(1) : Object.keys(pages)[0];

  const refresh = async () => {
    try {
      const overview = await source.overview();
      const failed = overview.queries.filter((query) => query.state === "failed").length;
      const waiting = overview.queries.filter((query) => query.state !== "failed" && query.reason !== "").length;
      paint(health, `${failed} ${waiting}`, () => [
        failed > 0 && h("a", { href: "#queries", class: "chip failed" }, `✕ ${failed} failed`),
        waiting > 0 && h("a", { href: "#queries", class: "chip suspended" }, `${waiting} waiting`),
        caption,
      ]);
      await pages[shownName()].refresh(overview);
      alarm.hidden = true;
    } catch (failure) {
      alarm.textContent = `✕ ${failure instanceof Error ? failure.message : failure}. What you see may be out of date.`;
      alarm.hidden = false;
    }
    main.classList.toggle("stale", !alarm.hidden);
  };

  // Refreshes take turns, so that an older answer never overtakes a newer.
  let last = Promise.resolve();
  const refreshSoon = () => {
    last = last.then(refresh);
    return last;
  };
  const turn = () => {
    for (const link of links) link.setAttribute("aria-current", String(link.hash === `#${shownName()}`));
    fill(main, pages[shownName()].element);
    refreshSoon();
  };
  const goOn = async () => {
    if (!document.hidden) await refreshSoon();
    setTimeout(goOn, REFRESH_MILLIS);
  };
  addEventListener("hashchange", turn);
  addEventListener("stale", refreshSoon);
  turn();
  setTimeout(goOn, REFRESH_MILLIS);
}

/** Has the page that shows refreshed at once. */
export const askForRefresh = () => dispatchEvent(new Event("stale"));
