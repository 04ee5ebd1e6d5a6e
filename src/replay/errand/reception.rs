//! Reading how an app received a click that was to write.

use crate::auth::is_login_page;
use crate::browser::Effects;
use crate::extract::{closes, revealed};
use crate::interact::Answers;
use crate::lexicon::{label_risk, page_risk};
use crate::model::{ControlKind, Skip};
use crate::page::{Observation, ObservedControl, PageMessage, Ref};

/// All that was seen of one click.
pub struct Evidence<'e> {
    pub before: &'e Observation,
    pub after: &'e Observation,
    pub clicked: Ref,
    /// Whether a new document came.
    pub reloaded: bool,
    pub effects: &'e Effects,
    pub answers: Answers,
    /// The page's messages that are new.
    pub remarks: Vec<PageMessage>,
}

/// What the click came to.
pub enum SubmitOutcome {
    Accepted,
    /// The page changed, and nothing was sent to the app.
    Shown,
    /// Nothing was sent to the app, and the page reads as it did.
    Idle,
    /// The app wants it confirmed, by one of these buttons.
    Asks(Vec<String>),
    Refused(Vec<PageMessage>),
    Failed(String),
}

impl Evidence<'_> {
    pub fn reception(self) -> SubmitOutcome {
        let Self { before, after, reloaded, effects, .. } = self;
        let form = before.form_with(self.clicked);
        let form_stays = form.is_some_and(|form| after.still_shows(form));
        let moved = reloaded || before.url != after.url;
        let sent_to_app = |by_get: bool| {
            let mut sent = effects.sent.iter().filter(|sent| effects.is_to_app(sent));
            sent.any(|sent| sent.is_get() == by_get)
        };
        let posted = self.answers.accepted.unwrap_or_else(|| sent_to_app(false));
        let buttons = confirming_buttons(before, after, reloaded);
        if !posted && self.answers.fault.is_none() && !buttons.is_empty() && !form_stays {
            return SubmitOutcome::Asks(
                buttons.iter().map(|one| one.control.name.clone()).collect(),
            );
        }
        let by_get = sent_to_app(true)
            || (moved && form.is_some_and(|form| form.method.as_deref() == Some("GET")));
        let is_sent = posted || by_get;

        let alerts = effects.dialogs.iter().map(|text| PageMessage {
            text: text.clone(),
            is_notice: true,
            ..PageMessage::default()
        });
        let mut complaints = self.remarks;
        complaints.extend(alerts);
        // With nothing sent, any alert is a no.
        complaints.retain(|remark| match (is_sent, form_stays) {
            (true, _) => remark.refuses_sent(form_stays),
            (false, true) => remark.is_error || self.answers.fault.is_none(),
            (false, false) => remark.is_error,
        });
        let signs_out = before
            .control(self.clicked)
            .is_some_and(|one| label_risk(&one.control.name) == Some(Skip::SignOut));
        let changed = moved
            || revealed(before, after, true).is_some()
            || revealed(after, before, true).is_some();
        match self.answers.fault {
            _ if !complaints.is_empty() => SubmitOutcome::Refused(complaints),
            Some(fault) => SubmitOutcome::Failed(fault.to_string()),
            None if is_login_page(after) && !is_login_page(before) && !signs_out => {
                SubmitOutcome::Failed(format!("the site asks for a login at {}", after.url))
            }
            None if is_sent => SubmitOutcome::Accepted,
            None if changed => SubmitOutcome::Shown,
            None => SubmitOutcome::Idle,
        }
    }
}

/// The buttons of a dialog that has just opened, or of a page whose own URL says that it writes.
fn confirming_buttons<'s>(
    before: &Observation,
    after: &'s Observation,
    reloaded: bool,
) -> Vec<&'s ObservedControl> {
    let is_new = |element: Ref| reloaded || before.layers.iter().all(|old| old.element != element);
    let dialog = after.layers.iter().rfind(|layer| layer.dialog && is_new(layer.element));
    let is_question = before.url != after.url
        && url::Url::parse(&after.url).is_ok_and(|url| page_risk(&url).is_some());
    let asks = |one: &&ObservedControl| match dialog {
        Some(dialog) => one.layer == Some(dialog.element) && one.control.href.is_none(),
        None => is_question && one.control.kind == ControlKind::Submit && !one.control.navigation,
    };
    after
        .controls
        .iter()
        .filter(asks)
        .filter(|one| !closes(one) || one.control.name.eq_ignore_ascii_case("ok"))
        .collect()
}
