//! Judging whether an app accepted a click that was meant to write.

use super::back::is_close_button;
use super::writes::{Answers, WriteFault};
use crate::browser::Effects;
use crate::extract::{revealed, submit_buttons};
use crate::lexicon::{label_risk, page_risk};
use crate::model::{ControlKind, Skip};
use crate::page::{Layer, Observation, ObservedControl, PageMessage, Ref};

/// All that was seen of one click.
pub struct SubmitEvidence<'e> {
    pub before: &'e Observation,
    pub after: &'e Observation,
    pub clicked: Ref,
    /// Whether a new document was loaded.
    pub reloaded: bool,
    pub effects: &'e Effects,
    pub answers: &'e Answers,
    /// The messages that the page did not show before the click.
    pub messages: Vec<PageMessage>,
    /// Recognises a login page. It is passed in because `auth` is built on this module.
    pub is_login_page: fn(&Observation) -> bool,
}

/// How the app responded to a click.
#[derive(Debug)]
pub enum SubmitOutcome {
    Accepted,
    /// Nothing was sent to the app, and the page changed.
    Changed,
    /// Nothing was sent to the app, and the page reads as it did.
    Unchanged,
    /// The app asks for a confirmation, by one of the buttons with these names.
    NeedsConfirmation(Vec<String>),
    /// The app or the browser rejected the form, with these messages.
    Refused(Vec<PageMessage>),
    Failed(WriteFault),
    /// The click led to a login page, and was not a sign-out.
    LoginRequired,
}

impl SubmitEvidence<'_> {
    pub fn judge(self) -> SubmitOutcome {
        let Self { before, after, reloaded, effects, answers, is_login_page, .. } = self;
        let form = before.form_with(self.clicked);
        let form_stays = form.is_some_and(|form| after.still_shows(form));
        let moved = reloaded || before.url != after.url;
        let sent_to_app = |by_get: bool| {
            effects.sent.iter().any(|sent| effects.is_to_app(sent) && sent.is_get() == by_get)
        };
        let posted = answers.accepted.unwrap_or_else(|| sent_to_app(false));
        let buttons = confirming_buttons(before, after, reloaded);
        // Loose fields make one form with every button of their page, most of which do not send it.
        let sends_form = form.is_some_and(|form| {
            form.method.is_some()
                || before.control(self.clicked).is_none()
                || submit_buttons(form, before).iter().any(|one| one.element == self.clicked)
        });
        if !(posted || answers.fault.is_some() || buttons.is_empty() || (form_stays && sends_form))
        {
            let names = buttons.iter().map(|one| one.control.name.clone());
            return SubmitOutcome::NeedsConfirmation(names.collect());
        }
        let is_get_form = form.is_some_and(|form| form.method.as_deref() == Some("GET"));
        let is_sent = posted || sent_to_app(true) || (moved && is_get_form);

        let mut refusals = self.messages;
        refusals.extend(effects.dialogs.iter().map(|text| PageMessage {
            text: text.clone(),
            is_notice: true,
            ..PageMessage::default()
        }));
        refusals.retain(|message| match (is_sent, form_stays) {
            // Once the form is gone, red text that is no notice belongs to the next page.
            (true, _) => message.is_error && (form_stays || message.is_notice),
            // A form that stays unsent is explained by any new message, even a neutral alert.
            (false, true) => message.is_error || answers.fault.is_none(),
            (false, false) => message.is_error,
        });
        let signs_out = before
            .control(self.clicked)
            .is_some_and(|one| label_risk(&one.control.name) == Some(Skip::SignOut));
        let differs = |one, other| revealed(one, other, true).is_some();
        match &answers.fault {
            _ if !refusals.is_empty() => SubmitOutcome::Refused(refusals),
            Some(fault) => SubmitOutcome::Failed(fault.clone()),
            None if is_login_page(after) && !is_login_page(before) && !signs_out => {
                SubmitOutcome::LoginRequired
            }
            None if is_sent => SubmitOutcome::Accepted,
            None if moved || differs(before, after) || differs(after, before) => {
                SubmitOutcome::Changed
            }
            None => SubmitOutcome::Unchanged,
        }
    }
}

/// The buttons of a dialog that has just opened, or of a page whose own URL says that it writes.
pub fn confirming_buttons<'s>(
    before: &Observation,
    after: &'s Observation,
    reloaded: bool,
) -> Vec<&'s ObservedControl> {
    let is_new = |element: Ref| reloaded || before.layers.iter().all(|old| old.element != element);
    // Some apps mark no dialog, and only lay a box over the whole page.
    let is_box =
        |layer: &&Layer| layer.dialog || (layer.covers && !reloaded && before.url == after.url);
    let dialog = after.layers.iter().filter(is_box).rfind(|layer| is_new(layer.element));
    let is_question = before.url != after.url
        && url::Url::parse(&after.url).is_ok_and(|url| page_risk(&url).is_some());
    let confirms = |one: &&ObservedControl| match dialog {
        Some(dialog) => one.layer == Some(dialog.element) && one.control.href.is_none(),
        None => is_question && one.control.kind == ControlKind::Submit && !one.control.navigation,
    };
    after.controls.iter().filter(confirms).filter(|one| !is_close_button(one)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::model::Field;
    use crate::page::{ObservedField, ObservedForm};

    fn button(element: u32, name: &str) -> ObservedControl {
        let mut button =
            ObservedControl { element: from_value(json!(element)).unwrap(), ..Default::default() };
        button.control.name = name.into();
        button
    }

    fn page(path: &str) -> Observation {
        Observation { url: format!("http://h{path}"), ..Observation::default() }
    }

    /// A page whose form is sent by the button with this name.
    fn form_page(name: &str) -> Observation {
        let (save, field) = (button(0, name), Field { label: "Name".into(), ..Field::default() });
        let fields = vec![ObservedField { element: from_value(json!(9)).unwrap(), field }];
        let form = ObservedForm { fields, buttons: vec![save.element], ..ObservedForm::default() };
        Observation { controls: vec![save], forms: vec![form], ..page("/kilns") }
    }

    fn judge(
        before: &Observation,
        after: &Observation,
        answers: Answers,
        red_text: Option<&str>,
    ) -> SubmitOutcome {
        let error =
            |text: &str| PageMessage { text: text.into(), is_error: true, ..Default::default() };
        let evidence = SubmitEvidence {
            before,
            after,
            clicked: Ref::default(),
            reloaded: before.url != after.url,
            effects: &Effects::default(),
            answers: &answers,
            messages: red_text.map(error).into_iter().collect(),
            is_login_page: |page| page.url.ends_with("/login"),
        };
        evidence.judge()
    }

    fn accepted(accepted: bool) -> Answers {
        Answers { accepted: Some(accepted), fault: None }
    }

    #[test]
    fn red_text_refuses_a_sent_form_only_while_the_form_stays() {
        let form = form_page("Save");
        let outcome = judge(&form, &form, accepted(true), Some("That name is taken"));
        assert!(matches!(outcome, SubmitOutcome::Refused(_)), "{outcome:?}");
        let outcome = judge(&form, &page("/kilns/7"), accepted(true), Some("Two are overdue"));
        assert!(matches!(outcome, SubmitOutcome::Accepted), "{outcome:?}");
    }

    #[test]
    fn an_error_status_fails_and_a_click_with_no_effect_is_told_apart() {
        let form = form_page("Save");
        let fault = Some(WriteFault::Status { method: "POST".into(), status: 500 });
        let outcome = judge(&form, &form, Answers { fault, ..accepted(false) }, None);
        assert!(matches!(outcome, SubmitOutcome::Failed(_)), "{outcome:?}");
        let outcome = judge(&form, &form, accepted(false), None);
        assert!(matches!(outcome, SubmitOutcome::Unchanged), "{outcome:?}");
    }

    #[test]
    fn a_new_dialog_asks_for_a_confirmation_unless_the_write_went_out() {
        let before = Observation { controls: vec![button(0, "Delete")], ..page("/kilns") };
        let mut after = before.clone();
        let dialog = json!({"ref": 5, "dialog": true, "title": "", "covers": false, "text": "", "asks": false});
        after.layers.push(from_value(dialog).unwrap());
        let layer = Some(after.layers[0].element);
        after.controls.extend(
            [button(6, "Close"), button(7, "OK")].map(|one| ObservedControl { layer, ..one }),
        );
        let outcome = judge(&before, &after, accepted(false), None);
        assert!(
            matches!(&outcome, SubmitOutcome::NeedsConfirmation(names) if names == &["OK"]),
            "{outcome:?}"
        );
        assert!(matches!(judge(&before, &after, accepted(true), None), SubmitOutcome::Accepted));
    }

    #[test]
    fn a_login_page_is_noticed_unless_the_click_signed_out() {
        let at_login = |name| judge(&form_page(name), &page("/login"), accepted(true), None);
        assert!(matches!(at_login("Save"), SubmitOutcome::LoginRequired));
        assert!(matches!(at_login("Sign out"), SubmitOutcome::Accepted));
    }
}
