//! The data that a state shows.

use serde::{Deserialize, Serialize};

/// A table, list, tree or run of cards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Collection {
    /// `aria:<role>` or `repeated:<tag>`.
    pub kind: String,
    /// Its caption, or the heading above it.
    pub title: String,
    /// A table's column headers.
    pub columns: Vec<String>,
    /// How many items were seen, which can be more than were kept.
    pub count: usize,
    pub items: Vec<Item>,
}

/// A row, entry or card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    /// Empty where `cells` hold the text.
    pub text: String,
    pub cells: Vec<String>,
    /// The depth in a tree.
    pub level: Option<u32>,
    /// Its links. The first is the one that names it, which mostly leads to the record's own page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

/// A link in a row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub text: String,
    /// The absolute URL.
    pub href: String,
}

impl Item {
    /// The item's text and cells, on one line.
    pub fn line(&self) -> String {
        let parts = std::iter::once(&self.text).chain(&self.cells);
        let parts: Vec<&str> = parts.map(String::as_str).filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }
}

/// The collection that a page is about: the one with the most text.
pub fn main_list(collections: &[Collection]) -> Option<&Collection> {
    let size = |list: &&Collection| list.items.iter().map(|item| item.line().len()).sum::<usize>();
    collections.iter().max_by_key(size)
}

/// Whether a spreadsheet would run a text as a formula.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
