//! What may follow the password: a code, "Stay signed in?", a provider's consent screen, or a refusal.

use super::forms::{self, is_forbidden};
use super::reading::{Reader, Reading};
use crate::auth::form::{is_login_page, offers, offers_login};
use crate::auth::second_factor::{self, is_sparse};
use crate::extract::asks_consent;
use crate::lexicon::{Cue, Phrase};
use crate::model::url_contains;
use crate::page::ObservedControl;

/// The most words in the label of an answer, as in "Allow access for Acme Books".
const LONGEST_ANSWER: usize = 6;

/// A page with more controls than this, those of its navigation included, is a page of the app.
const MOST_CONTROLS: usize = 12;

/// Words in the name of a parameter that holds the page that is to follow, as in `/login?next=/home`.
const RETURN_PARAMETERS: &[&str] =
    &["back", "continue", "destination", "goto", "next", "redirect", "return"];

impl Reader<'_> {
    pub fn after_password(&self) -> Reading {
        let (screen, login) = (self.screen, self.login);
        if let Some(reading) = self.code().or_else(|| self.stay_signed_in()) {
            return reading;
        }
        if is_sparse(&screen.page) && second_factor::is_titled_so(&screen.page) {
            return self.other_factor("the page still asks for a second factor");
        }
        if let Some(reading) = self.consent() {
            return reading;
        }
        if self.is_at_success_url() && !is_login_page(&screen.page) {
            return Reading::SignedIn;
        }
        if forms::password_form(screen, login).is_some() || is_login_page(&screen.page) {
            return Reading::Repeated("the page still asks for a password".to_owned());
        }
        if screen.is_titled(Cue::SignIn) && forms::name_form(screen, login).is_some() {
            return Reading::Repeated("the page asks for the username again".to_owned());
        }
        self.demand().unwrap_or_else(|| self.check_arrival())
    }

    fn is_at_success_url(&self) -> bool {
        let Some(part) = &self.login.success_url else { return false };
        let url = &self.screen.url;
        let is_return = |key: &str| {
            Phrase::from_identifier(key).words().any(|word| RETURN_PARAMETERS.contains(&word))
        };
        let is_only_wanted = !url.path().contains(part)
            && url.query_pairs().any(|(key, value)| is_return(&key) && value.contains(part));
        url_contains(&self.screen.page.url, part) && !is_only_wanted && !self.is_held_by_provider()
    }

    /// Whether an OAuth or OpenID provider has yet to send the browser back to the app's origin.
    fn is_held_by_provider(&self) -> bool {
        self.progress.return_url().is_some_and(|back| back.origin() != self.screen.url.origin())
    }

    /// Whether the screen has little on it and no way to sign out, unlike a page of an app.
    fn is_interstitial(&self) -> bool {
        let page = &self.screen.page;
        is_sparse(page) && page.controls.len() <= MOST_CONTROLS && !offers(page, Cue::SignOut)
    }

    /// Whether a control can answer the screen's question, as that of a cookie banner cannot.
    fn is_answer(&self, one: &ObservedControl, label: &Phrase) -> bool {
        let page = &self.screen.page;
        let layer = page.layers.iter().find(|layer| Some(layer.element) == one.layer);
        label.length() <= LONGEST_ANSWER
            && !is_forbidden(label)
            && !label.mentions(Cue::Terms)
            && !one.control.navigation
            && !layer.is_some_and(|layer| {
                asks_consent(layer, page) && !Phrase::new(&layer.text).mentions(Cue::Authorize)
            })
    }

    /// Whether a title speaks of something that no answer may agree to.
    fn asks_for_more(&self) -> bool {
        let is_other = |title: &String| {
            let title = Phrase::new(title);
            title.mentions(Cue::Terms) || (is_forbidden(&title) && !title.mentions(Cue::SignIn))
        };
        self.screen.titles().any(is_other)
    }

    /// Declines where it can, since a yes may register the browser as a trusted device.
    fn stay_signed_in(&self) -> Option<Reading> {
        let (screen, page) = (self.screen, &self.screen.page);
        let asks = |text: &str| Phrase::new(text).mentions(Cue::StaySignedIn);
        let dialog = page.dialog().filter(|dialog| asks(&dialog.text));
        let mut questions =
            page.blocks.iter().filter(|block| block.text.ends_with(['?', '？', '؟']));
        let is_asked = screen.is_titled(Cue::StaySignedIn) || questions.any(|it| asks(&it.text));
        if !(dialog.is_some() || (is_asked && is_sparse(page)))
            || forms::has_password_field(screen)
            || forms::name_form(screen, self.login).is_some()
            || self.asks_for_more()
        {
            return None;
        }
        let is_answer = |one: &ObservedControl, label: &Phrase| {
            self.is_answer(one, label) && dialog.is_none_or(|it| one.layer == Some(it.element))
        };
        let is_yes = |label: &Phrase| {
            label.is(Cue::Proceed) || label.is(Cue::NextStep) || label.mentions(Cue::StaySignedIn)
        };
        let mut answers = screen.controls();
        answers.retain(|(one, label)| is_answer(one, label));
        let no = answers.iter().find(|(_, label)| label.is(Cue::NotNow));
        let (answer, _) = no.or_else(|| answers.iter().find(|(_, label)| is_yes(label)))?;
        let again =
            || Reading::Repeated("the page still asks whether to stay signed in".to_owned());
        Some(self.click(|one, _| one.element == answer.element).unwrap_or_else(again))
    }

    /// Agrees that the app may know who has signed in. Only the provider of this login may ask that.
    fn consent(&self) -> Option<Reading> {
        let (screen, progress) = (self.screen, self.progress);
        let is_requested = progress.return_url().is_some();
        let is_asked = if is_requested {
            screen.says(Cue::Authorize)
        } else {
            screen.is_titled(Cue::Authorize)
                && progress.is_away(screen)
                && progress.password_at == Some(screen.url.origin())
                && self.is_interstitial()
        };
        if !is_asked || self.asks_for_more() || forms::has_password_field(screen) {
            return None;
        }
        let mut answers = screen.controls();
        answers.retain(|(one, label)| self.is_answer(one, label) && !label.mentions(Cue::Reject));
        let plain = answers.iter().find(|(_, label)| label.is(Cue::Grant));
        let (answer, _) =
            plain.or_else(|| answers.iter().find(|(_, it)| it.commands(Cue::Grant)))?;
        let again = || Reading::Repeated("the page still asks for consent".to_owned());
        Some(self.click(|one, _| one.element == answer.element).unwrap_or_else(again))
    }

    /// A screen that stands between the login and the app, and wants something that pwg does not
    /// give. It is skipped if it can be.
    fn demand(&self) -> Option<Reading> {
        let screen = self.screen;
        let agrees = screen.controls().iter().any(|(one, label)| {
            one.control.href.is_none()
                && [Cue::Grant, Cue::Proceed, Cue::SignUp].iter().any(|cue| label.commands(*cue))
        });
        let wants_password = forms::has_password_field(screen) && is_sparse(&screen.page);
        let wanted = if wants_password && screen.says(Cue::NewPassword) {
            Some("the page asks for a new password")
        } else if wants_password {
            Some("the page still asks for a password")
        } else if agrees && (self.asks_for_more() || screen.is_titled(Cue::Authorize)) {
            Some("the page asks to agree to something other than signing in")
        } else {
            None
        };
        let is_offer = screen.is_titled(Cue::OtherLogin) && self.is_interstitial();
        if wants_password || is_offer || self.is_at_provider() {
            let skip = self.click(|one, label| label.is(Cue::NotNow) && self.is_answer(one, label));
            if skip.is_some() {
                return skip;
            }
        }
        let wanted = wanted.filter(|_| self.is_interstitial() || self.is_held_by_provider())?;
        Some(Reading::Repeated(wanted.to_owned()))
    }

    /// Whether the login is still at another site's login pages.
    fn is_at_provider(&self) -> bool {
        let screen = self.screen;
        let has_link = screen.page.controls.iter().any(|one| one.control.href.is_some());
        let is_login = screen.is_titled(Cue::SignIn) || screen.path().mentions(Cue::SignIn);
        self.is_held_by_provider()
            || (self.progress.is_away(screen) && self.is_interstitial() && (is_login || !has_link))
    }

    /// The reading of a screen that asks for nothing.
    pub fn check_arrival(&self) -> Reading {
        let screen = self.screen;
        let is_refusal = |text: &String| Phrase::new(text).mentions(Cue::LoginRefused);
        // "Last failed login: …" is news for a user who is signed in, on a page with links to go on by.
        let links = screen.page.controls.iter().filter(|one| one.control.href.is_some());
        let is_dead_end = links.filter(|one| !one.control.navigation).count() <= 2;
        let is_refused = screen.messages.iter().any(|one| one.is_error && is_refusal(&one.text))
            || (is_dead_end && screen.says(Cue::LoginRefused));
        match &self.login.success_url {
            _ if self.is_at_success_url() => Reading::SignedIn,
            _ if is_refused && (self.is_interstitial() || offers_login(&screen.page)) => {
                Reading::Failed("the site refused it".to_owned())
            }
            _ if self.is_at_provider() => Reading::Unknown(
                "the identity provider did not send the browser back, and its page is no step that pwg knows".to_owned(),
            ),
            Some(part) => Reading::Unknown(format!("the URL afterwards does not contain {part:?}")),
            None => Reading::SignedIn,
        }
    }
}
