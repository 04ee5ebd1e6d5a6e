// The form that chooses which articles to build.

/** @import { Action } from "../actions/types" */
/** @import { BuildRequest, Centre } from "./types" */
import { button, field } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { counted } from "../../words.js";
import { byArea, matching } from "../actions/list.js";

/**
 * @param {Action[]} actions
 * @param {Centre} centre
 * @param {(asked: BuildRequest) => Promise<boolean>} build Resolves to whether it ran to its end.
 */
export function chooser(actions, centre, build) {
  /** @type {Set<string>} */
  const ticked = new Set();
  const topics = () => {
    const typed = new Set(goals.value.split("\n").map((line) => line.trim()));
    typed.delete("");
    const chosen = actions.filter(({ id }) => ticked.has(id));
    return [...[...typed].map((goal) => ({ goal })), ...chosen.map(({ id }) => ({ action: id }))];
  };
  const recount = () => {
    const count = topics().length;
    submit.textContent = count > 0 ? `Build ${counted(count, "article")}` : "Build";
    submit.disabled = count === 0;
  };
  /** @param {Action} action */
  const entry = ({ id, name }) => {
    const box = h("input", { type: "checkbox", checked: ticked.has(id) });
    box.onchange = () => {
      ticked[box.checked ? "add" : "delete"](id);
      recount();
    };
    return field(name, box);
  };
  const draw = () => {
    fill(list, byArea(matching(actions, filter.value), entry));
    recount();
  };
  /** @param {Action[]} some */
  const tickOnly = (some) => {
    ticked.clear();
    for (const { id } of some) ticked.add(id);
    draw();
  };
  const tickShown = () =>
    tickOnly([...actions.filter(({ id }) => ticked.has(id)), ...matching(actions, filter.value)]);

  const goals = h("textarea", { rows: 3, oninput: recount });
  const filter = h("input", { type: "search", placeholder: "Filter", oninput: draw });
  filter.ariaLabel = "Filter actions";
  filter.onkeydown = (event) => event.key !== "Enter";
  const list = h("div", "guide-choices");
  const title = h("input", { value: centre.title ?? "", placeholder: "Help" });
  const address = h("input", { value: centre.base_url ?? "", inputMode: "url" });
  const addressHelp = "For the articles that you build now. If empty, the crawled address.";
  const submit = button("Build", null, null, "primary");
  const form = h(
    "form",
    "card pad stack",
    field("Goals", goals, "One on each line, in your own words."),
    h(
      "fieldset",
      "stack tight",
      h("legend", "", "Actions"),
      h(
        "div",
        "toolbar",
        filter,
        button("Select all", null, tickShown),
        button("Select none", null, () => tickOnly([])),
      ),
      list,
    ),
    h(
      "div",
      "fields",
      field("Title of the help centre", title),
      field("Address for readers", address, addressHelp),
    ),
    h("p", "help", "pwg follows each article's steps in a browser, and submits nothing."),
    submit,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!(await build({ articles: topics(), title: title.value, base_url: address.value }))) return;
    goals.value = "";
    tickOnly([]);
  };
  draw();
  return form;
}
