// The command palette: go to a view, a site or a named query, or ask what was typed.

/** @import { Setting, Site, View } from "./types" */
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { here, linkTo } from "./place.js";
import { fits, titled } from "./words.js";

/** @typedef {{ glyph: string, text: string, note: string, href: string }} Choice */

/**
 * @param {string} typed
 * @param {{ views: View[], sites: Site[], host: string, setting: Setting }} known
 * @returns {Choice[]}
 */
function choices(typed, { views, sites, host, setting }) {
  /** @type {(glyph: string, text: string, note: string, href: string) => Choice} */
  const choice = (glyph, text, note, href) => ({ glyph, text, note, href });
  const others = sites.filter((site) => site.host !== host);
  const all = [
    ...views.map(({ name, title, about }) => choice(name, title, about, linkTo(name, { host }))),
    ...others.map(({ host }) =>
      choice("crawl", host, "Switch to this site", linkTo(here().view, { host })),
    ),
    ...setting.queries.map(({ name }) =>
      choice("query", titled(name), "Run this query", linkTo("query", { host, name })),
    ),
  ];
  const question = choice("ask", typed, `Ask ${host}`, linkTo("ask", { host, q: typed }));
  return [...all.filter(({ text }) => fits(text, typed)), ...(typed && host ? [question] : [])];
}

/** @param {Parameters<typeof choices>[1]} known */
export function openPalette(known) {
  if (document.querySelector(".palette")) return;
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
    shown = choices(input.value.trim(), known);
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
}
