//! Giving each action an id of its own, which a re-crawl keeps.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::patterns::likeness::mostly_shared;
use super::wording::key;
use crate::model::{Action, PartValue, Trigger, UrlPart};

/// The longest id. MCP and most model providers take tool names of 64 characters.
const LONGEST: usize = 56;

/// An action whose id may still clash with another's.
pub struct Draft {
    pub action: Action,
    /// Words that can be added to the id, the most telling first.
    pub qualifiers: Vec<String>,
}

pub fn assign(mut drafts: Vec<Draft>, earlier: &[Action]) -> Vec<Action> {
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    for (index, draft) in drafts.iter().enumerate() {
        by_id.entry(draft.action.id.clone()).or_default().push(index);
    }
    for rivals in by_id.values().filter(|rivals| rivals.len() > 1) {
        let (secondary, main): (Vec<_>, Vec<_>) =
            rivals.iter().partition(|&&at| drafts[at].action.secondary);
        tell_apart(&mut drafts, &main, true);
        tell_apart(&mut drafts, &secondary, main.is_empty());
    }
    let mut actions: Vec<_> = drafts.into_iter().map(|draft| draft.action).collect();
    actions.sort_by_key(|action| action.secondary);

    let mut taken = HashSet::new();
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    for action in earlier {
        by_place.entry(place(action)).or_default().push(action);
    }
    let kept: Vec<_> = actions
        .iter()
        .map(|action| {
            let mut same =
                by_place.get(&place(action))?.iter().filter(|old| takes_same(old, action));
            let old = same
                .clone()
                .find(|old| old.id == action.id)
                .or_else(|| same.find(|old| !taken.contains(&old.id)))?;
            taken.insert(old.id.clone()).then(|| old.id.clone())
        })
        .collect();
    for (action, kept) in actions.iter_mut().zip(kept) {
        action.id = kept.unwrap_or_else(|| unused(&action.id, &mut taken));
    }
    actions
}

/// Adds to the ids of actions with one name the words that differ between them. If `one_is_plain`,
/// the action at the shortest URL keeps its id, unless there are several.
fn tell_apart(drafts: &mut [Draft], rivals: &[usize], one_is_plain: bool) {
    let depth = |at: usize| {
        let pattern = &drafts[at].action.pattern;
        (pattern.variables().count(), pattern.parts.len())
    };
    let least = rivals.iter().map(|&at| depth(at)).min();
    let nearest: Vec<_> = rivals.iter().copied().filter(|&at| Some(depth(at)) == least).collect();
    let plain = nearest.first().copied().filter(|_| one_is_plain && nearest.len() == 1);
    for &at in rivals.iter().filter(|&&at| Some(at) != plain) {
        let own_words: BTreeSet<_> = drafts[at].action.id.split('_').collect();
        let mut left: Vec<_> = rivals.iter().copied().filter(|&other| other != at).collect();
        let mut words = Vec::new();
        let fresh =
            || drafts[at].qualifiers.iter().filter(|word| !own_words.contains(word.as_str()));
        while words.len() < 2 {
            let shared_with = |word: &&String| {
                left.iter().filter(|&&other| drafts[other].qualifiers.contains(word)).count()
            };
            let best = fresh().min_by_key(shared_with);
            let Some(word) =
                best.filter(|word| shared_with(word) < left.len() || rivals.len() == 1)
            else {
                break;
            };
            left.retain(|&other| drafts[other].qualifiers.contains(word));
            words.push(word.clone());
            if left.is_empty() {
                break;
            }
        }
        if !words.is_empty() {
            let action = &mut drafts[at].action;
            let (verb, object) = action.id.split_once('_').unwrap_or((&action.id, ""));
            action.id =
                format!("{verb}_{}_{object}", words.join("_")).trim_end_matches('_').to_owned();
            action.name = format!("{} ({})", action.name, words.join(", ").replace('_', " "));
        }
    }
}

/// Where an action is and what triggers it, in a form that does not depend on the host or the sample.
fn place(action: &Action) -> (Vec<UrlPart>, String) {
    let parts = action.pattern.parts.iter().map(|part| match &part.value {
        PartValue::Literal(_) => part.clone(),
        _ => UrlPart { value: PartValue::Variable(String::new()), ..part.clone() },
    });
    let trigger = match &action.trigger {
        Trigger::Read => format!("read {}", key(&action.name)),
        Trigger::Control(control) => {
            format!("control {} {}", key(&control.name), key(&action.name))
        }
        Trigger::Form { button, .. } => {
            format!("form {}", key(button.as_deref().unwrap_or_default()))
        }
    };
    (parts.collect(), trigger)
}

fn takes_same(one: &Action, other: &Action) -> bool {
    let inputs = |action: &Action| action.inputs.iter().map(|input| input.name.clone()).collect();
    one.kind == other.kind
        && (one.trigger == Trigger::Read || mostly_shared(&inputs(one), &inputs(other)))
}

/// The id, cut to size, and with a number if it is taken.
fn unused(id: &str, taken: &mut HashSet<String>) -> String {
    let id = id.get(..LONGEST).unwrap_or(id).trim_end_matches('_');
    let numbered = (2..).map(|number: usize| format!("{id}_{number}"));
    let free = std::iter::once(id.to_owned()).chain(numbered).find(|id| !taken.contains(id));
    let free = free.unwrap_or_default();
    taken.insert(free.clone());
    free
}
