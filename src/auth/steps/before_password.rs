//! The way to the password: clicks that lead to the form, and a screen that asks for the name first.

use super::forms::{self, is_forbidden};
use super::reading::{Reader, Reading, Step};
use crate::auth::form::{is_login_page, offers};
use crate::interact::TextQuery;
use crate::lexicon::{Cue, Phrase};
use crate::page::ObservedControl;

/// The most words in the label of a control that leads to a login. A longer one is a sentence about it.
const LONGEST_LABEL: usize = 8;

impl Reader<'_> {
    pub fn before_password(&self) -> Reading {
        let (screen, progress) = (self.screen, self.progress);
        if let Some(text) = self.login.click.get(progress.config_clicks) {
            return self.configured_click(text);
        }
        let name = forms::name_form(screen, self.login);
        if progress.answered_challenge && !is_login_page(&screen.page) && name.is_none() {
            return self.check_arrival();
        }
        let is_named = progress.named_at.contains(&screen.url.origin());
        let password = forms::password_form(screen, self.login);
        // Some providers ask for the code between the name and the password.
        let asks_code = |form: &forms::LoginForm| {
            let field = screen.page.fields().find(|one| Some(one.element) == form.password);
            field.is_some_and(|one| Phrase::new(&one.field.label).mentions(Cue::SecondFactor))
        };
        if is_named
            && password.as_ref().is_none_or(asks_code)
            && let Some(reading) = self.use_password().or_else(|| self.code())
        {
            return reading;
        }
        if let Some(form) = password {
            return Reading::Do(Step::Send(form));
        }
        match name {
            Some(_) if is_named => Reading::Repeated("the page still asks for the username".into()),
            Some(form) => self.use_password().unwrap_or(Reading::Do(Step::Send(form))),
            None => {
                self.use_password().or_else(|| self.entrance()).unwrap_or_else(|| self.no_step())
            }
        }
    }

    fn configured_click(&self, text: &str) -> Reading {
        match TextQuery::new(text).best_controls(&self.screen.page).first() {
            Some(one) if Phrase::new(&one.control.name).mentions(Cue::Destructive) => {
                Reading::Failed(format!("“{}” is no step of a login", one.control.name))
            }
            Some(one) => {
                let (element, label) = (one.element, one.control.name.clone());
                Reading::Do(Step::Click { element, label, is_configured: true })
            }
            None => Reading::Unknown(format!("there is no “{text}” to click")),
        }
    }

    /// Whether a control may lead to a login form. The button of a form with fields would send them empty.
    fn may_lead_on(&self, one: &ObservedControl, label: &Phrase) -> bool {
        let sends_fields = self.screen.page.forms.iter().any(|form| {
            let is_typed = |kind: &str| matches!(kind, "text" | "email" | "tel" | "password");
            form.submits.first() == Some(&one.element)
                && form.fields.iter().any(|one| is_typed(&one.field.kind))
        });
        !sends_fields
            && !one.selected
            && label.length() <= LONGEST_LABEL
            && !label.mentions(Cue::NewPassword)
            && (label.mentions(Cue::SignIn) || !is_forbidden(label))
    }

    fn use_password(&self) -> Option<Reading> {
        self.click(|one, label| {
            label.mentions(Cue::UsePassword)
                && !label.mentions(Cue::OtherLogin)
                && !label.mentions(Cue::SignUp)
                && self.may_lead_on(one, label)
        })
    }

    /// The controls such as "Sign in with Acme ID", one for each label.
    fn ways_in(&self) -> Vec<(&ObservedControl, Phrase)> {
        let mut ways = self.screen.controls();
        let is_login =
            self.screen.is_titled(Cue::SignIn) || self.screen.path().mentions(Cue::SignIn);
        ways.retain(|(one, label)| {
            let signs_in = label.commands(Cue::SignIn)
                || label.mentions(Cue::SingleSignOn)
                || (is_login && label.commands(Cue::NextStep));
            signs_in && self.may_lead_on(one, label) && !self.progress.has_clicked(self.screen, one)
        });
        ways.sort_by(|(a, _), (b, _)| a.control.name.cmp(&b.control.name));
        ways.dedup_by(|(a, _), (b, _)| a.control.name == b.control.name);
        ways
    }

    /// A plain "Sign in", else the only other way in. A public provider's button is never chosen,
    /// since the password may be meant for the app itself.
    fn entrance(&self) -> Option<Reading> {
        if self.progress.named_at.contains(&self.screen.url.origin()) {
            return None;
        }
        let plain = self.click(|one, label| label.is(Cue::SignIn) && self.may_lead_on(one, label));
        if plain.is_some() || !self.has_waited {
            return plain;
        }
        let mut ways = self.ways_in();
        ways.retain(|(_, label)| !label.mentions(Cue::OtherLogin));
        let [(only, _)] = &ways[..] else { return None };
        self.click(|one, _| one.element == only.element)
    }

    fn no_step(&self) -> Reading {
        let (screen, login) = (self.screen, self.login);
        // The provider still knows the user from another site of a live session.
        if self.has_waited && self.progress.met_provider && offers(&screen.page, Cue::SignOut) {
            return self.check_arrival();
        }
        let ways: Vec<_> =
            self.ways_in().iter().map(|(one, _)| format!("“{}”", one.control.name)).collect();
        // A stored login has no selectors.
        let by_selector = |advice: &'static str| if login.is_stored { "" } else { advice };
        Reading::Unknown(if forms::has_password_field(screen) && login.pass_field.is_none() {
            let advice =
                by_selector("; if it does sign in, name its parts with passField and submit");
            format!(
                "the form with a password field seems to sign up, set a password or do something else, so the password was not typed{advice}"
            )
        } else if screen.pass_field.is_some() {
            "the form that passField names does not seem to sign in, so the password was not typed"
                .to_owned()
        } else if ways.is_empty() {
            format!("no password field was found{}", by_selector("; name it with passField"))
        } else {
            let key = if login.is_stored { "“Click first”" } else { "click" };
            format!("no password field was found; with {key}, choose among {}", ways.join(", "))
        })
    }
}
