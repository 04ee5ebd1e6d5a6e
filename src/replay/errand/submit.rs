//! Making the write: sending a form, or clicking a control that acts.

use super::FormTask;
use super::reception::{Evidence, SubmitOutcome};
use crate::browser::{Blocked, Key, Phase};
use crate::extract::submit_buttons;
use crate::interact::Writes;
use crate::lexicon::{Intent, Lexicon};
use crate::page::{Gesture, ObservedControl, ObservedForm, PageMessage, Ref};
use crate::replay::buttons::{choose, submit_line};
use crate::replay::fields::quoted;
use crate::replay::outcome::Complaint;
use crate::replay::task::NO_SUBMIT;
use crate::replay::{ReplayError, Role, StepResult, StepStatus};

impl FormTask<'_, '_> {
    /// Sends the form by its button, else by Enter in its last field.
    pub(super) async fn submit(&mut self) -> Result<(), ReplayError> {
        if self.done.submitted {
            return Ok(());
        }
        let button = self.button();
        let line = submit_line(
            button.as_ref().ok().and_then(|button| Some(button.as_ref()?.control.name.as_str())),
        );
        if !self.task.allow_submit {
            self.walker
                .strides
                .push(StepResult::new(line, Role::Submit, StepStatus::Skipped).because(NO_SUBMIT));
            return Ok(());
        }
        let button = match button {
            Ok(button) => button,
            Err(cause) => return self.walker.conclude(line, Role::Submit, Err(cause)),
        };
        let disabled = button.as_ref().is_some_and(|button| button.disabled);
        let shown = self.walker.tab.remarks(None).await?;
        let mut refused =
            self.walker.tab.remarks(button.as_ref().map(|button| button.element)).await?;
        refused.retain(|remark| remark.is_error && (disabled || !shown.contains(remark)));
        if !refused.is_empty() || disabled {
            let cause = if refused.is_empty() {
                "the button is disabled".to_owned()
            } else {
                self.complain(refused)
            };
            return self.walker.conclude(line, Role::Submit, Err(cause));
        }
        let is_typed = |kind: &str| {
            matches!(kind, "text" | "search" | "email" | "password" | "number" | "url" | "tel")
        };
        let field =
            self.form().and_then(|form| form.fields.iter().rfind(|one| is_typed(&one.field.kind)));
        match (button, field.map(|one| one.element), &self.task.out_dir) {
            (Some(button), _, Some(folder)) if fetches_file(&button.control.name) => {
                self.export(line, button.element, folder).await
            }
            (Some(ObservedControl { element, .. }), ..) | (None, Some(element), _) => {
                self.commit(line, element, true).await.map(drop)
            }
            // Its switches have saved themselves.
            (None, None, _) if self.saved_by_field => {
                self.done.submitted = true;
                Ok(())
            }
            (None, None, _) => self.walker.conclude(
                line,
                Role::Submit,
                Err("no button sends this form".to_owned()),
            ),
        }
    }

    /// The form that was filled, else the one that the answer is about.
    fn form(&self) -> Option<&ObservedForm> {
        let forms = self.forms();
        let filled = forms
            .iter()
            .find(|form| form.fields.iter().any(|one| Some(one.element) == self.filled));
        filled.or(forms.first()).copied()
    }

    /// A button that was named may be any in view: the topmost dialog's first, then the form's.
    fn button(&self) -> Result<Option<ObservedControl>, String> {
        let seen = &self.walker.seen;
        let mut buttons = self.form().map(|form| submit_buttons(form, seen)).unwrap_or_default();
        if self.task.button.is_some() {
            buttons.extend(
                seen.controls
                    .iter()
                    .filter(|one| one.control.href.is_none() && !one.control.navigation),
            );
            if let Some(dialog) = seen.dialog() {
                buttons.retain(|one| one.layer == Some(dialog.element));
            }
        }
        let names = Vec::from_iter(buttons.iter().map(|one| one.control.name.as_str()));
        let Some(at) = choose(&names, self.task.button.as_deref())? else { return Ok(None) };
        let mut namesakes = buttons.iter().filter(|one| one.control.name == names[at]);
        if self.task.button.is_some()
            && namesakes.any(|one| one.control.context != buttons[at].control.context)
        {
            return Err(format!(
                "several buttons are called “{}”, and none is surely the one",
                names[at]
            ));
        }
        Ok(Some(buttons[at].clone()))
    }

    /// Clicks a control or presses Enter in a field. Unless the app takes it, this fails, or gives
    /// true if the app asks for a confirmation that the task has a button for.
    pub(super) async fn commit(
        &mut self,
        line: String,
        element: Ref,
        is_write: bool,
    ) -> Result<bool, ReplayError> {
        let (walker, phase) = (&mut *self.walker, self.task.phase());
        let role = if is_write { Role::Submit } else { Role::Click };
        let (before, writes) = (walker.seen.clone(), Writes::watch(walker.tab));
        walker.tab.activity().take_loads();
        let mut effects = match walker.act(element, Gesture::Click, phase.clone()).await? {
            Ok(effects) => effects,
            Err(cause) => return walker.conclude(line, role, Err(cause)).map(|()| false),
        };
        if before.control(element).is_none() {
            walker.tab.press(Key::Enter, phase).await?;
            effects = walker.tab.effects().await;
            walker.tab.activity().begin(Phase::Walking);
        }
        let stopped = Blocked::names(&effects.blocked);
        let answers = writes.finish(walker.tab).await?;
        walker.look().await?;
        let reloaded = walker.tab.activity().take_loads() > 0;
        let mut remarks = walker.tab.remarks(None).await.unwrap_or_default();
        remarks.retain(|remark| remark.is_new(&self.said, reloaded));
        let notices =
            remarks.iter().filter(|remark| !remark.is_error).map(|remark| remark.text.clone());
        self.done.messages.extend(effects.dialogs.iter().cloned().chain(notices));
        self.done.sent.extend(effects.sent_names());
        if !effects.downloads.is_empty() {
            self.done.warnings.push("the app answered with a file, which was not saved".to_owned());
        }
        let evidence = Evidence {
            before: &before,
            after: &walker.seen,
            clicked: element,
            reloaded,
            effects: &effects,
            answers,
            remarks,
        };
        let reception = evidence.reception();
        let asks = matches!(reception, SubmitOutcome::Asks(_));
        let may_confirm = self.plan.confirms(self.task)
            && self.walker.strides.iter().all(|step| step.role != Role::Submit);
        self.done.submitted =
            matches!(reception, SubmitOutcome::Accepted) && self.task.allow_submit;
        // With nothing for the app, what did leave may be analytics or an API that was not recognised.
        let doubt = (!effects.sent.is_empty()).then(|| {
            format!("it is unknown whether the app took it, as only {} left the browser, which may be analytics", effects.sent_names().join(", "))
        });
        let taken = match reception {
            _ if !stopped.is_empty() && !self.task.allow_submit => {
                Err(format!("it writes ({}), so {NO_SUBMIT}", stopped.join(", ")))
            }
            SubmitOutcome::Refused(complaints) => Err(self.complain(complaints)),
            SubmitOutcome::Failed(cause) => Err(cause),
            SubmitOutcome::Idle if is_write => {
                let cause = doubt.as_deref().unwrap_or("nothing was sent");
                Err(format!("{cause}, and the page is as it was"))
            }
            SubmitOutcome::Idle => {
                self.done.warnings.push(format!("the page reads the same after the step [{line}], which may have changed only its looks"));
                Ok(())
            }
            SubmitOutcome::Asks(buttons) if is_write && !may_confirm => Err(format!(
                "the app asks for a confirmation, and nothing was written; it offers {} for --button",
                quoted(buttons.into_iter())
            )),
            SubmitOutcome::Shown if is_write && !may_confirm => {
                self.done.warnings.push(match doubt {
                    Some(doubt) => format!("after the step [{line}], {doubt}"),
                    None => format!("no write left the browser after the step [{line}]; the app may ask for more"),
                });
                Ok(())
            }
            SubmitOutcome::Accepted | SubmitOutcome::Asks(_) | SubmitOutcome::Shown => Ok(()),
        };
        self.walker.conclude(line, role, taken)?;
        Ok(may_confirm && (asks || !self.done.submitted))
    }

    /// Adds complaints to the result, and sums them up.
    fn complain(&mut self, complaints: Vec<PageMessage>) -> String {
        let summary = PageMessage::refusal(&complaints).unwrap_or_default();
        self.done.messages.retain(|message| complaints.iter().all(|one| one.text != *message));
        self.done.validation_errors.extend(
            complaints.into_iter().map(|one| Complaint { field: one.field, message: one.text }),
        );
        summary
    }
}

/// Whether a button says that it downloads or exports.
fn fetches_file(name: &str) -> bool {
    let lexicon = Lexicon::new(&[], name);
    lexicon
        .verb(&lexicon.words(name))
        .is_some_and(|verb| verb.intent == Intent::Download && !verb.weak)
}
