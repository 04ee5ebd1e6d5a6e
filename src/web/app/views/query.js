// A SPARQL editor, with the named queries and the graph's terms beside it.

/** @import { Page, View } from "../types" */
import { Failure, latestOnly, tool } from "../api.js";
import { button, field, picks } from "../parts/controls.js";
import { debounced, fill, h } from "../parts/dom.js";
import { Editor } from "../parts/editor.js";
import { heading, load, notice } from "../parts/messages.js";
import { remember } from "../place.js";
import { titled } from "../words.js";
import { OwnQueries } from "./query/own.js";
import { results } from "./query/results.js";

const MOST_ROWS = 2000;

const FIRST = `# Every screen, with its address.
SELECT ?title ?url {
  ?screen a pwg:State ; dcterms:title ?title ; schema:url ?url .
}
ORDER BY ?url`;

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
  keeps: ["name", "text", "all"],
  show(page) {
    const { root, params, site, sites, profile, setting } = page;
    const nextSignal = latestOnly(page.signal);
    const output = h("div", "stack");
    const everywhere = h("input", { type: "checkbox", checked: params.has("all") });

    /** Highlights the named query that the editor shows, and puts the editor's text in the URL. */
    const point = () => {
      const { text } = editor;
      const at = setting.queries.findIndex((named) => named.text.trim() === text);
      const [name, all] = [setting.queries[at]?.name, everywhere.checked ? 1 : null];
      library.mark(at);
      remember({ name, text: name || text === FIRST ? null : text, all });
    };
    const pointSoon = debounced(point, page.signal);
    const editor = new Editor("SPARQL query", "sparql", () => {
      own.edited(editor.text);
      pointSoon();
    });
    editor.area.onchange = () => page.signal.aborted || point();

    let ran = "";
    const run = async () => {
      const [signal, query, all_hosts] = [nextSignal(), editor.text, everywhere.checked];
      const host = all_hosts ? undefined : site.host;
      if (ran && ran !== query) remember({ filter: null, sort: null, descending: null });
      ran = query;
      point();
      canceller.hidden = false;
      await load(output, signal, () =>
        tool("sparql", { query, host, all_hosts, profile, limit: MOST_ROWS }, signal).then(
          (answer) => results(answer, query, host),
          (error) => {
            if (error instanceof Failure) editor.markLineOf(error.message);
            throw error;
          },
        ),
      );
      if (!signal.aborted) canceller.hidden = true;
    };
    const cancel = () => {
      nextSignal();
      runner.focus();
      [canceller.hidden, output.ariaBusy] = [true, null];
      fill(output, notice("info", "The query was cancelled."));
    };
    /** @param {string} text */
    const open = (text) => {
      editor.text = text;
      own.opened(text);
      run();
    };
    const own = new OwnQueries(open);
    const library = picks(
      setting.queries.map(({ name }) => titled(name)),
      (at) => open(setting.queries[at].text.trim()),
    );

    const runner = button("Run", "play", run, "primary");
    const canceller = button("Cancel", "stop", cancel);
    const keys = h("span", "help", "Ctrl-Enter runs it. The usual prefixes are declared.");
    const bar = h(
      "div",
      "toolbar",
      runner,
      sites.length > 1 && field("All sites", everywhere),
      canceller,
      h("div", "actions", keys),
    );
    const aside = h(
      "div",
      "rail",
      own.element,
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
    open(named?.text.trim() ?? params.get("text") ?? FIRST);
  },
};
