//! Which records an action is carried out on, and where they are listed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use url::Url;

use super::fold::Group;
use super::offers::{Means, Offer};
use super::patterns::{ANY_RECORD, Patterns, query_length};
use super::site::{Site, StateSummary};
use super::subjects::Subjects;
use crate::model::{RecordType, StateId, UrlPart, UrlTemplate, Variables};

/// The most lists that are kept for finding a record.
const MOST_LISTS: usize = 10;

pub struct Records<'s> {
    site: &'s Site,
    patterns: &'s Patterns<'s>,
    pub subjects: Subjects<'s>,
    /// For each pattern with variables, the states that link to its pages, the best list first.
    lists: BTreeMap<UrlTemplate, Vec<Listing<'s>>>,
    /// The pages that the site's own menu leads to with no choice of a record.
    chosen_by_site: HashSet<&'s StateId>,
    /// For each pattern of `lists`, the most records that one state links to in rows, and elsewhere.
    longest: BTreeMap<UrlTemplate, (usize, usize)>,
    /// The patterns whose variables name no record.
    without_record: HashSet<&'s UrlTemplate>,
}

/// A state that links to records of one pattern.
struct Listing<'s> {
    at: &'s StateSummary,
    /// How many records its rows link to, and how many its other links do.
    in_rows: usize,
    elsewhere: usize,
}

impl<'s> Records<'s> {
    pub fn new(site: &'s Site, patterns: &'s Patterns<'s>, subjects: Subjects<'s>) -> Self {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for at in site.states() {
            for (pattern, listing) in listings(at, site, patterns) {
                lists.entry(pattern).or_default().push(listing);
            }
        }
        for listings in lists.values_mut() {
            listings.sort_by_cached_key(|Listing { at, in_rows, elsewhere }| {
                let is_list = at.main_list().is_some() && *in_rows > 0;
                (
                    !is_list,
                    query_length(&at.url, site) > 0,
                    Reverse((*in_rows, *elsewhere)),
                    at.depth,
                )
            });
        }
        let longest = lists.iter().map(|(pattern, listings)| {
            let most =
                |count: fn(&Listing<'_>) -> usize| listings.iter().map(count).max().unwrap_or(0);
            (pattern.clone(), (most(|it| it.in_rows), most(|it| it.elsewhere)))
        });
        let mut records = Self {
            site,
            patterns,
            subjects,
            longest: longest.collect(),
            lists,
            chosen_by_site: chosen_by_site(site, patterns),
            without_record: HashSet::new(),
        };
        let mut all: HashSet<_> =
            site.pages().filter_map(|page| patterns.of_state(&page.state.id)).collect();
        all.retain(|pattern| records.ignores_record(pattern));
        records.without_record = all;
        records
    }

    /// Orders the offers of one action, so that the first is the best sample.
    pub fn rank(&self, offer: &Offer<'s>) -> impl Ord + use<'s> {
        let (page, at) = (offer.page, offer.at);
        let has_record = offer.pattern.variables().next().is_some();
        let is_sample = has_record && !self.chosen_by_site.contains(&page.state.id);
        let is_list = matches!(offer.means, Means::List { .. });
        let is_lost = at.depth == usize::MAX;
        (
            is_lost,
            is_sample,
            query_length(&page.url, self.site),
            !is_list,
            at.depth,
            page.url.as_str(),
        )
    }

    pub fn of(&self, group: &Group<'s>) -> Option<RecordType> {
        let offer = group.sample();
        if group.is_in_rows() {
            return Some(self.rows(group));
        }
        offer.pattern.variables().next()?;
        if group.ignores_page() || self.without_record.contains(offer.pattern) {
            return None;
        }
        let pattern = self.listed_pattern(offer);
        let mut paths = BTreeSet::new();
        let listings = self.lists.get(pattern).into_iter().flatten().map(|listing| listing.at);
        let lists = listings.filter(|at| {
            paths.insert((self.patterns.of_state(&at.state.id), self.patterns.values(at)))
        });
        let sample = self.patterns.pages(pattern).first();
        Some(RecordType {
            noun: self.subjects.noun(pattern)?,
            pattern: Some(
                sample.map_or_else(|| pattern.clone(), |page| self.patterns.to_reach(page, true)),
            ),
            lists: lists.take(MOST_LISTS).map(|at| at.state.id.clone()).collect(),
            in_row: false,
            required: !self.chosen_by_site.contains(&offer.page.state.id),
        })
    }

    /// The records of an action whose control is in their rows.
    fn rows(&self, group: &Group<'s>) -> RecordType {
        let offer = group.sample();
        let control = match offer.means {
            Means::Control { control, .. } if offer.at.is_page() => Some(control),
            _ => offer.opener.map(|opener| opener.control),
        };
        let mut lists = offer.page.lists.iter().chain(&offer.at.lists);
        let row = control.and_then(|control| lists.find_map(|list| list.row_of(control)));
        let linked = row.and_then(|row| row.links.first()).map(|url| self.patterns.of_url(url));
        let pattern = linked.filter(|linked| {
            let has = |name| linked.variables().any(|own| own == name);
            linked.variables().count() > offer.pattern.variables().count()
                && offer.pattern.variables().all(has)
        });
        let noun = pattern.as_ref().and_then(|pattern| self.subjects.noun(pattern));
        let listed =
            || self.site.wording.singular(&self.subjects.subject(offer.pattern).to_lowercase());
        let mut values = BTreeSet::new();
        let pages = group.offers.iter().map(|offer| offer.page);
        let lists = pages.filter(|page| values.insert(self.patterns.values(page)));
        RecordType {
            noun: noun.filter(|noun| noun != ANY_RECORD).unwrap_or_else(listed),
            lists: lists.take(MOST_LISTS).map(|page| page.state.id.clone()).collect(),
            pattern,
            in_row: true,
            required: true,
        }
    }

    /// Whether pages look the same whichever record their query names, as the admin page of a wiki
    /// does that carries the name of the last article.
    fn ignores_record(&self, pattern: &UrlTemplate) -> bool {
        let pages = self.patterns.pages(pattern);
        let values: BTreeSet<_> = pages.iter().map(|page| self.patterns.values(page)).collect();
        let texts: BTreeSet<_> =
            pages.iter().map(|page| (&page.state.title, page.heading())).collect();
        let from_menu =
            pages.iter().any(|page| self.site.openers(page).any(|it| it.control.navigation));
        let is_listed = self
            .lists
            .get(pattern)
            .is_some_and(|all| all.iter().any(|it| it.in_rows + it.elsewhere > 1));
        pattern.segments().all(|part| part.variable().is_none())
            && values.len() > 1
            && texts.len() == 1
            && (from_menu || pattern.parameters().any(|part| part.literal().is_some()))
            && !is_listed
    }

    /// The pattern by which lists link to the record of an offer's page. It is that page's own, or one
    /// with the same variables that shares its start or links to it.
    fn listed_pattern(&self, offer: &Offer<'s>) -> &UrlTemplate {
        let own = offer.pattern;
        let values = self.patterns.values(offer.page);
        let is_listed = self.patterns.is_linked_from_rows(own);
        let linking: BTreeSet<_> = self
            .site
            .openers(offer.page)
            .map(|opener| self.site.page_of(opener.host))
            .filter(|page| self.patterns.values(page) == values)
            .filter_map(|page| self.patterns.of_state(&page.state.id))
            .filter(|pattern| !is_listed || name_same_records(pattern, own))
            .collect();
        let own_parts = record_parts(own);
        let fitting = self
            .longest
            .iter()
            .filter(|(pattern, _)| linking.contains(pattern) || record_parts(pattern) == own_parts);
        let best =
            fitting.min_by_key(|(pattern, longest)| (Reverse(**longest), pattern.parts.len()));
        best.map_or(own, |(pattern, _)| pattern)
    }
}

/// The parts of a pattern that name its record: the path up to its last variable, or all of a path
/// with none, and the variables of the query.
fn record_parts(pattern: &UrlTemplate) -> Vec<&UrlPart> {
    let mut parts: Vec<_> = pattern.segments().collect();
    if let Some(end) = parts.iter().rposition(|part| part.variable().is_some()) {
        parts.truncate(end + 1);
    }
    parts.extend(pattern.parameters().filter(|part| part.variable().is_some()));
    parts
}

/// Whether equal values in two patterns name one record. Those of `/user.php?id=1` and
/// `/post.php?id=1` are equal only by chance.
fn name_same_records(one: &UrlTemplate, other: &UrlTemplate) -> bool {
    one.variables().all(|name| name != ANY_RECORD) || record_parts(one) == record_parts(other)
}

/// The records that a state links to, other than its own, by their pattern.
fn listings<'s>(
    at: &'s StateSummary,
    site: &Site,
    patterns: &Patterns<'s>,
) -> BTreeMap<UrlTemplate, Listing<'s>> {
    let own = patterns.values(site.page_of(at));
    let rows = at.lists.iter().flat_map(|list| &list.rows).filter_map(|row| row.links.first());
    let hrefs = at
        .state
        .controls
        .iter()
        .filter(|control| !control.inline || at.lists.is_empty())
        .filter_map(|control| Url::parse(control.href.as_ref()?).ok());
    let (mut listings, mut counted) = (BTreeMap::new(), BTreeSet::new());
    for (url, in_row) in rows.map(|url| (url.clone(), true)).chain(hrefs.map(|url| (url, false))) {
        let pattern = patterns.of_url(&url);
        let values = pattern.captures(&url, &site.start).unwrap_or_default();
        let is_other = values.iter().any(|(name, value)| own.get(name) != Some(value));
        if is_other && pattern.origin.is_none() && counted.insert((pattern.clone(), values)) {
            let listing =
                listings.entry(pattern).or_insert(Listing { at, in_rows: 0, elsewhere: 0 });
            *(if in_row { &mut listing.in_rows } else { &mut listing.elsewhere }) += 1;
        }
    }
    listings
}

/// The pages of a record that the start page's menu links to under a name of its own, such as "My
/// profile", and the other pages of that record.
fn chosen_by_site<'s>(site: &'s Site, patterns: &Patterns<'s>) -> HashSet<&'s StateId> {
    let at_root = site.states().filter(|at| site.page_of(at).state.id == site.root);
    let menu: Vec<_> =
        at_root.flat_map(|at| &at.state.controls).filter(|control| control.navigation).collect();
    let links = menu
        .iter()
        .filter_map(|control| Some((control, site.leads_to(control).filter(|to| to.is_page())?)));
    // The crawl may have followed only one of a menu's links to records.
    let mut offered = BTreeMap::<_, BTreeSet<Variables>>::new();
    for control in &menu {
        let visited = site.leads_to(control).filter(|to| to.is_page()).map(|to| to.url.clone());
        let Some(url) = visited.or_else(|| Url::parse(control.href.as_ref()?).ok()) else {
            continue;
        };
        let pattern = patterns.of_url(&url);
        let values = pattern.captures(&url, &site.start);
        offered.entry(pattern).or_default().extend(values);
    }
    let own_values =
        site.pages().find(|page| page.state.id == site.root).map(|root| patterns.values(root));
    let mut queue: Vec<&StateSummary> = Vec::new();
    for (control, page) in links {
        let (pattern, values) = (patterns.of_state(&page.state.id), patterns.values(page));
        let has_rival = pattern.and_then(|it| offered.get(it)).is_some_and(|all| all.len() > 1);
        if values.is_empty() || Some(&values) == own_values.as_ref() || has_rival {
            continue;
        }
        let lists = site.states().flat_map(|at| at.main_list());
        let mut own_rows =
            lists.flat_map(|list| &list.rows).filter(|row| row.links.first() == Some(&page.url));
        let names_record =
            [page.heading(), &page.state.title].iter().any(|text| text.contains(&control.name))
                || own_rows.any(|row| !row.is_bare && row.text.starts_with(&control.name));
        if !names_record {
            queue.push(page);
        }
    }
    let mut chosen = HashSet::new();
    while let Some(at) = queue.pop() {
        if chosen.insert(&at.state.id) {
            let values = patterns.values(site.page_of(at));
            let next = at.state.controls.iter().filter_map(|control| site.leads_to(control));
            let pattern = |at: &'s StateSummary| patterns.of_state(&site.page_of(at).state.id);
            queue.extend(next.filter(|&next| {
                patterns.values(site.page_of(next)) == values
                    && pattern(at).zip(pattern(next)).is_some_and(|(a, b)| name_same_records(a, b))
            }));
        }
    }
    chosen
}
