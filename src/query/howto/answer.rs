//! One result of `howto`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::HowToParams;
use super::choice::Judged;
use crate::actions::{ActionsByState, Arrival};
use crate::lexicon::{ButtonRequest, choose_button};
use crate::model::{Action, Control, ControlKind, Skip, State, StateId, Step, TaughtPhrase};
use crate::query::records::Naming;
use crate::query::routes::sentence;
use crate::query::{FormView, Routes};
use crate::store::{Graph, StoreError};

/// A control that serves a goal, and the route to it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// The name of the last control, or of the start page when no click is needed.
    pub trigger_label: String,
    /// The id of the action that it carries out, if it is one of those that `list_actions` gives.
    pub action_id: Option<String>,
    /// The id of the state that the control is on.
    pub state_id: String,
    /// The URL of that state.
    pub state_url: String,
    /// The length of the route, with the last control.
    pub clicks: usize,
    /// The route in words. The first step names the start's URL.
    pub steps: Vec<String>,
    /// The URL that the control leads to. Null if it stays on its page, or fetches a file.
    pub opens_at: Option<String>,
    /// The form that the route ends at, or the confirmation that its last click asks for.
    pub form: Option<FormView>,
    /// What the route ends in.
    pub action_kind: ActionKind,
    /// The URL of the file, for a download whose URL is known.
    pub download_url: Option<String>,
    /// Shell lines that replay the route. The one that writes is commented out.
    pub commands: Vec<String>,
    /// `high` for an answer, `low` for a near miss.
    pub confidence: String,
    /// The route as steps for a guided tour.
    pub(crate) tour: Vec<TourStep>,
    /// How well it fits the goal, from 0 to 1. It orders results and is no probability.
    pub score: f64,
    /// Why it fits, and what it lacks.
    pub why: Vec<String>,
    /// The row, section or menu of the control, nearest first.
    pub context: Vec<String>,
    /// Why the crawl did not use the control, such as `destructive`. What follows it is unseen.
    pub skipped: Option<String>,
    /// The writes that the control tried, as `POST /path`.
    pub sends: Vec<String>,
    /// What the page said when the control was tried, or what covered it.
    pub note: Option<String>,
    /// The length of the shortest route to the control, which may be less steady than this one.
    #[serde(skip)]
    pub(crate) fewest_clicks: Option<usize>,
    /// The clicks, with the last.
    #[serde(skip)]
    pub(crate) route: Vec<Step>,
    /// The state that they end at, if the graph has it.
    #[serde(skip)]
    pub(crate) ends: Option<StateId>,
    /// The position of the form in that state.
    #[serde(skip)]
    pub(crate) form_position: Option<usize>,
    /// What decides which button sends the form.
    #[serde(skip)]
    pub(crate) button: ButtonRequest,
    #[serde(skip)]
    pub(crate) action: Option<Box<Action>>,
    /// The action that says which records the answer can be for: its own, else one of its page.
    #[serde(skip)]
    pub(crate) record_action: Option<Box<Action>>,
    #[serde(skip)]
    pub(crate) naming: Naming,
    /// Whether its action was asked for by its id.
    #[serde(skip)]
    pub(crate) is_by_id: bool,
    /// The score before it is brought between 0 and 1.
    #[serde(skip)]
    pub(crate) log_odds: f64,
    /// Whether its control says just what the goal says.
    #[serde(skip)]
    pub(crate) is_exact: bool,
    /// Whether the question has named the record.
    #[serde(skip)]
    pub(crate) names_record: bool,
    /// The goal's words that the answer lacks.
    #[serde(skip)]
    pub(crate) missing: Vec<String>,
}

/// What a route ends in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ActionKind {
    /// A form to fill in.
    Form,
    /// A file to fetch.
    Download,
    /// A file to choose and send.
    Upload,
    /// A page, dialog, menu or tab to look at.
    Page,
    /// A click that acts at once, or whose effect is unseen.
    Action,
}

/// One step of a guided tour.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TourStep {
    /// A click on the way.
    Nav(TourControl),
    /// The last click.
    Trigger(TourControl),
    /// The end of the tour.
    Form,
}

/// The control of a tour's step.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TourControl {
    /// Its name.
    pub label: String,
    /// A CSS selector for a control on the way. The last is found by its name.
    pub selector: Option<String>,
    /// Always null: a tour clicks, and loads no URL.
    pub href: Option<String>,
}

/// Turns the chosen candidates into answers, each with its route.
pub fn answers(
    graph: &Graph,
    routes: &Routes<'_>,
    by_state: &ActionsByState<'_>,
    chosen: Vec<Judged<'_>>,
    params: &HowToParams,
) -> Result<Vec<Answer>, StoreError> {
    let actions = graph.actions()?;
    let clicks: Vec<_> = chosen.iter().map(|(candidate, _)| candidate.last_click()).collect();
    let found = routes.before(&clicks)?;
    let routed = found.iter().zip(chosen).filter_map(|(route, one)| Some((route.as_ref()?, one)));
    let with_action = |(route, one): (&Vec<Step>, Judged<'_>)| {
        let (candidate, name) = (one.0, params.button.clone().or(one.1.button.clone()));
        let mut answer = answer(routes, route, one);
        let names = answer.form.as_ref().map_or(&[][..], |form| &form.submit_buttons);
        answer.button = ButtonRequest::new(name, params.goal.clone(), names);
        let button = choose_button(names, &answer.button).ok().flatten().map(|at| &*names[at]);
        let end = Arrival {
            host: candidate.host,
            control: candidate.control,
            opens: candidate.opens,
            form: answer.form_position.map(|position| (position, button)),
        };
        let action = by_state.stood_for(&end);
        answer.action_id = action.map(|action| action.id.clone());
        answer.action = action.cloned().map(Box::new);
        let with_record = action.or_else(|| action_of_page(graph, actions, &answer));
        answer.record_action = with_record.filter(|it| it.record.is_some()).cloned().map(Box::new);
        answer
    };
    Ok(routed.map(with_action).collect())
}

/// An action on the record whose page an answer ends at, for an answer that is no action itself.
fn action_of_page<'a>(graph: &Graph, actions: &'a [Action], answer: &Answer) -> Option<&'a Action> {
    let opened = answer.opens_at.as_ref().filter(|_| answer.action_kind != ActionKind::Action);
    let is_everywhere = answer.route.last().is_some_and(|last| last.control.navigation);
    let page = opened.or((!is_everywhere).then_some(&answer.state_url))?;
    let (page, site) = (Url::parse(page).ok()?, Url::parse(&graph.report().start).ok()?);
    let on_page = |action: &&Action| {
        action.record.as_ref().is_none_or(|kind| !kind.in_row)
            && action.pattern.captures(&page, &site).is_some()
    };
    actions
        .iter()
        .filter(on_page)
        .min_by_key(|it| (it.pattern.variables().count(), it.record.is_none()))
}

impl Answer {
    /// What to teach for this to be the answer to a phrase.
    pub(crate) fn lesson(&self, phrase: String) -> TaughtPhrase {
        let control = Some(self.trigger_label.clone());
        TaughtPhrase { phrase, action: self.action_id.clone(), control, no_answer: false }
    }

    /// The dialog in which the last click asked for a confirmation, if the crawl has read one.
    pub(crate) fn confirmation(&self) -> Option<&FormView> {
        self.form.as_ref().filter(|_| self.action_kind == ActionKind::Action)
    }

    /// Writes the steps and the tour: going to a URL, and then these clicks.
    pub(super) fn describe(&mut self, start: &str, clicks: &[Control]) {
        let stop = |label: &str, selector: Option<&String>| TourControl {
            label: label.to_owned(),
            selector: selector.filter(|css| !css.is_empty()).cloned(),
            href: None,
        };
        (self.steps, self.tour) = (vec![format!("Go to {start}")], Vec::new());
        if let Some((last, on_the_way)) = clicks.split_last() {
            for control in on_the_way {
                self.tour.push(TourStep::Nav(stop(&control.name, Some(&control.locator.css))));
                self.steps.push(sentence(control, "Click", ""));
            }
            self.tour.push(TourStep::Trigger(stop(&last.name, None)));
            self.steps.push(match self.action_kind {
                ActionKind::Download => sentence(last, "Download via", ""),
                ActionKind::Upload => sentence(last, "Upload via", ""),
                ActionKind::Form if !last.hover => sentence(last, "Click the", " button"),
                _ => sentence(last, "Click", ""),
            });
        }
        self.tour.push(TourStep::Form);
        self.clicks = clicks.len();
    }
}

/// The answer that takes a route to a candidate's state, and then its control.
pub fn answer(routes: &Routes<'_>, route: &[Step], (candidate, judgement): Judged<'_>) -> Answer {
    let control = candidate.control.cloned().unwrap_or_default();
    let form = candidate.opens.zip(judgement.form).and_then(|(state, at)| state.forms.get(at));
    // The click that opens a confirmation may act at once another time, so it stays a write.
    let form = form.filter(|_| !control.opens_confirmation());
    let confirmation =
        candidate.opens.filter(|_| control.opens_confirmation()).and_then(State::main_form);
    let action_kind = match (control.kind, control.outcome.skipped) {
        (ControlKind::Download, _) | (_, Some(Skip::Download)) => ActionKind::Download,
        (ControlKind::Upload, _) => ActionKind::Upload,
        _ if form.is_some() => ActionKind::Form,
        (_, Some(reason)) if !reason.is_passable() => ActionKind::Action,
        _ if candidate.url().is_some() => ActionKind::Page,
        _ => ActionKind::Action,
    };
    let url = candidate.url().map(str::to_owned);
    let stays = candidate.opens.is_some_and(|state| state.within.is_some())
        && url.as_ref() == Some(&candidate.host.url);
    let last = candidate
        .control
        .map(|control| Step { state: candidate.host.id.clone(), control: control.clone() });
    let mut answer = Answer {
        record_action: None,
        naming: Naming { start_is_unknown: routes.start_is_unknown, ..Naming::default() },
        is_by_id: false,
        log_odds: judgement.log_odds,
        is_exact: judgement.is_exact,
        names_record: false,
        missing: judgement.missing,
        route: route.iter().cloned().chain(last).collect(),
        ends: candidate.opens.map(|state| state.id.clone()),
        form_position: form.and(judgement.form),
        button: ButtonRequest::default(),
        action: None,
        action_id: None,
        trigger_label: candidate.label().to_owned(),
        state_id: candidate.host.id.0.clone(),
        state_url: candidate.host.url.clone(),
        clicks: 0,
        fewest_clicks: candidate.clicks,
        steps: Vec::new(),
        opens_at: url.clone().filter(|_| !stays && action_kind != ActionKind::Download),
        form: form.or(confirmation).map(FormView::of),
        action_kind,
        download_url: url.filter(|_| action_kind == ActionKind::Download),
        commands: Vec::new(),
        confidence: if judgement.confident { "high" } else { "low" }.to_owned(),
        tour: Vec::new(),
        score: judgement.score,
        why: judgement.why,
        context: control.context,
        skipped: control.outcome.skipped.map(Skip::name),
        sends: control.outcome.sends,
        note: control.outcome.note,
    };
    let clicks: Vec<_> = answer.route.iter().map(|step| step.control.clone()).collect();
    answer.describe(&routes.start_url().unwrap_or_default(), &clicks);
    answer
}
