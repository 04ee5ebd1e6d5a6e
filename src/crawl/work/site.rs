//! What the workers of a crawl share: the browser, the session and the pace.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;
use url::Url;

use super::FatalCrawlError;
use super::known_pages::KnownPages;
use super::turns::Turns;
use crate::auth::{AuthError, AuthMethod};
use crate::browser::{Browser, BrowserError, explain, launch, lock};
use crate::crawl::action_links::ActionLinks;
use crate::crawl::assets::Assets;
use crate::crawl::refresh::Findings;
use crate::crawl::robots::Robots;
use crate::crawl::{CrawlError, Settings};
use crate::extract::{ExtractedState, SiteScope, extract_state};
use crate::http::answered;
use crate::model::Skip;
use crate::page::{Observation, ObservedControl, SharedSession, Tab, TimeLog, Work};

/// The pauses before each look at a site that seems to be down, in seconds.
const DOWN_PAUSES: [u64; 4] = [0, 1, 3, 6];

pub(in crate::crawl) struct SharedSite {
    pub settings: Settings,
    pub scope: SiteScope,
    pub auth: AuthMethod,
    pub actions: Arc<ActionLinks>,
    /// The robots.txt rules, if they are obeyed.
    robots: Option<Arc<Robots>>,
    /// The starts of the selectors of the site's "recently viewed" links.
    pub recent_links: Vec<String>,
    pub findings: Option<Findings>,
    pub assets: Assets,
    pub times: TimeLog,
    pub(super) pages: std::sync::Mutex<KnownPages>,
    browser: Mutex<Option<Arc<dyn Browser>>>,
    /// The session, and how often the user has been signed in again.
    session: Mutex<(Arc<SharedSession>, u64)>,
    pub(super) turns: Turns,
    next_load: std::sync::Mutex<Instant>,
    /// The endpoints of third parties that have kept answering 429.
    pub(super) refusing_third_parties: std::sync::Mutex<HashSet<String>>,
}

impl SharedSite {
    pub fn new(
        settings: Settings,
        scope: SiteScope,
        browser: Arc<dyn Browser>,
        auth: AuthMethod,
        session: Arc<SharedSession>,
        robots: Option<Arc<Robots>>,
        actions: Arc<ActionLinks>,
    ) -> Self {
        let next_load = (Instant::now() + settings.delay).into();
        let (browser, session) = (Mutex::new(Some(browser)), Mutex::new((session, 0)));
        Self {
            assets: Assets::new(&settings.site.start),
            settings,
            scope,
            auth,
            actions,
            robots,
            recent_links: Vec::new(),
            findings: None,
            times: TimeLog::default(),
            pages: Default::default(),
            browser,
            session,
            turns: Turns::default(),
            next_load,
            refusing_third_parties: Default::default(),
        }
    }

    /// Whether the site has set a cookie.
    pub(super) async fn has_cookies(&self) -> bool {
        !self.session().await.current().cookies.is_empty()
    }

    /// The state of a page, without its "recently viewed" links and the lines that they stand in.
    pub(super) fn extract(&self, mut seen: Observation) -> ExtractedState {
        let is_recent = |one: &mut ObservedControl| {
            self.recent_links.iter().any(|start| one.control.locator.css.starts_with(start))
        };
        let names: Vec<_> =
            seen.controls.extract_if(.., is_recent).map(|one| one.control.name).collect();
        if !names.is_empty() {
            seen.blocks.retain(|block| {
                !(block.navigation && names.iter().all(|name| block.text.contains(name)))
            });
        }
        extract_state(seen, &self.scope)
    }

    /// Whether robots.txt allows a URL, or is not obeyed.
    pub(super) async fn may_visit(&self, url: &Url) -> bool {
        match &self.robots {
            Some(robots) => robots.allows(url).await,
            None => true,
        }
    }

    /// Warnings about the origins whose robots.txt could not be read.
    pub fn robots_warnings(&self) -> Vec<String> {
        self.robots.as_ref().map(|robots| robots.failure_warnings()).unwrap_or_default()
    }

    /// Ends the browser for good.
    pub async fn close(&self) {
        if let Some(browser) = self.browser.lock().await.take() {
            browser.close().await;
        }
    }

    /// The browser, started again if it has gone.
    async fn browser(&self) -> Result<Arc<dyn Browser>, BrowserError> {
        let mut slot = self.browser.lock().await;
        let browser = slot.as_mut().ok_or(BrowserError::Closed)?;
        if !browser.is_alive() {
            tracing::warn!("the browser has ended, and is started again");
            browser.close().await;
            *browser = launch(&self.settings.site.browser).await?;
        }
        Ok(browser.clone())
    }

    pub async fn session(&self) -> Arc<SharedSession> {
        self.session.lock().await.0.clone()
    }

    pub(super) async fn session_number(&self) -> u64 {
        self.session.lock().await.1
    }

    /// A worker's tab, and the number of its session. It skips time and keeps its responses.
    pub async fn open_tab(&self) -> Result<(Tab, u64), BrowserError> {
        let (mut tab, number) = self.open_window(true).await?;
        tab.skips_time = true;
        tab.picture_reader.clone_from(&self.settings.picture_reader);
        Ok((tab, number))
    }

    /// A tab whose clocks are true, for what may be sent to the site.
    pub async fn open_plain_tab(&self) -> Result<Tab, BrowserError> {
        Ok(self.open_window(false).await?.0)
    }

    async fn open_window(&self, lists_responses: bool) -> Result<(Tab, u64), BrowserError> {
        let (session, number) = self.session.lock().await.clone();
        let _timing = self.times.start(Work::Opening);
        let open = async || {
            let timeouts = self.settings.site.timeouts;
            let tab = Tab::open_shared(&*self.browser().await?, &session, timeouts).await?;
            if lists_responses && let Some(cdp) = tab.devtools() {
                tab.watched(cdp.keep_responses()).await?;
            }
            Ok::<_, BrowserError>(tab)
        };
        // The browser may have died a moment ago, too late to be noticed.
        let mut tab = match open().await {
            Ok(tab) => tab,
            Err(_) => open().await?,
        };
        tab.times = self.times.clone();
        self.read_frames_in(&mut tab);
        Ok((tab, number))
    }

    /// Has a tab read the frames from other origins that are in scope, if any origin is.
    fn read_frames_in(&self, tab: &mut Tab) {
        let (scope, origins) = (self.scope.clone(), self.settings.frame_origins.clone());
        if scope.reach.subdomains || scope.reach.cross_host.is_some() || !origins.is_empty() {
            // `--include` chooses pages, not their parts, and the guard enforces `--exclude`.
            tab.read_frames(move |url| {
                scope.refusal(url) != Some(Skip::External)
                    || origins.contains(&url.origin().ascii_serialization())
            });
        }
    }

    /// Called when a page asked for a login under session `number`. Says whether there is a newer
    /// session to try with; if not, the user is still signed in and that page needs another login.
    pub(super) async fn renew_session(&self, number: u64) -> Result<bool, FatalCrawlError> {
        let _turn = self.turns.alone().await;
        let mut current = self.session.lock().await;
        if current.1 == number {
            tracing::info!("a page asked for a login, so the session is checked");
            match self.auth.renew(&*self.browser().await?, &self.settings.site, &current.0).await {
                Ok(Some(session)) => *current = (session, number + 1),
                Ok(None) => return Ok(false),
                Err(
                    AuthError::LoginFailed { cause, .. }
                    | AuthError::StoredLoginFailed { cause, .. },
                ) => {
                    return Err(FatalCrawlError::SignedOut(format!(
                        "a new login failed, as {cause}"
                    )));
                }
                Err(AuthError::SecondFactor { .. }) => {
                    return Err(FatalCrawlError::SignedOut(
                        "a new login needs a second factor".to_owned(),
                    ));
                }
                Err(AuthError::Session { cause, .. }) => {
                    return Err(FatalCrawlError::SignedOut(format!("the saved session {cause}")));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(true)
    }

    /// Waits until this worker may load a page.
    pub(super) async fn take_turn(&self) {
        let _timing = self.times.start(Work::Pausing);
        loop {
            let turn = {
                let mut next = lock(&self.next_load);
                if *next <= Instant::now() {
                    *next = Instant::now() + self.settings.delay;
                    return;
                }
                *next
            };
            tokio::time::sleep_until(turn).await;
        }
    }

    /// Makes every worker wait, as the site has asked.
    pub(super) fn hold_off(&self, pause: Duration) {
        let mut next = lock(&self.next_load);
        *next = (*next).max(Instant::now() + pause);
    }

    /// Returns once the start page answers, with how many pages that loaded. Without this, a site that
    /// went down would be stored as a complete graph of broken pages.
    pub(super) async fn wait_until_up(&self) -> Result<usize, CrawlError> {
        let url = self.settings.site.start.as_str();
        let mut cause = String::new();
        for pause in DOWN_PAUSES {
            tokio::time::sleep(Duration::from_secs(pause)).await;
            let (mut tab, _) = self.open_tab().await?;
            tab.activity().refreshes(|it| it.held = true);
            self.take_turn().await;
            cause = match (tab.load(url, None).await, tab.activity().document()) {
                (_, Some(answer)) if answer.status >= 500 => answered(answer.status),
                (Err(error), None) => explain(&error),
                _ => return Ok(tab.activity().take_loads()),
            };
        }
        Err(CrawlError::SiteDown { url: url.to_owned(), cause })
    }
}
