//! Doing jobs in a browser.

mod error;
mod isolated;
mod known_pages;
mod more_rows;
mod moves;
mod page_errors;
mod probe;
mod recent_links;
mod retry;
mod site;
mod stage;
mod turns;
mod visit;

use std::sync::Arc;

pub(super) use self::error::FatalCrawlError;
use self::error::JobError;
pub(super) use self::recent_links::learn_recent_links;
pub(super) use self::site::SharedSite;
use self::stage::LeftPage;
use self::turns::TokenUse;
use super::job::{Finding, Job, NEEDS_LOGIN};
use crate::browser::{BrowserError, explain};
use crate::http::answered;
use crate::model::Skip;
use crate::page::{Tab, Work};

/// How often a job is begun again after its browser was lost or its login renewed.
const ATTEMPTS: usize = 4;

/// One window, which is replaced when it crashes or hangs, or the session is renewed.
pub(super) struct Worker {
    site: Arc<SharedSite>,
    /// The tab, and the number of the session that it was opened with.
    tab: Option<(Tab, u64)>,
    /// What the last job left in that tab, if the next may go on from it.
    left: Option<LeftPage>,
    loads: usize,
}

impl Worker {
    pub fn new(site: Arc<SharedSite>) -> Self {
        Self { site, tab: None, left: None, loads: 0 }
    }

    /// Whether it shows the job's page already, which saves loading it.
    pub fn is_ready_for(&self, job: &Job) -> bool {
        let shown = self.tab.as_ref().and_then(|(tab, _)| tab.visited());
        matches!(job, Job::Probe { .. }) && shown.is_some_and(|url| url.as_str() == job.url())
    }

    /// How many documents it has loaded since the last call.
    pub fn take_loads(&mut self) -> usize {
        std::mem::take(&mut self.loads)
    }

    /// Does a job. What is wrong with one page is a finding; only what ends the crawl is an error.
    pub async fn run(&mut self, job: &Job) -> Result<Finding, FatalCrawlError> {
        let site = self.site.clone();
        let _timing = site.times.start(Work::Job);
        if let Some(finding) = probe::earlier_finding(&site, job).and_then(|earlier| earlier.take())
        {
            return Ok(finding);
        }
        let mut attempt = 0;
        let mut renewed = false;
        loop {
            attempt += 1;
            let (tab, session, result) = self.try_in_turn(job).await?;
            let (status, cause) = match result {
                Ok(finding) => {
                    self.tab = (tab.is_responsive() && !tab.activity().is_isolated())
                        .then_some((tab, session));
                    return Ok(finding);
                }
                Err(JobError::AskedToSignIn | JobError::SentToSignOut)
                    if !renewed && site.renew_session(session).await? =>
                {
                    renewed = true;
                    continue;
                }
                Err(JobError::SentToSignOut) if matches!(job, Job::Visit(_)) => {
                    return Ok(Finding::Left(Skip::SignOut));
                }
                Err(JobError::AskedToSignIn | JobError::SentToSignOut) => {
                    return Ok(failure(job, None, NEEDS_LOGIN));
                }
                Err(JobError::RateLimited(limit)) => {
                    return Ok(failure(job, Some(429), &retry::cause(&limit)));
                }
                Err(JobError::Gateway(status)) => (Some(status), answered(status)),
                Err(JobError::Browser(error)) => match error {
                    BrowserError::Closed | BrowserError::Refused { .. } if attempt < ATTEMPTS => {
                        continue;
                    }
                    // One page's crash can take its neighbours with it.
                    BrowserError::Crashed if attempt == 1 => continue,
                    BrowserError::Navigation(_) => (None, explain(&error)),
                    BrowserError::Timeout(_) if tab.activity().document().is_none() => {
                        attempt = ATTEMPTS; // It is not worth a second wait.
                        (None, explain(&error))
                    }
                    _ => return Ok(failure(job, None, &explain(&error))),
                },
            };
            drop(tab);
            self.loads += site.wait_until_up().await?;
            if attempt > 1 {
                return Ok(failure(job, status, &cause));
            }
        }
    }

    /// Tries a job beside the others, and again alone if its page needs to refresh its token. Returns
    /// the tab, the number of its session and the result.
    async fn try_in_turn(
        &mut self,
        job: &Job,
    ) -> Result<(Tab, u64, Result<Finding, JobError>), BrowserError> {
        let site = self.site.clone();
        let pause = site.times.start(Work::Pausing);
        let mut turn = site.turns.next().await;
        drop(pause);
        loop {
            let (mut tab, number) = self.newest_tab().await?;
            let session = site.session().await;
            let renewals = session.renewals();
            tab.activity().refreshes(|it| it.held = !turn.may_refresh);
            let (sent, decided, undecided) =
                tab.activity().refreshes(|it| (it.sent, it.decided, it.undecided));
            let mut left = self.left.take();
            let result = match job {
                Job::Visit(visit) => visit::visit(&mut tab, &site, visit).await,
                Job::Probe { .. } => probe::probe(&mut tab, &site, job, &mut left).await,
            };
            self.left = left.filter(|_| matches!(job, Job::Probe { .. }));
            let was_blocked = tab.activity().refreshes(|it| {
                it.held = true;
                it.was_blocked
            });
            tab.share_renewal().await;
            site.assets.note(&tab).await;
            let loads = tab.activity().take_loads();
            self.loads += loads;
            site.turns.learn(TokenUse {
                loaded_page: loads > 0,
                refreshed: tab.activity().refreshes(|it| it.sent) > sent,
                decided: tab
                    .activity()
                    .refreshes(|it| it.decided > decided && it.undecided == undecided),
                renewed: session.renewals() > renewals,
                rotates: session.renewals() > 0,
            });
            if !was_blocked || turn.may_refresh {
                return Ok((tab, number, result));
            }
            drop((tab, turn));
            let _pause = site.times.start(Work::Pausing);
            turn = site.turns.alone().await;
        }
    }

    /// The worker's tab or a new one, with the newest credentials, and the number of its session.
    async fn newest_tab(&mut self) -> Result<(Tab, u64), BrowserError> {
        let number = self.site.session_number().await;
        let is_usable = |(tab, own): &(Tab, u64)| {
            *own == number && !tab.activity().refreshes(|it| it.was_blocked)
        };
        let Some((mut tab, _)) = self.tab.take().filter(is_usable) else {
            return self.site.open_tab().await;
        };
        if !tab.catch_up().await && tab.move_to(self.site.open_tab().await?.0).await.is_err() {
            return self.site.open_tab().await;
        }
        Ok((tab, number))
    }
}

fn failure(job: &Job, status: Option<u16>, cause: &str) -> Finding {
    match job {
        Job::Visit(visit) => visit::failed(&visit.url, status, cause.to_owned()),
        Job::Probe { controls, .. } => {
            let reason = if status == Some(429) { Skip::RateLimited } else { Skip::Missing };
            let failed = |_| probe::failed(reason, Some(cause.to_owned()));
            Finding::Tried(controls.iter().map(failed).collect())
        }
    }
}
