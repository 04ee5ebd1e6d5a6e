//! Walking from wherever the tab is to a state of the graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::session::Session;
use super::states::{Index, label_of};
use super::{Fault, Here, LiveError, ok};
use crate::browser::Phase;
use crate::model::{Provenance, SiteKey, StateId};
use crate::replay::{
    Matched, ReplayError, RouteStep, StepResult, StepStatus, WalkOptions, Walker, start_url,
};
use crate::store::{Graph, Parts};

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
    /// How freely to walk.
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

/// How a walk went.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Arrived {
    /// ok, or stopped if the walk did not get there.
    pub status: String,
    /// The state that was meant.
    pub goal: Here,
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
    pub state: Option<Here>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Session {
    pub(super) async fn goto(&mut self, goto: Goto) -> Result<Arrived, LiveError> {
        if goto.allow_writes && !self.options.allow_writes {
            return Err(self.guarded("this session may not write"));
        }
        self.memory.forget();
        self.catch_up(self.bystander()).await?;
        let shown =
            Url::parse(&self.page.now.url).ok().filter(Url::has_host).map(|url| SiteKey::of(&url));
        let index = Index::open(&self.home, goto.host.as_deref(), Some(&goto.state), shown)?;
        let state = index.resolve(&goto.state, goto.mode == Mode::Fuzzy)?;
        let goal = Here { id: state.id.0.clone(), label: label_of(state), new: false };
        let is_there =
            |session: &Self| session.page.trail.here().is_some_and(|here| here.id == goal.id);
        let (steps, reason) = match (is_there(self), goto.dry_run) {
            (true, _) => (Vec::new(), None),
            (false, true) => self.rehearse(&index.graph, &state.id, &goto)?,
            (false, false) => self.walk(&index.graph, &state.id, &goto).await?,
        };
        Ok(Arrived {
            status: if reason.is_some() { "stopped".to_owned() } else { ok() },
            exact: is_there(self),
            goal,
            dry_run: goto.dry_run,
            steps,
            reason,
            url: self.shown_url(),
            state: self.page.trail.here(),
            notes: std::mem::take(&mut self.notes),
        })
    }

    async fn walk(
        &mut self,
        graph: &Graph,
        goal: &StateId,
        goto: &Goto,
    ) -> Result<(Vec<String>, Option<String>), LiveError> {
        let failed = |error: ReplayError| Fault::Unreachable.of(&error);
        self.drive(&Phase::Walking).await?;
        let start = start_url(graph).map_err(failed)?;
        if let Some(login) = self.enter(&start).await? {
            self.page.go(start.as_str(), Phase::Walking, Some(&login)).await?;
        }
        self.catch_up(Provenance::Agent).await?;
        self.page.tab.begin_input(&Phase::Walking).await;
        // The walker stays in one tab, and loads a popup's page there.
        self.browser.hold_popups(true);
        let manner = WalkOptions {
            strict: goto.mode == Mode::Strict,
            allow_writes: goto.allow_writes,
            ..WalkOptions::default()
        };
        self.page.tab.redactor = self.masks.redactor.clone();
        let mut walker = Walker::new(&mut self.page.tab, graph, manner).map_err(failed)?;
        let walked = walker.go_to(goal).await;
        if !self.options.forgetful {
            walker.remember(&self.home)?;
        }
        let steps = walker.strides.iter().map(sentence).collect();
        let reason = match walked {
            Ok(()) => None,
            Err(ReplayError::Stuck { step, cause }) => Some(format!("{step}: {cause}")),
            Err(error) => return Err(failed(error)),
        };
        self.memory.forget();
        self.lose_track();
        self.read(Provenance::Agent, true).await?;
        // The walker has checked that this dialog, menu, tab or panel is open.
        let state = graph.states([goal], Parts::ALL)?.remove(goal);
        if let Some(view) = state.filter(|state| state.within.is_some() && reason.is_none()) {
            self.page.trail.open_known(&view);
        }
        Ok((steps, reason))
    }

    /// The route that a walk would take if nothing on the site has changed.
    fn rehearse(
        &self,
        graph: &Graph,
        goal: &StateId,
        goto: &Goto,
    ) -> Result<(Vec<String>, Option<String>), LiveError> {
        let route_from = |from: &StateId| RouteStep::between(graph, from, goal, &[]);
        let heads = graph.states(graph.root().into_iter().chain([goal]), Parts::HEAD)?;
        let here = crate::query::state_at_url(graph, &self.page.now.url)?;
        let (mut steps, mut legs) =
            (Vec::new(), here.as_ref().map(route_from).transpose()?.flatten());
        if let (None, Some(root)) = (&legs, graph.root().and_then(|root| heads.get(root))) {
            legs = route_from(&root.id)?;
            steps.extend(legs.is_some().then(|| format!("Go to {}", root.url)));
        }
        let Some(legs) = legs else {
            let page =
                heads.get(goal).filter(|state| state.within.is_none() && goto.mode != Mode::Strict);
            return Ok(page
                .map_or((steps, Some("no known route leads there".to_owned())), |page| {
                    (vec![format!("Go to {}", page.url)], None)
                }));
        };
        let barred = legs.iter().position(|leg| leg.control.outcome.wrote && !goto.allow_writes);
        let line = |leg: &RouteStep| {
            leg.line() + if leg.control.outcome.wrote { ", which writes" } else { "" }
        };
        steps.extend(legs[..barred.unwrap_or(legs.len())].iter().map(line));
        let Some(barred) = barred else { return Ok((steps, None)) };
        let page = |leg: &RouteStep| {
            leg.to.as_ref().filter(|to| to.within.is_none()).map(|to| to.url.clone())
        };
        let jump = (barred..legs.len())
            .rev()
            .find_map(|at| Some((at, page(&legs[at])?)))
            .filter(|_| goto.mode != Mode::Strict);
        let Some((at, url)) =
            jump.filter(|(at, _)| !legs[at + 1..].iter().any(|leg| leg.control.outcome.wrote))
        else {
            return Ok((
                steps,
                Some(format!("{}: it writes, and writing was not allowed", legs[barred].line())),
            ));
        };
        steps.push(format!("Go to {url}, in place of a write"));
        steps.extend(legs[at + 1..].iter().map(line));
        Ok((steps, None))
    }
}

fn sentence(stride: &StepResult) -> String {
    let how = match (stride.status, stride.matched) {
        (StepStatus::Error, _) => " (failed)",
        (StepStatus::Skipped, _) => " (skipped)",
        (_, Some(Matched::Exact | Matched::Url) | None) => "",
        _ => " (it has changed since it was stored)",
    };
    format!(
        "{}{how}{}",
        stride.line,
        stride.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
    )
}
