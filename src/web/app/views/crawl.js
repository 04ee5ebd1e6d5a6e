// Starts, monitors and stops a crawl. A crawl is a background job, so it outlives the page.

/** @import { Job, Page, Site, View } from "../types" */
import { Failure, latestOnly, tool, wasAborted } from "../api.js";
import { button, command, field, linkButton } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import {
  badge,
  empty,
  failed,
  heading,
  notice,
  prose,
  tiles,
  warnings,
} from "../parts/messages.js";
import { table } from "../parts/table.js";
import { linkTo } from "../place.js";
import { duration, ending } from "../words.js";

const UNSEEN = "pwg-job";

/**
 * @param {string} address
 * @param {(args: object) => void} onstart
 */
function crawlForm(address, onstart) {
  const start = h("input", {
    required: true,
    value: address,
    placeholder: "https://app.example/",
    inputMode: "url",
  });
  const [screens, minutes, depth] = ["500", "No limit", "No limit"].map((placeholder) =>
    h("input", { type: "number", min: "1", placeholder }),
  );
  const [include, exclude] = ["*/admin/*", "*/archive/*"].map((placeholder) =>
    h("textarea", { rows: 2, placeholder }),
  );
  const [login, visitor, resume] = [
    h("input", { placeholder: "login.json" }),
    h("input", { type: "checkbox" }),
    h("input", { type: "checkbox" }),
  ];
  const submit = button("Start crawl", "play", null, "primary");
  const more = h(
    "div",
    "fields",
    field("Most screens", screens),
    field("Most minutes", minutes),
    field("Most clicks from the start", depth),
    field("Visit only", include, "Patterns of addresses, one to a line."),
    field("Never visit", exclude, "Patterns of addresses, one to a line."),
    field("Login config", login, prose("A file that `--allow-login` names.")),
    field("Go as a visitor", visitor, prose("As `--no-session` does.")),
    field("Go on with an interrupted crawl", resume),
  );
  const help = prose(
    "The crawl submits no form and blocks writes. It signs in as the last crawl did; for a first login, run `pwg login --by-hand URL`.",
  );
  const first = h("div", "with-button", field("Start address", start, help), submit);
  const form = h(
    "form",
    "card pad stack",
    first,
    h("details", "", h("summary", "", "Limits and login"), more),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    /** @param {HTMLTextAreaElement} area */
    const lines = (area) =>
      area.value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    onstart({
      start: start.value.trim(),
      max_states: screens.valueAsNumber || null,
      time_budget: minutes.valueAsNumber * 60 || null,
      max_depth: depth.valueAsNumber || null,
      include: lines(include),
      exclude: lines(exclude),
      login_config: login.value.trim() || null,
      reuse_login: true,
      no_session: visitor.checked,
      resume: resume.checked,
      wait_seconds: 0,
    });
  };
  return { form, start, submit };
}

/** @param {Job} job */
function figures({ report }) {
  const { states = 0, forms = 0, visits = 0, blocked = [], seconds = 0 } = report ?? {};
  return tiles([
    [states, "Screens"],
    [forms, "Forms"],
    [visits, "Pages and controls tried"],
    [blocked.length, "Writes blocked"],
    [duration(seconds), "Time"],
  ]);
}

/**
 * Shows a job until it has ended.
 * @param {Job} job
 * @param {HTMLElement} output
 * @param {AbortSignal} signal
 */
async function follow(job, output, signal) {
  const { host } = job;
  const stop = button("Stop", "stop", () => {
    stop.disabled = true;
    fill(state, badge("Stopping", "warn"));
    tool("job_stop", { job: job.job }).catch(() => {}); // The next poll shows the outcome.
  });
  const state = h("span", { role: "status" }, badge("Crawling", "info"));
  const [actions, body] = [h("div", "actions", stop), h("div", "stack")];
  const bar = h("progress", { ariaLabel: "Crawling" });
  fill(
    output,
    h(
      "section",
      "card pad stack",
      h("div", "toolbar", h("h2", "", host), state, actions),
      bar,
      body,
    ),
  );
  while (job.status === "running") {
    fill(body, job.report ? figures(job) : h("p", "muted", "Opening the start page…"));
    try {
      job = await tool("job_status", { job: job.job, wait_seconds: 1 }, signal);
    } catch (error) {
      if (!stop.disabled || job.report || wasAborted(error)) throw error;
      return fill(output, notice("info", "The crawl was stopped before it had found anything."));
    }
  }
  bar.remove();
  fill(state, badge(ending(job.report ?? {}), job.status === "ok" ? "good" : "warn"));
  fill(body, figures(job), warnings(job.report?.warnings));
  const explore = linkButton("Explore", "explore", linkTo("explore", { host }));
  fill(actions, explore, linkButton("Ask it", "ask", linkTo("ask", { host }), "primary"));
}

/**
 * @param {Site[]} sites
 * @param {((start: string) => void) | null} onagain
 */
function siteList(sites, onagain) {
  /** @type {import("../parts/table.js").Column<Site>[]} */
  const columns = [
    {
      name: "Site",
      value: (site) => site.host,
      cell: ({ host }) => h("a", { href: linkTo("ask", { host }) }, host),
    },
    {
      name: "Last crawl",
      value: ({ summary }) => (summary ? ending(summary.meta) : "Cannot be read"),
    },
    { name: "Screens", value: ({ summary }) => summary?.states ?? summary?.nodes },
    { name: "Forms", value: ({ summary }) => summary?.meta.forms },
  ];
  /** @param {Site} site */
  const cell = ({ summary }) =>
    h(
      "button",
      { className: "link", onclick: () => onagain?.(summary?.meta.start ?? "") },
      "Crawl again",
    );
  if (onagain) columns.push({ name: "Action", value: () => "", cell });
  return sites.length > 0 && [h("h2", "", "Crawled sites"), table("sites", columns, sites)];
}

/**
 * The crawl job to resume showing: the one that this tab was following and has not seen finish, or
 * else a running one that was started elsewhere.
 * @param {AbortSignal} signal
 * @returns {Promise<Job | null>}
 */
async function earlierCrawl(signal) {
  const job = sessionStorage.getItem(UNSEEN);
  try {
    const found = await tool("job_status", { job }, signal);
    return job || (found.status === "running" && found.host) ? found : null;
  } catch (error) {
    if (job || !(error instanceof Failure)) throw error;
    return null;
  }
}

/** @param {Page} page */
function crawler({ root, params, sites, signal: leaving, reloadSites }) {
  const [output, list, nextSignal] = [h("div", "stack"), h("div", "stack"), latestOnly(leaving)];
  /** @param {(signal: AbortSignal) => Promise<Job | null>} find */
  const watch = async (find) => {
    const signal = nextSignal();
    try {
      const job = await find(signal);
      if (!job) return;
      submit.disabled = true;
      sessionStorage.setItem(UNSEEN, job.job);
      await follow(job, output, signal);
      fill(list, siteList(await reloadSites(), again));
    } catch (error) {
      if (wasAborted(error)) return;
      fill(output, failed(error));
    }
    sessionStorage.removeItem(UNSEEN);
    submit.disabled = false;
  };
  const { form, start, submit } = crawlForm(params.get("start") ?? "", (args) =>
    watch((signal) => tool("crawl", args, signal)),
  );
  /** @param {string} address */
  const again = (address) => {
    start.value = address;
    start.focus();
  };
  fill(list, siteList(sites, again));
  root.append(form, output, list);
  start.focus();
  watch(earlierCrawl);
}

/** @type {View} */
export const crawl = {
  name: "crawl",
  title: "Crawl",
  about: "Map a site, or bring its map up to date",
  needsSite: false,
  show(page) {
    const head = heading(this.title, this.about);
    if (page.setting.groups.includes("crawl")) {
      fill(page.root, head);
      return crawler(page);
    }
    const text =
      "Start the server with this flag to crawl from here, or run `pwg crawl URL` in a terminal.";
    const off = empty(
      "lock",
      "Crawling is turned off",
      prose(text),
      command("pwg serve --enable-crawl"),
    );
    fill(page.root, head, off, siteList(page.sites, null));
  },
};
