//! Forms that a page repeats, once in each row or card.

use super::FormTask;
use crate::extract::submit_buttons;
use crate::page::{ObservedForm, ObservedRow, mask_volatile};
use crate::query::records::{Record, RecordError, RecordFault};
use crate::replay::plan::Ending;
use crate::replay::{ReplayError, Role};

impl FormTask<'_, '_> {
    /// Fails if the form that is to be sent could be that of any of several rows. The crawl may have
    /// seen only one of them, or the page may have drawn its rows anew since the named one was found.
    pub(super) async fn check_row_form(&mut self) -> Result<(), ReplayError> {
        let sends = self.task.allow_submit && matches!(self.plan.ending(self.task), Ending::Submit);
        let Some(own) = self.form().filter(|_| sends) else { return Ok(()) };
        let is_open =
            |form: &&ObservedForm| !form.fields.iter().all(|one| self.is_of_other_row(one.element));
        let forms = self.walker.seen.forms.iter().filter(is_open);
        let (alike, titled): (Vec<_>, Vec<_>) = forms
            .filter(|form| self.are_alike(own, form))
            .partition(|form| form.title == own.title);
        // A card that has gone must not give way to the next, which has the same form.
        let has_twins = !titled.is_empty() || !self.plan.twin_forms().is_empty();
        let is_stored = self.plan.form().is_some_and(|stored| {
            mask_volatile(&stored.title) == mask_volatile(&own.title) || own.title.is_empty()
        });
        if has_twins && !is_stored && self.visit.is_none() {
            let cause = format!(
                "the form “{}” is one of several alike, and may not be the one that is meant",
                own.title
            );
            return self.walker.conclude("Check the form".to_owned(), Role::Nav, Err(cause));
        }
        if alike.len() < 2 {
            return Ok(());
        }
        let is_in = |form: &ObservedForm, row: &ObservedRow| {
            form.fields.iter().any(|one| row.fields.contains(&one.element))
        };
        let mut rows = self.walker.tab.rows_with_controls().await?;
        rows.retain(|row| alike.iter().any(|form| is_in(form, row)));
        if rows.len() < 2 || !rows.iter().any(|row| is_in(own, row)) {
            return Ok(());
        }
        let record = |row: &ObservedRow| Record { line: row.item.line(), ..Record::default() };
        let records: Vec<_> = rows.iter().map(record).collect();
        let cause = format!(
            "{} rows have this form, and none is surely the one; crawl again if the crawl saw only one",
            rows.len()
        );
        Err(RecordError::new(RecordFault::Ambiguous, cause, &records).into())
    }

    /// Whether two forms have the same fields and buttons.
    fn are_alike(&self, one: &ObservedForm, other: &ObservedForm) -> bool {
        let outline = |form: &ObservedForm| {
            let fields = form.fields.iter().map(|one| &one.field);
            let buttons = submit_buttons(form, &self.walker.seen);
            (
                fields.map(|it| it.name.as_ref().unwrap_or(&it.label).clone()).collect::<Vec<_>>(),
                buttons.iter().map(|one| one.control.name.clone()).collect::<Vec<_>>(),
            )
        };
        outline(one) == outline(other)
    }
}
