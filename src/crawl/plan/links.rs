//! Links in the frontier: which are followed, and when.

use std::collections::HashMap;

use url::Url;

use super::link_class::{LinkClass, Relation, SourcePage};
use super::tier::{Decision, Tier};
use super::{FrontierEntry, Planner, Priority, VisitStatus};
use crate::crawl::action_signs::says_create;
use crate::crawl::job::{Job, Link, Visit};
use crate::crawl::url_parts::UrlParts;
use crate::lexicon::{Phrase, url_risk};
use crate::model::{Address, Change, Control, Skip, Stop, Target, digest, hash_route};

/// The most families under which one address is queued. It is skipped only if all of them are.
const MOST_FAMILIES: usize = 3;

/// A URL to visit, and how the crawl found it.
pub(super) struct FrontierLink {
    pub url: Url,
    pub address: Address,
    /// The state that links to it. The start URL and a sitemap's pages have none.
    pub source: Option<usize>,
    pub label: String,
    pub class: LinkClass,
    pub priority: Priority,
}

/// What to do with a link.
enum Plan {
    /// Its address is settled already.
    Done,
    /// Without needless parameters, it is the address of this state.
    Alias(usize),
    Leave(Skip),
    Cut(Stop),
    Visit(Tier, Visit),
}

impl Planner {
    pub(super) fn add_seeds(&mut self, start: &Url, seeds: Vec<Url>) {
        let is_wanted = |url: &Url| self.scope.refusal(url).is_none() && url_risk(url).is_none();
        let seeds: Vec<_> = seeds.into_iter().filter(is_wanted).collect();
        // Linked pages go first, so that each page is found by a route if it has one.
        let ranked = seeds.into_iter().map(|url| (Tier::Content, usize::MAX, url));
        for (tier, depth, url) in std::iter::once((Tier::Template, 0, start.clone())).chain(ranked)
        {
            let (address, label) = (self.scope.address(&url), url.path().to_owned());
            let own = digest([address.as_str()]);
            let class = LinkClass { family: own, same_label: own, ..LinkClass::default() };
            let link = FrontierLink {
                url,
                address,
                source: None,
                label,
                class,
                priority: Priority::default(),
            };
            self.enqueue(tier, depth, FrontierEntry::FrontierLink(Box::new(link)));
        }
    }

    /// Queues the links of a state, and says whether any leads to a path that is new and is not just
    /// a variant of the same page.
    pub(super) fn add_links(
        &mut self,
        source: usize,
        controls: &[Control],
        change: &mut Change,
    ) -> bool {
        let targets =
            controls.iter().filter_map(|control| match (&control.outcome.target, &control.href) {
                (Some(Target::Address(address)), Some(href)) => Some((control, address, href)),
                _ => None,
            });
        let from = self.states[source].clone();
        let origin = SourcePage {
            place: &from.place,
            template: from.template.as_ref(),
            is_variant: from.is_variant,
            growth: from.growth,
        };
        let mut links = Vec::new();
        let mut leads_elsewhere = false;
        for (control, address, href) in targets {
            match (self.visit_statuses.get(address), control.outcome.skipped) {
                (Some(VisitStatus::Shows(state)), _) => {
                    self.states[*state].depth = self.states[*state].depth.min(from.depth + 1)
                }
                (status, Some(reason))
                    if status.is_none_or(|status| self.was_only_disabled(status))
                        && !self.queued.contains_key(address) =>
                {
                    self.leave(address, reason, change)
                }
                (_, Some(_)) => {}
                _ if self
                    .queued
                    .get(address)
                    .is_some_and(|families| families.len() >= MOST_FAMILIES) => {}
                (_, None) => {
                    let (Ok(url), place) = (Url::parse(href), UrlParts::of(address)) else {
                        continue;
                    };
                    let class = LinkClass::of(&place, control, &origin);
                    let is_new = self.linked.insert(class.path);
                    leads_elsewhere |= is_new
                        && class.relation == Relation::Elsewhere
                        && !class.dated
                        && !class.extends;
                    links.push((
                        digest(place.path.iter().take(2)),
                        FrontierLink {
                            url,
                            address: address.clone(),
                            source: Some(source),
                            label: control.name.clone(),
                            class,
                            priority: self.priority(source, control),
                        },
                    ));
                }
            }
        }
        let mut lists = HashMap::<u64, (usize, usize)>::new();
        links.iter().for_each(|(section, _)| lists.entry(*section).or_default().0 += 1);
        for (section, link) in links {
            let (size, taken) = lists.entry(section).or_default();
            *taken += 1;
            let reach = &self.scope.reach;
            match reach.rows_per_list.filter(|rows| *size >= reach.data_list_min && *taken > *rows)
            {
                Some(rows) => self.cut_off(&link.address, Stop::Cap("rows-per-list", rows), change),
                None => self.add_link(link, from.depth + 1),
            }
        }
        leads_elsewhere
    }

    fn add_link(&mut self, link: FrontierLink, depth: usize) {
        let families = self.queued.entry(link.address.clone()).or_default();
        if !families.contains(&link.class.same_label) {
            families.push(link.class.same_label);
            let tier = match link.priority.weigh(self.families.judge(&link.class)) {
                Decision::Go(tier) => tier,
                Decision::Leave(_) => Tier::Template,
            };
            self.enqueue(
                tier,
                link.priority.depth(depth),
                FrontierEntry::FrontierLink(Box::new(link)),
            );
        }
    }

    pub(super) fn settle_link(
        &mut self,
        link: &FrontierLink,
        change: &mut Change,
    ) -> Option<(Tier, Job)> {
        match self.plan(link) {
            Plan::Visit(tier, visit) => return Some((tier, Job::Visit(visit))),
            Plan::Done => {}
            Plan::Alias(state) => self.add_address(link.address.clone(), state, change),
            Plan::Leave(reason) => self.leave(&link.address, reason, change),
            Plan::Cut(limit) => self.cut_off(&link.address, limit, change),
        }
        self.queued.remove(&link.address);
        None
    }

    /// The job for a link, with dependency keys. Jobs that share a key affect each other.
    pub(super) fn preview_visit(&self, link: &FrontierLink) -> Option<(Tier, Job, Vec<u64>)> {
        let Plan::Visit(tier, visit) = self.plan(link) else { return None };
        let family = Some(link.class.family).filter(|_| !self.families.is_fruitful(&link.class));
        let suspected = visit.suspect.as_ref().map(|suspect| digest([&suspect.name]));
        let dependencies = [Some(digest([link.address.as_str()])), family, suspected];
        Some((tier, Job::Visit(visit), dependencies.into_iter().flatten().collect()))
    }

    /// Whether an address was left only for a disabled link, which says nothing of other links to it.
    fn was_only_disabled(&self, status: &VisitStatus) -> bool {
        self.revision >= 1 && matches!(status, VisitStatus::Left(Skip::Disabled))
    }

    fn plan(&self, link: &FrontierLink) -> Plan {
        match self.visit_statuses.get(&link.address) {
            None | Some(VisitStatus::Left(Skip::Folded | Skip::Budget)) => {}
            Some(status) if self.was_only_disabled(status) => {}
            // If one link to this address looked like a write, the others are no safer.
            Some(_) => return Plan::Done,
        }
        let mut url = self.parameters.clean(&link.url);
        if url != link.url
            && let Some(VisitStatus::Shows(state)) =
                self.visit_statuses.get(&self.scope.address(&url))
        {
            return Plan::Alias(*state);
        }
        if link.source.is_some() && hash_route(&url).is_none() {
            url.set_fragment(None);
        }
        let source = link.source.map(|source| &self.states[source]);
        let decision = match source {
            Some(source)
                if source.adds_nothing
                    && source.is_variant
                    && self.shown.contains(&link.class.path)
                    && link.class.relation != Relation::Paging
                    && !(link.class.is_record && link.class.relation != Relation::Stacked) =>
            {
                Decision::Leave(Skip::Folded)
            }
            Some(_) => self.families.judge(&link.class),
            None => Decision::Go(Tier::Template),
        };
        let reach = &self.scope.reach;
        let in_section = || {
            self.sections.get(&UrlParts::of(&link.address).section()).copied().unwrap_or_default()
        };
        let tier = match link.priority.weigh(decision) {
            Decision::Leave(reason) => return Plan::Leave(reason),
            Decision::Go(tier) => tier,
        };
        if !self.states.is_empty() && source.map_or(0, |source| source.depth) >= reach.max_depth {
            return Plan::Cut(Stop::MaxDepth(reach.max_depth));
        }
        if let Some(most) =
            reach.max_per_section.filter(|most| !self.states.is_empty() && in_section() >= *most)
        {
            return Plan::Cut(Stop::Cap("max-per-section", most));
        }
        if let Some(most) = reach.cross_host.filter(|most| {
            source.is_some() && !self.scope.is_site(&url) && self.foreign_pages >= *most
        }) {
            return Plan::Cut(Stop::Cap("max-cross-host", most));
        }
        let suspect = self
            .parameters
            .suspect(&url, link.class.same_path)
            .filter(|_| reach.screen_dedupe && source.is_some());
        let source_link = Link {
            from: source.map(|source| source.addresses.clone()).unwrap_or_default(),
            says_create: says_create(&Phrase::new(&link.label)),
            is_paging: link.class.relation == Relation::Paging,
            list: source.and_then(|source| source.list),
        };
        let referrer = source.map(|source| source.click_path.url.clone());
        Plan::Visit(tier, Visit { url: url.into(), referrer, suspect, link: source_link })
    }

    fn cut_off(&mut self, address: &Address, limit: Stop, change: &mut Change) {
        self.cut.get_or_insert(limit);
        self.leave(address, Skip::Budget, change);
    }

    pub(super) fn leave(&mut self, address: &Address, reason: Skip, change: &mut Change) {
        if !matches!(self.visit_statuses.get(address), Some(VisitStatus::Shows(_))) {
            self.visit_statuses.insert(address.clone(), VisitStatus::Left(reason));
            change.unvisited.push((address.clone(), reason));
        }
    }

    pub(super) fn add_address(&mut self, address: Address, state: usize, change: &mut Change) {
        self.queued.remove(&address);
        if !matches!(self.visit_statuses.get(&address), Some(VisitStatus::Shows(_))) {
            self.visit_statuses.insert(address.clone(), VisitStatus::Shows(state));
            change.addresses.push((address, self.states[state].id.clone()));
        }
    }
}
