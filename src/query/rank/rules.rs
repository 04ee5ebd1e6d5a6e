//! The refusals that no score can lift. A refused candidate may still be offered as a choice.

use super::evidence::Evidence;
use super::verb::Serves;
use crate::lexicon::Intent;
use crate::model::Skip;

/// The share of the goal that a link to another site must hold. Only its name is known.
const ENOUGH_OF_EXTERNAL: f64 = 0.9;

/// Why a candidate cannot be a sure answer, if there is such a reason.
pub fn refusal(evidence: &Evidence<'_>) -> Option<&'static str> {
    let Evidence { goal, candidate, .. } = evidence;
    let is_external =
        candidate.control.is_some_and(|control| control.outcome.skipped == Some(Skip::External));
    let is_covered = || evidence.coverage() >= ENOUGH_OF_EXTERNAL && evidence.name_precision >= 0.5;
    let takes_record = candidate.action.is_some_and(|action| action.record.is_some());
    let enters_values = matches!(goal.intent, Some(Intent::Create | Intent::Search));
    let (destroys, writes) =
        (candidate.is_destructive(), candidate.action.is_some_and(|it| it.writes));
    let removes_other = || {
        evidence.has_object_as_modifier()
            || evidence.has_object_as_part()
            || evidence.has_unasked_scope()
    };

    if evidence.verb.serves == Serves::No {
        Some(evidence.verb.why)
    } else if evidence.is_opposite() {
        Some("it does the opposite")
    } else if evidence.lacking().any(|term| writes || term.sense.action || term.sense.format) {
        Some("it lacks the action or the format that is asked for")
    } else if destroys && (removes_other() || !evidence.has_enough_words()) {
        Some("it may remove something else")
    } else if takes_record
        && !enters_values
        && evidence.lacks_a_name()
        && !evidence.has_enough_words()
    {
        Some("it may be about another record")
    } else if is_external && !is_covered() {
        Some("it leads to another site, of which only this name is known")
    } else {
        None
    }
}
