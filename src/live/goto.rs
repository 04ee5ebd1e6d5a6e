//! Walking from wherever the tab is to a state of the graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::page::Page;
use super::see::Viewer;
use super::{Fault, LiveError, ok};
use crate::browser::Phase;
use crate::model::{SiteKey, StateId};
use crate::query::{StateIndex, label_of};
use crate::record::StateRef;
use crate::replay::{
    Matched, ReplayError, StepResult, StepStatus, WalkOptions, Walker, dry_run_to, start_url,
};
use crate::secrets::Redactor;
use crate::store::{Graph, Home, Parts};

/// How freely a route is walked.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Only the stored clicks, each found just as it was stored
    Strict,
    /// Also another route, or the page's URL, where a click fails or would write
    #[default]
    Auto,
    /// As auto, and take the state that best fits a description
    Fuzzy,
}

/// Where to go.
#[derive(Clone, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Goto {
    /// A state's id or the start of it, a pin's name, a URL, a path or a label.
    pub state: String,
    /// The site; by default the one that the tab shows, else the only one.
    #[arg(long)]
    pub host: Option<String>,
    /// How far the walk may depart from the stored route.
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub mode: Mode,
    /// Give the route without walking it.
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Make the route's recorded writes again. The session must allow writes too.
    #[arg(long)]
    #[serde(default)]
    pub allow_writes: bool,
}

impl Goto {
    fn options(&self) -> WalkOptions {
        let strict = self.mode == Mode::Strict;
        WalkOptions { strict, allow_writes: self.allow_writes, ..WalkOptions::default() }
    }
}

/// How a walk went.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Arrived {
    /// ok, or stopped if the walk did not get there.
    pub status: String,
    /// The state that was meant.
    pub goal: StateRef,
    /// Whether the tab now shows that very state.
    pub exact: bool,
    pub dry_run: bool,
    /// What was done, or would be.
    pub steps: Vec<String>,
    /// Why it stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub url: String,
    /// The state that the tab shows now.
    pub state: Option<StateRef>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The state that a `goto` is to reach, and how far it has got.
pub struct Destination {
    goto: Goto,
    graph: Graph,
    id: StateId,
    label: String,
    steps: Vec<String>,
    /// Why the walk stopped, or would.
    reason: Option<String>,
}

fn unreachable(error: ReplayError) -> LiveError {
    Fault::Unreachable.of(&error)
}

impl Destination {
    /// Finds the state that a caller names, by default on the site that `page` shows.
    pub fn find(home: &Home, page: &Page, goto: Goto) -> Result<Self, LiveError> {
        let shown =
            Url::parse(&page.now.url).ok().filter(Url::has_host).map(|url| SiteKey::of(&url));
        let index = StateIndex::open(home, goto.host.as_deref(), Some(&goto.state), shown)?;
        let state = index.resolve(&goto.state, goto.mode == Mode::Fuzzy)?;
        let (id, label) = (state.id.clone(), label_of(state));
        Ok(Self { goto, graph: index.graph, id, label, steps: Vec::new(), reason: None })
    }

    /// Whether a tab must be walked there. For a dry run it need not, and the route is planned here.
    pub fn needs_walk(&mut self, page: &Page) -> Result<bool, LiveError> {
        let is_away = !self.is_shown(page);
        if is_away && self.goto.dry_run {
            (self.steps, self.reason) =
                dry_run_to(&self.graph, &page.now.url, &self.id, &self.goto.options())?;
        }
        Ok(is_away && !self.goto.dry_run)
    }

    /// The URL of the site's start page.
    pub fn start_url(&self) -> Result<Url, LiveError> {
        start_url(&self.graph).map_err(unreachable)
    }

    /// Walks a tab there. What the walk learns of the route is kept in `store`, if one is given.
    pub async fn walk(
        &mut self,
        page: &mut Page,
        redactor: &Redactor,
        store: Option<&Home>,
    ) -> Result<(), LiveError> {
        page.tab.begin_input(&Phase::Walking).await;
        page.tab.redactor = redactor.clone();
        let mut walker =
            Walker::new(&mut page.tab, &self.graph, self.goto.options()).map_err(unreachable)?;
        let walked = walker.go_to(&self.id).await;
        if let Some(home) = store {
            walker.remember(home)?;
        }
        self.steps = walker.results.iter().map(sentence).collect();
        self.reason = match walked {
            Ok(()) => None,
            Err(ReplayError::Stuck { step, cause }) => Some(format!("{step}: {cause}")),
            Err(error) => return Err(unreachable(error)),
        };
        Ok(())
    }

    /// Records in the tab's position the dialog, menu, tab or panel that the walker found open.
    pub fn note_arrival(&self, page: &mut Page) -> Result<(), LiveError> {
        let state = self.graph.states([&self.id], Parts::ALL)?.remove(&self.id);
        if let Some(state) = state.filter(|state| state.within.is_some() && self.reason.is_none()) {
            page.position.open_known(&state);
        }
        Ok(())
    }

    pub fn report(self, viewer: Viewer<'_>) -> Arrived {
        Arrived {
            status: if self.reason.is_some() { "stopped".to_owned() } else { ok() },
            exact: self.is_shown(viewer.page),
            goal: StateRef { id: self.id.0, label: self.label, new: false },
            dry_run: self.goto.dry_run,
            steps: self.steps,
            reason: self.reason,
            url: viewer.masked_url(),
            state: viewer.page.position.state(),
            notes: viewer.notes.take(),
        }
    }

    fn is_shown(&self, page: &Page) -> bool {
        page.position.state().is_some_and(|state| state.id == self.id.0)
    }
}

fn sentence(step: &StepResult) -> String {
    let how = match (step.status, step.matched) {
        (StepStatus::Error, _) => " (failed)",
        (StepStatus::Skipped, _) => " (skipped)",
        (_, Some(Matched::Exact | Matched::Url) | None) => "",
        _ => " (it has changed since it was stored)",
    };
    format!(
        "{}{how}{}",
        step.line,
        step.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
    )
}
