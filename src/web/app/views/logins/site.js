// A site and profile with what is saved for it, which can be tested and removed.

/** @import { Saved, SavedLogin, SiteLogins } from "./types" */
import { attend, request, wasAborted } from "../../api.js";
import { button, linkButton, siteLink } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { badge, failed, notice, warnings } from "../../parts/messages.js";
import { DEFAULT_PROFILE } from "../../place.js";
import { capitalised, counted, moment } from "../../words.js";
import { linkWithStart, loginRoute } from "./places.js";

const KINDS = { password: "Password", session: "Session", config: "Login config" };

/** @param {boolean | undefined} isInKeyring */
export function whereKept(isInKeyring) {
  return isInKeyring ? "In the system keyring" : "In a file that only you can read";
}

/** @param {SavedLogin} login */
function details(login) {
  const { error, account, cookies = 0, file } = login;
  if (error) return capitalised(error);
  if (file) return `${file}, as the last crawl used it`;
  if (!account) return counted(cookies, "cookie") + (login.has_storage ? " and web storage" : "");
  const parts = [account.username, login.has_seed && "With an authenticator key"];
  return [...parts, whereKept(login.in_keyring)].filter(Boolean).join(" · ");
}

/**
 * What to tell about a login that has just been saved.
 * @param {SiteLogins} site
 * @param {Saved} saved
 */
function savedNotices(site, { imported }) {
  const isInFile = !imported && site.saved.some((login) => login.in_keyring === false);
  const notes = [
    isInFile &&
      "No system keyring took the password, so it is in the data folder, unencrypted, in a file that only you can read.",
    ...(imported?.left_out ?? []).map((what) => `Left out: ${what}.`),
    imported?.has_refresh_token &&
      "The session has a refresh token. It may stop working if the browser that it came from uses it too.",
  ];
  const text = "It has not been tried yet. Test it, or crawl the site.";
  return [
    notice("info", h("strong", "", imported ? "Imported. " : "Saved. "), text),
    ...warnings(notes.filter((note) => typeof note === "string")),
  ];
}

/**
 * Tries a site's login in a browser, and shows the verdict.
 * @param {SiteLogins} site
 * @param {HTMLElement} output
 * @param {AbortSignal} signal
 */
async function testLogin({ host, profile }, output, signal) {
  fill(output, h("progress", { ariaLabel: "Signing in" }));
  try {
    const route = loginRoute(`test/${encodeURIComponent(host)}`, profile);
    const { url, doubt } = await attend(route, {}, () => {}, signal);
    const verdict = doubt ? "pwg cannot tell whether it is signed in. " : "Signed in. ";
    const reached = h("p", "", "The start address led to ", siteLink(url));
    fill(output, notice(doubt ? "warn" : "good", h("strong", "", verdict), doubt, reached));
  } catch (error) {
    if (!wasAborted(error)) fill(output, failed(error));
  }
}

/**
 * @param {SiteLogins} site
 * @param {Saved | undefined} saved What was saved for it just now.
 * @param {AbortSignal} signal
 * @param {() => void} onremoved
 */
export function siteCard(site, saved, signal, onremoved) {
  const { host, profile } = site;
  const output = h(
    "div",
    { className: "stack", role: "status" },
    saved && savedNotices(site, saved),
  );
  /** @param {SavedLogin} login */
  const line = (login) => {
    const name = KINDS[login.kind].toLowerCase();
    const remove = async () => {
      const stays = login.kind === "config" ? "The file and the crawls stay." : "The crawls stay.";
      if (!confirm(`Remove the ${name} of ${host}? ${stays}`)) return;
      const route = loginRoute(`sites/${encodeURIComponent(host)}/${login.kind}`, profile);
      await request(route, { method: "DELETE" }).then(onremoved, (error) =>
        fill(output, failed(error)),
      );
    };
    const remover = button("Remove", "remove", remove, "quiet");
    remover.ariaLabel = `Remove the ${name}`;
    const state = login.error
      ? badge("Cannot be read", "bad")
      : login.in_use && site.saved.length > 1 && badge("In use", "info");
    const about = h("p", "muted", `${details(login)} · ${moment(login.time)}`);
    return h(
      "li",
      "",
      h("div", "", h("strong", "", KINDS[login.kind]), " ", state, about),
      remover,
    );
  };
  const test = button("Test login", "check", async () => {
    test.disabled = true;
    await testLogin(site, output, signal);
    test.disabled = false;
  });
  const hasLogin = site.saved.length > 0;
  const lacksLogin = !hasLogin && site.needs_login;
  const [form, crawl] = ["logins", "crawl"].map((view) => linkWithStart(view, "url", site));
  const name = profile === DEFAULT_PROFILE ? host : `${host}, profile ${profile}`;
  return h(
    "section",
    { className: "card pad stack", ariaLabel: name, tabIndex: -1 },
    h(
      "div",
      "toolbar",
      h("h2", "", host),
      badge(profile),
      lacksLogin && badge("Needs a login", "warn"),
      siteLink(site.start, host),
    ),
    hasLogin ? h("ul", "kept", site.saved.map(line)) : h("p", "muted", "No login is saved."),
    h(
      "div",
      "toolbar",
      hasLogin && [linkButton("Crawl this site", "crawl", crawl, saved ? "primary" : ""), test],
      linkButton(hasLogin ? "Change" : "Add its login", null, form, lacksLogin ? "primary" : ""),
      linkButton("Sign in by hand", "live", linkWithStart("live", "signin", site)),
    ),
    output,
  );
}
