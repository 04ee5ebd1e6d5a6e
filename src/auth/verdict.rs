//! Trying a site's saved login in a browser, and judging whether it signs in.

use serde::Serialize;
use url::Url;

use super::form::open;
use super::{AuthError, AuthMethod, SiteSettings, StartPage};
use crate::advice::advice;
use crate::browser::{Browser, launch};
use crate::model::SiteKey;
use crate::page::Tab;
use crate::store::Home;

/// The outcome of a login that did not fail.
#[derive(Serialize)]
pub struct Verdict {
    /// Where the start URL led.
    url: String,
    /// Why it cannot be told that the login works. Without one, it does.
    doubt: Option<&'static str>,
}

/// Signs in as a replay would, and opens the start page.
pub async fn try_login(home: &Home, mut settings: SiteSettings) -> Result<Verdict, AuthError> {
    let auth = AuthMethod::choose_again(home, &mut settings).await?;
    if matches!(auth, AuthMethod::Open(_)) {
        let site = SiteKey::of(&settings.start);
        return Err(AuthError::StoredLogin(advice!("no login is saved for {site}")));
    }
    let mut redactor = home.redactor()?;
    auth.mask_password(&settings, &mut redactor);
    let browser = launch(&settings.browser).await?;
    let verdict = judge(&*browser, &settings, &auth).await;
    browser.close().await;
    let verdict = verdict.map_err(|error| error.masked(&redactor))?;
    // A query can hold a ticket of the login.
    let url = redactor.text(verdict.url.split(['?', '#']).next().unwrap_or_default());
    Ok(Verdict { url, ..verdict })
}

async fn judge(
    browser: &dyn Browser,
    settings: &SiteSettings,
    auth: &AuthMethod,
) -> Result<Verdict, AuthError> {
    let entered = auth.enter(browser, settings).await?;
    let session = if let AuthMethod::Saved(file) = auth { Some(file) } else { None };
    let doubt = match (entered.start_page, session) {
        (StartPage::LoginForm, Some(file)) => {
            let cause = "does not get past the login form".to_owned();
            return Err(AuthError::Session { path: file.clone(), cause });
        }
        (StartPage::LoginForm, None) => Some(
            "The start address still shows a sign-in form. Give the address of a page behind the login.",
        ),
        (StartPage::OffersLogin, _) => Some("The start page still offers to sign in."),
        _ if !is_on_site(settings, &entered.url) => {
            Some("The start address leads to another site.")
        }
        // The steps of a login have seen that the site took the password.
        (StartPage::Other, None) => None,
        (StartPage::Other, Some(_)) if asks_visitors(browser, settings).await? => None,
        (StartPage::Other, Some(_)) => Some(
            "The start page does not ask a visitor to sign in either. Give the address of a page behind the login.",
        ),
    };
    Ok(Verdict { url: entered.url, doubt })
}

fn is_on_site(settings: &SiteSettings, url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| settings.browser.guard.is_site(&url))
}

/// Whether the start page turns away a window that has no session, or invites it to sign in.
async fn asks_visitors(browser: &dyn Browser, settings: &SiteSettings) -> Result<bool, AuthError> {
    let mut tab = Tab::open(browser, None, settings.timeouts).await?;
    Ok(match open(&mut tab, settings.start.as_str()).await {
        Ok(seen) => StartPage::of(&seen) != StartPage::Other || !is_on_site(settings, &seen.url),
        // Some apps hide a private page as missing.
        Err(_) => matches!(tab.activity().error_status(), Some(401 | 403 | 404)),
    })
}
