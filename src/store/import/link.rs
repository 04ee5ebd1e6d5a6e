//! pinchtab-webgraph's link graph. A node that was never clicked becomes a control of its page.

use std::collections::HashMap;

use serde::Deserialize;

use super::entries::{Found, entries};
use crate::model::{Address, Control, ControlKind, Skip, State, StateId, StateKind, Target};
use crate::store::{GraphKind, Origin};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct File {
    #[serde(deserialize_with = "entries")]
    nodes: Vec<Node>,
    #[serde(deserialize_with = "entries")]
    edges: Vec<Edge>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node {
    id: StateId,
    url: String,
    title: String,
    #[serde(rename = "type")]
    kind: String,
    error: Option<serde_json::Value>,
    reason: String,
    dl_href: Option<String>,
    selector: String,
    accept: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Edge {
    source: StateId,
    target: StateId,
    label: String,
    kind: String,
}

impl Node {
    /// The control's kind and skip reason, if the node is a control that was not clicked.
    fn unclicked(&self) -> Option<(ControlKind, Skip)> {
        match (self.kind.as_str(), self.reason.as_str()) {
            ("download", _) => Some((ControlKind::Download, Skip::Download)),
            ("upload", _) => Some((ControlKind::Upload, Skip::Upload)),
            ("skipped", "destructive") => Some((ControlKind::Button, Skip::Destructive)),
            ("skipped", _) => Some((ControlKind::Button, Skip::Write)),
            _ => None,
        }
    }

    fn state(&self) -> State {
        let page = self.id.0.split_once("#state:").map(|(page, _)| StateId(page.to_owned()));
        State {
            id: self.id.clone(),
            kind: if self.kind == "state" { StateKind::Panel } else { StateKind::Page },
            url: self.url.clone(),
            label: self.title.clone(),
            title: self.title.clone(),
            within: page,
            error: self
                .error
                .as_ref()
                .map(|why| why.as_str().unwrap_or("it failed to load").into()),
            ..State::default()
        }
    }

    /// The control that leads to this node.
    fn control(&self, edge: &Edge) -> Control {
        let name = if edge.label.is_empty() { &self.title } else { &edge.label };
        let mut control = Control { name: name.clone(), ..Control::default() };
        if let Some((kind, reason)) = self.unclicked() {
            (control.kind, control.outcome.skipped) = (kind, Some(reason));
            (control.href, control.accept) = (self.dl_href.clone(), self.accept.clone());
            control.locator.css = self.selector.clone();
        } else {
            control.outcome.target = Some(Target::State(self.id.clone()));
            if edge.kind != "action" {
                (control.kind, control.href) = (ControlKind::Link, Some(self.url.clone()));
            }
        }
        control
    }
}

pub fn read(file: File, start: Option<&str>) -> Found {
    let nodes: HashMap<_, _> = file.nodes.iter().map(|node| (&node.id, node)).collect();
    let mut controls = HashMap::<&StateId, Vec<Control>>::new();
    for edge in &file.edges {
        let control = nodes.get(&edge.target).map(|node| node.control(edge));
        controls.entry(&edge.source).or_default().extend(control);
    }
    let states: Vec<_> = (file.nodes.iter().filter(|node| node.unclicked().is_none()))
        .map(|node| State {
            controls: controls.remove(&node.id).unwrap_or_default(),
            ..node.state()
        })
        .collect();
    let start = start.and_then(Address::parse);
    let root = states.iter().find(|state| start.is_some() && Address::parse(&state.url) == start);
    let origin = Origin {
        kind: GraphKind::Link,
        states: file.nodes.len(),
        edges: file.edges.len(),
        ..Origin::default()
    };
    let root = root.or(states.first()).map(|state| state.id.clone());
    Found { origin, root, states }
}
