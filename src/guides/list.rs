//! The file that lists a help centre's articles.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::GuideError;
use crate::lexicon::fold;
use crate::query::HowToParams;
use crate::store::{Graph, StoreError};
use crate::text_file::{self, json};

/// The most characters of a slug that is made from a goal.
const LONGEST_SLUG: usize = 60;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuideList {
    pub title: Option<String>,
    /// Where readers find the app.
    pub base_url: Option<String>,
    /// What each sample record is, by the name that the app shows for it.
    pub(super) records: BTreeMap<String, String>,
    pub(super) articles: Vec<Entry>,
}

/// One article.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub goal: Option<String>,
    pub action: Option<String>,
    /// Its file's name, less the extension.
    pub slug: String,
    pub title: Option<String>,
    /// The heading that the index lists it under.
    pub section: String,
    /// Markdown for before the steps, and for after them.
    pub intro: String,
    pub outro: String,
}

/// What an article is about. With both, the action decides and the goal is the title.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    goal: Option<String>,
    action: Option<String>,
}

impl Topic {
    pub fn is_blank(&self) -> bool {
        self.action.as_ref().or(self.goal.as_ref()).is_none_or(|text| text.trim().is_empty())
    }
}

impl Entry {
    /// Its action, else its goal.
    pub fn subject(&self) -> String {
        self.action.clone().or(self.goal.clone()).unwrap_or_default()
    }

    pub fn question(&self) -> HowToParams {
        let goal = self.goal.clone().filter(|_| self.action.is_none());
        HowToParams { goal, action: self.action.clone(), ..HowToParams::default() }
    }
}

impl GuideList {
    /// Reads a `.json` file, or any other as a goal on each line.
    pub fn read(path: &Path) -> Result<Self, GuideError> {
        let fault = |cause: String| GuideError::List { path: path.to_owned(), cause };
        let mut file = if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) {
            json::read(path).map_err(fault)?
        } else {
            let text = text_file::read(path).map_err(|cause| fault(cause.to_string()))?;
            let goals =
                text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
            json!(goals.collect::<Vec<_>>())
        };
        if file.is_array() {
            file = json!({ "articles": file });
        }
        drop_comments(&mut file);
        for entry in file.get_mut("articles").and_then(Value::as_array_mut).into_iter().flatten() {
            if entry.is_string() {
                *entry = json!({ "goal": entry });
            }
            drop_comments(entry);
        }
        let mut list: Self =
            serde_path_to_error::deserialize(file).map_err(|error| fault(error.to_string()))?;
        let mut slugs = HashSet::from(["index".to_owned()]);
        for (number, entry) in (1..).zip(&mut list.articles) {
            let fault = |cause: &str| fault(format!("article {number} {cause}"));
            let asked = entry.goal.as_ref().or(entry.action.as_ref());
            let asked = slug_of(asked.ok_or_else(|| fault("has no \"goal\" or \"action\""))?);
            if entry.slug.is_empty() {
                entry.slug = asked;
            }
            if !is_slug(&entry.slug) {
                return Err(fault("needs a \"slug\" of letters, digits, - and _"));
            }
            if !slugs.insert(entry.slug.to_lowercase()) {
                return Err(fault(&format!(
                    "needs a \"slug\" of its own, since {} is taken",
                    entry.slug
                )));
            }
        }
        Ok(list)
    }

    pub fn len(&self) -> usize {
        self.articles.len()
    }

    /// Adds an article for each topic that has none, and gives the slugs of all the topics' articles.
    /// A goal keeps the action that was once chosen for it.
    pub fn include(
        &mut self,
        topics: Vec<Topic>,
        graph: &Graph,
    ) -> Result<Vec<String>, StoreError> {
        let mut slugs = Vec::new();
        for Topic { mut goal, mut action } in topics {
            if action.is_none() && graph.action(goal.as_deref().unwrap_or_default())?.is_some() {
                action = goal.take();
            }
            let is_same = |it: &Entry| it.goal == goal && (goal.is_some() || it.action == action);
            let at = self.articles.iter().position(is_same).unwrap_or(self.articles.len());
            if at == self.articles.len() {
                let slug =
                    self.free_slug(goal.as_deref().or(action.as_deref()).unwrap_or_default());
                self.articles.push(Entry { goal, slug, ..Entry::default() });
            }
            let entry = &mut self.articles[at];
            if let Some(id) = action {
                let area = graph.action(&id)?.map(|action| capitalised(&action.area));
                if entry.section.is_empty() {
                    entry.section = area.unwrap_or_default();
                }
                entry.action = Some(id);
            }
            slugs.push(entry.slug.clone());
        }
        Ok(slugs)
    }

    /// Whether there was an article with this slug.
    pub fn remove(&mut self, slug: &str) -> bool {
        let before = self.articles.len();
        self.articles.retain(|entry| entry.slug != slug);
        self.articles.len() < before
    }

    fn free_slug(&self, text: &str) -> String {
        let own = Some(slug_of(text)).filter(|slug| is_slug(slug)).unwrap_or("article".to_owned());
        let is_free = |slug: &String| {
            slug != "index" && self.articles.iter().all(|it| it.slug.to_lowercase() != *slug)
        };
        let numbered = (2..usize::MAX).map(|number| format!("{own}-{number}"));
        std::iter::once(own.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Takes a goal that is an action's id for that action. With `all`, adds each listed action that
    /// the file does not name.
    pub fn add_actions(&mut self, graph: &Graph, all: bool) -> Result<(), StoreError> {
        for action in graph.actions()? {
            for entry in self.articles.iter_mut().filter(|it| it.goal.as_ref() == Some(&action.id))
            {
                (entry.goal, entry.action) =
                    (None, entry.action.take().or(Some(action.id.clone())));
            }
            let slug = action.id.replace('_', "-");
            let is_named = |it: &Entry| it.action.as_ref() == Some(&action.id) || it.slug == slug;
            if all && !action.secondary && slug != "index" && !self.articles.iter().any(is_named) {
                let (section, action) = (capitalised(&action.area), Some(action.id.clone()));
                self.articles.push(Entry { action, slug, section, ..Entry::default() });
            }
        }
        Ok(())
    }
}

fn drop_comments(object: &mut Value) {
    if let Some(keys) = object.as_object_mut() {
        keys.retain(|key, _| !json::is_comment(key));
    }
}

/// Whether a text is safe as the name of a file.
pub fn is_slug(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

fn slug_of(text: &str) -> String {
    let folded = fold(text);
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").chars().take(LONGEST_SLUG).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
