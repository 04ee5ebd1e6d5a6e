// What the form, the cards and the list all say of a site's latest crawl.

/** @import { Report } from "../../types" */
/** @import { CrawlId, LatestCrawl } from "./types" */
import { badge } from "../../parts/messages.js";
import { ending } from "../../words.js";

/**
 * @param {Omit<CrawlId, "job">} one
 * @param {Omit<CrawlId, "job">} other
 */
export function isSameSite(one, other) {
  return one.host === other.host && one.profile === other.profile;
}

/**
 * Whether the app can go on with a crawl. It cannot give the flags that have no field.
 * @param {LatestCrawl | undefined} crawl
 */
export function canResume(crawl) {
  return Boolean(crawl?.unfinished && !crawl.running && !crawl.setup?.other_flags.length);
}

/** @param {Report} report The report of a crawl that no longer runs. */
export function endingBadge(report) {
  const stopped = report.stopped === "in-progress" ? "stopped" : report.stopped;
  const isWhole = report.complete && !report.needs_login;
  const tone = isWhole ? "good" : stopped || report.needs_login ? "warn" : "";
  return badge(ending({ ...report, stopped }), tone);
}
