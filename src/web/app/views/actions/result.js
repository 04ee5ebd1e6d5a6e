// Renders the result of an action: the verdict, the data and the steps.

/** @import { Tone } from "../../parts/messages.js" */
/** @import { Ending, Verdict } from "../../parts/work.js" */
/** @import { Page } from "../../types" */
/** @import { ActionForm, ListData, Performed, RecordData, Step } from "./types" */
import { inAppTerms } from "../../advice.js";
import { Failure, request, wasAborted } from "../../api.js";
import { button, linkButton, siteLink } from "../../parts/controls.js";
import { fill, h, saveFile } from "../../parts/dom.js";
import { badge, failed, notice, prose, warnings } from "../../parts/messages.js";
import { table } from "../../parts/table.js";
import { linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { sentence } from "../ask/route.js";
import { labelOf } from "./fields.js";

const LOGIN_FAILURES = ["login_failed", "login_needed", "no_password"];

/** @type {Record<string, [string, Tone] | undefined>} */
const STEP_BADGES = {
  skipped: ["Skipped", ""],
  error: ["Failed", "bad"],
  aborted: ["Not reached", ""],
};

/**
 * A message of the server, with the form's names in place of the tool's arguments and flags.
 * @param {string} text
 * @param {ActionForm} form
 */
function inFormWords(text, form) {
  const sending = text.replace(/(?:`allow_upload` or )?`allow_submit`/g, "“Send”");
  const named = sending.replace(/`(\w+)`|“([a-z\d_]+)”/g, (whole, argument, input) => {
    const own = form.fields.find((it) => it.name === (it.on_page ? input : argument));
    return own ? `“${labelOf(own, form)}”` : whole;
  });
  return capitalised(inAppTerms(named));
}

/**
 * @param {Step[]} steps
 * @param {ActionForm} form
 */
function stepsTaken(steps, form) {
  const items = steps.map(({ line, status, reason, blocked }) => {
    const mark = STEP_BADGES[status];
    const notes = [
      reason && inFormWords(reason, form),
      blocked && `Blocked: ${blocked.join(", ")}`,
    ].flatMap((note) => (note ? h("p", "help", prose(note)) : []));
    return h("li", "", h("div", "", sentence(line), " ", mark && badge(...mark), notes));
  });
  return h("ol", { className: "steps", ariaLabel: "Steps" }, items);
}

/**
 * @param {ListData} list
 * @param {string} host
 * @param {(page: number) => void} turn
 */
function rowsRead({ title, columns, rows, page, more }, host, turn) {
  /** @typedef {ListData["rows"][number]} Row */
  const own = columns.map((name) => ({
    name: capitalised(name),
    value: (/** @type {Row} */ row) => row[name],
  }));
  const link = {
    name: "Address",
    value: (/** @type {Row} */ row) => row.links[0]?.href,
    cell: (/** @type {Row} */ row) => siteLink(row.links[0]?.href, host),
  };
  const turns = [
    page > 1 && button("Previous rows", null, () => turn(page - 1)),
    more && button("Next rows", null, () => turn(page + 1)),
  ];
  const hasLinks = rows.some((row) => row.links.length > 0);
  return [
    rows.length > 0
      ? table(title || "rows", hasLinks ? [...own, link] : own, rows)
      : h("p", "muted", "There are no rows."),
    (page > 1 || more) && h("div", "toolbar", h("span", "muted", `Page ${page}`), turns),
  ];
}

/** @param {RecordData} record */
function fieldsRead({ fields, text, truncated }) {
  const pairs = Object.entries(fields);
  const columns = ["Field", "Value"].map((name, at) => ({
    name,
    value: (/** @type {string[]} */ pair) => pair[at],
  }));
  const summary = h("summary", "", "The page's text");
  return [
    pairs.length > 0 && table("fields", columns, pairs),
    text && h("details", { open: pairs.length === 0 }, summary, h("p", "page-text", text)),
    truncated && h("p", "help", "The page has more than is shown here."),
  ];
}

/**
 * Where a download is on the server, and a button that saves it.
 * @param {string} path
 * @param {Page} page
 */
function fetchedFile(path, { setting }) {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const fault = h("div", "stack");
  const save = () =>
    request(`/app/downloads/${encodeURIComponent(name)}`, {})
      .then(async (response) => saveFile(name, await response.blob()))
      .catch((error) => fill(fault, failed(error)));
  const where = h("p", "", "The server has it at ", h("code", "", path));
  const locked = h("p", "help", "To save it from here, open the URL that has the server's token.");
  return [where, setting.has_token ? button(`Save ${name}`, "save", save) : locked, fault];
}

/**
 * @param {Ending} ending
 * @param {Verdict} verdict
 * @param {ActionForm} form
 * @param {Page} page
 * @param {(page: number) => void} turn Reads another page of rows.
 */
export function resultView({ result, error }, { tone, title }, form, page, turn) {
  /** @param {unknown} text */
  const said = (text) => Boolean(text) && h("p", "", prose(inFormWords(String(text), form)));
  const [strong, { host }] = [h("strong", "", title), page.site];
  if (!result) {
    const cause = error instanceof Error && !wasAborted(error) && error.message;
    const failure = error instanceof Failure ? error : null;
    const logins =
      LOGIN_FAILURES.includes(failure?.status ?? "") &&
      h("div", "toolbar", linkButton("Open Logins", "logins", linkTo("logins", { host })));
    return [notice(tone, strong, said(cause), said(failure?.hint), logins)];
  }
  /** @type {Performed} */
  const done = result;
  const { validation_errors: refusals, data, record, sent } = done;
  const errors = refusals.map(({ field, message }) =>
    h("li", "", field && h("strong", "", `${field.replace(/[\s:]+$/, "")}: `), message),
  );
  const verdict = notice(
    tone,
    strong,
    errors.length > 0 ? h("ul", "", errors) : said(done.error),
    done.messages.map((text) => h("p", "", `The site said: ${text}`)),
    record && h("p", "", `The ${form.on}: `, record.name ?? siteLink(record.url, host)),
    sent.length > 0 && h("p", "", "Requests sent: ", h("code", "", sent.join(", "))),
    done.url && h("p", "", "The browser ended at ", siteLink(done.url, host)),
  );
  const steps = stepsTaken(done.steps, form);
  return [
    verdict,
    ...warnings(done.warnings.map((text) => inFormWords(text, form))),
    ...(done.file ? fetchedFile(done.file, page) : []),
    ...(!data ? [] : "rows" in data ? rowsRead(data, host, turn) : fieldsRead(data)),
    data ? h("details", "", h("summary", "", "The steps"), steps) : steps,
  ].filter((part) => part !== "");
}
