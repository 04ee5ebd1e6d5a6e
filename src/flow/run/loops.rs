//! `for_each` and `paginate`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};
use url::Url;

use super::outcome::{OpResult, StepOutcome};
use super::{Runner, controls};
use crate::flow::Status;
use crate::flow::action::Filter;
use crate::flow::record::PAGES_LEFT;
use crate::flow::size::MOST_ROWS;
use crate::flow::steps::Step;
use crate::flow::variables::references_in;
use crate::interact::{KnownList, NextPage, fingerprint, repeated_rows};
use crate::lexicon::TextPattern;
use crate::model::{Control, count};
use crate::page::{Observation, ObservedControl};

/// The state of the running loops.
#[derive(Default)]
pub(super) struct Loops {
    /// The variable and the control of each `for_each`, the innermost last.
    items: Vec<(String, Control)>,
    /// The state of each running `paginate`, the innermost last.
    pagers: Vec<Paging>,
}

/// A running `paginate`.
#[derive(Default)]
struct Paging {
    /// The rows or controls that each step of its body saw on the last page.
    met: HashMap<String, Vec<String>>,
    /// The list that each `collect` of its body read on the first page.
    lists: HashMap<String, KnownList>,
    /// How many `for_each` were running when it began.
    depth: usize,
    /// The selector of its next control, if the flow gives one.
    next: Option<String>,
    /// The present page's URL, and how often the page was turned without that changing.
    url: String,
    turns: usize,
}

impl Loops {
    /// The control of a running loop that has this selector.
    pub fn control_at(&self, selector: &str) -> Option<Control> {
        let mut controls = self.items.iter().rev().map(|(_, control)| control);
        controls.find(|control| control.locator.css == selector).cloned()
    }

    /// The selector of the item that a step's `href` refers to.
    pub fn selector_for(&self, step: &Step) -> Option<String> {
        let root = references_in(step.arguments.get("href")?).first()?.split('.').next()?;
        let (_, control) = self.items.iter().rev().find(|(name, _)| name == root)?;
        Some(control.locator.css.clone())
    }

    /// Whether the innermost `paginate` has seen rows or controls under this key.
    pub fn has_met(&self, key: &str) -> bool {
        self.pagers.last().is_some_and(|paging| paging.met.contains_key(key))
    }

    /// The lists that the steps of the innermost `paginate` have read, by step. None inside a nested
    /// `for_each`, where each iteration may be on another page.
    pub fn known_lists(&mut self) -> Option<&mut HashMap<String, KnownList>> {
        let paging = self.pagers.last_mut().filter(|paging| paging.depth == self.items.len());
        paging.map(|paging| &mut paging.lists)
    }

    /// How many leading items of `now` repeat the previous page, as when "Load more" adds rows.
    pub fn already_met(&mut self, key: String, now: Vec<String>) -> usize {
        // Pages are not compared inside a nested `for_each`: each iteration has another item.
        let paging = self.pagers.last_mut().filter(|paging| paging.depth == self.items.len());
        let Some(Paging { met, .. }) = paging else { return 0 };
        let count = met.get(&key).map_or(0, |last| repeated_rows(last, &now));
        met.insert(key, now);
        count
    }
}

impl Runner<'_> {
    pub(super) async fn for_each(
        &mut self,
        step: &Step,
        filter: &Filter,
        name: &str,
        max: usize,
    ) -> OpResult {
        let page = self.look(0).await?;
        let mut found = self.matching(&page, filter).await?;
        let key = |seen: &&ObservedControl| {
            let Control { name, context, href, .. } = &seen.control;
            format!("{name} {context:?} {href:?}")
        };
        found.drain(..self.loops.already_met(step.path.clone(), found.iter().map(key).collect()));
        let (total, most) = (found.len(), filter.limit.unwrap_or(max));
        if total > most && filter.limit.is_none() {
            self.warn(format!(
                "{}: only {most} of {total} controls were taken; raise max",
                step.path
            ));
        }
        if page.folded > 0 {
            let folded = count(page.folded, "control");
            self.warn(format!(
                "{}: {folded} that repeat others or are past the limit were not read",
                step.path
            ));
        }
        found.truncate(most);
        let started = format!("found {}", count(found.len(), "control"));
        self.emit(
            Some(step),
            StepOutcome::new(Status::Started, started).with("count", found.len()),
        );
        for (index, seen) in found.iter().enumerate() {
            if index > 0 {
                self.return_to(&page.url).await?;
            }
            self.loops.items.push((name.to_owned(), seen.control.clone()));
            self.repeat(step, [("index", index.into()), (name, controls::item(seen, index))])
                .await?;
            self.loops.items.pop();
        }
        let done = format!("did {}", count(found.len(), "control"));
        Ok(StepOutcome::ok(done).with("count", found.len()))
    }

    async fn matching<'p>(
        &mut self,
        page: &'p Observation,
        filter: &Filter,
    ) -> OpResult<Vec<&'p ObservedControl>> {
        let label = filter.label.as_deref().map(|label| TextPattern::new(label, true));
        let label = label.transpose().map_err(StepOutcome::abort)?;
        let fits = |seen: &&ObservedControl| {
            let kind = controls::kind_of(seen);
            let of_kind =
                kind.is_some() && (filter.kind.is_none() || filter.kind.as_deref() == kind);
            of_kind
                && !seen.disabled
                && label.as_ref().is_none_or(|label| label.is_match(&seen.control.name))
        };
        let mut found: Vec<_> = page.controls.iter().filter(fits).collect();
        if let Some(selector) = filter.selector.as_deref().filter(|selector| !selector.is_empty()) {
            let elements: Vec<_> = found.iter().map(|seen| seen.element).collect();
            let inside = self.tab().await?.within(selector, &elements).await?;
            found.retain(|seen| inside.contains(&seen.element));
        }
        // A row often links to its file twice, by its name and by an icon.
        let mut files = HashSet::new();
        found.retain(|seen| {
            let file =
                seen.control.href.as_ref().filter(|_| controls::kind_of(seen) == Some("download"));
            file.is_none_or(|file| files.insert(file))
        });
        Ok(found)
    }

    pub(super) async fn paginate(
        &mut self,
        step: &Step,
        most: usize,
        next: Option<String>,
    ) -> OpResult {
        let depth = self.loops.items.len();
        self.loops.pagers.push(Paging { depth, next: next.clone(), ..Paging::default() });
        let (mut shown, mut pages) = (HashSet::new(), 0);
        let ended = loop {
            let page = self.look(MOST_ROWS).await?;
            if !shown.insert(fingerprint(&page)) {
                break Ok("the content repeats");
            }
            if most == 0 {
                self.warn(format!("{}: no page was read; raise max_pages", step.path));
                break Ok("max_pages was reached");
            }
            pages += 1;
            if let Some(paging) = self.loops.pagers.last_mut() {
                paging.turns = if paging.url == page.url { paging.turns + 1 } else { 0 };
                paging.url.clone_from(&page.url);
            }
            let turned = StepOutcome::new(Status::Page, format!("page {pages}"));
            self.emit(Some(step), turned.with("page", pages).with("url", &page.url));
            self.repeat(step, [("page", pages.into())]).await?;
            self.return_to(&page.url).await?;
            match self.turn_page(next.as_deref(), pages == most).await {
                Ok(None) => {}
                Ok(Some(reason)) => break Ok(reason),
                Err(outcome) => break Err(outcome),
            }
        };
        self.loops.pagers.pop();
        let reason = ended.map_err(|outcome| outcome.with("pages", pages))?;
        let done = StepOutcome::ok(format!("did {}; {reason}", count(pages, "page")));
        Ok(done.with("pages", pages).with("reason", reason))
    }

    /// Goes to the next page, or says why not.
    async fn turn_page(
        &mut self,
        selector: Option<&str>,
        at_cap: bool,
    ) -> OpResult<Option<&'static str>> {
        let page = self.look(0).await?;
        let turned = match NextPage::find(self.tab().await?, &page, selector).await? {
            NextPage::Disabled => return Ok(Some("the next page is disabled")),
            NextPage::None => return Ok(Some("there is no next page")),
            _ if at_cap => return Ok(Some(PAGES_LEFT)),
            NextPage::Control(next) => self.press(&page, next).await?,
            NextPage::Link(link) => self.load(&link).await?,
        };
        if turned.status == Status::Ok { Ok(None) } else { Err(turned) }
    }

    /// Goes back to a list's page, if a loop's body has left it. A list that is paged by script
    /// loads at its first page, and is turned to where it was.
    async fn return_to(&mut self, url: &str) -> OpResult<()> {
        if self.look(0).await?.url == url {
            return Ok(());
        }
        self.leave_page();
        let page = Url::parse(url).map_err(StepOutcome::abort)?;
        self.replayer_at(&page).await?.open(url).await.map_err(StepOutcome::abort)?;
        let paging = self.loops.pagers.last().filter(|paging| paging.url == url);
        let (turns, next) =
            paging.map(|paging| (paging.turns, paging.next.clone())).unwrap_or_default();
        for _ in 0..turns {
            if let Some(reason) = self.turn_page(next.as_deref(), false).await? {
                return Err(StepOutcome::abort(format!(
                    "the list cannot be turned to where it was, as {reason}"
                )));
            }
        }
        Ok(())
    }

    /// Runs a loop's body once, with these variables.
    pub(super) async fn repeat<const N: usize>(
        &mut self,
        step: &Step,
        variables: [(&str, Value); N],
    ) -> OpResult<()> {
        let variables = variables.into_iter().map(|(name, value)| (name.to_owned(), value));
        self.variables.loops.push(variables.collect::<Map<_, _>>());
        let ran = self.block(&step.body).await;
        self.variables.loops.pop();
        ran.map_err(|super::Ended| StepOutcome::abort("a step in the loop ended the run"))
    }
}
