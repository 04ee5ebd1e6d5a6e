//! Recognising the screen that asks for a second factor after the password.

use url::Url;

use super::AuthError;
use crate::lexicon::{Cue, Phrase};
use crate::page::{Observation, ObservedControl, ObservedForm};

/// A page with more links or text than this outside its navigation is a page of the app, even if
/// it has a field for a code.
const MAX_LINKS: usize = 10;
const MAX_CHARACTERS: usize = 1500;

/// A screen for a code links to little more than help, a recovery code and the way back.
const MAX_LINKS_BESIDE_CODE: usize = 3;

/// Whether a text, name or URL mentions a second factor or a one-time code.
pub(super) fn mentions_second_factor(text: &str) -> bool {
    Phrase::from_identifier(text).mentions(Cue::SecondFactor)
}

/// Whether a page is mainly a form for a one-time code.
pub(super) fn asks_for_code(seen: &Observation) -> bool {
    code_form(seen, false).is_some()
}

/// The form for a one-time code that a page or its dialog is mainly for. If one `is_expected`, as
/// after a password, a bare page may say so in its text beside a field "Code", or by a box for each
/// digit.
pub(super) fn code_form(seen: &Observation, is_expected: bool) -> Option<&ObservedForm> {
    let is_bare = is_expected && count_links(seen) <= MAX_LINKS_BESIDE_CODE;
    let mentions_code =
        |text: &str| mentions_second_factor(text) || Phrase::new(text).mentions(Cue::SentCode);
    let page_says_so =
        is_titled_so(seen) || seen.url.split('?').next().is_some_and(mentions_second_factor);
    let text_says_so =
        is_bare && seen.blocks.iter().any(|it| !it.navigation && mentions_code(&it.text));
    let is_code_form = |form: &&ObservedForm| {
        let fields = form.fields.iter().map(|seen| &seen.field);
        let typed: Vec<_> = fields
            .filter(|field| matches!(field.kind.as_str(), "text" | "tel" | "number" | "password"))
            .collect();
        let names = typed.iter().flat_map(|field| [&field.label, &field.placeholder]);
        let mut names = names.chain(typed.iter().flat_map(|field| &field.name));
        let says_so = form.one_time_code
            || page_says_so
            || mentions_second_factor(&form.title)
            || names.any(|name| {
                mentions_second_factor(name)
                    || (text_says_so && Phrase::from_identifier(name).mentions(Cue::Code))
            });
        let passwords = typed.iter().filter(|field| field.kind == "password").count();
        match typed.len() {
            1 => says_so,
            // A code and a recovery code, but not a username and a password.
            2 => says_so && passwords == 0,
            // A box for each digit.
            4..=8 if says_so => form.digit_boxes,
            4..=8 => is_bare && typed.iter().all(|field| field.constraints.max_length == Some(1)),
            _ => false,
        }
    };
    let is_main = |form: &&ObservedForm| {
        !form.secondary && (is_sparse(seen) || (is_expected && form.is_dialog))
    };
    seen.forms.iter().filter(is_main).find(is_code_form)
}

/// Whether the page that follows the password holds the login up: for a code, or with no field, for
/// a security key or an approval on a phone. An offer to set one up that can be skipped does not.
pub(super) fn holds_up_login(seen: &Observation) -> bool {
    !seen.controls.iter().any(skips)
        && (asks_for_code(seen) || (is_sparse(seen) && is_titled_so(seen)))
}

/// Whether a control passes over an offer to set a second factor up.
pub(super) fn skips(one: &ObservedControl) -> bool {
    let label = Phrase::new(&one.control.name);
    // "Cancel", "OK" and "Skip to content" do not continue a login.
    label.length() <= 4
        && label.mentions(Cue::Close)
        && !label.mentions(Cue::WeakWrite)
        && !label.mentions(Cue::Commit)
        && !one.control.navigation
        && !one.control.href.as_ref().is_some_and(|href| href.contains('#'))
        && !one.wordless
        && !one.live
        && one.layer.is_none()
}

pub(super) fn is_titled_so(seen: &Observation) -> bool {
    let mut titles = seen.headings.first().into_iter().chain([&seen.title]);
    titles.any(|title| mentions_second_factor(title))
}

fn count_links(seen: &Observation) -> usize {
    let controls = seen.controls.iter().map(|one| &one.control);
    controls.filter(|control| control.href.is_some() && !control.navigation).count()
}

/// Whether a page has as little on it as a screen of a login.
pub(super) fn is_sparse(seen: &Observation) -> bool {
    let text = seen.blocks.iter().filter(|block| !block.navigation);
    count_links(seen) <= MAX_LINKS
        && text.map(|block| block.text.chars().count()).sum::<usize>() <= MAX_CHARACTERS
}

/// The error for a login at `url` that ended on the page at `asked_at`.
pub(super) fn error(url: &Url, asked_at: &str) -> AuthError {
    // The query can hold a ticket for the half-finished login.
    let asked_at = asked_at.split(['?', '#', ';']).next().unwrap_or_default().to_owned();
    AuthError::SecondFactor { url: url.to_string(), asked_at }
}
