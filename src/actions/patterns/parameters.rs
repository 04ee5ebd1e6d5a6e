//! Which parameters of a URL choose a record or a page, and which only sort, filter or page a list.

use std::collections::{BTreeMap, BTreeSet};

use super::likeness::{alike, same_table};
use super::{ANY_RECORD, is_id};
use crate::actions::site::{Site, StateSummary};
use crate::lexicon::{Convention, Phrase};
use crate::model::{PartValue, UrlPart, UrlTemplate};

/// The usual names of a parameter that chooses what a script does.
const SELECTORS: &[&str] = &[
    "act",
    "action",
    "cmd",
    "controller",
    "mode",
    "module",
    "op",
    "option",
    "page",
    "route",
    "screen",
    "section",
    "tab",
    "task",
    "view",
];

/// The usual last words in the name of a parameter that chooses a record.
const IDS: &[&str] = &["guid", "id", "key", "pk", "slug", "title", "uid", "uuid"];

/// The usual names of a search box.
pub const SEARCH_NAMES: &[&str] =
    &["filter", "keyword", "keywords", "q", "query", "s", "search", "term"];

/// A query with more parameters than this holds the settings of a view.
const SHORT_QUERY: usize = 2;

/// For each of the pages at one path, the parameters of its pattern.
pub fn kept(site: &Site, pages: &[&StateSummary]) -> Vec<Vec<UrlPart>> {
    let queries: Vec<Vec<UrlPart>> = pages
        .iter()
        .map(|page| UrlTemplate::of(&page.url, &site.start).parameters().cloned().collect())
        .collect();
    let mut values = BTreeMap::<_, BTreeSet<_>>::new();
    for part in queries.iter().flatten() {
        values.entry(&part.parameter).or_default().insert(part.literal());
    }
    let pages_whose_query = |fits: &dyn Fn(&[UrlPart]) -> bool| -> Vec<&StateSummary> {
        pages.iter().zip(&queries).filter(|(_, query)| fits(query)).map(|it| *it.0).collect()
    };
    let bare = pages_whose_query(&|query| query.is_empty());
    let lacking = values.keys().map(|&name| {
        (name, pages_whose_query(&|query| query.iter().all(|own| own.parameter != *name)))
    });
    let lacking: BTreeMap<_, _> = lacking.collect();
    let scopes = scopes_of_ids(pages, &queries);
    let keep = |page: &StateSummary, query: &[UrlPart], part: &UrlPart| {
        let mut without = lacking[&part.parameter].iter().copied();
        let same_text = |other: &StateSummary| {
            other.state.title == page.state.title && other.heading() == page.heading()
        };
        let is_filter =
            bare.iter().any(|bare| same_table(bare, page) && bare.state.id != site.root);
        match by_name(part) {
            Some(named) if named.variable().is_some() => {
                (!is_filter && !without.any(same_text)).then_some(named)
            }
            Some(named) => (!without.any(|it| same_text(it) && alike(it, page))).then_some(named),
            None if scopes.contains(&part.parameter) && query.iter().any(is_record_id) => {
                Some(as_variable(part))
            }
            None if is_filter
                || is_search(part)
                || query.len() > SHORT_QUERY
                || part.literal() == Some("") =>
            {
                None
            }
            None if without.any(|it| {
                !part.literal().is_some_and(is_id) || same_text(it) || alike(it, page)
            }) =>
            {
                None
            }
            None if values[&part.parameter].len() > 1 || part.literal().is_some_and(is_id) => {
                Some(as_variable(part))
            }
            None => Some(part.clone()),
        }
    };
    let of_page = |(page, query): (&&StateSummary, &Vec<UrlPart>)| {
        let mut kept: Vec<_> = query.iter().filter_map(|part| keep(page, query, part)).collect();
        kept.sort();
        kept.dedup_by(|a, b| a.parameter == b.parameter);
        kept
    };
    pages.iter().zip(&queries).map(of_page).collect()
}

/// The parameters without which an id names no one record, as the folder in `?folder=Sent&uid=1`.
/// Two pages that differ only in such a parameter are built alike and differ in title and heading.
fn scopes_of_ids(pages: &[&StateSummary], queries: &[Vec<UrlPart>]) -> BTreeSet<Option<String>> {
    let mut first_with = BTreeMap::new();
    let mut scopes = BTreeSet::new();
    for (page, query) in pages.iter().zip(queries).filter(|it| it.1.iter().any(is_record_id)) {
        for part in query.iter().filter(|part| by_name(part).is_none() && !is_search(part)) {
            let others: BTreeSet<_> = query.iter().filter(|other| *other != part).collect();
            let first: &StateSummary = first_with.entry((&part.parameter, others)).or_insert(*page);
            if first.state.title != page.state.title
                && first.heading() != page.heading()
                && alike(first, page)
            {
                scopes.insert(part.parameter.clone());
            }
        }
    }
    scopes
}

fn is_record_id(part: &UrlPart) -> bool {
    by_name(part).is_some_and(|named| named.variable().is_some())
}

/// The part of a pattern that a parameter is, if its name tells.
pub fn by_name(part: &UrlPart) -> Option<UrlPart> {
    let (name, value) = (part.parameter.as_deref()?, part.literal().filter(|it| !it.is_empty())?);
    let words = Phrase::from_identifier(name);
    let words: Vec<_> = words.words().collect();
    match words[..] {
        [name]
            if (SELECTORS.contains(&name) || Convention::CommandParameter.has(name))
                && !is_id(value) =>
        {
            Some(part.clone())
        }
        [last] | [_, last] if IDS.contains(&last) => Some(as_variable(part)),
        _ => None,
    }
}

/// Whether a parameter chooses what a script does, as `action=edit` does.
pub fn is_selector(part: &UrlPart) -> bool {
    by_name(part).is_some_and(|named| named.variable().is_none())
}

/// Whether a parameter holds the text of a search.
pub fn is_search(part: &UrlPart) -> bool {
    let name = Phrase::from_identifier(part.parameter.as_deref().unwrap_or_default());
    name.words().any(|word| SEARCH_NAMES.contains(&word))
}

/// A variable that is named for the parameter: `order` for `orderId`.
fn as_variable(part: &UrlPart) -> UrlPart {
    let words = Phrase::from_identifier(part.parameter.as_deref().unwrap_or_default());
    let noun = words.words().find(|word| word.len() > 2 && word.is_ascii() && !IDS.contains(word));
    UrlPart { value: PartValue::Variable(noun.unwrap_or(ANY_RECORD).to_owned()), ..part.clone() }
}
