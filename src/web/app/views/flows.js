// The saved flows, and one flow with its editor, its runs and its files.

/** @import { Page, View } from "../types" */
/** @import { Flows } from "./flows/types" */
import { get } from "../api.js";
import { linkButton, tabs } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, heading } from "../parts/messages.js";
import { linkTo, remember } from "../place.js";
import { capitalised } from "../words.js";
import { printed, savedVersion } from "./flows/document.js";
import { Draft, drafts, keyOf } from "./flows/draft.js";
import { library, newFlowButton } from "./flows/library.js";
import { showPast } from "./flows/past.js";
import { workbench } from "./flows/workbench.js";

/**
 * A name that no flow has, since flows of one name share their runs and files.
 * @param {string} wanted
 * @param {Flows} known
 */
function unusedName(wanted, { saved, unsaved }) {
  const own = [...drafts.values()].filter((draft) => draft.isUnsaved);
  const used = new Set([...saved, ...unsaved, ...own].map(({ name }) => name));
  let name = wanted;
  for (let number = 2; used.has(name); number += 1) name = `${wanted} ${number}`;
  return name;
}

/**
 * The draft of a new flow. If the URL has a `goal`, its one step performs that goal.
 * @param {Flows} known
 * @param {Page} page
 */
function newDraft(known, { params, site: { host, summary } }) {
  const own = [...params].filter(([name]) => ["draft", "goal", "index"].includes(name));
  const key = String(new URLSearchParams([...own, ["host", host]]));
  const kept = drafts.get(key);
  if (kept?.isUnsaved || kept?.run?.isGoing) return kept;
  const [goal, index] = [params.get("goal"), Number(params.get("index"))];
  const url = summary?.meta.start ?? "https://app.example/";
  const step = goal ? { op: "do", goal, ...(index > 0 && { index }) } : { op: "goto", url };
  const doc = { name: unusedName(goal ?? "New flow", known), ...(host && { host }), steps: [step] };
  return new Draft(key, { text: printed(doc), revision: "" });
}

/**
 * The draft of a saved flow, and whether that has been saved elsewhere since the edits began.
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function openSaved(id, signal) {
  const saved = await savedVersion(id, signal);
  const draft = drafts.get(keyOf(id)) ?? new Draft(keyOf(id), saved);
  draft.refresh(saved);
  return { draft, isStale: draft.base.revision !== saved.revision };
}

/**
 * @param {string} host
 * @param {string} flow
 * @param {string[]} names
 * @param {string} chosen
 */
function partTabs(host, flow, names, chosen) {
  const parts = names.map((part) => ({
    text: capitalised(part),
    href: linkTo("flows", { host, flow, part }),
    current: part === chosen,
  }));
  return tabs("Parts of the flow", parts);
}

/**
 * @param {string | null} id Null for a new flow.
 * @param {Flows} known
 * @param {Page} page
 */
async function showFlow(id, known, page) {
  const { root, params, signal } = page;
  const { host } = page.site;
  const saved = known.saved.find((flow) => flow.id === id);
  const listed = saved ?? known.unsaved.find((flow) => flow.id === id);
  const held = id ? drafts.get(keyOf(id)) : newDraft(known, page);
  const kept = !id || held?.isUnsaved || held?.run?.isGoing ? held : undefined;
  const all = linkTo("flows", { host });
  if (!listed && !kept) {
    const text = "It was deleted and had no runs, or the link is for another data folder.";
    const gone = empty("flows", "There is no such flow", text, linkButton("All flows", null, all));
    return fill(root, heading(flows.title, flows.about), gone);
  }

  const names = saved || kept ? ["edit", "runs", "files"] : ["runs", "files"];
  const chosen = names.find((name) => id && name === params.get("part")) ?? names[0];
  const title = saved?.name ?? kept?.name ?? listed?.name ?? id ?? "";
  const [actions, body] = [h("div", "actions"), h("div", "stack")];
  const about = [
    h("a", { href: all }, "All flows"),
    !saved && !kept && " · This flow is not saved",
  ];
  const head = heading(title, about, actions);
  fill(root, head, id && partTabs(host, id, names, chosen), body);
  if (id && chosen !== "edit") return showPast({ id, part: chosen, run: held?.run, body }, page);

  const { draft, isStale } =
    kept && !saved
      ? { draft: kept, isStale: kept.base.revision !== "" }
      : await openSaved(id ?? "", signal);
  // A new flow gets its id, and with it its runs and files, at its first real run.
  const onidentified = () => {
    if (id || !draft.id) return;
    id = draft.id;
    remember({ flow: id, draft: null, goal: null, index: null });
    head.after(partTabs(host, id, names, chosen));
  };
  workbench({ draft, isStale, format: known.format, actions, body, onidentified }, page);
}

/** @type {View} */
export const flows = {
  name: "flows",
  title: "Flows",
  about: "Tasks that pwg repeats for you in a browser",
  needsSite: false,
  async show(page) {
    const { root, params, site, signal } = page;
    /** @type {Flows} */
    const known = await get("/app/flows", signal);
    const id = params.get("flow") || null;
    if (id || params.has("draft")) return showFlow(id, known, page);
    const create = known.saved.length > 0 && newFlowButton(site.host);
    fill(root, heading(flows.title, flows.about, create), library(known, page));
  },
};
