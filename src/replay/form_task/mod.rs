//! What is done at a route's end: filling, uploading, downloading and submitting.

mod button;
mod download;
mod filling;
mod reading;
mod rows;
mod submit;

use super::finder::find;
use super::plan::{Ending, RouteStep};
use super::record::RecordVisit;
use super::task::no_submit;
use super::{
    Matched, Performed, Plan, ReplayError, Role, StepResult, StepStatus, Task, Walker, arrival,
};
use crate::browser::Blocked;
use crate::interact::FilledFields;
use crate::page::{ObservedForm, PageMessage, Ref};

/// A [`Task`] in progress, with the walker that it uses and the report that it fills.
pub struct FormTask<'e, 'w> {
    walker: &'e mut Walker<'w>,
    plan: &'e Plan,
    task: &'e Task,
    done: &'e mut Performed,
    /// The walk to the record that was named.
    visit: Option<RecordVisit<'e>>,
    /// The button that was chosen before the fields were set, which may rename it, and its selector.
    button: Option<(Ref, String)>,
    /// The name of the button that gives a confirmation, once the app has asked for one.
    confirming: Option<String>,
    /// The values that have yet to be set.
    waiting: Vec<&'e (String, String)>,
    /// The messages that the page showed before the task changed anything.
    earlier_messages: Vec<PageMessage>,
    /// The field that was last set.
    filled: Option<Ref>,
    /// The fields that were set, to be read back before they are sent.
    values: FilledFields,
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
            visit: RecordVisit::of(plan),
            button: None,
            confirming: None,
            waiting: task.given().collect(),
            earlier_messages: Vec::new(),
            filled: None,
            values: FilledFields::default(),
            saved_by_field: false,
        }
    }

    /// Walks the plan, sets the fields, and only then downloads, clicks or submits.
    pub async fn run(mut self) -> Result<(), ReplayError> {
        let (plan, task) = (self.plan, self.task);
        match &mut self.visit {
            Some(visit) => {
                let walked = visit.walk(self.walker, plan, task).await;
                self.done.record = visit.record.page.is_some().then(|| visit.record.view());
                walked?;
                self.done.warnings.extend(visit.warning());
            }
            None => {
                self.walker.begin(&plan.start).await?;
                self.walker.follow(plan.steps.clone()).await?;
            }
        }
        self.check_record()?;
        self.done.arrived = true;
        self.earlier_messages = self.walker.tab.messages(None).await?;
        if let Some(reading) = plan.reading(task) {
            self.look_up(reading).await?;
            return Ok(self.walker.show("The result", None).await?);
        }
        self.check_row_form().await?;
        self.keep_button();
        self.fill(plan.may_ask_for_more(task)).await?;
        self.upload().await?;
        if task.file.is_some() && !self.done.submitted {
            self.check_values().await?;
        }
        match plan.ending(task) {
            Ending::Download(step) => self.download(step).await?,
            Ending::Click(step) => self.act(step).await?,
            Ending::Skip(step, role, why) => self.skip(step, role, why),
            Ending::Submit => self.submit().await?,
            Ending::Nothing => {}
        }
        Ok(self.walker.show("The result", None).await?)
    }

    /// Clicks a control that acts at once, and then the button that confirms it, if there is to be one.
    async fn act(&mut self, step: &RouteStep) -> Result<(), ReplayError> {
        if step.writes() && !self.task.allow_submit {
            self.skip(step, Role::Submit, &no_submit());
            return Ok(());
        }
        self.check_record()?;
        let Some((element, matched)) = self.trigger(step)? else { return Ok(()) };
        let confirmation = self.plan.confirmation(self.task);
        let committed = self.commit(self.line(step), element, step.writes(), confirmation).await;
        self.last_step(|step| step.matched = Some(matched));
        self.confirm(committed?).await
    }

    /// Fails unless the page and its form are still the named record's.
    fn check_record(&mut self) -> Result<(), ReplayError> {
        let Some(visit) = &self.visit else { return Ok(()) };
        let form = self.form().filter(|_| matches!(self.plan.ending(self.task), Ending::Submit));
        match visit.check(&self.walker.seen, self.plan.form(), form) {
            Ok(()) => Ok(()),
            failed => self.walker.conclude("Check the record".to_owned(), Role::Nav, failed),
        }
    }

    /// The answer's own click in words.
    fn line(&self, step: &RouteStep) -> String {
        self.own_walk().map_or_else(|| step.line(), |visit| visit.line(self.plan.steps.len() - 1))
    }

    /// The walk to the named record, unless that took the stored route.
    fn own_walk(&self) -> Option<&RecordVisit<'e>> {
        self.visit.as_ref().filter(|visit| !self.plan.keeps_route(&visit.record))
    }

    fn is_of_other_row(&self, element: Ref) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.is_of_other_row(element))
    }

    /// The answer's own control, found again if filling may have drawn the page anew.
    fn trigger(&mut self, step: &RouteStep) -> Result<Option<(Ref, Matched)>, ReplayError> {
        let (seen, found) = (&self.walker.seen, self.walker.found);
        if found.is_none_or(|(element, _)| seen.control(element).is_some()) {
            return Ok(found);
        }
        let found = match self.own_walk() {
            Some(visit) => {
                visit.control(seen, self.plan.steps.len() - 1).map(|one| (one, Matched::Name))
            }
            None => {
                find(seen, step, &self.walker.home).map(|(one, matched)| (one.clone(), matched))
            }
        };
        match found {
            Ok((one, matched)) => {
                self.walker.keep_in_view(&one);
                Ok(Some((one.element, matched)))
            }
            Err(cause) => {
                self.walker.conclude(self.line(step), Role::Click, Err(cause)).map(|()| None)
            }
        }
    }

    fn skip(&mut self, step: &RouteStep, role: Role, why: &str) {
        let matched = Some(self.walker.found.map_or(Matched::Url, |(_, matched)| matched));
        let skipped = StepResult::new(self.line(step), role, StepStatus::Skipped).because(why);
        self.walker.results.push(StepResult { matched, ..skipped });
    }

    /// The form that the answer is about, else all of the page's, the main one first.
    fn forms(&self) -> Vec<&ObservedForm> {
        let seen = &self.walker.seen;
        let mut forms: Vec<_> = seen.forms.iter().collect();
        forms.retain(|form| !form.fields.iter().all(|one| self.is_of_other_row(one.element)));
        let stored = self.plan.form().filter(|_| self.confirming.is_none());
        let own = stored.and_then(|form| arrival::best_of(form, forms.clone(), seen));
        own.map_or(forms, |(form, _)| vec![form])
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
