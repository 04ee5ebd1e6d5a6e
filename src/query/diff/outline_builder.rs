//! Reducing a graph to its outline.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::mask::{self, ANY};
use super::outline::{ControlOutline, FieldOutline, FormOutline, StateOutline};
use super::url_patterns::{Granularity, UrlPatterns};
use super::{LoadedGraph, Outline};
use crate::model::{Control, ControlKind, Form, Skip, State, variant_name};

/// This many links that differ only in name are the rows of a list.
const ROWS: usize = 3;

/// This many buttons of one kind are a palette or a list too.
const PALETTE: usize = 50;

impl LoadedGraph {
    /// The structure of the site, with no goals.
    pub fn outline(&self, granularity: Granularity) -> Outline {
        let files = self.file_buttons();
        let builder = OutlineBuilder {
            loaded: self,
            patterns: UrlPatterns::new(self, granularity),
            granularity,
            files,
        };
        let mut groups: BTreeMap<String, BTreeMap<_, Vec<&State>>> = BTreeMap::new();
        for state in self.states.values() {
            let templates = groups.entry(builder.at(state)).or_default();
            templates.entry(&state.template).or_default().push(state);
        }
        let states = groups
            .into_iter()
            .map(|(at, templates)| builder.state(at, &templates.into_values().collect::<Vec<_>>()));
        let mut states: Vec<_> = states.collect();
        states.sort_by_key(|state| state.clicks.unwrap_or(usize::MAX));
        drop_repeated_overlays(&mut states);
        if granularity == Granularity::Template {
            states.retain(|one| one.opener().is_none() || one.controls.len() + one.forms.len() > 0);
            let mut navigation = BTreeSet::new();
            for state in self.states.values() {
                let controls = state.controls.iter().filter(|one| one.navigation);
                navigation.extend(controls.map(|one| builder.handle(state, one)));
            }
            list_once(&mut states, |state| &mut state.controls, |one| navigation.contains(one));
            let forms = self.states.values().flat_map(|state| &state.forms);
            let asides: BTreeSet<_> =
                forms.filter(|form| form.secondary).map(field_outlines).collect();
            list_once(&mut states, |state| &mut state.forms, |form| asides.contains(&form.fields));
        }
        states.sort_by(|a, b| a.at.cmp(&b.at));
        Outline { states, goals: Vec::new() }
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
    loaded: &'s LoadedGraph,
    patterns: UrlPatterns<'s>,
    granularity: Granularity,
    files: HashMap<&'s str, ControlKind>,
}

impl OutlineBuilder<'_> {
    fn at(&self, state: &State) -> String {
        let page = self.patterns.of_state(state);
        if state.within.is_none() {
            return page;
        }
        let last = self.loaded.routes.get(&state.id).and_then(|route| route.last());
        let opener = mask::label(last.map_or(&state.label, |step| &step.control.name));
        format!("{page}{}{opener}", StateOutline::OPENS)
    }

    /// Outlines the states at one URL pattern. Only controls and forms that most states of a
    /// template share count as structure. The results for several templates are merged.
    fn state(&self, at: String, templates: &[Vec<&State>]) -> StateOutline {
        let states = || templates.iter().flatten();
        let (mut controls, mut forms) = (BTreeSet::new(), BTreeSet::new());
        for states in templates {
            controls.extend(shared(states.iter().map(|state| self.control_outlines(state))));
            let fields = |state: &&State| state.forms.iter().map(field_outlines).collect();
            forms.extend(shared(states.iter().map(fields)));
        }
        let form_outline = |fields: Vec<FieldOutline>| {
            let alike =
                states().flat_map(|state| &state.forms).filter(|f| field_outlines(f) == fields);
            FormOutline { title: agreed(alike.map(|form| &form.title)), fields }
        };
        // A dialog with no title of its own is called after its opener, which `at` names already.
        let titled = states().filter(|state| state.within.is_none() || state.title != state.label);
        StateOutline {
            title: agreed(titled.map(|state| &state.title)),
            clicks: states()
                .filter_map(|state| self.loaded.routes.get(&state.id))
                .map(Vec::len)
                .min(),
            controls: self.fold_rows(controls).into_iter().collect(),
            forms: forms
                .into_iter()
                .filter(|fields| !fields.is_empty())
                .map(form_outline)
                .collect(),
            at,
        }
    }

    fn control_outlines(&self, state: &State) -> BTreeSet<ControlOutline> {
        let kept = state.controls.iter().filter(|control| !control.inline);
        self.fold_rows(kept.map(|control| self.handle(state, control)).collect())
    }

    fn handle(&self, state: &State, control: &Control) -> ControlOutline {
        let page = self.loaded.target(control).filter(|state| state.within.is_none());
        let to = page.map(|page| self.patterns.of_state(page));
        let to = to.or_else(|| control.href.as_ref().map(|href| self.patterns.of_url(href)));
        // Where a button leads is known only once it was tried, so a target on the same path is
        // left out.
        let stays =
            || control.href.as_ref().is_none_or(|href| self.patterns.same_path(href, &state.url));
        let omits_target = self.granularity == Granularity::Template
            && !matches!(control.kind, ControlKind::Link | ControlKind::Download)
            && stays();
        let to = if omits_target { None } else { to };
        let untried = control.href.is_none() && control.outcome.skipped == Some(Skip::Budget);
        let kind = if untried { self.files.get(control.name.as_str()) } else { None };
        ControlOutline {
            kind: variant_name(kind.unwrap_or(&control.kind)),
            name: mask::label(&control.name),
            to: to.unwrap_or_default(),
        }
    }

    /// In a template, the links of a list's rows become one.
    fn fold_rows(&self, control_outlines: BTreeSet<ControlOutline>) -> BTreeSet<ControlOutline> {
        let row = |handle: &ControlOutline| ControlOutline { name: ANY.into(), ..handle.clone() };
        let mut counts: HashMap<ControlOutline, usize> = HashMap::new();
        for handle in &control_outlines {
            *counts.entry(row(handle)).or_default() += 1;
        }
        let least = |row: &ControlOutline| if row.to.is_empty() { PALETTE } else { ROWS };
        counts
            .retain(|row, count| self.granularity == Granularity::Template && *count >= least(row));
        let merged = |one| Some(row(&one)).filter(|row| counts.contains_key(row)).unwrap_or(one);
        control_outlines.into_iter().map(merged).collect()
    }
}

/// A form's fields in order, with those that repeat for each row of a list once.
fn field_outlines(form: &Form) -> Vec<FieldOutline> {
    let mut seen = HashSet::new();
    let field_outlines = form.fields.iter().map(|field| {
        let namesakes = form.fields.iter().filter(|other| other.name == field.name);
        let is_row = field.name.is_some() && namesakes.count() > 1;
        let label = if is_row { ANY.into() } else { mask::label(&field.label) };
        FieldOutline { label, kind: field.kind.clone(), required: field.required }
    });
    field_outlines.filter(|entry| seen.insert(entry.clone())).collect()
}

/// The items that more than half of the sets hold. Requiring all would let one unusual record, or
/// one page that was read too early, remove a control from its whole template.
fn shared<T: Ord>(sets: impl ExactSizeIterator<Item = BTreeSet<T>>) -> impl Iterator<Item = T> {
    let (all, mut counts) = (sets.len(), BTreeMap::<T, usize>::new());
    sets.flatten().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().filter(move |(_, count)| 2 * count > all).map(|(item, _)| item)
}

/// The masked text that all of these share, or an empty one if they differ.
fn agreed<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    let mut masked: BTreeSet<_> = texts.map(|text| mask::label(text)).collect();
    if masked.len() == 1 { masked.pop_first().unwrap_or_default() } else { String::new() }
}

/// Keeps one copy of each navigation dialog, which a crawl opens on whichever pages come first.
fn drop_repeated_overlays(nearest_first: &mut Vec<StateOutline>) {
    let mut seen = HashSet::new();
    nearest_first.retain(|state| {
        let content = (state.title.clone(), state.controls.clone(), state.forms.clone());
        state.opener().is_none_or(|opener| seen.insert((opener.to_owned(), content)))
    });
}

/// Lists each site-wide item only in the nearest state that has it. Such items are recognised by
/// their kind and not by a count of states, which would change the outline whenever a state is
/// removed.
fn list_once<T: Clone + Ord>(
    nearest_first: &mut [StateOutline],
    of: fn(&mut StateOutline) -> &mut Vec<T>,
    is_site_wide: impl Fn(&T) -> bool,
) {
    let mut listed = BTreeSet::new();
    for state in nearest_first {
        of(state).retain(|item| !is_site_wide(item) || listed.insert(item.clone()));
    }
}
