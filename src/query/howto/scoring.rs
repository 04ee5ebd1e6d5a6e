//! Taking candidates for a question and scoring them, by words alone or with the encoder.

use std::collections::HashSet;

use super::choice::{Gate, Judged};
use super::gather::Pool;
use super::semantic::SemanticMatch;
use crate::actions::{ActionsByState, Arrival};
use crate::lexicon::{Intent, TextPattern};
use crate::query::Routes;
use crate::query::rank::{Candidate, ParsedGoal, Weights, by_goal, by_pattern};
use crate::store::{Graph, StoreError, TextSources};

/// A question, and the graph that it is put to.
pub struct Scoring<'s> {
    pub graph: &'s Graph,
    pub routes: &'s Routes<'s>,
    pub actions: &'s ActionsByState<'s>,
    pub goal: Option<ParsedGoal>,
    pub pattern: Option<TextPattern>,
    /// The ids of the actions that are no candidates.
    pub excluded: &'s [&'s str],
}

impl<'s> Scoring<'s> {
    /// The candidates that have the question's words, and those that the encoder found.
    pub fn gather(&mut self, semantic: Option<&SemanticMatch>) -> Result<Pool, StoreError> {
        let none = TextSources::default();
        let also = semantic.map_or(&none, |semantic| &semantic.nearest);
        Pool::gather(self.graph, self.routes, self.goal.as_mut(), self.pattern.as_ref(), also)
    }

    /// The candidates that have something in common with the question, with the answers marked.
    pub fn judge<'p>(&self, pool: &'p Pool, semantic: Option<&SemanticMatch>) -> Vec<Judged<'p>>
    where
        's: 'p,
    {
        let mut candidates = pool.candidates(self.routes, self.actions, self.goal.as_ref());
        if !self.excluded.is_empty() {
            candidates.retain(|candidate| !self.is_excluded(candidate));
        }
        let judge = |candidate: &Candidate<'p>| {
            let similarity = semantic.map(|semantic| semantic.similarity(candidate));
            let found = by_goal(self.goal.as_ref()?, candidate, similarity.as_ref());
            (found.is_related || semantic.is_some()).then_some((*candidate, found))
        };
        let mut all: Vec<_> = candidates.iter().filter_map(judge).collect();
        let needs_words = semantic.is_none_or(|semantic| !semantic.is_calibrated);
        // "Download" alone asks for any file.
        let takes_any = self
            .goal
            .iter()
            .any(|goal| goal.terms.is_empty() && goal.intent == Some(Intent::Download));
        Gate { weights: Weights::get(semantic.is_some()), needs_words, takes_any }.mark(&mut all);
        if let Some(pattern) = &self.pattern {
            // An answer to the goal keeps its own form and its own reasons.
            let answers: HashSet<_> =
                all.iter().filter(|it| it.1.confident).map(|it| it.0.place()).collect();
            let rest = candidates.into_iter().filter(|it| !answers.contains(&it.place()));
            all.extend(rest.filter_map(|it| Some((it, by_pattern(pattern, &it)?))));
        }
        all
    }

    fn is_excluded(&self, &Candidate { host, control, opens, action, .. }: &Candidate<'_>) -> bool {
        let action = action
            .or_else(|| self.actions.stood_for(&Arrival { host, control, opens, form: None }));
        action.is_some_and(|action| self.excluded.contains(&&*action.id))
    }

    /// Whether words alone have settled the question, so that the encoder has nothing to add.
    pub fn is_settled(&self, all: &[Judged<'_>]) -> bool {
        let best = all.iter().find(|(_, found)| found.confident);
        best.is_some_and(|(_, found)| found.is_exact || self.pattern.is_some())
    }
}
