//! Buttons in the frontier: which are tried, and what becomes of their results.

use std::collections::HashMap;

use super::looks::{look_of, subject_of};
use super::predictions::Pending;
use super::{FrontierEntry, Planner, StateSummary, Tier, Verdict};
use crate::crawl::job::{Attempt, ClickPath, Effect, Job, Tried};
use crate::extract::{Button, ExtractedState, combine, view_id};
use crate::model::{
    Change, Control, ControlKind, Outcome, Probed, Skip, StateId, StateKind, Stop, Target,
};

/// The most controls in one job. More would save page loads, and learn later what can be predicted.
const BATCH: usize = 20;

/// The most of one name, and the most of one crowd, in one job.
const LIKE: usize = 2;
const OF_A_CROWD: usize = 6;

/// The buttons of one state that have no outcome yet.
pub(super) struct Buttons {
    state: usize,
    pending: Vec<Pending>,
    tried: usize,
}

enum Plan {
    /// The control with an outcome that needs no click.
    Settled(Box<Control>),
    Cut(Stop),
    Try(Tier),
}

impl Planner {
    pub(super) fn add_buttons(&mut self, state: usize, controls: &[Control], buttons: &[Button]) {
        let mut pending = Pending::all(controls, buttons);
        // Tabs go last, since nothing but another tab undoes one.
        pending.sort_by_key(|button| button.attempt.control.kind == ControlKind::Tab);
        let priority = |button: &Pending| self.priority(state, &button.attempt.control);
        let (strong, rest): (Vec<_>, Vec<_>) =
            pending.into_iter().partition(|button| priority(button).is_strong());
        let groups = [strong, rest].map(|group| (group.iter().map(priority).max(), group));
        for (priority, pending) in groups {
            let Some(priority) = priority else { continue };
            let depth = priority.depth(self.states[state].depth + 1);
            self.enqueue(
                Tier::Template,
                depth,
                FrontierEntry::Buttons(Buttons { state, pending, tried: 0 }),
            );
        }
    }

    fn plan_button(&self, buttons: &Buttons, button: &Pending) -> Plan {
        let (state, reach) = (&self.states[buttons.state], &self.scope.reach);
        if let Some(control) =
            self.predictions.predict(button, reach.chrome_evidence, state.minor, &state.way.url)
        {
            return Plan::Settled(Box::new(control));
        }
        let per_state = reach.max_actions_per_state.filter(|most| buttons.tried >= *most);
        let in_all = reach.max_actions.filter(|most| self.clicks >= *most);
        let priority = self.priority(buttons.state, &button.attempt.control);
        match (
            priority.weigh(self.predictions.judge(button, state.minor, state.dull)),
            per_state,
            in_all,
        ) {
            (Verdict::Leave(reason), ..) => Plan::Settled(Box::new(skipped(button, reason))),
            _ if state.way.steps.len() >= reach.interaction_depth => {
                Plan::Cut(Stop::Cap("interaction-depth", reach.interaction_depth))
            }
            _ if state.depth >= reach.max_depth => Plan::Cut(Stop::MaxDepth(reach.max_depth)),
            (_, Some(most), _) => Plan::Cut(Stop::Cap("max-actions-per-state", most)),
            (_, _, Some(most)) => Plan::Cut(Stop::Cap("max-actions", most)),
            (Verdict::Go(tier), ..) => Plan::Try(tier),
        }
    }

    pub(super) fn settle_buttons(
        &mut self,
        buttons: &mut Buttons,
        change: &mut Change,
    ) -> Option<(Tier, Job)> {
        for button in std::mem::take(&mut buttons.pending) {
            match self.plan_button(buttons, &button) {
                Plan::Try(_) => buttons.pending.push(button),
                Plan::Settled(after) => self.set_outcome(buttons.state, &button, *after, change),
                Plan::Cut(limit) => {
                    self.cut.get_or_insert(limit);
                    self.set_outcome(
                        buttons.state,
                        &button,
                        skipped(&button, Skip::Budget),
                        change,
                    );
                }
            }
        }
        self.batch(buttons).map(|(tier, batch)| (tier, self.job_for(buttons, &batch)))
    }

    /// The job for some buttons, with hashes of what its results may change for other buttons.
    pub(super) fn preview_probe(&self, buttons: &Buttons) -> Option<(Tier, Job, Vec<u64>)> {
        let (tier, batch) = self.batch(buttons)?;
        Some((tier, self.job_for(buttons, &batch), batch.iter().map(|button| button.key).collect()))
    }

    pub(super) fn leave_buttons(&mut self, buttons: Buttons, change: &mut Change) {
        for button in buttons.pending {
            self.set_outcome(buttons.state, &button, skipped(&button, Skip::Budget), change);
        }
    }

    /// The most urgent buttons that need a click.
    fn batch<'a>(&self, buttons: &'a Buttons) -> Option<(Tier, Vec<&'a Pending>)> {
        let tier_of = |button| {
            if let Plan::Try(tier) = self.plan_button(buttons, button) {
                Some((tier, button))
            } else {
                None
            }
        };
        let wanted: Vec<_> = buttons.pending.iter().filter_map(tier_of).collect();
        let best = wanted.iter().map(|(tier, _)| *tier).min()?;
        let mut counts = HashMap::<u64, usize>::new();
        let mut within = |key, most| {
            let count = counts.entry(key).or_default();
            *count += 1;
            *count <= most
        };
        let reach = &self.scope.reach;
        let allowed = [
            reach.max_actions_per_state.map(|most| most - buttons.tried),
            reach.max_actions.map(|most| most - self.clicks),
        ];
        let batch = wanted.into_iter().filter(|(tier, _)| *tier == best).map(|(_, button)| button);
        let batch = batch.filter(|button| {
            within(
                button.key,
                if self.predictions.keeps_giving(button) { OF_A_CROWD } else { LIKE },
            ) && (!(button.in_crowd || button.is_tool) || within(button.shape, OF_A_CROWD))
        });
        Some((best, batch.take(allowed.into_iter().flatten().fold(BATCH, usize::min)).collect()))
    }

    fn job_for(&self, buttons: &Buttons, batch: &[&Pending]) -> Job {
        Job::Probe {
            way: self.states[buttons.state].way.clone(),
            controls: batch.iter().map(|button| button.attempt.clone()).collect(),
        }
    }

    pub(super) fn take_probes(
        &mut self,
        buttons: &mut Buttons,
        attempts: &[Attempt],
        results: Vec<Tried>,
        change: &mut Change,
    ) {
        for (attempt, tried) in attempts.iter().zip(results) {
            let Some(at) = buttons.pending.iter().position(|button| button.attempt == *attempt)
            else {
                continue;
            };
            if self.states.len() >= self.max_states && matches!(tried.effect, Effect::Reveals(_)) {
                continue;
            }
            let button = buttons.pending.remove(at);
            (buttons.tried, self.clicks, self.visits) =
                (buttons.tried + 1, self.clicks + 1, self.visits + 1);
            self.take_probe(buttons.state, &button, tried, change);
        }
    }

    fn take_probe(&mut self, state: usize, button: &Pending, tried: Tried, change: &mut Change) {
        let mut after = button.attempt.control.clone();
        after.hover |= tried.hover;
        if let Some(tooltip) = tried.tooltip {
            after.hint = Some(std::mem::replace(&mut after.name, tooltip));
        }
        let (mut shown, mut fruitful) = (Some(0), false);
        match tried.effect {
            Effect::Nothing => {}
            Effect::Failed(reason) => after.outcome.skipped = Some(reason),
            Effect::Upload => {
                (after.kind, after.outcome.skipped) = (ControlKind::Upload, Some(Skip::Upload))
            }
            Effect::Link(link) => {
                fruitful = matches!(&link.outcome.target, Some(Target::Address(to)) if !self.visit_statuses.contains_key(to) && !self.queued.contains_key(to));
                let kind = if link.kind == ControlKind::Download { link.kind } else { after.kind };
                after = Control { kind, href: link.href, outcome: link.outcome, ..after };
            }
            Effect::Reveals(screen) => {
                shown = subject_of(&screen.state, &after).is_none().then(|| look_of(&screen));
                let (target, is_fruitful) =
                    self.add_view(state, &after, button.in_crowd, *screen, change);
                (after.outcome.target, fruitful) = (Some(Target::State(target)), is_fruitful);
            }
        }
        fruitful |= !tried.sends.is_empty() && !button.in_crowd;
        self.tally.blocked(&tried.sends, &tried.missed, &self.states[state].way.url);

        (after.outcome.sends, after.outcome.note) = (tried.sends, tried.note);
        self.predictions.learn(button, &self.states[state].way.url, &after, shown, fruitful);
        self.set_outcome(state, button, after, change);
    }

    /// The state for what a control revealed, and whether it holds anything new.
    fn add_view(
        &mut self,
        parent: usize,
        opener: &Control,
        in_crowd: bool,
        mut screen: ExtractedState,
        change: &mut Change,
    ) -> (StateId, bool) {
        let above = self.states[parent].clone();
        // A dialog, or what site-wide navigation opens, is one state on whichever page it opens.
        let site_wide =
            opener.navigation || above.site_wide || screen.state.kind == StateKind::Dialog;
        let owner = if site_wide { 0 } else { above.page as u64 + 1 };
        let look = combine([look_of(&screen), subject_of(&screen.state, opener).unwrap_or(owner)]);
        if let Some(known) = self.screens.get(&look) {
            return (self.states[*known].id.clone(), false);
        }
        let index = self.states.len();
        self.screens.insert(look, index);
        let id = view_id(&above.id, opener);
        let steps = above.way.steps.iter().chain([opener]).cloned().collect();
        (screen.state.label, screen.state.within) =
            (opener.name.clone(), Some(self.states[above.page].id.clone()));
        screen.state.template = above.template.clone();
        if screen.state.url.len() > crate::page::MAX_URL {
            screen.state.url.clone_from(&above.way.url);
        }
        self.states.push(StateSummary {
            id,
            way: ClickPath { url: above.way.url.clone(), steps },
            depth: above.depth + 1,
            site_wide,
            ..above
        });
        let (news, outward) = self.add_state(index, screen, change);
        self.states[index].minor = !(news.anything || outward) && self.states[parent].minor;
        self.states[index].dull = above.page != parent && news.words.0 == 0 && !news.rows;
        // The rows of a long list open views that differ at least in their numbers.
        let is_new = if in_crowd { news.words.0 > 0 || news.rows } else { news.anything };
        (self.states[index].id.clone(), is_new || outward)
    }

    fn set_outcome(
        &mut self,
        state: usize,
        button: &Pending,
        mut after: Control,
        change: &mut Change,
    ) {
        self.tally.skipped(&after);
        if after.href.is_some() {
            self.add_links(state, std::slice::from_ref(&after), change);
        }
        // "Nothing, predicted" would only split one stored control in two.
        after.outcome.predicted &=
            after.outcome != Outcome { predicted: true, ..Outcome::default() };
        if after != button.attempt.control {
            change.probed.push(Probed {
                state: self.states[state].id.clone(),
                before: button.attempt.control.clone(),
                after,
            });
        }
    }
}

fn skipped(button: &Pending, reason: Skip) -> Control {
    let mut control = button.attempt.control.clone();
    control.outcome.skipped = Some(reason);
    control
}
