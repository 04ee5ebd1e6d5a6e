//! Looking for a record in live lists, through their search boxes and their pages.

use url::Url;

use super::controls::namesakes;
use super::visit::RecordVisit;
use crate::advice::spell_flags;
use crate::auth::is_login_page;
use crate::extract::leaves_route;
use crate::interact::{ListError, next_page, observe, search};
use crate::lexicon::{label_risk, url_risk, words};
use crate::model::{Address, Control, State};
use crate::page::{Observation, ObservedRow};
use crate::query::records::{Fit, Record, RecordError, RecordFault, Wanted, is_number};
use crate::replay::plan::RouteStep;
use crate::replay::{ReplayError, Walker};

/// How many lists are read, and how many pages of each.
const LISTS: usize = 3;
const ROW_LISTS: usize = 6;
const PAGES: usize = 10;

/// How many other views of the lists are read, such as that of closed tickets.
const VIEWS: usize = 4;

/// How many rows of one page are read.
const ROWS: usize = 1000;

/// What was read of some lists.
#[derive(Default)]
struct Scan {
    records: Vec<Record>,
    /// Whether a list was not read to its end.
    is_cut: bool,
}

impl RecordVisit<'_> {
    /// The one record that a text names, among those that have a page.
    pub(super) async fn look_up(
        &self,
        walker: &mut Walker<'_>,
        text: &str,
    ) -> Result<Record, ReplayError> {
        let lists: Vec<_> = self.choice.set.lists.iter().take(LISTS).cloned().collect();
        let mut scan = self.scan(walker, &lists).await?;
        // The live lists may leave a stored record out, as a list of open issues does a closed one.
        let live_fit = Record::best(&scan.records, text).1;
        let (stored, stored_fit) = self.choice.stored_for(text);
        for record in stored.into_iter().filter(|_| stored_fit >= live_fit).take(LISTS) {
            if !scan.records.iter().any(|live| live.is_same(record))
                && self.load_page(walker, record).await?.is_ok()
            {
                scan.records.push(record.clone());
            }
        }
        Ok(self.only(&scan)?)
    }

    /// Finds the one row that was named, and leaves the browser at it.
    pub(super) async fn look_up_row(
        &mut self,
        walker: &mut Walker<'_>,
    ) -> Result<Record, ReplayError> {
        let set = &self.choice.set;
        let mut pages: Vec<Url> = Vec::new();
        let own = self.choice.route.sample.page.clone();
        let of_values = match self.wanted {
            Wanted::Values(values) => set.pattern.fill(values, &set.site),
            Wanted::Text(_) => None,
        };
        for page in
            own.into_iter().chain(set.lists.iter().filter_map(|list| set.list_page(&list.url)))
        {
            if !pages.contains(&page) {
                pages.push(page);
            }
        }
        let pages = of_values.or(self.choice.list.clone()).map_or(pages, |page| vec![page]);
        if pages.len() > ROW_LISTS {
            let cause = format!(
                "{} lists have such rows, so name one with {}",
                pages.len(),
                spell_flags("--start")
            );
            return Err(self.choice.error(RecordFault::Ambiguous, cause).into());
        }
        let list = |page: &Url| State { url: page.to_string(), ..State::default() };
        let lists: Vec<_> = pages.iter().map(list).collect();
        let record = self.only(&self.scan(walker, &lists).await?)?;
        for query in [self.text(), None] {
            let list = record.page.as_ref().map(list).unwrap_or_default();
            let mut pages = 0;
            let mut is_open = self.open_list(walker, &list, query).await?;
            while is_open && pages < PAGES {
                let mut rows = self.rows(walker, &list).await?;
                if let Some(at) = rows.iter().position(|(own, _)| own.is_same(&record)) {
                    self.row = Some(rows.swap_remove(at).1);
                    let all = walker.tab.rows_with_controls().await?;
                    self.other_rows = all.iter().flat_map(ObservedRow::elements).collect();
                    self.row.iter().flat_map(ObservedRow::elements).for_each(|own| {
                        self.other_rows.remove(&own);
                    });
                    return Ok(record);
                }
                is_open = worked(next_page(walker.tab, &mut walker.seen).await)? == Some(true);
                pages += 1;
            }
        }
        let cause = format!("the row of {record} is no longer in its list");
        Err(RecordError::new(RecordFault::Unknown, cause, []).into())
    }

    /// Searches each list. If that finds no whole name, reads their pages with no search too, and
    /// then their other views.
    async fn scan(&self, walker: &mut Walker<'_>, lists: &[State]) -> Result<Scan, ReplayError> {
        let (mut all, mut is_cut, mut views) = (Vec::new(), vec![true; lists.len()], Vec::new());
        let is_found = |all: &[Record]| matching(all, self.wanted).1 == Some(Fit::Whole);
        let steps = walker.results.len();
        for query in self.text().map(Some).into_iter().chain([None]) {
            for (list, is_cut) in lists.iter().zip(&mut is_cut) {
                if self.open_list(walker, list, query).await? {
                    views.extend(other_views(&walker.seen).into_iter().map(|url| (list, url)));
                    *is_cut &= !self.read_pages(walker, list, &mut all).await?;
                }
            }
            if is_found(&all) {
                break;
            }
        }
        // "Door sticks" may be a closed ticket, and then does not mean the open "Door sticks again".
        for (list, url) in views.into_iter().take(VIEWS) {
            if !is_found(&all) && walker.load(&url).await?.is_ok() {
                self.read_pages(walker, list, &mut all).await?;
            }
        }
        walker.results.truncate(steps);
        Ok(Scan { records: all, is_cut: is_cut.contains(&true) })
    }

    /// Adds the records of the open list to `all`, and says whether it was read to its end.
    async fn read_pages(
        &self,
        walker: &mut Walker<'_>,
        list: &State,
        all: &mut Vec<Record>,
    ) -> Result<bool, ReplayError> {
        for _ in 0..PAGES {
            walker.seen = observe(walker.tab, ROWS).await?;
            Record::merge(all, self.records(walker, list).await?);
            let has_more_rows = walker.seen.collections.iter().any(|rows| rows.count > ROWS);
            let turned = worked(next_page(walker.tab, &mut walker.seen).await)?;
            if turned != Some(true) {
                return Ok(turned.is_some() && !has_more_rows);
            }
        }
        Ok(false)
    }

    /// Shows the first page of a list, or of a search in it. False if that cannot be done.
    async fn open_list(
        &self,
        walker: &mut Walker<'_>,
        list: &State,
        query: Option<&str>,
    ) -> Result<bool, ReplayError> {
        let loaded = walker.load(&list.url).await?;
        if is_login_page(&walker.seen) {
            let cause = format!("the site asks for a login at {}", walker.seen.url);
            return Err(ReplayError::Stuck { step: format!("Go to {}", list.url), cause });
        }
        if loaded.is_err() {
            return Ok(false);
        }
        let opened = match &list.within {
            Some(page) => match RouteStep::between(walker.graph, page, &list.id, &[])? {
                Some(route) => walker.follow(route).await,
                None => return Ok(false),
            },
            None => self.click_to_rows(walker).await,
        };
        match (opened, query) {
            (Err(ReplayError::Stuck { .. }), _) => Ok(false),
            (Err(error), _) => Err(error),
            (Ok(()), Some(query)) => {
                Ok(worked(search(walker.tab, &mut walker.seen, query).await)? == Some(true))
            }
            (Ok(()), None) => Ok(true),
        }
    }

    async fn records(&self, walker: &Walker<'_>, list: &State) -> Result<Vec<Record>, ReplayError> {
        if self.choice.set.kind.in_row {
            return Ok(self
                .rows(walker, list)
                .await?
                .into_iter()
                .map(|(record, _)| record)
                .collect());
        }
        let controls = walker.seen.controls.iter().map(|one| &one.control);
        Ok(self.choice.set.linked(&walker.seen.collections, controls))
    }

    /// The rows of the page. One that lacks the action's control is left out if a row that has it is
    /// named as well, since another list may mention the record.
    async fn rows(
        &self,
        walker: &Walker<'_>,
        list: &State,
    ) -> Result<Vec<(Record, ObservedRow)>, ReplayError> {
        let (set, route) = (&self.choice.set, &self.choice.route);
        let Some(page) = set.list_page(&list.url) else { return Ok(Vec::new()) };
        let rows = walker.tab.rows_with_controls().await?;
        let mut rows: Vec<_> = rows
            .into_iter()
            .map(|row| {
                (set.row(&row.item, &page, row.controls.iter().map(|one| &one.control)), row)
            })
            .collect();
        let offers = |(record, row): &(Record, ObservedRow)| match route.row_click {
            Some(at) => {
                !namesakes(&self.steps[at].control, &route.sample, record, &row.controls).is_empty()
            }
            None => !row.fields.is_empty(),
        };
        let fit = |row: &(Record, ObservedRow)| fit(&row.0, self.wanted);
        let best = rows.iter().filter(|row| offers(row)).filter_map(fit).max();
        rows.retain(|row| offers(row) || fit(row) > best);
        Ok(rows)
    }

    /// The one record of a scan that was named.
    fn only(&self, scan: &Scan) -> Result<Record, RecordError> {
        let noun = &self.choice.set.kind.noun;
        let asked = match self.wanted {
            Wanted::Text(text) => text.clone(),
            Wanted::Values(values) => values.values().cloned().collect::<Vec<_>>().join(" "),
        };
        let limit = if scan.is_cut { ", as far as they could be read" } else { "" };
        let (found, fit) = matching(&scan.records, self.wanted);
        let cause = match found[..] {
            [] => {
                let cause = format!("no {noun} in the site's lists has “{asked}”{limit}");
                let seen =
                    if scan.records.is_empty() { &self.choice.set.stored } else { &scan.records };
                return Err(RecordError::new(RecordFault::Unknown, cause, seen));
            }
            [one] if fit == Some(Fit::Whole) || !scan.is_cut => return Ok(one.clone()),
            [_] => format!(
                "“{asked}” is only a part of one {noun}'s text, and the lists could not be read to their end"
            ),
            _ => format!("“{asked}” fits more than one {noun}"),
        };
        Err(RecordError::new(RecordFault::Ambiguous, cause, found))
    }
}

/// The URLs of a list's other views: the links to its own path that have a word and a count, as
/// "2 closed" does.
fn other_views(seen: &Observation) -> Vec<String> {
    let is_view = |control: &&Control| {
        let words = words(&control.name);
        words.iter().any(|word| is_number(word))
            && words.iter().any(|word| !is_number(word))
            && !control.navigation
            && label_risk(&control.name).is_none()
    };
    let links =
        seen.controls.iter().filter(|one| !one.sends).map(|one| &one.control).filter(is_view);
    let is_safe = |url: &String| Url::parse(url).is_ok_and(|url| url_risk(&url).is_none());
    let is_other = |url: &String| {
        !leaves_route(&seen.url, url) && Address::parse(url) != Address::parse(&seen.url)
    };
    links
        .filter_map(|control| control.href.clone())
        .filter(|url| is_other(url) && is_safe(url))
        .collect()
}

/// What a search or a turn of the page gave. None if the page or the guard did not let it work.
fn worked(result: Result<bool, ListError>) -> Result<Option<bool>, ReplayError> {
    match result {
        Err(ListError::Browser(error)) => Err(error.into()),
        other => Ok(other.ok()),
    }
}

fn fit(record: &Record, wanted: &Wanted) -> Option<Fit> {
    match wanted {
        Wanted::Text(text) => record.fit(text),
        Wanted::Values(values) => (record.values == *values).then_some(Fit::Whole),
    }
}

/// The records that fit best, and how well.
fn matching<'r>(all: &'r [Record], wanted: &Wanted) -> (Vec<&'r Record>, Option<Fit>) {
    let best = all.iter().filter_map(|record| fit(record, wanted)).max();
    (all.iter().filter(|record| best.is_some() && fit(record, wanted) == best).collect(), best)
}
