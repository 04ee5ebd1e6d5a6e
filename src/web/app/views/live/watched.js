// One session: its browser, and its console and network.

/** @import { Page } from "../../types" */
import { fill, h } from "../../parts/dom.js";
import { heading } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { browser } from "./browser.js";
import { logs } from "./logs.js";
import {
  allSessions,
  endedNotice,
  fetchSessions,
  mayWrite,
  sessionBadges,
  stopButton,
} from "./session.js";

/** @param {Page} page */
export async function showWatched(page) {
  const { root, params, setting, signal } = page;
  const name = params.get("session") ?? "";
  const session = (await fetchSessions(signal)).find((session) => session.name === name);
  if (!session) return fill(root, heading("Live", name), endedNotice());
  const stop = stopButton(name, () => (location.hash = linkTo("live", {})));
  const whyBlocked = setting.writes
    ? "To change data, start a session with Allow changes."
    : "Changing data needs a server that was started with `--allow-writes`.";
  const shown = browser(name, signal, {
    whyBlocked: mayWrite(session, page) ? "" : `This session is read-only. ${whyBlocked}`,
    isViewOnly: session.mode !== "headless",
  });
  const facts = h("span", "toolbar", sessionBadges(session, page));
  fill(root, heading(`Session ${name}`, facts, allSessions(), stop), shown, logs(name, page));
}
