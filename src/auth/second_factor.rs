//! Recognising the screen that asks for a second factor after the password.

use url::Url;

use super::AuthError;
use crate::lexicon::{Cue, Phrase};
use crate::page::{Observation, ObservedForm};

/// A page with more links or text than this outside its navigation is a page of the app, even if
/// it has a field for a code.
const MAX_LINKS: usize = 10;
const MAX_CHARACTERS: usize = 1500;

/// Whether a text, name or URL mentions a second factor or a one-time code.
pub(super) fn mentions_second_factor(text: &str) -> bool {
    Phrase::from_identifier(text).mentions(Cue::SecondFactor)
}

/// Whether a page is mainly a form for a one-time code.
pub(super) fn asks_for_code(seen: &Observation) -> bool {
    let page_says_so =
        is_titled_so(seen) || seen.url.split('?').next().is_some_and(mentions_second_factor);
    let is_code_form = |form: &ObservedForm| {
        let fields = form.fields.iter().map(|seen| &seen.field);
        let typed: Vec<_> = fields
            .filter(|field| matches!(field.kind.as_str(), "text" | "tel" | "number" | "password"))
            .collect();
        let names = typed.iter().flat_map(|field| [&field.label, &field.placeholder]);
        let mut names = names.chain(typed.iter().flat_map(|field| &field.name));
        let says_so = form.one_time_code
            || page_says_so
            || mentions_second_factor(&form.title)
            || names.any(|name| mentions_second_factor(name));
        let passwords = typed.iter().filter(|field| field.kind == "password").count();
        match typed.len() {
            1 => says_so,
            // A code and a recovery code, but not a username and a password.
            2 => says_so && passwords == 0,
            // A box for each digit.
            4..=8 => says_so && form.digit_boxes,
            _ => false,
        }
    };
    is_sparse(seen) && seen.forms.iter().filter(|form| !form.secondary).any(is_code_form)
}

/// Whether the page that follows the password holds the login up: for a code, or with no field, for
/// a security key or an approval on a phone. An offer to set one up that can be skipped does not.
pub(super) fn holds_up_login(seen: &Observation) -> bool {
    let can_skip = seen.controls.iter().any(|one| {
        let label = Phrase::new(&one.control.name);
        // "Cancel", "OK" and "Skip to content" do not continue a login.
        let skips = label.length() <= 4
            && label.mentions(Cue::Close)
            && !label.mentions(Cue::WeakWrite)
            && !label.mentions(Cue::Commit);
        skips
            && !one.control.navigation
            && !one.control.href.as_ref().is_some_and(|href| href.contains('#'))
            && !one.wordless
            && !one.live
            && one.layer.is_none()
    });
    !can_skip && (asks_for_code(seen) || (is_sparse(seen) && is_titled_so(seen)))
}

fn is_titled_so(seen: &Observation) -> bool {
    let mut titles = seen.headings.first().into_iter().chain([&seen.title]);
    titles.any(|title| mentions_second_factor(title))
}

fn is_sparse(seen: &Observation) -> bool {
    let controls = seen.controls.iter().map(|one| &one.control);
    let links = controls.filter(|control| control.href.is_some() && !control.navigation).count();
    let text = seen.blocks.iter().filter(|block| !block.navigation);
    links <= MAX_LINKS
        && text.map(|block| block.text.chars().count()).sum::<usize>() <= MAX_CHARACTERS
}

/// The error for a login at `url` that ended on this page.
pub(super) fn error(url: &Url, seen: &Observation) -> AuthError {
    // The query can hold a ticket for the half-finished login.
    let asked_at = seen.url.split(['?', '#', ';']).next().unwrap_or_default().to_owned();
    AuthError::SecondFactor { url: url.to_string(), asked_at }
}
