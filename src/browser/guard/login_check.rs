//! Recognising the POST by which a page asks who is signed in.

use serde_json::Value;

use super::operation::overrides_method;
use super::request::{Body, PausedRequest, Purpose};
use crate::lexicon::Phrase;

/// Words that name the present login. "Session" alone does not, since it may be a record.
const LOGIN_WORDS: &[&str] = &["auth", "authentication", "login", "me", "userinfo", "whoami"];

/// Words that ask about something.
const CHECK_WORDS: &[&str] = &["check", "current", "info", "status", "validate"];

/// The other words that the path of a login check may have.
const FILLER_WORDS: &[&str] = &["api", "json", "php", "rest", "session", "user", "users"];

/// The switches that a login check may send. Any other could be a setting that is to be stored.
const SWITCHES: &[&str] = &["check", "passive", "silent"];

/// Whether a request's path says nothing but "the login", and it sends nothing to store or to sign in with.
pub(super) fn is_login_check(request: &PausedRequest<'_>) -> bool {
    request.purpose == Purpose::Data
        && request.method == "POST"
        && request.url.query().is_none()
        && request.body.is_some()
        && names_login(request.url.path())
        && !overrides_method(request, &[])
        && has_no_data(&Body::of(request))
}

fn names_login(path: &str) -> bool {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let parts = path.split('/').filter(|part| !is_version(part));
    let parts: Vec<_> = parts.map(Phrase::from_identifier).collect();
    let words: Vec<_> = parts.iter().flat_map(Phrase::words).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let is_known =
        |word: &&str| [LOGIN_WORDS, CHECK_WORDS, FILLER_WORDS].iter().any(|it| it.contains(word));
    words.iter().all(is_known)
        && (has(LOGIN_WORDS) || (has(CHECK_WORDS) && has(&["session", "user"])))
}

fn has_no_data(body: &Body) -> bool {
    let is_switch =
        |(key, value): (&String, &Value)| value.is_boolean() && SWITCHES.contains(&key.as_str());
    match &body.json {
        Some(Value::Object(fields)) => fields.iter().all(is_switch),
        _ => body.text.is_empty(),
    }
}
