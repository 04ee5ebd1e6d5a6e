// What a run of an action came to. It claims only what the result proves.

/** @import { Ending, Verdict } from "../../parts/work.js" */
/** @import { ActionForm, Mode, Performed } from "./types" */
import { Failure, wasAborted } from "../../api.js";

/** The failures that come before the browser may write. After any other, a send may have left. */
const BEFORE_SENDING = new Set([
  "ambiguous_record",
  "forbidden",
  "invalid_args",
  "login_failed",
  "login_needed",
  "no_browser",
  "no_cache_for_host",
  "no_password",
  "record_required",
  "site_unreachable",
  "too_large",
  "unauthorized",
  "unknown_action",
  "unknown_record",
]);

/** @type {Verdict} */
const NOT_SURE = {
  tone: "warn",
  title: "Not sure whether it went through. Check the site before you send it again.",
};

/**
 * @param {Ending} ending
 * @returns {Verdict}
 */
export function judgeSend({ result, error }) {
  if (!result) {
    const isEarly = error instanceof Failure && BEFORE_SENDING.has(error.status);
    return isEarly ? { tone: "bad", title: "Nothing was sent" } : NOT_SURE;
  }
  const { status, submitted, sent, arrived, steps, validation_errors, data, file } =
    /** @type {Performed} */ (result);
  if (validation_errors.length > 0 && !submitted) return { tone: "bad", title: "Refused" };
  if (status === "ok") {
    if (submitted) return { tone: "good", title: "Submitted" };
    if (file) return { tone: "good", title: "Downloaded" };
    return data && sent.length === 0 ? { tone: "info", title: "It only read the page" } : NOT_SURE;
  }
  // With no failed step, the browser broke off, perhaps in the middle of the write.
  const hasStopped = !arrived || steps.some((it) => it.status === "error" && it.role !== "upload");
  return hasStopped && !submitted && sent.length === 0
    ? { tone: "bad", title: "Not submitted" }
    : NOT_SURE;
}

/**
 * @param {Ending} ending
 * @param {Mode} mode
 * @param {ActionForm} form
 * @returns {Verdict}
 */
export function judge(ending, mode, { writes }) {
  if (mode === "send") return judgeSend(ending);
  if (wasAborted(ending.error)) return { tone: "info", title: "Stopped" };
  /** @type {Performed | undefined} */
  const result = ending.result;
  if (result?.status !== "ok") {
    return { tone: "bad", title: mode === "dry_run" ? "This would not work" : "It did not work" };
  }
  if (mode === "dry_run") return { tone: "info", title: "A dry run. No browser was opened." };
  if (result.file) return { tone: "good", title: "Downloaded" };
  if (result.data) return { tone: "good", title: "Read from the live site" };
  if (!writes) {
    const isWhole = result.steps.at(-1)?.status === "ok";
    return isWhole
      ? { tone: "good", title: "Done" }
      : { tone: "warn", title: "A step was left out" };
  }
  if (result.sent.length > 0)
    return { tone: "warn", title: "Not submitted, but the page sent requests" };
  return { tone: "info", title: "Tried on the live site. Nothing was sent." };
}
