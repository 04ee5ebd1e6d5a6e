//! Buttons in the frontier: which are tried, and what becomes of their results.

use std::collections::HashMap;

use super::menus::{Look, SeenMenu};
use super::predictions::PendingButton;
use super::same_state::{content_hash, record_hash};
use super::tier::{Decision, Tier};
use super::trees::expanded;
use super::trials::TrialPlan;
use super::{FrontierEntry, Planner, StateSummary};
use crate::crawl::job::{Attempt, ClickPath, Effect, Job, Tried};
use crate::extract::{Button, ExtractedState, Trial, combine, view_id};
use crate::model::{
    Change, Control, ControlKind, Gesture, Outcome, Probed, Skip, StateId, StateKind, Stop, Target,
};

/// The most controls in one job. A larger job saves page loads, but clicks buttons whose result
/// could have been predicted from its first ones.
const BATCH: usize = 20;

/// The most buttons with one name, and the most from one long list, in one job.
const MOST_OF_A_NAME: usize = 2;
const MOST_OF_A_LIST: usize = 6;

/// A page's buttons drop by a tier each time that it has opened this many dialogs, menus and panels.
const VIEWS_PER_TIER: usize = 25;

/// The same in a crawl that goes for breadth.
const VIEWS_PER_TIER_FOR_BREADTH: usize = 10;

/// In such a crawl, a state's buttons wait for the links that are up to this many clicks deeper.
const LINKS_AHEAD: usize = 2;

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
    /// A trial that is not worth making.
    Drop,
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
            let wait = if self.breadth_first { LINKS_AHEAD } else { 0 };
            let depth = priority.depth(self.states[state].depth + 1 + wait);
            self.enqueue(
                Tier::Template,
                depth,
                FrontierEntry::Buttons(Buttons { state, pending, tried: 0 }),
            );
        }
    }

    pub(super) fn add_trials(&mut self, state: usize, trials: Vec<Trial>) {
        let priority = trials.iter().map(|trial| self.priority(state, &trial.control)).max();
        let Some(priority) = priority else { return };
        let pending = trials.into_iter().map(PendingButton::for_trial).collect();
        let entry = FrontierEntry::Buttons(Buttons { state, pending, tried: 0 });
        let tier = Tier::Sample.lowered_by(usize::from(self.breadth_first));
        self.enqueue(tier, priority.depth(self.states[state].depth + 1), entry);
    }

    fn plan_button(&self, buttons: &Buttons, button: &PendingButton) -> Plan {
        if button.is_trial {
            return self.plan_trial(buttons, button);
        }
        match self.plan_by_history(buttons, button) {
            Plan::Settled(_) if self.is_menu_due(buttons, button) => Plan::Try(Tier::Sample),
            plan => plan,
        }
    }

    /// A limit only drops a trial, since nothing is known to be behind it.
    fn plan_trial(&self, buttons: &Buttons, trial: &PendingButton) -> Plan {
        let state = &self.states[buttons.state];
        let plan = if trial.attempt.control.gesture() == Gesture::Expand {
            self.trees.plan(trial, &state.click_path)
        } else {
            self.trials.plan(trial, state.page_kind(), &self.scope)
        };
        match plan {
            TrialPlan::Predicted(control) => Plan::Settled(control),
            _ if (state.is_variant && state.adds_nothing) || self.limit(buttons).is_some() => {
                Plan::Drop
            }
            TrialPlan::Try(tier) => Plan::Try(tier),
            TrialPlan::Folded if trial.attempt.control.gesture.is_some() => {
                Plan::Settled(Box::new(skipped(trial, Skip::Folded)))
            }
            TrialPlan::Folded | TrialPlan::Drop => Plan::Drop,
        }
    }

    /// Whether a button's menu is to be looked into, even if its items seem known.
    fn is_menu_due(&self, buttons: &Buttons, button: &PendingButton) -> bool {
        let state = &self.states[buttons.state];
        self.menus.is_due(button.key, &button.attempt.control, state.page_kind())
            && !(state.is_variant && state.adds_nothing)
            && !state.is_nested_without_text
            && self.limit(buttons).is_none()
    }

    /// The limit that keeps any more buttons of a state from being tried.
    fn limit(&self, buttons: &Buttons) -> Option<Stop> {
        let (state, reach) = (&self.states[buttons.state], &self.scope.reach);
        let per_state = reach.max_actions_per_state.filter(|most| buttons.tried >= *most);
        let in_all = reach.max_actions.filter(|most| self.clicks >= *most);
        if state.click_path.steps.len() - expanded(&state.click_path).count()
            >= reach.interaction_depth
        {
            Some(Stop::Cap("interaction-depth", reach.interaction_depth))
        } else if state.depth >= reach.max_depth {
            Some(Stop::MaxDepth(reach.max_depth))
        } else {
            let per_state = per_state.map(|most| Stop::Cap("max-actions-per-state", most));
            per_state.or(in_all.map(|most| Stop::Cap("max-actions", most)))
        }
    }

    fn plan_by_history(&self, buttons: &Buttons, button: &PendingButton) -> Plan {
        let (state, reach) = (&self.states[buttons.state], &self.scope.reach);
        if let Some(control) = self.predictions.predict(
            button,
            reach.chrome_evidence,
            state.adds_nothing,
            &state.click_path.url,
        ) {
            return Plan::Settled(Box::new(control));
        }
        let decision = if self.repeats.kind_of(button, state.is_nested()).is_some() {
            Decision::Leave(Skip::Folded)
        } else {
            self.predictions.judge(button, state.adds_nothing, state.is_nested_without_text)
        };
        match self.priority(buttons.state, &button.attempt.control).weigh(decision) {
            Decision::Leave(reason) => Plan::Settled(Box::new(skipped(button, reason))),
            Decision::Go(tier) => self.limit(buttons).map_or(Plan::Try(tier), Plan::Cut),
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
                Plan::Drop => {}
                Plan::Settled(after) => {
                    let is_nested = self.states[buttons.state].is_nested();
                    if after.outcome.skipped == Some(Skip::Folded)
                        && let Some(kind) = self.repeats.kind_of(&button, is_nested)
                    {
                        self.repeats.note_folded(kind, &after.name);
                    }
                    self.trees.folded += usize::from(after.gesture() == Gesture::Expand);
                    self.set_outcome(buttons.state, &button, *after, change);
                }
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
        for button in buttons.pending.into_iter().filter(|button| !button.is_trial) {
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
            if button.is_trial {
                return within(button.trial_kind(), 1);
            } else if self.is_menu_due(buttons, button) {
                return within(button.key, 1);
            }
            within(
                button.key,
                if self.predictions.is_fruitful(button) { MOST_OF_A_LIST } else { MOST_OF_A_NAME },
            ) && (!(button.in_long_list || button.is_tool) || within(button.shape, MOST_OF_A_LIST))
        });
        let batch = batch.take(allowed.into_iter().flatten().fold(BATCH, usize::min)).collect();
        Some((best.lowered_by(self.tiers_lost(buttons)), batch))
    }

    /// By how many tiers some buttons give way to links, so that one editor cannot take the whole budget.
    fn tiers_lost(&self, buttons: &Buttons) -> usize {
        let gives_way = self.revision >= 1 && self.steering.is_none() && self.waiting() > 0;
        let page = &self.states[self.states[buttons.state].page];
        let per_tier = if self.breadth_first { VIEWS_PER_TIER_FOR_BREADTH } else { VIEWS_PER_TIER };
        if gives_way { page.views / per_tier } else { 0 }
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
            let is_second_look = self.is_menu_due(buttons, &button)
                && matches!(self.plan_by_history(buttons, &button), Plan::Settled(_));
            (buttons.tried, self.clicks, self.visits) =
                (buttons.tried + 1, self.clicks + 1, self.visits + 1);
            if !(is_second_look && self.take_known_menu(buttons.state, &button, &tried, change)) {
                self.take_probe(buttons.state, &button, tried, change);
            }
            self.menus.note_page(button.key, self.states[buttons.state].page_kind());
        }
    }

    /// Settles a second look into a menu without a new state, and says whether it could.
    fn take_known_menu(
        &mut self,
        state: usize,
        button: &PendingButton,
        tried: &Tried,
        change: &mut Change,
    ) -> bool {
        let Effect::Reveals(view) = &tried.effect else { return false };
        let mut after = button.attempt.control.clone();
        match self.menus.compare(button.key, view) {
            Look::New => return false,
            Look::Same(menu) => after.outcome.target = Some(Target::State(menu)),
            Look::Similar => after.outcome.skipped = Some(Skip::Folded),
        }
        after.hover |= tried.hover;
        self.set_outcome(state, button, after, change);
        true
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
        after.times = tried.times;
        self.tally.unfinished_lists += usize::from(tried.has_more_rows);
        if let Some(tooltip) = tried.tooltip {
            after.hint = Some(std::mem::replace(&mut after.name, tooltip));
        }
        if after.gesture() == Gesture::Expand && !matches!(tried.effect, Effect::Failed(_)) {
            let view = if let Effect::Reveals(view) = &tried.effect { Some(&**view) } else { None };
            self.trees.learn(button, &self.states[state].click_path, view);
        }
        let (mut shown, mut fruitful) = (Some(0), false);
        match tried.effect {
            Effect::Nothing => {}
            Effect::Failed(_) if button.is_trial && after.outcome.skipped.is_some() => {}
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
                let learns = self.revision >= 1 && !button.is_trial && after.times.is_none();
                let menu = SeenMenu::of(&extracted).filter(|_| learns);
                if learns {
                    let host = &self.states[state];
                    self.repeats.learn(button, host.is_nested(), host.page, &extracted);
                }
                let (target, is_fruitful) =
                    self.add_view(state, &after, button.in_long_list, *extracted, change);
                self.menus.learn(button.key, menu, &target);
                (after.outcome.target, fruitful) = (Some(Target::State(target)), is_fruitful);
            }
        }
        fruitful |= !tried.sends.is_empty() && !button.in_long_list;
        self.tally.blocked(&tried.sends, &tried.missed, &self.states[state].click_path.url);

        (after.outcome.sends, after.outcome.note) = (tried.sends, tried.note);
        let host = &self.states[state];
        if button.is_trial {
            let fruitful = fruitful && after.outcome.target.is_some();
            self.trials.learn(button, host.page_kind(), &after, fruitful);
        } else {
            self.predictions.learn(button, &host.click_path.url, &after, shown, fruitful);
        }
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
        // A confirmation is stored without its controls, so it cannot stand for another dialog.
        let look = if opener.outcome.skipped.is_some() { !look } else { look };
        if let Some(known) = self.by_content.get(&look) {
            return (self.states[*known].id.clone(), false);
        }
        let index = self.states.len();
        self.by_content.insert(look, index);
        self.states[above.page].views += 1;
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
        // A gesture becomes a control of its state only once it has led somewhere.
        let is_gesture = after.gesture.is_some();
        // Only a branch is known to have something behind it.
        let may_be_idle = is_gesture && after.gesture() != Gesture::Expand;
        if !may_be_idle || !matches!(after.outcome.skipped, Some(Skip::Missing | Skip::Covered)) {
            self.tally.skipped(&after);
        }
        if is_gesture && (after.outcome.target.is_none() || after.outcome.skipped.is_some()) {
            return;
        }
        if after.href.is_some() {
            self.add_links(state, std::slice::from_ref(&after), change);
        }
        // A control that does nothing is stored once, whether that was seen or predicted.
        after.outcome.predicted &=
            after.outcome != Outcome { predicted: true, ..Outcome::default() };
        if after != button.attempt.control {
            change.probed.push(Probed {
                state: self.states[state].id.clone(),
                before: if is_gesture { after.clone() } else { button.attempt.control.clone() },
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
