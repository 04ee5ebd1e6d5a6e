//! Which trials are worth a page load, by what similar ones have done.

use std::collections::{HashMap, HashSet};

use super::predictions::PendingButton;
use super::tier::Tier;
use crate::crawl::job::Attempt;
use crate::extract::{SiteScope, Trial, combine, judge_link};
use crate::model::{Address, Control, ControlKind, Gesture, Outcome, Skip, digest};
use crate::page::without_numbers;

/// A kind of trial that has never done anything is given up after this many tries.
const MOST_IDLE: usize = 3;

/// The same for the options of one select.
const MOST_IDLE_OPTIONS: usize = 2;

/// Any kind is given up after this many tries in a row that showed nothing new.
const MOST_FRUITLESS: usize = 8;

/// The most confirmations that are read for buttons of one shape and name.
const MOST_CONFIRMATIONS: usize = 12;

pub(super) enum TrialPlan {
    Try(Tier),
    /// The control with the outcome that similar ones had.
    Predicted(Box<Control>),
    /// Similar ones have worked, and are a large enough sample.
    Folded,
    Drop,
}

#[derive(Default)]
struct History {
    tries: usize,
    has_worked: bool,
    /// How many tries in a row showed nothing new.
    fruitless: usize,
    /// For a select, whether an option has led to the URL that is its value.
    follows_values: bool,
    /// The keys that have been tried on any page.
    keys: HashSet<u64>,
}

#[derive(Default)]
pub(super) struct Trials {
    histories: HashMap<u64, History>,
    /// The outcomes for each key on each kind of page.
    outcomes: HashMap<(u64, u64), Vec<Outcome>>,
}

impl PendingButton {
    pub fn for_trial(Trial { control, shape }: Trial) -> Self {
        let shape = combine([shape, control.gesture() as u64 + 1]);
        let name = match (control.gesture(), control.context.first()) {
            (Gesture::RightClick | Gesture::Scroll | Gesture::Select, _) => String::new(),
            (Gesture::Choose | Gesture::Expand, _) => control.name.clone(),
            // "Delete Tern" and "Delete Petrel" are one button in two rows.
            (_, row) => without_numbers(&control.name.replace(row.map_or("", String::as_str), "")),
        };
        Self {
            key: combine([shape, digest([name])]),
            attempt: Attempt { control, may_hover: false },
            shape,
            in_long_list: false,
            is_tool: false,
            is_trial: true,
        }
    }

    /// What a trial shares its history with: the options of its select or the branches of its kind,
    /// else the same trial elsewhere.
    pub fn trial_kind(&self) -> u64 {
        let is_one_of_many =
            matches!(self.attempt.control.gesture(), Gesture::Choose | Gesture::Expand);
        if is_one_of_many { self.shape } else { self.key }
    }
}

impl Trials {
    /// What to do about a trial on a page of the kind `page`.
    pub fn plan(&self, trial: &PendingButton, page: u64, scope: &SiteScope) -> TrialPlan {
        let control = &trial.attempt.control;
        let Some(history) = self.histories.get(&trial.trial_kind()) else {
            let is_urgent = control.outcome.skipped != Some(Skip::Write);
            return TrialPlan::Try(if is_urgent { Tier::Sample } else { Tier::Content });
        };
        let here = self.outcomes.get(&(trial.key, page)).map_or(&[][..], Vec::as_slice);
        let worked_here = here.last().is_some_and(|outcome| outcome.target.is_some());
        let most_idle = match control.gesture() {
            Gesture::Choose => MOST_IDLE_OPTIONS,
            Gesture::Scroll => MOST_FRUITLESS,
            _ => MOST_IDLE,
        };
        let is_spent =
            history.fruitless >= if history.has_worked { MOST_FRUITLESS } else { most_idle };
        let is_wanted = match (control.gesture(), here) {
            (Gesture::Choose, _) if history.follows_values && control.href.is_some() => {
                let mut link = Control { kind: ControlKind::Link, ..control.clone() };
                judge_link(&mut link, None, scope);
                link.outcome.predicted = true;
                return TrialPlan::Predicted(Box::new(Control { kind: control.kind, ..link }));
            }
            (Gesture::Choose, _) if history.has_worked && !history.keys.contains(&trial.key) => {
                true
            }
            (Gesture::Scroll, _) => !is_spent && (here.len() < 2 || worked_here),
            (Gesture::Choose | Gesture::RightClick | Gesture::Select, _) => {
                !is_spent && here.is_empty()
            }
            (_, [first, second]) if worked_here && first == second => {
                let outcome = Outcome { predicted: true, ..first.clone() };
                return TrialPlan::Predicted(Box::new(Control { outcome, ..control.clone() }));
            }
            // A second confirmation tells whether it is the same for every record.
            _ => {
                !is_spent
                    && history.tries < MOST_CONFIRMATIONS
                    && (here.is_empty() || (here.len() == 1 && worked_here))
            }
        };
        if is_wanted {
            TrialPlan::Try(Tier::Content)
        } else if history.has_worked && (here.is_empty() || worked_here) {
            TrialPlan::Folded
        } else {
            TrialPlan::Drop
        }
    }

    /// Records what a trial did on a page of the kind `page`.
    pub fn learn(&mut self, trial: &PendingButton, page: u64, after: &Control, fruitful: bool) {
        let history = self.histories.entry(trial.trial_kind()).or_default();
        let address = |control: &Control| control.href.as_deref().and_then(Address::parse);
        let worked = after.outcome.target.is_some();
        history.tries += 1;
        history.has_worked |= worked;
        history.fruitless = if fruitful { 0 } else { history.fruitless + 1 };
        history.follows_values |=
            worked && address(after).is_some_and(|to| Some(to) == address(&trial.attempt.control));
        history.keys.insert(trial.key);
        self.outcomes.entry((trial.key, page)).or_default().push(after.outcome.clone());
    }
}
