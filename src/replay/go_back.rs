//! Getting to a state from wherever the tab is, and going back after a click that went wrong.

use super::plan::{NO_ROUTE, RouteStep};
use super::{ReplayError, Role, StepResult, StepStatus, Walker, arrival};
use crate::browser::Phase;
use crate::extract::leaves_route;
use crate::interact::{WayBack, is_close_button};
use crate::model::{Control, State, StateId, Walked};
use crate::page::Observation;
use crate::query::state_at_url;
use crate::store::Parts;

/// The kinds of [`WayBack`] whose successes are counted for each state.
#[derive(Clone, Copy, PartialEq)]
enum BackMethod {
    Escape,
    Close,
    Back,
}

impl BackMethod {
    /// The control that stands for this method in a site's replay statistics.
    fn control(self) -> Control {
        let name = match self {
            Self::Escape => "Press Escape",
            Self::Close => "Click Close",
            Self::Back => "Go back",
        };
        Control { role: "way-back".to_owned(), name: name.to_owned(), ..Control::default() }
    }
}

impl Walker<'_> {
    /// Walks to a state from whatever the tab shows.
    pub async fn go_to(&mut self, goal: &StateId) -> Result<(), ReplayError> {
        self.look().await?;
        let root = self.graph.root();
        let here = state_at_url(self.graph, &self.seen.url)?;
        let states = self.graph.states(here.iter().chain(root).chain([goal]), Parts::ALL)?;
        let stuck = |cause: &str| ReplayError::Stuck {
            step: format!("Go to {goal}"),
            cause: cause.to_owned(),
        };
        let target = states.get(goal).ok_or_else(|| stuck("the graph has no such state"))?;
        if let Some(here) = here.and_then(|here| states.get(&here))
            && let Some(route) = RouteStep::between(self.graph, &here.id, goal, &self.failed)?
            && self.return_to(here).await?
        {
            return self.follow(route).await;
        }
        let root = root.and_then(|root| states.get(root)).ok_or(ReplayError::NoStart)?;
        if let Some(route) = RouteStep::between(self.graph, &root.id, goal, &self.failed)? {
            self.begin(root).await?;
            return self.follow(route).await;
        }
        if self.options.strict || target.within.is_some() {
            return Err(stuck(NO_ROUTE));
        }
        let loaded =
            self.load(&target.url).await?.and_then(|()| arrival::check(target, &self.seen));
        self.conclude(format!("Go to {}", target.url), Role::Nav, loaded)?;
        if let Some(result) = self.results.last_mut() {
            result.matched = Some(super::Matched::Url);
        }
        Ok(())
    }

    /// Returns to a state after a click that went wrong, and says whether that worked.
    pub(super) async fn return_to(&mut self, state: &State) -> Result<bool, ReplayError> {
        self.look().await?;
        Ok(is_in_front(state, &self.seen) || self.go_back(None, state).await?)
    }

    /// Goes back to the previous state, trying first the methods that have worked from here.
    pub(super) async fn go_back(
        &mut self,
        from: Option<&State>,
        to: &State,
    ) -> Result<bool, ReplayError> {
        let mut ways = [BackMethod::Escape, BackMethod::Close, BackMethod::Back];
        if let Some(from) = from {
            let successes = |way: &BackMethod| {
                self.graph.track_record(&from.id, &way.control()).map(|record| record.successes)
            };
            ways.sort_by_key(|way| std::cmp::Reverse(successes(way)));
        }
        for way in ways {
            // Back leaves a page. The other methods close a dialog or menu over the page.
            let elsewhere = self.seen.url != to.url
                && (to.within.is_none() || leaves_route(&to.url, &self.seen.url));
            let close =
                self.seen.controls.iter().rfind(|one| one.layer.is_some() && is_close_button(one));
            let escapes = !leaves_route(&to.url, &self.seen.url) || self.seen.dialog().is_some();
            let way_back = match (way, close) {
                (BackMethod::Escape, _) if escapes => WayBack::Escape,
                (BackMethod::Close, Some(close)) => WayBack::Click(close.element),
                (BackMethod::Back, _) if elsewhere => WayBack::History,
                _ => continue,
            };
            way_back.attempt(self.tab, Phase::Walking).await?;
            self.look().await?;
            if is_in_front(to, &self.seen) {
                let control = way.control();
                self.results.push(StepResult::new(&control.name, Role::Click, StepStatus::Ok));
                self.walked.extend(from.map(|from| Walked {
                    state: from.id.clone(),
                    control,
                    worked: true,
                }));
                return Ok(true);
            }
        }
        // This is no URL fallback, since the walk has already reached this page by clicks.
        let reloaded = to.within.is_none()
            && self.load(&to.url).await?.is_ok()
            && arrival::check(to, &self.seen).is_ok();
        if reloaded {
            self.results.push(StepResult::new(
                format!("Go back to {}", to.url),
                Role::Nav,
                StepStatus::Ok,
            ));
        }
        Ok(reloaded)
    }
}

/// Whether a state is shown, with no dialog over it that is not its own.
fn is_in_front(state: &State, seen: &Observation) -> bool {
    let covered = state.within.is_none()
        && seen.dialog().is_some()
        && !state.forms.iter().any(|form| form.is_dialog);
    !covered && arrival::check(state, seen).is_ok()
}
