//! Making the write: sending a form, or clicking a control that acts.

use super::FormTask;
use crate::auth::is_login_page;
use crate::browser::{Blocked, Key, Phase};
use crate::extract::submit_buttons;
use crate::interact::{SubmitEvidence, SubmitOutcome, Writes};
use crate::lexicon::{Intent, Lexicon, choose_button};
use crate::page::{Gesture, ObservedControl, ObservedForm, PageMessage, Ref};
use crate::replay::fields::quoted;
use crate::replay::outcome::ValidationError;
use crate::replay::task::{NO_SUBMIT, submit_line};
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
                .results
                .push(StepResult::new(line, Role::Submit, StepStatus::Skipped).because(NO_SUBMIT));
            return Ok(());
        }
        let button = match button {
            Ok(button) => button,
            Err(cause) => return self.walker.conclude(line, Role::Submit, Err(cause)),
        };
        let disabled = button.as_ref().is_some_and(|button| button.disabled);
        let shown = self.walker.tab.messages(None).await?;
        let mut refused =
            self.walker.tab.messages(button.as_ref().map(|button| button.element)).await?;
        refused.retain(|message| message.is_error && (disabled || !shown.contains(message)));
        if !refused.is_empty() || disabled {
            let cause = if refused.is_empty() {
                "the button is disabled".to_owned()
            } else {
                self.add_errors(refused)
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
            // The form has no button, and its fields were saved as they were set.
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
    pub(super) fn form(&self) -> Option<&ObservedForm> {
        let forms = self.forms();
        let filled = forms
            .iter()
            .find(|form| form.fields.iter().any(|one| Some(one.element) == self.filled));
        filled.or(forms.first()).copied()
    }

    /// The button that sends the form. One that the task names may be any in view:
    /// the topmost dialog's first, then the form's.
    pub(super) fn button(&self) -> Result<Option<ObservedControl>, String> {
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
        let names: Vec<_> = buttons.iter().map(|one| one.control.name.as_str()).collect();
        let Some(at) = choose_button(&names, &self.plan.answer.button)? else { return Ok(None) };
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

    /// Clicks a control or presses Enter in a field. Fails if the app does not accept it. Gives true
    /// if a confirmation may follow, for which the task names a button.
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
        let mut messages = walker.tab.messages(None).await.unwrap_or_default();
        messages.retain(|message| message.is_new(&self.earlier_messages, reloaded));
        let notices =
            messages.iter().filter(|message| !message.is_error).map(|message| message.text.clone());
        self.done.messages.extend(effects.dialogs.iter().cloned().chain(notices));
        self.done.sent.extend(effects.sent_names());
        if !effects.downloads.is_empty() {
            self.done.warnings.push("the app answered with a file, which was not saved".to_owned());
        }
        let evidence = SubmitEvidence {
            before: &before,
            after: &walker.seen,
            clicked: element,
            reloaded,
            effects: &effects,
            answers: &answers,
            messages,
            is_login_page,
        };
        let outcome = evidence.judge();
        let asks = matches!(outcome, SubmitOutcome::NeedsConfirmation(_));
        let may_confirm = self.plan.confirms(self.task)
            && self.walker.results.iter().all(|step| step.role != Role::Submit);
        self.done.submitted = matches!(outcome, SubmitOutcome::Accepted) && self.task.allow_submit;
        // If no request went to the app, those sent may be analytics or an unrecognised API.
        let doubt = (!effects.sent.is_empty()).then(|| {
            format!("it is unknown whether the app took it, as only {} left the browser, which may be analytics", effects.sent_names().join(", "))
        });
        let taken = match outcome {
            _ if !stopped.is_empty() && !self.task.allow_submit => {
                Err(format!("it writes ({}), so {NO_SUBMIT}", stopped.join(", ")))
            }
            SubmitOutcome::Refused(errors) => Err(self.add_errors(errors)),
            SubmitOutcome::Failed(fault) => Err(fault.to_string()),
            SubmitOutcome::LoginRequired => {
                Err(format!("the site asks for a login at {}", self.walker.seen.url))
            }
            SubmitOutcome::Unchanged if is_write => {
                let cause = doubt.as_deref().unwrap_or("nothing was sent");
                Err(format!("{cause}, and the page is as it was"))
            }
            SubmitOutcome::Unchanged => {
                self.done.warnings.push(format!("the page reads the same after the step [{line}], which may have changed only its looks"));
                Ok(())
            }
            SubmitOutcome::NeedsConfirmation(buttons) if is_write && !may_confirm => Err(format!(
                "the app asks for a confirmation, and nothing was written; it offers {} for --button",
                quoted(buttons.into_iter())
            )),
            SubmitOutcome::Changed if is_write && !may_confirm => {
                self.done.warnings.push(match doubt {
                    Some(doubt) => format!("after the step [{line}], {doubt}"),
                    None => format!("no write left the browser after the step [{line}]; the app may ask for more"),
                });
                Ok(())
            }
            SubmitOutcome::Accepted
            | SubmitOutcome::NeedsConfirmation(_)
            | SubmitOutcome::Changed => Ok(()),
        };
        self.walker.conclude(line, role, taken)?;
        Ok(may_confirm && (asks || !self.done.submitted))
    }

    /// Adds validation errors to the result, and sums them up.
    pub(super) fn add_errors(&mut self, errors: Vec<PageMessage>) -> String {
        let summary = PageMessage::refusal(&errors).unwrap_or_default();
        self.done.messages.retain(|message| errors.iter().all(|one| one.text != *message));
        self.done.validation_errors.extend(
            errors.into_iter().map(|one| ValidationError { field: one.field, message: one.text }),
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
