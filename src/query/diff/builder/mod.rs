//! Reducing a graph to its outline.

mod forms;
mod repeats;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use url::Url;

use self::repeats::{bare, drop_repeated_overlays, list_once};
use super::mask::{self, ANY};
use super::outline::{ControlOutline, FormOutline, ON_CLICK, StateOutline};
use super::record_names::RecordNames;
use super::url_patterns::{Granularity, UrlPatterns};
use super::{Detail, LoadedGraph, Outline};
use crate::model::{
    ActionType, Control, ControlKind, Outcome, Skip, State, Trigger, main_list, variant_name,
};

/// This many links that differ only in name are the rows of a list.
const ROWS: usize = 3;

/// This many buttons of one kind are a palette or a list too.
const PALETTE: usize = 50;

impl LoadedGraph {
    /// The structure of the site, with no goals.
    pub fn outline(&self, granularity: Granularity, detail: Detail) -> Outline {
        let patterns = UrlPatterns::new(self, granularity, detail);
        let masks_records = (granularity, detail) == (Granularity::Template, Detail::Full);
        let builder = OutlineBuilder {
            loaded: self,
            names: if masks_records {
                RecordNames::of(self, &patterns)
            } else {
                Default::default()
            },
            patterns,
            granularity,
            detail,
            files: self.file_buttons(),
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
            states.retain(|one| {
                let errors = one.script_errors.len() + one.failed_requests.len();
                one.opener().is_none() || one.controls.len() + one.forms.len() + errors > 0
            });
            let mut navigation = BTreeSet::new();
            for state in self.states.values() {
                let controls = state.controls.iter().filter(|one| one.navigation);
                navigation.extend(controls.map(|one| builder.handle(state, one)));
            }
            let is_navigation = |one: &ControlOutline| navigation.contains(one);
            list_once(&mut states, |state| &mut state.controls, Clone::clone, is_navigation);
            let forms = self.states.values().flat_map(|state| &state.forms);
            let asides: BTreeSet<_> =
                forms.filter(|form| form.secondary).map(|it| builder.field_outlines(it)).collect();
            let is_aside = |form: &FormOutline| asides.contains(&bare(form).fields);
            let untitled = |form: &FormOutline| FormOutline { title: String::new(), ..bare(form) };
            list_once(
                &mut states,
                |state| &mut state.forms,
                if masks_records { untitled } else { bare },
                is_aside,
            );
        }
        states.sort_by(|a, b| a.at.cmp(&b.at));
        let stopped = self.report.cut().map(str::to_owned);
        Outline { states, detail, stopped, ..Outline::default() }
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
    names: RecordNames,
    granularity: Granularity,
    detail: Detail,
    files: HashMap<&'s str, ControlKind>,
}

impl OutlineBuilder<'_> {
    fn at(&self, state: &State) -> String {
        let page = self.patterns.of_state(state);
        if state.within.is_none() {
            return page;
        }
        let last = self.loaded.routes.get(&state.id).and_then(|route| route.last());
        let opener = self.label(last.map_or(&state.label, |step| &step.control.name));
        format!("{page}{}{opener}", StateOutline::OPENS)
    }

    fn label(&self, text: &str) -> String {
        mask::label(&self.names.in_label(text))
    }

    /// Outlines the states at one URL pattern. Only controls and forms that most states of a
    /// template share count as structure. The results for several templates are merged.
    fn state(&self, at: String, templates: &[Vec<&State>]) -> StateOutline {
        let states = || templates.iter().flatten();
        let (mut controls, mut forms) = (BTreeSet::new(), BTreeSet::new());
        for states in templates {
            controls.extend(shared(states.iter().map(|state| self.control_outlines(state))));
            // A variant of a form's page, such as its popup, may have fewer buttons.
            let is_plain =
                |state: &&&State| self.detail == Detail::Full && !state.url.contains('?');
            let plain: Vec<_> = states.iter().filter(is_plain).collect();
            let of_plain = shared(plain.into_iter().map(|state| self.control_outlines(state)));
            controls.extend(of_plain.filter(|control| control.kind == "submit"));
            let fields =
                |state: &&State| state.forms.iter().map(|it| self.field_outlines(it)).collect();
            forms.extend(shared(states.iter().map(fields)));
        }
        let all: Vec<_> = states().copied().collect();
        // A dialog with no title of its own is called after its opener, which `at` names already.
        let titled = all.iter().filter(|state| {
            (state.within.is_none() || state.title != state.label)
                && (self.detail == Detail::Basic || state.error.is_none())
        });
        let clicks = all.iter().filter_map(|state| self.loaded.routes.get(&state.id));
        let clicks = clicks.map(Vec::len).min();
        // Only the start page keeps the site's name.
        let title = |state: &&State| match clicks {
            Some(0) => state.title.clone(),
            _ => self.names.in_title(&state.title, &at),
        };
        let forms = forms.into_iter().filter(|fields| !fields.is_empty());
        let title = agreed(titled.map(title));
        let mut outline = StateOutline {
            title,
            clicks,
            controls: self.fold_rows(controls).into_iter().collect(),
            forms: forms.map(|fields| self.form_outline(fields, &all)).collect(),
            samples: all.len(),
            failures: all.iter().filter_map(|state| failure(state)).collect(),
            idle_buttons: self.idle_buttons(&all),
            at,
            ..StateOutline::default()
        };
        for (trigger, action) in all.iter().flat_map(|state| self.actions_at(state)) {
            if let Trigger::Control(control) = trigger {
                outline.actions.insert(self.label(&control.name), action);
            }
        }
        if self.detail == Detail::Full {
            self.add_details(&mut outline, &all);
        }
        outline
    }

    fn add_details(&self, outline: &mut StateOutline, states: &[&State]) {
        // In a template, a form's title serves only to tell it from the others.
        if self.granularity == Granularity::Template
            && outline.forms.iter().all(|form| form.title == outline.forms[0].title)
        {
            outline.forms.iter_mut().for_each(|form| form.title.clear());
        }
        for state in states {
            outline.script_errors.extend(state.script_errors.iter().map(|it| mask::message(it)));
            let requests = state.failed_requests.iter();
            outline.failed_requests.extend(requests.map(|it| self.failed_request(it, state)));
            for Control { name, outcome, .. } in &state.controls {
                let Some(note) = outcome.note.as_ref().filter(|_| !outcome.predicted) else {
                    continue;
                };
                let on_click = |error| format!("{error}{ON_CLICK}“{}”", self.label(name));
                let thrown = note.strip_prefix(Outcome::THREW).map(mask::message);
                outline.script_errors.extend(thrown.map(on_click));
                let failed =
                    note.strip_prefix(Outcome::FAILED).map(|it| self.failed_request(it, state));
                outline.failed_requests.extend(failed.map(on_click));
            }
        }
        let tables = states.iter().filter_map(|state| main_list(&state.collections));
        let headers = tables.filter(|table| !table.columns.is_empty()).map(|table| {
            let named = table.columns.iter().map(|header| mask::label(header));
            BTreeSet::from([Vec::from_iter(named.filter(|it| it.contains(char::is_alphabetic)))])
        });
        outline.columns =
            shared(headers.collect::<Vec<_>>().into_iter()).next().unwrap_or_default();
    }

    /// A stored `GET /orders/7 500` with its path masked.
    fn failed_request(&self, stored: &str, state: &State) -> String {
        let [method, place, result] = stored.split(' ').collect::<Vec<_>>()[..] else {
            return mask::message(stored);
        };
        let url = Url::parse(&state.url).and_then(|page| page.join(place));
        let place = url.map(|url| self.patterns.of_request(url.as_str(), state));
        format!("{method} {} {result}", place.unwrap_or_default())
    }

    /// The listed actions that are carried out at a state, each with its name. Those that only show a
    /// page are left out, since the page stands for them.
    fn actions_at<'a>(&'a self, state: &'a State) -> impl Iterator<Item = (&'a Trigger, String)> {
        let own = self.loaded.actions.iter().filter(|action| action.state == state.id);
        let listed = own
            .filter(|it| !it.secondary && !matches!(it.kind, ActionType::View | ActionType::List));
        listed.map(|action| (&action.trigger, action.name.clone()))
    }

    fn idle_buttons(&self, states: &[&State]) -> BTreeMap<String, Option<String>> {
        let controls = states.iter().flat_map(|state| &state.controls);
        let used = controls.filter(|Control { href, outcome, .. }| {
            href.is_none() && outcome.skipped.is_none() && !outcome.predicted
        });
        let idle = used.filter(|one| one.outcome.target.is_none());
        idle.map(|one| (self.label(&one.name), one.outcome.note.clone())).collect()
    }

    fn control_outlines(&self, state: &State) -> BTreeSet<ControlOutline> {
        let kept = state.controls.iter().filter(|control| !control.inline);
        let mut outlines: BTreeSet<_> = kept.map(|control| self.handle(state, control)).collect();
        if (self.granularity, self.detail) == (Granularity::Template, Detail::Full) {
            // A page's links to itself sort, filter and page its rows, and come and go with them.
            let own = self.patterns.of_state(state);
            outlines.retain(|one| state.within.is_some() || one.kind != "link" || one.to != own);
        }
        self.fold_rows(outlines)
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
        let leads_to_record = to.as_ref().is_some_and(|to| to.contains(ANY));
        let is_record =
            self.names.has(&control.name) && (leads_to_record || control.stands_for_row());
        ControlOutline {
            kind: variant_name(kind.unwrap_or(&control.kind)),
            name: if is_record { ANY.into() } else { self.label(&control.name) },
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

/// How a page failed, unless the crawl itself ran into a rate limit.
fn failure(state: &State) -> Option<String> {
    if state.status == Some(429) {
        return None;
    }
    let unreadable =
        state.error.as_ref().map(|it| format!("cannot be read: {}", mask::message(it)));
    state.status.map(|status| format!("answers {status}")).or(unreadable)
}

/// The items that more than half of the sets hold. Requiring all would let one unusual record, or
/// one page that was read too early, remove a control from its whole template.
fn shared<T: Ord>(sets: impl ExactSizeIterator<Item = BTreeSet<T>>) -> impl Iterator<Item = T> {
    let (all, mut counts) = (sets.len(), BTreeMap::<T, usize>::new());
    sets.flatten().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().filter(move |(_, count)| 2 * count > all).map(|(item, _)| item)
}

/// The masked text that all of these share, or an empty one if they differ.
fn agreed(texts: impl Iterator<Item = String>) -> String {
    let mut masked: BTreeSet<_> = texts.map(|text| mask::label(&text)).collect();
    if masked.len() == 1 { masked.pop_first().unwrap_or_default() } else { String::new() }
}
