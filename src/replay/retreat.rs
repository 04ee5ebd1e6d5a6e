//! Ways back: Escape, a Close button and the browser's Back are guesses until they have worked.

use super::plan::RouteStep;
use super::{ReplayError, Role, StepResult, StepStatus, Walker, arrival};
use crate::browser::{Key, Phase};
use crate::extract::{closes, leaves_route};
use crate::model::{Control, State, StateId, Walked};
use crate::page::{Gesture, Observation};
use crate::query::state_at_url;
use crate::store::Parts;

#[derive(Clone, Copy, PartialEq)]
enum WayBack {
    Escape,
    Close,
    Back,
}

impl WayBack {
    /// What stands for it in a site's replay statistics.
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
        if self.manner.strict || target.within.is_some() {
            return Err(stuck("no known route leads there"));
        }
        let loaded =
            self.load(&target.url).await?.and_then(|()| arrival::check(target, &self.seen));
        self.conclude(format!("Go to {}", target.url), Role::Nav, loaded)?;
        if let Some(stride) = self.strides.last_mut() {
            stride.matched = Some(super::Matched::Url);
        }
        Ok(())
    }

    /// Shows a state again after a click that went astray, and says whether it does.
    pub(super) async fn return_to(&mut self, state: &State) -> Result<bool, ReplayError> {
        self.look().await?;
        Ok(is_in_front(state, &self.seen) || self.retreat(None, state).await?)
    }

    /// Goes back to the state before this one, by the ways that have worked from here first.
    pub(super) async fn retreat(
        &mut self,
        from: Option<&State>,
        to: &State,
    ) -> Result<bool, ReplayError> {
        let mut ways = [WayBack::Escape, WayBack::Close, WayBack::Back];
        if let Some(from) = from {
            let successes = |way: &WayBack| {
                self.graph.track_record(&from.id, &way.control()).map(|record| record.successes)
            };
            ways.sort_by_key(|way| std::cmp::Reverse(successes(way)));
        }
        for way in ways {
            // Back leaves a page, and the others close what lies over one.
            let elsewhere = self.seen.url != to.url
                && (to.within.is_none() || leaves_route(&to.url, &self.seen.url));
            let close = self.seen.controls.iter().rfind(|one| one.layer.is_some() && closes(one));
            match (way, close.map(|one| one.element)) {
                (WayBack::Escape, _)
                    if !leaves_route(&to.url, &self.seen.url) || self.seen.dialog().is_some() =>
                {
                    self.tab.point_away().await?;
                    self.tab.press(Key::Escape, Phase::Walking).await?;
                }
                (WayBack::Close, Some(close)) => {
                    let _ = self.tab.act(close, Gesture::Click, Phase::Walking).await?;
                }
                (WayBack::Back, _) if elsewhere => self.tab.back().await?,
                _ => continue,
            }
            self.look().await?;
            if is_in_front(to, &self.seen) {
                let control = way.control();
                self.strides.push(StepResult::new(&control.name, Role::Click, StepStatus::Ok));
                self.walked.extend(from.map(|from| Walked {
                    state: from.id.clone(),
                    control,
                    worked: true,
                }));
                return Ok(true);
            }
        }
        // Loading a page that the walk has shown takes it no further than its clicks did.
        let reloaded = to.within.is_none()
            && self.load(&to.url).await?.is_ok()
            && arrival::check(to, &self.seen).is_ok();
        if reloaded {
            self.strides.push(StepResult::new(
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
