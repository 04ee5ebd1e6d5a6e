//! Whether a task may go ahead on the record that its plan has. A run and a dry run both ask here.

use super::{Plan, Task};
use crate::lexicon::words;
use crate::model::{Form, hide_login};
use crate::query::ActionKind;
use crate::query::records::{Fit, Record, RecordError, RecordFault, Wanted, has_phrase};

impl Plan {
    /// Refuses a write that could reach another record than the one that is meant. Gives the
    /// warnings for a task that may go ahead.
    pub fn permit(&self, task: &Task) -> Result<Vec<String>, RecordError> {
        match self.doubt(task) {
            Some(error) if self.writes(task) => Err(error),
            Some(error) if error.fault == RecordFault::Required => {
                let sample = self.record.as_ref().map(|choice| choice.route.sample.to_string());
                Ok(vec![format!(
                    "{}, so this is for the sample {}",
                    error.cause,
                    sample.unwrap_or_default()
                )])
            }
            Some(error) if !self.only_reads(task) => {
                Ok(vec![format!("{}, so a write would be refused", error.cause)])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Whether the record is looked for in the live lists. Before a write, a text is even if a stored
    /// record has it, since another may have got that name.
    pub(super) fn looks_up(&self, task: &Task) -> bool {
        let Some(choice) = &self.record else { return false };
        match &choice.wanted {
            None => false,
            Some(_) if choice.set.kind.in_row => true,
            Some(Wanted::Values(_)) => false,
            Some(Wanted::Text(text)) => {
                self.writes(task) || choice.stored_for(text).1 != Some(Fit::Whole)
            }
        }
    }

    /// Whether the stored route is walked, because the goal or the start has named its very record.
    pub(super) fn keeps_route(&self, record: &Record) -> bool {
        !self.answer.naming.is_argument
            && self.record.as_ref().is_some_and(|choice| choice.is_sample(record))
    }

    fn writes(&self, task: &Task) -> bool {
        (task.allow_submit || (task.allow_upload && task.file.is_some())) && !self.only_reads(task)
    }

    /// Whether the task would change nothing, even with permission to.
    fn only_reads(&self, task: &Task) -> bool {
        let uses_form = task.given().next().is_some() || task.button.is_some();
        let downloads = self.answer.action_kind == ActionKind::Download && !uses_form;
        self.reading(task).is_some()
            || (downloads && self.answer.action.as_ref().is_none_or(|action| !action.writes))
    }

    /// The stored forms that differ from the answer's in their titles, and not in fields or buttons.
    pub(super) fn twin_forms(&self) -> Vec<&Form> {
        let Some(own) = self.form() else { return Vec::new() };
        let labels =
            |form: &Form| form.fields.iter().map(|it| it.label.clone()).collect::<Vec<_>>();
        let is_twin = |other: &&Form| {
            other.title != own.title
                && other.submit_buttons == own.submit_buttons
                && labels(other) == labels(own)
        };
        self.last_state().forms.iter().filter(is_twin).collect()
    }

    /// The error for a goal that does not say which of several like forms it means. Cards with a
    /// heading and a form each are records, though they look like the sections of a page.
    fn unnamed_section(&self) -> Option<RecordError> {
        let (own, twins) = (self.form()?, self.twin_forms());
        let in_row = self.record.as_ref().is_some_and(|choice| choice.set.kind.in_row);
        let said = |form: &Form| {
            let title = words(&form.title);
            let count = title.iter().filter(|word| has_phrase(&self.goal, word)).count();
            (count, count > 0 && count == title.len())
        };
        if self.answer.is_by_id || in_row || twins.iter().all(|other| said(other) < said(own)) {
            return None;
        }
        let titles = [own].into_iter().chain(twins).map(|form| format!("“{}”", form.title));
        let cause = "the page has this form several times, and the goal does not say which";
        Some(RecordError {
            fault: RecordFault::Ambiguous,
            cause: cause.to_owned(),
            candidates: titles.collect(),
            is_named_by_goal: true,
        })
    }

    /// Why the plan's record may not be the one that is meant.
    fn doubt(&self, task: &Task) -> Option<RecordError> {
        let (naming, choice) = (&self.answer.naming, self.record.as_ref());
        let error = |fault, cause: String| {
            Some(RecordError::new(
                fault,
                cause,
                choice.iter().flat_map(|choice| &choice.set.stored),
            ))
        };
        if self.record_error.is_some() {
            return self.record_error.clone();
        }
        if let Some(start) = &naming.start
            && naming.start_is_unknown
            && choice.is_none_or(|choice| !choice.start_fits)
        {
            return error(
                RecordFault::Unknown,
                format!(
                    "the start {} is not in the graph, and is no page of a record",
                    hide_login(start)
                ),
            );
        }
        let is_value = |text: &str| task.given().any(|(_, value)| has_phrase(value, text));
        let record = choice
            .filter(|choice| choice.wanted.is_some())
            .and_then(|choice| choice.record.as_ref());
        let is_of_record = |word: &str| {
            let own = record.iter().flat_map(|record| record.values.values().chain(&record.names));
            let page = record.and_then(|record| record.view().url);
            own.chain(&naming.target).chain(&page).any(|text| has_phrase(text, word))
        };
        if let Some(word) =
            naming.unexplained.iter().find(|word| !is_value(word) && !is_of_record(word))
        {
            let cause = match record {
                Some(record) => {
                    format!("“{word}” in the goal may name another record than {record}")
                }
                None => format!("“{word}” in the goal may name a record, and none is known by it"),
            };
            return error(RecordFault::Unknown, cause);
        }
        if let Some(target) =
            naming.target.as_ref().filter(|it| naming.may_be_value && is_value(it))
        {
            return error(
                RecordFault::Ambiguous,
                format!("“{target}” in the goal may be the record or a value"),
            );
        }
        if let Some(error) = self.unnamed_section() {
            return Some(error);
        }
        // An empty `on` is often a variable that was not set.
        let choice = choice.filter(|it| {
            it.wanted.is_none() && (it.set.kind.required || naming.target.is_some())
        })?;
        error(RecordFault::Required, format!("no {} was named", choice.set.kind.noun))
    }
}
