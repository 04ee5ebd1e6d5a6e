//! The crawl's loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::job::{Job, Seeds};
use super::journal::{self, Spent};
use super::plan::Planner;
use super::pool::Pool;
use super::prepare::prepare;
use super::refresh::Findings;
use super::work::{FatalCrawlError, SharedSite};
use super::{CrawlError, Settings};
use crate::advice::spell_flags;
use crate::auth::{AuthError, AuthMethod, StartPage, remember_login};
use crate::browser::lock;
use crate::model::{AssetHashes, Change, Counts, CrawlReport, SiteKey, Stop, TimeSpent};
use crate::page::Work;
use crate::store::{Graph, Home, StoreError, Writer};

/// How long new states may stay unpublished.
const PUBLISH_EVERY: Duration = Duration::from_secs(3);

/// A site with more pages than a login, a registration and a password reset has public content.
const MOST_LOGIN_PAGES: usize = 3;

/// How far a crawl has come.
#[derive(Clone, Debug)]
pub struct Progress {
    /// States found.
    pub states: usize,
    /// Pages visited and controls tried.
    pub visits: usize,
    /// Links that wait for a visit. Many will be skipped as similar to others.
    pub waiting: usize,
    /// The page that is being worked on.
    pub url: String,
}

/// A crawl that has ended.
pub struct Crawled {
    /// What it found, and why it stopped.
    pub report: CrawlReport,
    /// The snapshot that it published last.
    pub graph: Graph,
}

/// Crawls a site into the store. Cancelling `stop` publishes what there is, ready to be resumed.
pub async fn crawl(
    home: &Home,
    settings: &Settings,
    stop: &CancellationToken,
    mut on_progress: impl FnMut(&Progress),
) -> Result<Crawled, CrawlError> {
    let began = Instant::now();
    tracing::info!(start = %settings.site.start, "crawl began");
    let auth = AuthMethod::choose(home, &settings.site, settings.resume).await?;
    let signed_in = auth.is_signed_in(&settings.site);
    let mut writer = Writer::begin(home, &SiteKey::of(&settings.site.start), settings.resume)?;
    auth.mask_password(&settings.site, &mut writer.redactor);
    writer.setup = Some(settings.setup());
    let resumed = settings.resume.then(|| journal::replay(&writer, settings)).transpose()?;
    let mut prepared = stop
        .run_until_cancelled(prepare(home, settings, auth, true))
        .await
        .ok_or(CrawlError::Interrupted)?
        .map_err(|error| error.masked(&writer.redactor))?;
    if signed_in {
        let warning =
            prepared.start_page.check_signed_in(home, &settings.site, &prepared.site.auth)?;
        prepared.warnings.extend(warning);
    }
    remember_login(home, &settings.site, &prepared.site.auth)?;
    let (planner, mut earlier, seeds) = match resumed {
        Some((planner, spent)) => (planner, spent, None),
        None => {
            (Planner::new(settings, prepared.seeds.clone()), Spent::default(), Some(prepared.seeds))
        }
    };
    earlier.page_loads += prepared.page_loads;
    if settings.resume
        && let Ok(Some(unfinished)) = home.open_unfinished(&SiteKey::of(&settings.site.start))
    {
        let inferred = &prepared.site.settings.site.browser.guard.inferred_reads;
        lock(inferred).extend(unfinished.report().inferred_reads.iter().cloned());
        unfinished.assets()?.into_iter().for_each(|earlier| prepared.site.assets.resume(earlier));
    }
    let needs_login = !signed_in && prepared.start_page == StartPage::LoginForm;
    let fixed_report = CrawlReport {
        signed_in,
        needs_login,
        warnings: prepared.warnings,
        ..CrawlReport::default()
    };
    let mut run = Run {
        seeds,
        earlier,
        began,
        fixed_report,
        ..Run::new(settings, &prepared.site, planner, writer)
    };
    let redactor = run.sink.redactor.clone();
    let show = |progress: &Progress| {
        let url = redactor.text(&progress.url);
        tracing::debug!(url, states = progress.states, "next job");
        on_progress(&Progress { url, ..progress.clone() })
    };
    let ended = run.until_done(stop, show).await;
    prepared.site.close().await;
    run.fixed_report.warnings.extend(prepared.site.robots_warnings());
    let mut crawled = run.finish(ended, prepared.start_page)?;
    redactor.clean(&mut crawled.report).map_err(StoreError::from)?;
    tracing::info!(stopped = crawled.report.stopped, "crawl ended");
    Ok(crawled)
}

/// Where a crawl's changes go.
pub(super) trait ChangeSink {
    fn commit(&mut self, change: &Change) -> Result<(), StoreError>;

    fn counts(&self) -> Counts;

    /// Lets readers see the crawl so far.
    fn publish(
        &mut self,
        _report: &CrawlReport,
        _assets: Option<AssetHashes>,
    ) -> Result<(), StoreError> {
        Ok(())
    }

    /// Whether the crawl has found what it came for.
    fn has_enough(&self) -> bool {
        false
    }
}

impl ChangeSink for Writer {
    fn commit(&mut self, change: &Change) -> Result<(), StoreError> {
        self.commit(change)
    }

    fn counts(&self) -> Counts {
        self.counts()
    }

    fn publish(
        &mut self,
        report: &CrawlReport,
        assets: Option<AssetHashes>,
    ) -> Result<(), StoreError> {
        self.assets = assets;
        self.publish(report)
    }
}

pub(super) struct Run<'a, K> {
    settings: &'a Settings,
    site: Arc<SharedSite>,
    pool: Pool,
    planner: Planner,
    pub sink: K,
    /// What the planner has decided since the last commit.
    change: Change,
    /// The seeds, until the first commit has stored them.
    seeds: Option<Seeds>,
    /// What was spent before this run's first job.
    earlier: Spent,
    began: Instant,
    /// When the browser was ready for the first job.
    work_began: Instant,
    /// When the last snapshot was published, and how many states it had.
    published: (Instant, usize),
    unpublished: bool,
    /// The parts of the report that do not change.
    fixed_report: CrawlReport,
}

impl<'a, K: ChangeSink> Run<'a, K> {
    pub fn new(settings: &'a Settings, site: &Arc<SharedSite>, planner: Planner, sink: K) -> Self {
        let began = Instant::now();
        site.times.clear();
        Self {
            settings,
            site: site.clone(),
            pool: Pool::new(site),
            planner,
            sink,
            change: Change::default(),
            seeds: None,
            earlier: Spent::default(),
            began,
            work_began: began,
            published: (began, 0),
            unpublished: false,
            fixed_report: CrawlReport::default(),
        }
    }

    pub async fn until_done(
        &mut self,
        stop: &CancellationToken,
        on_progress: impl FnMut(&Progress),
    ) -> Result<Stop, FatalCrawlError> {
        let ended = self.run_jobs(stop, on_progress).await;
        self.pool.stop().await;
        let store = self.site.session().await.store.clone();
        self.fixed_report.warnings.extend(store.and_then(|store| store.warning()));
        ended
    }

    async fn run_jobs(
        &mut self,
        stop: &CancellationToken,
        mut on_progress: impl FnMut(&Progress),
    ) -> Result<Stop, FatalCrawlError> {
        let mut next = self.planner.next(&mut self.change);
        while let Some(job) = next {
            on_progress(&self.progress(&job));
            let mut finding = loop {
                if let Some(limit) = self.limit_reached() {
                    return Ok(limit);
                }
                if stop.is_cancelled() || self.sink.has_enough() {
                    return Ok(Stop::Interrupted);
                }
                self.publish_if_due()?;
                if let Some(finding) = self.pool.take(&job) {
                    break finding;
                }
                self.dispatch(&job);
                tokio::select! {
                    ended = self.pool.wait() => ended?,
                    () = stop.cancelled() => {}
                    () = tokio::time::sleep(PUBLISH_EVERY / 6) => {}
                }
            };
            let mut change = std::mem::take(&mut self.change);
            change.journal = journal::entry(self.seeds.take(), &job, &mut finding, self.spent());
            // A start page that asks for a login again must not replace the stored graph.
            if self.planner.states() == 0 && finding.needs_login() {
                return Err(FatalCrawlError::SignedOut(
                    "the start page asks for a login again".to_owned(),
                ));
            }
            self.planner.apply(finding, &mut change);
            if self.planner.states() == 0 {
                let cause = "it gave no page of the site".to_owned();
                return Err(AuthError::Unreachable {
                    url: self.settings.site.start.to_string(),
                    cause,
                }
                .into());
            }
            // Workers get their next jobs first, so that they do not wait for the disk.
            next = self.planner.next(&mut self.change);
            if let Some(job) = next.as_ref().filter(|_| self.limit_reached().is_none()) {
                self.dispatch(job);
            }
            let _timing = self.site.times.start(Work::Storing);
            self.sink.commit(&change).map_err(CrawlError::from)?;
            self.unpublished = true;
        }
        Ok(self.planner.cut().unwrap_or(Stop::Exhausted))
    }

    fn dispatch(&mut self, job: &Job) {
        let room = self.settings.limits.max_states.saturating_sub(self.planner.states() + 1);
        let ahead = self.planner.upcoming(self.pool.lookahead().min(room));
        self.pool.start(std::iter::once(job.clone()).chain(ahead));
    }

    /// The limit that the crawl has reached, if any. The start page is read whatever the limits.
    fn limit_reached(&self) -> Option<Stop> {
        let limits = &self.settings.limits;
        let late = limits.time.filter(|time| self.began.elapsed() >= *time);
        match self.planner.states() {
            0 => None,
            states if states >= limits.max_states => Some(Stop::MaxStates(limits.max_states)),
            _ if self.planner.visits() >= limits.max_visits => {
                Some(Stop::MaxVisits(limits.max_visits))
            }
            _ => late.map(|time| Stop::TimeBudget(time.as_secs())),
        }
    }

    fn publish_if_due(&mut self) -> Result<(), CrawlError> {
        let (when, states) = self.published;
        let counted = self
            .settings
            .checkpoint_every
            .is_some_and(|every| self.planner.states() >= states + every);
        if self.unpublished && (states == 0 || counted || when.elapsed() >= PUBLISH_EVERY) {
            let _timing = self.site.times.start(Work::Storing);
            self.sink.publish(&self.report(Stop::InProgress), self.assets())?;
            (self.published, self.unpublished) = ((Instant::now(), self.planner.states()), false);
        }
        Ok(())
    }

    /// The scripts and style sheets that the site's pages have loaded, or would have without a refresh.
    fn assets(&self) -> Option<AssetHashes> {
        for (url, digest) in self.site.findings.iter().flat_map(Findings::unchanged_code) {
            self.site.assets.add(url, Some(digest));
        }
        self.site.assets.hashes()
    }

    fn spent(&self) -> Spent {
        Spent {
            page_loads: self.earlier.page_loads + self.pool.page_loads,
            seconds: self.earlier.seconds + self.began.elapsed().as_secs_f64(),
        }
    }

    fn progress(&self, job: &Job) -> Progress {
        Progress {
            states: self.planner.states(),
            visits: self.planner.visits(),
            waiting: self.planner.waiting(),
            url: job.url().to_owned(),
        }
    }

    fn time_spent(&self) -> TimeSpent {
        let (times, workers) = (&self.site.times, self.settings.workers.max(1) as f64);
        let of = |work| times.seconds(work) / workers;
        let parts =
            [Work::Opening, Work::Loading, Work::Clicking, Work::Reading, Work::Pausing].map(of);
        let [opening_windows, loading, clicking, reading, pausing] = parts.map(to_tenths);
        TimeSpent {
            starting: to_tenths((self.work_began - self.began).as_secs_f64()),
            opening_windows,
            loading,
            clicking,
            reading,
            pausing,
            other: to_tenths(of(Work::Job) - parts.iter().sum::<f64>()),
            idle: to_tenths(self.work_began.elapsed().as_secs_f64() - of(Work::Job)),
            storing: to_tenths(times.seconds(Work::Storing)),
        }
    }

    pub fn report(&self, stop: Stop) -> CrawlReport {
        let spent = self.spent();
        let mut report = CrawlReport {
            start: self.settings.site.start.to_string(),
            host: SiteKey::of(&self.settings.site.start).to_string(),
            complete: stop == Stop::Exhausted,
            stopped: stop.to_string(),
            counts: self.sink.counts(),
            max_depth: self.settings.reach.max_depth,
            visits: self.planner.visits(),
            page_loads: spent.page_loads,
            seconds: to_tenths(spent.seconds),
            time: Some(self.time_spent()),
            reused: self
                .site
                .findings
                .as_ref()
                .filter(|_| self.settings.refresh)
                .map(Findings::reused),
            ..self.fixed_report.clone()
        };
        let inferred = &self.site.settings.site.browser.guard.inferred_reads;
        report.inferred_reads = lock(inferred).iter().cloned().collect();
        report.warnings.extend(self.site.actions.warnings());
        self.planner.add_to_report(&mut report, self.settings);
        report
    }
}

fn to_tenths(seconds: f64) -> f64 {
    (seconds.max(0.0) * 10.0).round() / 10.0
}

impl Run<'_, Writer> {
    /// Whether the crawl has found nothing but a login and the pages around it.
    fn found_only_login(&self, start_page: StartPage) -> bool {
        let (pages, signed_in) = (self.planner.pages(), self.fixed_report.signed_in);
        match start_page {
            // This fails the crawl, so each page must have a form, as to register or to reset a password.
            StartPage::LoginForm if signed_in => {
                pages <= self.sink.counts().forms.clamp(1, MOST_LOGIN_PAGES)
            }
            StartPage::LoginForm => pages <= MOST_LOGIN_PAGES,
            // The offer, and the form that it opens.
            StartPage::OffersLogin => !signed_in && self.planner.states() <= 2,
            StartPage::Other => false,
        }
    }

    fn finish(
        mut self,
        ended: Result<Stop, FatalCrawlError>,
        start_page: StartPage,
    ) -> Result<Crawled, CrawlError> {
        let only_login = self.found_only_login(start_page);
        let (stop, failure) = match ended {
            Ok(Stop::Exhausted | Stop::PagesNeedLogin)
                if only_login && self.fixed_report.signed_in =>
            {
                let cause = "it found nothing but a login form".to_owned();
                self.fixed_report.signed_in = false;
                (Stop::SignedOut, Some(AuthError::NotSignedIn(cause).into()))
            }
            Ok(Stop::Exhausted) if only_login => {
                if !std::mem::replace(&mut self.fixed_report.needs_login, true) {
                    self.fixed_report.warnings.push(spell_flags("The start page leads only to a login. To crawl what lies behind it, give --login-config or run `pwg login`."));
                }
                (Stop::OnlyLoginForm, None)
            }
            Ok(stop) => (stop, None),
            Err(FatalCrawlError::SignedOut(why)) if self.planner.states() == 0 => {
                return Err(AuthError::NotSignedIn(self.sink.redactor.text(&why)).into());
            }
            Err(FatalCrawlError::SignedOut(why)) => {
                self.fixed_report.warnings.push(format!(
                    "The crawl was signed out: {why}. Sign in again, then add {}.",
                    spell_flags("--resume")
                ));
                (Stop::SignedOut, None)
            }
            // The store may have missed a change, so nothing more is written to it.
            Err(FatalCrawlError::Failed(error @ CrawlError::Store(_))) => return Err(error),
            Err(FatalCrawlError::Failed(error)) => (Stop::Interrupted, Some(error)),
        };
        if self.planner.states() == 0 {
            return Err(failure.unwrap_or(CrawlError::Interrupted));
        }
        if stop.is_finished() {
            self.planner.finish(&mut self.change);
            self.sink.commit(&self.change)?;
        }
        let mut report = self.report(stop);
        self.sink.assets = self.assets();
        let graph = self.sink.finish(&report, stop)?;
        if stop.is_finished() {
            self.site.findings.iter().for_each(Findings::finish);
            report.warnings.extend(crate::query::encode_site(&graph));
        }
        failure.map_or(Ok(Crawled { report, graph }), Err)
    }
}
