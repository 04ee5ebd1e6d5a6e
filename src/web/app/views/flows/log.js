// The event log of a flow run, live or past.

/** @import { Tone } from "../../parts/messages.js" */
/** @import { Run, RunEvent } from "../../types" */
import { button } from "../../parts/controls.js";
import { fill, h, saveFile } from "../../parts/dom.js";
import { badge, warnings } from "../../parts/messages.js";
import { capitalised, duration, titled } from "../../words.js";

/** @type {Record<string, [name: string, tone: Tone] | undefined>} */
const STATUSES = {
  ok: ["Done", "good"],
  new: ["New", "good"],
  dupe: ["Duplicate", ""],
  "dry-run": ["Would do", "info"],
  skipped: ["Skipped", "warn"],
  error: ["Failed", "bad"],
  aborted: ["Aborted", "bad"],
};

/** @param {string} status */
export function statusBadge(status) {
  return badge(...(STATUSES[status] ?? [titled(status), ""]));
}

export class Log {
  #counts = { new: 0, dupe: 0 };
  #lines = h("ol", { className: "log", tabIndex: 0, ariaLabel: "Log" });
  #files = h("span", "muted");
  #ending = h("span", { className: "toolbar", role: "status" }, badge("Running", "info"));
  element = h(
    "div",
    "stack",
    h("div", "toolbar", this.#ending, h("div", "actions", this.#files)),
    this.#lines,
  );

  /** @param {RunEvent} event */
  add({ status, message }) {
    const lines = this.#lines;
    const wasAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
    lines.append(h("li", "", statusBadge(status), h("span", "", capitalised(message))));
    if (wasAtEnd) lines.scrollTop = lines.scrollHeight;
    if (status === "new" || status === "dupe") this.#counts[status] += 1;
    this.#files.textContent = `Files: ${this.#counts.new} new, ${this.#counts.dupe} duplicate`;
  }

  /** @param {Run} run */
  finish({ status, dry_run, duration_s, collected, warnings: said }) {
    const took = dry_run ? "A dry run: nothing was opened or changed." : duration(duration_s);
    fill(this.#ending, statusBadge(status), h("span", "muted", took));
    this.#files.hidden = dry_run;
    this.element.append(...warnings(said));
    if (dry_run || Object.keys(collected).length === 0) return;
    const rows = new Blob([JSON.stringify(collected, null, 2)], { type: "application/json" });
    this.element.append(
      button("Save the collected rows", "save", () => saveFile("collected.json", rows)),
    );
  }

  /** @param {string} why */
  cut(why) {
    fill(this.#ending, badge(why, "warn"));
  }
}
