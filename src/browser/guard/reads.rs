//! Telling reads from writes where the method does not.

use graphql_parser::query::{Definition, OperationDefinition, parse_query};
use serde_json::Value;

use super::Request;
use crate::lexicon::{Cue, Phrase};

/// Verbs that name a read when they lead an endpoint's name, as in `getUsers`.
const READ_VERBS: &[&str] =
    &["count", "describe", "fetch", "find", "get", "list", "lookup", "query", "search"];

/// Names of endpoints that read, with no other word.
const READ_NAMES: &[&str] =
    &["autocomplete", "count", "find", "get", "lookup", "msearch", "search", "suggest"];

/// Words that make a name no plain read, as in `getOrCreate` and `saved/search`.
const WRITE_WORDS: &[&str] = &[
    "add", "alter", "and", "append", "assign", "clear", "create", "drop", "edit", "import",
    "insert", "mark", "mutation", "new", "or", "put", "replace", "reset", "save", "saved", "send",
    "set", "store", "update", "upload", "upsert", "write",
];

/// The keys of a GraphQL request. With any other, the body only happens to hold a query.
const GRAPHQL_KEYS: &[&str] = &["extensions", "id", "operationName", "query", "variables"];

/// Whether a GET asks the server to treat it as another method, or carries a GraphQL mutation.
pub(super) fn is_write_in_disguise(request: &Request<'_>) -> bool {
    let mutates = |(name, value): (_, std::borrow::Cow<'_, str>)| {
        name == "query" && only_queries(&value, None) == Some(false)
    };
    overrides_method(request) || request.url.query_pairs().any(mutates)
}

/// Whether a POST is a GraphQL query, or goes to an endpoint that is plainly named as a read.
pub(super) fn is_read_by_post(request: &Request<'_>) -> bool {
    let Some(body) = request.body.as_deref().and_then(|body| str::from_utf8(body).ok()) else {
        return false;
    };
    if request.method != "POST" || is_write_in_disguise(request) {
        return false;
    }
    let json: Option<Value> = serde_json::from_str(body).ok();
    let operations = match &json {
        Some(Value::Array(batch)) => batch.iter().collect(),
        Some(one) => vec![one],
        None => Vec::new(),
    };
    let mut verdicts: Vec<_> = operations.into_iter().map(graphql_verdict).collect();
    if json.is_none() {
        verdicts.push(only_queries(body, None));
    }
    if verdicts.iter().any(Option::is_some) {
        return verdicts.iter().all(|verdict| *verdict == Some(true));
    }
    is_named_as_read(request.url.path())
}

fn overrides_method(request: &Request<'_>) -> bool {
    let is_override = |name: &str, value: &str| {
        let name = name.to_ascii_lowercase();
        let names_method =
            name == "_method" || name == "x-http-method" || name.ends_with("method-override");
        names_method && !value.eq_ignore_ascii_case("GET")
    };
    let form = url::form_urlencoded::parse(request.body.as_deref().unwrap_or_default());
    request.headers.iter().any(|(name, value)| is_override(name, value))
        || request.url.query_pairs().chain(form).any(|(name, value)| is_override(&name, &value))
}

/// Whether a JSON value is a GraphQL request that only reads. `None` if it is none at all.
fn graphql_verdict(request: &Value) -> Option<bool> {
    let fields = request.as_object()?;
    let reads = only_queries(fields.get("query")?.as_str()?, request["operationName"].as_str())?;
    Some(reads && fields.keys().all(|key| GRAPHQL_KEYS.contains(&key.as_str())))
}

/// Whether every operation that a document could run is a query. `None` if it is not GraphQL.
fn only_queries(document: &str, chosen: Option<&str>) -> Option<bool> {
    let document = parse_query::<&str>(document).ok()?;
    let operations = document.definitions.iter().filter_map(|definition| match definition {
        Definition::Operation(OperationDefinition::SelectionSet(_)) => Some((None, true)),
        Definition::Operation(OperationDefinition::Query(query)) => Some((query.name, true)),
        Definition::Operation(OperationDefinition::Mutation(other)) => Some((other.name, false)),
        Definition::Operation(OperationDefinition::Subscription(other)) => {
            Some((other.name, false))
        }
        Definition::Fragment(_) => None,
    });
    let mut runnable =
        operations.filter(|(name, _)| chosen.is_none() || *name == chosen).peekable();
    Some(runnable.peek().is_some() && runnable.all(|(_, reads)| reads))
}

fn is_named_as_read(path: &str) -> bool {
    let mut segments = path.rsplit(['/', ':']).filter(|segment| !segment.is_empty());
    let Some(last) = segments.next() else { return false };
    let last =
        [".php", ".json", ".aspx", ".do"].iter().fold(last, |name, end| name.trim_end_matches(end));
    // `users.list` and `Service.GetUser` end with the method.
    let (owner, name) =
        last.rsplit_once('.').unwrap_or((segments.next().unwrap_or_default(), last));
    let (owner, name) = (Phrase::from_identifier(owner), Phrase::from_identifier(name));
    let words: Vec<_> = name.words().collect();
    let reads = match words[..] {
        // `/todo/list` could make a list, and a bare `/query` could run any SQL.
        ["list" | "query"] => owner.words().next_back().is_some_and(|noun| noun.ends_with('s')),
        [name] => READ_NAMES.contains(&name),
        [verb, ..] => READ_VERBS.contains(&verb),
        [] => false,
    };
    let writes = |phrase: &Phrase| {
        phrase.words().any(|word| WRITE_WORDS.contains(&word))
            || [Cue::Destructive, Cue::Write, Cue::SignOut].iter().any(|cue| phrase.mentions(*cue))
    };
    reads && !writes(&name) && !writes(&owner)
}
