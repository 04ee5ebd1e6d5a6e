// The writes that pages tried to send during a crawl.

/** @import { Blocked, Page } from "../../types" */
import { h } from "../../parts/dom.js";
import { empty, notice } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";

/** @param {Blocked} blocked */
function effect({ emptied, allow }) {
  if (!emptied) return h("span", "muted", "None seen");
  if (!allow) return `${emptied} stayed empty. The request is excluded, or says that it writes.`;
  const advice = `${emptied} stayed empty. If the request only reads, crawl in a terminal with `;
  return [advice, h("code", "", allow)];
}

/** @param {Page} page */
export async function blocked({ site }) {
  const rows = site.summary?.meta.blocked ?? [];
  if (rows.length === 0)
    return empty("check", "Nothing was blocked", "No page tried to send a write during the crawl.");
  const about =
    "Pages tried to send these requests, which could have changed something. None left the browser.";
  return [
    notice("info", about),
    rememberedTable(
      "blocked requests",
      [
        { name: "Request", value: (row) => row.request, cell: (row) => h("code", "", row.request) },
        { name: "Effect on the crawl", value: (row) => row.emptied, cell: effect },
        { name: "Tries", value: (row) => row.count },
      ],
      rows,
    ),
  ];
}
