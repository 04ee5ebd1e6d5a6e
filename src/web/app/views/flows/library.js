// The list of flows: those that are saved, this tab's drafts, and others that have runs or files.

/** @import { Page, SavedFlow } from "../../types" */
/** @import { Draft } from "./draft.js" */
/** @import { Flows } from "./types" */
import { linkButton } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { badge, empty } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";
import { linkTo } from "../../place.js";
import { drafts, keyOf, unusedNumber } from "./draft.js";
import { reworded } from "./wording.js";

/**
 * A link to an empty editor.
 * @param {string} host
 */
export function newFlowButton(host) {
  const href = linkTo("flows", { host, draft: unusedNumber() });
  return linkButton("New flow", "add", href, "primary");
}

/**
 * What this tab holds of a flow that the server does not.
 * @param {Draft | undefined} draft
 * @param {AbortSignal} signal
 */
function marks(draft, signal) {
  const running = draft?.run?.isGoing ? badge("Running", "info") : null;
  draft?.run?.addEventListener("end", () => running?.remove(), { signal });
  return [draft?.isUnsaved && badge("Not saved", "warn"), running];
}

/**
 * @param {SavedFlow[]} saved
 * @param {Page} page
 */
function savedTable(saved, { site: { host }, signal }) {
  /** @param {SavedFlow} flow */
  const link = ({ id, name }) => h("a", { href: linkTo("flows", { host, flow: id }) }, name ?? id);
  /** @param {SavedFlow} flow */
  const state = ({ id, error }) => [
    h(
      "div",
      "toolbar",
      error ? badge("Not valid", "bad") : badge("Valid", "good"),
      marks(drafts.get(keyOf(id)), signal),
    ),
    error && h("div", "help", reworded(error)),
  ];
  return rememberedTable(
    "flows",
    [
      { name: "Flow", value: (flow) => flow.name ?? flow.id, cell: link },
      { name: "State", value: (flow) => flow.error, cell: state },
      { name: "Site", value: (flow) => flow.host },
      { name: "Description", value: (flow) => flow.description },
    ],
    saved,
  );
}

/**
 * @param {string} title
 * @param {string} help
 * @param {HTMLElement[]} items
 */
function linkList(title, help, items) {
  if (items.length === 0) return null;
  const list = h("ul", { className: "card names", ariaLabel: title }, items);
  return h("section", "stack tight", h("h2", "label", title), h("p", "help", help), list);
}

/**
 * @param {Flows} flows
 * @param {Page} page
 */
export function library({ saved, unsaved }, page) {
  const { host } = page.site;
  const own = [...drafts.values()].filter(
    (draft) => draft.isUnsaved && !saved.some(({ id }) => id === draft.id),
  );
  const ownItems = own.map((draft) => {
    const href = linkTo("flows", { host, ...draft.place });
    return h("li", "toolbar", h("a", { href }, draft.name), marks(draft, page.signal));
  });
  const others = unsaved.filter(({ id }) => !own.some((draft) => draft.id === id));
  const otherItems = others.map(({ id, name }) =>
    h("li", "", h("a", { href: linkTo("flows", { host, flow: id }) }, name ?? id)),
  );
  const text =
    "A flow repeats a task for you, such as fetching every invoice or filling in a form. Try it as a dry run first.";
  return [
    saved.length > 0
      ? savedTable(saved, page)
      : empty("flows", "No flows yet", text, newFlowButton(host)),
    linkList("Drafts", "They are kept until this browser tab is closed.", ownItems),
    linkList(
      "Runs and files of other flows",
      "These were deleted, never saved, or run from a file.",
      otherItems,
    ),
  ];
}
