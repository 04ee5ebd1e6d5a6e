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
    /// A table's column headers, one for each cell of a row. A column with no header has an empty one.
    pub columns: Vec<String>,
    /// How many items were seen, which can be more than were kept.
    pub count: usize,
    pub items: Vec<Item>,
    /// The tags and classes of its items and of the boxes around them. They find the same list
    /// again when it has other items, or none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub shape: String,
    /// Whether it is a narrow list beside the page's content.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secondary: bool,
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

impl Collection {
    /// Whether it has too few items to be known as a list by their number: a table with no rows, a
    /// list of one entry, or one or two cards.
    pub fn is_short(&self) -> bool {
        match self.kind.as_str() {
            "aria:table" | "aria:grid" | "aria:treegrid" => self.count == 0,
            kind if kind.starts_with("repeated:") => self.count < 3,
            _ => self.count < 2,
        }
    }

    /// How likely it is to be what its page is about, by its text, its headers and its links.
    fn weight(&self) -> usize {
        /// A row counts for no more text than this, so that a few paragraphs do not outweigh a list.
        const LONGEST_ROW: usize = 120;
        /// What a row's link, and a named column, count for in letters.
        const LINK: usize = 40;
        const COLUMN: usize = 100;
        let row = |item: &Item| {
            item.line().len().min(LONGEST_ROW) + if item.links.is_empty() { 0 } else { LINK }
        };
        let rows: usize = self.items.iter().map(row).sum();
        let named = self.columns.iter().filter(|name| !name.is_empty()).count();
        if named > 0 { 2 * rows + COLUMN * named } else { rows }
    }
}

impl Item {
    /// The item's text and cells, on one line.
    pub fn line(&self) -> String {
        let parts = std::iter::once(&self.text).chain(&self.cells);
        let parts: Vec<&str> = parts.map(String::as_str).filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }
}

/// The collection that a page is about. A side list is chosen only if there is no other, and the
/// first wins a tie.
pub fn main_list(collections: &[Collection]) -> Option<&Collection> {
    collections.iter().rev().max_by_key(|list| (!list.secondary, list.weight()))
}

/// Whether a spreadsheet would run a text as a formula.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
