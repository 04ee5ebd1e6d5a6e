// The requests and the console of a session's current tab, the newest first.

/** @import { Child } from "../../parts/dom.js" */
/** @import { Page } from "../../types" */
/** @import { ConsoleMessage, Exchange } from "./types" */
import { get, wasAborted } from "../../api.js";
import { picks } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { badge, failed } from "../../parts/messages.js";
import { remember } from "../../place.js";
import { capitalised, fits } from "../../words.js";
import { poll, whenChanged } from "./polling.js";
import { hasEnded, sessionPath } from "./session.js";

const GAP_MS = 1000;

/** @param {Exchange} exchange */
function outcome({ status, failure }) {
  if (status) return badge(status, status >= 400 ? "bad" : "");
  if (!failure) return badge("Waiting");
  return /BLOCKED_BY_CLIENT|ABORTED/.test(failure)
    ? badge("Not completed", "warn")
    : Object.assign(badge("Failed", "bad"), { title: failure });
}

/** @param {Exchange} exchange */
function requestCells(exchange) {
  const { method, url, type, ms } = exchange;
  return [outcome(exchange), `${method} ${url}`, ms === undefined ? type : `${type}, ${ms} ms`];
}

/** @param {ConsoleMessage} message */
function messageCells({ level, text, source }) {
  const tone = level === "error" ? "bad" : level === "warning" ? "warn" : "";
  return [badge(capitalised(level), tone), text, source];
}

/** @type {{ key: string, name: string, heads: string[], cells: (line: any) => Child[] }[]} */
const LOGS = [
  { key: "network", name: "Network", heads: ["Result", "Request", "Kind"], cells: requestCells },
  { key: "console", name: "Console", heads: ["Level", "Message", "Source"], cells: messageCells },
];

/**
 * @param {string} name
 * @param {Page} page
 */
export function logs(name, { params, signal }) {
  let shown = params.get("log") === "console" ? 1 : 0;
  /** @type {Record<string, object[]>} */
  let lines = { network: [], console: [] };
  const draw = () => {
    const { key, name, heads, cells } = LOGS[shown];
    const kept = lines[key].filter((line) => fits(Object.values(line).join(" "), filter.value));
    const row = (/** @type {object} */ line) =>
      h(
        "tr",
        "",
        cells(line).map((cell) => h("td", "", cell)),
      );
    const names = heads.map((head) => h("th", { scope: "col" }, head));
    const head = h("thead", "", h("tr", "", names));
    const grid = h("table", { ariaLabel: name }, head, h("tbody", "", kept.reverse().map(row)));
    fill(output, kept.length > 0 ? grid : h("p", "muted pad", "There is nothing to show."));
  };
  const filter = h("input", { type: "search", placeholder: "Filter", oninput: draw });
  filter.ariaLabel = "Filter the log";
  const output = h("div", { className: "card scroller", tabIndex: 0 });
  const chooser = picks(
    LOGS.map((log) => log.name),
    (at) => {
      shown = at;
      remember({ log: LOGS[at].key });
      draw();
    },
  );
  chooser.mark(shown);
  const update = whenChanged((/** @type {typeof lines} */ fresh) => {
    lines = fresh;
    draw();
  });
  const element = h(
    "section",
    "stack session-log",
    h("div", "toolbar", chooser.list, filter),
    output,
  );
  const refresh = async () => update(await get(`${sessionPath(name)}/logs`, signal));
  poll(refresh, GAP_MS, signal).catch((error) => {
    if (hasEnded(error)) element.remove();
    else if (!wasAborted(error)) fill(output, failed(error));
  });
  return element;
}
