//! Giving each action an id of its own, which a re-crawl keeps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::earlier::recognise;
use crate::model::Action;

/// More actions than this with one name are only numbered, because each is compared with all others.
const MOST_RIVALS: usize = 200;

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

    let kept = recognise(&actions, earlier);
    // The id of an action that has gone stays unused, so that a call of it fails.
    let taken = earlier.iter().map(|old| old.id.clone()).collect();
    let mut ids = TakenIds { taken, numbers: HashMap::new() };
    for (action, kept) in actions.iter_mut().zip(kept) {
        action.id = kept.map_or_else(|| ids.take(&action.id), |old| old.id.clone());
    }
    actions
}

/// Adds to the ids of actions with one name the words that differ between them. If `one_is_plain`,
/// the action at the shortest URL keeps its id, unless there are several.
fn tell_apart(drafts: &mut [Draft], rivals: &[usize], one_is_plain: bool) {
    if rivals.len() > MOST_RIVALS {
        return;
    }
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

struct TakenIds {
    taken: HashSet<String>,
    /// The last number that was added to each id.
    numbers: HashMap<String, usize>,
}

impl TakenIds {
    /// The id, cut to size, and with a number if it is taken.
    fn take(&mut self, id: &str) -> String {
        let id = id.get(..LONGEST).unwrap_or(id).trim_end_matches('_');
        let number = self.numbers.entry(id.to_owned()).or_insert(1);
        let mut free = id.to_owned();
        while !self.taken.insert(free.clone()) {
            *number += 1;
            free = format!("{id}_{number}");
        }
        free
    }
}
