//! Reading the original's two JSON formats. Any key can be missing or null.

use std::collections::HashSet;

use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use url::Url;

use super::{Import, Origin, interaction, link};
use crate::model::{Address, Change, CrawlReport, SiteKey, State, StateId, StateKind};
use crate::text_file::json::parse as typed;

/// What a file's lists hold, as model types.
#[derive(Default)]
pub struct Found {
    pub origin: Origin,
    pub root: Option<StateId>,
    pub states: Vec<State>,
}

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

/// Reads a list in which a null is the same as a missing key. It takes an entry at a time, since a
/// whole file as a `Value` is twenty times its size.
pub fn entries<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    list: D,
) -> Result<Vec<T>, D::Error> {
    struct Entry<T>(T);
    impl<'de, T: DeserializeOwned> Deserialize<'de> for Entry<T> {
        fn deserialize<D: Deserializer<'de>>(entry: D) -> Result<Self, D::Error> {
            let mut json = Value::deserialize(entry)?;
            drop_nulls(&mut json);
            drop_logins(&mut json);
            serde_json::from_value(json).map(Self).map_err(Error::custom)
        }
    }
    let entries = Option::<Vec<Entry<T>>>::deserialize(list)?;
    Ok(entries.into_iter().flatten().map(|entry| entry.0).collect())
}

fn drop_nulls(json: &mut Value) {
    match json {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(values) => values.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The original keeps the username and password of a start URL in every URL that follows from it.
/// What a page says stays as it is.
fn drop_logins(json: &mut Value) {
    const SAID: [&str; 5] = ["collections", "form", "label", "text", "title"];
    match json {
        Value::Object(map) => map
            .iter_mut()
            .filter(|(key, _)| !SAID.contains(&key.as_str()))
            .for_each(|(_, value)| drop_logins(value)),
        Value::Array(values) => values.iter_mut().for_each(drop_logins),
        Value::String(text) if text.starts_with("http") && text.contains('@') => {
            if let Some(mut url) = Url::parse(text).ok().filter(|url| url.authority().contains('@'))
            {
                let _ = (url.set_username(""), url.set_password(None)); // It has a host.
                *text = url.into();
            }
        }
        _ => {}
    }
}
