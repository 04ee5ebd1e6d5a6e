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
const MOST_REROUTES: usize = 3;

/// The limits of the focused crawl that looks for a lost control.
const NEARBY: Limits =
    Limits { max_states: 12, max_visits: 60, time: Some(Duration::from_secs(20)) };

impl Walker<'_> {
    /// The steps to take in place of these, whose first has failed.
    pub(super) async fn reroute(
        &mut self,
        steps: Vec<RouteStep>,
        cause: String,
    ) -> Result<Vec<RouteStep>, ReplayError> {
        let Some(step) = steps.first() else { return Ok(steps) };
        self.failed.push((step.from.id.clone(), step.control.clone()));
        let at = self.results.len();
        self.results
            .push(StepResult::new(step.line(), Role::Click, StepStatus::Error).because(&cause));
        // If a login form has replaced the page, every other route would hit it too.
        let needs_login =
            is_login_page(&self.seen) && arrival::check(&step.from, &self.seen).is_err();
        let mut way = None;
        if !self.options.strict && !needs_login {
            if !std::mem::take(&mut self.blocked_by_guard)
                && self.failed.len() <= MOST_REROUTES
                && !step.control.outcome.wrote
                && self.return_to(&step.from).await?
            {
                way = self.replan(&steps).await?.map(|steps| (steps, "another route was taken"));
                if way.is_none() {
                    way =
                        self.rediscover(&steps).await?.map(|steps| (steps, "it was found nearby"));
                }
            }
            if way.is_none() {
                way =
                    self.jump(&steps).await?.map(|steps| (steps, "a URL was loaded in its place"));
            }
        }
        let (steps, how) =
            way.ok_or(ReplayError::Stuck { step: step.line(), cause: cause.clone() })?;
        self.results[at].status = StepStatus::Skipped;
        self.results[at].reason = Some(format!("{cause}; {how}"));
        Ok(steps)
    }

    /// Another route to the steps' end, from here or from where the walk has been.
    async fn replan(&mut self, steps: &[RouteStep]) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else { return Ok(None) };
        let (end, then) = match &last.to {
            Some(to) if !last.only_find => (&to.id, None),
            _ if steps.len() > 1 => (&last.from.id, Some(last)),
            _ => return Ok(None),
        };
        let earlier = self.history.iter().rev().map(|step| step.from.id.clone());
        let places: Vec<_> = std::iter::once(first.from.id.clone()).chain(earlier).collect();
        for (back, place) in places.iter().enumerate() {
            let Some(route) = RouteStep::between(self.graph, place, end, &self.failed)? else {
                continue;
            };
            for _ in 0..back {
                let Some(step) = self.history.pop() else { break };
                if !self.go_back(step.to.as_ref(), &step.from).await? {
                    return Ok(None);
                }
            }
            return Ok(Some(route.into_iter().chain(then.cloned()).collect()));
        }
        Ok(None)
    }

    /// Crawls a little from here, for the lost control or a link to any later page of the route. A
    /// walk does this only once.
    async fn rediscover(
        &mut self,
        steps: &[RouteStep],
    ) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let (Some(browser), Some(lost), Ok(start)) =
            (self.browser.take(), steps.first(), Url::parse(&self.seen.url))
        else {
            return Ok(None);
        };
        if lost.writes() {
            return Ok(None); // A namesake elsewhere would act on something else.
        }
        let steering = Steering::new(&lost.control.name, None);
        let crawl = FocusedCrawl { start: start.clone(), limits: NEARBY, steering };
        let failed = &self.failed;
        let is_there = |graph: &Graph| Ok(replacement(graph, steps, failed)?.is_some());
        // The crawl's windows use the same login, and may renew its token.
        self.tab.hold_refreshes().await;
        let found = browser.seek(crawl, &CancellationToken::new(), is_there).await;
        let was_blocked = self.tab.activity().refreshes(|it| it.was_blocked);
        let is_outdated = !self.tab.catch_up().await || was_blocked;
        self.tab.activity().refreshes(|it| it.held = false);
        let found = found?;
        if is_outdated {
            self.tab.move_to(browser.tab().await?).await?;
            if self.load(start.as_str()).await?.is_err() {
                return Ok(None);
            }
        }
        let Some((index, host, control)) = replacement(&found.graph, steps, &self.failed)? else {
            return Ok(None);
        };
        let Some(route) = Routes::from(&found.graph, None)?.to([&host.id])?.remove(&host.id) else {
            return Ok(None);
        };
        if !is_outdated && lost.from.within.is_some() && self.load(start.as_str()).await?.is_err() {
            return Ok(None);
        }
        let mut way = RouteStep::all(&found.graph, &route, Some(&host.id))?;
        let mut repair = found.change;
        let mut gone = lost.control.clone();
        gone.outcome.skipped = Some(Skip::Missing);
        let mut after = control.clone();
        if after.outcome.target.is_none() {
            (after.kind, after.outcome) =
                (steps[index].control.kind, steps[index].control.outcome.clone());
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
            ..steps[index].clone()
        });
        way.extend_from_slice(&steps[index + 1..]);
        Ok(Some(way))
    }

    /// Loads the last page of the route that has a URL of its own, and gives the steps after it.
    async fn jump(&mut self, steps: &[RouteStep]) -> Result<Option<Vec<RouteStep>>, ReplayError> {
        let Some((at, page)) = RouteStep::last_page(steps) else {
            // A file can be fetched from its URL as well.
            let is_file = |step: &RouteStep| {
                step.control.kind == ControlKind::Download && step.control.href.is_some()
            };
            return Ok(steps.last().is_some_and(is_file).then(Vec::new));
        };
        let mut loaded = self.load(&page.url).await?;
        if loaded.is_ok() {
            loaded = self.until(|walker| arrival::check(&page, &walker.seen)).await?;
        }
        let mut result = StepResult::new(format!("Go to {}", page.url), Role::Nav, StepStatus::Ok);
        result.matched = Some(Matched::Url);
        if let Err(cause) = &loaded {
            result = StepResult { status: StepStatus::Error, ..result.because(cause) };
        }
        self.results.push(result);
        self.history.clear();
        Ok(loaded.ok().map(|()| steps[at + 1..].to_vec()))
    }
}

/// A control in a graph that can replace one of the steps, with that step's index and the control's
/// state. A later step is preferred.
fn replacement(
    graph: &Graph,
    steps: &[RouteStep],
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
    for (index, step) in steps.iter().enumerate().rev().filter(|(_, step)| !step.writes()) {
        let link = all().find(|(_, control)| same_link(control, &step.control));
        let named = all().filter(|(_, control)| index == 0 && is_namesake(step, control));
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
