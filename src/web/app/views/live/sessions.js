// The list of running sessions, and the form that starts one.

/** @import { Page, View } from "../../types" */
/** @import { Session } from "./types" */
import { post, wasAborted } from "../../api.js";
import { button, field, linkButton } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { empty, failed, heading, notice, prose } from "../../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../../place.js";
import { poll, whenChanged } from "./polling.js";
import { fetchSessions, sessionBadges, stopButton } from "./session.js";

const LIST_GAP_MS = 2000;

/** @param {Page} page */
function startForm({ site, profile: chosen, setting, signal }) {
  const value = site.summary?.meta.start ?? "";
  const address = h("input", { value, required: true, placeholder: "https://app.example/" });
  Object.assign(address, { inputMode: "url", spellcheck: false, autocapitalize: "off" });
  const profile = h("input", {
    value: chosen ?? "",
    placeholder: DEFAULT_PROFILE,
    autocapitalize: "off",
  });
  const writes = h("input", { type: "checkbox", disabled: !setting.writes });
  const aboutWrites = setting.writes
    ? "Forms are sent, and what you click is done."
    : prose("This needs a server that was started with `--allow-writes`.");
  const [submit, output] = [button("Start", "play", null, "primary"), h("div", "stack")];
  const form = h(
    "form",
    { className: "card pad stack", ariaLabel: "Start a session" },
    h("h2", "", "Start a session"),
    h(
      "div",
      "fields",
      field("Address", address),
      field("Profile", profile, "It signs in with this profile's login."),
    ),
    field("Allow changes", writes, aboutWrites),
    submit,
    output,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    fill(output, notice("info", "Opening a browser…"));
    try {
      const query = new URLSearchParams({ profile: profile.value.trim() || DEFAULT_PROFILE });
      const asked = { url: address.value.trim(), allow_writes: writes.checked };
      const { name } = await post(`/app/live?${query}`, asked, signal);
      location.hash = linkTo("live", { session: name });
    } catch (error) {
      if (!wasAborted(error)) fill(output, failed(error));
    }
    submit.disabled = false;
  };
  return form;
}

/**
 * @param {Session} session
 * @param {Page} page
 * @param {() => unknown} onstopped
 */
function sessionRow(session, page, onstopped) {
  const { name, url, about } = session;
  const profile = about?.profile;
  const where = about?.sign_in_at ? { signin: about.sign_in_at, profile } : { session: name };
  const watch = linkButton("Watch", "live", linkTo("live", where));
  const stop = stopButton(name, onstopped);
  [watch.ariaLabel, stop.ariaLabel] = [`Watch ${name}`, `Stop ${name}`];
  const title = h("div", "toolbar", h("h3", "", name), sessionBadges(session, page));
  const text = h("div", "", title, h("p", "muted clamp", url || "An empty tab"));
  return h("li", "", text, h("div", "actions", watch, stop));
}

/**
 * @param {Page} page
 * @param {View} view
 */
export async function showSessions(page, { title, about }) {
  const { root, signal } = page;
  const list = h("div", "stack");
  const draw = whenChanged((/** @type {Session[]} */ sessions) => {
    const rows = sessions.map((session) => sessionRow(session, page, refresh));
    const none = "Start one below. Those that a terminal or an agent starts appear here too.";
    fill(
      list,
      rows.length > 0
        ? h("ul", { className: "card sessions", ariaLabel: "Running sessions" }, rows)
        : empty("live", "No session is running", none),
    );
  });
  const refresh = async () => draw(await fetchSessions(signal));
  fill(root, heading(title, about), list, startForm(page));
  await poll(refresh, LIST_GAP_MS, signal);
}
