//! Taking in a visited page: whether it is a new state, and what it says about its family.

use url::Url;

use super::class::{LinkClass, Relation};
use super::families::Yield;
use super::leads::FrontierLink;
use super::novelty::News;
use super::{Planner, StateSummary, VisitStatus};
use crate::crawl::job::{ClickPath, Finding, Visit};
use crate::crawl::place::UrlParts;
use crate::extract::ExtractedState;
use crate::model::{Address, Change, Skip, StateId, digest};

/// A page on a path that keeps growing needs this much new text to count as content.
const LEAST_WORDS: usize = 80;

impl Planner {
    pub(super) fn take_visit(
        &mut self,
        lead: &FrontierLink,
        visit: &Visit,
        finding: Finding,
        change: &mut Change,
    ) {
        self.queued.remove(&lead.address);
        let (screen, needless) = match finding {
            Finding::Page { screen, needless } => (*screen, needless),
            Finding::Left(reason) => {
                self.visits += usize::from(reason != Skip::Robots);
                if reason == Skip::Action {
                    self.families.acted(&lead.class);
                }
                return self.leave(&lead.address, reason, change);
            }
            Finding::Tried(_) => return,
        };
        self.visits += 1;
        let failed = screen.state.error.is_some();
        if let Some(doubt) = visit.doubt.as_ref().filter(|_| !failed) {
            self.parameters.learn(doubt, needless);
        }
        let asked =
            visit.doubt.as_ref().filter(|_| needless).map_or(&visit.url, |doubt| &doubt.without);
        let address_of = |url: &str| {
            Url::parse(url).map_or(lead.address.clone(), |url| {
                self.scope.address(&self.parameters.clean(&url))
            })
        };
        let (asked_address, landed) = (address_of(asked), address_of(&screen.state.url));
        let (asked_place, landed_place) = (UrlParts::of(&asked_address), UrlParts::of(&landed));

        let by_address = self.visit_statuses.get(&landed).and_then(|status| {
            if let VisitStatus::Shows(state) = status { Some(*state) } else { None }
        });
        // Two empty screens may well be different pages that failed to draw.
        let is_telling = !screen.marks.blocks.is_empty() || !screen.marks.rows.is_empty();
        let by_look = self
            .screens
            .get(&screen.marks.fingerprint)
            .copied()
            .filter(|_| self.scope.reach.screen_dedupe && is_telling && !failed);
        let state = match by_address.or(by_look) {
            Some(state) => {
                self.families.learn(&lead.class, Yield::Nothing);
                state
            }
            None => {
                // An app that writes its view's settings into the URL has not moved to another page.
                let own = if landed_place.path == asked_place.path
                    && landed_place.query.len() > asked_place.query.len()
                {
                    &asked_address
                } else {
                    &landed
                };
                self.add_page(lead, own, asked, screen, change)
            }
        };
        for address in [landed, asked_address, lead.address.clone()] {
            self.add_address(address, state, change);
        }
    }

    fn add_page(
        &mut self,
        lead: &FrontierLink,
        address: &Address,
        url: &str,
        mut screen: ExtractedState,
        change: &mut Change,
    ) -> usize {
        let (index, class, failed) = (self.states.len(), &lead.class, screen.state.error.is_some());
        let source = lead.source.map(|source| self.states[source].clone());
        let page =
            source.as_ref().map(|source| self.states[source.page].clone()).unwrap_or_default();
        let (template, is_new) = (!failed).then(|| self.novelty.template(&screen.marks)).unzip();
        let same_template = template.is_some() && template == page.template;
        let is_variant = class.relation != Relation::Elsewhere
            && (same_template || (class.same_path && screen.marks.heading.1 == page.heading));
        let (place, has_rows) = (UrlParts::of(address), !screen.marks.rows.is_empty());
        self.shown.insert(digest(&place.path));
        self.tally.page(&place);
        self.tally.failed += usize::from(failed);
        self.foreign_pages += usize::from(lead.source.is_some() && !self.scope.is_site(&lead.url));
        *self.sections.entry(place.section()).or_default() += 1;
        self.screens.entry(screen.marks.fingerprint).or_insert(index);
        let known = StateSummary {
            id: StateId::of([address.as_str()]),
            page: index,
            way: ClickPath { url: url.to_owned(), steps: Vec::new() },
            place,
            addresses: [url, &screen.state.url]
                .iter()
                .filter_map(|url| Url::parse(url).ok())
                .map(|url| self.scope.address(&url))
                .chain([address.clone()])
                .collect(),
            depth: source.map_or(usize::from(index > 0), |source| source.depth + 1),
            template: template.clone(),
            heading: screen.marks.heading.1,
            is_variant,
            site_wide: false,
            minor: false,
            dull: false,
            growth: if class.extends && same_template { page.growth + 1 } else { 0 },
        };
        (screen.state.label, screen.state.template) = (lead.label.clone(), template);
        // Known before its links are read, so that those to itself are no leads.
        self.states.push(known);
        self.add_address(address.clone(), index, change);
        let (news, outward) = self.add_state(index, screen, change);

        let found = match (is_variant, is_new) {
            (false, Some(true)) => Yield::Template,
            _ if has_own_content(class, is_variant, &news, outward) => Yield::Content,
            _ => Yield::Nothing,
        };
        // A sort or filter may bring new rows, but its buttons and other links are its list's.
        let is_list_view = is_variant && has_rows && !news.heading.1 && !news.is_mostly_new();
        self.states[index].minor = found == Yield::Nothing || is_list_view;
        // A record that fails says nothing about the next one.
        if !failed || class.relation != Relation::Elsewhere {
            self.families.learn(class, found);
        }
        index
    }

    /// Stores the state that was last pushed, and queues its links and buttons.
    pub(super) fn add_state(
        &mut self,
        index: usize,
        screen: ExtractedState,
        change: &mut Change,
    ) -> (News, bool) {
        let ExtractedState { mut state, buttons, folded, cuts, marks, missed } = screen;
        self.tally.cut(&state.url, &cuts);
        self.tally.unread += folded;
        while !self.ids.insert(self.states[index].id.clone()) {
            self.states[index].id = StateId::of([&self.states[index].id.0]);
        }
        state.id = self.states[index].id.clone();
        if index == 0 {
            change.root = Some(state.id.clone());
        }
        state.controls.iter().for_each(|control| self.tally.skipped(control));
        self.tally.blocked(&state.sends, &missed, &state.url);
        self.add_buttons(index, &state.controls, &buttons);
        let outward = self.add_links(index, &state.controls, change);
        change.states.push(state);
        (self.novelty.take_in(&marks), outward)
    }
}

/// Whether a page was worth its visit. Another view of a page must bring more than its own name.
fn has_own_content(class: &LinkClass, is_variant: bool, news: &News, outward: bool) -> bool {
    let (new_words, mostly_new) = (news.words.0, news.is_mostly_new());
    match class.relation {
        _ if class.dated => outward || (new_words >= LEAST_WORDS && mostly_new),
        _ if !is_variant => news.anything || outward,
        Relation::Stacked => false,
        Relation::Growing => outward || (new_words >= LEAST_WORDS && mostly_new),
        Relation::Paging => outward || news.rows || news.heading.1 || mostly_new,
        Relation::Query | Relation::Elsewhere => {
            outward || news.rows || news.heading.0 || (mostly_new && new_words >= LEAST_WORDS)
        }
    }
}
