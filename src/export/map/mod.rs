//! A site as people look at it: named states, the route to each and the links between them.
//!
//! The drawings are made from it, and its JSON is the viewer's data (`viewer/types.d.ts`).

mod names;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use serde::Serialize;

use super::site::SiteIndex;
use crate::model::{
    Control, ControlKind, Form, Skip, State, StateId, StateKind, TemplateId, digest,
};
use crate::store::{Graph, Parts, StoreError};

/// The most headings of a state that are kept.
const HEADINGS: usize = 12;

#[derive(Serialize)]
pub struct SiteMap {
    pub host: String,
    complete: bool,
    stopped: String,
    /// The states, nearest to the root first, beginning with the root itself.
    #[serde(rename = "screens")]
    pub states: Vec<MapState>,
    /// Each distinct control once, however many states have it.
    pub controls: Vec<MapControl>,
    forms: Vec<Form>,
}

/// What a state or a control is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Page,
    Form,
    Dialog,
    /// A menu, tab or panel with no form.
    Panel,
    Broken,
    Link,
    Download,
    Upload,
    Skipped,
}

/// A state. Its numbers are positions in the map's lists.
#[derive(Serialize)]
pub struct MapState {
    id: StateId,
    pub kind: Kind,
    /// A short name that tells it from its neighbours.
    pub name: String,
    /// The parts of its title, without the parts that most of the site's titles share.
    title: Vec<String>,
    url: String,
    template: Option<TemplateId>,
    /// The state before it on its route, and the control there.
    pub from: Option<(usize, usize)>,
    pub controls: Vec<usize>,
    forms: Vec<usize>,
    headings: Vec<String>,
    lists: Vec<List>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct List {
    title: String,
    columns: Vec<String>,
    count: usize,
}

/// A control that leads to a state, or one that the crawl would not use.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MapControl {
    /// Names a control that ends a route, and stays the same from one crawl to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    pub kind: Kind,
    pub name: String,
    pub to: Option<usize>,
    /// Whether it is part of the navigation that most states repeat.
    pub site_wide: bool,
    hover: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    gesture: Option<crate::model::Gesture>,
    context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<Skip>,
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sends: Vec<String>,
}

/// Gives each distinct key a number, in order of first appearance.
fn number<K: Eq + Hash, U>(
    numbers: &mut HashMap<K, usize>,
    list: &mut Vec<U>,
    key: K,
    make: impl FnOnce() -> Option<U>,
) -> Option<usize> {
    match numbers.entry(key) {
        Entry::Occupied(known) => Some(*known.get()),
        Entry::Vacant(new) => {
            list.push(make()?);
            Some(*new.insert(list.len() - 1))
        }
    }
}

impl SiteMap {
    pub fn read(graph: &Graph) -> Result<Self, StoreError> {
        let (site, report) = (SiteIndex::read(graph)?, graph.report());
        let (mut states, mut controls, mut forms) = (Vec::new(), Vec::new(), Vec::new());
        let (mut control_numbers, mut form_numbers) = (HashMap::new(), HashMap::new());
        for (state, (name, title)) in site.each_state(Parts::ALL).zip(names::of(&site)) {
            let state = &state?;
            let mut control = |one: &Control| {
                number(&mut control_numbers, &mut controls, one.id(), || MapControl::of(one, &site))
            };
            let form = |one: &Form| {
                number(&mut form_numbers, &mut forms, one.clone(), || Some(one.clone()))
            };
            let lists = state.collections.iter().map(|list| List {
                title: list.title.clone(),
                columns: list.columns.clone(),
                count: list.count,
            });
            let problem = state.error.clone().or(state.status.map(|code| format!("HTTP {code}")));
            states.push(MapState {
                id: state.id.clone(),
                kind: if problem.is_some() { Kind::Broken } else { Kind::of(state) },
                name,
                title,
                url: state.url.clone(),
                template: state.template.clone(),
                from: site.last_click(&state.id).and_then(|(parent, click)| {
                    Some((*site.positions.get(parent)?, control(click)?))
                }),
                controls: state.controls.iter().filter_map(control).collect(),
                forms: state.forms.iter().filter_map(form).collect(),
                headings: state.headings.iter().take(HEADINGS).cloned().collect(),
                lists: lists.collect(),
                problem,
            });
        }
        let (host, stopped) = (report.host.clone(), report.stopped.clone());
        let mut map = Self { host, complete: report.complete, stopped, states, controls, forms };
        map.mark_site_wide(site.states.iter().filter(|state| state.within.is_none()).count());
        Ok(map)
    }

    /// Marks a control as site-wide if two pages in five lead to its target, if it is in a landmark
    /// of several states, or if it signs out (that URL may name the page that it is on).
    fn mark_site_wide(&mut self, pages: usize) {
        let (mut entries, mut uses) = (vec![0; self.states.len()], vec![0; self.controls.len()]);
        for state in &self.states {
            let targets = state.controls.iter().filter_map(|&control| self.controls[control].to);
            HashSet::<_>::from_iter(targets).into_iter().for_each(|to| entries[to] += 1);
            state.controls.iter().for_each(|&control| uses[control] += 1);
        }
        let many = (pages * 2).div_ceil(5).max(4);
        for (link, uses) in self.controls.iter_mut().zip(uses) {
            let reach = link.to.map_or(uses, |to| entries[to]);
            link.site_wide = link.skipped == Some(Skip::SignOut)
                || reach >= many
                || (link.site_wide && reach >= 3);
        }
    }
}

impl Kind {
    fn of(state: &State) -> Self {
        match state.kind {
            StateKind::Dialog => Self::Dialog,
            _ if state.main_form().is_some() => Self::Form,
            StateKind::Page => Self::Page,
            _ => Self::Panel,
        }
    }
}

impl MapControl {
    fn of(control: &Control, site: &SiteIndex<'_>) -> Option<Self> {
        let to = site.opens(control).and_then(|state| site.positions.get(&state.id).copied());
        let outcome = &control.outcome;
        let kind = match (control.kind, outcome.skipped) {
            _ if to.is_some() => Kind::Link,
            (ControlKind::Download, _) | (_, Some(Skip::Download)) => Kind::Download,
            (ControlKind::Upload, _) => Kind::Upload,
            (_, Some(Skip::Destructive | Skip::SignOut | Skip::Write | Skip::Action)) => {
                Kind::Skipped
            }
            _ if !outcome.sends.is_empty() => Kind::Skipped,
            _ => return None,
        };
        let identity = [&control.role, &control.name].into_iter().chain(&control.context);
        let key = || format!("c{:016x}", digest(identity.chain(&control.href)));
        Some(Self {
            key: (kind != Kind::Link).then(key),
            kind,
            name: control.name.clone(),
            to,
            site_wide: control.navigation,
            hover: control.hover,
            gesture: control.gesture,
            context: control.context.first().cloned(),
            skipped: outcome.skipped.filter(|_| kind == Kind::Skipped),
            href: control.href.clone().filter(|_| kind == Kind::Download),
            accept: control.accept.clone(),
            sends: outcome.sends.clone(),
        })
    }
}
