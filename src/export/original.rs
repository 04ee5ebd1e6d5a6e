//! The original's two JSON formats. They hold less than the store: no text, context or outcomes.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::site::Site;
use crate::model::{Address, Collection, Control, ControlKind, Item, Skip, State, Step};
use crate::query::{FormView, graph_summary};
use crate::store::{Graph, StoreError};

/// The most controls that the original lists for a state.
const MAX_CONTROLS: usize = 150;

impl Site {
    fn trigger(&self, state: &State, control: &Control) -> Option<Value> {
        let download = control.kind == ControlKind::Download;
        let opens = self.opens(control).filter(|opens| opens.id != state.id && !download);
        let form = opens.and_then(State::main_form).map(FormView::of);
        let step = |Step { control, .. }: &Step| json!({"label": control.name, "selector": selector(control), "href": control.href});
        let path: Vec<_> = self.routes.get(&state.id).into_iter().flatten().map(step).collect();
        (download || form.is_some()).then(|| {
            json!({
                "label": control.name,
                "state": state.id,
                "path": path,
                "kind": if download { "download" } else { "form" },
                "selector": selector(control),
                "form": form,
                "opensAt": opens.map(|opens| &opens.url).filter(|&url| *url != state.url),
                "href": control.href.as_ref().filter(|_| download),
                "accept": control.accept,
            })
        })
    }
}

fn selector(control: &Control) -> Option<&str> {
    Some(control.locator.css.as_str()).filter(|css| !css.is_empty())
}

/// The graph's own `meta`, with the counts of this file.
fn meta(graph: &Graph, counts: &[(&str, usize)]) -> Map<String, Value> {
    let mut meta = graph_summary(graph).meta;
    meta.extend(counts.iter().map(|&(key, count)| (key.to_owned(), count.into())));
    meta
}

/// The graph as the original's `crawl` writes it. A control that many states share is a trigger on
/// the nearest.
pub fn interaction_graph(graph: &Graph) -> Result<Value, StoreError> {
    let site = Site::read(graph)?;
    let item = |item: &Item| json!({"t": item.text, "cells": item.cells, "level": item.level});
    let collection = |one: &Collection| json!({"kind": one.kind, "count": one.count, "items": Vec::from_iter(one.items.iter().map(item))});
    let control = |one: &Control| {
        json!({
            "text": one.name, "role": one.role, "tag": one.tag, "href": one.href,
            "nav": one.navigation, "selector": selector(one),
        })
    };
    let state = |state: &State| {
        let declared = || graph.origin()?.depths.get(&state.id).copied();
        json!({
            "id": state.id,
            "url": state.url,
            "label": state.label,
            "title": state.title,
            "depth": site.routes.get(&state.id).map(Vec::len).or_else(declared),
            "controls": Vec::from_iter(state.controls.iter().take(MAX_CONTROLS).map(control)),
            "collections": Vec::from_iter(state.collections.iter().map(collection)),
        })
    };
    let states: Vec<_> = site.states.iter().map(state).collect();
    let edge = |(state, control): (&State, &Control)| {
        let kind = match control.kind {
            _ if control.outcome.skipped == Some(Skip::External) => "external",
            ControlKind::Link => "link",
            ControlKind::Tab => "tab",
            ControlKind::Menu => "menu",
            ControlKind::Frame => "iframe",
            _ => "click",
        };
        let to = site.opens(control).map(|opens| &opens.id);
        json!({"from": state.id, "to": to, "label": control.name, "selector": selector(control), "kind": kind})
    };
    let edges: Vec<_> =
        site.controls().filter(|(_, one)| one.outcome.target.is_some()).map(edge).collect();
    let mut seen = HashSet::new();
    let distinct = site.controls().filter(|&(_, control)| seen.insert(control));
    let triggers: Vec<_> =
        distinct.filter_map(|(state, control)| site.trigger(state, control)).collect();
    let index: std::collections::BTreeMap<_, _> =
        site.addresses.iter().map(|(address, id)| (format!("u::{address}"), id)).collect();
    let meta = meta(
        graph,
        &[("states", states.len()), ("edges", edges.len()), ("triggers", triggers.len())],
    );
    Ok(
        json!({"meta": meta, "states": states, "state_index": index, "edges": edges, "triggers": triggers}),
    )
}

/// The graph as the original's `linkcrawl` writes it.
pub fn link_graph(graph: &Graph) -> Result<Value, StoreError> {
    let site = Site::read(graph)?;
    let (mut ids, mut taken) = (HashMap::new(), HashSet::new());
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    for state in &site.states {
        let address =
            Address::parse(&state.url).map_or(state.url.clone(), |address| address.to_string());
        let is_page = state.within.is_none() && taken.insert(address.clone());
        let id = if is_page { address } else { format!("{address}#state:{}", state.id) };
        let kind = if is_page { "page" } else { "state" };
        let mut node = json!({"id": id, "url": state.url, "title": state.name(), "type": kind});
        if let Some(error) = &state.error {
            node["error"] = json!(error);
        }
        nodes.push(node);
        ids.insert(&state.id, id);
    }
    for (state, control) in site.controls() {
        let source = &ids[&state.id];
        let kind = if control.kind == ControlKind::Link { "link" } else { "action" };
        let mut edge = json!({"source": source, "label": control.name, "kind": kind});
        if let Some(opens) = site.opens(control) {
            edge["target"] = json!(ids[&opens.id]);
        } else if let Some(node) = unclicked(source, control) {
            (edge["target"], edge["skipped"]) = (node["id"].clone(), json!(true));
            nodes.extend(taken.insert(node["id"].to_string()).then_some(node));
        } else {
            continue;
        }
        edges.push(edge);
    }
    let count = |kind: &str| nodes.iter().filter(|node| node["type"] == kind).count();
    let counts = [
        ("pages", count("page")),
        ("states", count("state")),
        ("skipped", count("skipped")),
        ("uploads", count("upload")),
        ("downloads", count("download")),
        ("edges", edges.len()),
    ];
    let mut meta = meta(graph, &counts);
    meta.entry("elapsed_sec").or_insert(graph.report().seconds.into());
    Ok(json!({"nodes": nodes, "edges": edges, "meta": meta}))
}

/// The node of a control that a crawl never clicks.
fn unclicked(source: &str, control: &Control) -> Option<Value> {
    let mut node = match (control.kind, control.outcome.skipped) {
        (ControlKind::Download, _) => json!({
            "type": "download", "reason": "download", "dlHref": control.href,
            "dlKind": if control.href.is_some() { "direct" } else { "js" }, "selector": selector(control),
        }),
        (ControlKind::Upload, _) => {
            json!({"type": "upload", "reason": "upload", "accept": control.accept})
        }
        (_, Some(Skip::Destructive | Skip::SignOut)) => {
            json!({"type": "skipped", "reason": "destructive"})
        }
        (_, Some(Skip::Write | Skip::Submit | Skip::Action)) => {
            json!({"type": "skipped", "reason": "write"})
        }
        _ => return None,
    };
    node["id"] = json!(format!("{source}##{}:{}", node["type"].as_str()?, control.id()));
    (node["url"], node["title"]) = (json!(""), json!(control.name));
    Some(node)
}
