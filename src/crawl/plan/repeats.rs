//! Views that always have new text and never anything new to do, which are folded after a sample.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::predictions::PendingButton;
use crate::extract::{ExtractedState, similarity};
use crate::lexicon::{Cue, Phrase};
use crate::model::{ControlKind, StateKind, digest};
use crate::page::without_numbers;

/// The share of their words that two tabs have in common if one repeats the other.
const SIMILAR: f64 = 0.7;

/// A tab is folded after it has repeated that of another page this many times in a row.
const TAB_REPEATS: usize = 2;

/// How many earlier tabs a new one is compared with.
const MOST_SAMPLES: usize = 30;

/// The entries of a list are folded after this many in a row have opened a panel with nothing new to do.
const PANEL_REPEATS: usize = 10;

/// The most kinds of folded view that a report names.
const MOST_NAMED: usize = 3;

#[derive(Default)]
struct History {
    /// Hashes of the fields and buttons that its views have had.
    parts: HashSet<u64>,
    /// The index of the page of each view, and a sample of its words.
    samples: Vec<(usize, Vec<u64>)>,
    repeats: usize,
}

impl History {
    /// Adds the fields of a view and some of its buttons, and says whether any is new.
    fn add_parts(&mut self, view: &ExtractedState, buttons: impl Iterator<Item = u64>) -> bool {
        let fields = view.state.forms.iter().flat_map(|form| &form.fields);
        let known = self.parts.len();
        self.parts.extend(fields.map(|field| digest([&field.label])).chain(buttons));
        self.parts.len() > known
    }
}

#[derive(Default)]
pub(super) struct Repeats {
    /// The tabs inside dialogs and panels, by their keys.
    tabs: HashMap<u64, History>,
    /// The entries that each open a record in place, by their shapes.
    entries: HashMap<u64, History>,
    /// For each kind that was folded, the name of its first control and how many there were.
    folded: BTreeMap<u64, (String, usize)>,
}

impl Repeats {
    /// The kind of repeat that a button would open, if enough of it have been seen. `is_nested` says
    /// that the button is in a dialog, menu, tab or panel.
    pub fn kind_of(&self, button: &PendingButton, is_nested: bool) -> Option<u64> {
        let repeats = |all: &HashMap<u64, History>, key| all.get(&key).map_or(0, |it| it.repeats);
        if is_nested && repeats(&self.tabs, button.key) >= TAB_REPEATS {
            Some(button.key)
        } else {
            (repeats(&self.entries, button.shape) >= PANEL_REPEATS && is_entry(button))
                .then_some(button.shape)
        }
    }

    /// Notes what a button has opened on the page with this index.
    pub fn learn(
        &mut self,
        button: &PendingButton,
        is_nested: bool,
        page: usize,
        view: &ExtractedState,
    ) {
        let (state, words) = (&view.state, &view.hashes.words);
        if is_nested && matches!(state.kind, StateKind::Tab | StateKind::Panel) {
            let tab = self.tabs.entry(button.key).or_default();
            let names = state.controls.iter().map(|one| {
                digest([&without_numbers(&one.name), one.href.as_deref().unwrap_or_default()])
            });
            let is_new = tab.add_parts(view, names);
            let is_similar = |(other, sample): &(usize, Vec<u64>)| {
                *other != page && similarity(sample, words) >= SIMILAR
            };
            let repeats = !is_new && !words.is_empty() && tab.samples.iter().any(is_similar);
            tab.repeats = if repeats { tab.repeats + 1 } else { 0 };
            if tab.samples.len() < MOST_SAMPLES {
                tab.samples.push((page, words.clone()));
            }
        }
        if state.kind == StateKind::Panel && is_entry(button) {
            let entry = self.entries.entry(button.shape).or_default();
            let tools =
                view.buttons.iter().filter(|one| state.controls[one.index].role == "button");
            if entry.add_parts(view, tools.map(|one| one.shape)) {
                entry.repeats = 0;
            } else if view.hashes.rows.is_empty() {
                // A panel with a list is a screen of the app, and not a record.
                entry.repeats += 1;
            }
        }
    }

    pub fn note_folded(&mut self, kind: u64, name: &str) {
        self.folded.entry(kind).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
    }

    pub fn warning(&self) -> Option<String> {
        let mut kinds: Vec<_> = self.folded.values().collect();
        kinds.sort_by_key(|(name, count)| (std::cmp::Reverse(*count), name));
        let all: usize = kinds.iter().map(|(_, count)| count).sum();
        let named =
            kinds.iter().take(MOST_NAMED).map(|(name, count)| format!("{count} like “{name}”"));
        (all > 0).then(|| {
            format!(
                "Tabs and panels that repeat a sample were not opened, so their text is not in the graph: {all} in all, with {}. `pwg ask` opens those that a goal names.",
                named.collect::<Vec<_>>().join(", ")
            )
        })
    }
}

/// Whether a control may be the name of a record. A button or a summary opens a part of its page.
fn is_entry(button: &PendingButton) -> bool {
    let control = &button.attempt.control;
    control.kind == ControlKind::Button
        && matches!(
            control.role.as_str(),
            "link" | "treeitem" | "listitem" | "option" | "row" | "generic"
        )
        && control.tag != "summary"
        && !Phrase::new(&control.name).commands(Cue::Opens)
}
