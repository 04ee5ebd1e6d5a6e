//! Reducing a graph to its outline.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::mask::{self, ANY};
use super::outline::{Entry, FormOutline, Handle, Screen};
use super::places::{Granularity, Places};
use super::{Outline, Survey};
use crate::model::{Control, ControlKind, Form, Skip, State};

/// This many links that differ only in name are the rows of a list.
const ROWS: usize = 3;

/// This many buttons of one kind are a palette or a list too.
const PALETTE: usize = 50;

impl Survey {
    /// The structure of the site, with no goals.
    pub fn outline(&self, grain: Granularity) -> Outline {
        let files = self.file_buttons();
        let sketcher =
            OutlineBuilder { survey: self, places: Places::new(self, grain), grain, files };
        let mut groups: BTreeMap<String, BTreeMap<_, Vec<&State>>> = BTreeMap::new();
        for state in self.states.values() {
            let templates = groups.entry(sketcher.at(state)).or_default();
            templates.entry(&state.template).or_default().push(state);
        }
        let screens = groups
            .into_iter()
            .map(|(at, templates)| sketcher.screen(at, &Vec::from_iter(templates.into_values())));
        let mut screens: Vec<_> = screens.collect();
        screens.sort_by_key(|screen| screen.clicks.unwrap_or(usize::MAX));
        drop_repeated_overlays(&mut screens);
        if grain == Granularity::Template {
            screens
                .retain(|one| one.opener().is_none() || one.controls.len() + one.forms.len() > 0);
            let mut navigation = BTreeSet::new();
            for state in self.states.values() {
                let controls = state.controls.iter().filter(|one| one.navigation);
                navigation.extend(controls.map(|one| sketcher.handle(state, one)));
            }
            list_once(&mut screens, |screen| &mut screen.controls, |one| navigation.contains(one));
            let forms = self.states.values().flat_map(|state| &state.forms);
            let asides: BTreeSet<_> = forms.filter(|form| form.secondary).map(entries).collect();
            list_once(
                &mut screens,
                |screen| &mut screen.forms,
                |form| asides.contains(&form.fields),
            );
        }
        screens.sort_by(|a, b| a.at.cmp(&b.at));
        Outline { screens, goals: Vec::new() }
    }

    /// The kinds of the buttons that send or fetch a file, by name. Often only a click shows that.
    fn file_buttons(&self) -> HashMap<&str, ControlKind> {
        let controls = self.states.values().flat_map(|state| &state.controls);
        let files = controls.filter(|one| {
            one.href.is_none() && matches!(one.kind, ControlKind::Download | ControlKind::Upload)
        });
        files.map(|one| (one.name.as_str(), one.kind)).collect()
    }
}

struct OutlineBuilder<'s> {
    survey: &'s Survey,
    places: Places<'s>,
    grain: Granularity,
    files: HashMap<&'s str, ControlKind>,
}

impl OutlineBuilder<'_> {
    fn at(&self, state: &State) -> String {
        let page = self.places.of_state(state);
        if state.within.is_none() {
            return page;
        }
        let last = self.survey.routes.get(&state.id).and_then(|route| route.last());
        let opener = mask::label(last.map_or(&state.label, |step| &step.control.name));
        format!("{page}{}{opener}", Screen::OPENS)
    }

    /// What most states of a template have is structure, and the rest is their content. Several
    /// templates at one pattern add up.
    fn screen(&self, at: String, templates: &[Vec<&State>]) -> Screen {
        let states = || templates.iter().flatten();
        let (mut controls, mut forms) = (BTreeSet::new(), BTreeSet::new());
        for states in templates {
            controls.extend(shared(states.iter().map(|state| self.handles(state))));
            let fields = |state: &&State| state.forms.iter().map(entries).collect();
            forms.extend(shared(states.iter().map(fields)));
        }
        let sheet = |fields: Vec<Entry>| {
            let alike = states().flat_map(|state| &state.forms).filter(|f| entries(f) == fields);
            FormOutline { title: agreed(alike.map(|form| &form.title)), fields }
        };
        // A dialog with no title of its own is called after its opener, which `at` names already.
        let titled = states().filter(|state| state.within.is_none() || state.title != state.label);
        Screen {
            title: agreed(titled.map(|state| &state.title)),
            clicks: states()
                .filter_map(|state| self.survey.routes.get(&state.id))
                .map(Vec::len)
                .min(),
            controls: self.less_rows(controls).into_iter().collect(),
            forms: forms.into_iter().filter(|fields| !fields.is_empty()).map(sheet).collect(),
            at,
        }
    }

    fn handles(&self, state: &State) -> BTreeSet<Handle> {
        let kept = state.controls.iter().filter(|control| !control.inline);
        self.less_rows(kept.map(|control| self.handle(state, control)).collect())
    }

    fn handle(&self, state: &State, control: &Control) -> Handle {
        let page = self.survey.target(control).filter(|state| state.within.is_none());
        let to = page.map(|page| self.places.of_state(page));
        let to = to.or_else(|| control.href.as_ref().map(|href| self.places.of_url(href)));
        // Where a button leads is known only once it was tried, so a mere other view is left unsaid.
        let stays =
            || control.href.as_ref().is_none_or(|href| self.places.same_path(href, &state.url));
        let is_unsaid = self.grain == Granularity::Template
            && !matches!(control.kind, ControlKind::Link | ControlKind::Download)
            && stays();
        let to = to.filter(|_| !is_unsaid);
        let untried = control.href.is_none() && control.outcome.skipped == Some(Skip::Budget);
        let kind = self.files.get(control.name.as_str()).filter(|_| untried);
        let kind = serde_json::to_value(kind.unwrap_or(&control.kind)).unwrap_or_default();
        Handle {
            kind: kind.as_str().unwrap_or_default().to_owned(),
            name: mask::label(&control.name),
            to: to.unwrap_or_default(),
        }
    }

    /// In a template, the links of a list's rows become one.
    fn less_rows(&self, handles: BTreeSet<Handle>) -> BTreeSet<Handle> {
        let row = |handle: &Handle| Handle { name: ANY.into(), ..handle.clone() };
        let mut counts: HashMap<Handle, usize> = HashMap::new();
        for handle in &handles {
            *counts.entry(row(handle)).or_default() += 1;
        }
        let least = |row: &Handle| if row.to.is_empty() { PALETTE } else { ROWS };
        counts.retain(|row, count| self.grain == Granularity::Template && *count >= least(row));
        let merged = |one| Some(row(&one)).filter(|row| counts.contains_key(row)).unwrap_or(one);
        handles.into_iter().map(merged).collect()
    }
}

/// A form's fields in order, with those that repeat for each row of a list once.
fn entries(form: &Form) -> Vec<Entry> {
    let mut seen = HashSet::new();
    let entries = form.fields.iter().map(|field| {
        let namesakes = form.fields.iter().filter(|other| other.name == field.name);
        let is_row = field.name.is_some() && namesakes.count() > 1;
        let label = if is_row { ANY.into() } else { mask::label(&field.label) };
        Entry { label, kind: field.kind.clone(), required: field.required }
    });
    entries.filter(|entry| seen.insert(entry.clone())).collect()
}

/// What more than half of the sets hold. To ask it of all would let one odd record, or one page
/// that was read at an odd moment, take a control from its whole template.
fn shared<T: Ord>(sets: impl ExactSizeIterator<Item = BTreeSet<T>>) -> impl Iterator<Item = T> {
    let (all, mut counts) = (sets.len(), BTreeMap::<T, usize>::new());
    sets.flatten().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().filter(move |(_, count)| 2 * count > all).map(|(item, _)| item)
}

/// The one text that all of these are once masked, or nothing.
fn agreed<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    let mut masked: BTreeSet<_> = texts.map(|text| mask::label(text)).collect();
    masked.pop_first().filter(|_| masked.is_empty()).unwrap_or_default()
}

/// A dialog of the site's navigation is opened on whichever pages come first. One copy will do.
fn drop_repeated_overlays(nearest_first: &mut Vec<Screen>) {
    let mut seen = HashSet::new();
    nearest_first.retain(|screen| {
        let content = (screen.title.clone(), screen.controls.clone(), screen.forms.clone());
        screen.opener().is_none_or(|opener| seen.insert((opener.to_owned(), content)))
    });
}

/// Keeps the navigation and the search box out of all screens but the nearest that has them. They
/// are told by what they are: a count of screens would change the listing when one screen goes.
fn list_once<T: Clone + Ord>(
    nearest_first: &mut [Screen],
    of: fn(&mut Screen) -> &mut Vec<T>,
    is_site_wide: impl Fn(&T) -> bool,
) {
    let mut listed = BTreeSet::new();
    for screen in nearest_first {
        of(screen).retain(|item| !is_site_wide(item) || listed.insert(item.clone()));
    }
}
