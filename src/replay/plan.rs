//! From a goal to the clicks that serve it, each with the states before and after.

use url::Url;

use super::{ReplayError, Task};
use crate::model::{Change, Control, Form, Skip, State, StateId, Step};
use crate::query::{ActionKind, Answer, HowTo, HowToParams, HowToStatus, Routes, howto, sentence};
use crate::store::{Graph, Parts, StoreError};

pub(super) const NO_ROUTE: &str = "no known route leads there";
pub(super) const NO_WRITES: &str = "it writes, and writing was not allowed";

/// One click, and what it should lead to.
#[derive(Clone)]
pub struct RouteStep {
    pub from: State,
    pub control: Control,
    /// None if the crawl did not see what follows.
    pub to: Option<State>,
    /// Whether the walker only finds the control, and leaves using it to its caller.
    pub only_find: bool,
    /// For a control that a focused crawl found in a new place, the change to store if it works.
    pub repair: Option<Box<Change>>,
}

/// An answer, ready to be walked.
pub struct Plan {
    /// The goal, else the pattern.
    pub goal: String,
    pub answer: Answer,
    pub start: State,
    /// The clicks, ending with the answer's own control. Empty if the start page is the answer.
    pub steps: Vec<RouteStep>,
    pub warnings: Vec<String>,
}

impl RouteStep {
    /// The steps of a route that ends at `end`, if that state is known.
    pub fn all(
        graph: &Graph,
        route: &[Step],
        end: Option<&StateId>,
    ) -> Result<Vec<Self>, StoreError> {
        let ids: Vec<_> = route.iter().map(|step| &step.state).chain(end).collect();
        let states = graph.states(ids.iter().copied(), Parts::ALL)?;
        let state = |at: usize| ids.get(at).and_then(|id| states.get(id)).cloned();
        let with_states = |(at, step): (usize, &Step)| Self {
            from: state(at).unwrap_or_default(),
            control: step.control.clone(),
            to: state(at + 1),
            only_find: false,
            repair: None,
        };
        Ok(route.iter().enumerate().map(with_states).collect())
    }

    /// The steps of the best route between two states that uses no control in `avoid`.
    pub fn between(
        graph: &Graph,
        from: &StateId,
        to: &StateId,
        avoid: &[(StateId, Control)],
    ) -> Result<Option<Vec<Self>>, StoreError> {
        let route = Routes::between(graph, from, avoid)?.to([to])?.remove(to);
        route.map(|route| Self::all(graph, &route, Some(to))).transpose()
    }

    /// Whether taking this step would repeat a recorded write.
    pub(super) fn repeats_write(&self) -> bool {
        self.control.outcome.wrote && !self.only_find
    }

    /// The last step of a route whose page can be loaded by its URL, as its index and that page.
    pub(super) fn last_page(route: &[Self]) -> Option<(usize, State)> {
        let page = |step: &Self| match &step.to {
            _ if step.only_find => None,
            Some(to) => to.within.is_none().then(|| to.clone()),
            None => step.control.href.clone().map(|url| State { url, ..State::default() }),
        };
        route.iter().enumerate().rev().find_map(|(at, step)| Some((at, page(step)?)))
    }

    /// The click in words.
    pub fn line(&self) -> String {
        sentence(&self.control, "Click", "")
    }

    /// Whether the control is known or said to change something.
    pub fn writes(&self) -> bool {
        let outcome = &self.control.outcome;
        let warned = matches!(
            outcome.skipped,
            Some(Skip::SignOut | Skip::Destructive | Skip::Write | Skip::Action | Skip::Submit)
        );
        warned || outcome.wrote || (self.to.is_none() && !outcome.sends.is_empty())
    }
}

/// The plan for one of a goal's confident answers, counting from 0.
pub fn resolve(graph: &Graph, params: &HowToParams, index: usize) -> Result<Plan, ReplayError> {
    if params.on.is_some() {
        let cause = "a record cannot be chosen yet".to_owned();
        return Err(ReplayError::Stuck { step: "Find the record".to_owned(), cause });
    }
    Plan::of(graph, howto(graph, &HowToParams { all: index > 0, ..params.clone() })?, index)
}

impl Plan {
    /// The answer's own control, if the walker only finds it and the task uses it.
    pub(super) fn last_to_find(&self) -> Option<&RouteStep> {
        self.steps.last().filter(|step| step.only_find)
    }

    /// The last stored state that the walk shows.
    pub(super) fn last_state(&self) -> &State {
        let shown = self
            .steps
            .last()
            .map(|step| step.to.as_ref().filter(|_| !step.only_find).unwrap_or(&step.from));
        shown.unwrap_or(&self.start)
    }

    /// The answer's form, as the graph has it.
    pub(super) fn form(&self) -> Option<&Form> {
        self.last_state().forms.get(self.answer.form_position?)
    }

    /// Whether the task names a button to confirm the answer's action.
    pub(super) fn confirms(&self, task: &Task) -> bool {
        self.answer.action_kind == ActionKind::Action && task.button.is_some()
    }

    /// The plan for one of the answers that this graph gave.
    pub fn of(graph: &Graph, found: HowTo, index: usize) -> Result<Self, ReplayError> {
        if found.status != HowToStatus::Ok {
            return Err(ReplayError::Unresolved(Box::new(found)));
        }
        let count = found.results.len();
        let answer = found.results.into_iter().nth(index);
        let answer = answer.ok_or(ReplayError::NoSuchIndex { index, count })?;
        let mut steps = RouteStep::all(graph, &answer.route, answer.ends.as_ref())?;
        if let Some(last) = steps.last_mut() {
            let leaves = last.control.outcome.skipped == Some(Skip::External);
            let is_file = matches!(answer.action_kind, ActionKind::Download | ActionKind::Upload);
            let acts = answer.action_kind == ActionKind::Action;
            last.only_find = is_file || leaves || acts;
        }
        let start = match steps.first() {
            Some(first) => Some(first.from.clone()),
            None => graph.states(&answer.ends, Parts::ALL)?.into_values().next(),
        };
        let goal = found.goal.or(found.match_pattern).unwrap_or_default();
        Ok(Self {
            goal,
            answer,
            start: start.ok_or(ReplayError::NoStart)?,
            steps,
            warnings: found.warnings,
        })
    }
}

/// The URL at which a browser enters a graph's site.
pub fn start_url(graph: &Graph) -> Result<Url, ReplayError> {
    let root = graph.states(graph.root(), Parts::HEAD)?.into_values().next();
    let urls = std::iter::once(graph.report().start.clone()).chain(root.map(|root| root.url));
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    urls.filter_map(|url| Url::parse(&url).ok()).find(is_web).ok_or(ReplayError::NoStart)
}
