// The side panel. It shows the state of its window's active tab, and passes clicks to the background script.

import { IS_FIREFOX, originOf, patternOf, readSettings } from "../sites.js";
import { ask, clearAnswer } from "./answer.js";
import { byId, command, element, sentence } from "./parts.js";

/** In a browser with no side panel, this page has a window of its own, and is told which one it serves. */
const windowId = Number(new URLSearchParams(location.search).get("window") ?? (await chrome.windows.getCurrent()).id);

const shown = { tabId: -1, origin: "", paused: false, isShared: false };

/** Why the last click failed. */
let failure = "";

async function show() {
  const [[tab], { sites, paused }, session] = await Promise.all([
    chrome.tabs.query({ active: true, windowId }),
    readSettings(),
    chrome.storage.session.get({ shared: [], held: [], problem: "" }),
  ]);
  const { shared, held, problem } = /** @type {{shared: number[], held: number[], problem: string}} */ (session);
  const [tabId, origin] = [tab?.id ?? -1, originOf(tab?.url)];
  if (!origin && tabId === shown.tabId && tab.status === "loading") return; // Firefox names no URL between two pages.
  if (tabId !== shown.tabId || origin !== shown.origin) {
    clearAnswer();
    byId("saved").textContent = failure = "";
  }
  const [isOn, isShared, isHeld] = [Object.hasOwn(sites, origin), shared.includes(tabId), held.includes(tabId)];
  Object.assign(shown, { tabId, origin, paused, isShared });

  const [mode, className] = !isOn ? ["Off"] : isHeld ? ["Agent has this tab", "held"] : paused ? ["Paused"] : problem ? ["Not recording"] : ["Recording", "recording"];
  Object.assign(byId("mode"), { textContent: mode, className });
  Object.assign(byId("problem"), { textContent: sentence(failure || problem), hidden: !failure && !problem });
  byId("site").textContent = origin ? new URL(origin).host : "pwg";
  byId("unknown").hidden = Boolean(origin);
  byId("off").hidden = !origin || isOn;
  byId("on").hidden = !isOn;
  byId("recording").textContent = paused ? "Nothing is recorded on any site." : `Your pages and clicks are added to this site's graph, in the profile “${sites[origin]}”.`;
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("weaker").hidden = !IS_FIREFOX;
  Object.assign(byId("share"), { textContent: isShared ? "Take this tab back" : "Share this tab", disabled: paused });
  byId("sharing").textContent = isHeld
    ? "An agent can see and use this tab, signed in as you."
    : isShared
      ? "This tab is shared. To let an agent use it, run “pwg session start --extension”."
      : "An agent can see and use a tab that you share, with all that its page embeds, signed in as you. Its writes are blocked unless you allow them when you start its session.";
}

/**
 * Runs some work on a click, or when a form is sent, and shows its failure.
 * @param {string} id
 * @param {() => Promise<unknown>} work
 */
function handle(id, work) {
  const target = byId(id);
  target.addEventListener(target.localName === "form" ? "submit" : "click", async (event) => {
    event.preventDefault();
    failure = await work().then(() => "", sentence);
    await show();
  });
}

handle("off", async () => {
  const { origin } = shown;
  // The browser asks the person only if this comes first in the click.
  if (await chrome.permissions.request({ origins: [patternOf(origin)] })) await command("turnOn", { origin, profile: byId("profile").value });
});
handle("ask", () => ask(shown.tabId, byId("goal").value));
handle("pause", () => command("pause", { paused: !shown.paused }));
handle("turn-off", () => command("turnOff", shown));
handle("share", () => command(shown.isShared ? "takeBack" : "share", shown));
handle("save-login", async () => {
  byId("saved").textContent = "";
  const { cookies, local_storage, indexed_db, has_refresh_token } = await command("saveLogin", shown);
  const renewal = has_refresh_token ? " If a crawl renews the login, this browser may have to sign in again." : "";
  byId("saved").textContent = `Saved. Cookies: ${cookies.length}. Stored values: ${local_storage + indexed_db}. The next crawl says whether they sign it in.${renewal}`;
});

for (const event of [chrome.tabs.onActivated, chrome.tabs.onUpdated, chrome.storage.onChanged]) event.addListener(show);
await show();
// If pwg is not connected, the background script has stored why.
const profiles = /** @type {string[]} */ (await command("profiles").catch(() => []));
byId("profiles").append(...profiles.map((value) => element("option", { value })));
