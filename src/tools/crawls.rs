//! Where the crawls of every site and profile stand.

use std::collections::BTreeMap;

use serde::Serialize;

use super::jobs::Job;
use super::{Context, Failure};
use crate::model::{CrawlReport, CrawlSetup, Profile, Site, SiteKey, Stop};

/// The latest crawl of a site in one profile.
#[derive(Serialize)]
pub struct LatestCrawl {
    host: SiteKey,
    profile: Profile,
    running: bool,
    /// Its job while it runs. A crawl in a terminal has none.
    job: Option<String>,
    /// What it has found, while it runs or can be resumed.
    unfinished: Option<CrawlReport>,
    /// The name of the snapshot that queries read, if that is a finished crawl's.
    finished_snapshot: Option<String>,
    setup: Option<CrawlSetup>,
}

/// The latest crawl of each site that is stored or is being crawled by a job.
pub fn latest_crawls(context: &Context) -> Result<Vec<LatestCrawl>, Failure> {
    let stored = context.home.all_sites()?.into_iter().map(|site| (site, None));
    let mut jobs: BTreeMap<Site, Option<Job>> = stored.collect();
    // Of two jobs on one site, the older holds the lock and the newer is about to fail.
    for job in context.jobs().running_crawls() {
        let site = Site { key: job.site().clone(), profile: job.profile().clone() };
        jobs.insert(site, Some(job));
    }
    Ok(jobs.into_iter().map(|(site, job)| latest(site, job, context)).collect())
}

/// What cannot be read is left out, since the list of sites already gives the cause.
fn latest(Site { key, profile }: Site, job: Option<Job>, context: &Context) -> LatestCrawl {
    let home = context.home.clone().with_profile(profile.clone());
    let unfinished = match &job {
        Some(job) => job.progress(context).ok().flatten(),
        None => home.open_unfinished(&key).ok().flatten().map(|graph| graph.report().clone()),
    };
    // A crawl that was killed leaves its report in progress.
    let may_run = unfinished.as_ref().is_some_and(|it| it.stop() == Some(Stop::InProgress));
    let in_use = home.snapshot_in_use(&key).ok().flatten();
    LatestCrawl {
        running: job.is_some() || (may_run && home.is_being_crawled(&key)),
        job: job.map(|job| job.id),
        unfinished,
        finished_snapshot: in_use.filter(|it| it.finished).map(|it| it.name),
        setup: home.last_setup(&key),
        host: key,
        profile,
    }
}
