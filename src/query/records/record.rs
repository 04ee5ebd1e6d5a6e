//! One record as a list shows it, and matching it with a text.

use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::lexicon::{fold, is_unspaced};
use crate::model::{Variables, cut_to};
use crate::page::mask_volatile;

/// A record of a stored or live list.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Its values for the variables of its URL. Empty for a row that links to no page.
    pub values: Variables,
    /// The page on which the action is carried out for it. For a row, that is its list.
    pub page: Option<Url>,
    /// The texts of the links to it, else the first cell of its row.
    pub names: Vec<String>,
    pub cells: Vec<String>,
    /// All the text of its row.
    pub line: String,
}

/// The record that an action was carried out on.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RecordView {
    /// Its name in a list, if that is known.
    pub name: Option<String>,
    /// Its page, or the list that has its row.
    pub url: Option<String>,
}

/// How well a text names a record, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It is somewhere in the row.
    InRow,
    /// It is a part of the name, or all of another cell.
    Part,
    Whole,
}

impl Record {
    pub fn name(&self) -> Option<&str> {
        // A title says more than a number or a reference such as "shop#7".
        let rank = |text: &&String| (!text.contains(char::is_alphabetic), text.contains('#'));
        let name = self.names.iter().filter(|text| !text.is_empty()).min_by_key(rank);
        name.or(Some(&self.line).filter(|line| !line.is_empty())).map(String::as_str)
    }

    pub fn view(&self) -> RecordView {
        RecordView {
            name: self.name().map(|name| cut_to(name, 120)),
            url: self.page.as_ref().map(Url::to_string),
        }
    }

    /// Whether two readings are of one record.
    pub fn is_same(&self, other: &Self) -> bool {
        self.values == other.values
            && (!self.values.is_empty()
                || (self.page == other.page
                    && mask_volatile(&self.line) == mask_volatile(&other.line)))
    }

    /// The numbers that may be the one by which people know it: those that end its name or begin it,
    /// and those with a `#` in its name or row. That of a code such as "INV-0042" is 42.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        let ends = self
            .names
            .iter()
            .flat_map(|name| name.split(' ').take(1).chain(name.rsplit(' ').take(1)));
        let signed = self.names.iter().chain([&self.line]).flat_map(|text| text.split('#').skip(1));
        let signed = signed.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
        ends.map(|word| code_number(word).unwrap_or(word))
            .chain(signed)
            .filter(|word| is_number(word))
    }

    pub fn fit(&self, text: &str) -> Option<Fit> {
        let wanted = plain(text);
        let is_it = |own: &String| plain(own) == wanted;
        let has_it = |own: &String| has_phrase(own, text);
        let number = Some(wanted.trim_start_matches('#')).filter(|number| is_number(number));
        if self.names.iter().any(is_it) {
            Some(Fit::Whole)
        } else if let Some(number) = number {
            // Any other number in a row is a count or a date as often as an id.
            self.numbers().any(|own| own == number).then_some(Fit::Part)
        } else if self.names.iter().any(has_it) || self.cells.iter().any(is_it) {
            Some(Fit::Part)
        } else {
            has_it(&self.line).then_some(Fit::InRow)
        }
    }

    /// The records that a text names best, and how well.
    pub fn best<'r>(all: &'r [Self], text: &str) -> (Vec<&'r Self>, Option<Fit>) {
        let best = all.iter().filter_map(|record| record.fit(text)).max();
        (all.iter().filter(|record| best.is_some() && record.fit(text) == best).collect(), best)
    }

    /// Adds the records of one more page. Rows of one page that read alike stay apart.
    pub fn merge(all: &mut Vec<Self>, page: Vec<Self>) {
        let earlier = all.len();
        for record in page {
            let among = if record.values.is_empty() { earlier } else { all.len() };
            let Some(known) = all[..among].iter_mut().find(|known| known.is_same(&record)) else {
                all.push(record);
                continue;
            };
            for name in record.names {
                if !known.names.contains(&name) {
                    known.names.push(name);
                }
            }
            if known.line.is_empty() {
                (known.line, known.cells) = (record.line, record.cells);
            }
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.view() {
            RecordView { name: Some(name), url: Some(url) } => write!(f, "“{name}” ({url})"),
            RecordView { name: Some(name), url: None } => write!(f, "“{name}”"),
            RecordView { name: None, url } => f.write_str(&url.unwrap_or_default()),
        }
    }
}

/// What follows the capitals, hyphen and zeros of a code such as "INV-0042".
fn code_number(word: &str) -> Option<&str> {
    let (prefix, number) = word.split_once('-')?;
    (!prefix.is_empty() && prefix.chars().all(char::is_uppercase))
        .then(|| number.trim_start_matches('0'))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A text without differences of case, accents and spacing.
fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a text has a phrase, and not only as a part of longer words.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    find_phrase(&plain(text), phrase).is_some()
}

/// Where a text that is already folded has a phrase as whole words.
pub fn find_phrase(folded: &str, phrase: &str) -> Option<Range<usize>> {
    let phrase = plain(phrase);
    let is_letter = |c: Option<char>| {
        c.is_some_and(|c| c.is_alphanumeric() && !is_unspaced(c.encode_utf8(&mut [0; 4])))
    };
    let joins = |left: &str, right: &str| {
        is_letter(left.chars().next_back()) && is_letter(right.chars().next())
    };
    let mut found = folded.match_indices(&phrase).map(|(at, _)| at..at + phrase.len());
    found.find(|at| {
        !at.is_empty() && !joins(&folded[..at.start], &phrase) && !joins(&phrase, &folded[at.end..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(name: &str, rest: &str) -> Record {
        Record { names: vec![name.into()], line: format!("{name} {rest}"), ..Record::default() }
    }

    fn best(all: &[Record], text: &str) -> Vec<String> {
        Record::best(all, text).0.iter().map(|record| record.names[0].clone()).collect()
    }

    #[test]
    fn a_whole_name_beats_a_part_and_a_part_of_a_word_is_none() {
        let all = [row("Dune Messiah", "#12"), row("Dune", "#1, 3 left"), row("Dunes", "C#")];
        assert_eq!(best(&all, " DUNE "), ["Dune"]);
        assert_eq!(best(&all, "messiah"), ["Dune Messiah"]);
        assert_eq!(best(&all, "#1"), ["Dune"]);
        for nothing in ["Dun", "3", "C++", ""] {
            assert_eq!(best(&all, nothing), [""; 0], "{nothing}");
        }
    }

    #[test]
    fn rows_that_read_alike_are_two_on_one_page_and_one_on_two() {
        let mut all = Vec::new();
        Record::merge(&mut all, vec![row("Rope", ""), row("Rope", ""), row("Oar", "")]);
        Record::merge(&mut all, vec![row("Oar", "")]);
        assert_eq!(all.len(), 3);
    }
}
