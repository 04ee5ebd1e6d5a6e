// What a flow has done: its runs, and the ledger of the files that it fetched.

/** @import { LedgerEntry, Run } from "../../types" */
import { get, latestOnly, request } from "../../api.js";
import { siteLink } from "../../parts/controls.js";
import { h, saveFile } from "../../parts/dom.js";
import { empty, load, toast } from "../../parts/messages.js";
import { table } from "../../parts/table.js";
import { moment } from "../../words.js";
import { Log, statusBadge } from "./log.js";

/**
 * @param {string} flow
 * @param {AbortSignal} leaving
 */
export async function pastRuns(flow, leaving) {
  /** @type {Run[]} */
  const runs = await get(`/app/flows/${encodeURIComponent(flow)}/runs`, leaving);
  if (runs.length === 0)
    return empty("changes", "No runs yet", "Real runs are listed here. Dry runs are not kept.");
  const [output, nextSignal] = [h("section", "card pad stack pinned"), latestOnly(leaving)];
  /** @param {Run} run */
  const open = ({ id, started_at }) => {
    const signal = nextSignal();
    load(output, signal, async () => {
      /** @type {[Run, Log]} */
      const [run, log] = [await get(`/app/runs/${id}`, signal), new Log()];
      run.steps.forEach((event) => log.add(event));
      log.finish(run);
      return [h("h2", "", `Run of ${moment(started_at)}`), log.element];
    });
  };
  open(runs[0]);
  return h(
    "div",
    "halves",
    table(
      "runs",
      [
        {
          name: "Started",
          value: (run) => run.started_at,
          cell: (run) =>
            h("button", { className: "link", onclick: () => open(run) }, moment(run.started_at)),
        },
        { name: "Result", value: (run) => run.status, cell: (run) => statusBadge(run.status) },
        { name: "New", value: (run) => run.stats.artifacts_new },
        { name: "Duplicate", value: (run) => run.stats.artifacts_dupe },
      ],
      runs,
    ),
    output,
  );
}

/** @param {number | null} bytes */
function size(bytes) {
  if (bytes === null) return "";
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power]}`;
}

/**
 * @param {string} flow
 * @param {AbortSignal} signal
 */
export async function ledger(flow, signal) {
  const path = `/app/flows/${encodeURIComponent(flow)}/files`;
  /** @type {LedgerEntry[]} */
  const entries = await get(path, signal);
  if (entries.length === 0) {
    return empty(
      "save",
      "No files yet",
      "The ledger lists each file that this flow has fetched, once.",
    );
  }
  /** @param {LedgerEntry} entry */
  const save = ({ sha256, name }) =>
    request(`${path}/${encodeURIComponent(sha256)}`, {})
      .then(async (response) => saveFile(name ?? sha256, await response.blob()))
      .catch((error) => toast(`Not saved: ${error.message}`));
  return table(
    "files",
    [
      { name: "File", value: (entry) => entry.name },
      { name: "From", value: (entry) => entry.source, cell: (entry) => siteLink(entry.source) },
      {
        name: "First seen",
        value: (entry) => entry.seen_at,
        cell: (entry) => moment(entry.seen_at ?? ""),
      },
      {
        name: "SHA-256",
        value: (entry) => entry.sha256,
        cell: (entry) => h("code", { title: entry.sha256 }, entry.sha256.slice(0, 10)),
      },
      { name: "Size", value: (entry) => entry.size, cell: (entry) => size(entry.size) },
      {
        name: "Action",
        value: () => "",
        cell: (entry) => h("button", { className: "link", onclick: () => save(entry) }, "Save"),
      },
    ],
    entries.reverse(),
  );
}
