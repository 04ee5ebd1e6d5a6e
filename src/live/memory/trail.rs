//! Where one tab is: its page, what is open on that, and the control that was used last.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use url::Url;

use super::Here;
use crate::extract::read_page;
use crate::live::journal::Exchange;
use crate::live::states::label_of;
use crate::model::{Control, ControlKind, SiteKey, State, StateId};
use crate::page::{Observation, Ref};

/// How long after a control was used a change of the page is still put down to it.
const CONSEQUENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Trail {
    /// The page as it was last observed.
    pub seen: Observation,
    /// The page first, then the dialogs, menus, tabs and panels that are open on it.
    pub(super) levels: Vec<Level>,
    pub used: Option<Used>,
    /// The latest writes that left, as `POST URL`.
    sent: Vec<String>,
}

/// A state that the tab shows.
pub(super) struct Level {
    pub here: Here,
    /// Whether the graph has it.
    pub stored: bool,
    /// What it brought into view.
    pub shown: Observation,
}

impl Level {
    pub fn of(state: &State, stored: bool, shown: Observation) -> Self {
        Self {
            here: Here { id: state.id.0.clone(), label: label_of(state), new: false },
            stored,
            shown,
        }
    }
}

/// A control that has been used, and has yet to be seen to lead anywhere.
#[derive(Clone)]
pub struct Used {
    pub(super) site: SiteKey,
    pub(super) state: StateId,
    pub(super) control: Control,
    /// Whether it says that it opens something.
    pub(super) declared: bool,
    /// What it has written to the site, as `POST /path`.
    pub(super) writes: Vec<String>,
    /// The count of the tab's journal when it was used.
    pub(super) count: u64,
    at: Instant,
}

/// A control of a page, with its kind, target and risk as a crawl would judge them.
pub fn judge(seen: &Observation, element: Ref) -> Option<Control> {
    let (one, url) = (seen.control(element)?, Url::parse(&seen.url).ok()?);
    let alone = Observation {
        url: seen.url.clone(),
        controls: vec![one.clone()],
        forms: seen.forms.clone(),
        ..Observation::default()
    };
    read_page(&alone, &url).controls.pop()
}

impl Trail {
    /// The state in front, if the graph has it.
    pub fn here(&self) -> Option<Here> {
        self.levels.last().filter(|level| level.stored).map(|level| level.here.clone())
    }

    /// Starts an action: the states so far are no longer news.
    pub fn begin(&mut self) {
        self.levels.iter_mut().for_each(|level| level.here.new = false);
    }

    /// Takes a stored view to be open on the page.
    pub fn open_known(&mut self, view: &State) {
        let mut shown = self.seen.clone();
        shown.controls.retain(|one| view.controls.iter().any(|own| own.is_like(&one.control)));
        shown.forms.retain(|form| view.forms.iter().any(|own| own.title == form.title));
        shown.blocks.retain(|block| view.text.contains(&block.text));
        self.levels.push(Level::of(view, true, shown));
    }

    /// Notes that the innermost control among some elements is being clicked or hovered.
    pub fn note_use(&mut self, path: &[Ref], hover: bool, count: u64) {
        self.used = self.use_of(path, hover, count);
    }

    fn use_of(&self, path: &[Ref], hover: bool, count: u64) -> Option<Used> {
        let one = path.iter().find_map(|element| self.seen.control(*element))?;
        let has_it = |level: &&Level| {
            let is_it = |own: &crate::page::ObservedControl| {
                own.element == one.element || own.control.is_like(&one.control)
            };
            level.shown.controls.iter().any(is_it)
        };
        let level = self.levels.iter().rfind(has_it).or(self.levels.last())?;
        Some(Used {
            site: SiteKey::of(&Url::parse(&self.seen.url).ok()?),
            state: StateId(level.here.id.clone()),
            control: Control { hover, ..judge(&self.seen, one.element)? },
            declared: one.toggles || one.control.kind == ControlKind::Tab,
            writes: Vec::new(),
            count,
            at: Instant::now(),
        })
    }

    /// Puts those of some requests that wrote to the site down to the last control.
    pub(super) fn note_writes<'a>(
        &mut self,
        sent: Vec<String>,
        requests: impl Iterator<Item = &'a Exchange>,
    ) {
        self.sent.extend(sent);
        self.sent.drain(..self.sent.len().saturating_sub(100));
        let Some(used) = &mut self.used else { return };
        for request in requests.filter(|request| request.kind != "ping") {
            let url = Url::parse(&request.url).ok().filter(|url| SiteKey::of(url) == used.site);
            let Some(url) = url else { continue };
            let (method, path) = (&request.method, url.path());
            if self.sent.contains(&format!("{method} {}{path}", url.origin().ascii_serialization()))
            {
                used.writes.push(format!("{method} {path}"));
            }
        }
        used.writes.sort();
        used.writes.dedup();
    }

    /// Forgets the last control if it has led nowhere for long.
    pub(super) fn give_up_on_use(&mut self) {
        self.used.take_if(|used| used.at.elapsed() > CONSEQUENCE);
    }

    /// Drops the views that have closed: less than half of what each brought is still there.
    pub(super) fn close_views(&mut self) {
        let (elements, texts): (HashSet<_>, HashSet<_>) =
            (elements_of(&self.seen).collect(), texts_of(&self.seen).collect());
        let is_open = |level: &Level| {
            let mut signs: Vec<_> =
                elements_of(&level.shown).map(|one| elements.contains(&one)).collect();
            if signs.is_empty() {
                signs = texts_of(&level.shown).map(|text| texts.contains(&text)).collect();
            }
            signs.iter().filter(|there| **there).count() * 2 >= signs.len().max(1)
        };
        let views = self.levels.split_off(self.levels.len().min(1));
        self.levels.extend(views.into_iter().filter(is_open));
    }
}

fn elements_of(seen: &Observation) -> impl Iterator<Item = Ref> {
    let fields = seen.fields().map(|field| field.element);
    seen.controls.iter().map(|one| one.element).chain(fields)
}

fn texts_of(seen: &Observation) -> impl Iterator<Item = String> {
    let rows = seen.rows();
    seen.blocks.iter().map(|block| block.text.clone()).chain(rows)
}
