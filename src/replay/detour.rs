//! What the walker does when a step fails: another route, a search nearby, and last a URL.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use url::Url;

use super::finder::{is_namesake, same_link};
use super::plan::RouteStep;
use super::{Matched, ReplayError, Role, StepResult, StepStatus, Walker, arrival};
use crate::auth::is_login_page;
use crate::crawl::{FocusedCrawl, Limits, Steering};

use crate::model::{Control, ControlKind, Probed, Skip, State, StateId};
use crate::query::Routes;
use crate::store::{Graph, Parts, StoreError};

/// How many steps of one walk may fail before only a URL is left to try.
const MOST_DETOURS: usize = 3;

/// The size of a search nearby.
const NEARBY: Limits =
    Limits { max_states: 12, max_visits: 60, time: Some(Duration::from_secs(20)) };

impl Walker<'_> {
    /// The legs to take in place of these, whose first has failed.
    pub(super) async fn detour(
        &mut self,
        legs: Vec<RouteStep>,
        cause: String,
    ) -> Result<Vec<RouteStep>, ReplayError> {
        let Some(leg) = legs.first() else { return Ok(legs) };
        self.failed.push((leg.from.id.clone(), leg.control.clone()));
        let at = self.strides.len();
        self.strides
            .push(StepResult::new(leg.line(), Role::Click, StepStatus::Error).because(&cause));
        // A login form in place of a page would meet every other way too.
        let shut_out = is_login_page(&self.seen) && arrival::check(&leg.from, &self.seen).is_err();
        let mut way = None;
        if !self.manner.strict && !shut_out {
            if !std::mem::take(&mut self.starved)
                && self.failed.len() <= MOST_DETOURS
                && !leg.control.outcome.wrote
                && self.return_to(&leg.from).await?
            {
                way = self.replan(&legs).await?.map(|legs| (legs, "another route was taken"));
                if way.is_none() {
                    way = self.rediscover(&legs).await?.map(|legs| (legs, "it was found nearby"));
                }
            }
            if way.is_none() {
                way = self.jump(&legs).await?.map(|legs| (legs, "a URL was loaded in its place"));
            }
        }
        let (legs, how) =
            way.ok_or(ReplayError::Stuck { step: leg.line(), cause: cause.clone() })?;
        self.strides[at].status = StepStatus::Skipped;
        self.strides[at].reason = Some(format!("{cause}; {how}"));
        Ok(legs)
    }

    /// Another route to the legs' end, from here or from where the walk has been.
    async fn replan(&mut self, legs: &[RouteStep]) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let (Some(first), Some(last)) = (legs.first(), legs.last()) else { return Ok(None) };
        let (end, then) = match &last.to {
            Some(to) if !last.only_find => (&to.id, None),
            _ if legs.len() > 1 => (&last.from.id, Some(last)),
            _ => return Ok(None),
        };
        let earlier = self.trail.iter().rev().map(|leg| leg.from.id.clone());
        let places = Vec::from_iter(std::iter::once(first.from.id.clone()).chain(earlier));
        for (back, place) in places.iter().enumerate() {
            let Some(route) = RouteStep::between(self.graph, place, end, &self.failed)? else {
                continue;
            };
            for _ in 0..back {
                let Some(leg) = self.trail.pop() else { break };
                if !self.retreat(leg.to.as_ref(), &leg.from).await? {
                    return Ok(None);
                }
            }
            return Ok(Some(route.into_iter().chain(then.cloned()).collect()));
        }
        Ok(None)
    }

    /// Once in a walk, crawls a little from here for the lost control, or for a link to any later page of the route.
    async fn rediscover(
        &mut self,
        legs: &[RouteStep],
    ) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let (Some(scout), Some(lost), Ok(start)) =
            (self.scout.take(), legs.first(), Url::parse(&self.seen.url))
        else {
            return Ok(None);
        };
        if lost.writes() {
            return Ok(None); // A namesake elsewhere would act on something else.
        }
        let steering = Steering::new(&lost.control.name, None);
        let quest = FocusedCrawl { start: start.clone(), limits: NEARBY, steering };
        let failed = &self.failed;
        let is_there = |graph: &Graph| Ok(stand_in(graph, legs, failed)?.is_some());
        let sought = scout.seek(quest, &CancellationToken::new(), is_there).await?;
        let Some((index, host, control)) = stand_in(&sought.graph, legs, failed)? else {
            return Ok(None);
        };
        let Some(route) = Routes::from(&sought.graph, None)?.to([&host.id])?.remove(&host.id)
        else {
            return Ok(None);
        };
        if lost.from.within.is_some() && self.load(start.as_str()).await?.is_err() {
            return Ok(None);
        }
        let mut way = RouteStep::all(&sought.graph, &route, Some(&host.id))?;
        let mut repair = sought.change;
        let mut gone = lost.control.clone();
        gone.outcome.skipped = Some(Skip::Missing);
        let mut after = control.clone();
        if after.outcome.target.is_none() {
            (after.kind, after.outcome) =
                (legs[index].control.kind, legs[index].control.outcome.clone());
        }
        repair.root = None;
        repair.probed.extend([
            Probed { state: lost.from.id.clone(), before: lost.control.clone(), after: gone },
            Probed { state: host.id.clone(), before: control, after: after.clone() },
        ]);
        way.push(RouteStep {
            from: host,
            control: after,
            repair: Some(repair.into()),
            ..legs[index].clone()
        });
        way.extend_from_slice(&legs[index + 1..]);
        Ok(Some(way))
    }

    /// Loads the last page of the route that has a URL of its own, and gives the legs after it.
    async fn jump(&mut self, legs: &[RouteStep]) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let page = |leg: &RouteStep| match &leg.to {
            _ if leg.only_find => None,
            Some(to) => to.within.is_none().then(|| to.clone()),
            None => leg.control.href.clone().map(|url| State { url, ..State::default() }),
        };
        let Some((at, page)) =
            legs.iter().enumerate().rev().find_map(|(at, leg)| Some((at, page(leg)?)))
        else {
            // A file can be fetched from its URL as well.
            let is_file = |leg: &RouteStep| {
                leg.control.kind == ControlKind::Download && leg.control.href.is_some()
            };
            return Ok(legs.last().is_some_and(is_file).then(Vec::new));
        };
        let mut loaded = self.load(&page.url).await?;
        if loaded.is_ok() {
            loaded = self.until(|walker| arrival::check(&page, &walker.seen)).await?;
        }
        let mut stride = StepResult::new(format!("Go to {}", page.url), Role::Nav, StepStatus::Ok);
        stride.matched = Some(Matched::Url);
        if let Err(cause) = &loaded {
            stride = StepResult { status: StepStatus::Error, ..stride.because(cause) };
        }
        self.strides.push(stride);
        self.trail.clear();
        Ok(loaded.ok().map(|()| legs[at + 1..].to_vec()))
    }
}

/// The one control in a graph that does what one of the legs did, the furthest leg's first.
fn stand_in(
    graph: &Graph,
    legs: &[RouteStep],
    failed: &[(StateId, Control)],
) -> Result<Option<(usize, State, Control)>, StoreError> {
    let states = graph.states(&graph.state_ids()?, Parts { controls: true, ..Parts::FORMS })?;
    let has_failed = |state: &State, control: &Control| {
        failed.iter().any(|(at, old)| {
            *at == state.id && (&old.name, &old.context) == (&control.name, &control.context)
        })
    };
    let all = || {
        let pairs = states
            .values()
            .flat_map(|state| state.controls.iter().map(move |control| (state, control)));
        pairs.filter(|(state, control)| !has_failed(state, control))
    };
    for (index, leg) in legs.iter().enumerate().rev().filter(|(_, leg)| !leg.writes()) {
        let link = all().find(|(_, control)| same_link(control, &leg.control));
        let named = all().filter(|(_, control)| index == 0 && is_namesake(leg, control));
        let named = Vec::from_iter(named);
        let alone = named
            .first()
            .copied()
            .filter(|(_, first)| named.iter().all(|(_, other)| other == first));
        if let Some((state, control)) = link.or(alone) {
            return Ok(Some((index, state.clone(), control.clone())));
        }
    }
    Ok(None)
}
