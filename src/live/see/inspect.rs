//! Answering for each [`View`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::View;
use super::Viewer;
use super::view::Portion;
use crate::browser::{Cookie, text};
use crate::lexicon::fold;
use crate::live::page::Page;
use crate::live::tabs::BRIEFLY;
use crate::live::{LiveError, ok};
use crate::model::cut_to;
use crate::secrets::MASK;

/// The most characters that are shown of a stored value.
const LONGEST_STORED: usize = 500;

/// A view of a page.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Inspected {
    pub status: String,
    pub url: String,
    /// Facts about the whole: an element's, a request's, the vitals, or the frameworks, stores and routers.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub facts: serde_json::Map<String, Value>,
    /// What the view lists. A box is left, top, width and height in the viewport.
    #[serde(default)]
    pub items: Vec<Value>,
    /// What was left out, and how to get it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cut: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Whether a text holds the query, if there is one.
pub(super) fn holds(text: &str, query: Option<&String>) -> bool {
    query.is_none_or(|query| fold(text).contains(&fold(query)))
}

impl Viewer<'_> {
    /// Gives a view of the current tab, or searches `tabs`.
    pub async fn inspect(&self, view: View, tabs: &[&Page]) -> Result<Inspected, LiveError> {
        let list = |items: Vec<Value>| json!({ "items": items });
        // What the page displays is masked as its outline is. Other data is masked more strictly.
        let is_shown = matches!(
            view,
            View::Text { .. }
                | View::Search { .. }
                | View::Find { .. }
                | View::Tree { .. }
                | View::Changes { .. }
                | View::Ocr { .. }
        );
        let is_log = matches!(view, View::Network { .. } | View::Console { .. });
        let (mut found, portion) = match view {
            View::Text { query, portion } => {
                let mut texts = self.page.texts().await?;
                self.secrets.redactor.clean(&mut texts)?;
                texts.retain(|run| holds(&run.text, query.as_ref()));
                (json!({ "items": texts }), portion)
            }
            View::Search { query, portion } => (list(self.search(tabs, &query).await?), portion),
            View::Find { query } => (list(self.find(&query).await?), Portion::default()),
            View::Changes { portion } => (self.changes(portion).await?, portion),
            View::Why { target } => (self.why(&target).await?, Portion::default()),
            View::Canvas { query, portion } => (self.canvas(query.as_ref()).await?, portion),
            View::Ocr { target, rect, language, portion } => {
                (list(self.ocr(&target, rect.as_deref(), language.as_deref()).await?), portion)
            }
            View::Tree { portion } => (json!({ "items": self.tree().await? }), portion),
            View::Element { target, properties } => {
                (self.element(&target, properties).await?, Portion::default())
            }
            View::Network { request: Some(number), portion, .. } => {
                (self.exchange(number, portion).await?, portion)
            }
            View::Network { query, errors, portion, .. } => {
                (list(self.requests(query.as_ref(), errors)), portion)
            }
            View::Console { query, errors, portion } => {
                (list(self.messages(query.as_ref(), errors).await), portion)
            }
            View::Sources(asked) => return self.sources(asked).await,
            View::Code(asked) => return self.project_code(asked).await,
            View::Storage { query, portion } => {
                (list(self.storage(query.as_ref()).await?), portion)
            }
            View::Vitals => (self.page.tab.call("readVitals", &()).await?, Portion::default()),
            View::Framework { query, around, depth, portion } => {
                (self.frameworks(query, around, depth, portion).await?, portion)
            }
        };
        if !is_shown {
            self.mask_data(&mut found).await?;
        }
        let mut facts =
            if let Value::Object(facts) = found { facts } else { serde_json::Map::new() };
        let items = if let Some(Value::Array(items)) = facts.shift_remove("items") {
            items
        } else {
            Vec::new()
        };
        let room = portion.bytes().saturating_sub(Value::Object(facts.clone()).to_string().len());
        let (items, cut) = take_items(items, room, portion.from.unwrap_or(0), is_log);
        let (url, notes) = (self.masked_url(), self.notes.take());
        Ok(Inspected { status: ok(), url, facts, items, cut: cut.into_iter().collect(), notes })
    }

    async fn search(&self, tabs: &[&Page], query: &String) -> Result<Vec<Value>, LiveError> {
        let mut items = Vec::new();
        for page in tabs {
            let Ok(Ok(mut texts)) = timeout(BRIEFLY, page.texts()).await else {
                self.notes.push(format!("Tab {} was not searched.", page.number));
                continue;
            };
            self.secrets.redactor.clean(&mut texts)?;
            let found = texts.iter().filter(|run| holds(&run.text, Some(query)));
            let (tab, title) = (page.number, &page.now.title);
            items.extend(found.map(|run| json!({ "tab": tab, "title": title, "text": run.text })));
        }
        items.sort_by_key(|item| item["tab"].as_u64());
        Ok(items)
    }

    async fn storage(&self, query: Option<&String>) -> Result<Vec<Value>, LiveError> {
        let cookie = |cookie: Cookie| {
            let flags = [
                (cookie.http_only, "http_only"),
                (cookie.secure, "secure"),
                (cookie.expires < 0.0, "session"),
            ];
            let flags: Vec<_> =
                flags.into_iter().filter_map(|(set, name)| set.then_some(name)).collect();
            json!({ "area": "cookie", "name": cookie.name, "value": MASK, "scope": cookie.domain + &cookie.path, "flags": flags })
        };
        let mut items: Vec<_> = self.page.cookies().await?.into_iter().map(cookie).collect();
        let mut stored: Value = self.page.tab.call("readStorage", &()).await?;
        self.mask_data(&mut stored).await?;
        for area in ["local", "session"] {
            let pairs = stored[area].as_object().into_iter().flatten();
            items.extend(pairs.map(|(name, value)| json!({ "area": area, "name": name, "value": cut_to(text(value), LONGEST_STORED) })));
        }
        let databases: Vec<String> = self.page.tab.call("listDatabases", &()).await?;
        items.extend(databases.iter().map(|name| json!({ "area": "indexeddb", "name": name })));
        items.retain(|item| holds(text(&item["name"]), query));
        Ok(items)
    }
}

/// The items that fit in some bytes, and advice if there are more. A log gives its latest.
fn take_items(
    mut items: Vec<Value>,
    mut room: usize,
    from: usize,
    is_log: bool,
) -> (Vec<Value>, Option<String>) {
    if is_log {
        items.reverse();
    }
    items.drain(..from.min(items.len()));
    let fits = |item: &&Value| {
        room.checked_sub(item.to_string().len() + 1).map(|left| room = left).is_some()
    };
    let kept = items.iter().take_while(fits).count().max(items.len().min(1));
    let left = items.split_off(kept).len();
    if is_log {
        items.reverse();
    }
    let which = if is_log { "earlier" } else { "more" };
    (items, (left > 0).then(|| format!("{left} {which}; ask from {} to see them.", from + kept)))
}
