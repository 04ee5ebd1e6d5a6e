// Polls the server's crawls, and keeps a card for each that runs or has just ended.

/** @import { Page, Site } from "../../types" */
/** @import { CrawlId, LatestCrawl } from "./types" */
import { Failure, get, tool, wasAborted } from "../../api.js";
import { fill, h } from "../../parts/dom.js";
import { failed } from "../../parts/messages.js";
import { DEFAULT_PROFILE } from "../../place.js";
import { CrawlCard } from "./card.js";
import { isSameSite } from "./standing.js";

/** The jobs whose end this tab has yet to show. */
const UNSEEN = "pwg-crawls";

const POLL_MS = { busy: 1000, idle: 5000 };

export class CrawlMonitor {
  /** @type {CrawlCard[]} */
  #cards = [];
  #trouble = h("div", "stack");
  element = h("div", "stack", this.#trouble);
  /** What `#sites` were loaded for. They are loaded again when it changes. */
  #sitesFor = "";
  #timer = 0;
  #polled = Promise.resolve();
  #page;
  #sites;

  /**
   * @param {Page} page
   * @param {object} listeners
   * @param {(crawls: LatestCrawl[]) => void} listeners.oncrawls Called after each poll.
   * @param {(sites: Site[], crawls: LatestCrawl[]) => void} listeners.onsites Called with those of
   *   the current profile, when a crawl has begun or ended.
   * @param {(crawl: LatestCrawl) => void} listeners.onresume
   */
  constructor(page, listeners) {
    this.#page = page;
    this.#sites = page.sites;
    this.listeners = listeners;
    for (const id of JSON.parse(sessionStorage.getItem(UNSEEN) ?? "[]")) this.follow(id);
    page.signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /**
   * Adds a card for a running crawl, in place of those of its site's ended crawls.
   * @param {CrawlId} id
   */
  follow(id) {
    const ofSite = this.#cards.filter((card) => isSameSite(card.id, id));
    if (ofSite.some((card) => card.id.job === id.job)) return;
    for (const card of ofSite) if (card.hasEnded) this.#remove(card);
    const card = new CrawlCard(id, this.listeners.onresume);
    this.#cards.push(card);
    this.#trouble.after(card.element);
    this.#noteUnseen();
  }

  /** Polls as soon as any earlier poll has ended, and from then on at intervals. */
  refresh() {
    this.#polled = this.#polled.then(async () => {
      clearTimeout(this.#timer);
      try {
        await this.#poll();
        fill(this.#trouble);
      } catch (error) {
        if (!(error instanceof Failure || wasAborted(error))) reportError(error);
        if (!this.#trouble.hasChildNodes()) fill(this.#trouble, failed(error));
      }
      if (this.#page.signal.aborted) return;
      const isBusy = this.#cards.some((card) => !card.hasEnded);
      this.#timer = setTimeout(() => this.refresh(), isBusy ? POLL_MS.busy : POLL_MS.idle);
    });
    return this.#polled;
  }

  async #poll() {
    const { signal, reloadSites } = this.#page;
    const profile = this.#page.profile ?? DEFAULT_PROFILE;
    const waiting = this.#cards.filter((card) => !card.hasEnded);
    /** @type {LatestCrawl[]} */
    const crawls = await get("/app/crawls", signal);
    const own = crawls.filter((crawl) => crawl.profile === profile);
    const basis = JSON.stringify(own.map((it) => (it.running ? [it.host, !it.unfinished] : it)));
    if (basis !== this.#sitesFor) {
      this.#sites = await reloadSites();
      signal.throwIfAborted();
      this.#sitesFor = basis;
      this.listeners.onsites(this.#sites, own);
    }
    const running = crawls.filter((crawl) => crawl.running);
    for (const card of waiting) {
      const runs = running.some((it) => isSameSite(it, card.id) && it.job === card.id.job);
      if (!runs) await this.#settle(card);
    }
    for (const crawl of running) this.follow(crawl);
    for (const card of this.#cards) {
      const site = this.#sites.find(({ host }) => isSameSite({ host, profile }, card.id));
      const latest = crawls.find((crawl) => isSameSite(crawl, card.id));
      card.update(latest, site);
    }
    this.listeners.oncrawls(crawls);
  }

  /**
   * Shows how a card's crawl has ended. Without a job, only the list of sites can say that.
   * @param {CrawlCard} card
   */
  async #settle(card) {
    if (!card.id.job) return this.#remove(card);
    try {
      const job = await tool("job_status", { job: card.id.job }, this.#page.signal);
      if (job.status !== "running") card.end(job);
    } catch (error) {
      if (!(error instanceof Failure) || error.status === "unreachable") throw error;
      if (error.status === "unknown_job") this.#remove(card);
      else card.fail(error);
    }
    this.#noteUnseen();
  }

  /** @param {CrawlCard} card */
  #remove(card) {
    card.element.remove();
    this.#cards = this.#cards.filter((other) => other !== card);
  }

  #noteUnseen() {
    const unseen = this.#cards.filter((card) => card.id.job && !card.hasEnded);
    sessionStorage.setItem(UNSEEN, JSON.stringify(unseen.map((card) => card.id)));
  }
}
