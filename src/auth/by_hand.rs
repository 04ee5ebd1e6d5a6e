//! A login that a person makes in a visible browser, as security keys and captchas need.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::{AuthError, SiteSettings};
use super::{form, saved, second_factor};
use crate::browser::{BrowserError, Launch, explain, launch};
use crate::model::SiteKey;
use crate::page::Tab;
use crate::store::Home;

/// How often the session is read. A window that has been closed cannot be asked.
const LOOK_EVERY: Duration = Duration::from_millis(300);

/// Opens the start URL for a person, and saves the session when `done` resolves or the window is
/// closed. Nothing is blocked meanwhile, since the person is in charge.
pub async fn sign_in_by_hand(
    home: &Home,
    settings: &SiteSettings,
    done: impl Future<Output = ()>,
) -> Result<PathBuf, AuthError> {
    let (start, mut guard) = (&settings.start, settings.browser.guard.clone());
    guard.by_hand = true;
    let browser =
        launch(&Launch { headed: true, guard: guard.clone(), ..settings.browser.clone() }).await?;
    let mut tab = Tab::open(&*browser, None, settings.timeouts).await?;
    if let Err(error @ BrowserError::Navigation(_)) = tab.load(start.as_str(), None).await {
        return Err(AuthError::Unreachable { url: start.to_string(), cause: explain(&error) });
    }
    let mut done = std::pin::pin!(done);
    let (mut signed_in, mut last_look) = (None, false);
    loop {
        let look = async { Ok((tab.observe(0, false).await?, tab.session().await?)) };
        match look.await {
            Ok((seen, session)) => {
                let on_site = Url::parse(&seen.url).is_ok_and(|url| guard.is_site(&url));
                let asks = form::is_login_page(&seen) || second_factor::holds_up_login(&seen);
                signed_in = (on_site && !asks).then_some(session);
            }
            Err(BrowserError::Closed | BrowserError::Crashed) => break,
            Err(_) => {} // The person is between two pages.
        }
        if last_look {
            break;
        }
        last_look = tokio::time::timeout(LOOK_EVERY, &mut done).await.is_ok();
    }
    browser.close().await;
    let cause = "the window was still on a login form, a second factor or another site".to_owned();
    let session = signed_in.ok_or(AuthError::LoginFailed { url: start.to_string(), cause })?;
    saved::save(home, &SiteKey::of(start), &session)
}
