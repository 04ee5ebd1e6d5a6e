//! Recognising the POST by which a page asks who is signed in.

use serde_json::Value;

use super::operation::overrides_method;
use super::request::{Body, PausedRequest, Purpose};
use crate::lexicon::Phrase;

/// Words that name the present login. "Session" alone does not, since it may be a record.
const LOGIN_WORDS: &[&str] = &["auth", "authentication", "login"];

/// Words that ask who is signed in.
const IDENTITY_WORDS: &[&str] = &["me", "userinfo", "whoami"];

/// Words that ask about something.
const CHECK_WORDS: &[&str] = &["check", "current", "info", "status", "validate"];

/// What else may be asked about.
const SUBJECT_WORDS: &[&str] = &["session", "user", "users"];

/// Words of a path that say nothing.
const FILLER_WORDS: &[&str] = &["api", "json", "php", "rest"];

/// The switches that a login check may send. Any other could be a setting that is to be stored.
const SWITCHES: &[&str] = &["check", "passive", "silent"];

/// Whether a request only asks about the login, and sends nothing to store or to sign in with.
pub(super) fn is_login_check(request: &PausedRequest<'_>) -> bool {
    request.purpose == Purpose::Data
        && request.method == "POST"
        && request.url.query().is_none()
        && request.body.is_some()
        && !overrides_method(request, &[])
        && count_switches(&Body::of(request))
            .is_some_and(|count| asks_about_login(request.url.path(), count > 0))
}

/// A bare `/login` or `/auth` may sign a guest in or spend a token, so it needs a switch.
fn asks_about_login(path: &str, has_switch: bool) -> bool {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let parts = path.split('/').filter(|part| !is_version(part));
    let parts: Vec<_> = parts.map(Phrase::from_identifier).collect();
    let words = parts.iter().flat_map(Phrase::words);
    let words: Vec<_> = words.filter(|word| !FILLER_WORDS.contains(word)).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let ends_with = |list: &[&str]| words.last().is_some_and(|word| list.contains(word));
    let lists = [LOGIN_WORDS, IDENTITY_WORDS, CHECK_WORDS, SUBJECT_WORDS];
    words.iter().all(|word| lists.iter().any(|list| list.contains(word)))
        && (ends_with(IDENTITY_WORDS)
            || (ends_with(CHECK_WORDS) && (has(LOGIN_WORDS) || has(SUBJECT_WORDS)))
            || (ends_with(LOGIN_WORDS) && has_switch))
}

/// How many switches are on. None if a body has anything but switches.
fn count_switches(body: &Body) -> Option<usize> {
    let is_switch =
        |(key, value): (&String, &Value)| value.is_boolean() && SWITCHES.contains(&key.as_str());
    match &body.json {
        Some(Value::Object(fields)) => {
            fields.iter().all(is_switch).then(|| fields.values().filter(|it| **it == true).count())
        }
        _ => body.text.is_empty().then_some(0),
    }
}
