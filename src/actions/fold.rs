//! Grouping the offers that are the same action.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::offers::forms::{button_label, section};
use super::offers::{Effect, HEADER_PAGES, Means, Offer};
use super::patterns::Patterns;
use super::patterns::likeness::{field_names, mostly_shared};
use super::records::Records;
use super::wording::key;
use crate::lexicon::fold as fold_text;
use crate::model::{Skip, UrlPart, UrlTemplate};

/// What fewer than one in this many records have is rare.
const MANY_RECORDS: usize = 5;

/// The offers of one action, the best sample first. There is at least one.
pub struct Group<'s> {
    pub offers: Vec<Offer<'s>>,
    /// Where the sample writes to.
    destination: Option<UrlTemplate>,
}

/// What the offers of one action have in common, apart from their pages and fields.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// The name of the dialog, menu, tab or panel, which is empty for a page.
    Look(String),
    /// The names of what opens the form and of its button, and its section if it needs one.
    Form(String, String, Option<String>),
    /// The control's name, and where it points.
    Control(String, Effect, Option<UrlTemplate>),
}

impl Key {
    fn of(offer: &Offer<'_>) -> Self {
        let opener = offer.opener.map(|opener| key(&opener.control.name)).unwrap_or_default();
        match &offer.means {
            Means::List { .. } | Means::View if offer.at.is_page() => Self::Look(String::new()),
            // The rows of a list that each open are named for their records.
            Means::List { .. } | Means::View if offer.in_row => Self::Look(" ".to_owned()),
            Means::List { .. } | Means::View => Self::Look(opener + " "),
            Means::Form { form, button, .. } => {
                Self::Form(opener, fold_text(&button_label(form, *button)), section(offer))
            }
            Means::Control { control, effect, target } => {
                let is_record = target.as_ref().is_some_and(|it| it.variables().next().is_some());
                let by_target = *effect == Effect::Navigates
                    || (*effect == Effect::Downloads && is_record && offer.in_row);
                let name = if by_target { String::new() } else { key(&control.name) };
                // What a row or a record downloads mostly has a name of its own in its URL.
                let target = target.clone().filter(|_| by_target || *effect != Effect::Downloads);
                Self::Control(name, *effect, target)
            }
        }
    }
}

impl<'s> Group<'s> {
    pub fn sample(&self) -> &Offer<'s> {
        &self.offers[0]
    }

    /// Whether its record is a row.
    pub fn is_in_rows(&self) -> bool {
        self.sample().in_row
    }

    /// Whether the sample's state offers this write several times, and so has rows, even if they were
    /// not read as a list. Two links to one URL count once.
    fn is_repeated(&self) -> bool {
        let here = self.offers.iter().filter(|it| it.at.state.id == self.sample().at.state.id);
        let (mut forms, mut links, mut buttons) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for offer in here.filter(|offer| offer.writes()) {
            match offer.means {
                Means::Form { position, .. } if !offer.site_wide => forms.insert(position),
                Means::Control { control, effect: Effect::Writes | Effect::Unknown, .. }
                    if !control.navigation =>
                {
                    match &control.href {
                        Some(href) => links.insert(href),
                        None => buttons.insert((&control.context, &control.name)),
                    }
                }
                _ => false,
            };
        }
        forms.len() > 1 || links.len() > 1 || buttons.len() > 1
    }

    /// Whether another group's write cannot be this one: it goes to another URL, or to a record that
    /// its page names and this one's does not.
    fn writes_elsewhere(&self, other: &Self) -> bool {
        let Some(destination) = &other.destination else { return false };
        let own = self.sample().pattern.variables().count();
        let adds_record = |pattern: &UrlTemplate| pattern.variables().count() > own;
        self.destination.as_ref().is_some_and(|own| own != destination)
            || (!other.sample().site_wide
                && adds_record(destination)
                && adds_record(other.sample().pattern))
    }

    /// Whether lists leave it out. A link or file that only one of many records has is part of that
    /// record's content.
    pub fn is_secondary(&self, patterns: &Patterns<'_>) -> bool {
        let sample = self.sample();
        let pages: BTreeSet<_> = self.offers.iter().map(|offer| &offer.page.state.id).collect();
        let is_rare = pages.len() * MANY_RECORDS <= patterns.pages(sample.pattern).len();
        let is_link =
            matches!(sample.means, Means::Control { control, .. } if control.href.is_some());
        let is_content =
            is_rare && is_link && !sample.writes() && sample.pattern.variables().next().is_some();
        is_content || self.offers.iter().all(|offer| offer.secondary)
    }

    /// Whether it does the same on the page of any record, as signing out and the site's search do.
    pub fn ignores_page(&self) -> bool {
        match self.sample().means {
            Means::Control { control, .. } => control.outcome.skipped == Some(Skip::SignOut),
            Means::Form { writes, .. } => {
                !writes && self.sample().site_wide && self.sample().at.is_page()
            }
            Means::List { .. } | Means::View => false,
        }
    }

    fn takes_same_fields(&self, offer: &Offer<'_>) -> bool {
        match (&self.sample().means, &offer.means) {
            (Means::Form { form: own, .. }, Means::Form { form, .. }) => {
                mostly_shared(&field_names(own), &field_names(form))
            }
            _ => true,
        }
    }

    fn href(&self) -> Option<&String> {
        match self.sample().means {
            Means::Control { control, .. } => control.href.as_ref(),
            _ => None,
        }
    }

    /// Whether it does the same wherever it is offered.
    fn is_independent_of_page(&self) -> bool {
        let sample = self.sample();
        match &sample.means {
            Means::Control { effect: Effect::Navigates, .. } => true,
            Means::Control { target: Some(_), effect, .. } => {
                *effect != Effect::Downloads && !sample.in_row
            }
            Means::List { .. } | Means::View if sample.at.is_page() => false,
            _ => {
                sample.site_wide
                    && (sample.pattern.variables().next().is_none() || !sample.writes())
            }
        }
    }
}

pub fn fold<'s>(
    mut offers: Vec<Offer<'s>>,
    records: &Records<'s>,
    patterns: &Patterns<'s>,
) -> Vec<Group<'s>> {
    offers.sort_by_cached_key(|offer| (offer.secondary, records.rank(offer)));
    // Each key has its groups, and the positions of those at each pattern.
    let mut by_key = BTreeMap::<Key, (Vec<Group<'s>>, HashMap<_, Vec<usize>>)>::new();
    for offer in offers {
        let (groups, by_pattern) = by_key.entry(Key::of(&offer)).or_default();
        let here = by_pattern.entry(offer.pattern).or_default();
        match here.iter().copied().find(|&at| groups[at].takes_same_fields(&offer)) {
            Some(at) => groups[at].offers.push(offer),
            None => {
                here.push(groups.len());
                groups
                    .push(Group { destination: offer.destination(patterns), offers: vec![offer] });
            }
        }
    }
    for group in by_key.values_mut().flat_map(|(groups, _)| groups) {
        let is_repeated = group.is_repeated();
        group.offers[0].in_row |= is_repeated;
    }
    let is_page = |key: &Key| *key == Key::Look(String::new());
    let folded = by_key
        .into_iter()
        .map(|(key, (groups, _))| if is_page(&key) { groups } else { across_pages(groups) });
    folded.flatten().collect()
}

/// Joins the groups of one key that several kinds of page share, as they do a menu or a header.
fn across_pages(mut groups: Vec<Group<'_>>) -> Vec<Group<'_>> {
    groups.sort_by_key(|group| {
        let pattern = group.sample().pattern;
        (pattern.variables().count(), pattern.parts.len())
    });
    let mut folded: Vec<Group<'_>> = Vec::new();
    while !groups.is_empty() {
        let mut first = groups.remove(0);
        let folder = segments(first.sample().pattern);
        let is_below = |other: &Group<'_>| {
            other.sample().pattern.parts.starts_with(&folder)
                && !other.sample().in_row
                && (other.sample().writes() || other.href() == first.href())
                && !first.writes_elsewhere(other)
                && first.takes_same_fields(other.sample())
        };
        let adds_no_record = |other: &&Group<'_>| {
            other.sample().pattern.variables().count() == first.sample().pattern.variables().count()
        };
        let is_control = matches!(first.sample().means, Means::Control { .. })
            || first.sample().opener.is_some();
        // Pages with one structure may show records with no id in their URLs, and count as one kind.
        let below = groups.iter().filter(|other| is_below(other)).filter(adds_no_record);
        let kinds = below.chain([&first]).map(|group| &group.sample().page.state);
        let kinds: BTreeSet<_> =
            kinds.map(|page| page.template.as_ref().map_or(&page.id.0, |it| &it.0)).collect();
        let is_header = is_control && !first.sample().in_row && kinds.len() >= HEADER_PAGES;
        let is_menu = first.is_independent_of_page();
        let (same, rest) = groups.into_iter().partition(|other: &Group<'_>| {
            let in_menu = is_menu && (other.sample().site_wide || other.is_independent_of_page());
            let is_same_link =
                first.href().is_some() && first.href() == other.href() && !first.sample().in_row;
            ((in_menu && first.takes_same_fields(other.sample()))
                || (is_header && is_below(other))
                || is_same_link)
                && !first.writes_elsewhere(other)
        });
        let same: Vec<Group<'_>> = same;
        first.offers.extend(same.into_iter().flat_map(|group| group.offers));
        folded.push(first);
        groups = rest;
    }
    join_start_pages(folded)
}

/// A page with no id in its URL may show a record all the same, as a wiki's start page does. Its
/// controls that write belong to the action of such records, so that one must be named.
fn join_start_pages(groups: Vec<Group<'_>>) -> Vec<Group<'_>> {
    let has_record = |group: &Group<'_>| group.sample().pattern.variables().next().is_some();
    let (mut kept, others): (Vec<_>, Vec<_>) = groups.into_iter().partition(has_record);
    let with_record = kept.len();
    for group in others {
        let sample = group.sample();
        let may_join = matches!(sample.means, Means::Control { .. })
            && sample.writes()
            && !sample.site_wide
            && !sample.in_row;
        let shows_same = |other: &&mut Group<'_>| {
            let is_row = other.is_in_rows();
            let (own, other) = (&sample.page.state, &other.sample().page.state);
            may_join
                && !is_row
                && own.template.is_some()
                && own.template == other.template
                && own.main_form().is_none()
        };
        match kept[..with_record].iter_mut().find(shows_same) {
            Some(other) => other.offers.extend(group.offers),
            None => kept.push(group),
        }
    }
    kept
}

fn segments(pattern: &UrlTemplate) -> Vec<UrlPart> {
    pattern.segments().cloned().collect()
}
