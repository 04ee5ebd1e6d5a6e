//! The route walker: it takes legs in turn, and keeps the account of the walk.

use std::collections::VecDeque;

use tokio::sync::mpsc::UnboundedSender;
use url::Url;

use super::plan::RouteStep;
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
    /// Takes a picture before each step.
    pub scenes: Option<UnboundedSender<StepScreenshot>>,
}

/// Walks one tab through one site's graph.
pub struct Walker<'a> {
    pub tab: &'a mut Tab,
    /// The page as it was last seen.
    pub seen: Observation,
    /// What has been done.
    pub strides: Vec<StepResult>,
    pub(super) graph: &'a Graph,
    pub(super) home: Url,
    pub(super) manner: WalkOptions,
    /// Lets it look nearby, in other windows, for a control that has moved.
    pub(super) scout: Option<&'a AuthenticatedBrowser>,
    /// The control of the last leg that was only to be found.
    pub(super) found: Option<(Ref, Matched)>,
    /// The legs that led here.
    pub(super) trail: Vec<RouteStep>,
    pub(super) failed: Vec<(StateId, Control)>,
    /// Whether the last step failed for want of a request that the guard stopped. The app has not
    /// changed then, and another way would fare no better.
    pub(super) starved: bool,
    pub(super) walked: Vec<Walked>,
    pub(super) repairs: Vec<Change>,
}

/// Done, or why not.
pub(super) type Taken<T = ()> = Result<T, String>;

impl<'a> Walker<'a> {
    pub fn new(
        tab: &'a mut Tab,
        graph: &'a Graph,
        manner: WalkOptions,
    ) -> Result<Self, ReplayError> {
        let (strides, trail, failed, walked, repairs) = Default::default();
        let (seen, home) = (Observation::default(), start_url(graph)?);
        Ok(Self {
            tab,
            seen,
            strides,
            graph,
            home,
            manner,
            scout: None,
            found: None,
            starved: false,
            trail,
            failed,
            walked,
            repairs,
        })
    }

    /// Loads the page where a route begins.
    pub async fn begin(&mut self, start: &State) -> Result<(), ReplayError> {
        let line = format!("Go to {}", start.url);
        // What a start page shows may change from day to day. The first click is its test.
        let anything =
            State { url: start.url.clone(), forms: start.forms.clone(), ..State::default() };
        let mut loaded = self.load(&start.url).await?;
        if loaded.is_ok() && is_login_page(&self.seen) {
            loaded = arrival::check(&anything, &self.seen);
        }
        self.conclude(line, Role::Nav, loaded)
    }

    /// Takes these legs, or whatever else leads to their end.
    pub async fn follow(&mut self, legs: Vec<RouteStep>) -> Result<(), ReplayError> {
        let mut ahead = VecDeque::from(legs);
        while let Some(leg) = ahead.pop_front() {
            let forbidden =
                leg.control.outcome.wrote && !leg.only_find && !self.manner.allow_writes;
            let taken = match forbidden {
                true => Err("it writes, and writing was not allowed".to_owned()),
                false => self.take(&leg).await?,
            };
            if !forbidden {
                let (state, control) = (leg.from.id.clone(), leg.control.clone());
                self.walked.push(Walked { state, control, worked: taken.is_ok() });
            }
            match taken {
                Ok(()) => self.trail.push(leg),
                Err(cause) => {
                    ahead.push_front(leg);
                    ahead = self.detour(Vec::from(ahead), cause).await?.into();
                }
            }
        }
        Ok(())
    }

    /// Whether a URL was loaded in place of a click.
    pub fn fell_back(&self) -> bool {
        self.strides.iter().any(|stride| stride.matched == Some(Matched::Url))
    }

    /// Stores which controls worked and what was mended, and says whether anything was.
    pub fn remember(&mut self, home: &Home) -> Result<bool, StoreError> {
        // A graph file is not pwg's to change.
        let site = SiteKey::parse(&self.graph.site_key()).filter(|_| !self.graph.path().is_file());
        let Some(site) = site else { return Ok(false) };
        home.note_walks(&site, &std::mem::take(&mut self.walked))?;
        let repairs = std::mem::take(&mut self.repairs);
        for repair in &repairs {
            home.record(&site, Provenance::Repair, &*self.tab.redactor.change(repair)?)?;
        }
        Ok(!repairs.is_empty())
    }

    /// Sends a picture of the page, if anybody is watching.
    pub(super) async fn show(
        &self,
        caption: &str,
        marked: Option<Ref>,
    ) -> Result<(), BrowserError> {
        let Some(scenes) = &self.manner.scenes else { return Ok(()) };
        let png = match marked {
            Some(element) => self.tab.screenshot_marking(element).await?,
            None => self.tab.screenshot().await?,
        };
        let caption = self.tab.redactor.text(caption);
        let _ = scenes.send(StepScreenshot { caption, png }); // The watcher may have left.
        Ok(())
    }

    /// Adds a step to the account, and stops the walk if it failed.
    pub(super) fn conclude(
        &mut self,
        line: String,
        role: Role,
        taken: Taken,
    ) -> Result<(), ReplayError> {
        let stride = StepResult::new(&line, role, StepStatus::Ok);
        match taken {
            Ok(()) => self.strides.push(stride),
            Err(cause) => {
                self.strides
                    .push(StepResult { status: StepStatus::Error, ..stride.because(&cause) });
                return Err(ReplayError::Stuck { step: line, cause });
            }
        }
        Ok(())
    }
}
