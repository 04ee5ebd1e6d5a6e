import type { Report } from "../../types";

/** A crawl's settings, as the `crawl` tool names them. A default is null or empty. */
export interface Setup {
  start: string;
  max_states: number | null;
  max_visits: number | null;
  time_budget: number | null;
  max_depth: number | null;
  max_cross_host: number | null;
  workers: number | null;
  include: string[];
  exclude: string[];
  no_session: boolean;
  /** The flags that it had and that the form has no field for. */
  other_flags: string[];
}

/** Which crawl is meant. One that runs in a terminal has no job. */
export interface CrawlId {
  host: string;
  profile: string;
  job: string | null;
}

/** An entry of /app/crawls: the latest crawl of a site in one profile. */
export interface LatestCrawl extends CrawlId {
  running: boolean;
  unfinished: Report | null;
  finished_snapshot: string | null;
  setup: Setup | null;
}
