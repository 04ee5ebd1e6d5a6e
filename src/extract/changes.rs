//! What a click brought into view.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::overlay::closes;
use crate::model::{Address, Control, ControlKind, Field, Gesture, StateKind, digest};
use crate::page::{
    Observation, ObservedControl, ObservedField, Ref, mask_volatile, without_numbers,
};

/// Text alone makes a state only if it has this many letters in words that the page did not have.
const LEAST_TEXT: usize = 12;

/// Everything that some observations of a document showed.
///
/// An item counts as seen if it has the same text, as after a framework has drawn it again, or if
/// it is the same element in the same place, as when "Show" becomes "Hide".
#[derive(Clone, Default)]
pub struct Baseline {
    places: HashMap<Ref, u64>,
    names: HashMap<Ref, String>,
    keys: HashSet<u64>,
    texts: HashSet<String>,
    words: HashSet<String>,
    /// How often the document has had each script error and failed request.
    errors: HashMap<String, usize>,
}

impl Baseline {
    pub fn of(seen: &Observation) -> Self {
        let mut baseline = Self::default();
        baseline.add(seen);
        baseline
    }

    /// Makes a page's errors so far count as old.
    pub fn add_errors(&mut self, seen: &Observation) {
        let all = || seen.script_errors.iter().chain(&seen.failed_requests);
        for error in all() {
            let times = self.errors.entry(error.clone()).or_default();
            *times = all().filter(|other| *other == error).count().max(*times);
        }
    }

    pub fn add(&mut self, seen: &Observation) {
        self.add_errors(seen);
        for one in &seen.controls {
            self.places.insert(one.element, place_of(&one.control));
            self.names.insert(one.element, one.control.name.clone());
            self.keys.insert(control_key(&one.control));
        }
        self.keys.extend(seen.gesture_targets.iter().map(target_key));
        for field in seen.fields() {
            self.places.insert(field.element, digest([&field.field.label]));
            self.keys.insert(field_key(&field.field));
        }
        self.places.extend(seen.layers.iter().map(|layer| (layer.element, 0)));
        self.keys.extend(seen.layers.iter().map(|layer| digest([&layer.title])));
        self.keys.extend(seen.cuts.iter().map(|cut| digest([cut])));
        for text in texts(seen) {
            self.words.extend(without_numbers(&text).split(' ').map(str::to_owned));
            self.texts.insert(mask_volatile(&text));
        }
        let short_lists = seen.collections.iter().filter(|list| list.is_short());
        let rows = short_lists.flat_map(|list| &list.items);
        self.texts.extend(rows.map(|row| mask_volatile(&row.line())));
        self.texts.extend(seen.headings.iter().map(|heading| mask_volatile(heading)));
    }

    /// The part of an observation that is new.
    pub fn new_in(&self, seen: &Observation) -> Observation {
        let mut new = seen.clone();
        let is_new_text = |text: &str| !self.texts.contains(&mask_volatile(text));
        // Under another heading, a framework may have used the same elements for another state.
        let same_view = !seen.headings.first().is_some_and(|heading| is_new_text(heading));
        new.controls.retain(|one| {
            let stays = same_view
                && one.control.href.is_none()
                && self.names.get(&one.element) == Some(&one.control.name);
            !stays
                && self.places.get(&one.element) != Some(&place_of(&one.control))
                && !self.keys.contains(&control_key(&one.control))
        });
        new.gesture_targets.retain(|one| !self.keys.contains(&target_key(one)));
        new.forms.retain_mut(|form| {
            let moved = |field: &ObservedField| {
                self.places.get(&field.element) != Some(&digest([&field.field.label]))
            };
            let grown = form
                .fields
                .iter()
                .any(|field| moved(field) && !self.keys.contains(&field_key(&field.field)));
            // Loose fields make one form per page, most of which may have been there before.
            if form.method.is_none() && form.fields.iter().any(|field| !moved(field)) {
                form.fields.retain(moved);
                form.title.clear();
            }
            grown
        });
        new.layers.retain(|layer| {
            !self.places.contains_key(&layer.element)
                && (layer.title.is_empty() || !self.keys.contains(&digest([&layer.title])))
        });
        new.headings.retain(|heading| is_new_text(heading));
        // A control that changed its name has not revealed that name.
        let names: HashSet<_> = seen
            .controls
            .iter()
            .filter(|one| self.places.contains_key(&one.element))
            .map(|one| &one.control.name)
            .collect();
        new.blocks.retain(|block| is_new_text(&block.text) && !names.contains(&block.text));
        new.collections.retain(|rows| rows.items.iter().any(|item| is_new_text(&item.line())));
        new.features.clear();
        new.cuts.retain(|cut| !self.keys.contains(&digest([cut])));
        new.notes.clear();
        let mut old_errors = self.errors.clone();
        for errors in [&mut new.script_errors, &mut new.failed_requests] {
            errors.retain(|error| {
                let times = old_errors.get_mut(error).filter(|times| **times > 0);
                times.map(|times| *times -= 1).is_none()
            });
        }
        new.folded = 0;
        new
    }

    /// Whether what is new makes a state of its own, and is not just a message or a counter.
    /// `declared` says that the control is known to open something, so that any new words count.
    pub fn is_screen(&self, new: &Observation, declared: bool) -> bool {
        let wording = without_numbers(&texts(new).collect::<Vec<_>>().join(" "));
        let letters: usize =
            wording.split(' ').filter(|word| !self.words.contains(*word)).map(str::len).sum();
        // One or two unnamed controls, such as drag handles, appear wherever the pointer is.
        let weight = |one: &ObservedControl| if one.control.unnamed { 1 } else { 3 };
        new.controls.iter().filter(|one| !one.live && !closes(one)).map(weight).sum::<usize>() >= 3
            || !new.forms.is_empty()
            || new.dialog().is_some()
            || letters >= LEAST_TEXT
            || (declared && texts(new).next().is_some())
    }
}

/// The texts outside fields, alerts and status messages.
fn texts(seen: &Observation) -> impl Iterator<Item = String> {
    let blocks = seen
        .blocks
        .iter()
        .filter(|block| !block.live && !block.typed)
        .map(|block| block.text.clone());
    blocks.chain(seen.rows())
}

fn place_of(control: &Control) -> u64 {
    digest(control.context.iter().map(|part| without_numbers(part)).chain(control.href.clone()))
}

/// The button that sends a form often has the name and the place of the one that revealed the form.
fn control_key(control: &Control) -> u64 {
    let role = if control.kind == ControlKind::Submit { "submit" } else { &control.role };
    digest([role, &mask_volatile(&control.name), &place_of(control).to_string()])
}

/// Equal for the options of one select, and for the rows of one kind. Each branch of a tree has its own.
fn target_key(target: &ObservedControl) -> u64 {
    let control = &target.control;
    let name = if control.gesture() == Gesture::Expand { control.name.as_str() } else { "" };
    digest([format!("{:?}", control.gesture).as_str(), &target.shape, name])
}

/// The controls that can be used `now`, and were disabled `before`.
pub fn enabled_since<'s>(before: &Observation, now: &'s Observation) -> Vec<&'s ObservedControl> {
    let disabled: Vec<_> = before.controls.iter().filter(|one| one.disabled).collect();
    let was_disabled = |one: &ObservedControl| {
        disabled.iter().any(|old| {
            old.element == one.element
                || (old.control.is_like(&one.control) && old.control.locator == one.control.locator)
        })
    };
    now.controls.iter().filter(|one| !one.disabled && was_disabled(one)).collect()
}

fn field_key(field: &Field) -> u64 {
    digest([&field.label, &field.kind, field.selector.as_deref().unwrap_or_default()])
}

/// Whether two URLs differ in more than their query and anchor.
pub fn leaves_route(from: &str, to: &str) -> bool {
    let route = |url| {
        let address = Url::parse(url).map(|url| Address::without(&url, |_| true));
        address.ok()
    };
    route(from) != route(to)
}

/// Whether a click that `opened` something, or nothing, has led to another page. A dialog or menu
/// may note itself in the query, and is still on its page.
pub fn leaves_page(from: &str, to: &str, opened: Option<StateKind>) -> bool {
    let overlays = matches!(opened, Some(StateKind::Dialog | StateKind::Menu));
    leaves_route(from, to) || (!overlays && Address::parse(from) != Address::parse(to))
}
