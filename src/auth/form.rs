//! Recognising a login form.

use super::{AuthError, second_factor};
use crate::browser::{ChallengeOutcome, explain};
use crate::http::answered;
use crate::interact;
use crate::lexicon::{Cue, Phrase, url_says_sign_in};
use crate::model::{Field, Form, State};
use crate::page::{Observation, ObservedControl, ObservedForm, Tab};

fn buttons<'a>(
    form: &'a ObservedForm,
    seen: &'a Observation,
) -> impl Iterator<Item = &'a ObservedControl> {
    form.submits.iter().chain(&form.buttons).filter_map(|element| seen.control(*element))
}

fn says_sign_in(text: &str) -> bool {
    Phrase::new(text).mentions(Cue::SignIn)
}

/// Whether a page is mainly a form that asks for one password in order to sign in.
pub fn is_login_page(seen: &Observation) -> bool {
    let is_login = |form: &ObservedForm| {
        let buttons = buttons(form, seen).map(|button| &button.control.name);
        let names = [&form.title, &seen.title].into_iter().chain(buttons);
        is_login_form(form.fields.iter().map(|one| &one.field), names, &seen.url)
    };
    seen.forms.iter().filter(|form| !form.secondary).take(2).any(is_login)
}

/// [`is_login_page`], for a stored page.
pub fn is_login_state(page: &State) -> bool {
    let is_login = |form: &Form| {
        let names = [&form.title, &page.title].into_iter().chain(&form.submit_buttons);
        is_login_form(form.fields.iter(), names, &page.url)
    };
    page.forms.iter().filter(|form| !form.secondary).take(2).any(is_login)
}

fn is_login_form<'a>(
    fields: impl Iterator<Item = &'a Field> + Clone,
    mut names: impl Iterator<Item = &'a String>,
    url: &str,
) -> bool {
    let count = |kinds: &[&str]| fields.clone().filter(|it| kinds.contains(&&*it.kind)).count();
    count(&["password"]) == 1
        && count(&["text", "email", "tel"]) <= 2
        && (names.any(|name| says_sign_in(name)) || url_says_sign_in(url))
}

/// Whether a page has a control whose label is one of a cue's phrases.
pub(super) fn offers(seen: &Observation, cue: Cue) -> bool {
    seen.controls.iter().any(|one| Phrase::new(&one.control.name).is(cue))
}

/// Whether a page invites its reader to sign in, and not to sign out.
pub fn offers_login(seen: &Observation) -> bool {
    offers(seen, Cue::SignIn) && !offers(seen, Cue::SignOut)
}

/// Whether a page is a login form for a reader who is signed out. Some apps show it to anyone.
pub(super) fn asks_to_sign_in(seen: &Observation) -> bool {
    is_login_page(seen) && !offers(seen, Cue::SignOut)
}

/// Whether a page is an early screen of a login, which asks for the name alone or only offers ways in.
pub(super) fn starts_login(seen: &Observation) -> bool {
    let leads_on = |one: &ObservedControl| {
        let label = Phrase::new(&one.control.name);
        let asks = seen.forms.iter().any(|form| !form.secondary);
        let signs_in = label.is(Cue::SignIn) || label.mentions(Cue::UsePassword);
        !one.control.navigation && (signs_in || (asks && label.is(Cue::NextStep)))
    };
    seen.headings.first().into_iter().chain([&seen.title]).any(|title| says_sign_in(title))
        && second_factor::is_sparse(seen)
        && seen.controls.iter().any(leads_on)
        && !offers(seen, Cue::SignOut)
}

/// The error for a tab whose page is the 401 of an HTTP challenge that pwg had no answer to.
pub fn unmet_challenge(tab: &Tab) -> Option<AuthError> {
    match (tab.activity().error_status()?, tab.activity().challenge()?) {
        (401, ChallengeOutcome::NoAccount(origin)) => Some(AuthError::HttpAuthNeeded(origin)),
        (401, ChallengeOutcome::Unsupported(scheme)) => Some(AuthError::HttpAuthScheme(scheme)),
        _ => None,
    }
}

/// Loads a page that a crawl cannot do without.
pub(super) async fn open(tab: &mut Tab, url: &str) -> Result<Observation, AuthError> {
    let unreachable = |cause| AuthError::Unreachable { url: url.to_owned(), cause };
    let seen = interact::load(tab, url, 0).await;
    match (tab.activity().document(), seen) {
        // Some login pages come with 401 or 403.
        (_, Ok(seen)) if is_login_page(&seen) => Ok(seen),
        (Some(answer), _) if answer.status >= 400 => {
            Err(unmet_challenge(tab).unwrap_or_else(|| unreachable(answered(answer.status))))
        }
        (Some(answer), _) if !answer.is_html => {
            Err(unreachable("it is a file, not a page".to_owned()))
        }
        (_, seen) => seen.map_err(|error| unreachable(explain(&error))),
    }
}
