// Starts, monitors and stops crawls. A crawl is a background job, so it outlives the page.

/** @import { Page, View } from "../types" */
import { tool } from "../api.js";
import { command } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, failed, heading, prose } from "../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../place.js";
import { CrawlForm } from "./crawl/form.js";
import { CrawlMonitor } from "./crawl/monitor.js";
import { siteList } from "./crawl/sites.js";

/** @param {Page} page */
function crawler(page) {
  const { root, params, signal } = page;
  const [refusal, list] = [h("div", "stack"), h("div", "stack", siteList(page.sites))];
  /** @param {import("./crawl/form.js").CrawlArguments} args */
  const start = async (args) => {
    fill(refusal);
    try {
      const { job, host } = await tool("crawl", args, signal);
      const { profile } = args;
      monitor.follow({ job, host, profile });
      if (profile === (page.profile ?? DEFAULT_PROFILE)) await monitor.refresh();
      else location.hash = linkTo("crawl", { profile });
    } catch (error) {
      fill(refusal, failed(error));
    }
  };
  const given = params.get("url") ?? params.get("start") ?? "";
  // A crawled site's host stands for the address at which its crawl began.
  const address = page.sites.find(({ host }) => host === given)?.summary?.meta.start ?? given;
  /** @type {CrawlForm} */
  const form = new CrawlForm(
    { address, profile: page.profile ?? "" },
    () => monitor.refresh(),
    start,
  );
  /** @type {CrawlMonitor} */
  const monitor = new CrawlMonitor(page, {
    oncrawls: (crawls) => form.update(crawls),
    onsites: (sites, crawls) => fill(list, siteList(sites, crawls, form)),
    onresume: (crawl) => form.resume(crawl),
  });
  root.append(form.element, refusal, monitor.element, list);
  form.focus();
  return monitor.refresh();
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
    fill(page.root, head, off, siteList(page.sites));
  },
};
