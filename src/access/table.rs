//! The table of pages and actions by profile.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::crawls::{Crawl, Crawls, is_screen};
use super::judging::ProbeResult;
use super::probe::Probe;
use crate::actions::steady_key;
use crate::extract::leaves_route;
use crate::model::{Action, ActionType, Address, Profile, State};

/// Whether a profile reaches a page or an action. Of several, the least in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Yes,
    /// It opens by its URL, although nothing links to it.
    Unlinked,
    /// It failed, or the probe could not tell what it showed.
    Unsure,
    Refused,
    /// The crawl stopped early, and may not have come to it.
    Unknown,
    /// The profile is not offered it.
    No,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    Page,
    Action,
}

#[derive(Debug, Serialize)]
pub struct Row {
    /// The pattern of the page's URL.
    pub page: String,
    pub kind: RowKind,
    /// The page's title, or the action's name.
    pub name: String,
    /// The ids that the profiles' graphs have for the action.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub ids: BTreeSet<String>,
    pub access: BTreeMap<Profile, Reach>,
}

#[derive(Debug, Serialize)]
pub struct AccessTable {
    /// `unlinked` if a probe opened a page that nothing links to, `unsure` if one could not tell, else `ok`.
    pub status: &'static str,
    pub host: String,
    pub profiles: Vec<Profile>,
    /// Each page, followed by its actions.
    pub rows: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probes: Option<Vec<Probe>>,
    pub warnings: Vec<String>,
}

impl AccessTable {
    pub fn new(crawls: &Crawls, probes: Option<Vec<Probe>>) -> Self {
        let probed = probes.as_deref().unwrap_or_default();
        let mut rows = page_rows(crawls, probed);
        rows.extend(action_rows(crawls, probed, false));
        rows.sort_by(|a, b| (&a.page, a.kind, &a.name).cmp(&(&b.page, b.kind, &b.name)));
        let warning = |crawl: &Crawl| {
            let (profile, stopped) = (&crawl.profile, crawl.report.cut()?);
            Some(format!(
                "the crawl of the profile {profile} is incomplete ({stopped}), so it may have missed links"
            ))
        };
        let status = if probed.iter().any(Probe::is_unlinked) {
            "unlinked"
        } else if probed.iter().any(|probe| probe.result == ProbeResult::Unsure) {
            "unsure"
        } else {
            "ok"
        };
        Self {
            status,
            host: crawls.host.clone(),
            profiles: crawls.all.iter().map(|crawl| crawl.profile.clone()).collect(),
            warnings: crawls.all.iter().filter_map(warning).collect(),
            rows,
            probes,
        }
    }
}

/// Whether a profile reaches any of some pages of any profile, by its crawl and its probes.
pub fn reach_of<'s>(
    crawl: &Crawl,
    pages: impl Iterator<Item = &'s State>,
    probes: &[Probe],
) -> Reach {
    let of_page = |page: &State| match crawl.page_at(&page.url) {
        Some(own) if is_screen(own) && !is_elsewhere(own, page) => Some(Reach::Yes),
        Some(own) if own.error.is_some() && !matches!(own.status, Some(401 | 403 | 404)) => {
            Some(Reach::Unsure)
        }
        Some(_) => Some(Reach::Refused),
        None => probe_of(crawl, page, probes).map(|probe| match probe.result {
            ProbeResult::Opens if probe.linked => Reach::Yes,
            ProbeResult::Opens => Reach::Unlinked,
            ProbeResult::Refused => Reach::Refused,
            ProbeResult::Unsure => Reach::Unsure,
        }),
    };
    pages.filter_map(of_page).min().unwrap_or(unseen(crawl))
}

/// Whether a profile was sent to another page than the one that it asked for.
fn is_elsewhere(got: &State, wanted: &State) -> bool {
    leaves_route(&got.url, &wanted.url)
        || (Address::parse(&got.url) != Address::parse(&wanted.url)
            && got.headings != wanted.headings)
}

fn probe_of<'p>(crawl: &Crawl, page: &State, probes: &'p [Probe]) -> Option<&'p Probe> {
    probes.iter().find(|probe| probe.profile == crawl.profile && probe.url == page.url)
}

fn unseen(crawl: &Crawl) -> Reach {
    if crawl.report.cut().is_some() { Reach::Unknown } else { Reach::No }
}

fn page_rows(crawls: &Crawls, probes: &[Probe]) -> Vec<Row> {
    let mut by_pattern = BTreeMap::<&str, Vec<&State>>::new();
    for (page, pattern) in crawls.all.iter().flat_map(Crawl::pages).filter(|it| is_screen(it.0)) {
        by_pattern.entry(pattern).or_default().push(page);
    }
    let row = |(pattern, pages): (&str, Vec<&State>)| {
        let reach =
            |crawl: &Crawl| (crawl.profile.clone(), reach_of(crawl, pages.iter().copied(), probes));
        // A record's page is called after its record.
        let title = pages.first().filter(|_| !pattern.contains('*')).map(|page| page.title.clone());
        Row {
            page: pattern.to_owned(),
            kind: RowKind::Page,
            name: title.unwrap_or_default(),
            ids: BTreeSet::new(),
            access: crawls.all.iter().map(reach).collect(),
        }
    };
    by_pattern.into_iter().map(row).collect()
}

/// An action of one profile, with the pages that offer it.
struct Offered<'c> {
    crawl: &'c Crawl,
    action: &'c Action,
    /// The page where it is carried out, and then the others, each with its pattern.
    pages: Vec<(&'c State, &'c str)>,
    button: String,
}

impl<'c> Offered<'c> {
    fn all(crawl: &'c Crawl) -> impl Iterator<Item = Self> {
        let offered = move |action: &'c Action| {
            let states = std::iter::once(&action.state).chain(&action.states);
            let pages = states.filter_map(|state| crawl.page_of(state)).collect();
            Self {
                crawl,
                action,
                pages,
                button: steady_key(action.trigger_name().unwrap_or_default()),
            }
        };
        let actions = crawl
            .graph
            .actions
            .iter()
            .filter(|it| !matches!(it.kind, ActionType::List | ActionType::View));
        actions.map(offered).filter(|it| it.pages.first().is_some_and(|(page, _)| is_screen(page)))
    }

    /// Ids and names depend on what else a profile sees, so the button and the page decide.
    fn is_same(&self, other: &Self) -> bool {
        (self.action.kind, &self.button) == (other.action.kind, &other.button)
            && self.pages.iter().any(|own| other.pages.iter().any(|page| own.1 == page.1))
    }

    /// Whether a profile whose crawl lacks the action may have it all the same.
    fn reach_of(&self, crawl: &Crawl, probes: &[Probe]) -> Reach {
        let pages = || self.pages.iter().map(|(page, _)| *page);
        let probed = pages().filter_map(|page| probe_of(crawl, page, probes));
        let offers =
            |probe: &&Probe| probe.controls.iter().any(|name| steady_key(name) == self.button);
        let is_on_page = self.pages[0].0.id == self.action.state;
        match (
            probed.filter(offers).map(|probe| probe.linked).max(),
            reach_of(crawl, pages(), probes),
        ) {
            (Some(true), _) => Reach::Yes,
            (Some(false), _) => Reach::Unlinked,
            (None, Reach::Yes | Reach::Unlinked) if is_on_page && !self.button.is_empty() => {
                Reach::No
            }
            // A probe opens no dialog, and notes no form that has no button.
            (None, Reach::Unlinked) => Reach::Unsure,
            (None, Reach::Yes) => unseen(crawl),
            (None, reach) => reach,
        }
    }
}

/// With `all`, secondary actions have rows too.
pub fn action_rows(crawls: &Crawls, probes: &[Probe], all: bool) -> Vec<Row> {
    let mut groups = Vec::<Vec<Offered<'_>>>::new();
    for one in crawls.all.iter().flat_map(Offered::all) {
        let fits = |group: &&mut Vec<Offered<'_>>| {
            group[0].is_same(&one) && group.iter().all(|it| it.crawl.profile != one.crawl.profile)
        };
        match groups
            .iter_mut()
            .filter(fits)
            .min_by_key(|group| group[0].action.name != one.action.name)
        {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    let row = |group: &Vec<Offered<'_>>| {
        let first = group.iter().find(|it| all || !it.action.secondary)?;
        let reach = |crawl: &Crawl| {
            let has = group.iter().any(|it| it.crawl.profile == crawl.profile);
            (crawl.profile.clone(), if has { Reach::Yes } else { first.reach_of(crawl, probes) })
        };
        Some(Row {
            page: first.pages[0].1.to_owned(),
            kind: RowKind::Action,
            name: first.action.name.clone(),
            ids: group.iter().map(|it| it.action.id.clone()).collect(),
            access: crawls.all.iter().map(reach).collect(),
        })
    };
    groups.iter().filter_map(row).collect()
}
