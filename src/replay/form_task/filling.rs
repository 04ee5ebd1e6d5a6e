//! Setting a task's fields, and choosing its file.

use super::FormTask;
use crate::advice::spell_flags;
use crate::browser::Phase;
use crate::interact::{LostValue, Writes};
use crate::page::{ActFailure, ObservedField, Ref};
use crate::query::ActionKind;
use crate::replay::fields::{pick, quoted, step_for};
use crate::replay::task::no_upload;
use crate::replay::{ReplayError, Role, StepResult, StepStatus};

impl FormTask<'_, '_> {
    pub(super) fn field(&self, label: &str) -> Result<ObservedField, String> {
        if let Some(search_box) = self.query_field(label) {
            return Ok(search_box.clone());
        }
        let is_own = |one: &&ObservedField| !self.is_of_other_row(one.element);
        let forms: Vec<_> = self
            .forms()
            .into_iter()
            .map(|form| form.fields.iter().filter(is_own).collect())
            .collect();
        pick(&forms, self.plan.inputs(), label, |one: &ObservedField| &one.field).cloned()
    }

    /// Sets the fields in the order given. A missing field is retried later, as setting another may
    /// reveal it. If it never appears, that is an error unless there is `more_to_come`.
    pub(super) async fn fill(&mut self, more_to_come: bool) -> Result<(), ReplayError> {
        while let Some((first, _)) = self.waiting.first() {
            let mut known = self.waiting.iter().enumerate();
            let Some((at, one)) =
                known.find_map(|(at, (label, _))| Some((at, self.field(label).ok()?)))
            else {
                let unknown = self.field(first).map(drop);
                if more_to_come {
                    break;
                }
                return self.walker.conclude(format!("Fill “{first}”"), Role::Fill, unknown);
            };
            let ((line, role), (_, value)) = (step_for(&one.field), self.waiting.remove(at));
            let documents = self.walker.tab.activity().documents();
            let writes = Writes::watch(self.walker.tab);
            let filled = match one.field.kind.as_str() {
                "file" => Err(spell_flags("it takes a file, which --file gives")),
                _ => self
                    .walker
                    .tab
                    .set_field(&one, value, self.task.phase())
                    .await?
                    .map_err(|failure| failure.to_string()),
            };
            // A field that saves itself has not taken its value if the app refuses that.
            let refused = writes.finish(self.walker.tab).await?.fault;
            let refused = refused.filter(|_| matches!(self.task.phase(), Phase::Writing));
            let filled = filled.and(refused.map_or(Ok(()), |fault| Err(fault.to_string())));
            self.filled = Some(one.element);
            self.walker.conclude(line, role, filled)?;
            // A filter that loads its results has done its work, whatever it shows on their page.
            let has_loaded = self.walker.tab.activity().documents() != documents;
            if !(has_loaded && self.plan.reading(self.task).is_some()) {
                self.values.add(&one.field.label, &one, value, &self.walker.seen.url);
            }
            self.note_effects().await;
            self.walker.look().await?;
        }
        self.check_values().await
    }

    /// Fails if a field has lost the value that it was given.
    pub(super) async fn check_values(&mut self) -> Result<(), ReplayError> {
        let lost = self.values.take_lost(self.walker.tab, &self.walker.seen).await?;
        for LostValue { name, why } in lost {
            if why != ActFailure::Gone {
                let cause =
                    format!("it was set, but then {why}; a later field may have changed it");
                return self.walker.conclude(format!("Check “{name}”"), Role::Fill, Err(cause));
            }
            if !self.saved_by_field {
                let doubt = format!("“{name}” has gone from the page, so it was not read back");
                self.done.warnings.push(doubt);
            }
        }
        Ok(())
    }

    pub(super) async fn upload(&mut self) -> Result<(), ReplayError> {
        let (Some(file), Some(line)) = (&self.task.file, self.task.upload_line()) else {
            return Ok(());
        };
        if !self.task.allow_upload {
            self.walker.results.push(
                StepResult::new(line, Role::Upload, StepStatus::Skipped).because(no_upload()),
            );
            return Ok(());
        }
        let taker = self.file_taker();
        let tab = &mut *self.walker.tab;
        tab.activity().take_loads();
        let writes = Writes::watch(tab);
        let chosen = match taker {
            Ok(element) => tab
                .choose_files(element, std::slice::from_ref(file), Phase::Writing)
                .await?
                .map_err(|failure| failure.to_string()),
            Err(cause) => Err(cause),
        };
        let answers = writes.finish(tab).await?;
        // The page sent its whole form when the file was chosen.
        self.done.submitted = tab.activity().take_loads() > 0 && answers.accepted == Some(true);
        let concluded = self.walker.conclude(
            line,
            Role::Upload,
            chosen.and(answers.fault.map_or(Ok(()), |fault| Err(fault.to_string()))),
        );
        self.note_effects().await;
        self.walker.look().await?;
        concluded
    }

    fn file_taker(&self) -> Result<Ref, String> {
        if let Some(label) = &self.task.file_field {
            return self.field(label).map(|one| one.element);
        }
        if let Some((button, _)) =
            self.walker.found.filter(|_| self.plan.answer.action_kind == ActionKind::Upload)
        {
            return Ok(button);
        }
        let forms = self.forms();
        let mut inputs: Vec<_> = forms
            .iter()
            .flat_map(|form| &form.fields)
            .filter(|one| one.field.kind == "file" && !self.is_of_other_row(one.element))
            .collect();
        inputs.dedup_by_key(|one| &one.field.label);
        match inputs[..] {
            [] => Err("nothing here takes a file".to_owned()),
            [one] => Ok(one.element),
            _ => {
                let labels = quoted(inputs.iter().map(|one| one.field.label.clone()));
                Err(format!(
                    "several fields take a file, so name one of {labels} with {}",
                    spell_flags("--file-field")
                ))
            }
        }
    }
}
