//! What is done at a route's end: filling, uploading, downloading and submitting.

mod download;
mod filling;
mod reading;
mod submit;

use super::finder::find;
use super::plan::RouteStep;
use super::task::NO_SUBMIT;
use super::{
    Matched, Performed, Plan, ReplayError, Role, StepResult, StepStatus, Task, Walker, arrival,
};
use crate::browser::Blocked;
use crate::page::{ObservedForm, PageMessage, Ref};
use crate::query::ActionKind;

/// A [`Task`] in progress, with the walker that it uses and the report that it fills.
pub struct FormTask<'e, 'w> {
    walker: &'e mut Walker<'w>,
    plan: &'e Plan,
    task: &'e Task,
    done: &'e mut Performed,
    /// The values that have yet to be set.
    waiting: Vec<&'e (String, String)>,
    /// The messages that the page showed before the task changed anything.
    earlier_messages: Vec<PageMessage>,
    /// The field that was last set.
    filled: Option<Ref>,
    /// Whether setting a field has sent a write to the app.
    saved_by_field: bool,
}

impl<'e, 'w> FormTask<'e, 'w> {
    pub fn new(
        walker: &'e mut Walker<'w>,
        plan: &'e Plan,
        task: &'e Task,
        done: &'e mut Performed,
    ) -> Self {
        Self {
            walker,
            plan,
            task,
            done,
            waiting: task.given().collect(),
            earlier_messages: Vec::new(),
            filled: None,
            saved_by_field: false,
        }
    }

    /// Walks the plan, sets the fields, and only then downloads, clicks or submits.
    pub async fn run(mut self) -> Result<(), ReplayError> {
        let (plan, task) = (self.plan, self.task);
        self.walker.begin(&plan.start).await?;
        self.walker.follow(plan.steps.clone()).await?;
        self.done.arrived = true;
        self.earlier_messages = self.walker.tab.messages(None).await?;
        if let Some(reading) = plan.reading(task) {
            self.look_up(reading).await?;
            return Ok(self.walker.show("The result", None).await?);
        }
        self.fill(plan.confirms(task)).await?;
        self.upload().await?;
        match (plan.answer.action_kind, plan.last_to_find()) {
            (ActionKind::Download, Some(step)) => self.download(step).await?,
            (ActionKind::Action, Some(step)) => self.act(step).await?,
            (ActionKind::Upload, Some(step)) if task.file.is_none() => {
                self.skip(step, Role::Upload, "no file was given")
            }
            (ActionKind::Page, Some(step)) => {
                self.skip(step, Role::Click, "it leads out of the site")
            }
            (ActionKind::Form, _) => self.submit().await?,
            // A form that the answer is not about is sent only if it was used.
            _ if task.given().next().is_some() || task.button.is_some() => self.submit().await?,
            _ => {}
        }
        Ok(self.walker.show("The result", None).await?)
    }

    /// Clicks a control that acts at once, and then the button that confirms it, if one was named.
    async fn act(&mut self, step: &RouteStep) -> Result<(), ReplayError> {
        if step.writes() && !self.task.allow_submit {
            self.skip(step, Role::Submit, NO_SUBMIT);
            return Ok(());
        }
        let Some((element, matched)) = self.trigger(step)? else { return Ok(()) };
        let committed = self.commit(step.line(), element, step.writes()).await;
        self.last_step(|step| step.matched = Some(matched));
        if committed? && self.task.button.is_some() {
            self.earlier_messages = self.walker.tab.messages(None).await?;
            self.fill(false).await?;
            self.submit().await?;
        }
        Ok(())
    }

    /// The answer's own control, found again if filling may have drawn the page anew.
    fn trigger(&mut self, step: &RouteStep) -> Result<Option<(Ref, Matched)>, ReplayError> {
        let walker = &mut *self.walker;
        let stays = |(element, _): &(Ref, Matched)| walker.seen.control(*element).is_some();
        if walker.found.as_ref().is_none_or(stays) {
            return Ok(walker.found);
        }
        let found =
            find(&walker.seen, step, &walker.home).map(|(one, matched)| (one.element, matched));
        found
            .map(Some)
            .or_else(|cause| walker.conclude(step.line(), Role::Click, Err(cause)).map(|()| None))
    }

    fn skip(&mut self, step: &RouteStep, role: Role, why: &str) {
        let matched = Some(self.walker.found.map_or(Matched::Url, |(_, matched)| matched));
        self.walker.results.push(StepResult {
            matched,
            ..StepResult::new(step.line(), role, StepStatus::Skipped).because(why)
        });
    }

    /// The form that the answer is about, else all of the page's, the main one first.
    fn forms(&self) -> Vec<&ObservedForm> {
        let seen = &self.walker.seen;
        let own = self.plan.form().and_then(|form| arrival::best_form(form, seen));
        own.map_or_else(|| seen.forms.iter().collect(), |(form, _)| vec![form])
    }

    /// Adds the page's blocked requests to the last step, and its sent ones to the report.
    async fn note_effects(&mut self) {
        let effects = self.walker.tab.effects().await;
        self.walker.tab.activity().begin(crate::browser::Phase::Walking);
        self.last_step(|step| step.blocked = Blocked::names(&effects.blocked));
        self.saved_by_field |= effects.sent.iter().any(|sent| effects.is_to_app(sent));
        self.done.sent.extend(effects.sent_names());
    }

    fn last_step(&mut self, change: impl FnOnce(&mut StepResult)) {
        if let Some(step) = self.walker.results.last_mut() {
            change(step);
        }
    }
}
