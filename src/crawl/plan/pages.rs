//! Processing a visited page: whether it is a new state, and what it says about its family.

use url::Url;

use super::families::Yield;
use super::link_class::{LinkClass, Relation};
use super::links::FrontierLink;
use super::novelty::NewContent;
use super::{Planner, StateSummary, VisitStatus};
use crate::browser::Blocked;
use crate::crawl::action_signs::RowOrder;
use crate::crawl::job::{ClickPath, Finding, Visit};
use crate::crawl::url_parts::UrlParts;
use crate::extract::ExtractedState;
use crate::model::{Address, Change, Skip, StateId, digest};

/// A page on a path that keeps growing needs this much new text to count as content.
const LEAST_WORDS: usize = 80;

impl Planner {
    pub(super) fn take_visit(
        &mut self,
        link: &FrontierLink,
        visit: &Visit,
        finding: Finding,
        change: &mut Change,
    ) {
        self.queued.remove(&link.address);
        let (extracted, needless) = match finding {
            Finding::Page { extracted, needless } => (*extracted, needless),
            Finding::Left(reason) => {
                self.visits += usize::from(reason != Skip::Robots);
                if reason == Skip::Action {
                    self.families.acted(&link.class);
                }
                return self.leave(&link.address, reason, change);
            }
            Finding::Tried(_) => return,
        };
        self.visits += 1;
        let failed = extracted.state.error.is_some();
        if let Some(suspect) = visit.suspect.as_ref().filter(|_| !failed) {
            self.parameters.learn(suspect, needless);
        }
        let asked = visit
            .suspect
            .as_ref()
            .filter(|_| needless)
            .map_or(&visit.url, |suspect| &suspect.without);
        let address_of = |url: &str| {
            Url::parse(url).map_or(link.address.clone(), |url| {
                self.scope.address(&self.parameters.clean(&url))
            })
        };
        let (asked_address, landed) = (address_of(asked), address_of(&extracted.state.url));
        let (asked_place, landed_place) = (UrlParts::of(&asked_address), UrlParts::of(&landed));

        let by_address = self.visit_statuses.get(&landed).and_then(|status| {
            if let VisitStatus::Shows(state) = status { Some(*state) } else { None }
        });
        // Two empty states may well be different pages that failed to draw.
        let is_telling = !extracted.hashes.blocks.is_empty() || !extracted.hashes.rows.is_empty();
        let by_look = self
            .by_content
            .get(&extracted.hashes.fingerprint)
            .copied()
            .filter(|_| self.scope.reach.screen_dedupe && is_telling && !failed);
        let state = match by_address.or(by_look) {
            Some(state) => {
                self.families.learn(&link.class, Yield::Nothing);
                state
            }
            None => {
                // An app that writes its state's settings into the URL has not moved to another page.
                let own = if landed_place.path == asked_place.path
                    && landed_place.query.len() > asked_place.query.len()
                {
                    &asked_address
                } else {
                    &landed
                };
                self.add_page(link, own, asked, extracted, change)
            }
        };
        for address in [landed, asked_address, link.address.clone()] {
            self.add_address(address, state, change);
        }
    }

    fn add_page(
        &mut self,
        link: &FrontierLink,
        address: &Address,
        url: &str,
        mut extracted: ExtractedState,
        change: &mut Change,
    ) -> usize {
        let (index, class, failed) =
            (self.states.len(), &link.class, extracted.state.error.is_some());
        let source = link.source.map(|source| self.states[source].clone());
        let page =
            source.as_ref().map(|source| self.states[source.page].clone()).unwrap_or_default();
        let (template, is_new) =
            (!failed).then(|| self.novelty.template(&extracted.hashes)).unzip();
        let same_template = template.is_some() && template == page.template;
        let is_variant = class.relation != Relation::Elsewhere
            && (same_template || (class.same_path && extracted.hashes.heading.1 == page.heading));
        let (place, has_rows) = (UrlParts::of(address), !extracted.hashes.rows.is_empty());
        self.start_is_empty &= failed || source.as_ref().is_none_or(|from| from.page != 0);
        self.shown.insert(digest(&place.path));
        self.tally.page(&place);
        self.tally.failed += usize::from(failed);
        self.tally.rate_limited += usize::from(extracted.state.status == Some(429));
        self.foreign_pages += usize::from(link.source.is_some() && !self.scope.is_site(&link.url));
        *self.sections.entry(place.section()).or_default() += 1;
        self.by_content.entry(extracted.hashes.fingerprint).or_insert(index);
        let known = StateSummary {
            id: StateId::of([address.as_str()]),
            page: index,
            click_path: ClickPath { url: url.to_owned(), steps: Vec::new() },
            place,
            addresses: [url, &extracted.state.url]
                .iter()
                .filter_map(|url| Url::parse(url).ok())
                .map(|url| self.scope.address(&url))
                .chain([address.clone()])
                .collect(),
            depth: source.map_or(usize::from(index > 0), |source| source.depth + 1),
            template: template.clone(),
            heading: extracted.hashes.heading.1,
            list: RowOrder::of(&extracted.hashes),
            is_variant,
            site_wide: false,
            adds_nothing: false,
            is_nested_without_text: false,
            growth: if class.extends && same_template { page.growth + 1 } else { 0 },
            views: 0,
        };
        (extracted.state.label, extracted.state.template) = (link.label.clone(), template);
        // The state is registered before its links are read, so that links to itself are not queued.
        self.states.push(known);
        self.add_address(address.clone(), index, change);
        let (new_content, leads_elsewhere) = self.add_state(index, extracted, change);

        let found = match (is_variant, is_new) {
            (false, Some(true)) => Yield::Template,
            _ if has_own_content(class, is_variant, &new_content, leads_elsewhere) => {
                Yield::Content
            }
            _ => Yield::Nothing,
        };
        // A sort or filter may bring new rows, but it has the same buttons and links as the plain list.
        let is_list_view =
            is_variant && has_rows && !new_content.heading.1 && !new_content.is_mostly_new();
        self.states[index].adds_nothing = found == Yield::Nothing || is_list_view;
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
        extracted: ExtractedState,
        change: &mut Change,
    ) -> (NewContent, bool) {
        let is_bare = extracted.is_bare();
        let ExtractedState { mut state, buttons, trials, folded, cuts, hashes, missed, frames } =
            extracted;
        self.tally.frames(frames);
        self.tally.cut(&state.url, &cuts);
        self.tally.unread += folded;
        while !self.ids.insert(self.states[index].id.clone()) {
            self.states[index].id = StateId::of([&self.states[index].id.0]);
        }
        state.id = self.states[index].id.clone();
        if index == 0 {
            change.root = Some(state.id.clone());
            // A page that only links on may well send its statistics elsewhere.
            let is_needed = |one: &Blocked| one.request.is_to_site() || state.controls.is_empty();
            self.start_is_empty =
                is_bare && missed.iter().any(|one| is_needed(one) && one.allowance.is_some());
        }
        state.controls.iter().for_each(|control| self.tally.skipped(control));
        self.tally.blocked(&state.sends, &missed, &state.url);
        self.add_buttons(index, &state.controls, &buttons);
        self.add_trials(index, trials);
        let leads_elsewhere = self.add_links(index, &state.controls, change);
        change.states.push(state);
        (self.novelty.take_in(&hashes), leads_elsewhere)
    }
}

/// Whether a page was worth its visit. A variant of a page must bring more than a new heading.
fn has_own_content(
    class: &LinkClass,
    is_variant: bool,
    new_content: &NewContent,
    leads_elsewhere: bool,
) -> bool {
    let (new_words, mostly_new) = (new_content.words.0, new_content.is_mostly_new());
    match class.relation {
        _ if class.dated => leads_elsewhere || (new_words >= LEAST_WORDS && mostly_new),
        _ if !is_variant => new_content.anything || leads_elsewhere,
        Relation::Stacked => false,
        Relation::Growing => leads_elsewhere || (new_words >= LEAST_WORDS && mostly_new),
        Relation::Paging => {
            leads_elsewhere || new_content.rows || new_content.heading.1 || mostly_new
        }
        Relation::Query | Relation::Elsewhere => {
            leads_elsewhere
                || new_content.rows
                || new_content.heading.0
                || (mostly_new && new_words >= LEAST_WORDS)
        }
    }
}
