// What a flow has done: its runs, and the ledger of the files that it fetched.

/** @import { LedgerEntry, Page, Run } from "../../types" */
/** @import { FlowRun } from "./running.js" */
import { get, latestOnly, request } from "../../api.js";
import { button, siteLink } from "../../parts/controls.js";
import { fill, h, saveFile } from "../../parts/dom.js";
import { badge, empty, failed, load, notice, warnings } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";
import { here, linkTo, remember } from "../../place.js";
import { counted, moment } from "../../words.js";
import { flowPath } from "./document.js";
import { Log, outcomeOf } from "./log.js";

/**
 * Shows a flow's runs or its files, and again when the run that is going has ended.
 * @param {{ id: string, part: string, run?: FlowRun | null, body: HTMLElement }} flow
 * @param {Page} page
 */
export function showPast({ id, part, run, body }, page) {
  const [content, nextSignal] = [h("div", "stack"), latestOnly(page.signal)];
  const show = () => {
    const signal = nextSignal();
    const stop = button("Stop", "stop", () => run?.stop());
    const going = notice("info", "This flow is running. The list is renewed when it ends.", stop);
    fill(body, run?.isGoing && going, content);
    return load(content, signal, () => (part === "runs" ? pastRuns : ledger)(id, signal));
  };
  if (part === "runs") run?.watch(page.signal);
  run?.addEventListener("end", show, { signal: page.signal });
  return show();
}

/**
 * @param {string} flow
 * @param {AbortSignal} leaving
 */
async function pastRuns(flow, leaving) {
  /** @type {Run[]} */
  const runs = await get(`${flowPath(flow)}/runs`, leaving);
  const named = here().params.get("run");
  if (runs.length === 0 && !named)
    return empty("changes", "No runs yet", "Real runs are listed here. Dry runs are not kept.");
  const [output, nextSignal] = [h("section", "card pad stack pinned"), latestOnly(leaving)];
  /** @type {Map<string | null, HTMLElement>} */
  const openers = new Map();
  /** @param {string | null} id */
  const open = (id) => {
    const signal = nextSignal();
    openers.forEach((opener, own) => (opener.ariaCurrent = own === id ? "true" : null));
    return load(output, signal, async () => {
      if (!runs.some((run) => run.id === id)) {
        return notice("warn", "The run that this link names is no longer kept.");
      }
      /** @type {[Run, Log]} */
      const [run, log] = [await get(`/app/runs/${id}`, signal), new Log()];
      run.steps.forEach((event) => log.add(event));
      log.finish(run);
      return [h("h2", "", `Run of ${moment(run.started_at)}`), log.element];
    });
  };
  /** @param {string | null} id */
  const choose = async (id) => {
    const link = linkTo("flows", { ...Object.fromEntries(here().params), run: id });
    if (link !== location.hash) history.pushState(null, "", link);
    await open(id);
    output.scrollIntoView({ block: "nearest" });
  };
  for (const { id, started_at } of runs) {
    openers.set(
      id,
      h("button", { className: "link", onclick: () => choose(id) }, moment(started_at)),
    );
  }
  if (!named) remember({ run: runs[0].id });
  open(named ?? runs[0].id);
  return h(
    "div",
    "halves",
    rememberedTable(
      "runs",
      [
        { name: "Started", value: (run) => run.started_at, cell: (run) => openers.get(run.id) },
        {
          name: "Result",
          value: (run) => outcomeOf(run)[0],
          cell: (run) => badge(...outcomeOf(run)),
        },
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
async function ledger(flow, signal) {
  const path = `${flowPath(flow)}/files`;
  /** @type {LedgerEntry[]} */
  const entries = await get(path, signal);
  if (entries.length === 0) {
    return empty(
      "save",
      "No files yet",
      "The ledger lists each file that this flow has fetched, once.",
    );
  }
  const trouble = h("div", "stack");
  /**
   * @param {string} from
   * @param {string} name
   */
  const save = async (from, name) => {
    try {
      const response = await request(from, {});
      saveFile(name, await response.blob());
      const missing = Number(response.headers.get("pwg-missing"));
      const lack = `The archive lacks ${counted(missing, "file")} that the data folder no longer has.`;
      fill(trouble, warnings(missing > 0 ? [lack] : []));
    } catch (error) {
      fill(trouble, failed(error));
    }
    trouble.scrollIntoView({ block: "nearest" });
  };
  const saveAll = async () => {
    allSaver.disabled = true;
    await save(`${path}.zip`, `${flow}.zip`);
    allSaver.disabled = false;
  };
  const allSaver = button("Save all", "save", saveAll);
  /** @param {LedgerEntry} entry */
  const saver = ({ sha256, name }) => {
    const onclick = () => save(`${path}/${encodeURIComponent(sha256)}`, name ?? sha256);
    return h("button", { className: "link", onclick }, "Save");
  };
  const files = rememberedTable(
    "files",
    [
      { name: "File", value: (entry) => entry.name },
      { name: "Action", value: () => "", cell: saver },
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
    ],
    entries.reverse(),
    allSaver,
  );
  return [trouble, files];
}
