//! What a crawl tries beside plain buttons: other gestures, and buttons that may ask for a confirmation.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use url::Url;

use super::pickers::names_language;
use super::state::only_commits;
use super::{SiteScope, judge_link, leaves_route};
use crate::lexicon::{Phrase, button_risk, url_sets_value};
use crate::model::{Control, ControlKind, Gesture, Skip, digest};
use crate::page::{Observation, ObservedControl};

/// A gesture that may do nothing, or a button that says that it writes and may first ask.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    /// Only a button is among its state's controls already.
    pub control: Control,
    /// A hash that is equal for the options of one select, and for elements of one kind.
    pub shape: u64,
}

/// The trials of a page whose controls have been judged as `controls`.
pub(super) fn trials(seen: &Observation, controls: &[Control], scope: &SiteScope) -> Vec<Trial> {
    if scope.reach.nav_only {
        return Vec::new();
    }
    let mut sampled = HashSet::new();
    let gestures = seen.gesture_targets.iter().filter(|one| !one.selected).filter_map(|one| {
        let control = match one.control.gesture() {
            Gesture::Choose => option(one, seen, scope)?,
            Gesture::RightClick | Gesture::Expand if is_on_write_button(&one.control, controls) => {
                return None;
            }
            Gesture::Expand => one.control.clone(),
            _ => sampled.insert((one.control.gesture, &one.shape)).then(|| one.control.clone())?,
        };
        Some((one, control))
    });
    let buttons = seen.controls.iter().zip(controls);
    let buttons = buttons.filter(|(one, control)| may_ask_first(one, control, seen));
    let all = gestures.chain(buttons.map(|(one, control)| (one, control.clone())));
    all.map(|(one, control)| Trial { control, shape: digest([&one.shape]) }).collect()
}

/// Whether a gesture would land on a button that says that it writes. A click on an arrow reaches the
/// button around it, and many buttons act on `mousedown` or `pointerup`, whichever mouse button it is.
fn is_on_write_button(target: &Control, controls: &[Control]) -> bool {
    controls.iter().any(|one| {
        matches!(one.outcome.skipped, Some(Skip::Destructive | Skip::Write | Skip::SignOut))
            && one.href.is_none()
            && one.name == target.name
    })
}

/// Whether a button that says that it writes may only open a confirmation. One in a dialog or a
/// banner is itself the answer to a question.
fn may_ask_first(seen: &ObservedControl, control: &Control, page: &Observation) -> bool {
    let is_answer = page.layers.iter().any(|layer| {
        Some(layer.element) == seen.layer
            && (layer.dialog || layer.covers || super::overlay::asks_consent(layer, page))
    });
    matches!(control.outcome.skipped, Some(Skip::Destructive | Skip::Write))
        && matches!(control.kind, ControlKind::Button | ControlKind::Menu)
        && control.href.is_none()
        && !(seen.disabled || is_answer || only_commits(&Phrase::new(&control.name)))
}

/// An option as it is to be tried. None if its name or its URL says that it does more than navigate.
fn option(seen: &ObservedControl, page: &Observation, scope: &SiteScope) -> Option<Control> {
    if names_language(seen) || button_risk(&seen.control.name).is_some() {
        return None;
    }
    let Some(href) = &seen.control.href else { return Some(seen.control.clone()) };
    let url = Url::parse(href).ok()?;
    // Options that differ only in their query filter a page, or set something.
    let others = page.gesture_targets.iter().filter(|other| other.shape == seen.shape);
    let mut others = others.filter_map(|other| other.control.href.as_ref()).chain([&page.url]);
    let shares_path = others.any(|other| other != href && !leaves_route(other, href));
    let mut link = Control { kind: ControlKind::Link, ..seen.control.clone() };
    judge_link(&mut link, None, scope);
    let is_setting = url_sets_value(&url) || (shares_path && href.contains('?'));
    (link.outcome.skipped.is_none() && !is_setting)
        .then(|| Control { href: link.href, ..seen.control.clone() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::extract::{CrawlScope, extract_state};

    #[test]
    fn a_button_that_says_it_writes_is_not_right_clicked_or_expanded() {
        let target = |gesture, name| json!({"gesture": gesture, "name": name, "shape": name});
        let seen = json!({
            "url": "http://h/",
            "controls": [{"kind": "button", "role": "button", "name": "Delete"}],
            "gesture_targets": [
                target("right_click", "Delete"),
                target("expand", "Delete"),
                target("right_click", "Bramley"),
            ],
        });
        let scope =
            SiteScope { home: Url::parse("http://h/").unwrap(), reach: CrawlScope::default() };
        let trials = extract_state(serde_json::from_value(seen).unwrap(), &scope).trials;
        let gestures = trials.iter().filter(|trial| trial.control.gesture.is_some());
        assert_eq!(Vec::from_iter(gestures.map(|trial| &trial.control.name)), ["Bramley"]);
    }
}
