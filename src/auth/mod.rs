//! Signing in: by a config and a password, or with a session that was saved before.

mod by_hand;
mod config;
mod error;
mod form;
mod saved;
mod second_factor;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

pub use self::by_hand::sign_in_by_hand;
use self::config::Login;
pub use self::config::login_url;
pub use self::error::AuthError;
pub use self::form::is_login_page;
pub use self::settings::{Access, SiteSettings};
use crate::browser::{Browser, explain, launch};
use crate::http::answered;
use crate::interact;
use crate::lexicon::{Cue, Phrase, url_says_sign_in};
use crate::model::{SiteKey, url_contains};
use crate::page::{Observation, Session, Tab};
use crate::secrets::Redactor;
use crate::store::{Home, Parts};

/// How to sign in to a site.
pub enum AuthMethod {
    /// As a visitor, with a warning if the user seems to have meant otherwise.
    Open(Option<String>),
    Password {
        login: Box<Login>,
        password: String,
    },
    /// With the session in this file.
    Saved(PathBuf),
}

/// The start page and the session after signing in.
pub struct LoginResult {
    pub session: Session,
    /// Where the start URL led.
    pub url: String,
    pub start_page: StartPage,
    pub page_loads: usize,
}

/// What the start page shows of a login.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartPage {
    LoginForm,
    /// It has a control to sign in, and none to sign out.
    OffersLogin,
    Other,
}

impl StartPage {
    fn of(seen: &Observation) -> Self {
        if form::asks_to_sign_in(seen) {
            Self::LoginForm
        } else if form::offers_login(seen) {
            Self::OffersLogin
        } else {
            Self::Other
        }
    }

    /// Checks the start page of a crawl that has a login, and gives a warning if in doubt.
    ///
    /// A public page may offer to sign in to everyone, so that proves a spent login only if the
    /// last signed-in crawl saw no such offer on its own start page. A password was accepted just now.
    pub fn check_signed_in(
        self,
        home: &Home,
        settings: &SiteSettings,
        auth: &AuthMethod,
    ) -> Result<Option<String>, AuthError> {
        match (self, auth) {
            (Self::Other, _) => return Ok(None),
            (Self::LoginForm, AuthMethod::Saved(_)) => {
                return Err(AuthError::NotSignedIn("the start page is a login form".to_owned()));
            }
            _ => {}
        }
        let earlier = home.open_current(&SiteKey::of(&settings.start)).ok().flatten();
        if let Some(graph) = earlier
            && graph.report().signed_in
            && !matches!(auth, AuthMethod::Password { .. })
            && let Ok(roots) = graph.states(graph.root(), Parts::CONTROLS)
            && let Some(root) = roots.values().next()
            && !root.controls.iter().any(|control| Phrase::new(&control.name).is(Cue::SignIn))
        {
            let cause = "the start page offers to sign in, which it did not in the last signed-in crawl (if it now always does, clear the site with `pwg cache clear`)";
            return Err(AuthError::NotSignedIn(cause.to_owned()));
        }
        Ok(Some("The start page still offers to sign in, so the login may not have worked or may have expired.".to_owned()))
    }
}

/// Signs in with a config's entry for the start URL, and saves the session for later crawls of the
/// site that the login ends on.
pub async fn sign_in_by_config(
    home: &Home,
    settings: &SiteSettings,
    config: &Path,
) -> Result<PathBuf, AuthError> {
    let login = Login::required(config, Some(&settings.start))?;
    let password = login.password().await?;
    let browser = launch(&settings.browser).await?;
    let mut tab = Tab::open(&*browser, None, settings.timeouts).await?;
    let mut redactor = home.redactor()?;
    redactor.add_credential(&password);
    let landed = form::sign_in(&mut tab, &login, &password).await;
    let landed = landed.map_err(|error| error.masked(&redactor))?;
    let session = tab.session().await?;
    browser.close().await;
    saved::save(home, &SiteKey::of(&Url::parse(&landed).unwrap_or(login.url)), &session)
}

/// Signs in a tab that is open already, as [`AuthMethod::choose_again`] would. For a saved session it
/// sets the cookies and gives the session, whose web storage is the caller's to put in place.
pub async fn sign_in_tab(
    home: &Home,
    mut settings: SiteSettings,
    tab: &mut Tab,
) -> Result<Option<Session>, AuthError> {
    match AuthMethod::choose_again(home, &mut settings).await? {
        AuthMethod::Open(_) => Ok(None),
        AuthMethod::Password { login, password } => {
            form::sign_in(tab, &login, &password).await.map(|_| None)
        }
        AuthMethod::Saved(file) => {
            let session = saved::load(&file)?;
            tab.set_cookies(&session).await?;
            Ok(Some(session))
        }
    }
}

/// Whether the session that was saved for a site still signs its user in.
pub async fn is_session_alive(home: &Home, settings: &SiteSettings) -> Result<bool, AuthError> {
    let file = saved::path(home, &SiteKey::of(&settings.start));
    let session = Arc::new(saved::load(&file)?);
    let browser = launch(&settings.browser).await?;
    let renewed = AuthMethod::Saved(file).renew(&*browser, settings, &session).await;
    browser.close().await;
    match renewed {
        Err(AuthError::Session { .. } | AuthError::SecondFactor { .. }) => Ok(false),
        renewed => renewed.map(|_| true),
    }
}

/// Notes which login config a crawl used, if any, so that its answers can be replayed with it.
pub fn remember_login(
    home: &Home,
    settings: &SiteSettings,
    auth: &AuthMethod,
) -> Result<(), AuthError> {
    let used = matches!(auth, AuthMethod::Password { .. });
    let config = settings.access.login_config.as_deref().filter(|_| used);
    saved::note_config(home, &SiteKey::of(&settings.start), config)
}

/// The login config of a site's last crawl, unless a saved session stands in for it.
pub fn last_config(home: &Home, site: &SiteKey) -> Option<PathBuf> {
    saved::noted_config(home, site).filter(|_| !saved::path(home, site).exists())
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
                        password: login.password().await?,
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
        let file = saved::path(home, &site);
        Ok(if !settings.access.no_session && file.exists() {
            Self::Saved(file)
        } else {
            Self::Open(warning)
        })
    }

    pub fn is_signed_in(&self, settings: &SiteSettings) -> bool {
        let is_credential = |name: &str| {
            ["authorization", "cookie"].iter().any(|known| name.eq_ignore_ascii_case(known))
        };
        !matches!(self, Self::Open(_))
            || settings.browser.guard.headers.iter().any(|(name, _)| is_credential(name))
    }

    /// Who is signed in, as far as that is known.
    pub fn user(&self, settings: &SiteSettings) -> &str {
        match self {
            Self::Password { login, .. } => login.username.as_deref().unwrap_or("a user"),
            _ if self.is_signed_in(settings) => "a user",
            _ => "a visitor",
        }
    }

    /// Has the login's password masked wherever a page repeats it. A password that is part of the
    /// user name or of the start URL is left alone: masking it would spoil the site's own URLs.
    pub fn mask_password(&self, settings: &SiteSettings, redactor: &mut Redactor) {
        if let Self::Password { login, password } = self {
            let public = [settings.start.as_str(), login.username.as_deref().unwrap_or_default()];
            if !public.iter().any(|text| text.to_lowercase().contains(&password.to_lowercase())) {
                redactor.add_if_distinctive(password);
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
        let was_sent_to_code = (seen.url != url || url == settings.start.as_str())
            && !second_factor::mentions_second_factor(&path)
            && second_factor::asks_for_code(seen);
        let asks = form::is_login_page(seen) || was_sent_to_code;
        !is_login_page && (marked(&seen.url) || (self.is_signed_in(settings) && asks))
    }

    /// Signs in if need be, opens the start page, and takes the session that visits start from.
    pub async fn enter(
        &self,
        browser: &dyn Browser,
        settings: &SiteSettings,
    ) -> Result<LoginResult, AuthError> {
        let session = match self {
            Self::Saved(file) => Some(Arc::new(saved::load(file)?)),
            _ => None,
        };
        let mut tab = Tab::open(browser, session, settings.timeouts).await?;
        if let Self::Password { login, password } = self {
            form::sign_in(&mut tab, login, password).await?;
        }
        let start = settings.start.as_str();
        let seen = open(&mut tab, start).await;
        let shut_out = match &seen {
            Ok(seen) => self.is_shut_out(settings, start, seen),
            Err(_) => tab
                .activity()
                .document()
                .is_some_and(|document| matches!(document.status, 401 | 403)),
        };
        if let Ok(seen) = &seen
            && shut_out
            && second_factor::asks_for_code(seen)
        {
            return Err(second_factor::error(&settings.start, seen));
        }
        match self {
            Self::Password { login, .. } if shut_out => {
                Err(login.failed("the start page still asks for a login"))
            }
            Self::Saved(file) if shut_out => Err(saved::expired(file)),
            _ => {
                let seen = seen?;
                let (session, page_loads) = (tab.session().await?, tab.activity().take_loads());
                Ok(LoginResult {
                    session,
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
        old: &Arc<Session>,
    ) -> Result<Option<Session>, AuthError> {
        if !matches!(self, Self::Password { .. }) {
            let mut tab = Tab::open(browser, Some(old.clone()), settings.timeouts).await?;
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

/// Loads a page that a crawl cannot do without.
async fn open(tab: &mut Tab, url: &str) -> Result<Observation, AuthError> {
    let unreachable = |cause| AuthError::Unreachable { url: url.to_owned(), cause };
    let seen = interact::load(tab, url, 0).await;
    match (tab.activity().document(), seen) {
        // Some login pages come with 401 or 403.
        (_, Ok(seen)) if form::is_login_page(&seen) => Ok(seen),
        (Some(answer), _) if answer.status >= 400 => Err(unreachable(answered(answer.status))),
        (Some(answer), _) if !answer.is_html => {
            Err(unreachable("it is a file, not a page".to_owned()))
        }
        (_, seen) => seen.map_err(|error| unreachable(explain(&error))),
    }
}
