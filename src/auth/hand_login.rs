//! Judging and saving a login that a person makes in a tab of pwg's.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{AuthError, SiteSettings, form, note_start, saved, second_factor};
use crate::browser::{BrowserError, Guard, Phase};
use crate::http::answered;
use crate::lexicon::{Cue, url_says_sign_in};
use crate::model::SiteKey;
use crate::page::{Observation, Session, Tab};
use crate::store::Home;

/// A login in progress, and what its site showed a visitor.
pub struct HandLogin {
    start: Url,
    guard: Guard,
    /// Whether the start URL kept a visitor out, or offered to sign in.
    asked_visitor: bool,
    visitor: Session,
}

/// A session that was saved.
#[derive(Serialize, Deserialize)]
pub struct SavedByHand {
    pub host: String,
    /// Whether the site was seen to know its user. If not, pwg cannot tell.
    pub signed_in: bool,
    /// A page to crawl from.
    pub url: String,
}

/// Why a login is not complete.
pub struct Unfinished(pub String);

impl HandLogin {
    /// Notes what a tab shows, which has just loaded `start` as a visitor.
    pub async fn begin(start: Url, tab: &mut Tab) -> Result<Self, BrowserError> {
        let guard = SiteSettings::new(start.clone()).browser.guard;
        // A page may forbid reading its storage.
        let visitor = tab.session().await.unwrap_or_default();
        let seen = read(tab).await?;
        let is_at_provider = Url::parse(&seen.url)
            .is_ok_and(|url| !guard.is_site(&url) && url_says_sign_in(url.path()));
        let asked_visitor = request_to_sign_in(&seen).is_some()
            || is_at_provider
            || matches!(tab.activity().error_status(), Some(401 | 403));
        Ok(Self { start, guard, asked_visitor, visitor })
    }

    /// Whether a page is plainly past the login, so that nothing more need be sent for it.
    pub fn is_over(&self, seen: &Observation) -> bool {
        let asks_password = seen.fields().any(|one| one.field.kind == "password");
        let is_app = self.asked_visitor && !asks_password && !second_factor::is_sparse(seen);
        self.obstacle(seen).is_none() && (is_app || form::offers(seen, Cue::SignOut))
    }

    /// Saves the tab's session, unless its page shows that the login is not complete.
    pub async fn save(
        &self,
        home: &Home,
        tab: &mut Tab,
    ) -> Result<Result<SavedByHand, Unfinished>, AuthError> {
        let mut seen = match self.look(tab).await? {
            Ok(seen) => seen,
            Err(unfinished) => return Ok(Err(unfinished)),
        };
        let mut session = tab.session().await?;
        if session == self.visitor {
            let cause = "the site has stored nothing new in the browser";
            return Ok(Err(Unfinished(cause.to_owned())));
        }
        // Any public page has no login form, so the page that asked for one is tried again.
        let mut signed_in = form::offers(&seen, Cue::SignOut);
        if !signed_in && self.asked_visitor {
            tab.navigate(self.start.as_str(), Phase::ByHand).await?;
            match self.look(tab).await? {
                Ok(start) => (signed_in, seen, session) = (true, start, tab.session().await?),
                // Some apps show their login page to anyone.
                Err(_) if url_says_sign_in(self.start.as_str()) => {}
                Err(unfinished) => return Ok(Err(unfinished)),
            }
        }
        let site = SiteKey::of(&self.start);
        saved::save(home, &site, &session)?;
        // A crawl should not start on the login page. A query can hold a ticket of the login.
        let reached = seen.url.split(['?', '#']).next().and_then(|url| Url::parse(url).ok());
        let is_login = url_says_sign_in(self.start.as_str());
        let start = reached.filter(|_| is_login).unwrap_or_else(|| self.start.clone());
        note_start(home, &start)?;
        Ok(Ok(SavedByHand { host: site.to_string(), signed_in, url: start.into() }))
    }

    /// Reads a tab's page, if that may be a signed-in user's.
    async fn look(&self, tab: &mut Tab) -> Result<Result<Observation, Unfinished>, BrowserError> {
        let seen = read(tab).await?;
        let failure = tab.activity().error_status().map(answered);
        Ok(self.obstacle(&seen).or(failure).map_or(Ok(seen), |cause| Err(Unfinished(cause))))
    }

    fn obstacle(&self, seen: &Observation) -> Option<String> {
        match Url::parse(&seen.url).ok().filter(|url| url.scheme().starts_with("http")) {
            None => Some("the browser shows no page".to_owned()),
            Some(url) if !self.guard.is_site(&url) => {
                let (shown, wanted) = (SiteKey::of(&url), SiteKey::of(&self.start));
                Some(format!("the browser is on {shown}, not on {wanted}"))
            }
            Some(_) => request_to_sign_in(seen).map(str::to_owned),
        }
    }
}

/// Reads a tab's page. The browser's own error page has nothing to read.
async fn read(tab: &mut Tab) -> Result<Observation, BrowserError> {
    match tab.observe(0, false).await {
        Err(BrowserError::Script(_)) => Ok(Observation::default()),
        seen => seen,
    }
}

/// How a page shows that its reader is not signed in, if it does.
fn request_to_sign_in(seen: &Observation) -> Option<&'static str> {
    if form::asks_to_sign_in(seen) || form::starts_login(seen) {
        Some("the page asks for a login")
    } else if second_factor::holds_up_login(seen) {
        Some("the page asks for a second factor")
    } else {
        form::offers_login(seen).then_some("the page offers to sign in")
    }
}
