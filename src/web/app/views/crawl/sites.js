// The crawled sites, each with the graph that answers come from and any crawl that is not in use.

/** @import { Column } from "../../parts/table.js" */
/** @import { Site } from "../../types" */
/** @import { LatestCrawl } from "./types" */
import { button } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { badge } from "../../parts/messages.js";
import { table } from "../../parts/table.js";
import { linkTo } from "../../place.js";
import { counted, ending, moment } from "../../words.js";
import { canResume, endingBadge } from "./standing.js";

/** @typedef {Site & { crawl?: LatestCrawl }} Row */

/**
 * Whether the graph in use is that of a running crawl, whose card has its current counts.
 * @param {Row} row
 */
function isGrowing({ crawl }) {
  return crawl?.running && !crawl.finished_snapshot;
}

/** @param {Row} row */
function graphCell(row) {
  if (isGrowing(row)) return badge("Crawling", "info");
  if (!row.summary) return badge("Cannot be read", "bad");
  const finished = row.crawl?.finished_snapshot;
  return [endingBadge(row.summary.meta), finished && h("p", "help", moment(finished))];
}

/** @param {Row} row */
function laterCrawl({ crawl }) {
  if (!crawl?.finished_snapshot) return "";
  if (crawl.running) return "Crawling";
  return crawl.unfinished ? `Stopped at ${counted(crawl.unfinished.states ?? 0, "screen")}` : "";
}

/** @type {Column<Row>[]} */
const COLUMNS = [
  { name: "Graph in use", value: (row) => ending(row.summary?.meta ?? {}), cell: graphCell },
  {
    name: "Screens",
    value: (row) => (isGrowing(row) ? null : (row.summary?.states ?? row.summary?.nodes)),
  },
  { name: "Forms", value: (row) => (isGrowing(row) ? null : row.summary?.meta.forms) },
];

/**
 * @param {Site[]} sites
 * @param {LatestCrawl[]} [crawls] Those of the sites' profile, if the server may crawl.
 * @param {import("./form.js").CrawlForm} [form]
 */
export function siteList(sites, crawls = [], form) {
  const rows = sites.map((site) => ({
    ...site,
    crawl: crawls.find((crawl) => crawl.host === site.host),
  }));
  /** @param {Row} row */
  const actions = ({ crawl, summary }) =>
    crawl &&
    !crawl.running &&
    h(
      "div",
      "toolbar",
      canResume(crawl) && button("Resume", null, () => form?.resume(crawl)),
      button("Crawl again", null, () => form?.repeat(crawl, summary?.meta.start)),
    );
  // The actions are in the first column, since a phone shows no more than the first few.
  /** @type {Column<Row>} */
  const site = {
    name: "Site",
    value: (row) => row.host,
    cell: (row) => [h("a", { href: linkTo("ask", { host: row.host }) }, row.host), actions(row)],
  };
  const columns = [site, ...COLUMNS];
  if (rows.some(laterCrawl)) columns.push({ name: "Later crawl, not in use", value: laterCrawl });
  return rows.length > 0 && [h("h2", "", "Crawled sites"), table("sites", columns, rows)];
}
