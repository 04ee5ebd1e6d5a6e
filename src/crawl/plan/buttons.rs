//! Buttons in the frontier: which are tried, and what becomes of their results.

use std::collections::HashMap;

use super::predictions::PendingButton;
use super::same_state::{content_hash, record_hash};
use super::tier::{Decision, Tier};
use super::{FrontierEntry, Planner, StateSummary};
use crate::crawl::job::{Attempt, ClickPath, Effect, Job, Tried};
use crate::extract::{Button, ExtractedState, combine, view_id};
use crate::model::{
    Change, Control, ControlKind, Outcome, Probed, Skip, StateId, StateKind, Stop, Target,
};

/// The most controls in one job. A larger job saves page loads, but clicks buttons whose result
/// could have been predicted from its first ones.
const BATCH: usize = 20;

/// The most buttons with one name, and the most from one long list, in one job.
const MOST_OF_A_NAME: usize = 2;
const MOST_OF_A_LIST: usize = 6;

/// The buttons of one state that have no outcome yet.
pub(super) struct Buttons {
    state: usize,
    pending: Vec<PendingButton>,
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
        let mut pending = PendingButton::all(controls, buttons);
        // Tabs go last, since nothing but another tab undoes one.
        pending.sort_by_key(|button| button.attempt.control.kind == ControlKind::Tab);
        let priority = |button: &PendingButton| self.priority(state, &button.attempt.control);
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

    fn plan_button(&self, buttons: &Buttons, button: &PendingButton) -> Plan {
        let (state, reach) = (&self.states[buttons.state], &self.scope.reach);
        if let Some(control) = self.predictions.predict(
            button,
            reach.chrome_evidence,
            state.adds_nothing,
            &state.click_path.url,
        ) {
            return Plan::Settled(Box::new(control));
        }
        let per_state = reach.max_actions_per_state.filter(|most| buttons.tried >= *most);
        let in_all = reach.max_actions.filter(|most| self.clicks >= *most);
        let priority = self.priority(buttons.state, &button.attempt.control);
        match (
            priority.weigh(self.predictions.judge(
                button,
                state.adds_nothing,
                state.is_nested_without_text,
            )),
            per_state,
            in_all,
        ) {
            (Decision::Leave(reason), ..) => Plan::Settled(Box::new(skipped(button, reason))),
            _ if state.click_path.steps.len() >= reach.interaction_depth => {
                Plan::Cut(Stop::Cap("interaction-depth", reach.interaction_depth))
            }
            _ if state.depth >= reach.max_depth => Plan::Cut(Stop::MaxDepth(reach.max_depth)),
            (_, Some(most), _) => Plan::Cut(Stop::Cap("max-actions-per-state", most)),
            (_, _, Some(most)) => Plan::Cut(Stop::Cap("max-actions", most)),
            (Decision::Go(tier), ..) => Plan::Try(tier),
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

    /// The job for some buttons, with dependency keys. Jobs that share a key affect each other.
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
    fn batch<'a>(&self, buttons: &'a Buttons) -> Option<(Tier, Vec<&'a PendingButton>)> {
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
                if self.predictions.is_fruitful(button) { MOST_OF_A_LIST } else { MOST_OF_A_NAME },
            ) && (!(button.in_long_list || button.is_tool) || within(button.shape, MOST_OF_A_LIST))
        });
        Some((best, batch.take(allowed.into_iter().flatten().fold(BATCH, usize::min)).collect()))
    }

    fn job_for(&self, buttons: &Buttons, batch: &[&PendingButton]) -> Job {
        Job::Probe {
            click_path: self.states[buttons.state].click_path.clone(),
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

    fn take_probe(
        &mut self,
        state: usize,
        button: &PendingButton,
        tried: Tried,
        change: &mut Change,
    ) {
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
            Effect::Reveals(extracted) => {
                shown = record_hash(&extracted.state, &after)
                    .is_none()
                    .then(|| content_hash(&extracted));
                let (target, is_fruitful) =
                    self.add_view(state, &after, button.in_long_list, *extracted, change);
                (after.outcome.target, fruitful) = (Some(Target::State(target)), is_fruitful);
            }
        }
        fruitful |= !tried.sends.is_empty() && !button.in_long_list;
        self.tally.blocked(&tried.sends, &tried.missed, &self.states[state].click_path.url);

        (after.outcome.sends, after.outcome.note) = (tried.sends, tried.note);
        self.predictions.learn(button, &self.states[state].click_path.url, &after, shown, fruitful);
        self.set_outcome(state, button, after, change);
    }

    /// The state for what a control revealed, and whether it holds anything new.
    fn add_view(
        &mut self,
        parent: usize,
        opener: &Control,
        in_long_list: bool,
        mut extracted: ExtractedState,
        change: &mut Change,
    ) -> (StateId, bool) {
        let above = self.states[parent].clone();
        // A dialog, or what site-wide navigation opens, is one state on whichever page it opens.
        let site_wide =
            opener.navigation || above.site_wide || extracted.state.kind == StateKind::Dialog;
        let owner = if site_wide { 0 } else { above.page as u64 + 1 };
        let look = combine([
            content_hash(&extracted),
            record_hash(&extracted.state, opener).unwrap_or(owner),
        ]);
        if let Some(known) = self.by_content.get(&look) {
            return (self.states[*known].id.clone(), false);
        }
        let index = self.states.len();
        self.by_content.insert(look, index);
        let id = view_id(&above.id, opener);
        let steps = above.click_path.steps.iter().chain([opener]).cloned().collect();
        (extracted.state.label, extracted.state.within) =
            (opener.name.clone(), Some(self.states[above.page].id.clone()));
        extracted.state.template = above.template.clone();
        if extracted.state.url.len() > crate::page::MAX_URL {
            extracted.state.url.clone_from(&above.click_path.url);
        }
        self.states.push(StateSummary {
            id,
            click_path: ClickPath { url: above.click_path.url.clone(), steps },
            depth: above.depth + 1,
            site_wide,
            ..above
        });
        let (new_content, leads_elsewhere) = self.add_state(index, extracted, change);
        self.states[index].adds_nothing =
            !(new_content.anything || leads_elsewhere) && self.states[parent].adds_nothing;
        self.states[index].is_nested_without_text =
            above.page != parent && new_content.words.0 == 0 && !new_content.rows;
        // The rows of a long list open states that differ at least in their numbers.
        let is_new = if in_long_list {
            new_content.words.0 > 0 || new_content.rows
        } else {
            new_content.anything
        };
        (self.states[index].id.clone(), is_new || leads_elsewhere)
    }

    fn set_outcome(
        &mut self,
        state: usize,
        button: &PendingButton,
        mut after: Control,
        change: &mut Change,
    ) {
        self.tally.skipped(&after);
        if after.href.is_some() {
            self.add_links(state, std::slice::from_ref(&after), change);
        }
        // A control that does nothing is stored once, whether that was seen or predicted.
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

fn skipped(button: &PendingButton, reason: Skip) -> Control {
    let mut control = button.attempt.control.clone();
    control.outcome.skipped = Some(reason);
    control
}
