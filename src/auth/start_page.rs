//! What a site's start page shows of a login.

use super::{AuthError, AuthMethod, SiteSettings, form};
use crate::lexicon::{Cue, Phrase};
use crate::model::SiteKey;
use crate::page::Observation;
use crate::store::{Home, Parts};

/// What the start page shows of a login.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartPage {
    /// It is the form, or an earlier screen of a login.
    LoginForm,
    /// It has a control to sign in, and none to sign out.
    OffersLogin,
    Other,
}

impl StartPage {
    pub(super) fn of(seen: &Observation) -> Self {
        if form::asks_to_sign_in(seen) || form::starts_login(seen) {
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
