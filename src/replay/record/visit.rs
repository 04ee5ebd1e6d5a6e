//! Walking to an action on a record that the stored route may not lead to. The walk takes no other
//! route and stores nothing, since every stored route and control is the sample's.

use std::collections::HashSet;

use super::check::{is_at_page, is_not_of_another, keeps_values, shows_a_record, shows_text};
use super::controls::{is_in_same_place, namesakes, single};
use crate::auth::is_login_page;
use crate::browser::{Blocked, Phase};
use crate::model::{Form, Gesture};
use crate::page::{Observation, ObservedControl, ObservedForm, ObservedRow, Ref, is_same_record};
use crate::query::records::{Fit, Record, RecordChoice, RecordFault, Wanted};
use crate::replay::driving::check_status;
use crate::replay::plan::{NO_WRITES, RouteStep, find_line};
use crate::replay::walker::Checked;
use crate::replay::{
    Matched, Plan, ReplayError, Role, StepResult, StepStatus, Task, Walker, arrival,
};

/// One walk to a named record.
pub struct RecordVisit<'p> {
    pub record: Record,
    pub(super) choice: &'p RecordChoice,
    pub(super) wanted: &'p Wanted,
    /// The stored route, to the sample.
    pub(super) steps: &'p [RouteStep],
    /// For an action in a row, the record's row and the elements of all others.
    pub(super) row: Option<ObservedRow>,
    pub(super) other_rows: HashSet<Ref>,
    /// The controls that were shown before the last click.
    earlier: HashSet<Ref>,
}

impl<'p> RecordVisit<'p> {
    /// None if the plan names no record.
    pub fn of(plan: &'p Plan) -> Option<Self> {
        let choice = plan.record.as_ref()?;
        Some(Self {
            record: choice.record.clone().unwrap_or_default(),
            choice,
            wanted: choice.wanted.as_ref()?,
            steps: &plan.steps,
            row: None,
            other_rows: HashSet::new(),
            earlier: HashSet::new(),
        })
    }

    /// Finds the record, and takes the clicks from its page to the end of the plan's route.
    pub async fn walk(
        &mut self,
        walker: &mut Walker<'_>,
        plan: &Plan,
        task: &Task,
    ) -> Result<(), ReplayError> {
        let (route, in_row) = (&self.choice.route, self.choice.set.kind.in_row);
        if plan.looks_up(task) {
            let steps = walker.results.len();
            self.record = match self.text() {
                Some(text) if !in_row => self.look_up(walker, text).await?,
                _ => self.look_up_row(walker).await?,
            };
            walker.results.truncate(steps);
            walker.conclude(find_line(self.choice), Role::Nav, Ok(()))?;
        }
        if plan.keeps_route(&self.record) {
            let steps = walker.results.len();
            walker.begin(&plan.start).await?;
            walker.follow(plan.steps.clone()).await?;
            let checked =
                walker.until(|walker| self.check_page(&self.record, &walker.seen)).await?;
            if checked.is_ok() || in_row {
                return checked.map_err(|cause| self.not_found(cause));
            }
            // A list may show a record in a pane and keep its own URL, so the record's page is loaded.
            walker.results.truncate(steps);
        }
        let line = format!("Go to {}", self.record.view().url.unwrap_or_default());
        if !in_row && let Err(cause) = self.load_page(walker, &self.record).await? {
            if !is_login_page(&walker.seen) {
                return Err(self.not_found(cause));
            }
            let cause = format!("the site asks for a login at {}", walker.seen.url);
            return walker.conclude(line, Role::Nav, Err(cause));
        }
        // A record that was named by its id or URL may be in no list, and so may not exist.
        let is_stored = self.choice.set.stored.iter().any(|known| known.is_same(&self.record));
        if !in_row && !is_stored && self.text().is_none() {
            let sample = self.steps.get(route.clicks).map_or(plan.last_state(), |step| &step.from);
            let shown = walker.until(|walker| shows_a_record(sample, &walker.seen)).await?;
            shown.map_err(|cause| self.not_found(cause))?;
        }
        walker.conclude(line, Role::Nav, Ok(()))?;
        for at in route.clicks..route.row_click.unwrap_or(route.clicks) {
            walker.conclude(self.line(at), Role::Click, Ok(()))?;
        }
        for at in route.row_click.unwrap_or(route.clicks)..self.steps.len() {
            // What selecting a row enables is as new as what it reveals.
            let selects = self.steps[at].control.gesture() == Gesture::Select;
            let shown = walker.seen.controls.iter().filter(|one| !(selects && one.disabled));
            let before = shown.map(|one| one.element).collect();
            self.take(walker, at).await?;
            if !self.steps[at].only_find {
                self.earlier = before;
            }
        }
        let Some(form) = plan.form() else { return Ok(()) };
        match walker.until(|walker| arrival::check_form(form, &walker.seen)).await? {
            Ok(()) => Ok(()),
            failed => walker.conclude(format!("Find the form “{}”", form.title), Role::Nav, failed),
        }
    }

    /// Checks, before a write, that the page and the form that is to be used are the record's.
    pub fn check(
        &self,
        seen: &Observation,
        stored: Option<&Form>,
        live: Option<&ObservedForm>,
    ) -> Checked {
        if self.row.is_none() {
            keeps_values(self.choice, &self.record, seen)?;
        }
        let stored = stored.and_then(|form| form.target.as_deref());
        let live = live.and_then(|form| form.target.as_deref());
        is_not_of_another(self.choice, &self.record, stored, live)
            .map_err(|cause| format!("the form is not this record's, as {cause}"))
    }

    /// The warning for a record that was named by only a part of its text.
    pub fn warning(&self) -> Option<String> {
        let text = self
            .text()
            .filter(|text| self.record.fit(text).is_some_and(|fit| fit != Fit::Whole))?;
        Some(format!("“{text}” was taken for {}, the only one that has it", self.record))
    }

    /// Whether an element is in the row of another record.
    pub fn is_of_other_row(&self, element: Ref) -> bool {
        self.other_rows.contains(&element)
    }

    /// Forgets the rows, whose elements mean nothing in a new document.
    pub fn forget_rows(&mut self) {
        self.other_rows.clear();
    }

    /// The click at a position of the route, in words.
    pub fn line(&self, at: usize) -> String {
        let control = self.choice.control_for(&self.record, at, &self.steps[at].control);
        let row = self.choice.row_at(&self.record, at).map(str::to_owned);
        RouteStep { control, row, ..self.steps[at].clone() }.line()
    }

    /// The record's own control for the click at a position of the route.
    pub fn control(&self, seen: &Observation, at: usize) -> Checked<ObservedControl> {
        let (step, route) = (&self.steps[at], &self.choice.route);
        let stored = &step.control;
        let named = |live| namesakes(stored, &route.sample, &self.record, live);
        let mut found = match self.row.as_ref().filter(|_| route.row_click == Some(at)) {
            Some(row) => named(row.controls.as_slice()),
            None if stored.stands_for_row() => {
                let is_that_row = |one: &&ObservedControl| is_same_record(stored, &one.control);
                seen.locate(stored).filter(is_that_row).into_iter().collect()
            }
            None => named(seen.candidates_for(stored)),
        };
        found.retain(|one| !self.is_of_other_row(one.element));
        let is_new = |one: &&ObservedControl| !self.earlier.contains(&one.element);
        if route.row_click != Some(at) {
            // What a menu or dialog holds was not there before it opened.
            if step.from.within.is_some() && (self.row.is_some() || found.iter().any(is_new)) {
                found.retain(is_new);
            } else {
                found.retain(|one| is_in_same_place(stored, &step.from, &one.control, seen));
            }
        }
        let is_own = |one: &ObservedControl| {
            is_not_of_another(
                self.choice,
                &self.record,
                stored.href.as_deref(),
                one.control.href.as_deref(),
            )
        };
        if found.iter().any(|one| is_own(one).is_ok()) {
            found.retain(|one| is_own(one).is_ok());
        }
        let one = single(stored, found)?;
        is_own(one).map(|()| one.clone())
    }

    pub(super) fn text(&self) -> Option<&'p str> {
        match self.wanted {
            Wanted::Text(text) => Some(text),
            Wanted::Values(_) => None,
        }
    }

    /// Loads a record's page, and checks that it is that record's.
    pub(super) async fn load_page(
        &self,
        walker: &mut Walker<'_>,
        record: &Record,
    ) -> Result<Checked, ReplayError> {
        let url = record.view().url.unwrap_or_default();
        let loaded = walker.load(&url).await?;
        if let (Err(cause), None) = (&loaded, walker.tab.activity().error_status()) {
            return Err(ReplayError::Stuck { step: format!("Go to {url}"), cause: cause.clone() });
        }
        if let Err(cause) = loaded.and_then(|()| is_at_page(self.choice, record, &walker.seen)) {
            return Ok(Err(cause));
        }
        Ok(walker.until(|walker| self.check_page(record, &walker.seen)).await?)
    }

    /// Takes the clicks between a list's page and its rows, such as that on a tab.
    pub(super) async fn click_to_rows(&self, walker: &mut Walker<'_>) -> Result<(), ReplayError> {
        let route = &self.choice.route;
        if self.choice.set.kind.in_row {
            for at in route.clicks..route.row_click.unwrap_or(route.clicks) {
                self.take(walker, at).await?;
            }
        }
        Ok(())
    }

    fn check_page(&self, record: &Record, seen: &Observation) -> Checked {
        keeps_values(self.choice, record, seen)?;
        self.text().map_or(Ok(()), |text| shows_text(text, record, seen))
    }

    fn not_found(&self, cause: String) -> ReplayError {
        let (noun, url) = (&self.choice.set.kind.noun, self.record.view().url.unwrap_or_default());
        let cause = format!("the {noun} is not at {url}, as {cause}");
        self.choice.error(RecordFault::Unknown, cause).into()
    }

    /// Takes one click, or only finds its control if the task is to use it.
    async fn take(&self, walker: &mut Walker<'_>, at: usize) -> Result<(), ReplayError> {
        let (step, line) = (&self.steps[at], self.line(at));
        if step.repeats_write() {
            return walker.conclude(line, Role::Click, Err(NO_WRITES.to_owned()));
        }
        let one = match walker.until(|walker| self.control(&walker.seen, at)).await? {
            Ok(one) => one,
            Err(cause) => return walker.conclude(line, Role::Click, Err(cause)),
        };
        walker.show(&line, Some(one.element)).await?;
        walker.keep_in_view(&one);
        if step.only_find {
            walker.found = Some((one.element, Matched::Name));
            return Ok(());
        }
        let mut result = StepResult::new(&line, Role::Click, StepStatus::Ok);
        result.matched = Some(Matched::Name);
        if !one.selected {
            let acted = walker.use_control(&one, &step.control, Phase::Walking).await?;
            match acted.and_then(|effects| check_status(walker.tab).map(|()| effects)) {
                Ok(effects) => result.blocked = Blocked::names(&effects.blocked),
                Err(cause) => return walker.conclude(line, Role::Click, Err(cause)),
            }
        }
        walker.results.push(result);
        Ok(())
    }
}
