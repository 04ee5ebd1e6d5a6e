// Signing in by hand, in a browser whose session is then saved for the site and profile.

/** @import { Page } from "../../types" */
import { latestOnly, post, wasAborted } from "../../api.js";
import { button, linkButton } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, heading, notice } from "../../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../../place.js";
import { browser } from "./browser.js";
import { sessionPath, stopButton } from "./session.js";

const TITLE = "Sign in by hand";

const WHY_BLOCKED =
  "You seem to be signed in, so this browser is read-only now. Save the session to finish. If the login has further steps, they need a server with `--allow-writes`.";

/**
 * @param {{ host: string, signed_in: boolean, url: string }} saved
 * @param {string} profile
 */
function savedCard({ host, signed_in, url }, profile) {
  const saved = `The session is saved for ${host}, in the profile ${profile}.`;
  const doubt = "pwg cannot tell whether it signs you in. A crawl will show that.";
  const outcome = signed_in
    ? notice("good", h("strong", "", "You are signed in"), h("p", "", saved))
    : notice("warn", h("strong", "", "Saved, but not confirmed"), h("p", "", `${saved} ${doubt}`));
  const links = h(
    "div",
    "toolbar",
    linkButton("Crawl this site", "crawl", linkTo("crawl", { url }), "primary"),
    linkButton("Logins", "logins", linkTo("logins", {})),
  );
  return h("section", { className: "card pad stack", tabIndex: -1 }, outcome, links);
}

/** @param {Page} page */
export async function showSignIn({ root, params, profile: chosen, signal }) {
  const [url, profile] = [params.get("signin") ?? "", chosen ?? DEFAULT_PROFILE];
  const about = `Sign in as you always do, then save the session for the profile ${profile}. What you type is not recorded.`;
  fill(root, heading(TITLE, about), notice("info", "Opening a browser…"));
  const { name } = await post("/app/live-sign-in", { url }, signal);
  const [output, nextSignal] = [h("div", "stack"), latestOnly(signal)];
  const onsave = async () => {
    save.disabled = true;
    fill(output);
    try {
      const card = savedCard(await post(`${sessionPath(name)}/login`, {}, signal), profile);
      nextSignal();
      fill(root, heading(TITLE, url), card);
      card.focus();
    } catch (error) {
      if (!wasAborted(error)) fill(output, failed(error));
    }
    save.disabled = false;
  };
  const save = button("Save the session", "save", onsave, "primary");
  const cancel = stopButton(name, () => (location.hash = linkTo("logins", {})), "Cancel");
  const shown = browser(name, nextSignal(), { whyBlocked: WHY_BLOCKED });
  // "Not signed in yet" may stop being true with the next input.
  for (const type of ["click", "keydown"]) shown.addEventListener(type, () => fill(output), true);
  const top = heading(TITLE, `${about} What you send reaches the site.`, cancel, save);
  fill(root, top, output, shown);
}
