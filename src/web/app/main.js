// Starts the app, and shows the view that the URL names.

/** @import { Page, Setting, Site, View } from "./types" */
import { Failure, get, latestOnly, useToken, wasAborted } from "./api.js";
import { command, linkButton } from "./parts/controls.js";
import { fill, h } from "./parts/dom.js";
import { empty, failed, heading, prose } from "./parts/messages.js";
import { tokenForm } from "./parts/token.js";
import { currentProfile, here, linkTo } from "./place.js";
import { Shell } from "./shell.js";
import { access } from "./views/access.js";
import { actions } from "./views/actions.js";
import { ask } from "./views/ask.js";
import { changes } from "./views/changes.js";
import { chat } from "./views/chat.js";
import { crawl } from "./views/crawl.js";
import { explore } from "./views/explore.js";
import { flows } from "./views/flows.js";
import { graph } from "./views/graph.js";
import { guides } from "./views/guides.js";
import { live } from "./views/live.js";
import { logins } from "./views/logins.js";
import { query } from "./views/query.js";
import { capitalised } from "./words.js";

const GROUPS = {
  Use: [ask, chat, actions, flows, guides],
  Study: [graph, explore, query, changes, access],
  Capture: [crawl, logins, live],
};
const VIEWS = Object.values(GROUPS).flat();
const LAST_SITE = "pwg-site";

/** How often the sites are listed while a view waits for one. Otherwise it is a tenth as often. */
const SITE_CHECK_MS = 1500;

/**
 * The site that the URL names, else the one that was last used.
 * @param {string | null} named
 * @param {Site[]} sites
 * @returns {Site}
 */
function chooseSite(named, sites) {
  const host = named ?? localStorage.getItem(LAST_SITE);
  const site = sites.find((site) => site.host === host);
  if (site) localStorage.setItem(LAST_SITE, site.host);
  if (named) return site ?? { host: named, error: `${named} has not been crawled` };
  return site ?? sites[0] ?? { host: "" };
}

/**
 * The placeholder shown when a view needs a crawled site and there is none.
 * @param {View} view
 * @param {Page} page
 */
function noSite(view, { site, profile, setting }) {
  const start = setting.groups.includes("crawl")
    ? linkButton("Crawl a site", "crawl", linkTo("crawl", {}), "primary")
    : command("pwg crawl https://app.example/");
  const [title, text] = site.error
    ? [
        "This site cannot be shown",
        prose(`${capitalised(site.error)}. Choose another site, or crawl it.`),
      ]
    : [
        profile ? `No site has been crawled as ${profile}` : "No site has been crawled yet",
        "pwg opens every page, menu and form of an app once, and saves nothing in it. After that, answers are instant.",
      ];
  return [heading(view.title, view.about), empty("crawl", title, text, start)];
}

/** @returns {Promise<{ profile: string | null, hosts: Site[], profiles: string[] }>} */
async function listSites() {
  const profile = currentProfile();
  return { profile, ...(await get("/app/sites")) };
}

/** Takes the token out of the URL, and says whether there was one. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    useToken(token);
    history.replaceState(null, "", "#/");
  }
  return Boolean(token);
}

/** @param {Setting} setting */
async function run(setting) {
  const [shell, nextSignal] = [new Shell(GROUPS, setting), latestOnly(new AbortController().signal)];
  let listed = await listSites();
  /** Whether the view is replaced by the message that it has no site. */
  let lacksSite = false;

  const locate = () => {
    const { view: name, params } = here();
    const view = VIEWS.find((view) => view.name === name) ?? ask;
    const site = chooseSite(params.get("host"), listed.hosts);
    history.replaceState(
      null,
      "",
      linkTo(view.name, { host: site.host, ...Object.fromEntries(params) }),
    );
    shell.point(view, site, listed.hosts, listed.profiles);
    return { view, params, site };
  };
  const reloadSites = async () => {
    const found = await listSites();
    if (found.profile !== currentProfile()) return found.hosts;
    listed = found;
    if (locate().site.summary && lacksSite) show();
    return listed.hosts;
  };
  const show = async () => {
    const [signal, profile] = [nextSignal(), currentProfile()];
    lacksSite = false;
    if (listed.profile !== profile) {
      // The view's own call says what is wrong.
      await reloadSites().catch(() => (listed = { ...listed, profile, hosts: [] }));
      if (signal.aborted) return;
    }
    const [{ view, params, site }, sites] = [locate(), listed.hosts];
    const root = h("div", `view ${view.name}-view`);
    const page = { root, params, site, sites, profile, setting, signal, reloadSites };
    fill(shell.main, root);
    shell.main.scrollTop = 0;
    if (!(document.activeElement instanceof HTMLSelectElement)) shell.main.focus();
    if (view.needsToken && !setting.has_token) {
      root.className = "view";
      const why = h("p", "muted", "This view needs the server's token.");
      return fill(root, heading(view.title, view.about), why, tokenForm());
    }
    if (view.needsSite && !site.summary) {
      lacksSite = true;
      root.className = "view";
      return fill(root, noSite(view, page));
    }
    try {
      await view.show(page);
    } catch (error) {
      if (wasAborted(error)) return;
      if (!(error instanceof Failure)) reportError(error);
      root.className = "view";
      fill(root, heading(view.title, view.about), failed(error, show));
    }
  };
  addEventListener("hashchange", () => (takeToken() ? location.reload() : show()));
  // A crawl may end at any time, here or in a terminal.
  const refresh = () => reloadSites().catch(() => {});
  addEventListener("focus", refresh);
  const watch = async (turn = 1) => {
    if (!document.hidden && (lacksSite || turn % 10 === 0)) await refresh();
    setTimeout(watch, SITE_CHECK_MS, turn + 1);
  };
  watch();
  await show();
}

/** @param {unknown} error */
function showDoor(error) {
  const isLocked = error instanceof Failure && error.status === "unauthorized";
  const content = isLocked
    ? [h("p", "muted", "This server needs its token."), tokenForm()]
    : failed(error, start);
  fill(document.body, h("main", "door stack", h("h1", "", "pwg"), content));
  document.querySelector("input")?.focus();
}

function start() {
  takeToken();
  get("/app/setting").then(run).catch(showDoor);
}

start();
