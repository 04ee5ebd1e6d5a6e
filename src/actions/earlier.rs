//! Recognising the actions of an earlier crawl among those of a later one.
//!
//! A saved manual calls an action by its id. So an action that could be one of several earlier ones is
//! none of them, and gets a new id.

use std::collections::{BTreeMap, BTreeSet};

use super::patterns::is_selector;
use super::patterns::likeness::mostly_shared;
use super::wording::{key, steady};
use crate::lexicon::words;
use crate::model::{Action, ActionType, PartValue, Trigger, UrlPart};

/// For each action, the earlier one that it is.
pub fn recognise<'e>(actions: &[Action], earlier: &'e [Action]) -> Vec<Option<&'e Action>> {
    let mut pairs = Pairs { actions, earlier, found: vec![None; actions.len()] };
    let at_place = |action: &Action| (place(action), trigger(action));
    pairs.add(
        |action| (at_place(action), action.name.clone()),
        |old, new| old.trigger == new.trigger && takes_same(old, new),
    );
    pairs.add(|action| (at_place(action), action.id.clone()), does_same);
    pairs.add(at_place, does_same);
    pairs.add(
        |action| (trigger(action), key(&action.name), action.writes),
        |old, new| new.writes && does_same(old, new) && is_same_in_other_place(old, new),
    );
    // An action that only reads can do no harm under the id of another such action.
    pairs.add(|action| action.id.clone(), |old, new| !old.writes && !new.writes);
    pairs.found.into_iter().map(|old| Some(&earlier[old?])).collect()
}

struct Pairs<'a> {
    actions: &'a [Action],
    earlier: &'a [Action],
    /// For each action, the position of its earlier one.
    found: Vec<Option<usize>>,
}

impl Pairs<'_> {
    /// Pairs the remaining actions that have one key, and that fit each other and no third.
    fn add<K: Ord>(&mut self, key: impl Fn(&Action) -> K, fits: fn(&Action, &Action) -> bool) {
        let paired: BTreeSet<_> = self.found.iter().flatten().copied().collect();
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        for (old, action) in self.earlier.iter().enumerate() {
            if !paired.contains(&old) {
                by_key.entry(key(action)).or_default().push(old);
            }
        }
        // For each earlier action, those that fit it, and whether they fit no other.
        let mut claims = BTreeMap::<usize, Vec<_>>::new();
        for (new, action) in self.actions.iter().enumerate() {
            if self.found[new].is_some() {
                continue;
            }
            let candidates = by_key.get(&key(action)).into_iter().flatten();
            let fitting: Vec<_> =
                candidates.filter(|&&old| fits(&self.earlier[old], action)).collect();
            for old in &fitting {
                claims.entry(**old).or_default().push((new, fitting.len() == 1));
            }
        }
        for (old, claims) in claims {
            if let [(new, true)] = claims[..] {
                self.found[new] = Some(old);
            }
        }
    }
}

/// An action's URL pattern, without the names of its variables.
fn place(action: &Action) -> Vec<UrlPart> {
    let parts = action.pattern.parts.iter().map(|part| match &part.value {
        PartValue::Literal(_) => part.clone(),
        _ => UrlPart { value: PartValue::Variable(String::new()), ..part.clone() },
    });
    parts.collect()
}

/// What triggers an action, in a form that does not depend on the sample.
fn trigger(action: &Action) -> (ActionType, &'static str, String) {
    let (means, name) = match &action.trigger {
        Trigger::Read => ("read", action.name.as_str()),
        Trigger::Control(control) => ("control", control.name.as_str()),
        Trigger::Form { button, .. } => ("form", button.as_deref().unwrap_or_default()),
    };
    (action.kind, means, key(name))
}

/// Whether two actions with one button have one purpose. The dialogs "Add owner" and "Add viewer" may
/// have the same fields and the same "Save".
fn does_same(one: &Action, other: &Action) -> bool {
    // What a record is called can change when a crawl sees more of them.
    let purpose = |action: &Action| {
        let noun = action.record.as_ref().map(|record| words(&record.noun)).unwrap_or_default();
        let mut name = words(&steady(&action.name));
        name.retain(|word| !noun.contains(word));
        name
    };
    let detail = |action: &Action| action.name.split_once(": ").map(|(_, detail)| key(detail));
    let is_same_name = key(&one.name) == key(&other.name) || purpose(one) == purpose(other);
    takes_same(one, other)
        && detail(one) == detail(other)
        && (is_same_name || share_a_state(one, other))
}

fn takes_same(one: &Action, other: &Action) -> bool {
    let inputs = |action: &Action| action.inputs.iter().map(|input| input.name.clone()).collect();
    one.trigger == Trigger::Read || mostly_shared(&inputs(one), &inputs(other))
}

fn share_a_state(one: &Action, other: &Action) -> bool {
    one.states.iter().any(|state| other.states.binary_search(state).is_ok())
}

/// Whether two patterns differ only because of what the crawls saw. One may have found a second
/// record, or have taken a menu's action from another page.
fn is_same_in_other_place(one: &Action, other: &Action) -> bool {
    let page = |action: &Action| -> Vec<UrlPart> {
        let parts = action.pattern.parts.iter();
        parts.filter(|part| part.parameter.is_none() || is_selector(part)).cloned().collect()
    };
    let (own, others) = (page(one), page(other));
    let fits = |(a, b): (&UrlPart, &UrlPart)| a == b || a.variable().or(b.variable()).is_some();
    (own.len() == others.len() && own.iter().zip(&others).all(fits))
        || (one.request.is_some() && one.request == other.request)
        || share_a_state(one, other)
}
