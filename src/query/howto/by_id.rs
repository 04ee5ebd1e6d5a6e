//! The answer for an action that is given by its id. Nothing is ranked.

use super::answer::answer;
use super::gather::Candidate;
use super::judge::Judgement;
use super::{Answer, HowTo, HowToParams, HowToStatus};
use crate::advice::advice;
use crate::lexicon::ButtonRequest;
use crate::model::{Action, Trigger};
use crate::query::Routes;
use crate::query::constrained::LastClick;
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
    let candidate = Candidate {
        control: control.as_ref(),
        host,
        page: None,
        opens,
        clicks: None,
        cost: None,
        position: 0,
    };
    let (form, own) = match &action.trigger {
        Trigger::Form { position, button } => (Some(*position), button.clone()),
        Trigger::Read | Trigger::Control(_) => (None, None),
    };
    let why = vec!["it has the id that was asked for".to_owned()];
    let judgement = Judgement { score: 1.0, confident: true, why, missing: Vec::new(), form };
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
