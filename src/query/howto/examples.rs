//! Every candidate for a goal with its features, as examples to fit the weights to.

use serde::Serialize;

use super::answer::{Answer, answer};
use super::choice::{BestWays, Judged};
use super::lookup::read_goal;
use super::scoring::Scoring;
use super::semantic::SemanticMatch;
use crate::actions::ActionsByState;
use crate::query::Routes;
use crate::query::embeddings::EmbeddingError;
use crate::query::rank::Features;
use crate::store::Graph;

/// A candidate that a route leads to.
#[derive(Serialize)]
pub struct Example {
    /// Whether it is a right answer.
    right: bool,
    /// Candidates with the same action have the same key.
    action: String,
    label: String,
    refused: bool,
    features: Features,
}

/// The candidates for one goal.
#[derive(Serialize)]
pub struct Examples {
    words: Vec<Example>,
    /// Empty if no encoder is in use.
    model: Vec<Example>,
}

/// `is_right` is given each candidate as an answer whose route is left out.
pub fn examples(
    graph: &Graph,
    goal: &str,
    is_right: impl Fn(Answer) -> bool,
) -> Result<Examples, EmbeddingError> {
    let (routes, actions) = (&Routes::steady(graph, None)?, &ActionsByState::new(graph.actions()?));
    let goal = Some(read_goal(graph, goal)?);
    let mut scoring = Scoring { graph, routes, actions, goal, pattern: None, excluded: &[] };
    let pool = scoring.gather(None)?;
    let mut found = Examples {
        words: listed(&scoring.judge(&pool, None), routes, &is_right),
        model: Vec::new(),
    };
    if let Some(goal) = &mut scoring.goal
        && let Some(semantic) = SemanticMatch::read(graph, goal)?
    {
        let pool = scoring.gather(Some(&semantic))?;
        found.model = listed(&scoring.judge(&pool, Some(&semantic)), routes, &is_right);
    }
    Ok(found)
}

fn listed(
    all: &[Judged<'_>],
    routes: &Routes<'_>,
    is_right: impl Fn(Answer) -> bool,
) -> Vec<Example> {
    let ways = BestWays::among(all);
    let reachable = all.iter().filter(|one| one.0.clicks.is_some()).cloned();
    let examples = reachable.map(|mut one| {
        let (action, label) = (one.0.action_key(), one.0.label().to_owned());
        ways.reroute(&mut one);
        let (refused, features) = (one.1.is_refused, one.1.features.clone());
        let clicks = one.0.clicks.unwrap_or_default();
        let right = is_right(Answer { clicks, ..answer(routes, &[], one) });
        Example { right, action, label, refused, features }
    });
    examples.collect()
}
