//! Finding the form that signs in, and telling it from those that sign up or set a password.

use super::screen::Screen;
use crate::auth::config::Login;
use crate::auth::second_factor::mentions_second_factor;
use crate::lexicon::{Cue, Phrase};
use crate::model::ControlKind;
use crate::page::{ObservedControl, ObservedField, ObservedForm, Ref};

/// A form that does not say what it is for is no login if it has more fields to type in than this,
/// beside its password.
const MOST_TYPED: usize = 2;

/// The fields to fill in on one screen, and how to send them.
#[derive(Default)]
pub struct LoginForm {
    pub name: Option<Ref>,
    pub password: Option<Ref>,
    /// The field for a one-time code, or a box for each digit.
    pub code: Vec<Ref>,
    /// With none, Enter sends the form.
    pub button: Option<Ref>,
    /// Whether Enter does the same as the button.
    pub enter_sends: bool,
    /// The URL that it is sent to, unless that is the page's own.
    pub target: Option<String>,
}

/// How surely a button takes a login one step further. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Sure,
    Likely,
    /// Its label means nothing to pwg.
    Unknown,
    /// It names some other action, such as "Save" or "Send".
    Doubtful,
    Never,
}

/// Whether a text speaks of something that no step of a login may do.
pub fn is_forbidden(text: &Phrase) -> bool {
    [Cue::SignUp, Cue::NewPassword, Cue::Destructive].iter().any(|cue| text.mentions(*cue))
}

fn fit(button: &ObservedControl) -> Fit {
    let label = Phrase::new(&button.control.name);
    let commands = |cues: &[Cue]| cues.iter().any(|cue| label.commands(*cue));
    if label.is(Cue::SignIn) || label.is(Cue::NextStep) {
        Fit::Sure
    } else if is_forbidden(&label)
        || label.mentions(Cue::SignOut)
        || label.mentions(Cue::OtherLogin)
    {
        Fit::Never
    } else if label.mentions(Cue::SignIn) || commands(&[Cue::Proceed, Cue::NextStep]) {
        Fit::Likely
    } else if commands(&[Cue::Close, Cue::Decline, Cue::Reject]) {
        Fit::Never
    } else if commands(&[Cue::Write, Cue::WeakWrite, Cue::Commit, Cue::Create]) {
        Fit::Doubtful
    } else {
        Fit::Unknown
    }
}

/// One form of a screen.
struct Candidate<'a> {
    screen: &'a Screen,
    form: &'a ObservedForm,
}

impl<'a> Candidate<'a> {
    fn all(screen: &'a Screen) -> impl Iterator<Item = Self> {
        screen.page.forms.iter().map(move |form| Self { screen, form })
    }

    fn has(&self, element: Ref) -> bool {
        self.form.fields.iter().any(|one| one.element == element)
    }

    fn is_password(&self, one: &ObservedField) -> bool {
        one.field.kind == "password" || self.screen.completes(one.element, "current-password")
    }

    fn is_code(&self, one: &ObservedField) -> bool {
        let ObservedField { element, field } = one;
        let mut names = [&field.label, &field.placeholder].into_iter().chain(&field.name);
        matches!(field.kind.as_str(), "text" | "tel" | "number" | "password")
            && (self.screen.completes(*element, "one-time-code")
                || names.any(|name| mentions_second_factor(name)))
    }

    /// Its password fields. Beside another one, a masked field for a code does not count.
    fn passwords(&self) -> Vec<&'a ObservedField> {
        let mut all: Vec<_> = self.form.fields.iter().filter(|one| self.is_password(one)).collect();
        if all.len() > 1 && all.iter().any(|one| !self.is_code(one)) {
            all.retain(|one| !self.is_code(one));
        }
        all
    }

    /// The fields that could take a username.
    fn typed(&self) -> Vec<&'a ObservedField> {
        let takes_text = |one: &&ObservedField| {
            let is_text = matches!(one.field.kind.as_str(), "text" | "email" | "tel")
                || self.screen.completes(one.element, "username");
            is_text
                && !self.is_password(one)
                && !self.is_code(one)
                && !self.screen.field(one.element).locked
        };
        self.form.fields.iter().filter(takes_text).collect()
    }

    fn says_username(&self, ObservedField { element, field }: &ObservedField) -> bool {
        let mut names = [&field.label, &field.placeholder].into_iter().chain(&field.name);
        self.screen.completes(*element, "username")
            || field.kind == "email"
            || names.any(|name| Phrase::from_identifier(name).mentions(Cue::Username))
    }

    /// The field for the username: of those before the password, the last that says so, else the last.
    fn name_field(&self, password: Ref) -> Option<Ref> {
        let before = self.form.fields.iter().take_while(|one| one.element != password);
        let before: Vec<_> = before.map(|one| one.element).collect();
        let mut typed = self.typed();
        typed.retain(|one| before.contains(&one.element));
        let marked = typed.iter().find(|one| self.screen.completes(one.element, "username"));
        let named = || typed.iter().rfind(|one| self.says_username(one));
        marked.or_else(named).or(typed.last()).map(|one| one.element)
    }

    /// Whether the nearest title that says what the form is for says "sign in". `None` if none says.
    fn is_titled_sign_in(&self) -> Option<bool> {
        let titles = [&self.form.title].into_iter().chain(self.screen.titles());
        let mut texts = titles.map(|title| Phrase::new(title)).chain([self.screen.path()]);
        let mut is_ambiguous = false;
        let said = texts.find_map(|text| match (text.mentions(Cue::SignIn), is_forbidden(&text)) {
            (true, true) => {
                is_ambiguous = true;
                None
            }
            (signs_in, other) => (signs_in || other).then_some(signs_in),
        });
        // "Sign in or sign up" is a login, but `/login/reset-password` is not.
        said.or((is_ambiguous && is_forbidden(&self.screen.path())).then_some(false))
    }

    fn controls(
        &self,
        elements: &'a [Ref],
    ) -> impl DoubleEndedIterator<Item = &'a ObservedControl> {
        let page = &self.screen.page;
        elements.iter().filter_map(|element| page.control(*element))
    }

    /// The button that fits best. A form that has only buttons for other things is not sent by Enter.
    fn button(&self) -> Option<(&'a ObservedControl, Fit)> {
        let submits: Vec<_> = self.controls(&self.form.submits).map(|it| (it, fit(it))).collect();
        // A tab or a header's button above the form may have the same label as the one below it.
        let others = self.controls(&self.form.buttons).rev().filter(|one| {
            one.control.kind == ControlKind::Button
                && one.control.navigation == self.form.navigation
        });
        let others: Vec<_> = others.map(|it| (it, fit(it))).collect();
        let is_login = self.is_titled_sign_in() == Some(true);
        // The "Log in" button of a sign-up form only switches to the other form.
        if !is_login && !submits.is_empty() && submits.iter().all(|(_, fit)| *fit == Fit::Never) {
            return submits.first().copied();
        }
        let sending = others.iter().filter(|(_, fit)| *fit <= Fit::Likely);
        let best = submits.iter().chain(sending).min_by_key(|(it, fit)| (*fit, it.wordless));
        let forbidden =
            || others.iter().find(|(it, _)| is_forbidden(&Phrase::new(&it.control.name)));
        best.or_else(|| forbidden().filter(|_| !is_login)).copied()
    }

    /// The button that the config names, else the one that fits best.
    fn chosen_button(&self) -> Option<(Ref, Fit)> {
        let Some(named) = self.screen.submit else {
            return self.button().map(|(button, fit)| (button.element, fit));
        };
        let label = self.screen.page.control(named).map(|one| Phrase::new(&one.control.name));
        let is_other = label.is_some_and(|it| is_forbidden(&it) && !it.mentions(Cue::SignIn));
        Some((named, if is_other { Fit::Never } else { Fit::Unknown }))
    }

    fn sent_by(&self, button: Option<Ref>) -> LoginForm {
        let default = self.form.submits.first();
        LoginForm {
            button,
            enter_sends: default.is_none() || default == button.as_ref(),
            target: self.form.target.clone(),
            ..LoginForm::default()
        }
    }

    /// Whether the form signs in with this password field, and does nothing else with it.
    fn signs_in(&self, password: &ObservedField, is_named: bool) -> bool {
        let labels = [&password.field.label, &password.field.placeholder];
        let is_new = labels.iter().any(|label| Phrase::new(label).commands(Cue::NewPassword));
        let is_alone = self.passwords().len() <= 1;
        let says_sign_in = |button| {
            let control = self.screen.page.control(button);
            control.is_some_and(|one| Phrase::new(&one.control.name).mentions(Cue::SignIn))
        };
        let mut buttons = self.controls(&self.form.buttons);
        let signs_up = buttons.any(|one| Phrase::new(&one.control.name).mentions(Cue::SignUp));
        match (self.chosen_button(), self.is_titled_sign_in()) {
            _ if !is_named && !is_alone => false,
            (Some((_, Fit::Never)), _) => false,
            (Some((button, _)), _) if says_sign_in(button) && !signs_up => true,
            _ if is_new => false,
            // The config overrules a title, which may only be the app's name, as in "Asset register".
            _ if is_named && is_alone && self.screen.submit.is_some() => true,
            (_, Some(signs_in)) => signs_in,
            (Some((button, _)), None) if says_sign_in(button) => true,
            (Some((_, Fit::Doubtful)), None) => false,
            (_, None) => {
                is_named
                    || (self.typed().len() <= MOST_TYPED
                        && !self.screen.completes(password.element, "new-password"))
            }
        }
    }

    fn password_form(&self, login: &Login) -> Option<LoginForm> {
        let password = match login.pass_field {
            Some(_) => {
                self.form.fields.iter().find(|it| Some(it.element) == self.screen.pass_field)
            }
            None => self.passwords().first().copied(),
        }?;
        let name = match login.user_field {
            Some(_) => self.screen.user_field,
            None => self.name_field(password.element),
        };
        let is_code = |one: &&ObservedField| one.element != password.element && self.is_code(one);
        let code = self.form.fields.iter().filter(is_code).map(|one| one.element);
        self.signs_in(password, login.pass_field.is_some()).then(|| LoginForm {
            name,
            password: Some(password.element),
            code: code.take(1).collect(),
            ..self.sent_by(self.chosen_button().map(|(button, _)| button))
        })
    }

    fn name_form(&self, login: &Login) -> Option<LoginForm> {
        let (button, titled) = (self.chosen_button(), self.is_titled_sign_in());
        let fit = button.map_or(Fit::Unknown, |(_, fit)| fit);
        // "Send me a link" and "Subscribe" also ask for nothing but an address.
        if !self.passwords().is_empty() || titled == Some(false) || fit >= Fit::Doubtful {
            return None;
        }
        let name = match (&login.user_field, &self.typed()[..]) {
            (Some(_), _) => self.screen.user_field.filter(|named| self.has(*named))?,
            (None, [only]) if self.screen.completes(only.element, "username") => only.element,
            (None, [only]) if !self.form.secondary => {
                let signs = [titled == Some(true), fit == Fit::Sure, self.says_username(only)];
                (signs.iter().filter(|sign| **sign).count() >= 2).then_some(only.element)?
            }
            _ => return None,
        };
        Some(LoginForm { name: Some(name), ..self.sent_by(button.map(|(button, _)| button)) })
    }
}

/// The form that signs in with a password. One whose button says so is preferred.
pub fn password_form(screen: &Screen, login: &Login) -> Option<LoginForm> {
    let found = Candidate::all(screen).filter_map(|one| {
        let is_sure = one.chosen_button().is_some_and(|(_, fit)| fit == Fit::Sure);
        Some(((!one.form.is_dialog, !is_sure), one.password_form(login)?))
    });
    found.min_by_key(|(order, _)| *order).map(|(_, form)| form)
}

/// The form of a login that asks for the username first.
pub fn name_form(screen: &Screen, login: &Login) -> Option<LoginForm> {
    Candidate::all(screen).find_map(|one| one.name_form(login))
}

/// How to fill in and send a form that asks for a one-time code.
pub fn code_form(screen: &Screen, form: &ObservedForm) -> LoginForm {
    let candidate = Candidate { screen, form };
    let kinds = ["text", "tel", "number", "password"];
    let mut fields: Vec<_> =
        form.fields.iter().filter(|one| kinds.contains(&one.field.kind.as_str())).collect();
    if fields.len() == 2 {
        // The other one takes a recovery code.
        fields = vec![
            fields[usize::from(!candidate.is_code(fields[0]) && candidate.is_code(fields[1]))],
        ];
    }
    let button = candidate.button().filter(|(button, fit)| match fit {
        Fit::Never => false,
        Fit::Doubtful => Phrase::new(&button.control.name).is(Cue::Commit),
        _ => true,
    });
    LoginForm {
        code: fields.iter().map(|one| one.element).collect(),
        ..candidate.sent_by(button.map(|(button, _)| button.element))
    }
}

/// Whether a screen has a password field, whatever it is for.
pub fn has_password_field(screen: &Screen) -> bool {
    Candidate::all(screen).any(|one| !one.passwords().is_empty())
}
