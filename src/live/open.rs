//! Opening a URL for a caller, and signing in on the first visit to its site.

use std::sync::Arc;

use url::Url;

use super::notes::Notes;
use super::page::Page;
use super::{Fault, LiveError, Options};
use crate::auth::{AuthError, SiteSettings, sign_in_tab, unmet_challenge};
use crate::browser::{BrowserError, Phase, certificate_advice, explain};
use crate::model::{hide_login, parse_typed_url};
use crate::page::{Session as Login, SharedSession};
use crate::store::Home;

/// How the notes on a login begin.
const NOT_YET: &str = "The session is not signed in yet";
const NOT_SIGNED_IN: &str = "The session did not sign in";

/// Whether a note says that [`sign_in`] did not sign in.
pub fn is_login_note(note: &str) -> bool {
    note.starts_with(NOT_YET) || note.starts_with(NOT_SIGNED_IN)
}

/// Parses a URL, or a path on the site that a tab shows.
pub fn parse_url(page: &Page, typed: &str) -> Result<Url, LiveError> {
    let joined = match Url::parse(&page.now.url) {
        Ok(base) if typed.starts_with(['/', '?', '#']) => base.join(typed).ok(),
        _ => None,
    };
    parse_typed_url(joined.as_ref().map_or(typed, Url::as_str)).map_err(|cause| {
        Fault::Usage
            .because(format!("\"{}\" is no web URL: {cause}", hide_login(typed)))
            .hint("Give an http or https URL.")
    })
}

/// Loads a URL, and explains a failure.
pub async fn load(
    page: &mut Page,
    options: &Options,
    url: &Url,
    phase: Phase,
    login: Option<&Login>,
) -> Result<(), LiveError> {
    let documents = page.tab.activity().documents();
    let loaded = page.go(url.as_str(), phase, login).await;
    if page.tab.activity().documents() != documents
        && let Some(unmet) = unmet_challenge(&page.tab)
    {
        return Err(unmet.into());
    }
    let Err(error) = loaded else { return Ok(()) };
    if !matches!(error, BrowserError::Navigation(_)) {
        return Err(error.into());
    }
    Err(if !page.tab.activity().take_effects().blocked.is_empty() {
        options.refuse_write("its URL says that it changes something or signs out")
    } else if error.is_aborted_navigation() {
        Fault::Unreachable.because(format!("{url} is a file or an empty answer, not a page"))
    } else {
        let cause = explain(&error);
        let failure = Fault::Unreachable.because(format!("{url} did not load: {cause}"));
        match certificate_advice(&cause) {
            Some(advice) => failure.hint(format!("Start the session again: {advice}.")),
            None => failure,
        }
    })
}

/// Signs in as a crawl would. Returns a saved login whose web storage the next page should start from.
pub async fn sign_in(
    page: &mut Page,
    home: &Home,
    options: &Options,
    url: &Url,
    notes: &Notes,
) -> Result<Option<Arc<SharedSession>>, LiveError> {
    let mut settings = SiteSettings::new(url.clone());
    settings.access.login_config.clone_from(&options.login_config);
    settings.access.no_session = options.no_session;
    // A form in a third party's frame must not be taken for the login form.
    page.tab.read_frames(|_| false);
    let signed_in = sign_in_tab(home, settings, &mut page.tab).await;
    page.tab.read_frames(|_| true);
    match signed_in {
        // In a session, its user can enter the code.
        Err(AuthError::SecondFactor { asked_at, .. }) => {
            notes.push(format!("{NOT_YET}: {asked_at} asks for a second factor."));
        }
        Err(error) if options.login_config.is_none() => {
            notes.push(format!("{NOT_SIGNED_IN}: {error}."));
        }
        saved => return Ok(saved?),
    }
    Ok(None)
}
