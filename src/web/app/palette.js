// The command palette: go to a view, a site, a named query, a flow or an action, or ask what was
// typed.

/** @import { SavedFlow, Setting, Site, View } from "./types" */
import { get, tool } from "./api.js";
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { here, linkTo } from "./place.js";
import { fits, titled } from "./words.js";

/** @typedef {{ glyph: string, text: string, note: string, href: string }} Choice */

/** @typedef {{ views: View[], sites: Site[], host: string, setting: Setting }} Known */

const MOST_SHOWN = 50;

/** @type {(glyph: string, text: string, note: string, href: string) => Choice} */
const choice = (glyph, text, note, href) => ({ glyph, text, note, href });

/** @param {Known} known */
function fixedChoices({ views, sites, host, setting }) {
  const others = sites.filter((site) => site.host !== host);
  return [
    ...views.map(({ name, title, about }) => choice(name, title, about, linkTo(name, { host }))),
    ...others.map(({ host }) =>
      choice("crawl", host, "Switch to this site", linkTo(here().view, { host })),
    ),
    ...setting.queries.map(({ name }) =>
      choice("query", titled(name), "Run this query", linkTo("query", { host, name })),
    ),
  ];
}

/** @param {string} host */
async function flowChoices(host) {
  /** @type {SavedFlow[]} */
  const saved = (await get("/app/flows")).saved;
  return saved.map(({ id, name }) =>
    choice("flows", name ?? id, "Open this flow", linkTo("flows", { host, flow: id })),
  );
}

/** @param {string} host */
async function actionChoices(host) {
  /** @type {{ id: string, name: string, area: string }[]} */
  const all = (await tool("list_actions", { host, max_bytes: 4_000_000 })).actions;
  return all.map(({ id, name, area }) =>
    choice("actions", name, `Action in ${area}`, linkTo("actions", { host, action: id })),
  );
}

/** @param {Known} known */
export function openPalette(known) {
  if (document.querySelector(".palette")) return;
  const { host } = known;
  const all = fixedChoices(known);
  /** @type {Choice[]} */
  let shown = [];
  let active = 0;

  /** @param {number} at */
  const activate = (at) => {
    active = (at + shown.length) % shown.length;
    [...list.children].forEach((item, at) => (item.ariaSelected = String(at === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  };
  /** @param {Choice | undefined} choice */
  const go = (choice) => {
    if (!choice) return;
    dialog.close();
    location.hash = choice.href;
  };
  const draw = () => {
    const typed = input.value.trim();
    const question = choice("ask", typed, `Ask ${host}`, linkTo("ask", { host, q: typed }));
    shown = all.filter(({ text }) => fits(text, typed)).slice(0, MOST_SHOWN);
    if (typed && host) shown.push(question);
    const items = shown.map((choice, at) =>
      h(
        "li",
        { id: `choice-${at}`, role: "option", onclick: () => go(choice) },
        icon(choice.glyph),
        h("span", "name", choice.text),
        h("span", "muted", choice.note),
      ),
    );
    fill(list, items);
    activate(0);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter") go(shown[active]);
    else return;
    event.preventDefault();
  };

  const placeholder = "Ask a question, or go to…";
  const list = h("ul", { id: "choices", role: "listbox", ariaLabel: "Commands" });
  const input = h("input", { role: "combobox", ariaExpanded: "true", placeholder, onkeydown });
  Object.assign(input, { ariaLabel: placeholder, autocomplete: "off", oninput: draw });
  input.setAttribute("aria-controls", list.id);
  const dialog = h("dialog", { className: "palette", ariaLabel: "Command palette" }, input, list);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
  draw();

  // If these cannot be had, their own views say why.
  list.ariaBusy = "true";
  Promise.allSettled([flowChoices(host), host ? actionChoices(host) : []]).then((found) => {
    const picked = active > 0 && shown[active].href;
    all.push(...found.flatMap((it) => (it.status === "fulfilled" ? it.value : [])));
    list.ariaBusy = null;
    draw();
    if (picked) activate(shown.findIndex(({ href }) => href === picked));
  });
}
