// What a crawl found: forms, lists and downloads.

/** @import { FormEntry, Page } from "../../types" */
/** @import { Row } from "./columns.js" */
import { tool } from "../../api.js";
import { h } from "../../parts/dom.js";
import { empty } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";
import { askLink, controlColumns, cutNotice, rowsOf, urlColumn } from "./columns.js";

/** @param {Page} page */
export async function forms({ site: { host }, signal }) {
  /** @type {FormEntry[]} */
  const all = (await tool("list_forms", { host }, signal)).forms;
  const rows = all.filter((entry) => entry.field_count !== null);
  if (rows.length === 0) return empty("explore", "No forms", "The crawl saw no form on this site.");
  rows.sort((a, b) => (a.clicks ?? Infinity) - (b.clicks ?? Infinity));
  /** @param {FormEntry} row */
  const name = (row) => row.title || row.label;
  return rememberedTable(
    "forms",
    [
      {
        name: "Form",
        value: name,
        cell: (row) => askLink(host, name(row), row.opens_at ?? row.state_url),
      },
      { name: "Opened by", value: (row) => row.label },
      urlColumn("Address", (/** @type {FormEntry} */ row) => row.opens_at ?? row.state_url, host),
      { name: "Fields", value: (row) => row.field_count },
      { name: "Clicks", value: (row) => row.clicks },
    ],
    rows,
  );
}

/** @param {Page} page */
export async function content({ site: { host }, signal }) {
  /** @type {{ view_label: string, view_url: string, collections: { title: string, sample: string, count: number }[] }[]} */
  const views = (await tool("list_content", { host }, signal)).views;
  const rows = views.flatMap((view) => view.collections.map((list) => ({ ...view, ...list })));
  if (rows.length === 0) return empty("explore", "No lists", "The crawl saw no table or list.");
  return rememberedTable(
    "lists",
    [
      { name: "Table or list", value: (row) => row.title || row.view_label },
      {
        name: "First item",
        value: (row) => row.sample,
        cell: (row) => h("span", "clamp muted", row.sample),
      },
      urlColumn("Address", (/** @type {{ view_url: string }} */ row) => row.view_url, host),
      { name: "Items", value: (row) => row.count },
    ],
    rows,
  );
}

/** @param {Page} page */
export async function downloads(page) {
  const [{ host }, found] = [page.site, await rowsOf("downloads", page)];
  const { rows } = found;
  if (rows.length === 0) return empty("save", "No downloads", "The crawl saw no file to fetch.");
  const file = urlColumn("File", (/** @type {Row} */ row) => row.file, host);
  return [cutNotice(found), rememberedTable("downloads", controlColumns(host, file), rows)];
}
