//! Signing in: by a config and a password, by a stored login, or with a session that was saved before.

mod by_hand;
mod config;
mod credentials;
mod error;
mod exchange;
mod form;
mod hand_login;
mod method;
mod overview;
mod saved;
mod second_factor;
mod settings;
mod start_page;
mod steps;
mod stored_login;
mod totp;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

pub use self::by_hand::sign_in_by_hand;
use self::config::Login;
pub use self::config::login_url;
use self::credentials::Credentials;
pub use self::error::AuthError;
pub use self::exchange::{Transferred, export_session, import_session, import_text, save_for_site};
pub use self::form::{is_login_page, is_login_state, offers_login, unmet_challenge};
pub use self::hand_login::{HandLogin, SavedByHand, Unfinished};
pub use self::method::AuthMethod;
pub use self::overview::{list_logins, note_start, start_address};
use self::saved::SessionFile;
pub use self::saved::{LoginKind, last_config};
pub use self::settings::{Access, SiteSettings};
pub use self::start_page::StartPage;
pub use self::stored_login::{Account, NewLogin, forget_login, store_login};
pub use self::verdict::try_login;
use crate::browser::launch;
use crate::model::SiteKey;
use crate::page::{SharedSession, Tab};
use crate::store::Home;

/// Signs in with a config's entry for the start URL, and saves the session for later crawls of the
/// site that the login ends on.
pub async fn sign_in_by_config(
    home: &Home,
    settings: &SiteSettings,
    config: &Path,
) -> Result<PathBuf, AuthError> {
    let login = Login::required(config, Some(&settings.start))?;
    let credentials = Credentials::read(&login, home).await?;
    let browser = launch(&settings.browser).await?;
    let mut tab = Tab::open(&*browser, None, settings.timeouts).await?;
    tab.redactor = home.redactor()?;
    let landed = steps::sign_in(&mut tab, &login, &credentials, &settings.start).await?;
    if tab.activity().http_auth().is_in_use() {
        browser.close().await;
        return Err(AuthError::HttpAuthUnsaved(login.url.to_string()));
    }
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
) -> Result<Option<Arc<SharedSession>>, AuthError> {
    match AuthMethod::choose_again(home, &mut settings).await? {
        AuthMethod::Open(_) => Ok(None),
        AuthMethod::Password { login, credentials } => {
            steps::sign_in(tab, &login, &credentials, &settings.start).await?;
            tab.learn_session_id().await;
            Ok(None)
        }
        AuthMethod::Saved(file) => {
            let shared = SessionFile::open(&file)?.share();
            tab.set_login(&shared.current()).await?;
            Ok(Some(shared))
        }
    }
}

/// Whether the session that was saved for a site still signs its user in.
pub async fn is_session_alive(home: &Home, settings: &SiteSettings) -> Result<bool, AuthError> {
    let file = saved::path(home, &SiteKey::of(&settings.start));
    let session = SessionFile::open(&file)?.share();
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
    let used = matches!(auth, AuthMethod::Password { login, .. } if !login.is_stored);
    let config = settings.access.login_config.as_deref().filter(|_| used);
    saved::note_config(home, &SiteKey::of(&settings.start), config)
}
