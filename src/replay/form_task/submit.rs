//! Making the write: sending a form, or clicking a control that acts.

use url::Url;

use super::FormTask;
use crate::advice::spell_flags;
use crate::auth::is_login_page;
use crate::browser::{Blocked, Key, Phase};
use crate::interact::{FilledFields, SubmitEvidence, SubmitOutcome, Writes};
use crate::lexicon::{Intent, Lexicon, is_way_out, page_risk};
use crate::model::Skip;
use crate::page::{Gesture, ObservedControl, PageMessage, Ref};
use crate::query::ActionKind;
use crate::replay::fields::quoted;
use crate::replay::outcome::ValidationError;
use crate::replay::plan::Confirmation;
use crate::replay::record::RecordVisit;
use crate::replay::task::{no_submit, submit_line};
use crate::replay::{ReplayError, Role, StepResult, StepStatus};

impl FormTask<'_, '_> {
    /// Sends the form by its button, else by Enter in its last field.
    pub(super) async fn submit(&mut self) -> Result<(), ReplayError> {
        if self.done.submitted {
            return Ok(());
        }
        let confirmation = self.plan.confirmation(self.task).filter(|_| self.confirming.is_none());
        if self.confirming.is_none() {
            self.check_record()?;
            self.check_row_form().await?;
        }
        let button = self.button();
        let line = submit_line(
            button.as_ref().ok().and_then(|button| Some(button.as_ref()?.control.name.as_str())),
        );
        if !self.task.allow_submit {
            self.walker.results.push(
                StepResult::new(line, Role::Submit, StepStatus::Skipped).because(no_submit()),
            );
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
        let field = self.form().and_then(|form| {
            form.fields
                .iter()
                .rfind(|one| is_typed(&one.field.kind) && !self.is_of_other_row(one.element))
        });
        match (button, field.map(|one| one.element), &self.task.out_dir) {
            (Some(button), _, Some(folder)) if fetches_file(&button.control.name) => {
                self.export(line, button.element, folder).await
            }
            (Some(ObservedControl { element, .. }), ..) | (None, Some(element), _) => {
                let asked = self.commit(line, element, true, confirmation).await?;
                if let (None, Some(Confirmation::Named(name))) = (&asked, confirmation) {
                    self.done.warnings.push(format!(
                        "“{name}” was not pressed, as the action has a button of its own"
                    ));
                }
                self.confirm(asked).await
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

    /// Gives the confirmation that the app has asked for, by the button with this name.
    pub(super) async fn confirm(&mut self, button: Option<String>) -> Result<(), ReplayError> {
        if button.is_none() {
            let unused = self
                .waiting
                .iter()
                .map(|(label, _)| format!("no field is called “{label}”, so it was not set"));
            self.done.warnings.extend(unused);
            return Ok(());
        }
        (self.confirming, self.button, self.filled) = (button, None, None);
        self.visit.iter_mut().for_each(RecordVisit::forget_rows);
        self.earlier_messages = self.walker.tab.messages(None).await?;
        self.values = FilledFields::default();
        self.fill(false).await?;
        Box::pin(self.submit()).await
    }

    /// Clicks a control or presses Enter in a field. Fails if the app does not accept it. Gives the name
    /// of the button to press next, if a `confirmation` is due.
    pub(super) async fn commit(
        &mut self,
        line: String,
        element: Ref,
        is_write: bool,
        confirmation: Option<Confirmation<'_>>,
    ) -> Result<Option<String>, ReplayError> {
        let (walker, phase) = (&mut *self.walker, self.task.phase());
        let role = if is_write { Role::Submit } else { Role::Click };
        let (before, writes) = (walker.seen.clone(), Writes::watch(walker.tab));
        walker.tab.activity().take_loads();
        let mut effects = match walker.act(element, Gesture::Click, phase.clone()).await? {
            Ok(effects) => effects,
            Err(cause) => return walker.conclude(line, role, Err(cause)).map(|()| None),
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
        let is_accepted = matches!(outcome, SubmitOutcome::Accepted);
        // A link may only have loaded a page about deleting, such as one that says why it cannot be done.
        let only_loaded = is_accepted
            && answers.accepted != Some(true)
            && effects.sent.iter().all(|sent| sent.is_get())
            && Url::parse(&self.walker.seen.url)
                .is_ok_and(|url| page_risk(&url) == Some(Skip::Destructive));
        self.done.submitted = is_accepted && !only_loaded && self.task.allow_submit;
        let clicked = self.plan.answer.action_kind == ActionKind::Action;
        let next = match (confirmation, &outcome) {
            (Some(Confirmation::Named(name)), SubmitOutcome::NeedsConfirmation(_)) => Some(name),
            (Some(Confirmation::Named(name)), _) if clicked && !self.done.submitted => Some(name),
            (Some(Confirmation::Only), SubmitOutcome::NeedsConfirmation(names)) => {
                match names.iter().filter(|name| !is_way_out(name)).collect::<Vec<_>>()[..] {
                    [only] => Some(only.as_str()),
                    _ => None,
                }
            }
            _ => None,
        };
        let next = next.map(str::to_owned);
        let may_confirm = next.is_some();
        // If no request went to the app, those sent may be analytics or an unrecognised API.
        let doubt = (!effects.sent.is_empty()).then(|| {
            format!("it is unknown whether the app took it, as only {} left the browser, which may be analytics", effects.sent_names().join(", "))
        });
        let taken = match outcome {
            _ if !stopped.is_empty() && !self.task.allow_submit => {
                Err(format!("it writes ({}), so {}", stopped.join(", "), no_submit()))
            }
            _ if only_loaded && !may_confirm => Err(format!(
                "it only loaded {}, which offers no confirmation, so it is unknown whether anything was deleted",
                self.walker.seen.url
            )),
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
                "the app asks for a confirmation, and nothing was written; it offers {} for {}",
                quoted(buttons.into_iter()),
                spell_flags("--button")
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
        Ok(next)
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
