//! A signed-in, guarded browser that acts on answers.

use std::path::PathBuf;
use std::time::SystemTime;

use tokio::sync::mpsc::UnboundedSender;

use super::driving::load;
use super::record::RecordVisit;
use super::{Performed, Plan, ReplayError, StepResult, StepScreenshot, Task, WalkOptions, Walker};
use crate::advice::spell_flags;
use crate::auth::AuthError;
use crate::browser::{BrowserError, explain};
use crate::crawl::{AuthenticatedBrowser, CrawlError, Settings};
use crate::page::{Observation, Tab};
use crate::store::{Graph, Home};

/// How many pictures of failed steps are kept.
const SCREENSHOTS: usize = 50;

/// How many writes the report of a stopped run names.
const NAMED_WRITES: usize = 10;

/// One window on one site. Dropping it ends the browser.
pub struct Replayer {
    pub tab: Tab,
    /// Receives a screenshot before each step, with its control marked, and one at the end.
    pub screenshots: Option<UnboundedSender<StepScreenshot>>,
    /// Whether what a walk learns is stored.
    pub learns: bool,
    pub(super) browser: AuthenticatedBrowser,
    home: Home,
}

impl Replayer {
    /// Starts a browser and signs in. It goes only where its user sends it, so ignores robots.txt.
    pub async fn start(home: &Home, settings: &Settings) -> Result<Self, ReplayError> {
        let mut settings = settings.clone();
        settings.site.access.ignore_robots = true;
        Self::over(home, AuthenticatedBrowser::enter(home, &settings).await?).await
    }

    pub(super) async fn over(
        home: &Home,
        browser: AuthenticatedBrowser,
    ) -> Result<Self, ReplayError> {
        Ok(Self {
            tab: browser.tab().await?,
            screenshots: None,
            learns: true,
            browser,
            home: home.clone(),
        })
    }

    /// Loads a URL, dismisses what lies over its page, and reads it.
    pub async fn open(&mut self, url: &str) -> Result<Observation, ReplayError> {
        let mut seen = Observation::default();
        let loaded = load(&mut self.tab, url, 0, &mut seen).await;
        let loaded = loaded.unwrap_or_else(|error| Err(explain(&error)));
        loaded.map_err(|cause| {
            CrawlError::from(AuthError::Unreachable { url: url.to_owned(), cause })
        })?;
        Ok(seen)
    }

    /// Reads the page, without the rows of its lists.
    pub async fn look(&mut self) -> Result<Observation, BrowserError> {
        self.tab.observe(0, false).await
    }

    /// Walks to the state that holds a plan's last control, and leaves that unused. For a named
    /// record, that is on the record's own page.
    pub async fn walk_to(
        &mut self,
        graph: &Graph,
        plan: &Plan,
    ) -> Result<Vec<StepResult>, ReplayError> {
        let (home, learns) = (self.home.clone(), self.learns);
        let mut walker = self.walker(graph, false)?;
        let steps = plan.steps[..plan.steps.len().saturating_sub(1)].to_vec();
        let walked = async {
            // The stored route would end at the sample.
            if let Some(mut visit) =
                RecordVisit::of(plan).filter(|it| !plan.keeps_route(&it.record))
            {
                return visit.walk(&mut walker, plan, &Task::default()).await;
            }
            walker.begin(&plan.start).await?;
            walker.follow(steps).await
        };
        let walked = walked.await;
        if learns {
            walker.remember(&home)?;
        }
        walked.map(|()| walker.results)
    }

    /// Walks a plan and does the task at its end. A step that fails is part of the result.
    pub async fn perform(
        &mut self,
        graph: &Graph,
        plan: &Plan,
        task: &Task,
    ) -> Result<Performed, ReplayError> {
        let is_signed_out = graph.report().signed_in && !self.browser.is_signed_in();
        let store = self.learns.then(|| self.home.clone());
        let mut done =
            self.walker(graph, task.allow_submit)?.perform(plan, task, store.as_ref()).await?;
        if is_signed_out {
            done.warnings.push(spell_flags("the crawl was signed in and this browser is not; run `pwg login`, or give --login-config"));
        }
        if done.error.is_some() {
            done.screenshot = self.save_screenshot().await.ok();
        }
        Ok(done)
    }

    /// [`Self::perform`], and then ends the browser.
    pub async fn perform_and_close(
        mut self,
        graph: &Graph,
        plan: &Plan,
        task: &Task,
    ) -> Result<Performed, ReplayError> {
        let done = self.perform(graph, plan, task).await;
        self.close().await;
        done
    }

    fn walker<'a>(
        &'a mut self,
        graph: &'a Graph,
        allow_writes: bool,
    ) -> Result<Walker<'a>, ReplayError> {
        let options =
            WalkOptions { strict: false, allow_writes, screenshots: self.screenshots.clone() };
        Ok(Walker { browser: Some(&self.browser), ..Walker::new(&mut self.tab, graph, options)? })
    }

    /// Saves a picture of the page in the data folder.
    pub async fn save_screenshot(&self) -> Result<PathBuf, ReplayError> {
        let png = self.tab.screenshot().await?;
        let folder = self.home.private_dir("screenshots")?;
        let entries = std::fs::read_dir(&folder).map_err(ReplayError::at(&folder))?;
        let mut earlier: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        earlier.sort();
        for old in earlier.iter().rev().skip(SCREENSHOTS - 1) {
            let _ = std::fs::remove_file(old); // Another run may have been first.
        }
        let time = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        let path = folder.join(format!("{}.png", time.replace(['-', ':'], "")));
        std::fs::write(&path, png).map_err(ReplayError::at(&path))?;
        Ok(path)
    }

    /// Ends the browser, and waits until it is gone.
    pub async fn close(&self) {
        self.tab.hold_refreshes().await;
        self.browser.close().await;
    }

    /// Ends the browser of a run that was stopped, and says which writes had left it, if any.
    pub async fn abandon(&self) -> Option<String> {
        // Closing comes first, so that no write can leave after they have been listed.
        self.close().await;
        let sent = self.tab.all_sent();
        let mut named = sent[..sent.len().min(NAMED_WRITES)].join(", ");
        if sent.len() > NAMED_WRITES {
            named += &format!(" and {} more", sent.len() - NAMED_WRITES);
        }
        let named = self.tab.redactor.text(&named);
        (!sent.is_empty()).then(|| format!("{named} had been sent, so the site may have changed"))
    }
}
