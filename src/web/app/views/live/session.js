// Finding, describing and stopping a session.

/** @import { Page } from "../../types" */
/** @import { Session } from "./types" */
import { Failure, get, request } from "../../api.js";
import { button, linkButton } from "../../parts/controls.js";
import { badge, empty, toast } from "../../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../../place.js";
import { capitalised } from "../../words.js";

/** @param {string} name */
export function sessionPath(name) {
  return `/app/live/${encodeURIComponent(name)}`;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Session[]>}
 */
export async function fetchSessions(signal) {
  return (await get("/app/live", signal)).sessions;
}

/** @param {unknown} error */
export function hasEnded(error) {
  return error instanceof Failure && error.status === "no_session";
}

/**
 * @param {Session} session
 * @param {Page} page
 */
export function mayWrite({ allow_writes }, { setting }) {
  return allow_writes && setting.writes;
}

/**
 * @param {Session} session
 * @param {Page} page
 */
export function sessionBadges(session, page) {
  const { about, mode } = session;
  const access = mayWrite(session, page) ? badge("May change data", "warn") : badge("Read-only");
  return [
    about && about.profile !== DEFAULT_PROFILE && badge(`Profile ${about.profile}`, "info"),
    mode !== "headless"
      ? badge("Has its own window")
      : about?.sign_in_at
        ? badge("Signing in")
        : access,
  ];
}

/**
 * @param {string} name
 * @param {() => unknown} onstopped
 */
export function stopButton(name, onstopped, text = "Stop") {
  const stop = button(text, "stop", async () => {
    stop.disabled = true;
    try {
      await request(sessionPath(name), { method: "DELETE" });
    } catch (error) {
      stop.disabled = false;
      if (!hasEnded(error)) return toast(capitalised(/** @type {Error} */ (error).message));
    }
    onstopped();
  });
  return stop;
}

export function allSessions() {
  return linkButton("All sessions", "live", linkTo("live", {}), "quiet");
}

export function endedNotice() {
  const why = "It was stopped, or nobody used it for a while.";
  return empty("live", "This session has ended", why, allSessions());
}
