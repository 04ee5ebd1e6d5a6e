//! Choosing how to sign in, signing in, and signing in again.

use std::path::PathBuf;
use std::sync::Arc;

use url::Url;

use super::config::Login;
use super::credentials::Credentials;
use super::form::{self, open};
use super::saved::{self, LoginKind, SessionFile, last_config};
use super::stored_login::StoredLogin;
use super::{AuthError, SiteSettings, StartPage, second_factor, steps};
use crate::browser::Browser;
use crate::lexicon::url_says_sign_in;
use crate::model::{SiteKey, url_contains};
use crate::page::{Observation, SharedSession, Tab};
use crate::secrets::Redactor;
use crate::store::Home;

/// How to sign in to a site.
pub enum AuthMethod {
    /// No login. Holds a warning if the user seems to have meant to sign in.
    Open(Option<String>),
    Password {
        login: Box<Login>,
        credentials: Box<Credentials>,
    },
    /// With the session in this file.
    Saved(PathBuf),
}

/// The start page and the session after signing in.
pub struct LoginResult {
    pub session: Arc<SharedSession>,
    /// Where the start URL led.
    pub url: String,
    pub start_page: StartPage,
    pub page_loads: usize,
}

fn has_credential_header(settings: &SiteSettings) -> bool {
    let is_credential = |name: &str| {
        ["authorization", "cookie"].iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    settings.browser.guard.headers.iter().any(|(name, _)| is_credential(name))
}

impl AuthMethod {
    /// The method for a replay, flow or live session. With no login given, it is that of the last crawl.
    pub async fn choose_again(home: &Home, settings: &mut SiteSettings) -> Result<Self, AuthError> {
        let access = &mut settings.access;
        if access.login_config.is_none() && !access.no_session {
            access.login_config = last_config(home, &SiteKey::of(&settings.start));
        }
        Self::as_given(home, settings).await
    }

    /// The method for a crawl. It fails if a crawl with no login would replace a signed-in graph.
    pub async fn choose(
        home: &Home,
        settings: &SiteSettings,
        resume: bool,
    ) -> Result<Self, AuthError> {
        let auth = Self::as_given(home, settings).await?;
        if auth.is_signed_in(settings) || settings.access.no_session {
            return Ok(auth);
        }
        let site = SiteKey::of(&settings.start);
        let earlier = if resume { home.open_unfinished(&site) } else { home.open_current(&site) };
        // A graph that cannot be opened is worth replacing.
        if earlier.ok().flatten().is_some_and(|graph| graph.report().signed_in) {
            return Err(AuthError::LoginLeftOut(site.to_string()));
        }
        Ok(auth)
    }

    async fn as_given(home: &Home, settings: &SiteSettings) -> Result<Self, AuthError> {
        let site = SiteKey::of(&settings.start);
        let mut warning = None;
        if let Some(path) = &settings.access.login_config {
            match Login::for_site(path, &settings.start)? {
                Some(login) => {
                    return Ok(Self::Password {
                        credentials: Credentials::read(&login, home).await?.into(),
                        login: login.into(),
                    });
                }
                None => {
                    warning = Some(format!(
                        "{} has no entry for {site}, so the crawl did not sign in.",
                        path.display()
                    ))
                }
            }
        }
        let may_use_stored = !settings.access.no_session && !has_credential_header(settings);
        if may_use_stored && LoginKind::Password.is_newer_than(LoginKind::Session, home, &site) {
            let stored = StoredLogin::open(&LoginKind::Password.path(home, &site))?;
            let (login, credentials) = stored.unlock(home).await?;
            return Ok(Self::Password { login: login.into(), credentials: credentials.into() });
        }
        let file = saved::path(home, &site);
        let is_replaced = || saved::has_any_of(&file, &settings.browser.guard.header_cookies());
        Ok(if !settings.access.no_session && file.exists() && !is_replaced() {
            Self::Saved(file)
        } else {
            Self::Open(warning)
        })
    }

    pub fn is_signed_in(&self, settings: &SiteSettings) -> bool {
        !matches!(self, Self::Open(_)) || has_credential_header(settings)
    }

    /// Who is signed in, as far as that is known.
    pub fn user(&self, settings: &SiteSettings) -> &str {
        match self {
            Self::Password { login, .. } => login.username.as_deref().unwrap_or("a user"),
            _ if self.is_signed_in(settings) => "a user",
            _ => "a visitor",
        }
    }

    /// Has the login's secrets masked wherever a page repeats them. A password that is part of the
    /// user name or of the start URL is left alone: masking it would spoil the site's own URLs.
    pub fn mask_password(&self, settings: &SiteSettings, redactor: &mut Redactor) {
        if let Self::Password { login, credentials } = self {
            let public = [settings.start.as_str(), login.username.as_deref().unwrap_or_default()];
            for secret in credentials.secrets(login) {
                if !public.iter().any(|text| text.to_lowercase().contains(&secret.to_lowercase())) {
                    redactor.add_if_distinctive(&secret);
                }
            }
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Open(warning) => warning.iter().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a signed-in crawl that asked for `url` got a login form, or one for a one-time code,
    /// in place of its page.
    pub fn is_shut_out(&self, settings: &SiteSettings, url: &str, seen: &Observation) -> bool {
        let path = Url::parse(url)
            .map(|url| url[url::Position::BeforePath..].to_owned())
            .unwrap_or_default();
        let marked = |url: &str| {
            settings.access.auth_path.as_ref().is_some_and(|part| url_contains(url, part))
        };
        let is_login_page = marked(url)
            || url_says_sign_in(&path)
            || matches!(self, Self::Password { login, .. } if login.url.as_str() == url && login.url != settings.start);
        // The settings of a second factor have a form for a code too, and are a page like any other.
        let was_sent = seen.url != url || url == settings.start.as_str();
        let was_sent_to_code = was_sent
            && !second_factor::mentions_second_factor(&path)
            && second_factor::asks_for_code(seen);
        let asks =
            form::is_login_page(seen) || was_sent_to_code || (was_sent && form::starts_login(seen));
        !is_login_page && (marked(&seen.url) || (self.is_signed_in(settings) && asks))
    }

    /// Signs in if need be, opens the start page, and takes the session that visits start from.
    pub async fn enter(
        &self,
        browser: &dyn Browser,
        settings: &SiteSettings,
    ) -> Result<LoginResult, AuthError> {
        let (mut tab, store) = if let Self::Saved(file) = self {
            let saved = SessionFile::open(file)?.share();
            (Tab::open_shared(browser, &saved, settings.timeouts).await?, saved.store.clone())
        } else {
            (Tab::open(browser, None, settings.timeouts).await?, None)
        };
        if let Self::Password { login, credentials } = self {
            steps::sign_in(&mut tab, login, credentials, &settings.start).await?;
            tab.learn_session_id().await;
        }
        let start = settings.start.as_str();
        let seen = open(&mut tab, start).await;
        let shut_out = match &seen {
            Ok(seen) => self.is_shut_out(settings, start, seen),
            Err(AuthError::HttpAuthNeeded(_) | AuthError::HttpAuthScheme(_)) => false,
            Err(_) => tab
                .activity()
                .document()
                .is_some_and(|document| matches!(document.status, 401 | 403)),
        };
        if let Ok(seen) = &seen
            && shut_out
            && second_factor::asks_for_code(seen)
        {
            return Err(second_factor::error(&settings.start, &seen.url));
        }
        match self {
            Self::Password { login, .. } if shut_out => {
                Err(login.failed("the start page still asks for a login"))
            }
            Self::Saved(file) if shut_out => Err(saved::expired(file)),
            _ => {
                let seen = seen?;
                tab.activity().until_refreshed(settings.timeouts.answer).await;
                let (session, page_loads) = (tab.session().await?, tab.activity().take_loads());
                Ok(LoginResult {
                    session: SharedSession::new(session, store),
                    start_page: StartPage::of(&seen),
                    url: seen.url,
                    page_loads,
                })
            }
        }
    }

    /// A new session, after a page asked for a login under `old`. `None` if `old` is still good, as
    /// far as can be told.
    pub async fn renew(
        &self,
        browser: &dyn Browser,
        settings: &SiteSettings,
        old: &Arc<SharedSession>,
    ) -> Result<Option<Arc<SharedSession>>, AuthError> {
        if !matches!(self, Self::Password { .. }) {
            let mut tab = Tab::open_shared(browser, old, settings.timeouts).await?;
            let start = settings.start.as_str();
            if open(&mut tab, start).await.is_ok_and(|seen| {
                !self.is_shut_out(settings, start, &seen) && !form::offers_login(&seen)
            }) {
                return Ok(None);
            }
            let renewed = match (&settings.access.relogin_command, self) {
                (Some(command), Self::Saved(_)) => saved::run_relogin(command).await,
                _ => false,
            };
            if !renewed {
                return Err(saved::expired(if let Self::Saved(file) = self {
                    file
                } else {
                    "".as_ref()
                }));
            }
        }
        Ok(Some(self.enter(browser, settings).await?.session))
    }
}
