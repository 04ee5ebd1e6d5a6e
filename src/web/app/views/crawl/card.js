// One crawl, while it runs and once it has ended.

/** @import { Job, Report, Site } from "../../types" */
/** @import { CrawlId, LatestCrawl } from "./types" */
import { Failure, tool } from "../../api.js";
import { button, linkButton } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { badge, failed, notice, tiles, warnings } from "../../parts/messages.js";
import { DEFAULT_PROFILE, linkTo } from "../../place.js";
import { counted, duration, moment } from "../../words.js";
import { canResume, endingBadge } from "./standing.js";

/** The endings that a login would mend. */
const LOGIN_ENDINGS = ["only-login-form", "pages-need-login", "signed-out"];

/** The report's own warnings, for which the card has a notice with a link. */
const LOGIN_WARNING = /^The start page (is a login form|leads only to a login)/;

/** @param {Report} report */
function figures({ states = 0, forms = 0, visits = 0, blocked = [], seconds = 0 }) {
  return tiles([
    [states, "Screens"],
    [forms, "Forms"],
    [visits, "Pages and controls tried"],
    [blocked.length, "Writes blocked"],
    [duration(seconds), "Time"],
  ]);
}

/**
 * Says which graph answers come from, and what has become of an unfinished crawl's.
 * @param {LatestCrawl | undefined} crawl
 * @param {Site | undefined} site
 */
function graphInUse(crawl, site) {
  const { finished_snapshot: finished, unfinished, running } = crawl ?? {};
  const screens = site?.summary?.states ?? site?.summary?.nodes;
  const size = screens === undefined ? "" : `, with ${counted(screens, "screen")}`;
  const earlier = finished && `Answers come from the crawl of ${moment(finished)}${size}`;
  if (running && earlier) return `${earlier}, until this one has finished.`;
  if (running) return unfinished ? "Answers come from what it has found so far." : "";
  if (!unfinished) return earlier ? `${earlier}.` : "";
  const found = counted(unfinished.states ?? 0, "screen");
  if (!earlier) return `Answers come from the unfinished crawl, with ${found}.`;
  return `${earlier}. The unfinished crawl, with ${found}, is not in use.`;
}

export class CrawlCard {
  hasEnded = false;
  #hasFound = false;
  /** @type {LatestCrawl | undefined} */
  #latest;
  #state = h("span", { role: "status" }, badge("Crawling", "info"));
  #bar = h("progress", { ariaLabel: "Crawling" });
  #body = h("div", "stack", h("p", "muted", "Opening the start page…"));
  #inUse = h("p", "muted");
  #stop = button("Stop", "stop", () => this.#askToStop());

  /**
   * @param {CrawlId} id
   * @param {(crawl: LatestCrawl) => void} onresume
   */
  constructor({ host, profile, job }, onresume) {
    this.id = { host, profile, job };
    const place = { host, profile };
    const named = profile !== DEFAULT_PROFILE && profile;
    this.resume = button("Resume", "play", () => this.#latest && onresume(this.#latest));
    this.links = [
      linkButton("Explore", "explore", linkTo("explore", place)),
      linkButton("Ask it", "ask", linkTo("ask", place), "primary"),
    ];
    const elsewhere = h("span", "help", "It was started in a terminal, where Ctrl-C stops it.");
    this.actions = h("div", "actions", job ? this.#stop : elsewhere);
    const title = [h("h2", "url", host), named && badge(named), this.#state];
    this.element = h(
      "section",
      { className: "card pad stack", ariaLabel: named ? `${host} ${named}` : host },
      h("div", "toolbar", title, this.actions),
      this.#bar,
      this.#body,
      this.#inUse,
    );
  }

  /**
   * @param {LatestCrawl | undefined} crawl The latest crawl of its site, which may be a later one.
   * @param {Site | undefined} site Its site, if that is in the current profile.
   */
  update(crawl, site) {
    this.#latest = crawl;
    if (!this.hasEnded && crawl?.running && crawl.unfinished) {
      this.#hasFound = true;
      fill(this.#body, figures(crawl.unfinished));
    }
    this.#inUse.textContent = graphInUse(crawl, site);
    this.#inUse.hidden = !this.#inUse.textContent;
    this.resume.hidden = !canResume(crawl);
    for (const link of this.links) link.hidden = !crawl?.finished_snapshot && !crawl?.unfinished;
  }

  /** @param {Job} job */
  end({ report }) {
    const ended = report ?? {};
    const needsLogin = ended.needs_login || LOGIN_ENDINGS.includes(ended.stopped ?? "");
    const href = linkTo("logins", { url: ended.start, profile: this.id.profile });
    const login = needsLogin
      ? notice(
          "warn",
          "This site asks for a login, so the graph lacks what lies behind that. ",
          h("a", { href }, "Set up a login"),
          ", and then crawl again.",
        )
      : null;
    const others = ended.warnings?.filter((text) => !(login && LOGIN_WARNING.test(text)));
    this.#close(endingBadge(ended), [login, figures(ended), ...warnings(others)]);
  }

  /** @param {unknown} error */
  fail(error) {
    if (!this.#stop.disabled || this.#hasFound)
      return this.#close(badge("Failed", "bad"), [failed(error)]);
    const early = notice("info", "The crawl was stopped before it had found anything.");
    this.#close(badge("Stopped", "warn"), [early]);
  }

  /**
   * @param {HTMLElement} state
   * @param {(HTMLElement | null)[]} body
   */
  #close(state, body) {
    this.hasEnded = true;
    this.#bar.remove();
    fill(this.#state, state);
    fill(this.#body, body);
    fill(this.actions, this.resume, this.links);
  }

  async #askToStop() {
    this.#stop.disabled = true;
    fill(this.#state, badge("Stopping", "warn"));
    // Any other failure is the crawl's own, which the monitor shows.
    await tool("job_stop", { job: this.id.job }).catch((error) => {
      if (this.hasEnded || !(error instanceof Failure && error.status === "unreachable")) return;
      this.#stop.disabled = false;
      fill(this.#state, badge("Crawling", "info"));
    });
  }
}
