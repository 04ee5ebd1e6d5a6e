// The queries and table columns that the parts of Explore share.

/** @import { Column } from "../../parts/table.js" */
/** @import { Page, Rows } from "../../types" */
import { tool } from "../../api.js";
import { siteLink } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { notice } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { counted } from "../../words.js";

/** @typedef {Rows["rows"][number]} Row */

const MOST_ROWS = 5000;

/**
 * A name as a link to the Ask view, which shows the route to it.
 * @param {string} host
 * @param {unknown} name
 * @param {unknown} to The target's URL, which distinguishes targets with the same name.
 */
export function askLink(host, name, to) {
  if (!name) return h("span", "muted", "No name");
  return h(
    "a",
    { href: linkTo("ask", { host, q: String(name), to: String(to) }), dir: "auto" },
    String(name),
  );
}

/**
 * @template T
 * @param {string} name
 * @param {(row: T) => unknown} url
 * @param {string} host
 */
export function urlColumn(name, url, host) {
  /** @param {T} row */
  const value = (row) => String(url(row) ?? "");
  return { name, value, cell: (/** @type {T} */ row) => siteLink(value(row), host) };
}

/**
 * The table columns for controls returned by a query. `others` go after the name column.
 * @param {string} host
 * @param {Column<Row>[]} others
 * @returns {Column<Row>[]}
 */
export function controlColumns(host, ...others) {
  return [
    {
      name: "Control",
      value: (row) => String(row.name ?? ""),
      cell: (row) => askLink(host, row.name, row.file ?? row.example),
    },
    ...others,
    urlColumn("Seen on", (/** @type {Row} */ row) => row.example, host),
    { name: "Screens", value: (row) => Number(row.screens) },
  ];
}

/**
 * @param {string} query
 * @param {Page} page
 * @returns {Promise<Rows>}
 */
export function rowsOf(query, { site, signal }) {
  return tool("sparql", { query, host: site.host, limit: MOST_ROWS }, signal);
}

/**
 * Says so if a query has more rows than were fetched.
 * @param {Rows} found
 */
export function cutNotice({ truncated }) {
  return truncated && notice("info", `These are the first ${counted(MOST_ROWS, "row")}.`);
}
