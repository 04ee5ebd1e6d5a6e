//! The planner: the frontier, and all that a crawl has learnt about where to go next.
//!
//! It is a function of the findings that it was given, in order. It does no I/O and reads no clock.

mod buttons;
mod class;
mod families;
mod leads;
mod looks;
mod novelty;
mod pages;
mod parameters;
mod predictions;
mod steering;
mod tally;

use std::collections::{BTreeMap, HashMap, HashSet};

use self::buttons::Buttons;
use self::families::Families;
use self::leads::FrontierLink;
use self::novelty::Novelty;
use self::parameters::Parameters;
use self::predictions::Predictions;
use self::steering::Priority;
pub use self::steering::Steering;
use self::tally::Tally;
use super::Settings;
use super::job::{ClickPath, Finding, Job};
use super::journal::Seeds;
use crate::crawl::place::UrlParts;
use crate::extract::SiteScope;
use crate::model::{Address, Change, Control, CrawlReport, Skip, StateId, Stop, TemplateId};

/// How far into the frontier jobs are looked for that can be started early.
const HORIZON: usize = 300;

/// What the budget is spent on, first to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// What may show a new template.
    Template,
    /// The first few of each kind: a page's own buttons, and records.
    Sample,
    Content,
    /// Sorts, facets and calendars.
    Variant,
}

/// What to do about a link or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Go(Tier),
    Leave(Skip),
}

/// A place in the frontier: the tier, the depth, then the order of finding.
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
    /// The index of its page, which for a page is its own.
    page: usize,
    way: ClickPath,
    place: UrlParts,
    /// The addresses of its page: as it was asked for, and as it ended.
    addresses: Vec<Address>,
    depth: usize,
    template: Option<TemplateId>,
    heading: u64,
    /// Whether it is another view of the page that led to it.
    is_variant: bool,
    /// Whether it is the same state on whichever page it opens.
    site_wide: bool,
    /// Whether it showed nothing new.
    minor: bool,
    /// Whether it is a view within a view, and showed no new text.
    dull: bool,
    /// How many pages in a row led to it by extending the path.
    growth: usize,
}

pub(super) struct Planner {
    scope: SiteScope,
    max_states: usize,
    steering: Option<Steering>,
    frontier: BTreeMap<Rank, FrontierEntry>,
    /// The entry whose job is out.
    current: Option<(Rank, FrontierEntry, Job)>,
    found: u64,
    /// For each address that waits, the families by which it does.
    queued: HashMap<Address, Vec<u64>>,
    visit_statuses: HashMap<Address, VisitStatus>,
    states: Vec<StateSummary>,
    ids: HashSet<StateId>,
    /// States by what they show.
    screens: HashMap<u64, usize>,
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
    tally: Tally,
    visits: usize,
    clicks: usize,
    /// The first limit that left something out.
    cut: Option<Stop>,
}

impl Planner {
    pub fn new(settings: &Settings, outset: Seeds) -> Self {
        let mut planner = Self {
            scope: SiteScope { home: outset.home, reach: settings.reach.clone() },
            max_states: settings.limits.max_states,
            steering: None,
            frontier: BTreeMap::new(),
            current: None,
            found: 0,
            queued: HashMap::new(),
            visit_statuses: HashMap::new(),
            states: Vec::new(),
            ids: HashSet::new(),
            screens: HashMap::new(),
            linked: HashSet::new(),
            shown: HashSet::new(),
            sections: HashMap::new(),
            foreign_pages: 0,
            families: Families::default(),
            novelty: Novelty::default(),
            parameters: Parameters::default(),
            predictions: Predictions::default(),
            tally: Tally::default(),
            visits: 0,
            clicks: 0,
            cut: None,
        };
        planner.add_seeds(&settings.site.start, outset.seeds);
        planner
    }

    /// Makes it go first where a goal is likeliest to be.
    pub fn steered_by(self, steering: Steering) -> Self {
        Self { steering: Some(steering), ..self }
    }

    fn priority(&self, state: usize, control: &Control) -> Priority {
        Priority::of(self.steering.as_ref(), control, &self.states[state].way.url)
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

    /// The limit that kept the crawl from something, though it went on elsewhere.
    pub fn cut(&self) -> Option<Stop> {
        self.cut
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

    /// Jobs that are likely to follow the current one, and that do not hang on each other's results.
    pub fn upcoming(&self, count: usize) -> Vec<Job> {
        let mut taken = HashSet::new();
        let current = self.current.iter().map(|(rank, entry, _)| (rank, entry));
        let jobs = current.chain(&self.frontier).take(HORIZON).filter_map(|(rank, entry)| {
            let (tier, job, stakes) = match entry {
                FrontierEntry::FrontierLink(lead) => self.preview_visit(lead)?,
                FrontierEntry::Buttons(buttons) => self.preview_probe(buttons)?,
            };
            if tier > rank.0 {
                return None; // It will be put back, perhaps far.
            }
            let free = stakes.iter().all(|stake| !taken.contains(stake));
            taken.extend(stakes);
            free.then_some(job)
        });
        jobs.take(if count == 0 { 0 } else { count + 1 }).collect()
    }

    /// Takes in the finding of the job that `next` gave last.
    pub fn apply(&mut self, finding: Finding, change: &mut Change) {
        if finding.needs_login() {
            self.cut = Some(Stop::PagesNeedLogin);
        }
        match (self.current.take(), finding) {
            (Some((_, FrontierEntry::FrontierLink(lead), Job::Visit(visit))), finding) => {
                self.take_visit(&lead, &visit, finding, change)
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

    /// Ends the crawl: what still waits is predicted, folded or put down to the budget.
    pub fn give_up(&mut self, change: &mut Change) {
        let current = self.current.take().map(|(_, entry, _)| entry);
        let mut entries: Vec<_> = current.into_iter().collect();
        while let Some(mut entry) =
            entries.pop().or_else(|| self.frontier.pop_first().map(|(_, entry)| entry))
        {
            if self.settle(&mut entry, change).is_some() {
                match entry {
                    FrontierEntry::FrontierLink(lead) => {
                        self.leave(&lead.address, Skip::Budget, change)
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
        self.tally.add_to(report, unvisited, settings);
    }

    /// Deals with what of an entry needs no browser, and gives the job for the rest.
    fn settle(&mut self, entry: &mut FrontierEntry, change: &mut Change) -> Option<(Tier, Job)> {
        match entry {
            FrontierEntry::FrontierLink(lead) => self.settle_lead(lead, change),
            FrontierEntry::Buttons(buttons) => self.settle_buttons(buttons, change),
        }
    }

    fn enqueue(&mut self, tier: Tier, depth: usize, entry: FrontierEntry) {
        self.found += 1;
        self.frontier.insert((tier, depth, self.found), entry);
    }
}
