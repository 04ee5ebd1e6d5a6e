// A table that can be sorted and filtered, and that shows long lists in batches.

/** @import { Child } from "./dom.js" */
import { here, remember } from "../place.js";
import { counted, fits } from "../words.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const PART = 100;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => string | number | null | undefined} value What is sorted and searched.
 * @property {(row: Row) => Child} [cell] What is shown, if not the value.
 */

const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Numbers come first, by their value, also those that are given as text.
 * @param {string} one
 * @param {string} other
 */
function order(one, other) {
  const [first, second] = [one, other].map((text) => NUMBER.test(text));
  if (first !== second) return first ? -1 : 1;
  return (first && Number(one) - Number(other)) || byText(one, other);
}

/**
 * @template Row
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Child[]} tools Controls to show beside the filter.
 */
export function table(name, columns, rows, ...tools) {
  return tableFrom(new URLSearchParams(), () => {}, name, columns, rows, tools);
}

/**
 * A table whose filter and order are kept in the URL. A view can have one.
 * @template Row
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Child[]} tools
 */
export function rememberedTable(name, columns, rows, ...tools) {
  return tableFrom(here().params, remember, name, columns, rows, tools);
}

/**
 * @template Row
 * @param {URLSearchParams} state The `filter`, `sort`, `descending` and `rows` to begin with.
 * @param {(changes: import("../place.js").Params) => void} onchange
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Child[]} tools
 */
function tableFrom(state, onchange, name, columns, rows, tools) {
  let limit = Math.max(PART, Number(state.get("rows")) || 0);
  let sorted = columns.findIndex((column) => column.name === state.get("sort"));
  let direction = state.has("descending") ? -1 : 1;
  const looks = columns.map(({ value }) =>
    rows.some((row) => typeof value(row) === "number") ? "number" : "",
  );
  /** @type {(row: Row, at: number) => string} */
  const text = (row, at) => String(columns[at].value(row) ?? "");
  /** @param {Row} row */
  const line = (row) =>
    h(
      "tr",
      "",
      columns.map(({ value, cell = value }, at) => h("td", looks[at], cell(row))),
    );

  const draw = () => {
    const typed = filter.value.trim();
    const kept = rows.filter(
      (row) => !typed || fits(columns.map((_, at) => text(row, at)).join(" "), typed),
    );
    if (sorted >= 0) kept.sort((a, b) => direction * order(text(a, sorted), text(b, sorted)));
    const none = h("td", { colSpan: columns.length, className: "muted" }, "No row has that.");
    fill(body, kept.length > 0 ? kept.slice(0, limit).map(line) : h("tr", "", none));
    count.textContent = (typed ? `${kept.length} of ` : "") + counted(rows.length, "row");
    more.hidden = kept.length <= limit;
    for (const head of heads) head.ariaSort = null;
    if (sorted >= 0) heads[sorted].ariaSort = direction > 0 ? "ascending" : "descending";
  };
  /** @param {number} at */
  const sort = (at) => {
    [sorted, direction] = [at, sorted === at ? -direction : 1];
    onchange({ sort: columns[at].name, descending: direction < 0 ? 1 : null });
    draw();
  };

  const heads = columns.map((column, at) => {
    const sorter = h("button", { onclick: () => sort(at) }, column.name, icon("up"));
    return h("th", { scope: "col", className: looks[at] }, sorter);
  });
  const filter = h("input", { type: "search", placeholder: "Filter", oninput: draw });
  filter.value = state.get("filter") ?? "";
  filter.addEventListener("input", () => onchange({ filter: filter.value }));
  filter.ariaLabel = `Filter ${name}`;
  const [body, count] = [h("tbody", ""), h("span", { className: "muted", role: "status" })];
  const more = button("Show more", "down", () => {
    limit += 2 * PART;
    onchange({ rows: limit });
    draw();
  });
  draw();
  const grid = h("table", { ariaLabel: name }, h("thead", "", h("tr", "", heads)), body);
  const hasBar = rows.length > 8 || tools.length > 0 || filter.value !== "";
  const bar = hasBar && h("div", "toolbar", filter, count, h("div", "actions", ...tools));
  return h("div", "stack", bar, h("div", "card scroller", grid), more);
}
