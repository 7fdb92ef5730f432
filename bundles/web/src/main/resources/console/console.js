import { CompletenessPage } from "./completeness/page.js";
import { LossesPage } from "./pages/losses.js";
import { PluginsPage } from "./pages/plugins.js";
import { QualityPage } from "./pages/quality.js";
import { fill, h } from "./parts/dom.js";
import { masthead, showPages } from "./parts/frame.js";
import { Server, Unknown } from "./parts/server.js";
import { QueriesPage } from "./queries/page.js";

/** @param {string} token */
async function signIn(token) {
  const server = new Server(token);
  try {
    if (!/^[!-~]+$/.test(token)) throw new Unknown();
    await server.overview();
  } catch (failure) {
    const complaint =
      failure instanceof Error && !(failure instanceof Unknown) ? failure.message : "That is not this server's token";
    return askForToken(token === "" ? "" : complaint);
  }
  sessionStorage.setItem("token", token);
  const pages = {
    completeness: new CompletenessPage(server),
    queries: new QueriesPage(server, server),
    quality: new QualityPage(server),
    dropped: new LossesPage(server),
    plugins: new PluginsPage(server),
  };
  showPages(server, pages, location.host);
}

/** @param {string} complaint */
function askForToken(complaint) {
  const field = h("input", { type: "password", id: "token", autocomplete: "off", required: true });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    signIn(field.value.trim());
  };
  const form = h(
    "form",
    { class: "card sign-in", onsubmit },
    h("h2", {}, "Sign in"),
    h("label", { for: "token" }, "Paste the token from ", h("code", {}, "run/token"), " in the server's data folder."),
    field,
    complaint && h("p", { class: "alarm", role: "alert" }, `✕ ${complaint}.`),
    h("button", { class: "primary" }, "Sign in"),
  );
  fill(document.body, masthead(), form);
  field.focus();
}

/** A fragment reaches no server, and is taken out of the history here. */
function tokenFromAddress() {
  const token = /^#token=(.*)/.exec(location.hash)?.[1];
  if (token) history.replaceState(null, "", location.pathname);
  return token;
}

signIn(tokenFromAddress() ?? sessionStorage.getItem("token") ?? "");
