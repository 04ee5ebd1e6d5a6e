//! The part of an origin's IndexedDB that belongs to a login, in the form of Playwright's files.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::credentials::{
    empty_queues, is_credential, looks_like_token, may_be_queue, renew, strings,
};
use crate::lexicon::pattern;

/// An object store with more credentials than this holds records of the app, such as API tokens.
const MOST_CREDENTIALS: usize = 20;

/// The names under which apps keep who is signed in.
static IDENTITY: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)user|account|profile|identity|tenant|(^|/)me($|/)"));

/// The paths of the fields that describe a write.
static WRITE_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)/(action|body|command|mutation|op|operation)$"));

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Database {
    name: String,
    version: u64,
    stores: Vec<ObjectStore>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ObjectStore {
    name: String,
    #[serde(default)]
    auto_increment: bool,
    #[serde(flatten)]
    key_path: KeyPath,
    #[serde(default)]
    indexes: Vec<Index>,
    #[serde(default)]
    records: Vec<Record>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Index {
    name: String,
    #[serde(flatten)]
    key_path: KeyPath,
    #[serde(default)]
    unique: bool,
    #[serde(default)]
    multi_entry: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct KeyPath {
    #[serde(rename = "keyPath", skip_serializing_if = "Option::is_none")]
    single: Option<String>,
    #[serde(rename = "keyPathArray", skip_serializing_if = "Option::is_none")]
    compound: Option<Vec<String>>,
}

/// A key and a value, each either as plain JSON or as `js/databases.js` encodes it. A store with a
/// key path has no keys.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    #[serde(default, skip_serializing_if = "Value::is_null")]
    key: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    key_encoded: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    value: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    value_encoded: Value,
}

/// A field of a plain or an encoded object.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let pair = object["o"].as_array().into_iter().flatten().find(|pair| pair["k"] == name);
    pair.map_or(&object[name], |pair| &pair["v"])
}

/// An encoded value in plain JSON, as far as it is made of objects and arrays.
fn plain(encoded: &Value) -> Value {
    match (encoded["o"].as_array(), encoded["a"].as_array()) {
        (Some(pairs), _) => {
            let name = |pair: &Value| pair["k"].as_str().unwrap_or_default().to_owned();
            pairs.iter().map(|pair| (name(pair), plain(&pair["v"]))).collect()
        }
        (_, Some(items)) => items.iter().map(plain).collect(),
        _ => encoded.clone(),
    }
}

impl Record {
    fn content(&self) -> &Value {
        if self.value.is_null() { &self.value_encoded } else { &self.value }
    }

    fn content_mut(&mut self) -> &mut Value {
        if self.value.is_null() { &mut self.value_encoded } else { &mut self.value }
    }

    /// The record's key as text.
    fn name(&self, key_path: &KeyPath) -> String {
        let paths = key_path.single.iter().chain(key_path.compound.iter().flatten());
        let inline = paths.map(|path| path.split('.').fold(self.content(), field));
        let parts = inline.chain([&self.key, &self.key_encoded]).filter(|part| !part.is_null());
        parts.map(|part| plain(part).to_string().replace('"', "")).collect::<Vec<_>>().join("/")
    }

    fn is_write(&self, path: &str) -> bool {
        let is_method = |text: &str| {
            ["POST", "PUT", "PATCH", "DELETE"].iter().any(|it| text.eq_ignore_ascii_case(it))
        };
        let texts = strings("", self.content());
        may_be_queue(path)
            || texts.iter().any(|(at, text)| WRITE_FIELD.is_match(at) || is_method(text))
    }

    fn holds_credential(&self, path: &str) -> bool {
        let content = self.content();
        // The items of a list may be writes, each with the token to send it with.
        let is_list = plain(content).is_array();
        is_credential(path)
            || content.as_str().is_some_and(looks_like_token)
            || (!is_list && strings("", content).iter().any(|(at, _)| is_credential(at)))
    }
}

impl ObjectStore {
    /// Drops every record but credentials and those that say who is signed in. Returns whether a
    /// credential is left.
    fn keep_login(&mut self, database: &str) -> bool {
        let is_named = is_credential(&self.name) || IDENTITY.is_match(&self.name);
        let (mut kept, mut credentials) = (Vec::new(), 0);
        for mut record in std::mem::take(&mut self.records) {
            let name = record.name(&self.key_path);
            let path = format!("{}/{name}", self.name);
            empty_queues("", record.content_mut(), may_be_queue);
            // A queue numbers its items, whatever it is called.
            let is_numbered = self.auto_increment || name.parse::<f64>().is_ok();
            if record.is_write(&path) || (is_numbered && !is_named) {
                continue;
            }
            let is_credential = record.holds_credential(&format!("{database}/{path}"));
            if is_credential || IDENTITY.is_match(&path) {
                credentials += usize::from(is_credential);
                kept.push(record);
            }
        }
        if kept.len() <= MOST_CREDENTIALS {
            self.records = kept;
        }
        credentials > 0 && !self.records.is_empty()
    }

    fn renew(&mut self, database: &str, new: &Self) {
        let same_length = self.records.len() == new.records.len();
        for (at, record) in self.records.iter_mut().enumerate() {
            let name = record.name(&self.key_path);
            let same_key = new.records.iter().find(|other| other.name(&new.key_path) == name);
            let same_place = if same_length { new.records.get(at) } else { None };
            let Some(partner) = same_key.or(same_place) else { continue };
            let path = format!("{database}/{}/{name}", self.name);
            // An imported record may be plain where the page's is encoded.
            let new = partner.content();
            let new = if record.value.is_null() { new.clone() } else { plain(new) };
            renew(&path, record.content_mut(), &new);
        }
    }
}

impl Database {
    /// Drops the records that are no part of a login. Returns whether a credential is left.
    pub(super) fn keep_login(&mut self) -> bool {
        let mut has_credential = false;
        for store in &mut self.stores {
            has_credential |= store.keep_login(&self.name);
        }
        has_credential
    }

    /// Replaces its credentials by those of the same database among `newer`.
    pub(super) fn renew(&mut self, newer: &[Self]) {
        let Some(new) = newer.iter().find(|new| new.name == self.name) else { return };
        for store in &mut self.stores {
            if let Some(new) = new.stores.iter().find(|new| new.name == store.name) {
                store.renew(&self.name, new);
            }
        }
    }

    /// Each string in its records, with its path.
    pub(super) fn strings(&self) -> Vec<(String, String)> {
        let mut all = Vec::new();
        for store in &self.stores {
            for record in &store.records {
                all.extend(strings(&record.name(&store.key_path), record.content()));
            }
        }
        all
    }

    /// How many records it has.
    pub fn record_count(&self) -> usize {
        self.stores.iter().map(|store| store.records.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn database(stores: Value) -> Database {
        serde_json::from_value(json!({"name": "app", "version": 3, "stores": stores})).unwrap()
    }

    #[test]
    fn only_a_login_is_kept_and_no_queue_under_any_name() {
        let mut app = database(json!([
            {"name": "kv", "records": [
                {"key": "token", "value": "keep-1"},
                {"key": "user", "value": {"name": "keep-2"}},
                {"key": "root", "value": json!({"jwt": "keep-3", "outbox": ["drop"]}).to_string()},
                {"key": "later", "value": [{"token": "drop"}]},
                {"key": "next", "value": {"method": "POST", "token": "drop"}},
                {"key": "cursor", "value": "drop"},
            ]},
            {"name": "out", "autoIncrement": true, "records": [{"key": 1, "value": {"token": "drop"}}]},
            {"name": "auth_queue", "keyPath": "id", "records": [{"value": {"id": "drop"}}]},
            {"name": "state", "keyPath": "id", "records": [
                {"valueEncoded": {"o": [{"k": "id", "v": "x"}, {"k": "accessToken", "v": "keep-4"},
                    {"k": "pending", "v": {"a": ["drop"], "id": 2}}], "id": 1}},
            ]},
        ]));
        assert!(app.keep_login());
        let text = serde_json::to_string(&app).unwrap();
        assert_eq!((text.matches("keep").count(), text.matches("drop").count()), (4, 0), "{text}");
        assert_eq!(app.stores.len(), 4, "the app still finds its stores");

        let mut cache = database(json!([{"name": "users", "records": [{"key": "a", "value": 1}]}]));
        assert!(!cache.keep_login());
    }

    #[test]
    fn an_imported_record_takes_the_token_of_one_that_the_page_encoded() {
        let store = |record| json!([{"name": "kv", "keyPath": "id", "records": [record]}]);
        let mut old = database(store(json!({"value": {"id": "me", "token": "a", "tab": "x"}})));
        let pairs =
            [("id", "me"), ("token", "b"), ("tab", "y")].map(|(k, v)| json!({"k": k, "v": v}));
        old.renew(&[database(store(json!({"valueEncoded": {"o": pairs, "id": 1}})))]);
        assert_eq!(old.stores[0].records[0].value, json!({"id": "me", "token": "b", "tab": "x"}));
    }
}
