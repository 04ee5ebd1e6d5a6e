//! A walk for a person to follow: each control is marked, and used only when they ask. It takes no
//! other route, fills in nothing and sends nothing.

use serde::{Deserialize, Serialize};

use super::finder::find;
use super::walker::Checked;
use super::{Plan, RouteStep, Walker, arrival};
use crate::auth::is_login_page;
use crate::browser::BrowserError;
use crate::extract::submit_buttons;
use crate::model::{Form, State};

/// Where a stepped walk stands.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stand {
    /// The step's control is marked, and can be used.
    Marked,
    /// The step's control is marked, and is left alone: it may write, or it fetches, sends or leaves.
    Held,
    /// Every step was taken, and the page or dialog at the end is shown.
    AtPage,
    /// Every step was taken, and the form at the end is shown.
    AtForm,
    /// The step's control is not there.
    Gone,
    /// The step was tried, and did not lead where it should.
    Failed,
}

/// A stepped walk as it is reported.
#[derive(Serialize, Deserialize)]
pub struct WalkProgress {
    /// The route in words, beginning with its start page.
    pub steps: Vec<String>,
    /// The index of the present step. At the end it is their number.
    pub at: usize,
    pub stand: Stand,
    /// Why the control counts as gone, or the step as failed.
    pub cause: Option<String>,
    pub warnings: Vec<String>,
}

/// A route, and how far it has been walked.
#[derive(Clone)]
pub struct SteppedWalk {
    start: State,
    clicks: Vec<RouteStep>,
    lines: Vec<String>,
    form: Option<Form>,
    warnings: Vec<String>,
    /// The index in `lines` of the next step to take.
    at: usize,
    /// The URL of the page on which that step's control is marked, while the walk can go on.
    marked_at: Option<String>,
}

impl SteppedWalk {
    pub fn of(plan: &Plan) -> Self {
        let (url, clicks) = plan.shown_route();
        let lines = [format!("Go to {url}")].into_iter().chain(clicks.iter().map(RouteStep::line));
        let forms = if url == plan.start.url { plan.start.forms.clone() } else { Vec::new() };
        Self {
            lines: lines.collect(),
            start: State { url, forms, ..State::default() },
            clicks,
            form: plan.form().cloned(),
            warnings: plan.warnings.clone(),
            at: 0,
            marked_at: None,
        }
    }

    /// The step whose control is marked, in words, if the walk can go on.
    pub fn marked(&self) -> Option<&String> {
        self.marked_at.as_ref().and(self.lines.get(self.at))
    }

    /// Takes the next step, and marks the control of the one after it.
    pub async fn advance(&mut self, walker: &mut Walker<'_>) -> Result<WalkProgress, BrowserError> {
        let marked_at = self.marked_at.take();
        let taken = match self.click() {
            None => self.open_start(walker).await?.map_err(|cause| (Stand::Failed, cause)),
            Some(step) => take_marked(step, marked_at, walker).await?,
        };
        let stand = match taken {
            Ok(()) => {
                self.at += 1;
                self.mark_next(walker).await?
            }
            Err(failure) => Err(failure),
        };
        let (stand, cause) = stand.map_or_else(|(stand, why)| (stand, Some(why)), |it| (it, None));
        self.marked_at = (stand == Stand::Marked).then(|| walker.seen.url.clone());
        let (steps, warnings) = (self.lines.clone(), self.warnings.clone());
        Ok(WalkProgress { steps, at: self.at, stand, cause, warnings })
    }

    fn click(&self) -> Option<&RouteStep> {
        self.clicks.get(self.at.checked_sub(1)?)
    }

    async fn open_start(&self, walker: &mut Walker<'_>) -> Result<Checked, BrowserError> {
        let loaded = walker.load(&self.start.url).await?;
        if loaded.is_ok() && is_login_page(&walker.seen) {
            return Ok(arrival::check(&self.start, &walker.seen));
        }
        Ok(loaded)
    }

    async fn mark_next(&self, walker: &mut Walker<'_>) -> Result<Outcome<Stand>, BrowserError> {
        walker.tab.mark(None).await?;
        if let Some(step) = self.click() {
            let locate =
                |it: &Walker<'_>| find(&it.seen, step, &it.home).map(|(one, _)| one.element);
            return Ok(match walker.until(locate).await? {
                Ok(element) => {
                    walker.tab.mark(Some(element)).await?;
                    Ok(if step.only_find || step.writes() { Stand::Held } else { Stand::Marked })
                }
                Err(cause) => Err((Stand::Gone, cause)),
            });
        }
        let Some(form) = &self.form else { return Ok(Ok(Stand::AtPage)) };
        if let Err(cause) = walker.until(|it| arrival::check_form(form, &it.seen)).await? {
            return Ok(Err((Stand::Gone, cause)));
        }
        let first_field = arrival::best_form(form, &walker.seen).and_then(|(live, _)| {
            let button = || Some(submit_buttons(live, &walker.seen).first()?.element);
            live.fields.first().map(|field| field.element).or_else(button)
        });
        walker.tab.mark(first_field).await?;
        Ok(Ok(Stand::AtForm))
    }
}

/// A success, or how the walk has ended and why.
type Outcome<T = ()> = Result<T, (Stand, String)>;

/// Uses the control that was marked on the page at `marked_at`, unless the person has done so.
async fn take_marked(
    step: &RouteStep,
    marked_at: Option<String>,
    walker: &mut Walker<'_>,
) -> Result<Outcome, BrowserError> {
    walker.look().await?;
    let has_moved = marked_at.as_ref() != Some(&walker.seen.url);
    let is_there = |to: &State| {
        let is_open = to.within.is_some() && arrival::check_title(to, &walker.seen).is_ok();
        let is_new = has_moved || (is_open && arrival::own_title(to).is_some());
        is_new && arrival::check(to, &walker.seen).is_ok()
    };
    if step.to.as_ref().is_some_and(is_there) {
        return Ok(Ok(()));
    }
    if let Err(cause) = walker.until(|it| find(&it.seen, step, &it.home).map(drop)).await? {
        return Ok(Err((Stand::Gone, cause)));
    }
    Ok(walker.take(step).await?.map_err(|cause| (Stand::Failed, cause)))
}
