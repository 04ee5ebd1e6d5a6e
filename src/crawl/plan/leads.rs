//! Links in the frontier: which are followed, and when.

use std::collections::HashMap;

use url::Url;

use super::class::{LinkClass, Origin, Relation};
use super::{FrontierEntry, Planner, Priority, Tier, Verdict, VisitStatus};
use crate::crawl::action_signs::says_create;
use crate::crawl::job::{Job, Link, Visit};
use crate::crawl::place::UrlParts;
use crate::lexicon::{Phrase, url_risk};
use crate::model::{Address, Change, Control, Skip, Stop, Target, digest, hash_route};

/// An address waits under at most this many families. It is folded only if all of them are.
const MOST_FAMILIES: usize = 3;

/// A URL to visit, and how the crawl came by it.
pub(super) struct FrontierLink {
    pub url: Url,
    pub address: Address,
    /// The state that links to it. The start URL and a sitemap's pages have none.
    pub source: Option<usize>,
    pub label: String,
    pub class: LinkClass,
    pub priority: Priority,
}

/// What is to become of a lead.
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
            let class = LinkClass { family: own, namesakes: own, ..LinkClass::default() };
            let lead = FrontierLink {
                url,
                address,
                source: None,
                label,
                class,
                priority: Priority::default(),
            };
            self.enqueue(tier, depth, FrontierEntry::FrontierLink(Box::new(lead)));
        }
    }

    /// Queues the links of a state, and says whether any leads to a path that is new and is not just
    /// another view of the same.
    pub(super) fn add_links(
        &mut self,
        source: usize,
        controls: &[Control],
        change: &mut Change,
    ) -> bool {
        let links =
            controls.iter().filter_map(|control| match (&control.outcome.target, &control.href) {
                (Some(Target::Address(address)), Some(href)) => Some((control, address, href)),
                _ => None,
            });
        let from = self.states[source].clone();
        let origin = Origin {
            place: &from.place,
            template: from.template.as_ref(),
            is_variant: from.is_variant,
            growth: from.growth,
        };
        let mut leads = Vec::new();
        let mut outward = false;
        for (control, address, href) in links {
            match (self.visit_statuses.get(address), control.outcome.skipped) {
                (Some(VisitStatus::Shows(state)), _) => {
                    self.states[*state].depth = self.states[*state].depth.min(from.depth + 1)
                }
                (None, Some(reason)) if !self.queued.contains_key(address) => {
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
                    outward |= is_new
                        && class.relation == Relation::Elsewhere
                        && !class.dated
                        && !class.extends;
                    leads.push((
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
        leads.iter().for_each(|(section, _)| lists.entry(*section).or_default().0 += 1);
        for (section, lead) in leads {
            let (size, taken) = lists.entry(section).or_default();
            *taken += 1;
            let reach = &self.scope.reach;
            match reach.rows_per_list.filter(|rows| *size >= reach.data_list_min && *taken > *rows)
            {
                Some(rows) => self.cut_off(&lead.address, Stop::Cap("rows-per-list", rows), change),
                None => self.add_lead(lead, from.depth + 1),
            }
        }
        outward
    }

    fn add_lead(&mut self, lead: FrontierLink, depth: usize) {
        let families = self.queued.entry(lead.address.clone()).or_default();
        if !families.contains(&lead.class.namesakes) {
            families.push(lead.class.namesakes);
            let tier = match lead.priority.weigh(self.families.judge(&lead.class)) {
                Verdict::Go(tier) => tier,
                Verdict::Leave(_) => Tier::Template,
            };
            self.enqueue(
                tier,
                lead.priority.depth(depth),
                FrontierEntry::FrontierLink(Box::new(lead)),
            );
        }
    }

    pub(super) fn settle_lead(
        &mut self,
        lead: &FrontierLink,
        change: &mut Change,
    ) -> Option<(Tier, Job)> {
        match self.plan(lead) {
            Plan::Visit(tier, visit) => return Some((tier, Job::Visit(visit))),
            Plan::Done => {}
            Plan::Alias(state) => self.add_address(lead.address.clone(), state, change),
            Plan::Leave(reason) => self.leave(&lead.address, reason, change),
            Plan::Cut(limit) => self.cut_off(&lead.address, limit, change),
        }
        self.queued.remove(&lead.address);
        None
    }

    /// The job for a lead, with hashes of what its result may change for other leads.
    pub(super) fn preview_visit(&self, lead: &FrontierLink) -> Option<(Tier, Job, Vec<u64>)> {
        let Plan::Visit(tier, visit) = self.plan(lead) else { return None };
        let family = Some(lead.class.family).filter(|_| !self.families.is_fruitful(&lead.class));
        let doubted = visit.doubt.as_ref().map(|doubt| digest([&doubt.name]));
        let stakes = [Some(digest([lead.address.as_str()])), family, doubted];
        Some((tier, Job::Visit(visit), stakes.into_iter().flatten().collect()))
    }

    fn plan(&self, lead: &FrontierLink) -> Plan {
        match self.visit_statuses.get(&lead.address) {
            None | Some(VisitStatus::Left(Skip::Folded | Skip::Budget)) => {}
            // If one link to it warned of a write, another that does not is no safer.
            Some(_) => return Plan::Done,
        }
        let mut url = self.parameters.clean(&lead.url);
        if url != lead.url
            && let Some(VisitStatus::Shows(state)) =
                self.visit_statuses.get(&self.scope.address(&url))
        {
            return Plan::Alias(*state);
        }
        if lead.source.is_some() && hash_route(&url).is_none() {
            url.set_fragment(None);
        }
        let source = lead.source.map(|source| &self.states[source]);
        let verdict = match source {
            Some(source)
                if source.minor
                    && source.is_variant
                    && self.shown.contains(&lead.class.path)
                    && lead.class.relation != Relation::Paging
                    && !(lead.class.is_record && lead.class.relation != Relation::Stacked) =>
            {
                Verdict::Leave(Skip::Folded)
            }
            Some(_) => self.families.judge(&lead.class),
            None => Verdict::Go(Tier::Template),
        };
        let reach = &self.scope.reach;
        let in_section = || {
            self.sections.get(&UrlParts::of(&lead.address).section()).copied().unwrap_or_default()
        };
        let tier = match lead.priority.weigh(verdict) {
            Verdict::Leave(reason) => return Plan::Leave(reason),
            Verdict::Go(tier) => tier,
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
        let doubt = self
            .parameters
            .doubt(&url, lead.class.same_path)
            .filter(|_| reach.screen_dedupe && source.is_some());
        let link = Link {
            from: source.map(|source| source.addresses.clone()).unwrap_or_default(),
            says_create: says_create(&Phrase::new(&lead.label)),
            is_paging: lead.class.relation == Relation::Paging,
        };
        let referrer = source.map(|source| source.way.url.clone());
        Plan::Visit(tier, Visit { url: url.into(), referrer, doubt, link })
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
