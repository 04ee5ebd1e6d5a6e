//! Choosing the live list that a task is about, and gathering its rows across the app's pages.

use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::num::NonZeroUsize;

use crate::browser::BrowserError;
use crate::interact::{KnownList, ListError, has_next_page, next_page, repeated_rows};
use crate::lexicon::{fold, words};
use crate::model::{Collection, Item, count, main_list};
use crate::page::{Observation, Tab, mask_volatile};

/// The most rows that are read of one of the app's pages.
const MOST_ROWS: usize = 10_000;
/// The most of the app's pages that one call reads.
const MOST_PAGES: usize = 100;

/// Which rows of a list to return.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Paging {
    pub limit: usize,
    /// The page of `limit` rows, from 1. It need not be a page of the app.
    pub page: usize,
}

impl Paging {
    const DEFAULT_LIMIT: usize = 50;

    pub fn new(limit: Option<NonZeroUsize>, page: Option<NonZeroUsize>) -> Self {
        let limit = limit.map_or(Self::DEFAULT_LIMIT, NonZeroUsize::get);
        Self { limit, page: page.map_or(1, NonZeroUsize::get) }
    }
}

/// What a page was like before a search.
pub struct Searched {
    /// The lists that it had.
    pub lists: Vec<Collection>,
    /// The list that it was about.
    pub own: ChosenList,
    /// The text that was searched for, if it was not only a filter.
    pub query: Option<String>,
}

/// A page's list, or why it has none.
#[derive(Default)]
pub struct ChosenList {
    pub list: Option<Collection>,
    known: Option<KnownList>,
    /// What the caller should know about the choice.
    pub warning: Option<String>,
}

impl ChosenList {
    fn of(list: &Collection, all: &[Collection]) -> Self {
        Self { list: Some(list.clone()), known: KnownList::of(list, all), warning: None }
    }

    /// The live list that was the main one among the `stored` lists of the page. If that is gone, no
    /// other that was stored takes its place.
    pub async fn on_page(tab: &mut Tab, stored: &[Collection]) -> Result<Self, BrowserError> {
        let own = main_list(stored);
        let known = own.and_then(|own| KnownList::of(own, stored));
        let is_side = own.is_some_and(|own| own.secondary);
        if let Some(known) = known.as_ref().filter(|_| !is_side)
            && let Some(list) = known.read(tab, MOST_ROWS).await?
        {
            let warning = known
                .has_twin()
                .then(|| format!("the page has several lists, and only “{}” was read", list.title));
            return Ok(Self { list: Some(list), known: Some(known.clone()), warning });
        }
        let all = tab.observe(MOST_ROWS, true).await?.collections;
        let others: Vec<_> = stored
            .iter()
            .filter(|list| Some(*list) != own)
            .filter_map(|list| KnownList::of(list, stored))
            .collect();
        let mut fitting = all.clone();
        fitting.retain(|list| !others.iter().any(|other| other.is(list)));
        Ok(match main_list(&fitting) {
            Some(list) if !list.secondary => Self::of(list, &all),
            Some(list) if known.as_ref().is_none_or(|known| known.is(list)) => Self {
                warning: Some("the page's only list is a narrow one, which may be a menu".into()),
                ..Self::of(list, &all)
            },
            _ => Self { known, ..Self::default() },
        })
    }

    /// The results of a search: the page's own list if it has changed, else a new one that has the
    /// text. Any other list of the page is no result.
    pub async fn after(tab: &mut Tab, before: Searched) -> Result<Self, BrowserError> {
        let Searched { lists, own, query } = before;
        let now = match &own.known {
            Some(known) => known.read(tab, MOST_ROWS).await?,
            None => None,
        };
        let has_text = |item: &Item| query.as_deref().is_none_or(|query| mentions(item, query));
        let is_unchanged = |list: &Collection| own.list.as_ref().is_some_and(|old| same(old, list));
        if now.as_ref().is_some_and(|list| !is_unchanged(list)) {
            return Ok(Self { list: now, warning: None, ..own });
        }
        let all = tab.observe(MOST_ROWS, true).await?.collections;
        let is_own = |list: &Collection| own.known.as_ref().is_some_and(|known| known.is(list));
        let others = all.iter().filter(|list| !list.secondary && !is_own(list)).cloned();
        let (old, new): (Vec<_>, Vec<_>) =
            others.partition(|list| lists.iter().any(|old| same(old, list)));
        let (results, unrelated): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|list| list.items.iter().any(has_text));
        if let Some(list) = main_list(&results) {
            return Ok(Self::of(list, &all));
        }
        // A list that has not changed is the result only if every row was bound to be found.
        let all_found = |list: &&Collection| list.items.iter().all(has_text);
        if now.as_ref().filter(all_found).is_some() {
            return Ok(Self { list: now, ..own });
        }
        if let Some(list) = old.iter().filter(|list| list.count > 0).find(all_found)
            && query.is_some()
        {
            return Ok(Self::of(list, &all));
        }
        let warning = match (&now, main_list(&unrelated).filter(|list| list.count > 0)) {
            (Some(list), _) => Some(format!(
                "the search left a list of {} as it was, though not every row has the text, so it is not given as the result",
                count(list.count, "row")
            )),
            (None, Some(list)) => Some(format!(
                "the page shows a list of {} in which no row has the text, so it is not given as the result",
                count(list.count, "row")
            )),
            (None, None) => None,
        };
        let empty = own.list.map(|list| Collection { items: Vec::new(), count: 0, ..list });
        Ok(Self { list: empty, known: None, warning })
    }

    /// Turns the app's pages until the wanted rows are read. Gives the list with only those rows,
    /// and whether more follow them.
    pub async fn gather(
        self,
        tab: &mut Tab,
        page: &mut Observation,
        paging: Paging,
    ) -> Result<(Collection, bool), ListError> {
        let mut list = self.list.unwrap_or_default();
        let end = paging.limit.saturating_mul(paging.page);
        let mut last = lines(&list);
        let mut shown = HashSet::from([last.clone()]);
        let mut is_cut = list.count > list.items.len();
        let more = loop {
            let Some(known) = self.known.as_ref().filter(|_| !last.is_empty()) else {
                break list.items.len() > end;
            };
            if list.items.len() >= end {
                break list.items.len() > end || is_cut || has_next_page(tab, page).await?;
            }
            if is_cut || shown.len() >= MOST_PAGES {
                return Err(ListError::Failed(format!(
                    "only the first {} can be reached; search or filter the list to see others",
                    count(list.items.len(), "row")
                )));
            }
            if !next_page(tab, page).await? {
                break false;
            }
            let Some(next) = known.read(tab, MOST_ROWS).await? else { break false };
            let now = lines(&next);
            if !shown.insert(now.clone()) {
                break false;
            }
            is_cut = next.count > next.items.len();
            list.items.extend(next.items.into_iter().skip(repeated_rows(&last, &now)));
            last = now;
        };
        list.items.truncate(end);
        list.items.drain(..(end - paging.limit).min(list.items.len()));
        Ok((list, more))
    }
}

/// The rows, without the parts that change with the clock.
fn lines(list: &Collection) -> Vec<String> {
    let line = |item: &Item| {
        let link = item.links.first().and_then(|link| link.href.split('?').next());
        format!("{} {}", mask_volatile(&item.line()), link.unwrap_or_default())
    };
    list.items.iter().map(line).collect()
}

/// Whether two lists have the same rows, as far as both were read.
fn same(one: &Collection, other: &Collection) -> bool {
    one.count == other.count && std::iter::zip(lines(one), lines(other)).all(|(a, b)| a == b)
}

/// Whether a row has a word of the query, or its beginning, as a search may ignore endings.
fn mentions(row: &Item, query: &str) -> bool {
    const STEM: usize = 5;
    let stem = |word: &str| fold(word).chars().take(STEM).collect::<String>();
    let row = fold(&row.line());
    words(query).iter().any(|word| row.contains(&stem(word)))
}
