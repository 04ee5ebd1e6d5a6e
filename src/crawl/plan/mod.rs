//! The planner: the frontier, and all that a crawl has learnt about where to go next.
//!
//! It is a function of the findings that it was given, in order. It does no I/O and reads no clock.

#[cfg(test)]
mod button_tests;
mod buttons;
mod families;
mod link_class;
mod links;
mod menus;
mod novelty;
mod pages;
mod parameters;
mod predictions;
mod repeats;
mod same_state;
mod steering;
mod tally;
#[cfg(test)]
mod tests;
mod tier;
mod trees;
mod trials;

use std::collections::{BTreeMap, HashMap, HashSet};

use self::buttons::Buttons;
use self::families::Families;
use self::links::FrontierLink;
use self::menus::Menus;
use self::novelty::Novelty;
use self::parameters::Parameters;
use self::predictions::Predictions;
use self::repeats::Repeats;
use self::steering::Priority;
pub use self::steering::Steering;
use self::tally::Tally;
use self::tier::Tier;
use self::trees::Trees;
use self::trials::Trials;
use super::Settings;
use super::action_signs::RowOrder;
use super::job::{ClickPath, Finding, Job, Seeds};
use crate::crawl::url_parts::UrlParts;
use crate::extract::{SiteScope, combine};
use crate::model::{
    Address, Change, Control, CrawlReport, Skip, StateId, Stop, TemplateId, digest,
};

/// How many frontier entries are searched for jobs that can be started early.
const HORIZON: usize = 300;

/// How many jobs are started early that depend on the result of another.
const MOST_DEPENDENT: usize = 1;

/// A position in the frontier: the tier, the depth, then the order of discovery.
type Rank = (Tier, usize, u64);

enum FrontierEntry {
    FrontierLink(Box<FrontierLink>),
    Buttons(Buttons),
}

/// What became of an address.
#[derive(Clone, Copy)]
enum VisitStatus {
    /// It shows the state at this index.
    Shows(usize),
    Left(Skip),
}

/// What the planner keeps of a state.
#[derive(Clone, Default)]
struct StateSummary {
    id: StateId,
    /// The index of the page that it is on. For a page, its own index.
    page: usize,
    click_path: ClickPath,
    place: UrlParts,
    /// The addresses of its page: as it was asked for, and as it ended.
    addresses: Vec<Address>,
    depth: usize,
    template: Option<TemplateId>,
    heading: u64,
    /// The largest list of its page.
    list: Option<RowOrder>,
    /// Whether it is only a sort, filter or other variant of the page that led to it.
    is_variant: bool,
    /// Whether it is the same state on whichever page it opens.
    site_wide: bool,
    /// Whether it showed nothing new.
    adds_nothing: bool,
    /// Whether it was opened from a dialog, menu or tab, and showed no new text.
    is_nested_without_text: bool,
    /// How many pages in a row led to it by extending the path.
    growth: usize,
    /// For a page, how many dialogs, menus, tabs and panels were found on it.
    views: usize,
}

impl StateSummary {
    /// A hash that is equal for the pages of one kind of record. Where a query may pick the page, its
    /// heading counts too.
    fn page_kind(&self) -> u64 {
        let heading = if self.place.query.is_empty() { 0 } else { self.heading };
        combine([digest(self.place.shape()), heading])
    }

    fn is_nested(&self) -> bool {
        !self.click_path.steps.is_empty()
    }
}

pub(super) struct Planner {
    scope: SiteScope,
    max_states: usize,
    steering: Option<Steering>,
    frontier: BTreeMap<Rank, FrontierEntry>,
    /// The entry whose job a worker is doing.
    current: Option<(Rank, FrontierEntry, Job)>,
    found: u64,
    /// For each address in the frontier, the label hashes of the links that lead to it.
    queued: HashMap<Address, Vec<u64>>,
    visit_statuses: HashMap<Address, VisitStatus>,
    states: Vec<StateSummary>,
    ids: HashSet<StateId>,
    /// The index of each state, by a hash of its content.
    by_content: HashMap<u64, usize>,
    /// The paths that links have led to, as hashes.
    linked: HashSet<u64>,
    /// The paths that pages have, as hashes.
    shown: HashSet<u64>,
    sections: HashMap<u64, usize>,
    foreign_pages: usize,
    families: Families,
    novelty: Novelty,
    parameters: Parameters,
    predictions: Predictions,
    trials: Trials,
    trees: Trees,
    menus: Menus,
    repeats: Repeats,
    /// See [`Seeds::revision`].
    revision: u32,
    breadth_first: bool,
    tally: Tally,
    visits: usize,
    clicks: usize,
    /// The first limit that left something out.
    cut: Option<Stop>,
    /// Whether the start page showed next to nothing after a request of its own was blocked, and has
    /// led to no other page.
    start_is_empty: bool,
}

impl Planner {
    pub fn new(settings: &Settings, seeds: Seeds) -> Self {
        let mut planner = Self {
            scope: SiteScope { home: seeds.home, reach: settings.reach.clone() },
            max_states: settings.limits.max_states,
            steering: None,
            frontier: BTreeMap::new(),
            current: None,
            found: 0,
            queued: HashMap::new(),
            visit_statuses: HashMap::new(),
            states: Vec::new(),
            ids: HashSet::new(),
            by_content: HashMap::new(),
            linked: HashSet::new(),
            shown: HashSet::new(),
            sections: HashMap::new(),
            foreign_pages: 0,
            families: Families::default(),
            novelty: Novelty::default(),
            parameters: Parameters::default(),
            predictions: Predictions::default(),
            trials: Trials::default(),
            trees: Trees::default(),
            menus: Menus::default(),
            repeats: Repeats::default(),
            revision: seeds.revision,
            breadth_first: seeds.breadth_first,
            tally: Tally::default(),
            visits: 0,
            clicks: 0,
            cut: None,
            start_is_empty: false,
        };
        planner.add_seeds(&settings.site.start, seeds.listed);
        planner
    }

    /// Makes the planner first try the controls that are likeliest to lead to a goal.
    pub fn steered_by(self, steering: Steering) -> Self {
        Self { steering: Some(steering), ..self }
    }

    fn priority(&self, state: usize, control: &Control) -> Priority {
        Priority::of(self.steering.as_ref(), control, &self.states[state].click_path.url)
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// How many of the states are pages, and not dialogs, menus or tabs.
    pub fn pages(&self) -> usize {
        self.states.iter().enumerate().filter(|(index, state)| state.page == *index).count()
    }

    pub fn visits(&self) -> usize {
        self.visits
    }

    /// How many addresses wait for a visit.
    pub fn waiting(&self) -> usize {
        self.queued.len()
    }

    /// The first limit that left a link or button out without ending the crawl.
    pub fn cut(&self) -> Option<Stop> {
        self.cut.or(self.start_is_empty.then_some(Stop::StartPageEmpty))
    }

    /// The next job. What can be settled on the way without a browser goes into `change`.
    pub fn next(&mut self, change: &mut Change) -> Option<Job> {
        while let Some((rank, mut entry)) = self.frontier.pop_first() {
            let Some((tier, job)) = self.settle(&mut entry, change) else { continue };
            if tier > rank.0 {
                self.frontier.insert((tier, rank.1, rank.2), entry);
            } else {
                self.current = Some((rank, entry, job.clone()));
                return Some(job);
            }
        }
        None
    }

    /// Jobs that are likely to follow the current one. Those that do not depend on each other's results
    /// come first. Then come other controls to try, which an earlier result may make needless.
    pub fn upcoming(&self, count: usize) -> Vec<Job> {
        let (mut taken, mut free, mut dependent) = (HashSet::new(), Vec::new(), Vec::new());
        let count = if count == 0 { 0 } else { count + 1 };
        let current = self.current.iter().map(|(rank, entry, _)| (rank, entry));
        for (rank, entry) in current.chain(&self.frontier).take(HORIZON) {
            if free.len() == count {
                break;
            }
            let preview = match entry {
                FrontierEntry::FrontierLink(link) => self.preview_visit(link),
                FrontierEntry::Buttons(buttons) => self.preview_probe(buttons),
            };
            // An entry whose tier has dropped will be put back, perhaps far.
            let Some((_, job, dependencies)) = preview.filter(|(tier, ..)| *tier <= rank.0) else {
                continue;
            };
            if dependencies.iter().all(|dependency| !taken.contains(dependency)) {
                free.push(job);
            } else if matches!(job, Job::Probe { .. }) && dependent.len() < MOST_DEPENDENT {
                dependent.push(job);
            }
            taken.extend(dependencies);
        }
        free.into_iter().chain(dependent).take(count).collect()
    }

    /// Applies the finding of the job that `next` gave last.
    pub fn apply(&mut self, finding: Finding, change: &mut Change) {
        if finding.needs_login() {
            self.cut = Some(Stop::PagesNeedLogin);
        }
        match (self.current.take(), finding) {
            (Some((_, FrontierEntry::FrontierLink(link), Job::Visit(visit))), finding) => {
                self.take_visit(&link, &visit, finding, change)
            }
            (
                Some((rank, FrontierEntry::Buttons(mut buttons), Job::Probe { controls, .. })),
                Finding::Tried(results),
            ) => {
                self.take_probes(&mut buttons, &controls, results, change);
                self.frontier.insert(rank, FrontierEntry::Buttons(buttons));
            }
            _ => {}
        }
    }

    /// Ends the crawl. Each entry that still waits is predicted, or skipped as similar or over the budget.
    pub fn finish(&mut self, change: &mut Change) {
        let current = self.current.take().map(|(_, entry, _)| entry);
        let mut entries: Vec<_> = current.into_iter().collect();
        while let Some(mut entry) =
            entries.pop().or_else(|| self.frontier.pop_first().map(|(_, entry)| entry))
        {
            if self.settle(&mut entry, change).is_some() {
                match entry {
                    FrontierEntry::FrontierLink(link) => {
                        self.leave(&link.address, Skip::Budget, change)
                    }
                    FrontierEntry::Buttons(buttons) => self.leave_buttons(buttons, change),
                }
            }
        }
    }

    pub fn add_to_report(&self, report: &mut CrawlReport, settings: &Settings) {
        let unvisited = self.visit_statuses.values().filter_map(|status| match status {
            VisitStatus::Left(
                reason @ (Skip::Action
                | Skip::Budget
                | Skip::Download
                | Skip::Folded
                | Skip::Robots),
            ) => Some(*reason),
            _ => None, // The others are counted by their links.
        });
        report.errors_recorded = self.revision >= 2;
        self.tally.add_to(report, unvisited, settings);
        report.warnings.extend(self.repeats.warning());
        report.warnings.extend(self.trees.warning());
    }

    /// Settles the part of an entry that needs no browser, and returns the job for the rest.
    fn settle(&mut self, entry: &mut FrontierEntry, change: &mut Change) -> Option<(Tier, Job)> {
        match entry {
            FrontierEntry::FrontierLink(link) => self.settle_link(link, change),
            FrontierEntry::Buttons(buttons) => self.settle_buttons(buttons, change),
        }
    }

    fn enqueue(&mut self, tier: Tier, depth: usize, entry: FrontierEntry) {
        self.found += 1;
        self.frontier.insert((tier, depth, self.found), entry);
    }
}
