//! Making a write, and reading whether the app took it.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;

use super::outcome::Complaint;
use super::perform::{NO_SUBMIT, submit_line};
use super::walker::blocked;
use super::{Performed, Plan, ReplayError, Role, StepStatus, Stride, Task, Walker};
use crate::browser::{Key, Phase, Reported};
use crate::crawl::login::is_login_page;
use crate::crawl::{main_submit, revealed};
use crate::page::{Gesture, Ref, Remark};

impl Walker<'_> {
    /// Sends the answer's form by its button, else by Enter in its last field.
    pub(super) async fn submit(
        &mut self,
        plan: &Plan,
        task: &Task,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        let form = self.form(plan);
        let button = form.and_then(|form| main_submit(form, &self.seen));
        let line = submit_line(button.map(|button| &button.control.name));
        let typed = |kind: &str| {
            matches!(kind, "text" | "search" | "email" | "password" | "number" | "url" | "tel")
        };
        let field = form.and_then(|form| form.fields.iter().rfind(|one| typed(&one.field.kind)));
        let (disabled, element) =
            (button.is_some_and(|button| button.disabled), button.map(|button| button.element));
        let field = field.map(|field| field.element);
        if !task.allow_submit {
            self.strides
                .push(Stride::new(line, Role::Submit, StepStatus::Skipped).because(NO_SUBMIT));
            return Ok(());
        }
        let shown = self.tab.remarks(None).await?;
        let mut refused = self.tab.remarks(element).await?;
        refused.retain(|remark| remark.is_error && (disabled || !shown.contains(remark)));
        if !refused.is_empty() || disabled {
            let cause =
                complain(refused, done).unwrap_or_else(|| "the button is disabled".to_owned());
            return self.conclude(line, Role::Submit, Err(cause));
        }
        match (element, field) {
            (Some(button), _) => self.commit(line, button, Phase::Writing, done).await,
            // Its fields have saved themselves.
            _ if !done.sent.is_empty() => {
                done.submitted = true;
                Ok(())
            }
            (None, Some(field)) => self.commit(line, field, Phase::Writing, done).await,
            (None, None) => {
                self.conclude(line, Role::Submit, Err("no button sends this form".to_owned()))
            }
        }
    }

    /// Clicks a control or presses Enter in a field, and fails unless the app is seen to take it.
    pub(super) async fn commit(
        &mut self,
        line: String,
        element: Ref,
        phase: Phase,
        done: &mut Performed,
    ) -> Result<(), ReplayError> {
        let (before, said) = (self.seen.clone(), self.tab.remarks(None).await?);
        let events = self.tab.devtools().map(|devtools| devtools.events());
        let writing = matches!(phase, Phase::Writing);
        self.tab.activity().take_loads();
        let mut effects = match self.act(element, Gesture::Click, phase.clone()).await? {
            Ok(effects) => effects,
            Err(cause) => return self.conclude(line, Role::Submit, Err(cause)),
        };
        if before.control(element).is_none() {
            self.tab.press(Key::Enter, phase).await?;
            effects = self.tab.effects().await;
            self.tab.activity().begin(Phase::Walking);
            self.look().await?;
        }
        let reloaded = self.tab.activity().take_loads() > 0;
        let mut remarks = self.tab.remarks(None).await.unwrap_or_default();
        // What the page said before may be a standing banner, unless it is about a field.
        remarks.retain(|remark| !said.contains(remark) || (reloaded && remark.field.is_some()));
        let (errors, notices): (Vec<_>, Vec<_>) =
            remarks.into_iter().partition(|remark| remark.is_error);
        let changed = reloaded
            || before.url != self.seen.url
            || revealed(&before, &self.seen, true).is_some()
            || revealed(&self.seen, &before, true).is_some();
        done.messages.extend(
            effects.dialogs.iter().cloned().chain(notices.into_iter().map(|remark| remark.text)),
        );
        done.sent.extend_from_slice(&effects.sent);

        let stopped = blocked(&effects);
        let refusal = events.and_then(refusal);
        // A page that asks for confirmation warns in the same colours as one that refuses.
        let errors = if effects.sent.is_empty() && reloaded { Vec::new() } else { errors };
        let fault = complain(errors, done).or(refusal).or_else(|| match () {
            () if !writing && !stopped.is_empty() => {
                Some(format!("it writes ({}), so {NO_SUBMIT}", stopped.join(", ")))
            }
            () if is_login_page(&self.seen)
                && !is_login_page(&before)
                && !signs_out(&before, element) =>
            {
                Some(format!("the site asks for a login at {}", self.seen.url))
            }
            () if effects.sent.is_empty() && !changed && done.messages.is_empty() => {
                Some("nothing was sent, and the page is as it was".to_owned())
            }
            () => None,
        });
        done.submitted = writing && fault.is_none() && !effects.sent.is_empty();
        if writing && fault.is_none() && effects.sent.is_empty() {
            done.warnings.push(format!(
                "no write left the browser after the step [{line}]; the app may ask for more"
            ));
        }
        self.conclude(
            line,
            if writing { Role::Submit } else { Role::Click },
            fault.map_or(Ok(()), Err),
        )
    }
}

fn signs_out(seen: &crate::page::Observation, element: Ref) -> bool {
    let risk = seen.control(element).and_then(|one| crate::lexicon::label_risk(&one.control.name));
    risk == Some(crate::model::Skip::SignOut)
}

/// Adds errors to the result, and sums them up if there are any.
fn complain(errors: Vec<Remark>, done: &mut Performed) -> Option<String> {
    let summary = Remark::refusal(&errors);
    done.validation_errors.extend(
        errors.into_iter().map(|error| Complaint { field: error.field, message: error.text }),
    );
    summary
}

/// Why the first write that a page waited for failed, if it did.
pub fn refusal(mut events: Receiver<Arc<Reported>>) -> Option<String> {
    let mut writes = HashMap::new();
    loop {
        let event = match events.try_recv() {
            Ok(event) => event,
            Err(TryRecvError::Lagged(_)) => continue,
            Err(_) => return None,
        };
        let (params, id) = (&event.params, event.params["requestId"].to_string());
        let method = params["request"]["method"].as_str().unwrap_or("GET");
        let awaited = ["Document", "XHR", "Fetch"].iter().any(|kind| params["type"] == *kind);
        match (event.method.as_str(), writes.get(&id)) {
            ("Network.requestWillBeSent", None)
                if awaited && !matches!(method, "GET" | "HEAD" | "OPTIONS") && is_own(params) =>
            {
                writes.insert(id, method.to_owned());
            }
            ("Network.responseReceived", Some(method)) => {
                if let Some(status) =
                    params["response"]["status"].as_u64().filter(|status| *status >= 400)
                {
                    return Some(format!("the server answered the {method} with {status}"));
                }
                writes.remove(&id);
            }
            ("Network.loadingFailed", Some(method)) if params["canceled"] != true => {
                return Some(format!(
                    "the {method} failed: {}",
                    params["errorText"].as_str().unwrap_or_default()
                ));
            }
            _ => {}
        }
    }
}

/// Whether a request goes to its page's own site. Another's failure, as of analytics, refuses nothing.
fn is_own(request: &serde_json::Value) -> bool {
    request["request"]["isSameSite"] != false
}
