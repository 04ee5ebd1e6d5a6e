//! A login by config, as one loop: read the screen, say which step it is, and do that step.
//!
//! The password is typed once, and only into a form that signs in. No step is done twice, so a
//! wrong password or code costs the account one attempt.

mod after_password;
mod before_password;
mod failure;
mod forms;
mod input;
mod progress;
mod reading;
mod screen;

use std::time::{Duration, Instant};

use url::Url;

use self::failure::Stop;
use self::progress::Progress;
use self::reading::{Reader, Reading};
use self::screen::Screen;
use super::AuthError;
use super::config::Login;
use super::credentials::Credentials;
use super::form::offers_login;
use crate::browser::{Blocked, BrowserError, ChallengeOutcome, HttpAccount, Phase, explain};
use crate::lexicon::{Cue, Phrase};
use crate::model::SiteKey;
use crate::page::{ObservedControl, Session, Tab};

/// More steps than this go in a circle.
const MOST_STEPS: usize = 12;

/// How many times `--render-ms` a screen may take to change. Nothing shows that the answer to a
/// WebSocket's message is still to come.
const WAIT_FACTOR: u32 = 3;

/// How often a screen is read while it is waited for.
const POLL: Duration = Duration::from_millis(150);

/// Signs a tab in for the site of `start`, and gives the URL that the login ends on. The tab's
/// redactor learns the secrets, and no error holds one.
pub async fn sign_in(
    tab: &mut Tab,
    login: &Login,
    credentials: &Credentials,
    start: &Url,
) -> Result<String, AuthError> {
    credentials.secrets(login).iter().for_each(|secret| tab.redactor.add_credential(secret));
    tab.activity().http_auth().set(credentials.http_account(login));
    let mut attempt = Attempt {
        tab,
        login,
        credentials,
        progress: Progress::new([start, &login.url].map(SiteKey::of)),
        steps: 0,
        last_step: "loading the login page".to_owned(),
        since: Instant::now(),
        documents: 0,
        uncovered: None,
        has_reloaded: false,
        before: None,
        screen: None,
        session_before: None,
        blocked: Vec::new(),
    };
    match attempt.run().await {
        Ok(url) => {
            attempt.tab.activity().http_auth().confirm();
            Ok(url)
        }
        Err(stop) => Err(attempt.explain(stop)),
    }
}

/// One try at signing in.
struct Attempt<'a> {
    tab: &'a mut Tab,
    login: &'a Login,
    credentials: &'a Credentials,
    progress: Progress,
    steps: usize,
    /// The last step, in the words of an error message.
    last_step: String,
    /// When that step had settled.
    since: Instant,
    /// How many documents the tab had loaded when that step began.
    documents: usize,
    /// The number of the document whose overlays were last dismissed.
    uncovered: Option<usize>,
    has_reloaded: bool,
    /// The screen of the last step, and the one that was last read.
    before: Option<Screen>,
    screen: Option<Screen>,
    /// The cookies and storage from before the password was typed.
    session_before: Option<Session>,
    blocked: Vec<Blocked>,
}

impl Attempt<'_> {
    async fn run(&mut self) -> Result<String, Stop> {
        self.load().await?;
        loop {
            self.screen = Screen::read(self.tab, self.login).await?;
            self.take_effects();
            self.progress.note_pages(&self.tab.activity().pages());
            if self.dismiss_overlays().await? {
                continue;
            }
            let (cause, limit) = match self.read()? {
                Reading::Do(_) if self.steps == MOST_STEPS => {
                    return Err(Stop::Failed(format!("it did not end after {MOST_STEPS} steps")));
                }
                Reading::Do(step) => {
                    let Some(screen) = self.screen.take() else { continue };
                    (self.steps, self.documents) =
                        (self.steps + 1, self.tab.activity().documents());
                    let done = self.perform(step, &screen).await;
                    (self.before, self.since) = (Some(screen), Instant::now());
                    done?;
                    continue;
                }
                Reading::Failed(cause) => return Err(Stop::Failed(cause)),
                Reading::SecondFactor => return Err(Stop::SecondFactor),
                Reading::SignedIn => match (self.doubt().await?, &self.screen) {
                    (None, Some(screen)) => return Ok(screen.page.url.clone()),
                    (doubt, _) => (doubt.unwrap_or_default(), self.longest_wait()),
                },
                // A new document that asks the same is the server's answer.
                Reading::Repeated(cause) if self.has_new_document() => {
                    (cause, self.tab.timeouts().render / 3)
                }
                Reading::Repeated(cause) => (cause, self.longest_wait()),
                Reading::Unknown(cause) => {
                    if self.reload().await? {
                        continue;
                    }
                    self.check_status()?;
                    (cause, self.longest_wait())
                }
            };
            let is_late = self.since.elapsed() >= limit && !self.tab.activity().is_busy();
            if is_late || self.new_error().is_some() || self.since.elapsed() >= self.time_limit() {
                return Err(Stop::Failed(cause));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn longest_wait(&self) -> Duration {
        self.tab.timeouts().render * WAIT_FACTOR
    }

    /// The wait for a screen whose requests are still running.
    fn time_limit(&self) -> Duration {
        self.longest_wait().max(self.tab.timeouts().answer)
    }

    fn has_waited(&self) -> bool {
        self.since.elapsed() >= self.tab.timeouts().render
    }

    fn has_new_document(&self) -> bool {
        self.tab.activity().documents() != self.documents
    }

    /// Keeps what the guard has blocked, and gives the URLs of the windows that it has held back.
    fn take_effects(&mut self) -> Vec<String> {
        let effects = self.tab.activity().take_effects();
        self.blocked.extend(effects.blocked);
        effects.navigations
    }

    /// Loads the login page as any other page, with every write blocked.
    async fn load(&mut self) -> Result<(), Stop> {
        let loaded = self.tab.load(self.login.url.as_str(), None).await;
        self.take_effects();
        self.since = Instant::now();
        let (activity, is_blocked) = (self.tab.activity(), !self.blocked.is_empty());
        match (loaded, activity.document()) {
            (_, Some(answer)) if answer.status >= 400 => Ok(()),
            (_, Some(answer)) if !answer.is_html => {
                Err(Stop::Unreachable("it is a file, not a page".to_owned()))
            }
            (Err(error), _) if !is_blocked => Err(Stop::Unreachable(explain(&error))),
            _ => Ok(()),
        }
    }

    /// Loads a login page that shows no step once more, if it may have been kept from showing one.
    /// This time the requests of a login pass, such as the POST that takes SAML to its provider.
    async fn reload(&mut self) -> Result<bool, Stop> {
        let activity = self.tab.activity();
        if self.steps > 0 {
            return Ok(false);
        } else if activity.challenge() == Some(ChallengeOutcome::Withheld) && self.has_waited() {
            // No form has come, so the password is for the challenge that a script met.
            let account = self.credentials.http_account(self.login);
            activity.http_auth().set(HttpAccount { pages_only: false, ..account });
        } else if self.has_reloaded || self.blocked.is_empty() {
            return Ok(false);
        }
        self.has_reloaded = true;
        self.blocked.clear();
        activity.forget_document();
        if self.login.url.fragment().is_some() {
            self.tab.navigate("about:blank", Phase::Loading).await?;
        }
        match self.tab.navigate(self.login.url.as_str(), self.phase()).await {
            Ok(()) | Err(BrowserError::Script(_)) => {}
            Err(_) if self.tab.activity().error_status().is_some() => {}
            Err(error) => return Err(Stop::Unreachable(explain(&error))),
        }
        self.since = Instant::now();
        Ok(true)
    }

    /// Dismisses what lies over a page on the way to the password, once for each document, and says
    /// whether the screen must be read again.
    async fn dismiss_overlays(&mut self) -> Result<bool, BrowserError> {
        let document = Some(self.tab.activity().documents());
        let Some(screen) = &self.screen else { return Ok(false) };
        if screen.page.layers.is_empty()
            || self.progress.password_at.is_some()
            || self.uncovered == document
        {
            return Ok(false);
        }
        self.uncovered = document;
        let is_login = |text: &str| Phrase::new(text).mentions(Cue::SignIn);
        let keeps_dialog =
            self.steps > 0 || screen.page.dialog().is_some_and(|it| is_login(&it.text));
        match self.uncover(keeps_dialog).await {
            Ok(()) | Err(BrowserError::Replaced | BrowserError::Script(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }

    fn read(&mut self) -> Result<Reading, Stop> {
        let activity = self.tab.activity();
        match activity.challenge() {
            Some(ChallengeOutcome::Refused) if activity.error_status() == Some(401) => {
                return Err(Stop::ChallengeRefused);
            }
            Some(ChallengeOutcome::Answered) if self.login.http_username.is_none() => {
                self.progress.answered_challenge = true;
            }
            _ => {}
        }
        let Some(screen) = &self.screen else {
            let asked = activity.pages().pop().map(|page| page.url.origin().ascii_serialization());
            let page = asked.map_or("the page".to_owned(), |origin| format!("a page of {origin}"));
            return Ok(Reading::Unknown(format!("{page} did not load")));
        };
        let (has_seed, has_waited) = (self.credentials.totp.is_some(), self.has_waited());
        Ok(Reader { screen, login: self.login, progress: &self.progress, has_seed, has_waited }
            .read())
    }

    /// Fails if the page came with an error status. A login page may come with one, and then sign
    /// in without loading another.
    fn check_status(&self) -> Result<(), Stop> {
        if self.steps > 0 && !self.has_new_document() {
            return Ok(());
        }
        self.tab.activity().error_status().map_or(Ok(()), |status| Err(Stop::Status(status)))
    }

    /// Why a screen that asks for nothing more does not yet show that the login has succeeded.
    async fn doubt(&self) -> Result<Option<String>, Stop> {
        self.check_status()?;
        let (Some(screen), None) = (&self.screen, &self.login.success_url) else { return Ok(None) };
        if self.tab.activity().challenge() == Some(ChallengeOutcome::Refused)
            && self.progress.password_at.is_none()
        {
            return Err(Stop::ChallengeRefused);
        }
        let controls = &screen.page.controls;
        let leads_back = |one: &ObservedControl| {
            let places = [Some(self.login.url.as_str()), self.before.as_ref().map(Screen::place)];
            one.control.href.is_some() && places.contains(&one.control.href.as_deref())
        };
        let (is_offered, is_dead_end) =
            (offers_login(&screen.page), controls.iter().all(leads_back));
        if self.progress.password_at.is_none() || !(is_offered || is_dead_end) {
            return Ok(None);
        }
        let is_unchanged = self.tab.session().await.ok() == self.session_before;
        let is_back = controls.iter().any(|one| self.progress.has_clicked(screen, one));
        Ok(if is_offered && (is_unchanged || is_back || self.new_error().is_some()) {
            Some("the page still offers to sign in".to_owned())
        } else if is_dead_end && (is_unchanged || (controls.is_empty() && !self.has_waited())) {
            // A form may give way to "Signing in…" and come back with an error.
            Some("no page of the app followed".to_owned())
        } else {
            None
        })
    }
}
