//! `howto`: the route to the control that does something.
//!
//! [`lookup`] reads the question, [`gather`] takes a bounded set of candidates from the indexes,
//! [`scoring`] scores them, and [`choice`] decides whether the best is sure. Unless words alone settle
//! it exactly, [`semantic`] asks the sentence encoder, and the same steps run again. A phrase that was
//! [`taught`] comes before all that.

mod answer;
mod by_id;
mod choice;
mod commands;
mod examples;
mod gather;
mod lookup;
mod mention;
mod on_record;
mod rewording;
mod scoring;
mod semantic;
mod taught;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use answer::{ActionKind, Answer};
use choice::{BestWays, Judged, add_other_names, allowed_and_blocked};
pub use commands::add_commands;
pub use examples::{Examples, examples};
use gather::Pool;
use scoring::Scoring;
use semantic::SemanticMatch;

use super::Routes;
use crate::actions::ActionsByState;
use crate::advice::{Advice, advice};
use crate::lexicon::TextPattern;
use crate::query::rank::Candidate;
use crate::query::terms::overflow;
use crate::query::waypoints::Waypoints;
use crate::store::{Graph, StoreError, TextSources};

/// How many actions are offered when there is no sure answer.
const CHOICES: usize = 5;

/// What to do when there is no sure answer.
const HINT: &str = "If one of low_confidence is meant, give its action_id as action, and teach the goal once the user confirms it. If none is, read list_actions.";

/// The parameters of `howto`, which needs a goal or a pattern.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HowToParams {
    /// What to do, in words.
    pub goal: Option<String>,
    /// A regular expression for the control's name, case ignored.
    pub pattern: Option<String>,
    /// The id of an action, in place of a goal and a pattern.
    pub action: Option<String>,
    /// The record to act on: a URL, a path, an id or its text.
    pub on: Option<String>,
    /// The button that is to send the form, unless the action has its own.
    pub button: Option<String>,
    /// Whether all of the goal is ranked, and no part of it is taken to name a record.
    pub literal: bool,
    /// Whether the answer is for a browser, which can look for a record that the crawl did not see.
    pub live: bool,
    /// The URL where the route begins, if not the crawl's start.
    pub start: Option<String>,
    /// Pages and controls that the route must pass, in this order.
    pub via: Vec<String>,
    /// Pages and controls that the route must not use.
    pub avoid: Vec<String>,
    /// Whether to give every result, not only the best.
    pub all: bool,
}

/// How a search for a goal went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HowToStatus {
    /// There is a route.
    Ok,
    /// No control in the graph serves the goal.
    NoMatch,
    /// A control does it, but no route leads there from the start, or none with `via` and `avoid`.
    Unreachable,
    /// Nothing was asked, the pattern is no regular expression, or a `via` or `avoid` matches nothing.
    InvalidArgs,
    /// The graph has no action with this id.
    UnknownAction,
    /// What `on` names is no record of the action.
    UnknownRecord,
    /// What `on` names can be several records.
    AmbiguousRecord,
}

/// The ways to reach a goal.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HowTo {
    /// How the search went.
    pub status: HowToStatus,
    /// The goal as it was given.
    pub goal: Option<String>,
    /// The pattern if one was given, else the goal.
    pub match_pattern: Option<String>,
    /// Where routes begin. Null if nothing came near.
    pub start_url: Option<String>,
    /// The answers, best first.
    pub results: Vec<Answer>,
    /// For `unreachable`, the names of the controls that fit. For `unknown_action`, the nearest ids.
    /// For `unknown_record` and `ambiguous_record`, the records that may be meant.
    pub candidates: Vec<String>,
    /// For `no_match`, up to five distinct actions that may be meant, best first. These are not answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low_confidence: Option<Vec<Answer>>,
    /// For `no_match`, what to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Whether a taught phrase decided it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub taught: bool,
    /// What to know about the result, such as a start that is not in the graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What is wrong with the question, or with the action or record that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    fault: Option<Advice>,
    /// Whether a taught phrase is close to the goal, and could not decide it.
    #[serde(skip)]
    pub(crate) is_in_doubt: bool,
    /// The actions that were taught to be no answer to the goal.
    #[serde(skip)]
    excluded: Vec<String>,
}

/// Finds the control that serves a goal, and the route to it.
pub fn howto(graph: &Graph, params: &HowToParams) -> Result<HowTo, StoreError> {
    let by_ranking = |params: &HowToParams, excluded: &[&str]| {
        let mut found = rank(graph, params, excluded)?;
        if found.error.is_none() && !params.literal {
            by_id::prefer_button(graph, params, excluded, &mut found)?;
        }
        Ok(found)
    };
    let answers = |params: &HowToParams| taught::answers(graph, params, &by_ranking);
    let mut found = graph.while_reading_actions(|| {
        if params.literal { answers(params) } else { on_record::answers(graph, params, &answers) }
    })?;
    add_commands(&mut found.results, graph, params);
    for choice in found.low_confidence.iter_mut().flatten().filter(|it| it.action_id.is_some()) {
        let action = choice.action_id.clone();
        let by_id = HowToParams { action, goal: None, pattern: None, ..params.clone() };
        add_commands(std::slice::from_mut(choice), graph, &by_id);
    }
    if found.status == HowToStatus::NoMatch {
        found.hint.get_or_insert_with(|| HINT.to_owned());
    }
    Ok(found)
}

/// Answers a question as it is written, with the routes that the crawl took, by any action but the
/// `excluded`.
fn rank(graph: &Graph, params: &HowToParams, excluded: &[&str]) -> Result<HowTo, StoreError> {
    let mut result = HowTo {
        status: HowToStatus::InvalidArgs,
        goal: params.goal.clone(),
        match_pattern: params.pattern.clone().or(params.goal.clone()).or(params.action.clone()),
        start_url: None,
        results: Vec::new(),
        candidates: Vec::new(),
        low_confidence: None,
        hint: None,
        warnings: Vec::new(),
        error: None,
        fault: None,
        taught: false,
        is_in_doubt: false,
        excluded: Vec::new(),
    };
    let (text, pattern) = match checked(params) {
        Ok(asked) => asked,
        Err(error) => {
            return Ok(HowTo { error: Some(error.to_string()), fault: Some(error), ..result });
        }
    };
    let routes = match routes_for(graph, params)? {
        Ok(routes) => routes,
        Err(error) => {
            return Ok(HowTo { error: Some(error.to_string()), fault: Some(error), ..result });
        }
    };
    if let Some(id) = params.action_id() {
        return by_id::answer_for(graph, routes, id, params, result);
    }
    let mut goal = text.map(|text| lookup::read_goal(graph, text)).transpose()?;
    result.warnings.clone_from(&routes.warnings);
    result.warnings.extend(goal.as_ref().and_then(|goal| overflow(&goal.lexicon, &goal.text)));
    let (pool, wider);
    // This needs no actions, which another thread may still be reading.
    pool = Pool::gather(graph, &routes, goal.as_mut(), pattern.as_ref(), &TextSources::default())?;
    let actions = &ActionsByState::new(graph.actions()?);
    let mut scoring = Scoring { graph, routes: &routes, actions, goal, pattern, excluded };
    let mut judged = scoring.judge(&pool, None);
    if !scoring.is_settled(&judged)
        && let Some(goal) = &mut scoring.goal
    {
        match SemanticMatch::read(graph, goal) {
            Ok(None) => {}
            // The encoder cannot overrule an answer that it has not read.
            Ok(Some(semantic))
                if judged
                    .iter()
                    .find(|it| it.1.confident)
                    .is_some_and(|it| !semantic.knows(&it.0)) => {}
            Ok(Some(semantic)) => {
                wider = scoring.gather(Some(&semantic))?;
                judged = scoring.judge(&wider, Some(&semantic));
            }
            Err(error) => result.warnings.push(error.warning()),
        }
    }
    conclude(&scoring, judged, params, result)
}

/// Fills in `result` with the answers among some candidates, else with what comes nearest.
fn conclude(
    Scoring { graph, routes, actions, pattern, .. }: &Scoring<'_>,
    judged: Vec<Judged<'_>>,
    params: &HowToParams,
    mut result: HowTo,
) -> Result<HowTo, StoreError> {
    let ways = BestWays::among(&judged);
    let (reachable, lost): (Vec<_>, Vec<_>) =
        judged.into_iter().partition(|(candidate, _)| candidate.clicks.is_some());
    let (confident, near): (Vec<_>, Vec<_>) = reachable.into_iter().partition(|it| it.1.confident);
    let (mut sure, blocked) = allowed_and_blocked(ways.ranked(confident.clone()));
    let lost = ways.ranked(lost.into_iter().filter(|(_, found)| found.confident).collect());
    let lost = if blocked.is_empty() { lost } else { blocked };

    let mut choices = Vec::new();
    if !sure.is_empty() {
        result.status = HowToStatus::Ok;
        if let Some(pattern) = pattern {
            let matching = confident.into_iter().filter(|it| pattern.is_match(it.0.label()));
            add_other_names(&mut sure, matching.collect());
        }
        sure.truncate(if params.all { usize::MAX } else { 1 });
        result.results = answer::answers(graph, routes, actions, sure, params)?;
    } else if !lost.is_empty() {
        result.status = HowToStatus::Unreachable;
        result.candidates =
            lost.iter().map(|(candidate, _)| candidate.label().to_owned()).collect();
    } else {
        result.status = HowToStatus::NoMatch;
        let (mut near, mut keys, mut ids) = (ways.ranked(near), HashSet::new(), HashSet::new());
        // A control that is no action, such as "Cancel", would get the id of its dialog's form.
        let has_other_id = |it: &Candidate<'_>| {
            it.action.is_none() && it.url().is_none() && it.host.main_form().is_some()
        };
        near.retain(|(candidate, _)| {
            !has_other_id(candidate) && keys.insert(candidate.action_key())
        });
        // The action of a link that was not followed is known only once it is an answer.
        near.truncate(3 * CHOICES);
        choices = answer::answers(graph, routes, actions, near, params)?;
        choices.retain(|choice| choice.action_id.clone().is_none_or(|id| ids.insert(id)));
        choices.truncate(CHOICES);
    }
    if result.status != HowToStatus::NoMatch || !choices.is_empty() {
        result.start_url = routes.start_url();
    }
    Ok(HowTo { low_confidence: Some(choices), ..result })
}

/// The steady routes from a question's start that obey its `via` and `avoid`. The inner error names one
/// of those that matches nothing.
fn routes_for<'g>(
    graph: &'g Graph,
    params: &HowToParams,
) -> Result<Result<Routes<'g>, Advice>, StoreError> {
    let mut routes = Routes::steady(graph, params.start.as_deref())?;
    match Waypoints::resolve(graph, &params.via, &params.avoid)? {
        Ok(waypoints) => routes.constrain(waypoints).map(|()| Ok(routes)),
        Err(error) => Ok(Err(error)),
    }
}

impl HowToParams {
    fn action_id(&self) -> Option<&str> {
        self.action.as_deref().map(str::trim).filter(|id| !id.is_empty())
    }
}

impl HowTo {
    /// Makes choices of the answers.
    fn doubt(&mut self) {
        let mut ids = HashSet::new();
        let distinct = self.results.drain(..).filter(|answer| ids.insert(answer.action_id.clone()));
        let choices =
            distinct.take(CHOICES).map(|it| Answer { confidence: "low".to_owned(), ..it });
        (self.status, self.low_confidence) = (HowToStatus::NoMatch, Some(choices.collect()));
    }

    /// What was wrong with the question, if it has an `error`.
    pub(crate) fn fault(&self) -> Advice {
        self.fault.clone().unwrap_or_else(|| advice!("the question is not valid"))
    }
}

fn checked(params: &HowToParams) -> Result<(Option<&str>, Option<TextPattern>), Advice> {
    let goal = params.goal.as_deref().filter(|goal| !goal.trim().is_empty());
    let pattern = params.pattern.as_deref().filter(|pattern| !pattern.is_empty());
    if params.action_id().is_some() && goal.or(pattern).is_some() {
        return Err(advice!("both an action and a goal were given"; "give only one of them"));
    }
    if goal.or(pattern).or(params.action_id()).is_none() {
        return Err(
            advice!("nothing was asked"; "give a goal, such as \"add a user\", or a match pattern"),
        );
    }
    let compiled = pattern.map(|pattern| TextPattern::new(pattern, true)).transpose();
    let compiled = compiled.map_err(
        |cause| advice!("the match pattern is {cause}"; "put \\ before a special character"),
    );
    Ok((goal, compiled?))
}
