//! Recognising the request by which an app renews its own login.

use serde_json::Value;

use super::graphql;
use super::operation::overrides_method;
use super::request::{Body, PausedRequest, Purpose};
use crate::lexicon::Phrase;

const VERBS: &[&str] = &["refresh", "renew", "rotate"];

/// Words that name a login.
const LOGIN_WORDS: &[&str] = &["auth", "authentication", "authn", "jwt", "login"];

/// Words that may name a login, or else a record such as an API token.
const TOKEN_WORDS: &[&str] = &["session", "sessions", "token", "tokens"];

/// The other words that the name of a token refresh may have.
const FILLER_WORDS: &[&str] = &[
    "access",
    "account",
    "accounts",
    "admin",
    "api",
    "collections",
    "identity",
    "json",
    "me",
    "oauth",
    "php",
    "rest",
    "user",
    "users",
];

/// Fields that name a record, or describe a token that is to be made.
const RECORD_FIELDS: &[&str] =
    &["description", "id", "ids", "label", "name", "permissions", "scopes", "title"];

/// The things whose ids say who is asking, and name no record.
const CALLERS: &[&str] = &["app", "client", "device", "request", "tenant"];

/// A field named only `refresh` with a shorter value is a switch, as in `refresh=all`.
const SHORTEST_TOKEN: usize = 16;

/// How sure it is that a request is a token refresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refresh {
    Certain,
    /// Its name would also suit a button that replaces an API token.
    Ambiguous,
}

impl Refresh {
    /// `None` if a request is no token refresh.
    pub fn of(request: &PausedRequest<'_>) -> Option<Self> {
        if request.purpose != Purpose::Data || !matches!(request.method, "GET" | "POST") {
            return None;
        }
        request.body.as_ref()?;
        let body = Body::of(request);
        let fields = [request.query(), body.fields.clone()].concat();
        if overrides_method(request, &fields) {
            return None;
        }
        if is_refresh_grant(request, &fields) {
            return Some(Self::Certain);
        }
        let is_graphql = graphql::operation(request, &body).is_some();
        let ((name, mut keys), variables) = if is_graphql {
            (graphql::only_mutation(request, &body)?, body.json.as_ref().map(|it| &it["variables"]))
        } else {
            ((request.url.path().to_owned(), Vec::new()), body.json.as_ref())
        };
        keys.extend(variables.into_iter().flat_map(keys_in));
        keys.extend(fields.iter().map(|(key, _)| key.clone()));
        if keys.iter().any(|key| RECORD_FIELDS.contains(&key.to_ascii_lowercase().as_str())) {
            return None;
        }
        let carries_token = fields.iter().any(is_refresh_token);
        let refresh = by_name(&name, carries_token)?;
        let names_record = !carries_token && keys.iter().any(|key| is_record_id(key));
        Some(if names_record { Self::Ambiguous } else { refresh })
    }
}

/// The keys of a JSON value, at any depth.
fn keys_in(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(keys_in).collect(),
        Value::Object(map) => map.keys().cloned().chain(map.values().flat_map(keys_in)).collect(),
        _ => Vec::new(),
    }
}

/// Whether a field is named as `tokenId` and `user_ids` are.
fn is_record_id(key: &str) -> bool {
    let name = Phrase::from_identifier(key);
    let mut words = name.words().rev();
    words.next().is_some_and(|last| matches!(last, "id" | "ids" | "uuid"))
        && words.next().is_none_or(|owner| !CALLERS.contains(&owner))
}

/// Whether a request is the refresh grant of OAuth 2.0, which may go to any origin.
fn is_refresh_grant(request: &PausedRequest<'_>, fields: &[(String, String)]) -> bool {
    let endpoint = request.url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let grants = fields.iter().filter(|(key, _)| key == "grant_type");
    let grants: Vec<_> = grants.map(|(_, grant)| grant.as_str()).collect();
    grants == ["refresh_token"] && Phrase::from_identifier(endpoint).words().any(|it| it == "token")
}

fn is_refresh_token((key, value): &(String, String)) -> bool {
    match key.to_ascii_lowercase().replace(['_', '-'], "").as_str() {
        "refresh" => value.len() >= SHORTEST_TOKEN,
        "refreshtoken" => !matches!(value.as_str(), "" | "0" | "1" | "true" | "false"),
        _ => false,
    }
}

/// Judges a path, or the name of a mutation. It must say nothing but "refresh" and "the login".
fn by_name(name: &str, carries_token: bool) -> Option<Refresh> {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let name = name.split(';').next().unwrap_or_default().replace("oauth2", "oauth");
    let parts = name.split('/').filter(|part| !part.is_empty() && !is_version(part));
    let parts: Vec<_> = parts.map(Phrase::from_identifier).collect();
    let has = |list: &[&str]| parts.iter().flat_map(Phrase::words).any(|it| list.contains(&it));
    let is_known = |word: &str| {
        [VERBS, LOGIN_WORDS, TOKEN_WORDS, FILLER_WORDS].iter().any(|list| list.contains(&word))
    };
    let is_sure = carries_token || has(LOGIN_WORDS);
    // The first segment may be the folder that the app is served from.
    let own = parts.get(usize::from(is_sure && parts.len() > 2)..)?;
    let words: Vec<_> = own.iter().flat_map(Phrase::words).collect();
    let verb = words.iter().position(|word| VERBS.contains(word))?;
    // `/auth/users/refresh` is about users.
    let names_token = words[verb.saturating_sub(1)..]
        .iter()
        .any(|word| LOGIN_WORDS.contains(word) || TOKEN_WORDS.contains(word));
    if !words.iter().copied().all(is_known) || !(names_token || carries_token) {
        return None;
    }
    let rotates = words[verb] == "rotate";
    let names_api_token = name.to_ascii_lowercase().replace(['-', '_'], "").contains("apitoken");
    if carries_token || (is_sure && !rotates && !names_api_token) {
        Some(Refresh::Certain)
    } else {
        (is_sure || !rotates).then_some(Refresh::Ambiguous)
    }
}
