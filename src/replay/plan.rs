//! From a goal to the clicks that serve it, each with the states before and after.

use url::Url;

use super::{ReplayError, Role, Task};
use crate::lexicon::{ButtonRequest, choose_button, fold};
use crate::model::{ActionType, Change, Control, Form, Input, Skip, State, StateId, Step};
use crate::query::records::{Record, RecordChoice, RecordError, Wanted};
use crate::query::{
    ActionKind, Answer, HowTo, HowToParams, HowToStatus, Routes, howto, sentence, with_row,
};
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
    /// The name of the record in whose row the click is made, if one was named.
    pub row: Option<String>,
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
    /// Whether the graph was crawled signed in.
    pub(super) signed_in: bool,
    /// For an action that takes a record, which one. `start` and `steps` are those of the sample.
    pub(super) record: Option<RecordChoice>,
    /// What is wrong with the record that the goal names.
    pub(super) record_error: Option<RecordError>,
}

/// What a task does last.
pub(super) enum Ending<'p> {
    Download(&'p RouteStep),
    /// Clicking a control that acts at once.
    Click(&'p RouteStep),
    /// Leaving a control unused, for this reason.
    Skip(&'p RouteStep, Role, &'static str),
    Submit,
    Nothing,
}

/// Which button gives a confirmation.
#[derive(Clone, Copy)]
pub(super) enum Confirmation<'t> {
    Named(&'t str),
    /// The only one that is no way out.
    Only,
}

/// The step that looks for the named record in the live lists, in words.
pub(super) fn find_line(choice: &RecordChoice) -> String {
    match &choice.wanted {
        Some(Wanted::Text(text)) => {
            format!("Find the {} “{text}” in its list", choice.set.kind.noun)
        }
        _ => format!("Find the {} in its list", choice.set.kind.noun),
    }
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
            row: None,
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
        let route = Routes::steady_between(graph, from, avoid)?.to([to])?.remove(to);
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
        with_row(sentence(&self.control, "Click", ""), self.row.as_deref())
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
    Plan::of(graph, howto(graph, &HowToParams { all: index > 0, ..params.clone() })?, index)
}

/// The plan for an answer or near miss that a person was shown. If its `steps` are given they
/// decide, since a crawl or a replay can shift its `index`.
pub fn resolve_shown(
    graph: &Graph,
    params: &HowToParams,
    steps: &[String],
    index: usize,
) -> Result<Plan, ReplayError> {
    let mut found = howto(graph, params)?;
    found.results.extend(found.low_confidence.take().into_iter().flatten());
    if !found.results.is_empty() {
        found.status = HowToStatus::Ok;
    }
    let has_steps = |answer: &Answer| answer.steps == steps;
    let index = if steps.is_empty() || found.results.get(index).is_some_and(has_steps) {
        index
    } else {
        found.results.iter().position(has_steps).ok_or(ReplayError::AnswerGone)?
    };
    Plan::of(graph, found, index)
}

impl Plan {
    /// The answer's own control, if the walker only finds it and the task uses it.
    pub(super) fn last_to_find(&self) -> Option<&RouteStep> {
        self.steps.last().filter(|step| step.only_find)
    }

    /// The last stored state that the walk shows.
    pub fn last_state(&self) -> &State {
        let shown = self
            .steps
            .last()
            .map(|step| step.to.as_ref().filter(|_| !step.only_find).unwrap_or(&step.from));
        shown.unwrap_or(&self.start)
    }

    /// The answer's form, as the graph has it.
    pub fn form(&self) -> Option<&Form> {
        self.last_state().forms.get(self.answer.form_position?)
    }

    /// How a confirmation is given, if the answer's own click or form brings one up.
    pub(super) fn confirmation<'t>(&self, task: &'t Task) -> Option<Confirmation<'t>> {
        let answer = &self.answer;
        let clicks = answer.action_kind == ActionKind::Action;
        if let Some(name) = &task.button {
            let has_own = answer.button.name.as_ref().is_some_and(|own| fold(own) != fold(name));
            return (clicks || has_own).then_some(Confirmation::Named(name));
        }
        let deletes = answer.action.as_ref().is_some_and(|it| it.kind == ActionType::Delete);
        let writes = deletes || (clicks && self.last_to_find().is_some_and(RouteStep::writes));
        let is_expected = answer.is_by_id || answer.confirmation().is_some();
        (is_expected && writes && task.allow_submit).then_some(Confirmation::Only)
    }

    /// The one button of the confirmation that the crawl has read.
    pub fn confirming_button(&self) -> Option<&str> {
        match &self.answer.confirmation()?.submit_buttons[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether a field that is not there yet may come with a confirmation.
    pub(super) fn may_ask_for_more(&self, task: &Task) -> bool {
        self.answer.action_kind == ActionKind::Action
            && (self.confirmation(task).is_some() || self.answer.confirmation().is_some())
    }

    /// The fields that the answer's action has names for.
    pub(super) fn inputs(&self) -> &[Input] {
        self.answer.action.as_ref().map_or(&[], |action| &action.inputs)
    }

    /// What is done once the fields are set.
    pub(super) fn ending(&self, task: &Task) -> Ending<'_> {
        match (self.answer.action_kind, self.last_to_find()) {
            (ActionKind::Download, Some(step)) => Ending::Download(step),
            (ActionKind::Action, Some(step)) => Ending::Click(step),
            (ActionKind::Upload, Some(step)) if task.file.is_none() => {
                Ending::Skip(step, Role::Upload, "no file was given")
            }
            (ActionKind::Page, Some(step)) => {
                Ending::Skip(step, Role::Click, "it leads out of the site")
            }
            (ActionKind::Form, _) => Ending::Submit,
            // A form that the answer is not about is sent only if it was used.
            _ if task.given().next().is_some() || task.button.is_some() => Ending::Submit,
            _ => Ending::Nothing,
        }
    }

    /// Where the walk begins and its clicks, as the graph alone can tell them for the named record.
    pub fn shown_route(&self) -> (String, Vec<RouteStep>) {
        let named = self.record.as_ref().filter(|choice| choice.wanted.is_some());
        let known = named.and_then(|choice| Some((choice, choice.record.as_ref()?)));
        match known.filter(|(_, record)| !self.keeps_route(record)) {
            Some((choice, record)) => {
                (record.view().url.unwrap_or_default(), self.steps_for(choice, record))
            }
            None => (self.start.url.clone(), self.steps.clone()),
        }
    }

    /// The clicks that remain at a record's page.
    pub(super) fn steps_for(&self, choice: &RecordChoice, record: &Record) -> Vec<RouteStep> {
        let moved = |state: &State| match choice.url_for(record, &state.url) {
            Some(url) if !choice.set.kind.in_row || state.within.is_some() => {
                Some(State { url: url.into(), ..state.clone() })
            }
            _ => state.within.is_some().then(|| state.clone()),
        };
        let rest = self.steps.iter().enumerate().skip(choice.route.clicks);
        let for_record = |(at, step): (usize, &RouteStep)| RouteStep {
            control: choice.control_for(record, at, &step.control),
            row: choice.row_at(record, at).map(str::to_owned),
            to: step.to.as_ref().and_then(moved),
            ..step.clone()
        };
        rest.map(for_record).collect()
    }

    /// The index of the button that sends the answer's form, among a live or stored form's.
    pub(super) fn choose_button(&self, names: &[impl AsRef<str>]) -> Result<Option<usize>, String> {
        let request = &self.answer.button;
        choose_button(names, request).or_else(|cause| {
            // The sample's button may have its number, as "Close ticket 2" does.
            let choice = self.record.as_ref().ok_or(&cause)?;
            let (record, name) = choice.record.as_ref().zip(request.name.as_ref()).ok_or(&cause)?;
            let name = Some(choice.name_for(record, name, None));
            choose_button(names, &ButtonRequest { name, goal: None }).map_err(|_| cause)
        })
    }

    /// The name of the button that sends the stored form. None if Enter does.
    pub fn stored_button(&self) -> Result<Option<String>, String> {
        let names = self.form().or(self.last_state().forms.first());
        let names = names.map_or(&[][..], |form| &form.submit_buttons);
        let name = match (self.choose_button(names), &self.answer.button.name) {
            (Ok(at), _) => at.map(|at| &names[at]),
            // Not every button is stored with its form.
            (Err(_), Some(name)) => Some(name),
            (Err(cause), None) => return Err(cause),
        };
        let named = self.record.as_ref().and_then(|choice| Some((choice, choice.record.as_ref()?)));
        Ok(name
            .map(|name| named.map_or(name.clone(), |(it, record)| it.name_for(record, name, None))))
    }

    /// Fails if the argument `on` is a text that only a live list could turn into a record.
    pub fn require_stored_record(&self) -> Result<(), ReplayError> {
        let choice = self.record.as_ref().filter(|_| self.answer.naming.is_argument);
        choice.and_then(RecordChoice::not_stored).map_or(Ok(()), |error| Err(error.into()))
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
        let (record, record_error) = answer.choose_record(graph)?;
        // A walk that may not write can go to the sample, but a read would give the wrong data.
        let only_reads = answer.action_kind != ActionKind::Action
            && answer.action.as_ref().is_some_and(|action| !action.writes);
        if let Some(error) =
            record_error.as_ref().filter(|_| only_reads && answer.naming.target.is_some())
        {
            return Err(error.clone().into());
        }
        let goal = found.goal.or(found.match_pattern).unwrap_or_default();
        Ok(Self {
            goal,
            answer,
            start: start.ok_or(ReplayError::NoStart)?,
            steps,
            warnings: found.warnings,
            signed_in: graph.report().signed_in,
            record,
            record_error,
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
