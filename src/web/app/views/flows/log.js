// The event log of a flow run, live or past.

/** @import { Tone } from "../../parts/messages.js" */
/** @import { Doc, Run, RunEvent } from "../../types" */
import { wasAborted } from "../../api.js";
import { button } from "../../parts/controls.js";
import { fill, h, saveFile } from "../../parts/dom.js";
import { badge, failed, warnings } from "../../parts/messages.js";
import { capitalised, counted, duration, moment, titled } from "../../words.js";
import { gist } from "./arguments.js";
import { placedMessage, reworded, stepNumber } from "./wording.js";

/** @typedef {[name: string, tone: Tone]} Outcome */

/** @type {Record<string, Outcome | undefined>} */
const STATUSES = {
  ok: ["Done", "good"],
  new: ["New", "good"],
  dupe: ["Duplicate", ""],
  "dry-run": ["Would do", "info"],
  skipped: ["Skipped", "warn"],
  error: ["Failed", "bad"],
  aborted: ["Aborted", "bad"],
};

/**
 * @param {string} status
 * @returns {Outcome}
 */
const ofStatus = (status) => STATUSES[status] ?? [titled(status), ""];

/**
 * How a run ended. It is "Done" only if nothing was left out or warned of.
 * @param {Run} run
 * @returns {Outcome}
 */
export function outcomeOf({ status, aborted, stats, warnings: said, dry_run }) {
  if (aborted?.startsWith("it was stopped")) return ["Stopped", "warn"];
  if (status !== "ok") return ofStatus(status);
  const done = dry_run ? "Checked" : "Done";
  if (stats.steps_skipped > 0) return [`${counted(stats.steps_skipped, "step")} skipped`, "warn"];
  return said.length > 0 ? [`${done}, with warnings`, "warn"] : [done, "good"];
}

/**
 * @param {RunEvent & Doc} event
 * @returns {Outcome}
 */
function markOf({ op, status, reason }) {
  if (op === "run" && status !== "started") return ["Ended", ""];
  const isCut = op === "paginate" && String(reason).startsWith("max_pages");
  return isCut ? ["Cut short", "warn"] : ofStatus(status);
}

/** @param {RunEvent & Doc} event */
function lineOf(event) {
  const { op, status, step, message, ...details } = event;
  if (op === "log" && status === "ok") return message;
  if (status === "new") return details.name ?? message;
  if (status === "dupe") return `${details.name}, first seen ${moment(details.first_seen ?? "")}`;
  // A dry run lists a step's arguments as `key=value`.
  const keys = Object.keys(details).filter((key) => ` ${message}`.includes(` ${key}=`));
  if (step && keys.some((key) => message.startsWith(`${key}=`))) {
    return `${titled(op)}: ${gist(Object.fromEntries(keys.map((key) => [key, details[key]])))}`;
  }
  return op === "run" && status === "started" ? capitalised(message) : reworded(message);
}

export class Log {
  /** @type {Outcome} */
  outcome = ["Running", "info"];
  #counts = { new: 0, dupe: 0 };
  #lines = h("ol", { className: "log", tabIndex: 0, ariaLabel: "Log" });
  #files = h("span", "muted");
  #ending = h("span", { className: "toolbar ending", role: "status" }, badge(...this.outcome));
  #notes = h("div", "stack");
  element = h(
    "div",
    "stack",
    h("div", "toolbar", this.#ending, h("div", "actions", this.#files)),
    this.#notes,
    this.#lines,
  );

  /** How many events it shows. */
  get length() {
    return this.#lines.childElementCount;
  }

  /** Takes the focus to where no key starts or stops a run. */
  focus() {
    this.#lines.focus({ preventScroll: true });
  }

  /** @param {RunEvent} event */
  add(event) {
    const [lines, { status, step }] = [this.#lines, event];
    const wasAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
    const number = step && h("span", "number", `${stepNumber(step)} `);
    lines.append(h("li", "", badge(...markOf(event)), h("span", "", number, lineOf(event))));
    if (wasAtEnd) lines.scrollTop = lines.scrollHeight;
    if (status === "new" || status === "dupe") this.#counts[status] += 1;
    this.#files.textContent = `Files: ${this.#counts.new} new, ${this.#counts.dupe} duplicate`;
  }

  stopping() {
    this.#show(["Stopping", "info"]);
  }

  /** @param {Run} run */
  finish(run) {
    const { dry_run, duration_s, collected, steps, aborted } = run;
    const took = dry_run ? "A dry run: nothing was opened or changed." : duration(duration_s);
    this.#show(outcomeOf(run), took);
    this.#files.hidden = dry_run;
    const skipped = steps.filter(({ status }) => status === "skipped");
    const reasons = new Set(skipped.map(({ step, message }) => `${step} was skipped: ${message}`));
    const said = [...(aborted ? [aborted] : []), ...[...reasons].slice(0, 5), ...run.warnings];
    fill(this.#notes, warnings(said.map(reworded)));
    if (dry_run || Object.keys(collected).length === 0) return;
    const rows = new Blob([JSON.stringify(collected, null, 2)], { type: "application/json" });
    this.element.append(
      button("Save the collected rows", "save", () => saveFile("collected.json", rows)),
    );
  }

  /**
   * Ends the log of a run that gave no record.
   * @param {Error} error
   * @param {boolean} mayHaveActed
   */
  cut(error, mayHaveActed) {
    const isStopped = wasAborted(error);
    this.#show(isStopped ? ["Stopped", "warn"] : ["Failed", "bad"]);
    if (!isStopped) error.message = placedMessage(error);
    const doubt = "The log may lack the last steps. Check Runs before you run it again.";
    fill(this.#notes, !isStopped && failed(error), warnings(mayHaveActed ? [doubt] : []));
  }

  /** @param {Outcome} outcome */
  #show(outcome, note = "") {
    this.outcome = outcome;
    fill(this.#ending, badge(...outcome), h("span", "muted", note));
  }
}
