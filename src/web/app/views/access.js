// Which profile reaches which page and action, and the probe for pages that have no link.

/** @import { Tone } from "../parts/messages.js" */
/** @import { Ending, Verdict } from "../parts/work.js" */
/** @import { Page, View } from "../types" */
import { get, sitePath, wasAborted } from "../api.js";
import { browserBarrier } from "../parts/browsing.js";
import { button, field, linkButton } from "../parts/controls.js";
import { fill, h, saveFile } from "../parts/dom.js";
import { badge, empty, failed, heading, notice, warnings } from "../parts/messages.js";
import { Work, workAt } from "../parts/work.js";
import { here, linkTo, remember } from "../place.js";
import { counted, ending, fits } from "../words.js";

/**
 * @typedef {object} Row
 * @property {string} page
 * @property {"page" | "action"} kind
 * @property {string} name
 * @property {Record<string, string>} access
 *
 * @typedef {object} Table
 * @property {string} status
 * @property {string[]} profiles
 * @property {Row[]} rows
 * @property {unknown[]} [probes]
 * @property {string[]} findings
 * @property {{ profile: string, stopped: string }[]} incomplete
 * @property {string} csv
 */

/** @type {Record<string, [name: string, tone: Tone, meaning: string]>} */
const REACH = {
  yes: ["Yes", "good", "The profile's crawl saw it."],
  no: ["No", "", "The profile is not offered it. Only a probe tells whether a page would open."],
  refused: ["Refused", "info", "The profile tried it, and was turned away."],
  unlinked: ["Unlinked", "bad", "It opens by its address, although nothing links to it."],
  unsure: ["Not sure", "warn", "It failed, or the probe could not tell what it showed."],
  unknown: ["Unknown", "warn", "The crawl stopped early, and may not have come to it."],
};

/** @type {WeakMap<Work, string>} The table that each probe began from, as CSV. */
const probedFrom = new WeakMap();

/** @param {string} reach */
function reachBadge(reach) {
  const [name, tone, title] = REACH[reach];
  return Object.assign(badge(name, tone), { title });
}

/** @param {Row} row */
function differs({ access }) {
  return new Set(Object.values(access)).size > 1;
}

/**
 * @param {Row} row
 * @param {string[]} profiles
 */
function line({ page, kind, name, access }, profiles) {
  const title = [kind === "action" && badge("Action"), " ", h("bdi", "", name)];
  const what = h("th", { scope: "row" }, title, h("div", "muted", h("code", "", page)));
  return h(
    "tr",
    "",
    what,
    profiles.map((profile) => h("td", "", reachBadge(access[profile]))),
  );
}

/**
 * The table with its filters, which are kept in the URL.
 * @param {Table} table
 * @param {string} host
 */
function accessTable({ profiles, rows, csv }, host) {
  const { params } = here();
  const draw = () => {
    const kept = rows.filter(
      (row) => fits(`${row.page} ${row.name}`, filter.value) && (!only.checked || differs(row)),
    );
    const none = h("td", { colSpan: profiles.length + 1, className: "muted" }, "No row fits.");
    fill(body, kept.length > 0 ? kept.map((row) => line(row, profiles)) : h("tr", "", none));
    const part = kept.length < rows.length ? `${kept.length} of ` : "";
    count.textContent = part + counted(rows.length, "row");
  };
  const oninput = () => {
    remember({ q: filter.value, only: only.checked ? "differences" : null });
    draw();
  };
  const filter = h("input", { type: "search", placeholder: "Filter", oninput });
  Object.assign(filter, { ariaLabel: "Filter pages and actions", value: params.get("q") ?? "" });
  const only = h("input", { type: "checkbox", checked: params.has("only"), oninput });
  const [body, count] = [h("tbody", ""), h("span", { className: "muted", role: "status" })];
  const save = () => saveFile(`access-${host}.csv`, new Blob([csv], { type: "text/csv" }));
  const tools = h("div", "actions", button("Save all as CSV", "save", save));
  const heads = ["Page or action", ...profiles].map((name) => h("th", { scope: "col" }, name));
  const grid = h("table", { ariaLabel: "Access" }, h("thead", "", h("tr", "", heads)), body);
  const legend = Object.entries(REACH).map(([reach, [, , meaning]]) => [
    h("dt", "", reachBadge(reach)),
    h("dd", "", meaning),
  ]);
  draw();
  return [
    h("div", "toolbar", filter, field("Only differences", only), count, tools),
    h("details", "", h("summary", "", "What the cells mean"), h("dl", "access-legend", legend)),
    h("div", { className: "card scroller access-table", tabIndex: 0 }, grid),
  ];
}

/**
 * @param {Ending} ending
 * @returns {Verdict}
 */
function judgeProbe({ result, error }) {
  if (wasAborted(error)) return { tone: "info", title: "The probe was stopped" };
  if (!result) return { tone: "bad", title: "The probe failed" };
  const { status, findings, probes = [] } = /** @type {Table} */ (result);
  const tried = `The probe tried ${counted(probes.length, "page")}`;
  if (status === "unlinked") return { tone: "bad", title: `${tried}. Some open with no link.` };
  if (findings.length > 0) return { tone: "warn", title: `${tried}. Some need a look.` };
  if (probes.length === 0) return { tone: "info", title: "Every profile has tried every page" };
  return { tone: "good", title: `${tried}. None opens without a link.` };
}

/** @param {Ending} ending */
function probeReport(ending) {
  if (!ending.result && !wasAborted(ending.error)) return failed(ending.error);
  const { tone, title } = judgeProbe(ending);
  /** @type {string[]} */
  const findings = ending.result?.findings ?? [];
  const items = findings.map((text) => h("li", "", text));
  const report = notice(tone, h("strong", "", title), items.length > 0 && h("ul", "", items));
  return Object.assign(report, { role: "alert" });
}

/**
 * The probe and the table, which has the probe's answers once there are some.
 * @param {Table & { may_browse: boolean }} stored
 * @param {Page} page
 */
function comparison(stored, { site: { host }, setting, signal }) {
  const link = linkTo("access", { host });
  const [probe, shown] = [h("div", "stack"), h("div", "stack")];
  const start = () => {
    const path = sitePath(host, "access", "probe");
    const work = new Work({ link, path, args: {}, name: `Access to ${host}`, judge: judgeProbe });
    probedFrom.set(work, stored.csv);
    draw();
  };
  const about =
    "A page with no link may still open. The probe loads, as each profile, the pages that only others saw. It sends no form.";
  const barrier = browserBarrier("Probing", stored.may_browse, setting);
  const offer = barrier
    ? h("details", "", h("summary", "", "Probe"), h("div", "stack", h("p", "", about), barrier))
    : h("div", "card pad probe-offer", h("p", "muted", about), button("Probe", "play", start));
  const draw = () => {
    const work = workAt(link);
    work?.watch(draw, signal);
    // A probe says nothing about a later crawl.
    const last = work && probedFrom.get(work) === stored.csv ? work.ending : null;
    fill(probe, work && !work.ending ? work.progress() : offer, last && probeReport(last));
    fill(shown, accessTable(last?.result ?? stored, host));
  };
  draw();
  return [probe, shown];
}

/** @type {View} */
export const access = {
  name: "access",
  title: "Access",
  about: "Which profile reaches which page and action",
  needsSite: true,
  async show(page) {
    const { root, site, signal } = page;
    /** @type {Table & { may_browse: boolean }} */
    const stored = await get(sitePath(site.host, "access"), signal);
    const top = heading(this.title, this.about);
    if (stored.profiles.length < 2) {
      const text = `${site.host} has been crawled only as the profile “${stored.profiles[0]}”. Add a login for another user, crawl as that profile, and compare what each can reach here.`;
      const add = linkButton(
        "Add a login",
        "logins",
        linkTo("logins", { host: site.host }),
        "primary",
      );
      return fill(root, top, empty("access", "There is only one profile", text, add));
    }
    const cuts = stored.incomplete.map(({ profile, stopped }) => {
      const why = ending({ stopped }).toLowerCase();
      return `The crawl as “${profile}” is not complete (${why}), so that profile may reach more.`;
    });
    fill(root, top, warnings(cuts), comparison(stored, page));
  },
};
