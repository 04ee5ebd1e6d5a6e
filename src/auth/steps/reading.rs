//! What a screen means for a login. Each reading is a function of the screen and the progress.

use super::forms::{self, LoginForm};
use super::progress::Progress;
use super::screen::Screen;
use crate::auth::config::Login;
use crate::auth::second_factor;
use crate::lexicon::{Cue, Phrase};
use crate::page::{ObservedControl, Ref};

/// One thing that a login does.
pub enum Step {
    /// Fill in a form and send it.
    Send(LoginForm),
    Click {
        element: Ref,
        label: String,
        is_configured: bool,
    },
}

/// What to do about a screen.
pub enum Reading {
    Do(Step),
    /// Nothing on it speaks against the login having succeeded.
    SignedIn,
    /// The same question is still being asked. Holds the cause of failure if that does not change.
    Repeated(String),
    /// It is no step, and may yet become one. Holds the cause of failure if it does not.
    Unknown(String),
    /// The login has failed, for this cause.
    Failed(String),
    /// It asks for a second factor that pwg cannot give.
    SecondFactor,
}

/// A screen with all that is needed to read it.
pub struct Reader<'a> {
    pub screen: &'a Screen,
    pub login: &'a Login,
    pub progress: &'a Progress,
    pub has_seed: bool,
    /// Whether the screen has had time to draw a form that comes late.
    pub has_waited: bool,
}

impl Reader<'_> {
    pub fn read(&self) -> Reading {
        if self.progress.password_at.is_some() {
            self.after_password()
        } else {
            self.before_password()
        }
    }

    /// The step that clicks the first control which passes a test and has not been clicked yet.
    pub fn click(&self, test: impl Fn(&ObservedControl, &Phrase) -> bool) -> Option<Reading> {
        let mut controls = self.screen.controls().into_iter();
        let (found, _) = controls.find(|(one, label)| {
            !self.progress.has_clicked(self.screen, one)
                && !label.mentions(Cue::Destructive)
                && !label.mentions(Cue::SignOut)
                && test(one, label)
        })?;
        let (element, label) = (found.element, found.control.name.clone());
        Some(Reading::Do(Step::Click { element, label, is_configured: false }))
    }

    /// The reading of a screen that asks for a one-time code, if it is one.
    pub fn code(&self) -> Option<Reading> {
        let screen = self.screen;
        let form = second_factor::code_form(&screen.page, self.progress.password_at.is_some())?;
        if form.is_dialog && screen.is_titled(Cue::SetUp) && !second_factor::is_sparse(&screen.page)
        {
            return None; // The app is open behind its offer.
        }
        // A seed gives no code that was sent by mail, and must not enrol another authenticator.
        let is_other_code = screen.is_titled(Cue::SetUp)
            || (screen.says(Cue::SentCode) && !screen.says(Cue::Authenticator));
        if self.has_seed && !is_other_code && !self.progress.code_sent {
            return Some(Reading::Do(Step::Send(forms::code_form(screen, form))));
        }
        Some(self.other_factor("the page still asks for a one-time code"))
    }

    /// The reading of a screen that asks for a second factor which cannot be given on it. `cause`
    /// is the failure if a code has been sent already.
    pub fn other_factor(&self, cause: &str) -> Reading {
        let may_switch = self.has_seed && !self.progress.code_sent;
        let switch = || {
            self.click(|_, label| {
                may_switch
                    && label.mentions(Cue::Authenticator)
                    && !self.screen.is_titled(Cue::SetUp)
            })
        };
        let skip =
            self.click(|one, label| second_factor::skips(one) && !forms::is_forbidden(label));
        match skip.or_else(switch) {
            Some(step) => step,
            None if self.progress.code_sent => Reading::Repeated(cause.to_owned()),
            None if self.screen.page.controls.iter().any(second_factor::skips) => {
                Reading::Repeated("the offer of a second factor could not be skipped".to_owned())
            }
            None => Reading::SecondFactor,
        }
    }
}
