//! The tables that the terminal and the HTML report share.

use crate::audit::outcome::{Outcome, SiteOutcome, Tally, totals};
use crate::audit::replay::tally;

pub const SITE_HEADINGS: [&str; 15] = [
    "Site",
    "States",
    "Dupes",
    "Templates",
    "Forms",
    "Loads",
    "Seconds",
    "Data",
    "Session",
    "Golden",
    "Right",
    "Missed",
    "Wrong",
    "In graph",
    "Replayed",
];

pub const PHRASING_HEADINGS: [&str; 8] =
    ["Phrasing", "Goals", "Right", "Missed", "Wrong", "In graph", "First", "Among five"];

/// Stands for what was not measured.
const NOTHING: &str = "-";

pub fn site_rows(outcome: &Outcome) -> Vec<[String; 15]> {
    outcome.sites.iter().map(site_row).collect()
}

fn site_row(site: &SiteOutcome) -> [String; 15] {
    let mut cells = vec![site.name.clone()];
    if let Some(crawl) = &site.crawl {
        let counts = crawl.counts;
        cells.push(format!("{}{}", counts.states, if crawl.complete { "" } else { "+" }));
        let figures = [site.duplicates, counts.templates, counts.forms, crawl.page_loads];
        cells.extend(figures.map(|figure| figure.to_string()));
        cells.push(format!("{:.0}", crawl.seconds));
        let said = |good: Option<bool>, [yes, no]: [&'static str; 2]| {
            good.map_or(NOTHING, |good| if good { yes } else { no }).to_owned()
        };
        cells.push(said(site.checks.data_changed.as_ref().map(Vec::is_empty), ["same", "CHANGED"]));
        cells.push(said(site.checks.still_signed_in, ["kept", "LOST"]));
        cells.push(format!("{:?}", site.golden).to_lowercase());
        cells.extend(tally_cells(site.total));
        cells.extend(site.checks.replays.as_ref().map(|replays| replayed(tally(replays.iter()))));
    }
    row(cells)
}

/// How many answers arrived by clicking, of how many, and how many more by a URL.
pub fn replayed([clicked, by_url, failed]: [usize; 3]) -> String {
    let apart = if by_url > 0 { format!(" +{by_url} by URL") } else { String::new() };
    format!("{clicked}/{}{apart}", clicked + by_url + failed)
}

/// The scores by phrasing. Those of sealed sites are given apart from the others.
pub fn phrasing_rows(outcome: &Outcome) -> Vec<[String; 8]> {
    let (sealed, open): (Vec<_>, Vec<_>) = outcome.sites.iter().partition(|site| site.sealed);
    let groups = [(if sealed.is_empty() { "" } else { "open, " }, open), ("sealed, ", sealed)];
    let mut rows = Vec::new();
    for (group, sites) in groups.into_iter().filter(|(_, sites)| !sites.is_empty()) {
        let (total, by_phrasing) = totals(sites);
        rows.extend(by_phrasing.into_iter().chain([("all".into(), total)]).map(|(name, tally)| {
            let head = [format!("{group}{name}"), tally.goals.to_string()];
            let ranks = [tally.first, tally.offered].map(|part| share(part, tally.answerable));
            row(head.into_iter().chain(tally_cells(tally)).chain(ranks))
        }));
    }
    rows
}

fn tally_cells(Tally { right, missed, wrong, sought, in_graph, .. }: Tally) -> [String; 4] {
    [right.to_string(), missed.to_string(), wrong.to_string(), share(in_graph, sought)]
}

fn share(part: usize, all: usize) -> String {
    if all == 0 { NOTHING.to_owned() } else { format!("{part}/{all}") }
}

fn row<const N: usize>(cells: impl IntoIterator<Item = String>) -> [String; N] {
    let mut cells = cells.into_iter();
    std::array::from_fn(|_| cells.next().unwrap_or_else(|| NOTHING.to_owned()))
}
