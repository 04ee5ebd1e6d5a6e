// The saved flows, and one flow with its editor, its runs and its files.

/** @import { Doc, FlowFormat, Page, SavedFlow, View } from "../types" */
import { get } from "../api.js";
import { linkButton, tabs } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { badge, empty, heading, load } from "../parts/messages.js";
import { table } from "../parts/table.js";
import { linkTo } from "../place.js";
import { capitalised } from "../words.js";
import { ledger, pastRuns } from "./flows/past.js";
import { workbench } from "./flows/workbench.js";

/**
 * @param {SavedFlow[]} saved
 * @param {string} host
 */
function library(saved, host) {
  const create = linkButton("New flow", "add", linkTo("flows", { host, draft: 1 }), "primary");
  if (saved.length === 0) {
    const text =
      "A flow repeats a task for you, such as fetching every invoice or filling in a form. Try it as a dry run first.";
    return [heading(flows.title, flows.about), empty("flows", "No flows yet", text, create)];
  }
  /** @param {SavedFlow} flow */
  const link = ({ id, name }) => h("a", { href: linkTo("flows", { host, flow: id }) }, name ?? id);
  return [
    heading(flows.title, flows.about, create),
    table(
      "flows",
      [
        { name: "Flow", value: (flow) => flow.name ?? flow.id, cell: link },
        { name: "Site", value: (flow) => flow.host },
        { name: "Description", value: (flow) => flow.description },
        {
          name: "State",
          value: (flow) => flow.error,
          cell: ({ error }) =>
            error ? [badge("Not valid", "bad"), h("div", "help", error)] : badge("Valid", "good"),
        },
      ],
      saved,
    ),
  ];
}

/**
 * Links to the files of flows that are not saved here, such as those that were run in a terminal.
 * @param {string[]} ledgers
 * @param {string} host
 */
function otherLedgers(ledgers, host) {
  const links = ledgers.map((flow) => linkButton(flow, "save", linkTo("flows", { host, flow })));
  return links.length > 0 && [h("h2", "label", "Files of other flows"), h("div", "toolbar", links)];
}

/**
 * The initial document of a new flow. If the URL has a `goal`, its one step performs that goal.
 * @param {Page} page
 * @returns {Doc}
 */
function firstDraft({ params, site }) {
  const [goal, index] = [params.get("goal"), Number(params.get("index"))];
  const url = site.summary?.meta.start ?? "https://app.example/";
  const step = goal ? { op: "do", goal, ...(index > 0 && { index }) } : { op: "goto", url };
  return { name: goal ?? "New flow", ...(site.host && { host: site.host }), steps: [step] };
}

/** @type {View} */
export const flows = {
  name: "flows",
  title: "Flows",
  about: "Tasks that pwg repeats for you in a browser",
  needsSite: false,
  async show(page) {
    const {
      root,
      params,
      site: { host },
      signal,
    } = page;
    /** @type {{ saved: SavedFlow[], ledgers: string[], format: FlowFormat }} */
    const { saved, ledgers, format } = await get("/app/flows", signal);
    const others = ledgers.filter((name) => !saved.some(({ id }) => id === name));
    const flow = params.get("flow");
    if (!flow && !params.has("draft"))
      return fill(root, library(saved, host), otherLedgers(others, host));

    const names = flow && others.includes(flow) ? ["files", "runs"] : ["edit", "runs", "files"];
    const chosen = names.find((name) => flow && name === params.get("part")) ?? names[0];
    const parts = names.map((part) => ({
      text: capitalised(part),
      href: linkTo("flows", { host, flow, part }),
      current: part === chosen,
    }));
    const title = saved.find(({ id }) => id === flow)?.name ?? flow ?? "New flow";
    const [actions, body] = [h("div", "actions"), h("div", "stack")];
    const back = h("a", { href: linkTo("flows", { host }) }, "All flows");
    fill(root, heading(title, back, actions), flow && tabs("Parts of the flow", parts), body);
    if (flow && chosen === "runs") return load(body, signal, () => pastRuns(flow, signal));
    if (flow && chosen === "files") return load(body, signal, () => ledger(flow, signal));
    const doc = flow
      ? await get(`/app/flows/${encodeURIComponent(flow)}`, signal)
      : firstDraft(page);
    workbench({ id: flow, doc, format, actions, body }, page);
  },
};
