//! Where one tab is: its page, what is open on that, and the control that was used last.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::extract::read_page;
use crate::model::{Control, ControlKind, Request, SiteKey, State, StateId};
use crate::page::{Observation, ObservedControl, Ref};
use crate::query::label_of;

/// How long after a control was used a change of the page is still attributed to it.
pub const EFFECT_TIME: Duration = Duration::from_secs(5);

/// A state of the graph.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct StateRef {
    pub id: String,
    pub label: String,
    /// Whether browsing has just added it to the graph.
    pub new: bool,
}

/// Where in a site's graph one tab is.
#[derive(Default)]
pub struct Position {
    /// The page as it was last observed.
    pub(super) page: Observation,
    /// The page first, then the dialogs, menus, tabs and panels that are open on it.
    pub(super) states: Vec<OpenState>,
    pub(super) used: Option<UsedControl>,
}

/// A state that the tab shows.
pub(super) struct OpenState {
    pub state: StateRef,
    /// Whether the graph has it.
    pub stored: bool,
    /// What it revealed.
    pub shown: Observation,
}

impl OpenState {
    pub fn of(state: &State, stored: bool, shown: Observation) -> Self {
        Self {
            state: StateRef { id: state.id.0.clone(), label: label_of(state), new: false },
            stored,
            shown,
        }
    }
}

/// A control that has been used, and has yet to be seen to lead anywhere.
#[derive(Clone)]
pub(super) struct UsedControl {
    pub site: SiteKey,
    pub state: StateId,
    pub control: Control,
    /// Whether it says that it opens something.
    pub declared: bool,
    /// What it has written to the site.
    pub writes: BTreeSet<Request>,
    at: Instant,
}

/// A control of a page, with its kind, target and risk as a crawl would judge them.
pub fn classify_control(page: &Observation, element: Ref) -> Option<Control> {
    let (one, url) = (page.control(element)?, Url::parse(&page.url).ok()?);
    let alone = Observation {
        url: page.url.clone(),
        controls: vec![one.clone()],
        forms: page.forms.clone(),
        ..Observation::default()
    };
    read_page(&alone, &url).controls.pop()
}

impl Position {
    /// The state in front, if the graph has it.
    pub fn state(&self) -> Option<StateRef> {
        self.states.last().filter(|open| open.stored).map(|open| open.state.clone())
    }

    /// The page as it was last observed.
    pub fn page(&self) -> &Observation {
        &self.page
    }

    /// Whether a control has been used and has not yet been seen to lead anywhere.
    pub fn has_used_control(&self) -> bool {
        self.used.is_some()
    }

    /// Stops attributing changes of the page to the last control.
    pub fn forget_used_control(&mut self) {
        self.used = None;
    }

    /// Attributes the page of a new tab to the control that was last used in the tab that opened it.
    pub fn continue_from(&mut self, opener: &mut Self) {
        self.used = opener.used.take();
    }

    /// Stops marking the open states as new.
    pub fn clear_new_marks(&mut self) {
        self.states.iter_mut().for_each(|open| open.state.new = false);
    }

    /// Notes that a stored dialog, menu, tab or panel is open on the page.
    pub fn open_known(&mut self, state: &State) {
        let mut shown = self.page.clone();
        shown.controls.retain(|one| state.controls.iter().any(|own| own.is_like(&one.control)));
        shown.forms.retain(|form| state.forms.iter().any(|own| own.title == form.title));
        shown.blocks.retain(|block| state.text.contains(&block.text));
        self.states.push(OpenState::of(state, true, shown));
    }

    /// Notes that the innermost control among some elements is being clicked or hovered.
    pub(super) fn note_use(&mut self, path: &[Ref], hover: bool) {
        self.used = self.use_of(path, hover);
    }

    fn use_of(&self, path: &[Ref], hover: bool) -> Option<UsedControl> {
        let one = path.iter().find_map(|element| self.page.control(*element))?;
        let has_it = |open: &&OpenState| {
            let is_it = |own: &ObservedControl| {
                own.element == one.element || own.control.is_like(&one.control)
            };
            open.shown.controls.iter().any(is_it)
        };
        let open = self.states.iter().rfind(has_it).or(self.states.last())?;
        Some(UsedControl {
            site: SiteKey::of(&Url::parse(&self.page.url).ok()?),
            state: StateId(open.state.id.clone()),
            control: Control { hover, ..classify_control(&self.page, one.element)? },
            declared: one.toggles || one.control.kind == ControlKind::Tab,
            writes: BTreeSet::new(),
            at: Instant::now(),
        })
    }

    /// Attributes a write to the last control, if it went to that control's site.
    pub(super) fn note_write(&mut self, method: String, url: &Url) {
        if let Some(used) = self.used.as_mut().filter(|used| used.site == SiteKey::of(url)) {
            used.writes.insert(Request { method, place: url.path().to_owned() });
        }
    }

    /// Forgets the last control if it has led nowhere for long.
    pub(super) fn expire_use(&mut self) {
        self.used.take_if(|used| used.at.elapsed() > EFFECT_TIME);
    }

    /// Drops the states that have closed. A state has closed when less than half of what it revealed
    /// is still on the page.
    pub(super) fn drop_closed_states(&mut self) {
        let (elements, texts): (HashSet<_>, HashSet<_>) =
            (elements_of(&self.page).collect(), texts_of(&self.page).collect());
        let is_open = |open: &OpenState| {
            let mut signs: Vec<_> =
                elements_of(&open.shown).map(|one| elements.contains(&one)).collect();
            if signs.is_empty() {
                signs = texts_of(&open.shown).map(|text| texts.contains(&text)).collect();
            }
            signs.iter().filter(|there| **there).count() * 2 >= signs.len().max(1)
        };
        let inner = self.states.split_off(self.states.len().min(1));
        self.states.extend(inner.into_iter().filter(is_open));
    }
}

fn elements_of(page: &Observation) -> impl Iterator<Item = Ref> {
    let fields = page.fields().map(|field| field.element);
    page.controls.iter().map(|one| one.element).chain(fields)
}

fn texts_of(page: &Observation) -> impl Iterator<Item = String> {
    let rows = page.rows();
    page.blocks.iter().map(|block| block.text.clone()).chain(rows)
}
