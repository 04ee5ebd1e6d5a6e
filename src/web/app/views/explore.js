// Lists what a crawl found, and what it skipped and why.

/** @import { Child } from "../parts/dom.js" */
/** @import { FormEntry, Page, Rows, View } from "../types" */
import { tool } from "../api.js";
import { picks, siteLink, tabs } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, heading, load, notice, warnings } from "../parts/messages.js";
import { table } from "../parts/table.js";
import { linkTo } from "../place.js";
import { counted, ending, reason } from "../words.js";

/** @typedef {Rows["rows"][number]} Row */

const MOST_ROWS = 5000;

const SKIPPED = `
SELECT ?reason ?name (COUNT(DISTINCT ?state) AS ?screens) (MIN(?url) AS ?example) {
  { SELECT ?control ?reason { ?control a pwg:Control ; pwg:skipped ?reason } }
  UNION
  { SELECT ?control ?reason {
    ?address a pwg:Address ; pwg:skipped ?reason . ?control pwg:target ?address .
    FILTER NOT EXISTS { ?control pwg:skipped [] }
  } }
  ?state pwg:control ?control ; schema:url ?url .
  OPTIONAL { ?control rdfs:label ?name }
}
GROUP BY ?reason ?name
ORDER BY ?reason ?name`;

/**
 * A name as a link to the Ask view, which shows the route to it.
 * @param {string} host
 * @param {unknown} name
 * @param {unknown} to The target's URL, which distinguishes targets with the same name.
 */
function askLink(host, name, to) {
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
function urlColumn(name, url, host) {
  /** @param {T} row */
  const value = (row) => String(url(row) ?? "");
  return { name, value, cell: (/** @type {T} */ row) => siteLink(value(row), host) };
}

/**
 * The table columns for controls returned by a query. `others` go after the name column.
 * @param {string} host
 * @param {import("../parts/table.js").Column<Row>[]} others
 * @returns {import("../parts/table.js").Column<Row>[]}
 */
function controlColumns(host, ...others) {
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
function rowsOf(query, { site, signal }) {
  return tool("sparql", { query, host: site.host, limit: MOST_ROWS }, signal);
}

/** @param {Page} page */
async function forms({ site: { host }, signal }) {
  /** @type {FormEntry[]} */
  const all = (await tool("list_forms", { host }, signal)).forms;
  const rows = all.filter((entry) => entry.field_count !== null);
  if (rows.length === 0) return empty("explore", "No forms", "The crawl saw no form on this site.");
  rows.sort((a, b) => (a.clicks ?? Infinity) - (b.clicks ?? Infinity));
  /** @param {FormEntry} row */
  const name = (row) => row.title || row.label;
  return table(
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
async function content({ site: { host }, signal }) {
  /** @type {{ view_label: string, view_url: string, collections: { title: string, sample: string, count: number }[] }[]} */
  const views = (await tool("list_content", { host }, signal)).views;
  const rows = views.flatMap((view) => view.collections.map((list) => ({ ...view, ...list })));
  if (rows.length === 0) return empty("explore", "No lists", "The crawl saw no table or list.");
  return table(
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
async function downloads(page) {
  const [{ host }, { rows }] = [page.site, await rowsOf("downloads", page)];
  if (rows.length === 0) return empty("save", "No downloads", "The crawl saw no file to fetch.");
  const file = urlColumn("File", (/** @type {Row} */ row) => row.file, host);
  return table("downloads", controlColumns(host, file), rows);
}

/** @param {Page} page */
async function skipped(page) {
  const { rows, truncated } = await rowsOf(SKIPPED, page);
  if (rows.length === 0)
    return empty("check", "Nothing was skipped", "The crawl used every control that it saw.");
  const groups = Map.groupBy(rows, (row) => String(row.reason));
  const codes = [...groups.keys()].sort((a, b) => reason(a).rank - reason(b).rank);
  const shown = h("div", "stack");
  const { list, choose } = picks(
    codes.map((code) => [
      h("strong", "", reason(code).name),
      h("span", "help", counted(groups.get(code)?.length ?? 0, "control")),
    ]),
    (at) => {
      const controls = table(
        "skipped controls",
        controlColumns(page.site.host),
        groups.get(codes[at]) ?? [],
      );
      fill(shown, notice("info", reason(codes[at]).why), controls);
    },
  );
  choose(0);
  return [
    truncated && notice("info", `These are the first ${MOST_ROWS} controls.`),
    h("div", "split", list, shown),
  ];
}

/** @param {Page} page */
async function blocked({ site }) {
  const rows = site.summary?.meta.blocked ?? [];
  if (rows.length === 0)
    return empty("check", "Nothing was blocked", "No page tried to send a write during the crawl.");
  const about =
    "Pages tried to send these requests, which could have changed something. None left the browser.";
  return [
    notice("info", about),
    table(
      "blocked requests",
      [
        { name: "Request", value: (row) => row.request, cell: (row) => h("code", "", row.request) },
        {
          name: "Effect on the crawl",
          value: (row) => row.emptied,
          cell: ({ emptied, allow }) =>
            emptied
              ? [
                  `${emptied} stayed empty. If the request only reads, crawl with `,
                  h("code", "", allow),
                ]
              : h("span", "muted", "None seen"),
        },
        { name: "Tries", value: (row) => row.count },
      ],
      rows,
    ),
  ];
}

/** @type {Record<string, (page: Page) => Promise<Child>>} */
const PARTS = {
  Forms: forms,
  Content: content,
  Downloads: downloads,
  Skipped: skipped,
  Blocked: blocked,
};

/** @type {View} */
export const explore = {
  name: "explore",
  title: "Explore",
  about: "Forms, lists and downloads, and what the crawl left alone",
  needsSite: true,
  show(page) {
    const { root, params, site, signal } = page;
    const names = Object.keys(PARTS);
    const chosen = names.find((name) => name.toLowerCase() === params.get("part")) ?? names[0];
    const parts = names.map((text) => {
      const href = linkTo("explore", { host: site.host, part: text.toLowerCase() });
      return { text, href, current: text === chosen };
    });
    const [report, body] = [site.summary?.meta ?? {}, h("div", "stack")];
    const cut = `The crawl is not complete (${ending(report).toLowerCase()}), so the site may have more.`;
    const said = [
      ...(report.complete === false ? [cut] : []),
      ...(report.warnings ?? []),
      ...(site.summary?.warnings ?? []),
    ];
    const bar = tabs("What to list", parts);
    fill(root, heading(this.title, this.about), warnings(said), bar, body);
    if (params.has("part")) bar.querySelectorAll("a")[names.indexOf(chosen)].focus();
    return load(body, signal, () => PARTS[chosen](page));
  },
};
