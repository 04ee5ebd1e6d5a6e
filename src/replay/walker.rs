//! The route walker: it takes the steps of a route in turn, and records how each went.

use std::collections::VecDeque;

use tokio::sync::mpsc::UnboundedSender;
use url::Url;

use super::plan::{NO_WRITES, RouteStep};
use super::{
    Matched, ReplayError, Role, StepResult, StepScreenshot, StepStatus, arrival, start_url,
};
use crate::auth::is_login_page;
use crate::browser::BrowserError;
use crate::crawl::AuthenticatedBrowser;
use crate::model::{Change, Control, Provenance, SiteKey, State, StateId, Walked};
use crate::page::{Observation, Ref, Tab};
use crate::store::{Graph, Home, StoreError};

/// How freely a route is walked.
#[derive(Clone, Default)]
pub struct WalkOptions {
    /// Whether to stop at the first control that is not just as it was stored.
    pub strict: bool,
    /// Whether a recorded write on the route may be made again.
    pub allow_writes: bool,
    /// Receives a screenshot before each step.
    pub screenshots: Option<UnboundedSender<StepScreenshot>>,
}

/// Walks one tab through one site's graph.
pub struct Walker<'a> {
    pub tab: &'a mut Tab,
    /// The page as it was last seen.
    pub seen: Observation,
    /// How each step so far went.
    pub results: Vec<StepResult>,
    pub(super) graph: &'a Graph,
    pub(super) home: Url,
    pub(super) options: WalkOptions,
    /// The browser in which a focused crawl may look for a control that has moved.
    pub(super) browser: Option<&'a AuthenticatedBrowser>,
    /// The control of the last step that was only to be found.
    pub(super) found: Option<(Ref, Matched)>,
    /// The steps that led here.
    pub(super) history: Vec<RouteStep>,
    pub(super) failed: Vec<(StateId, Control)>,
    /// Whether the last step failed because the guard stopped a request that the page needed. The
    /// app has not changed then, so another route would fail too.
    pub(super) blocked_by_guard: bool,
    pub(super) walked: Vec<Walked>,
    pub(super) repairs: Vec<Change>,
}

/// A success, or the reason for a failure as the report gives it.
pub type Checked<T = ()> = Result<T, String>;

impl<'a> Walker<'a> {
    pub fn new(
        tab: &'a mut Tab,
        graph: &'a Graph,
        options: WalkOptions,
    ) -> Result<Self, ReplayError> {
        Ok(Self {
            tab,
            seen: Observation::default(),
            results: Vec::new(),
            graph,
            home: start_url(graph)?,
            options,
            browser: None,
            found: None,
            blocked_by_guard: false,
            history: Vec::new(),
            failed: Vec::new(),
            walked: Vec::new(),
            repairs: Vec::new(),
        })
    }

    /// Loads the page where a route begins.
    pub async fn begin(&mut self, start: &State) -> Result<(), ReplayError> {
        let line = format!("Go to {}", start.url);
        // A start page may change from day to day, so only a login form in its place fails here.
        let anything =
            State { url: start.url.clone(), forms: start.forms.clone(), ..State::default() };
        let mut loaded = self.load(&start.url).await?;
        if loaded.is_ok() && is_login_page(&self.seen) {
            loaded = arrival::check(&anything, &self.seen);
        }
        self.conclude(line, Role::Nav, loaded)
    }

    /// Takes these steps, or whatever else leads to their end.
    pub async fn follow(&mut self, steps: Vec<RouteStep>) -> Result<(), ReplayError> {
        let mut ahead = VecDeque::from(steps);
        while let Some(step) = ahead.pop_front() {
            let forbidden = step.repeats_write() && !self.options.allow_writes;
            let taken =
                if forbidden { Err(NO_WRITES.to_owned()) } else { self.take(&step).await? };
            if !forbidden {
                let (state, control) = (step.from.id.clone(), step.control.clone());
                self.walked.push(Walked { state, control, worked: taken.is_ok() });
            }
            match taken {
                Ok(()) => self.history.push(step),
                Err(cause) => {
                    ahead.push_front(step);
                    ahead = self.reroute(Vec::from(ahead), cause).await?.into();
                }
            }
        }
        Ok(())
    }

    /// Whether a URL was loaded in place of a click.
    pub fn fell_back(&self) -> bool {
        self.results.iter().any(|result| result.matched == Some(Matched::Url))
    }

    /// Stores which controls worked and any repairs. Returns whether there were repairs.
    pub fn remember(&mut self, home: &Home) -> Result<bool, StoreError> {
        // pwg never changes a graph that was opened from a file.
        let site = SiteKey::parse(&self.graph.site_key()).filter(|_| !self.graph.path().is_file());
        let Some(site) = site else { return Ok(false) };
        home.note_walks(&site, &std::mem::take(&mut self.walked))?;
        let repairs = std::mem::take(&mut self.repairs);
        for repair in &repairs {
            home.record(&site, Provenance::Repair, &*self.tab.redactor.change(repair)?)?;
        }
        Ok(!repairs.is_empty())
    }

    /// Sends a screenshot, if there is a receiver for screenshots.
    pub(super) async fn show(
        &self,
        caption: &str,
        marked: Option<Ref>,
    ) -> Result<(), BrowserError> {
        let Some(screenshots) = &self.options.screenshots else { return Ok(()) };
        let png = match marked {
            Some(element) => self.tab.screenshot_marking(element).await?,
            None => self.tab.screenshot().await?,
        };
        let caption = self.tab.redactor.text(caption);
        let control = marked.and_then(|element| self.seen.control(element));
        let label = control.map(|one| self.tab.redactor.text(&one.control.name));
        // The watcher may have left.
        let _ = screenshots.send(StepScreenshot { caption, label, png });
        Ok(())
    }

    /// Records the result of a step, and stops the walk if it failed.
    pub(super) fn conclude(
        &mut self,
        line: String,
        role: Role,
        taken: Checked,
    ) -> Result<(), ReplayError> {
        let result = StepResult::new(&line, role, StepStatus::Ok);
        match taken {
            Ok(()) => self.results.push(result),
            Err(cause) => {
                self.results
                    .push(StepResult { status: StepStatus::Error, ..result.because(&cause) });
                return Err(ReplayError::Stuck { step: line, cause });
            }
        }
        Ok(())
    }
}
