// A SPARQL editor, with the named queries and the graph's terms beside it.

/** @import { Page, Rows, View } from "../types" */
import { Failure, latestOnly, request, tool } from "../api.js";
import { button, field, picks, siteLink } from "../parts/controls.js";
import { fill, h, saveFile } from "../parts/dom.js";
import { Editor } from "../parts/editor.js";
import { empty, heading, load, notice, toast, warnings } from "../parts/messages.js";
import { table } from "../parts/table.js";
import { remember } from "../place.js";
import { titled } from "../words.js";

const MOST_ROWS = 2000;

const FIRST = `# Every screen, with its address.
SELECT ?title ?url {
  ?screen a pwg:State ; dcterms:title ?title ; schema:url ?url .
}
ORDER BY ?url`;

/**
 * @param {string} query
 * @param {string | undefined} host
 */
async function saveCsv(query, host) {
  const headers = { "content-type": "application/sparql-query", accept: "text/csv" };
  const path = host ? `/sparql/${encodeURIComponent(host)}` : "/sparql";
  await request(path, { method: "POST", headers, body: query })
    .then(async (response) => saveFile(`${host ?? "sites"}.csv`, await response.blob()))
    .catch((error) => toast(`Not saved: ${error.message}`));
}

/**
 * @param {Rows} answer
 * @param {string} query
 * @param {string | undefined} host
 */
function results({ columns, rows, truncated, warnings: said }, query, host) {
  const shown = columns.map((name) => {
    /** @param {Rows["rows"][number]} row */
    const value = (row) => (typeof row[name] === "boolean" ? String(row[name]) : row[name]);
    /** @param {Rows["rows"][number]} row */
    const cell = (row) => {
      const text = value(row);
      if (typeof text !== "string") return text;
      return /^https?:\/\/\S+$/.test(text) ? siteLink(text, host) : h("span", "clamp", text);
    };
    return { name, value, cell };
  });
  const body =
    rows.length === 0
      ? empty("query", "No rows", "The query ran, and nothing in the graph fits it.")
      : table(
          "results",
          shown,
          rows,
          button("Save as CSV", "save", () => saveCsv(query, host)),
        );
  const cut = truncated && notice("info", `These are the first ${rows.length} rows.`);
  return [...warnings(said), cut, body];
}

/**
 * The graph's classes and properties. Clicking one inserts it in the editor.
 * @param {Editor} editor
 * @param {Page} page
 */
function terms(editor, { signal }) {
  const list = h("div", "picks");
  load(list, signal, async () => {
    /** @type {Record<string, { name: string, description: string }[]>} */
    const { classes, properties } = await tool("schema", {}, signal);
    return [...classes, ...properties].map(({ name, description }) =>
      h(
        "button",
        { onclick: () => editor.insert(name) },
        h("code", "", name),
        h("span", "help", description),
      ),
    );
  });
  return h("details", "", h("summary", "", "Terms of the graph"), list);
}

/** @type {View} */
export const query = {
  name: "query",
  title: "Query",
  about: "Ask the graph anything, in SPARQL",
  needsSite: true,
  show(page) {
    const { root, params, site, sites, setting } = page;
    const nextSignal = latestOnly(page.signal);
    const output = h("div", "stack");
    const everywhere = h("input", { type: "checkbox", checked: params.has("all") });
    const editor = new Editor("SPARQL query", "sparql", () => point());

    /** Highlights the named query that matches the editor's text, and returns its name. */
    const point = () => {
      const at = setting.queries.findIndex(({ text }) => text.trim() === editor.text);
      library.mark(at);
      return setting.queries[at]?.name;
    };
    const run = () => {
      const [signal, query, name, all_hosts] = [
        nextSignal(),
        editor.text,
        point(),
        everywhere.checked,
      ];
      const host = all_hosts ? undefined : site.host;
      remember({ name, text: name || query === FIRST ? null : query, all: all_hosts ? 1 : null });
      load(output, signal, () =>
        tool("sparql", { query, host, all_hosts, limit: MOST_ROWS }, signal).then(
          (answer) => results(answer, query, host),
          (error) => {
            if (error instanceof Failure) editor.markLineOf(error.message);
            throw error;
          },
        ),
      );
    };
    const library = picks(
      setting.queries.map(({ name }) => titled(name)),
      (at) => {
        editor.text = setting.queries[at].text.trim();
        run();
      },
    );

    const runner = button("Run", "play", run, "primary");
    const keys = h("span", "help", "Ctrl-Enter runs it. The usual prefixes are declared.");
    const bar = h(
      "div",
      "toolbar",
      runner,
      sites.length > 1 && field("All sites", everywhere),
      h("div", "actions", keys),
    );
    const aside = h(
      "div",
      "rail",
      h("h2", "label", "Named queries"),
      library.list,
      terms(editor, page),
    );
    fill(
      root,
      heading(this.title, this.about),
      h("div", "split", aside, h("div", "stack", editor.element, bar, output)),
    );
    root.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
    };
    everywhere.onchange = run;
    const named = setting.queries.find(({ name }) => name === params.get("name"));
    editor.text = named?.text.trim() ?? params.get("text") ?? FIRST;
    run();
  },
};
