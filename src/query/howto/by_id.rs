//! The answer for an action that is given by its id, or by the name of its button. Nothing is ranked.

use super::answer::answer;
use super::{ActionKind, Answer, HowTo, HowToParams, HowToStatus, routes_for};
use crate::advice::advice;
use crate::lexicon::ButtonRequest;
use crate::model::{Action, Trigger};
use crate::query::Routes;
use crate::query::constrained::LastClick;
use crate::query::rank::{Candidate, Judgement};
use crate::query::terms::lexicon_for;
use crate::store::{Graph, Parts, StoreError};

/// How many similar ids are offered for an unknown one.
const NEAREST: usize = 5;

/// Fills in `result` with the route to an action, or with why there is none.
pub fn answer_for(
    graph: &Graph,
    routes: Routes<'_>,
    id: &str,
    params: &HowToParams,
    mut result: HowTo,
) -> Result<HowTo, StoreError> {
    let Some(action) = graph.action(id)? else {
        let candidates = nearest_ids(graph.actions()?, id);
        let fault = if candidates.is_empty() {
            advice!("the action “{id}” is not in the latest crawl"; "list the site's actions")
        } else {
            advice!(
                "the action “{id}” is not in the latest crawl";
                "the nearest ids are {}", candidates.join(", ")
            )
        };
        let (status, error) = (HowToStatus::UnknownAction, Some(fault.to_string()));
        return Ok(HowTo { status, candidates, error, fault: Some(fault), ..result });
    };
    result.results.extend(carry_out(graph, &routes, action, params)?);
    // A start at a record's page names the record, and need not lead to the sample.
    let is_steered = !(params.via.is_empty() && params.avoid.is_empty());
    if result.results.is_empty() && action.record.is_some() && params.start.is_some() && !is_steered
    {
        result.results.extend(carry_out(graph, &Routes::steady(graph, None)?, action, params)?);
    }
    if result.results.is_empty() {
        (result.status, result.candidates) = (HowToStatus::Unreachable, vec![action.name.clone()]);
    } else {
        result.status = HowToStatus::Ok;
    }
    result.start_url = routes.start_url();
    Ok(HowTo { low_confidence: Some(Vec::new()), warnings: routes.warnings, ..result })
}

/// Puts first the one action whose submit button is called just what the goal says, if the ranking
/// found no answer or only a page: "close a ticket" is not the link "2 closed".
pub fn prefer_button(
    graph: &Graph,
    params: &HowToParams,
    excluded: &[&str],
    found: &mut HowTo,
) -> Result<(), StoreError> {
    let is_weak = found.results.first().is_none_or(|best| best.action_kind == ActionKind::Page);
    let Some(goal) = params.goal.as_ref().filter(|_| is_weak && params.pattern.is_none()) else {
        return Ok(());
    };
    let lexicon = lexicon_for(graph, goal)?;
    let telling = |text: &str| {
        let mut words = lexicon.words(text);
        words.retain(|word| !lexicon.is_stop(word) || lexicon.is_scope(word));
        words
    };
    let asked = telling(goal);
    let is_named = |action: &&Action| matches!(&action.trigger, Trigger::Form { button: Some(name), .. } if action.writes && telling(name) == asked);
    let named: Vec<_> = graph
        .actions()?
        .iter()
        .filter(is_named)
        .filter(|action| !excluded.contains(&&*action.id))
        .collect();
    let (&[action], true) = (&named[..], asked.len() > 1) else { return Ok(()) };
    let Ok(routes) = routes_for(graph, params)? else { return Ok(()) };
    let Some(answer) = carry_out(graph, &routes, action, params)? else { return Ok(()) };
    // As for any goal, a button that the user names comes first.
    let button =
        ButtonRequest { name: params.button.clone().or(answer.button.name.clone()), goal: None };
    let why = vec!["the goal is the name of its form's button".to_owned()];
    found.results.retain(|other| other.action_id != answer.action_id);
    found.results.insert(0, Answer { is_by_id: false, is_exact: true, button, why, ..answer });
    (found.status, found.start_url) = (HowToStatus::Ok, routes.start_url());
    (found.candidates, found.low_confidence) = (Vec::new(), Some(Vec::new()));
    Ok(())
}

/// The route to an action's state, and then its trigger. None if no route leads there.
fn carry_out(
    graph: &Graph,
    routes: &Routes<'_>,
    action: &Action,
    params: &HowToParams,
) -> Result<Option<Answer>, StoreError> {
    let (route, host, control, opens) = match &action.trigger {
        Trigger::Control(control) => {
            let stored = graph.controls([&control.id()])?.into_values().next();
            let mut control = (**control).clone();
            let unvisited = stored.as_ref().and_then(|stored| stored.unvisited);
            control.outcome.skipped = control.outcome.skipped.or(unvisited);
            let opens = stored.and_then(|stored| stored.leads_to);
            let click =
                LastClick { host: &action.state, control: Some(&control), opens: opens.as_ref() };
            let Some(route) = routes.before(&[click])?.pop().flatten() else { return Ok(None) };
            (route, action.state.clone(), Some(control), opens)
        }
        Trigger::Read | Trigger::Form { .. } => {
            let Some(mut route) = routes.to([&action.state])?.remove(&action.state) else {
                return Ok(None);
            };
            let (host, control) = route.pop().map(|last| (last.state, last.control)).unzip();
            (
                route,
                host.unwrap_or_else(|| action.state.clone()),
                control,
                Some(action.state.clone()),
            )
        }
    };
    let states = graph.states(opens.iter().chain([&host]), Parts::FORMS)?;
    let Some(host) = states.get(&host) else { return Ok(None) };
    let opens = opens.and_then(|id| states.get(&id));
    let candidate = Candidate::new(control.as_ref(), host, opens);
    let (form, own) = match &action.trigger {
        Trigger::Form { position, button } => (Some(*position), button.clone()),
        Trigger::Read | Trigger::Control(_) => (None, None),
    };
    let why = vec!["it has the id that was asked for".to_owned()];
    let judgement = Judgement {
        score: 1.0,
        log_odds: f64::MAX,
        confident: true,
        why,
        form,
        ..Judgement::default()
    };
    Ok(Some(Answer {
        is_by_id: true,
        action_id: Some(action.id.clone()),
        action: Some(Box::new(action.clone())),
        record_action: action.record.is_some().then(|| Box::new(action.clone())),
        button: ButtonRequest { name: own.or(params.button.clone()), goal: None },
        ..answer(routes, &route, (candidate, judgement))
    }))
}

fn nearest_ids(actions: &[Action], id: &str) -> Vec<String> {
    let similarity = |action: &Action| strsim::sorensen_dice(&action.id, &id.to_lowercase());
    let mut all: Vec<_> = actions.iter().map(|action| (similarity(action), &action.id)).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    all.into_iter().take(NEAREST).map(|(_, id)| id.clone()).collect()
}
