//! Finding a list again after its rows have changed.

use crate::browser::BrowserError;
use crate::model::{Collection, main_list};
use crate::page::{Tab, without_numbers};

/// What tells a list from the others of its page, whatever rows it has.
#[derive(Clone)]
pub struct KnownList {
    shape: String,
    columns: Vec<String>,
    /// Its title without numbers, if the page had another list that is built alike.
    title: Option<String>,
    /// Whether each of its rows had a link.
    linked: bool,
}

impl KnownList {
    /// One of a page's lists. None if it was stored without its shape.
    pub fn of(list: &Collection, all: &[Collection]) -> Option<Self> {
        let mut known = Self {
            shape: Some(list.shape.clone()).filter(|shape| !shape.is_empty())?,
            columns: list.columns.clone(),
            title: None,
            linked: !list.items.is_empty() && list.items.iter().all(|item| !item.links.is_empty()),
        };
        if all.iter().filter(|other| known.is(other)).count() > 1 {
            known.title = Some(without_numbers(&list.title));
        }
        Some(known)
    }

    /// Whether its page had another list that is built alike.
    pub fn has_twin(&self) -> bool {
        self.title.is_some()
    }

    /// Whether a list is this one. A message such as "No results" in place of linked rows is not.
    pub fn is(&self, list: &Collection) -> bool {
        let (own, columns) = (named(&self.columns), named(&list.columns));
        let shared = own.iter().filter(|name| columns.contains(name)).count();
        let has_links = list.items.is_empty() || list.items.iter().any(|it| !it.links.is_empty());
        list.shape == self.shape
            && (columns.is_empty() || 2 * shared >= own.len())
            && self.title.as_ref().is_none_or(|title| *title == without_numbers(&list.title))
            && (has_links || !self.linked || list.count > 1)
    }

    /// Reads the list, with at most `rows`. None if the page does not have it now.
    pub async fn read(&self, tab: &Tab, rows: usize) -> Result<Option<Collection>, BrowserError> {
        let mut lists = tab.lists_with_shape(&self.shape, rows).await?.collections;
        lists.retain(|list| self.is(list));
        let mut list = main_list(&lists).cloned();
        // The headers of a table that scrolls are often a table of their own.
        if let Some(list) = list.as_mut().filter(|list| list.columns.is_empty()) {
            let width = list.items.first().map_or(0, |item| item.cells.len());
            if width == self.columns.len() {
                list.columns.clone_from(&self.columns);
            }
        }
        Ok(list)
    }
}

fn named(columns: &[String]) -> Vec<String> {
    columns.iter().filter(|name| !name.is_empty()).map(|name| without_numbers(name)).collect()
}

/// How many leading rows of `now` repeat those of the last page, as when "Load more" adds rows.
pub fn repeated_rows<T: PartialEq>(last: &[T], now: &[T]) -> usize {
    if now.len() > last.len() && now.starts_with(last) { last.len() } else { 0 }
}
