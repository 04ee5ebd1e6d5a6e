//! Reading pinchtab-webgraph's two JSON formats. Any key can be missing or null.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::entries::{Found, drop_logins};
use super::{Import, interaction, link};
use crate::model::{Address, Change, CrawlReport, SiteKey, StateKind};
use crate::store::Origin;
use crate::text_file::json::parse as typed;

/// The keys that tell the kinds of JSON apart.
#[derive(Deserialize)]
struct Head {
    #[serde(default)]
    meta: Value,
    states: Option<IgnoredAny>,
    triggers: Option<IgnoredAny>,
    nodes: Option<IgnoredAny>,
}

pub fn parse(text: &str) -> Result<Import, String> {
    if !text.trim_start().starts_with('{') {
        typed::<IgnoredAny>(text)?;
        return Err("it is not a JSON object".to_owned());
    }
    let mut head: Head = typed(text)?;
    drop_logins(&mut head.meta);
    let meta = head.meta.as_object().cloned().unwrap_or_default();
    let found = if head.states.or(head.triggers).is_some() {
        interaction::read(typed(text)?)
    } else if head.nodes.is_some() {
        link::read(typed(text)?, meta.get("start").and_then(Value::as_str))
    } else {
        Found::default()
    };
    let mut ids = HashSet::new();
    if let Some(twice) = found.states.iter().find(|state| !ids.insert(&state.id)) {
        return Err(format!("two states have the id {:?}", twice.id.0));
    }
    let report = report(&found, &meta);
    let Found { origin, root, states } = found;
    let mut seen = HashSet::new();
    let addresses = (states.iter().filter(|state| state.kind == StateKind::Page))
        .filter_map(|page| Some((Address::parse(&page.url)?, page.id.clone())))
        .filter(|(address, _)| seen.insert(address.clone()))
        .collect();
    let contents = Change { root, states, addresses, ..Change::default() };
    Ok(Import {
        report,
        origin: Some(Origin { meta, ..origin }),
        contents,
        statements: None,
        ignored: 0,
    })
}

fn report(found: &Found, meta: &Map<String, Value>) -> CrawlReport {
    let text = |key| meta.get(key).and_then(Value::as_str).map(str::to_owned);
    let root = found.states.iter().find(|state| Some(&state.id) == found.root.as_ref());
    let start = text("start").or(root.map(|root| root.url.clone())).unwrap_or_default();
    let host = text("host").or(SiteKey::parse(&start).map(|site| site.to_string()));
    CrawlReport {
        start,
        host: host.unwrap_or_default(),
        complete: meta.get("complete").and_then(Value::as_bool).unwrap_or(false),
        stopped: text("stopped").unwrap_or_default(),
        max_depth: meta.get("max_depth").and_then(Value::as_u64).unwrap_or(0) as usize,
        ..CrawlReport::default()
    }
}
