//! Taking one step of a route: find its control, use it, check where that led, and repair the graph.

use super::driving::check_status;
use super::finder::{find, same_link};
use super::plan::RouteStep;
use super::walker::{Checked, Walker};
use super::{Matched, Role, StepResult, StepStatus, arrival};
use crate::auth::is_login_page;
use crate::browser::{Blocked, BrowserError, Phase};
use crate::extract::{enabled_since, leaves_route, read_page, revealed};
use crate::model::{Address, Change, Gesture, Probed, State};
use crate::page::{Observation, Ref};

impl Walker<'_> {
    pub(super) async fn take(&mut self, step: &RouteStep) -> Result<Checked, BrowserError> {
        let locate = |walker: &Self| {
            find(&walker.seen, step, &walker.home).map(|(one, matched)| (one.clone(), matched))
        };
        let (one, matched) = match self.until(locate).await? {
            Ok((_, matched)) if self.options.strict && matched != Matched::Exact => {
                return Ok(Err("it is not as it was stored".to_owned()));
            }
            Ok(found) => found,
            Err(cause) => return Ok(Err(cause)),
        };
        let before = self.seen.clone();
        let mut result = StepResult::new(step.line(), Role::Click, StepStatus::Ok);
        result.matched = Some(matched);
        self.show(&result.line, Some(one.element)).await?;
        if step.only_find {
            self.found = Some((one.element, matched));
        } else if one.selected
            && step
                .to
                .as_ref()
                .is_some_and(|to| to.within.is_some() && arrival::check(to, &before).is_ok())
        {
            self.results.push(result.because("it was open already"));
        } else {
            let phase = if step.control.outcome.wrote { Phase::Writing } else { Phase::Walking };
            let effects = match self.use_control(&one, &step.control, phase).await? {
                Ok(effects) => effects,
                Err(cause) => return Ok(Err(cause)),
            };
            result.blocked = Blocked::names(&effects.blocked);
            let is_guess =
                step.repair.is_some() || !matches!(matched, Matched::Exact | Matched::Href);
            let arrived = |walker: &Self| {
                walker.has_arrived(step, &before)?;
                match &step.to {
                    Some(to) if is_guess => arrival::check_title(to, &walker.seen),
                    _ => Ok(()),
                }
            };
            if let Err(cause) = self.until(arrived).await? {
                let awaited = effects.blocked.iter().find(|blocked| blocked.awaited);
                self.blocked_by_guard = awaited.is_some();
                let why = awaited.map(|blocked| {
                    format!(
                        ", as the guard stopped {}, which --allow-request can let through",
                        blocked.request
                    )
                });
                return Ok(Err(cause + &why.unwrap_or_default()));
            }
            self.results.push(result);
        }
        self.repairs.extend(step.repair.as_deref().cloned());
        // A control that was not clicked is known to be the right one only if its URL matched.
        if !step.only_find || matched == Matched::Href {
            self.note_repair(step, matched, &before, one.element);
        }
        Ok(Ok(()))
    }

    fn has_arrived(&self, step: &RouteStep, before: &Observation) -> Checked {
        check_status(self.tab)?;
        let moved = Address::parse(&before.url) != Address::parse(&self.seen.url);
        let enables = step.control.gesture() == Gesture::Select
            && !enabled_since(before, &self.seen).is_empty();
        let changed = || moved || enables || revealed(before, &self.seen, true).is_some();
        let href = step.control.href.clone();
        let expected = step.to.clone().or(href.map(|url| State { url, ..State::default() }));
        match (&step.to, expected) {
            (Some(to), _)
                if to.within.is_some()
                    && leaves_route(&before.url, &self.seen.url)
                    && leaves_route(&to.url, &self.seen.url) =>
            {
                Err(format!("the browser went to {}", self.seen.url))
            }
            (Some(to), _) if to.within.is_some() && !changed() => Err("nothing opened".to_owned()),
            // A page that was not crawled may redirect, so reaching any new page is enough.
            (None, _) if moved && !is_login_page(&self.seen) => Ok(()),
            (Some(to), _) if !moved && arrival::opened_in_place(to, before, &self.seen) => Ok(()),
            (_, Some(expected)) => arrival::check(&expected, &self.seen),
            (_, None) => changed().then_some(()).ok_or_else(|| "nothing happened".to_owned()),
        }
    }

    /// Queues a change to the graph if a step worked, but its control or its page is not as stored.
    fn note_repair(
        &mut self,
        step: &RouteStep,
        matched: Matched,
        before: &Observation,
        element: Ref,
    ) {
        let position = before.controls.iter().position(|one| one.element == element);
        let live = position.map(|at| &before.controls[at].control);
        let relinked = step.control.href.is_some()
            && live.is_some_and(|live| live.href.is_some() && !same_link(live, &step.control));
        let moved =
            relinked && step.to.as_ref().is_some_and(|to| leaves_route(&to.url, &self.seen.url));
        let has_changed = step.control.gesture.is_none() && (moved || matched != Matched::Exact);
        let Some(at) = position.filter(|_| has_changed) else { return };
        let mut after = read_page(before, &self.home).controls.swap_remove(at);
        let mut repair = Change::default();
        if moved {
            let page = State { label: after.name.clone(), ..read_page(&self.seen, &self.home) };
            let addresses =
                after.href.iter().chain([&page.url]).filter_map(|url| Address::parse(url));
            repair.addresses.extend(addresses.map(|address| (address, page.id.clone())));
            repair.states.push(page);
        } else {
            (after.kind, after.hover) = (step.control.kind, step.control.hover);
            after.times = step.control.times;
            after.outcome = step.control.outcome.clone();
            after.href = after.href.or(step.control.href.clone());
        }
        repair.probed.push(Probed {
            state: step.from.id.clone(),
            before: step.control.clone(),
            after,
        });
        self.repairs.push(repair);
    }
}
