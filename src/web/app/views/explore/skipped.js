// What is not in the graph: pages that failed, and the controls that were skipped, by reason.

/** @import { Page, Rows } from "../../types" */
/** @import { Row } from "./columns.js" */
import { latestOnly } from "../../api.js";
import { picks } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { empty, load, notice } from "../../parts/messages.js";
import { rememberedTable } from "../../parts/table.js";
import { remember } from "../../place.js";
import { capitalised, counted, reason } from "../../words.js";
import { controlColumns, cutNotice, rowsOf, urlColumn } from "./columns.js";
import { FAILED, nextStep } from "./next-steps.js";

/**
 * Each skipped control on each screen. As in a crawl's report, controls with one name and one
 * address or selector are the same `?one`, on however many screens they are.
 */
const SKIPPED = `
  { SELECT ?control ?reason { ?control a pwg:Control ; pwg:skipped ?reason } }
  UNION
  { SELECT ?control ?reason {
    ?address a pwg:Address ; pwg:skipped ?reason . ?control pwg:target ?address .
    FILTER NOT EXISTS { ?control pwg:skipped [] }
  } }
  ?state pwg:control ?control ; schema:url ?url .
  OPTIONAL { ?control rdfs:label ?name }
  OPTIONAL { ?control pwg:href ?href }
  OPTIONAL { ?control pwg:selector ?selector }
  BIND (CONCAT(COALESCE(?name, ""), " ", COALESCE(?href, ?selector, "")) AS ?one)`;

const COUNTS = `SELECT ?reason (COUNT(DISTINCT ?one) AS ?controls) { ${SKIPPED} } GROUP BY ?reason`;

const FAILED_PAGES = `
SELECT ?url ?status ?error (MIN(?fromUrl) AS ?example) {
  { ?state pwg:status [] } UNION { ?state pwg:error [] }
  ?state schema:url ?url .
  OPTIONAL { ?state pwg:status ?status }
  OPTIONAL { ?state pwg:error ?error }
  OPTIONAL { ?link pwg:leadsTo ?state . ?from pwg:control ?link ; schema:url ?fromUrl }
}
GROUP BY ?url ?status ?error
ORDER BY ?url`;

/**
 * The controls that were skipped for one reason, with a row for each name.
 * @param {string} code
 * @param {Page} page
 */
async function controlsTable(code, page) {
  const query = `
    SELECT ?name (COUNT(DISTINCT ?one) AS ?controls) (COUNT(DISTINCT ?state) AS ?screens)
      (MIN(?url) AS ?example) { ${SKIPPED} FILTER (?reason = ${JSON.stringify(code)}) }
    GROUP BY ?name ORDER BY ?name`;
  const found = await rowsOf(query, page);
  const columns = controlColumns(page.site.host);
  columns.push({ name: "Controls", value: (row) => Number(row.controls) });
  return [cutNotice(found), rememberedTable("skipped controls", columns, found.rows)];
}

/**
 * @param {Rows} found
 * @param {string} host
 */
function failedTable(found, host) {
  /** @param {Row} row */
  const problem = ({ status, error }) => capitalised(String(error ?? `it answered ${status}`));
  const columns = [
    urlColumn("Address", (/** @type {Row} */ row) => row.url, host),
    { name: "Problem", value: problem },
    urlColumn("Linked from", (/** @type {Row} */ row) => row.example, host),
  ];
  return [cutNotice(found), rememberedTable("failed pages", columns, found.rows)];
}

/** @param {Page} page */
export async function skipped(page) {
  const [counts, failed] = await Promise.all([rowsOf(COUNTS, page), rowsOf(FAILED_PAGES, page)]);
  const groups = counts.rows.map((row) => {
    const code = String(row.reason);
    return { ...reason(code), code, size: counted(Number(row.controls), "control") };
  });
  groups.sort((a, b) => a.rank - b.rank);
  if (failed.rows.length > 0) {
    const why = "These pages answered with an error, or could not be read.";
    const size = counted(failed.rows.length, "page");
    groups.unshift({ code: FAILED, name: "Failed", why, rank: 0, size });
  }
  if (groups.length === 0)
    return empty("check", "Nothing was skipped", "The crawl used every control that it saw.");

  const [shown, nextSignal] = [h("div", "stack"), latestOnly(page.signal)];
  const wanted = page.params.get("reason");
  const first = groups.findIndex(({ code }) => code === wanted);
  const gone = h("div", "stack");
  /** @param {number} at */
  const show = (at) => {
    const [{ code, why }, signal] = [groups[at], nextSignal()];
    return load(shown, signal, async () => [
      notice("info", h("p", "", why), nextStep(code, page.site)),
      ...(code === FAILED
        ? failedTable(failed, page.site.host)
        : await controlsTable(code, { ...page, signal })),
    ]);
  };
  const { list, mark } = picks(
    groups.map(({ name, size }) => [h("strong", "", name), h("span", "help", size)]),
    (at) => {
      remember({ reason: groups[at].code, filter: null, sort: null, descending: null, rows: null });
      gone.remove();
      show(at);
    },
  );
  if (wanted && first < 0)
    gone.append(notice("warn", "The group that this link names has nothing in the latest crawl."));
  mark(Math.max(first, 0));
  await show(Math.max(first, 0));
  return [gone, h("div", "split", list, shown)];
}
