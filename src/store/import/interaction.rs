//! pinchtab-webgraph's interaction graph. A trigger becomes a control that leads to a state with
//! its form.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::entries::{Found, entries};
use crate::model::{
    Address, Collection, Control, ControlKind, Field, Form, Item, Locator, Skip, State, StateId,
    StateKind, Target,
};
use crate::store::{GraphKind, Origin};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct File {
    #[serde(deserialize_with = "entries")]
    states: Vec<FileState>,
    #[serde(deserialize_with = "entries")]
    edges: Vec<Edge>,
    #[serde(deserialize_with = "entries")]
    triggers: Vec<Trigger>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileState {
    id: StateId,
    url: String,
    label: String,
    title: String,
    depth: Option<usize>,
    controls: Vec<FileControl>,
    collections: Vec<FileCollection>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileControl {
    text: String,
    role: String,
    tag: String,
    href: Option<String>,
    nav: bool,
    selector: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileCollection {
    kind: String,
    count: Option<usize>,
    items: Vec<FileItem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileItem {
    t: String,
    cells: Vec<String>,
    level: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Edge {
    from: StateId,
    to: Option<StateId>,
    label: String,
    selector: String,
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Trigger {
    label: String,
    state: StateId,
    kind: String,
    selector: String,
    form: Option<FileForm>,
    opens_at: Option<String>,
    href: Option<String>,
    accept: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FileForm {
    title: String,
    is_dialog: bool,
    fields: Vec<FileField>,
    submit_buttons: Vec<String>,
    submit_selector: Option<String>,
}

#[derive(Deserialize)]
struct FileField {
    #[serde(default, rename = "type")]
    input: String,
    #[serde(flatten)]
    field: Field,
}

/// The states so far, and where to find them.
#[derive(Default)]
struct States {
    all: Vec<State>,
    by_id: HashMap<StateId, usize>,
    by_address: HashMap<Address, usize>,
}

pub fn read(file: File) -> Found {
    let entered: HashSet<_> = file.edges.iter().filter_map(|edge| edge.to.as_ref()).collect();
    let orphans = file.states.iter().filter(|state| !entered.contains(&state.id));
    let origin = Origin {
        kind: GraphKind::Interaction,
        states: file.states.len(),
        edges: file.edges.len(),
        triggers: file.triggers.len(),
        depths: orphans.filter_map(|state| Some((state.id.clone(), state.depth?))).collect(),
        ..Origin::default()
    };
    let root = file.states.iter().find(|state| state.depth == Some(0)).or(file.states.first());
    let root = root.map(|state| state.id.clone());
    let mut states = States::default();
    file.states.into_iter().for_each(|found| states.push(state(found)));
    file.edges.into_iter().for_each(|edge| states.add_edge(edge));
    file.triggers.into_iter().for_each(|trigger| states.add_trigger(trigger));
    Found { origin, root, states: states.all }
}

impl States {
    fn push(&mut self, state: State) {
        self.by_id.insert(state.id.clone(), self.all.len());
        if let Some(address) = Address::parse(&state.url) {
            self.by_address.entry(address).or_insert(self.all.len());
        }
        self.all.push(state);
    }

    /// The control that an edge or a trigger means, which is added if the state does not list it. A
    /// control of that name that leads elsewhere than `target` is a different one.
    fn control(
        &mut self,
        at: usize,
        name: String,
        css: String,
        target: Option<Target>,
    ) -> &mut Control {
        let controls = &mut self.all[at].controls;
        let same = |control: &Control| {
            control.name == name
                && (css.is_empty() || control.locator.css == css)
                && (control.outcome.target.is_none() || control.outcome.target == target)
                && control.kind != ControlKind::Download
        };
        let position = controls.iter().position(same).unwrap_or_else(|| {
            controls.push(Control {
                name,
                locator: Locator { test_id: None, css },
                ..Control::default()
            });
            controls.len() - 1
        });
        controls[position].outcome.target = target;
        &mut controls[position]
    }

    fn add_edge(&mut self, edge: Edge) {
        let Some(&from) = self.by_id.get(&edge.from) else { return };
        let to = edge.to.and_then(|id| self.by_id.get(&id)).map(|&to| &self.all[to]);
        let (target, url) = to.map(|to| (Target::State(to.id.clone()), to.url.clone())).unzip();
        let control = self.control(from, edge.label, edge.selector, target);
        control.kind = match edge.kind.as_str() {
            "link" | "external" => ControlKind::Link,
            "tab" => ControlKind::Tab,
            "menu" => ControlKind::Menu,
            "iframe" => ControlKind::Frame,
            _ => ControlKind::Button,
        };
        if matches!(control.kind, ControlKind::Link | ControlKind::Frame) {
            control.href = control.href.take().or(url);
        }
    }

    fn add_trigger(&mut self, trigger: Trigger) {
        let Some(&at) = self.by_id.get(&trigger.state) else { return };
        let opens_at = trigger.opens_at.as_deref();
        let opened =
            trigger.form.map(|found| self.form_state(at, &trigger.label, opens_at, form(found)));
        let control = self.control(at, trigger.label, trigger.selector, opened.map(Target::State));
        control.href = trigger.href.or(trigger.opens_at).or(control.href.take());
        control.accept = trigger.accept;
        match trigger.kind.as_str() {
            "download" => {
                (control.kind, control.outcome.skipped) =
                    (ControlKind::Download, Some(Skip::Download));
            }
            "upload" => {
                (control.kind, control.outcome.skipped) = (ControlKind::Upload, Some(Skip::Upload))
            }
            _ => {}
        }
    }

    /// The state that shows a trigger's form: the page at its URL if that is known, else a new one.
    fn form_state(
        &mut self,
        at: usize,
        label: &str,
        opens_at: Option<&str>,
        form: Form,
    ) -> StateId {
        let page = opens_at.and_then(Address::parse).and_then(|url| self.by_address.get(&url));
        if let Some(page) = page.filter(|&&page| page != at).map(|&page| &mut self.all[page]) {
            if page.forms.is_empty() {
                page.forms.push(form.clone());
            }
            if page.forms[0] == form {
                return page.id.clone();
            }
        }
        let host = &self.all[at];
        let id = StateId::of([&host.id.0, label, &self.all.len().to_string()]);
        self.push(State {
            id: id.clone(),
            kind: if opens_at.is_some() { StateKind::Page } else { StateKind::Dialog },
            url: opens_at.unwrap_or(&host.url).to_owned(),
            label: label.to_owned(),
            within: opens_at.is_none().then(|| host.id.clone()),
            forms: vec![form],
            ..State::default()
        });
        id
    }
}

fn state(found: FileState) -> State {
    let control = |found: FileControl| Control {
        kind: if found.href.is_some() { ControlKind::Link } else { ControlKind::Button },
        role: found.role,
        tag: found.tag,
        name: found.text,
        navigation: found.nav,
        href: found.href,
        locator: Locator { test_id: None, css: found.selector },
        ..Control::default()
    };
    let item = |found: FileItem| Item {
        text: found.t,
        cells: found.cells,
        level: found.level,
        links: Vec::new(),
    };
    let collection = |found: FileCollection| Collection {
        kind: found.kind,
        count: found.count.unwrap_or(found.items.len()),
        items: found.items.into_iter().map(item).collect(),
        ..Collection::default()
    };
    State {
        id: found.id,
        url: found.url,
        label: found.label,
        title: found.title,
        controls: found.controls.into_iter().map(control).collect(),
        collections: found.collections.into_iter().map(collection).collect(),
        ..State::default()
    }
}

fn form(found: FileForm) -> Form {
    let field = |found: FileField| Field { kind: found.input, ..found.field };
    Form {
        title: found.title,
        is_dialog: found.is_dialog,
        fields: found.fields.into_iter().map(field).collect(),
        submit_buttons: found.submit_buttons,
        submit_selector: found.submit_selector,
        ..Form::default()
    }
}
