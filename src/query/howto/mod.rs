//! `howto`: the route to the control that does something.
//!
//! [`goal`] reads the question, [`gather`] takes a bounded set of candidates from the indexes,
//! [`judge`] scores each alone, and this module chooses among them. Where words alone find no
//! answer, [`semantic`] asks the sentence encoder, and the same steps run again.

mod answer;
mod by_id;
mod commands;
mod embeddings;
mod gather;
mod goal;
mod judge;
mod mention;
mod on_record;
mod semantic;
mod texts;
mod verb;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

pub use answer::{ActionKind, Answer};
pub use commands::add_commands;
pub use embeddings::encode_site;
use gather::{Candidate, Pool};
use goal::ParsedGoal;
use judge::Judgement;
use semantic::SemanticMatch;

use super::Routes;
use crate::advice::{Advice, advice};
use crate::lexicon::TextPattern;
use crate::query::terms::overflow;
use crate::query::waypoints::Waypoints;
use crate::store::{Graph, StoreError, TextSources};

/// How many near misses are listed.
const NEAREST: usize = 5;

/// The best answer must score at least this share of the best near miss, or it is a near miss too.
const STANDS_OUT: f64 = 0.9;

/// The parameters of `howto`, which needs a goal or a pattern.
#[derive(Clone, Debug, Default)]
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
    /// For `no_match`, what came nearest, best first. These are not answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low_confidence: Option<Vec<Answer>>,
    /// What to know about the result, such as a start that is not in the graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What is wrong with the question, or with the action or record that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    fault: Option<Advice>,
}

type Judged<'p> = (Candidate<'p>, Judgement);

/// Finds the control that serves a goal, and the route to it.
pub fn howto(graph: &Graph, params: &HowToParams) -> Result<HowTo, StoreError> {
    let mut found = if params.literal {
        rank(graph, params)?
    } else {
        on_record::answers(graph, params, &|params| {
            let mut found = rank(graph, params)?;
            if found.error.is_none() {
                by_id::prefer_button(graph, params, &mut found)?;
            }
            Ok(found)
        })?
    };
    add_commands(&mut found.results, graph, params);
    Ok(found)
}

/// Answers a question as it is written, with the routes that the crawl took.
fn rank(graph: &Graph, params: &HowToParams) -> Result<HowTo, StoreError> {
    let mut result = HowTo {
        status: HowToStatus::InvalidArgs,
        goal: params.goal.clone(),
        match_pattern: params.pattern.clone().or(params.goal.clone()).or(params.action.clone()),
        start_url: None,
        results: Vec::new(),
        candidates: Vec::new(),
        low_confidence: None,
        warnings: Vec::new(),
        error: None,
        fault: None,
    };
    let (text, pattern) = match checked(params) {
        Ok(asked) => asked,
        Err(error) => {
            return Ok(HowTo { error: Some(error.to_string()), fault: Some(error), ..result });
        }
    };
    let mut routes = match routes_for(graph, params)? {
        Ok(routes) => routes,
        Err(error) => {
            return Ok(HowTo { error: Some(error.to_string()), fault: Some(error), ..result });
        }
    };
    if let Some(id) = params.action_id() {
        return by_id::answer_for(graph, routes, id, params, result);
    }
    let mut goal = text.map(|text| ParsedGoal::read(graph, text)).transpose()?;
    routes.warnings.extend(goal.as_ref().and_then(|goal| overflow(&goal.lexicon, &goal.text)));
    let (pool, wider);
    pool = Pool::gather(graph, &routes, goal.as_ref(), pattern.as_ref(), &TextSources::default())?;
    let mut judged = judge_all(&pool, &routes, goal.as_ref(), pattern.as_ref(), None);
    let sure = has_answer(&judged, pattern.is_some());
    if !sure && let Some(goal) = goal.as_mut() {
        match SemanticMatch::read(graph, goal) {
            Ok(None) => {}
            Ok(Some(semantic)) => {
                goal.look_up(graph)?;
                wider =
                    Pool::gather(graph, &routes, Some(goal), pattern.as_ref(), &semantic.nearest)?;
                judged = judge_all(&wider, &routes, Some(goal), pattern.as_ref(), Some(&semantic));
            }
            Err(error) => routes.warnings.push(format!("only words were matched: {error}")),
        }
    }
    let ways = nearest_by_destination(&judged);
    let ranked = |all| ranked(all, &ways);
    let (reachable, lost): (Vec<_>, Vec<_>) =
        judged.into_iter().partition(|(candidate, _)| candidate.clicks.is_some());
    let (sure, near) = answers_and_misses(reachable, pattern.is_some());
    let (sure, blocked) = allowed_and_blocked(ranked(sure));
    let lost = ranked(lost.into_iter().filter(|(_, found)| found.confident).collect());
    let lost = if blocked.is_empty() { lost } else { blocked };

    let mut nearest = Vec::new();
    if !sure.is_empty() {
        result.status = HowToStatus::Ok;
        let count = if params.all { usize::MAX } else { 1 };
        let chosen = sure.into_iter().take(count).collect();
        result.results = answer::answers(graph, &routes, chosen, params)?;
    } else if !lost.is_empty() {
        result.status = HowToStatus::Unreachable;
        result.candidates =
            lost.iter().map(|(candidate, _)| candidate.label().to_owned()).collect();
    } else {
        result.status = HowToStatus::NoMatch;
        let chosen = ranked(near).into_iter().take(NEAREST).collect();
        nearest = answer::answers(graph, &routes, chosen, params)?;
    }
    if result.status != HowToStatus::NoMatch || !nearest.is_empty() {
        result.start_url = routes.start_url();
    }
    Ok(HowTo { low_confidence: Some(nearest), warnings: routes.warnings, ..result })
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

fn judge_all<'p>(
    pool: &'p Pool,
    routes: &Routes<'_>,
    goal: Option<&ParsedGoal>,
    pattern: Option<&TextPattern>,
    semantic: Option<&SemanticMatch>,
) -> Vec<Judged<'p>> {
    let judged = pool.candidates(routes).into_iter().filter_map(|candidate| {
        let by_goal = goal.and_then(|goal| judge::by_goal(goal, &candidate, semantic));
        let by_pattern = pattern.and_then(|pattern| judge::by_pattern(pattern, &candidate));
        let judgement =
            by_goal.clone().filter(|found| found.confident).or(by_pattern).or(by_goal)?;
        Some((candidate, judgement))
    });
    judged.collect()
}

/// Whether a confident candidate stands out from the near misses. A match of a pattern always does.
fn has_answer(all: &[Judged<'_>], by_pattern: bool) -> bool {
    let best = |confident| {
        let some = all.iter().filter(|one| one.1.confident == confident);
        some.map(|one| one.1.score).reduce(f64::max)
    };
    best(true).is_some_and(|sure| by_pattern || sure >= STANDS_OUT * best(false).unwrap_or(0.0))
}

fn answers_and_misses(
    mut all: Vec<Judged<'_>>,
    by_pattern: bool,
) -> (Vec<Judged<'_>>, Vec<Judged<'_>>) {
    if !has_answer(&all, by_pattern) {
        all.iter_mut().for_each(|one| one.1.confident = false);
    }
    all.into_iter().partition(|one| one.1.confident)
}

/// Splits ranked answers by whether a route to them passes and avoids the waypoints. An answer that
/// is clearly worse than a blocked one is dropped, so that waypoints never change what is done.
fn allowed_and_blocked(all: Vec<Judged<'_>>) -> (Vec<Judged<'_>>, Vec<Judged<'_>>) {
    let (mut allowed, blocked): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(candidate, _)| candidate.cost.is_some());
    let best_blocked = blocked.first().map_or(0.0, |(_, found)| found.score);
    allowed.retain(|(_, found)| found.score >= STANDS_OUT * best_blocked);
    (allowed, blocked)
}

impl HowToParams {
    fn action_id(&self) -> Option<&str> {
        self.action.as_deref().map(str::trim).filter(|id| !id.is_empty())
    }
}

impl HowTo {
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

/// For each destination, the candidate with the best route and its judgement.
fn nearest_by_destination<'p>(all: &[Judged<'p>]) -> HashMap<String, Judged<'p>> {
    let mut near: Vec<_> = all.iter().filter(|(candidate, _)| candidate.clicks.is_some()).collect();
    near.sort_by(|(a, x), (b, y)| {
        b.route_rank().cmp(&a.route_rank()).then(x.score.total_cmp(&y.score))
    });
    near.into_iter().map(|one| (one.0.destination(), one.clone())).collect()
}

/// Orders by relevance and then distance, and keeps the nearest candidate for each destination.
fn ranked<'p>(mut all: Vec<Judged<'p>>, ways: &HashMap<String, Judged<'p>>) -> Vec<Judged<'p>> {
    all.sort_by(|(a, x), (b, y)| {
        y.score.total_cmp(&x.score).then_with(|| a.order().cmp(&b.order()))
    });
    let mut destinations = HashSet::new();
    all.retain(|(candidate, _)| destinations.insert(candidate.destination()));
    for (candidate, judgement) in &mut all {
        let Some((way, own)) = ways.get(&candidate.destination()) else { continue };
        // A button acts on its page, so a page that the goal names is not given up for a steadier.
        let does_same =
            candidate.url().is_some() || way.clicks < candidate.clicks || own.why == judgement.why;
        if does_same && way.route_rank() < candidate.route_rank() {
            if own.confident {
                judgement.why.clone_from(&own.why);
            } else if way.label() != candidate.label() {
                let other = if way.clicks < candidate.clicks { "a longer" } else { "another" };
                let label = candidate.label();
                judgement.why.push(format!("this is said of “{label}”, {other} way there"));
            }
            *candidate = *way;
        }
    }
    all
}
