//! The frameworks that drew a page, and the key values of its stores. The reading itself is done by
//! the scripts in `page/js/live/frameworks`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::Viewer;
use super::view::Portion;
use crate::live::LiveError;
use crate::live::error::gone;
use crate::live::tabs::BRIEFLY;
use crate::secrets::names_credential;

/// How deep props and state are read.
const USUAL_DEPTH: u8 = 2;
const DEEPEST: u8 = 6;

/// The most key values that a look gives.
const MOST_KEY_VALUES: usize = 6;

/// What `readFrameworks` reports. The fields that only lead to notes are not passed on.
#[derive(Serialize, Deserialize)]
struct Survey {
    frameworks: Vec<Framework>,
    stores: Vec<Value>,
    routers: Vec<Value>,
    items: Vec<Value>,
    /// The frameworks and libraries whose data did not have the expected shape.
    #[serde(skip_serializing)]
    failed: Vec<String>,
    /// Whether the page has more components than are walked.
    #[serde(skip_serializing)]
    is_cut: bool,
    #[serde(skip_serializing)]
    stores_left_out: usize,
}

#[derive(Serialize, Deserialize)]
struct Framework {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    /// Absent for a framework that has only one kind of build.
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<Build>,
    /// How many components do not expose their state.
    #[serde(default, skip_serializing)]
    unread_components: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Build {
    Development,
    Production,
}

impl Framework {
    /// What this build does not expose.
    fn note(&self) -> Option<String> {
        use Build::{Development, Production};
        let unread = self.unread_components;
        let note = match (self.name.as_str(), self.build) {
            ("react", Some(Development)) => {
                "A Zustand, Jotai or MobX store is found only through a mounted component that uses it."
            }
            ("react", _) => {
                "This production build of React may have minified its components' names. A Zustand or Jotai store is found only through a mounted component that uses it, and a MobX store only if a component holds it."
            }
            ("vue", _) if unread > 0 => {
                return Some(format!(
                    "The state of {unread} of the Vue components is not exposed: their `setup` returns the render function, as <script setup> does in a production build."
                ));
            }
            ("angular", Some(Production)) => {
                "This production build of Angular has no class names, so its components are named by their elements."
            }
            ("svelte", Some(Production)) => {
                "This production build of Svelte exposes no components, state, stores or routes."
            }
            ("svelte", _) if unread > 0 => {
                "This version of Svelte gives only the file of each element, so components are told apart by file and have no props or state."
            }
            ("svelte", _) => {
                "A Svelte component's state is what its markup and effects read. Svelte's stores and SvelteKit's routes are not read."
            }
            ("solid", Some(Production)) => {
                "This production build of Solid exposes no components, state, stores or routes."
            }
            ("solid", _) => "A Solid signal or store that is made outside a component is not read.",
            ("preact", _) => {
                "A minifier may have changed the names of Preact's components. A signal that no component holds is not read."
            }
            _ => return None,
        };
        Some(note.to_owned())
    }
}

impl Survey {
    fn notes(&self) -> Vec<String> {
        let is_read = |framework: &&Framework| !self.failed.contains(&framework.name);
        let mut notes: Vec<_> =
            self.frameworks.iter().filter(is_read).filter_map(Framework::note).collect();
        notes.extend(self.failed.iter().map(|name| {
            format!(
                "Some or all of {name} could not be read. Its version may be unknown to pwg, or the page was loaded before the session began and needs a reload."
            )
        }));
        if self.is_cut {
            let note = "The page has too many components. Only the first were read, with the stores that they hold.";
            notes.push(note.to_owned());
        }
        if self.stores_left_out > 0 {
            let count = self.stores_left_out;
            notes.push(format!("{count} more stores did not fit. Ask for more bytes to see them."));
        }
        if self.frameworks.is_empty() {
            let note = "No sign of React, Vue, Angular, Svelte, Preact, Alpine or Solid was found.";
            notes.push(note.to_owned());
        }
        notes
    }
}

/// The length of a list in a store, or a small scalar.
#[derive(Deserialize)]
struct KeyValue {
    path: Vec<String>,
    count: Option<u64>,
    #[serde(default)]
    value: Value,
}

impl KeyValue {
    fn into_entry(self) -> (String, Value) {
        let value = match self.count {
            Some(1) => json!("1 item"),
            Some(count) => json!(format!("{count} items")),
            None => self.value,
        };
        (self.path.join("."), value)
    }
}

impl Viewer<'_> {
    /// The page's frameworks, stores and routers, with its components as `items`.
    pub(super) async fn frameworks(
        &self,
        query: Option<String>,
        around: Option<u32>,
        depth: Option<u8>,
        portion: Portion,
    ) -> Result<Value, LiveError> {
        let depth = depth.unwrap_or(USUAL_DEPTH).min(DEEPEST);
        let options = json!({ "depth": depth, "component": query, "around": around, "room": portion.bytes() / 2 });
        let survey: Option<Survey> = self.page.tab.call("readFrameworks", &options).await?;
        let survey = survey.ok_or_else(gone)?;
        survey.notes().into_iter().for_each(|note| self.notes.push(note));
        Ok(json!(survey))
    }

    /// A few values from the page's stores. One that would be masked is left out. A page that does
    /// not answer gives none, because a look must not fail for their sake.
    pub(super) async fn key_values(&self) -> Result<Map<String, Value>, LiveError> {
        let read = timeout(BRIEFLY, self.page.tab.call::<Vec<KeyValue>>("readKeyValues", &()));
        let Ok(Ok(found)) = read.await else { return Ok(Map::new()) };
        let mut values = Map::new();
        for one in found.into_iter().filter(|one| !one.path.iter().any(|key| names_credential(key)))
        {
            let (name, value) = one.into_entry();
            values.entry(name).or_insert(value);
        }
        if values.is_empty() {
            return Ok(values);
        }
        let mut masked = Value::Object(values.clone());
        self.mask_data(&mut masked).await?;
        let is_unmasked = |(name, value): &(String, Value)| masked.get(name) == Some(value);
        Ok(values.into_iter().filter(is_unmasked).take(MOST_KEY_VALUES).collect())
    }
}
