//! Taking one leg: find its control, use it, check where that led, and mend the graph.

use super::driving::check_status;
use super::finder::{find, same_link};
use super::plan::RouteStep;
use super::walker::{Taken, Walker};
use super::{Matched, Role, StepResult, StepStatus, arrival};
use crate::auth::is_login_page;
use crate::browser::{Blocked, BrowserError, Phase};
use crate::extract::{leaves_route, read_page, revealed};
use crate::model::{Address, Change, Probed, State};
use crate::page::{Gesture, Observation, Ref};

impl Walker<'_> {
    pub(super) async fn take(&mut self, leg: &RouteStep) -> Result<Taken, BrowserError> {
        let sought = |walker: &Self| {
            find(&walker.seen, leg, &walker.home).map(|(one, matched)| (one.clone(), matched))
        };
        let (one, matched) = match self.until(sought).await? {
            Ok((_, matched)) if self.manner.strict && matched != Matched::Exact => {
                return Ok(Err("it is not as it was stored".to_owned()));
            }
            Ok(found) => found,
            Err(cause) => return Ok(Err(cause)),
        };
        let before = self.seen.clone();
        let mut stride = StepResult::new(leg.line(), Role::Click, StepStatus::Ok);
        stride.matched = Some(matched);
        self.show(&stride.line, Some(one.element)).await?;
        if leg.only_find {
            self.found = Some((one.element, matched));
        } else if one.selected
            && leg
                .to
                .as_ref()
                .is_some_and(|to| to.within.is_some() && arrival::check(to, &before).is_ok())
        {
            self.strides.push(stride.because("it was open already"));
        } else {
            let gesture = if leg.control.hover { Gesture::Hover } else { Gesture::Click };
            let phase = if leg.control.outcome.wrote { Phase::Writing } else { Phase::Walking };
            let effects = match self.act(one.element, gesture, phase).await? {
                Ok(effects) => effects,
                Err(cause) => return Ok(Err(cause)),
            };
            stride.blocked = Blocked::names(&effects.blocked);
            let is_guess =
                leg.repair.is_some() || !matches!(matched, Matched::Exact | Matched::Href);
            let arrived = |walker: &Self| {
                walker.has_arrived(leg, &before)?;
                leg.to
                    .iter()
                    .filter(|_| is_guess)
                    .try_for_each(|to| arrival::check_title(to, &walker.seen))
            };
            if let Err(cause) = self.until(arrived).await? {
                let starved = effects.blocked.iter().find(|blocked| blocked.awaited);
                self.starved = starved.is_some();
                let why = starved.map(|blocked| {
                    format!(
                        ", as the guard stopped {}, which --allow-request can let through",
                        blocked.request
                    )
                });
                return Ok(Err(cause + &why.unwrap_or_default()));
            }
            self.strides.push(stride);
        }
        self.repairs.extend(leg.repair.as_deref().cloned());
        // Only its address proves a control that was not clicked.
        if !leg.only_find || matched == Matched::Href {
            self.mend(leg, matched, &before, one.element);
        }
        Ok(Ok(()))
    }

    fn has_arrived(&self, leg: &RouteStep, before: &Observation) -> Taken {
        check_status(self.tab)?;
        let moved = Address::parse(&before.url) != Address::parse(&self.seen.url);
        let changed = || moved || revealed(before, &self.seen, true).is_some();
        let href = leg.control.href.clone();
        let expected = leg.to.clone().or(href.map(|url| State { url, ..State::default() }));
        match (&leg.to, expected) {
            (Some(to), _)
                if to.within.is_some()
                    && leaves_route(&before.url, &self.seen.url)
                    && leaves_route(&to.url, &self.seen.url) =>
            {
                Err(format!("the browser went to {}", self.seen.url))
            }
            (Some(to), _) if to.within.is_some() && !changed() => Err("nothing opened".to_owned()),
            // A page that was not crawled may redirect, so it is enough to have got a new one.
            (None, _) if moved && !is_login_page(&self.seen) => Ok(()),
            (Some(to), _) if !moved && arrival::opened_in_place(to, before, &self.seen) => Ok(()),
            (_, Some(expected)) => arrival::check(&expected, &self.seen),
            (_, None) => changed().then_some(()).ok_or_else(|| "nothing happened".to_owned()),
        }
    }

    /// Notes what a step that worked has shown to be out of date.
    fn mend(&mut self, leg: &RouteStep, matched: Matched, before: &Observation, element: Ref) {
        let position = before.controls.iter().position(|one| one.element == element);
        let live = position.map(|at| &before.controls[at].control);
        let relinked = leg.control.href.is_some()
            && live.is_some_and(|live| live.href.is_some() && !same_link(live, &leg.control));
        let moved =
            relinked && leg.to.as_ref().is_some_and(|to| leaves_route(&to.url, &self.seen.url));
        let Some(at) = position.filter(|_| moved || matched != Matched::Exact) else { return };
        let mut after = read_page(before, &self.home).controls.swap_remove(at);
        let mut repair = Change::default();
        if moved {
            let page = State { label: after.name.clone(), ..read_page(&self.seen, &self.home) };
            let addresses =
                after.href.iter().chain([&page.url]).filter_map(|url| Address::parse(url));
            repair.addresses.extend(addresses.map(|address| (address, page.id.clone())));
            repair.states.push(page);
        } else {
            (after.kind, after.hover) = (leg.control.kind, leg.control.hover);
            after.outcome = leg.control.outcome.clone();
            after.href = after.href.or(leg.control.href.clone());
        }
        repair.probed.push(Probed {
            state: leg.from.id.clone(),
            before: leg.control.clone(),
            after,
        });
        self.repairs.push(repair);
    }
}
