//! Doing one step of a login: typing and clicking, with the guard open for that step alone.

use url::Url;

use super::forms::LoginForm;
use super::reading::Step;
use super::screen::Screen;
use super::{Attempt, Stop};
use crate::browser::{BrowserError, Input, Key, Phase};
use crate::interact::{self, dismiss_overlays};
use crate::page::{ActFailure, Gesture, Ref};

impl Attempt<'_> {
    pub(super) async fn perform(&mut self, step: Step, screen: &Screen) -> Result<(), Stop> {
        let done = match step {
            Step::Send(form) => self.send(form, screen).await,
            Step::Click { element, label, is_configured } => {
                self.last_step = format!("clicking “{label}” at {}", screen.place());
                self.progress.note_click(screen, &label);
                self.progress.config_clicks += usize::from(is_configured);
                self.follow(element).await
            }
        };
        self.tab.activity().end_submit();
        match done {
            // The step led on to another page, or to one that did not load. The next reading tells.
            Err(Stop::Browser(BrowserError::Replaced | BrowserError::Script(_))) => Ok(()),
            done => done,
        }
    }

    pub(super) fn phase(&self) -> Phase {
        Phase::SigningIn { secret: self.credentials.password.clone() }
    }

    /// Dismisses banners and first-visit dialogs, and lets the page's sockets send again afterwards.
    pub(super) async fn uncover(&mut self, only_consent: bool) -> Result<(), BrowserError> {
        let covered = interact::observe(self.tab, 0).await?;
        dismiss_overlays(self.tab, covered, 0, only_consent).await?;
        self.tab.release_sockets().await;
        self.tab.activity().begin(self.phase());
        self.tab.activity().end_submit();
        Ok(())
    }

    async fn click(&mut self, element: Ref, phase: Phase) -> Result<(), Stop> {
        let mut clicked = self.tab.act(element, Gesture::Click, phase.clone()).await?;
        if matches!(clicked, Err(ActFailure::Covered(_))) {
            self.uncover(true).await?;
            clicked = self.tab.act(element, Gesture::Click, phase).await?;
        }
        clicked.map_err(Stop::Unclickable)
    }

    /// Clicks a control. If it opens a window, the login goes on at that URL in this one.
    async fn follow(&mut self, element: Ref) -> Result<(), Stop> {
        self.click(element, self.phase()).await?;
        if let Some(popup) = self.take_effects().pop() {
            self.tab.navigate(&popup, self.phase()).await?;
        }
        Ok(())
    }

    async fn send(&mut self, form: LoginForm, screen: &Screen) -> Result<(), Stop> {
        let (login, credentials, origin) = (self.login, self.credentials, screen.url.origin());
        let what = match (form.password, form.name) {
            (Some(_), _) => "the password",
            (None, Some(_)) => "the username",
            (None, None) => "the one-time code",
        };
        self.last_step = format!("sending {what} at {}", screen.place());
        self.check_form(&form, screen)?;
        let code = match &credentials.totp {
            Some(totp) if !form.code.is_empty() => Some(totp.fresh_code().await?),
            _ => None,
        };
        self.progress.left_name_empty |=
            login.username.is_none() && form.name.is_some_and(|name| !screen.field(name).filled);
        if let (Some(field), Some(name)) = (form.name, &login.username) {
            let is_new = self.progress.named_at.insert(origin.clone());
            if is_new || !screen.field(field).filled {
                self.type_into(field, name).await?;
            }
        }
        if let Some(field) = form.password {
            self.progress.password_at = Some(origin);
            self.session_before = self.tab.session().await.ok();
            self.type_into(field, &credentials.password).await?;
        }
        let mut phase = self.phase();
        if let Some(code) = code {
            self.progress.code_sent = true;
            self.tab.redactor.add_credential(&code);
            if form.password.is_none() {
                phase = Phase::SigningIn { secret: code.clone() };
            }
            if self.enter_code(&form.code, &code, phase.clone()).await? {
                return Ok(());
            }
        }
        let clicked = match form.button {
            Some(button) => self.click(button, phase.clone()).await,
            None => Err(Stop::Failed("the form has no button that sends it".to_owned())),
        };
        match clicked {
            Err(Stop::Unclickable(_) | Stop::Failed(_)) if form.enter_sends => {
                let last = form.code.last().filter(|_| self.progress.code_sent).copied();
                if let Some(field) = last.or(form.password).or(form.name) {
                    self.focus(field).await?;
                }
                Ok(self.tab.press(Key::Enter, phase).await?)
            }
            clicked => clicked,
        }
    }

    /// Refuses a form that would be sent in the clear, or that cannot succeed and would only use
    /// up one of the account's attempts.
    fn check_form(&self, form: &LoginForm, screen: &Screen) -> Result<(), Stop> {
        let login = self.login;
        let is_required = |element: &Ref| {
            screen.page.fields().any(|one| one.element == *element && one.field.required)
        };
        let target = form.target.as_deref().and_then(|target| Url::parse(target).ok());
        let is_plain = target.iter().chain([&screen.url]).any(|url| url.scheme() != "https");
        let lacks_name = |name: Ref| {
            login.username.is_none()
                && !screen.field(name).filled
                && (form.password.is_none() || is_required(&name))
        };
        let cause = if login.url.scheme() == "https" && is_plain {
            "the login left HTTPS, so nothing was typed"
        } else if form.name.is_some_and(lacks_name) {
            &format!("the page asks for a username, and {} has none", login.source())
        } else if form.name.is_none()
            && login.user_field.is_some()
            && login.username.is_some()
            && self.progress.named_at.is_empty()
        {
            "no field for the username was found; correct userField"
        } else if self.credentials.totp.is_none() && form.code.iter().any(is_required) {
            return Err(Stop::SecondFactor);
        } else {
            return Ok(());
        };
        Err(Stop::Failed(cause.to_owned()))
    }

    /// Gives a field the focus. Typing goes wherever the focus is, so it must be seen to be there.
    async fn focus(&mut self, field: Ref) -> Result<(), Stop> {
        self.tab.focus(field).await?;
        if self.tab.login_fields(&[field]).await?.iter().all(|field| field.focused) {
            return Ok(());
        }
        Err(Stop::Failed("a field of the form takes no typing".to_owned()))
    }

    async fn type_into(&mut self, field: Ref, text: &str) -> Result<(), Stop> {
        self.focus(field).await?;
        self.tab.fill(field, text).await?;
        // The page may enable the next field or its button only now.
        Ok(self.tab.settle(std::time::Duration::ZERO).await?)
    }

    /// Types a code, and says whether the page has sent it by itself, as many do at the last digit.
    async fn enter_code(&mut self, fields: &[Ref], code: &str, phase: Phase) -> Result<bool, Stop> {
        if fields.len() > 1 && fields.len() != code.len() {
            let (boxes, digits) = (fields.len(), code.len());
            return Err(Stop::Failed(format!(
                "it has {boxes} boxes for a code of {digits} digits"
            )));
        }
        self.tab.call::<()>("beginAction", &()).await?;
        for (at, digit) in code.chars().enumerate() {
            if let Some(field) = fields.get(at) {
                self.focus(*field).await?;
            }
            if at + 1 == code.len() {
                self.tab.activity().begin(phase.clone());
            }
            self.tab.input(Input::Press(Key::Char(digit))).await?;
        }
        let documents = self.tab.activity().documents();
        self.tab.settle(self.tab.timeouts().render / 3).await?;
        if self.tab.activity().documents() != documents || self.tab.activity().has_sent_secret() {
            return Ok(true);
        }
        Ok(!self.tab.login_fields(fields).await?.iter().all(|field| field.filled))
    }
}
