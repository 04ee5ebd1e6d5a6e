//! Which branches of a tree are expanded: all that may hold a new kind of item or a new link.

use std::collections::{HashMap, HashSet};

use super::predictions::PendingButton;
use super::tier::Tier;
use super::trials::TrialPlan;
use crate::crawl::job::ClickPath;
use crate::extract::{ExtractedState, combine};
use crate::model::{Gesture, digest};

/// A kind of branch is left closed after this many in a row held no new kind of item and no new link.
const MOST_REPEATS: usize = 5;

/// The most branches that are expanded on the way to one state.
const MOST_LEVELS: usize = 12;

#[derive(Default)]
struct History {
    has_opened: bool,
    repeats: usize,
}

#[derive(Default)]
pub(super) struct Trees {
    /// By the shape of a branch, which includes its level and its icon.
    kinds: HashMap<u64, History>,
    /// The branches that were tried, as [`identity`] gives them.
    tried: HashSet<u64>,
    /// Hashes of the shapes and links that branches have held.
    parts: HashSet<u64>,
    /// How many branches were left closed.
    pub folded: usize,
}

impl Trees {
    /// What to do about a branch of the state that `path` leads to.
    pub fn plan(&self, branch: &PendingButton, path: &ClickPath) -> TrialPlan {
        if self.tried.contains(&identity(branch, path)) {
            return TrialPlan::Drop;
        }
        match self.kinds.get(&branch.shape) {
            _ if expanded(path).count() >= MOST_LEVELS => TrialPlan::Folded,
            None => TrialPlan::Try(Tier::Sample),
            Some(history) if history.repeats < MOST_REPEATS => TrialPlan::Try(Tier::Content),
            Some(history) if history.has_opened => TrialPlan::Folded,
            Some(_) => TrialPlan::Drop,
        }
    }

    /// Notes what expanding a branch of a state has shown, if anything.
    pub fn learn(
        &mut self,
        branch: &PendingButton,
        path: &ClickPath,
        view: Option<&ExtractedState>,
    ) {
        self.tried.insert(identity(branch, path));
        let known = self.parts.len();
        if let Some(view) = view {
            let links = view.state.controls.iter().flat_map(|control| &control.href);
            self.parts.extend(links.map(|href| digest([href])));
            self.parts.extend(view.buttons.iter().map(|button| button.shape));
            self.parts.extend(view.trials.iter().map(|trial| trial.shape));
        }
        let history = self.kinds.entry(branch.shape).or_default();
        history.has_opened |= view.is_some();
        history.repeats = if self.parts.len() > known { 0 } else { history.repeats + 1 };
    }

    pub fn warning(&self) -> Option<String> {
        (self.folded > 0).then(|| {
            format!(
                "Branches of trees that repeat a sample or lie over {MOST_LEVELS} levels deep were not expanded, so their items are not in the graph: {} in all.",
                self.folded
            )
        })
    }
}

/// The names of the branches that are expanded on the way to a state.
pub(super) fn expanded(path: &ClickPath) -> impl Iterator<Item = &String> {
    let steps = path.steps.iter();
    steps.filter(|step| step.gesture() == Gesture::Expand).map(|step| &step.name)
}

/// A hash that is equal for one branch however it is reached, and on every page if it is in navigation.
fn identity(branch: &PendingButton, path: &ClickPath) -> u64 {
    let control = &branch.attempt.control;
    let page = if control.navigation { 0 } else { digest([&path.url]) };
    combine([page, branch.shape, digest(expanded(path).chain([&control.name]))])
}
