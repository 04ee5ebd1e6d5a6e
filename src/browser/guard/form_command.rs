//! Reading the command that a script's form data gives to an endpoint such as `admin-ajax.php`.
//!
//! At any other endpoint, and in JSON, a field called `action` may be a part of the record that is saved.

use super::names::{has_write_word, is_read_endpoint, is_write};
use super::request::{Body, PausedRequest, Purpose};
use super::statement::{STATEMENT, runs_statement};
use crate::lexicon::{Convention, Cue, Phrase, url_risk};

/// The last word in the name of an endpoint that serves all of an app's scripts.
const SHARED_ENDPOINTS: &[&str] = &["ajax", "api"];

/// The fields by which such an endpoint is told what to do.
const COMMAND_FIELDS: &[&str] = &["action", "call", "cmd", "op"];

/// Other words in the name of a field that may hold a second command.
const SECOND_COMMANDS: &[&str] = &["act", "func", "method", "mode", "task"];

/// Verbs of reading that may be the noun of a command, as in `list_rename`.
const NOUNS: &[&str] = &["count", "list"];

/// Each command and whether it only reads, or None at another kind of endpoint. `fields` are those of
/// the request's query and body.
pub(super) fn commands<'f>(
    request: &PausedRequest<'_>,
    body: &Body,
    fields: &'f [(String, String)],
) -> Option<Vec<(&'f str, bool)>> {
    let endpoint = request.url.path().trim_end_matches('/').rsplit('/').next()?;
    let endpoint = Phrase::from_identifier(endpoint.split('.').next()?);
    let is_shared = endpoint.words().next_back().is_some_and(|it| SHARED_ENDPOINTS.contains(&it));
    if !is_shared || body.json.is_some() {
        return None;
    }
    let may_read = request.purpose == Purpose::Data
        && request.has_readable_body()
        && !body.text.trim_start().starts_with(['<', '{', '['])
        && !says_write(request, body, fields);
    let names =
        fields.iter().filter(|(key, _)| is_command_field(key)).map(|(_, name)| name.as_str());
    Some(
        names
            .map(|name| (name, may_read && is_read(name) && !runs_statement(name, body)))
            .collect(),
    )
}

fn is_read(command: &str) -> bool {
    let phrase = Phrase::from_identifier(command);
    is_read_endpoint(command)
        && phrase.words().next().is_some_and(|verb| !NOUNS.contains(&verb))
        && !phrase.mentions(Cue::WeakWrite)
}

/// Whether the path or any field speaks of a write, whatever the command is.
fn says_write(request: &PausedRequest<'_>, body: &Body, fields: &[(String, String)]) -> bool {
    let mut as_link = request.url.clone();
    as_link.query_pairs_mut().extend_pairs(&body.fields);
    let holds_command = |key: &str| {
        let is_command = |word| is_command_field(word) || SECOND_COMMANDS.contains(&word);
        Phrase::from_identifier(key).words().any(is_command)
    };
    let writes = |(key, value): &(String, String)| {
        STATEMENT.is_match(value) || (holds_command(key) && is_write(value))
    };
    url_risk(&as_link).is_some()
        || request.url.path().split('/').any(|part| has_write_word(&Phrase::from_identifier(part)))
        || runs_statement(request.url.path(), body)
        || fields.iter().any(writes)
}

fn is_command_field(name: &str) -> bool {
    COMMAND_FIELDS.iter().any(|it| name.eq_ignore_ascii_case(it))
        || Convention::CommandParameter.has(name)
}
