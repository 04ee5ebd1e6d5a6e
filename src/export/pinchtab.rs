//! pinchtab-webgraph's two JSON formats. They hold less than the store: no text, context or
//! outcomes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::site::SiteIndex;
use super::spool::{Member, Spool, write_object};
use crate::model::{Address, Collection, Control, ControlKind, Item, Skip, State};
use crate::query::{FormView, graph_summary};
use crate::store::{Graph, Parts, StoreError};

/// The most controls that pinchtab-webgraph lists for a state.
const MAX_CONTROLS: usize = 150;

impl SiteIndex<'_> {
    fn trigger(&self, state: &State, control: &Control) -> Option<Value> {
        let download = control.kind == ControlKind::Download;
        let opens = self.opens(control).filter(|opens| opens.id != state.id && !download);
        let form = opens.and_then(State::main_form).map(FormView::whole);
        let step = |control: &Control| json!({"label": control.name, "selector": selector(control), "href": control.href});
        (download || form.is_some()).then(|| {
            json!({
                "label": control.name,
                "state": state.id,
                "path": self.route(&state.id).into_iter().map(step).collect::<Vec<_>>(),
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

/// The graph as pinchtab-webgraph's `crawl` writes it. A control that many states share is a
/// trigger on the nearest.
pub fn write_interaction_graph(
    graph: &Graph,
    with_controls: bool,
    out: &mut dyn Write,
) -> Result<io::Result<()>, StoreError> {
    let site = SiteIndex::read(graph)?;
    let item = |item: &Item| json!({"t": item.text, "cells": item.cells, "level": item.level});
    let collection = |one: &Collection| json!({"kind": one.kind, "count": one.count, "items": one.items.iter().map(item).collect::<Vec<_>>()});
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
            "depth": site.depth(&state.id).or_else(declared),
            "controls": state.controls.iter().take(MAX_CONTROLS).map(control).collect::<Vec<_>>(),
            "collections": state.collections.iter().map(collection).collect::<Vec<_>>(),
        })
    };
    let edge = |state: &State, control: &Control| {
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
    let [mut states, mut edges, mut triggers] = [(); 3].map(|()| Spool::new());
    let mut seen = HashSet::new();
    for found in site.each_state(Parts::ALL) {
        let found = found?;
        let mut entry = state(&found);
        if !with_controls && let Some(entry) = entry.as_object_mut() {
            entry.shift_remove("controls");
        }
        states.push(&entry);
        for control in &found.controls {
            if control.outcome.target.is_some() {
                edges.push(&edge(&found, control));
            }
            if let Some(trigger) = site.trigger(&found, control)
                && seen.insert(control.id())
            {
                triggers.push(&trigger);
            }
        }
    }
    let index: BTreeMap<_, _> =
        site.addresses.iter().map(|(address, id)| (format!("u::{address}"), id)).collect();
    let counts = [("states", states.count), ("edges", edges.count), ("triggers", triggers.count)];
    let members = [
        ("meta", Member::Value(meta(graph, &counts).into())),
        ("states", Member::List(states)),
        ("state_index", Member::Value(json!(index))),
        ("edges", Member::List(edges)),
        ("triggers", Member::List(triggers)),
    ];
    Ok(write_object(members, out))
}

/// The graph as pinchtab-webgraph's `linkcrawl` writes it.
pub fn write_link_graph(graph: &Graph, out: &mut dyn Write) -> Result<io::Result<()>, StoreError> {
    let site = SiteIndex::read(graph)?;
    let (mut ids, mut taken) = (HashMap::new(), HashSet::new());
    let (mut nodes, mut edges, mut kinds) = (Spool::new(), Spool::new(), HashMap::new());
    let mut add_node = |node: Value| {
        *kinds.entry(node["type"].clone()).or_default() += 1;
        nodes.push(&node);
    };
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
        add_node(node);
        ids.insert(&state.id, id);
    }
    for state in site.each_state(Parts::CONTROLS) {
        let state = state?;
        let source = &ids[&state.id];
        for control in &state.controls {
            let kind = if control.kind == ControlKind::Link { "link" } else { "action" };
            let mut edge = json!({"source": source, "label": control.name, "kind": kind});
            if let Some(opens) = site.opens(control) {
                edge["target"] = json!(ids[&opens.id]);
            } else if let Some(node) = unclicked(source, control) {
                (edge["target"], edge["skipped"]) = (node["id"].clone(), json!(true));
                if taken.insert(node["id"].to_string()) {
                    add_node(node);
                }
            } else {
                continue;
            }
            edges.push(&edge);
        }
    }
    let count = |kind: &str| kinds.get(&json!(kind)).copied().unwrap_or(0);
    let counts = [
        ("pages", count("page")),
        ("states", count("state")),
        ("skipped", count("skipped")),
        ("uploads", count("upload")),
        ("downloads", count("download")),
        ("edges", edges.count),
    ];
    let mut meta = meta(graph, &counts);
    meta.entry("elapsed_sec").or_insert(graph.report().seconds.into());
    let (nodes, edges) = (Member::List(nodes), Member::List(edges));
    Ok(write_object(
        [("nodes", nodes), ("edges", edges), ("meta", Member::Value(meta.into()))],
        out,
    ))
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
