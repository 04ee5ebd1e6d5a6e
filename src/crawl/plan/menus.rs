//! Looking into a menu again on other kinds of page, where the same button may hold other items.

use std::collections::{HashMap, HashSet};

use super::same_state::content_hash;
use crate::extract::ExtractedState;
use crate::model::{Control, StateId, StateKind, digest};
use crate::page::without_numbers;

/// A menu is no longer looked into after this many kinds of page in a row had no other items.
const MOST_UNCHANGED: usize = 50;

/// How many more states a menu gets for pages on which only the targets of its links differ.
const MOST_RELINKED: usize = 12;

/// A panel with more controls than this is no menu.
const MOST_ITEMS: usize = 30;

#[derive(Default)]
struct History {
    /// The kinds of page on which it was opened.
    pages: HashSet<u64>,
    items: HashSet<u64>,
    /// Its states, by a hash of their content.
    states: HashMap<u64, StateId>,
    unchanged: usize,
    relinked: usize,
}

/// What a second look into a menu has shown.
pub(super) enum Look {
    New,
    Same(StateId),
    /// The known items, for another record.
    Similar,
}

/// The menus that buttons have opened, by the buttons' keys.
#[derive(Default)]
pub(super) struct Menus(HashMap<u64, History>);

impl Menus {
    /// Whether a button's menu has yet to be seen on this kind of page. One in site-wide navigation is
    /// trusted until it has differed.
    pub fn is_due(&self, key: u64, button: &Control, page: u64) -> bool {
        self.0.get(&key).is_some_and(|menu| {
            !menu.pages.contains(&page)
                && menu.unchanged < MOST_UNCHANGED
                && (!button.navigation || menu.states.len() > 1)
        })
    }

    /// Compares what a button has opened with what it opened on other pages.
    pub fn compare(&mut self, key: u64, view: &ExtractedState) -> Look {
        let Some(menu) = self.0.get_mut(&key) else { return Look::New };
        if items(view).any(|item| !menu.items.contains(&item)) || !view.state.forms.is_empty() {
            menu.unchanged = 0;
            return Look::New;
        }
        let has_links = view.state.controls.iter().any(|item| item.href.is_some());
        match menu.states.get(&content_hash(view)) {
            Some(state) => Look::Same(state.clone()),
            None if has_links && menu.relinked < MOST_RELINKED => {
                menu.relinked += 1;
                Look::New
            }
            None => Look::Similar,
        }
    }

    /// Notes that a button was used on a kind of page.
    pub fn note_page(&mut self, key: u64, page: u64) {
        if let Some(menu) = self.0.get_mut(&key) {
            menu.unchanged += usize::from(menu.pages.insert(page));
        }
    }

    /// Notes the state that a button has opened, if that is a menu.
    pub fn learn(&mut self, key: u64, menu: Option<SeenMenu>, state: &StateId) {
        if let Some(SeenMenu { items, content }) = menu {
            let history = self.0.entry(key).or_default();
            history.items.extend(items);
            history.states.entry(content).or_insert_with(|| state.clone());
        }
    }
}

/// What is kept of a menu.
pub(super) struct SeenMenu {
    items: Vec<u64>,
    content: u64,
}

impl SeenMenu {
    /// None if the view is no menu. Many menus have no role, and are panels of a few controls.
    pub fn of(view: &ExtractedState) -> Option<Self> {
        let state = &view.state;
        let is_small = state.forms.is_empty() && (1..=MOST_ITEMS).contains(&state.controls.len());
        (state.kind == StateKind::Menu || (state.kind == StateKind::Panel && is_small))
            .then(|| Self { items: items(view).collect(), content: content_hash(view) })
    }
}

fn items(view: &ExtractedState) -> impl Iterator<Item = u64> {
    view.state.controls.iter().map(|item| digest([without_numbers(&item.name)]))
}
