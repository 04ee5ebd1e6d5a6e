//! A browser that is signed in to a site as a crawl would be, for work other than a whole crawl.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use url::Url;

use super::driver::{ChangeSink, Run};
use super::job::Seeds;
use super::plan::{Planner, Steering};
use super::prepare::prepare;
use super::work::{FatalCrawlError, SharedSite};
use super::{CrawlError, Limits, Settings};
use crate::auth::{AuthError, AuthMethod, remember_login};
use crate::browser::BrowserError;
use crate::model::{Change, ControlKind, Counts, CrawlReport, SiteKey};
use crate::page::Tab;
use crate::secrets::Redactor;
use crate::store::{Draft, Graph, Home, StoreError};

/// A guarded browser with the site's session. Dropping it ends the browser.
pub struct AuthenticatedBrowser {
    site: Arc<SharedSite>,
    seeds: Seeds,
    /// Masks the registered secrets and the password of its login.
    redactor: Redactor,
}

/// A small crawl that is steered towards one goal.
pub struct FocusedCrawl {
    pub start: Url,
    pub limits: Limits,
    pub steering: Steering,
}

/// What a focused crawl found.
pub struct FocusedCrawlResult {
    /// A graph whose root is the focused crawl's start.
    pub graph: Graph,
    /// The same findings as a change to record. It does not mark what was left untried.
    pub change: Change,
}

impl AuthenticatedBrowser {
    /// Starts a browser and signs in: by the settings, else by the saved session, else by the login
    /// config of the site's last crawl.
    pub async fn enter(home: &Home, settings: &Settings) -> Result<Self, CrawlError> {
        let mut settings = settings.clone();
        settings.reach.sitemap = false;
        // The stored routes may lead through the frames that the crawl read.
        if let Ok(Some(graph)) = home.open_current(&SiteKey::of(&settings.site.start)) {
            settings.frame_origins.clone_from(&graph.report().frame_origins);
        }
        let auth = AuthMethod::choose_again(home, &mut settings.site).await?;
        let mut redactor = home.redactor()?;
        auth.mask_password(&settings.site, &mut redactor);
        let prepared =
            prepare(home, &settings, auth, false).await.map_err(|error| error.masked(&redactor))?;
        Ok(Self { site: prepared.site, seeds: prepared.seeds, redactor })
    }

    /// Whether it has a login.
    pub fn is_signed_in(&self) -> bool {
        self.site.auth.is_signed_in(&self.site.settings.site)
    }

    /// Notes the login config that it used, if any, for replays of what it finds.
    pub fn remember_login(&self, home: &Home) -> Result<(), AuthError> {
        match self.site.auth {
            AuthMethod::Password { .. } => {
                remember_login(home, &self.site.settings.site, &self.site.auth)
            }
            _ => Ok(()),
        }
    }

    /// A new window that starts from the session, and keeps what is done in it.
    pub async fn tab(&self) -> Result<Tab, BrowserError> {
        let mut tab = self.site.open_plain_tab().await?;
        tab.keep_changes();
        tab.redactor = self.redactor.clone();
        Ok(tab)
    }

    /// Crawls, the most promising controls first, until `is_enough` accepts the graph so far.
    pub async fn seek(
        &self,
        focused: FocusedCrawl,
        stop: &CancellationToken,
        is_enough: impl FnMut(&Graph) -> Result<bool, StoreError>,
    ) -> Result<FocusedCrawlResult, CrawlError> {
        let FocusedCrawl { start, limits, steering } = focused;
        let mut settings = Settings { limits, ..self.site.settings.clone() };
        settings.site.start = start;
        let planner = Planner::new(&settings, self.seeds.clone()).steered_by(steering);
        let draft = Draft::new(&SiteKey::of(&settings.site.start))?;
        let (change, redactor) = (Change::default(), self.redactor.clone());
        let sink = FocusedSink { draft, change, redactor, is_enough, enough: false };
        let mut run = Run::new(&settings, &self.site, planner, sink);
        let mut report = match run.until_done(stop, |_| {}).await {
            Ok(stop) => run.report(stop),
            Err(FatalCrawlError::Failed(error)) => return Err(error),
            Err(FatalCrawlError::SignedOut(cause)) => {
                let cause = self.redactor.text(&cause);
                return Err(
                    AuthError::LoginFailed { url: settings.site.start.to_string(), cause }.into()
                );
            }
        };
        if stop.is_cancelled() {
            return Err(CrawlError::Interrupted);
        }
        self.redactor.clean(&mut report).map_err(StoreError::from)?;
        let FocusedSink { mut draft, change, .. } = run.sink;
        Ok(FocusedCrawlResult { graph: draft.graph(&report)?, change })
    }

    /// Ends the browser, and waits until it is gone.
    pub async fn close(&self) {
        self.site.close().await;
    }
}

struct FocusedSink<F> {
    draft: Draft,
    change: Change,
    redactor: Redactor,
    is_enough: F,
    enough: bool,
}

impl<F: FnMut(&Graph) -> Result<bool, StoreError>> ChangeSink for FocusedSink<F> {
    fn commit(&mut self, change: &Change) -> Result<(), StoreError> {
        let change = &*self.redactor.change(change)?;
        self.draft.commit(change)?;
        let all = &mut self.change;
        all.root = all.root.take().or(change.root.clone());
        all.states.extend_from_slice(&change.states);
        all.addresses.extend_from_slice(&change.addresses);
        // A whole crawl may have got further with a control than this one did.
        let learnt = change.probed.iter().filter(|probed| {
            let outcome = &probed.after.outcome;
            let is_file = matches!(probed.after.kind, ControlKind::Download | ControlKind::Upload);
            !outcome.predicted && (outcome.target.is_some() || !outcome.sends.is_empty() || is_file)
        });
        all.probed.extend(learnt.cloned());
        self.enough = (self.is_enough)(&self.draft.graph(&CrawlReport::default())?)?;
        Ok(())
    }

    fn counts(&self) -> Counts {
        self.draft.counts()
    }

    fn has_enough(&self) -> bool {
        self.enough
    }
}
