// The site's actions, and a form that runs the chosen one.

/** @import { Page, View } from "../types" */
/** @import { Action } from "./actions/types" */
import { get, latestOnly, sitePath } from "../api.js";
import { select } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, heading, load, warnings } from "../parts/messages.js";
import { here, linkTo, remember } from "../place.js";
import { capitalised, counted, ending } from "../words.js";
import { byArea, matching } from "./actions/list.js";
import { Runner } from "./actions/runner.js";
import { unansweredSends } from "./actions/sending.js";

/**
 * The list with its filters, which are kept in the URL.
 * @param {Action[]} all
 * @param {Page} page
 * @param {() => void} onchoose Called when the URL names another action.
 */
function actionList(all, { params }, onchoose) {
  /** @param {Action} action */
  const entry = ({ id, name, kind }) => {
    const now = Object.fromEntries(here().params);
    const link = h(
      "a",
      { href: linkTo("actions", { ...now, action: id }) },
      h("span", { dir: "auto" }, name),
      " ",
      h("span", "help", capitalised(kind)),
    );
    link.ariaCurrent = id === now.action ? "true" : null;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      // Following the link would make the whole view anew, and lose the place in the list.
      if (!link.ariaCurrent) history.pushState(null, "", link.href);
      draw();
      onchoose();
    };
    return link;
  };
  const draw = () => {
    const kept = matching(all, filter.value).filter((it) => !kind.value || it.kind === kind.value);
    fill(list, byArea(kept, entry));
    const part = kept.length < all.length ? `${kept.length} of ` : "";
    count.textContent = part + counted(all.length, "action");
  };
  const refilter = () => {
    remember({ q: filter.value, kind: kind.value });
    draw();
  };
  const filter = h("input", { type: "search", placeholder: "Filter", oninput: refilter });
  Object.assign(filter, { ariaLabel: "Filter actions", value: params.get("q") ?? "" });
  const kinds = [...new Set(all.map((it) => it.kind))].sort();
  const kind = select(
    ["", ...kinds].map((it) => [it, capitalised(it) || "All kinds"]),
    kinds.find((it) => it === params.get("kind")) ?? "",
    refilter,
  );
  kind.ariaLabel = "Kind of action";
  const list = h("nav", { className: "action-list", ariaLabel: "Actions" });
  const count = h("p", { className: "help", role: "status" });
  draw();
  return h("div", "action-rail stack tight", h("div", "action-filters", filter, kind), count, list);
}

/** @type {View} */
export const actions = {
  name: "actions",
  title: "Actions",
  about: "What a user can do on the site, and a form that does it",
  needsSite: true,
  async show(page) {
    const { root, site, signal } = page;
    /** @type {Action[]} */
    const all = (await get(sitePath(site.host, "actions"), signal)).actions;
    const [nextSignal, chosen] = [latestOnly(signal), h("div", "stack action-chosen")];
    const open = async () => {
      const { action: id, ...rest } = Object.fromEntries(here().params);
      const own = nextSignal();
      layout.classList.toggle("has-choice", Boolean(id));
      await load(chosen, own, async () => {
        if (id) {
          const form = await get(sitePath(site.host, "actions", id), own);
          return new Runner(form, { ...page, signal: own }).element;
        }
        if (all.length === 0) return empty("actions", "No actions", "The crawl found none.");
        const text = "Read a list, fill in a form or send it, in a browser that pwg drives.";
        return empty("actions", "Choose an action", text);
      });
      back.href = linkTo("actions", rest);
    };
    const list = actionList(all, page, async () => {
      await open();
      chosen.querySelector("h2")?.focus();
    });
    const back = h("a", "action-back", "← All actions");
    const layout = h("div", "action-layout", list, back, chosen);
    const report = site.summary?.meta ?? {};
    const cut = `The crawl is not complete (${ending(report).toLowerCase()}), so the site may have more.`;
    const said = warnings(report.complete === false ? [cut] : []);
    fill(root, heading(this.title, this.about), unansweredSends(), said, layout);
    const current = list.querySelector("[aria-current]");
    if (current instanceof HTMLElement) current.closest("nav")?.scrollTo(0, current.offsetTop - 80);
    await open();
  },
};
