//! A live list or record as a result gives it: named, masked and bounded.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Paging;
use crate::model::{Collection, Item, cut_to};
use crate::page::SeenRecord;
use crate::secrets::Redactor;

/// The key of a row's links, which no column may have.
const LINKS: &str = "links";
/// The one column of a list that is no table.
const TEXT: &str = "text";

/// The most characters of a cell, of a record's field, and of a name.
const LONGEST_CELL: usize = 500;
const LONGEST_FIELD: usize = 2000;
const LONGEST_NAME: usize = 100;
/// The most bytes of a list's rows, as JSON.
const MOST_ROW_BYTES: usize = 100_000;
/// The most characters of a record's fields, and of its text.
const MOST_FIELD_TEXT: usize = 12_000;
const MOST_TEXT: usize = 6000;
const MOST_HEADINGS: usize = 20;
const MOST_COLUMNS: usize = 100;

/// What a list, search or view action read from the live site.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Data {
    List(ListData),
    Record(RecordData),
}

/// Rows of a list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListData {
    /// The list's caption, or the heading above it.
    pub title: String,
    /// The keys of each row, in the page's order. A list that is no table has one, `text`.
    pub columns: Vec<String>,
    /// Each row's text by column, and its `links`, each with `text` and `href`. The first link names it.
    pub rows: Vec<Map<String, Value>>,
    /// Which page of rows this is, from 1.
    pub page: usize,
    /// Whether more rows follow these.
    pub more: bool,
}

/// What a page shows of one record.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RecordData {
    /// Labelled values, and what the page's form fields hold, by label. Passwords are left out.
    pub fields: Map<String, Value>,
    pub headings: Vec<String>,
    /// The page's other text outside its navigation, a block to a line.
    pub text: String,
    /// Whether a field or the text was cut short, or fields were left out.
    pub truncated: bool,
}

impl ListData {
    /// Also gives warnings if rows or columns were left out.
    pub fn of(
        list: &Collection,
        paging: Paging,
        more: bool,
        redactor: &Redactor,
    ) -> (Self, Vec<String>) {
        let clean = |text: &str, length| cut_to(&redactor.text(text), length);
        let widths = list.items.iter().map(|item| item.cells.len());
        let width = widths.fold(list.columns.len(), usize::max);
        let too_wide = (width > MOST_COLUMNS)
            .then(|| format!("only the first {MOST_COLUMNS} of the {width} columns are given"));
        let columns =
            name_columns(list, width.min(MOST_COLUMNS), |header| clean(header, LONGEST_NAME));
        let row = |item: &Item| {
            let cells = columns.iter().map(|(at, name)| {
                let text = at.map_or(Some(&item.text), |at| item.cells.get(at));
                (name.clone(), clean(text.map_or("", String::as_str), LONGEST_CELL).into())
            });
            let links = item.links.iter().map(
                |link| json!({"text": redactor.text(&link.text), "href": redactor.url(&link.href)}),
            );
            cells.chain([(LINKS.to_owned(), links.collect())]).collect::<Map<_, Value>>()
        };
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for row in list.items.iter().map(row) {
            bytes += json!(row).to_string().len();
            if bytes > MOST_ROW_BYTES && !rows.is_empty() {
                break;
            }
            rows.push(row);
        }
        let warning = (rows.len() < list.items.len()).then(|| {
            format!(
                "only {} of the {} rows fit in {} KB; to miss none, page through the list with a limit of {0} or less",
                rows.len(),
                list.items.len(),
                MOST_ROW_BYTES / 1000
            )
        });
        let data = Self {
            title: clean(&list.title, LONGEST_NAME),
            columns: columns.into_iter().map(|(_, name)| name).collect(),
            rows,
            page: paging.page,
            more: more || warning.is_some(),
        };
        (data, warning.into_iter().chain(too_wide).collect())
    }
}

/// The position of each column's cells and its unique name. A column with no header is named by its
/// position, and left out if it has no text either.
fn name_columns(
    list: &Collection,
    width: usize,
    clean: impl Fn(&str) -> String,
) -> Vec<(Option<usize>, String)> {
    if width == 0 {
        return vec![(None, TEXT.to_owned())];
    }
    let mut columns: Vec<(Option<usize>, String)> = Vec::new();
    for at in 0..width {
        let has_text = |item: &Item| item.cells.get(at).is_some_and(|cell| !cell.is_empty());
        let name = match list.columns.get(at).filter(|header| !header.is_empty()) {
            Some(header) => clean(header),
            None if list.items.iter().any(has_text) => format!("column {}", at + 1),
            None => continue,
        };
        let is_taken = |name: &str| name == LINKS || columns.iter().any(|(_, own)| own == name);
        columns.push((Some(at), unused(&name, is_taken)));
    }
    columns
}

/// The name, with a number after it if it is taken.
fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..usize::MAX).map(|number| format!("{name} {number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl RecordData {
    pub fn of(seen: &SeenRecord, redactor: &Redactor) -> Self {
        let mut truncated = false;
        let mut clean = |text: &str, length| {
            let text = redactor.text(text);
            truncated |= text.chars().nth(length).is_some();
            cut_to(&text, length)
        };
        let (mut fields, mut room) = (Map::new(), Some(MOST_FIELD_TEXT));
        for (label, value) in seen.shown.iter().chain(&seen.held) {
            let (label, value) = (clean(label, LONGEST_NAME), clean(value, LONGEST_FIELD));
            if fields.get(&label).is_some_and(|same| *same == *value) {
                continue;
            }
            room = room.and_then(|room| room.checked_sub(label.len() + value.chars().count()));
            if room.is_none() {
                break;
            }
            fields.insert(unused(&label, |name| fields.contains_key(name)), value.into());
        }
        let headings = seen.headings.iter().take(MOST_HEADINGS);
        let headings = headings.map(|heading| redactor.text(heading)).collect();
        let text = clean(&seen.lines.join("\n"), MOST_TEXT);
        Self { fields, headings, text, truncated: truncated || room.is_none() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Link;
    use crate::store::samples::table;

    fn data(list: &Collection) -> (ListData, Vec<String>) {
        ListData::of(list, Paging::new(None, None), false, &Redactor::default())
    }

    #[test]
    fn every_column_with_text_gets_a_name_of_its_own() {
        let list = table(&["", "Name", "Name", "links", ""], &[&["", "a", "b", "c", "d", "e"]]);
        let columns = data(&list).0.columns;
        assert_eq!(columns, ["Name", "Name 2", "links 2", "column 5", "column 6"]);
    }

    #[test]
    fn a_very_wide_table_is_cut_with_a_warning() {
        let cells = ["x"; 3000];
        let (data, warnings) = data(&table(&cells, &[&cells]));
        assert_eq!(data.columns.len(), MOST_COLUMNS);
        assert_eq!(warnings, ["only the first 100 of the 3000 columns are given"]);
    }

    #[test]
    fn a_credential_in_a_link_is_masked() {
        let mut list = table(&["Feed"], &[&["News"]]);
        let href = "https://a.test/feed?id=7&api_key=k3y".to_owned();
        list.items[0].links.push(Link { text: "News".into(), href });
        let rows = data(&list).0.rows;
        assert_eq!(rows[0]["links"][0]["href"], "https://a.test/feed?id=7&api_key=[masked]");
    }

    #[test]
    fn rows_beyond_the_size_limit_are_left_out_and_said_to_follow() {
        let long = "x".repeat(9000);
        let row: &[&str] = &[&long];
        let (data, warnings) = data(&table(&["Note"], &[row; 400]));
        assert!(data.more && json!(data.rows).to_string().len() <= MOST_ROW_BYTES + 400);
        assert!(warnings[0].starts_with(&format!("only {} of the 400", data.rows.len())));
    }
}
