//! Telling GraphQL queries from mutations.

use std::sync::LazyLock;

use graphql_parser::query::{
    Definition, OperationDefinition, Selection, Value as Argument, parse_query,
};
use regex::Regex;
use serde_json::Value;

use super::names;
use super::operation::{Kind, Operation, read_if};
use super::request::{Body, PausedRequest};
use crate::lexicon::{Phrase, pattern};

/// The keys of a GraphQL request. With any other, the body only happens to hold a query.
const KEYS: &[&str] = &["extensions", "id", "operationName", "query", "variables"];

/// The keys under which clients send the id of a document that the server has stored.
const DOCUMENT_IDS: &[&str] = &["documentId", "doc_id", "queryId"];

/// Matches what a server may run as a mutation, in a text that the parser rejects.
static MUTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bmutation\b[^{]*\{"));

/// The GraphQL operation in a request's URL or body, if there is one.
pub(super) fn operation(request: &PausedRequest<'_>, body: &Body) -> Option<Operation> {
    let in_url = call(&as_object(request.query()));
    let in_body = match &body.json {
        Some(_) => Operation::of_batch(body.calls().iter().map(call)),
        None => in_form(body).or_else(|| document(&body.text, None)),
    };
    match (in_url, in_body) {
        // A file that is sent to a GraphQL endpoint is the argument of a mutation.
        _ if request.body.is_none() && is_endpoint(request) => {
            Some(Operation::unnamed(Kind::Mutation))
        }
        (None, in_body) => in_body,
        (in_url, None) if request.body.as_ref().is_some_and(Vec::is_empty) => in_url,
        (in_url, in_body) => Operation::of_batch([in_url, in_body]),
    }
}

/// If a request is one mutation with one field: that field, and the names of its arguments and of
/// the fields of its input objects.
pub(super) fn only_mutation(
    request: &PausedRequest<'_>,
    body: &Body,
) -> Option<(String, Vec<String>)> {
    if call(&as_object(request.query())).is_some() {
        return None;
    }
    let document = parse_query::<&str>(body.json.as_ref()?["query"].as_str()?).ok()?;
    let mut operations = document.definitions.iter().filter(|it| name_and_kind(it).is_some());
    let (Some(Definition::Operation(OperationDefinition::Mutation(mutation))), None) =
        (operations.next(), operations.next())
    else {
        return None;
    };
    let [Selection::Field(field)] = &mutation.selection_set.items[..] else { return None };
    let mut names = Vec::new();
    for (name, value) in &field.arguments {
        names.push((*name).to_owned());
        if let Argument::Object(input) = value {
            names.extend(input.keys().map(|key| (*key).to_owned()));
        }
    }
    Some((field.name.to_owned(), names))
}

fn is_endpoint(request: &PausedRequest<'_>) -> bool {
    Phrase::new(request.url.path()).words().any(|word| matches!(word, "graphql" | "gql"))
}

/// A form's fields as the JSON object that they stand for.
fn as_object(fields: Vec<(String, String)>) -> Value {
    let value = |name: &str, text: String| match serde_json::from_str(&text) {
        Ok(json) if matches!(name, "extensions" | "operations") => json,
        _ => Value::String(text),
    };
    fields.into_iter().map(|(name, text)| (name.clone(), value(&name, text))).collect()
}

/// The operation in a form's fields. A file upload has its calls in the field `operations`.
fn in_form(body: &Body) -> Option<Operation> {
    let form = as_object(body.fields.clone());
    match form.get("operations") {
        Some(Value::Array(batch)) => Operation::of_batch(batch.iter().map(call)),
        one => call(one.unwrap_or(&form)),
    }
}

fn call(call: &Value) -> Option<Operation> {
    let keys = call.as_object()?.keys();
    let chosen = call["operationName"].as_str().filter(|name| !name.is_empty());
    let Some(text) = call["query"].as_str().filter(|text| !text.is_empty()) else {
        return persisted(call, chosen);
    };
    let mut operation = document(text, chosen)?;
    if !keys.into_iter().all(|key| KEYS.contains(&key.as_str())) {
        operation.kind = operation.kind.max(Kind::Unknown);
    }
    Some(operation)
}

/// The operation of a persisted query. It sends only a document id, so it is judged by its name.
fn persisted(call: &Value, name: Option<&str>) -> Option<Operation> {
    let id = call["extensions"]["persistedQuery"]
        .get("sha256Hash")
        .or_else(|| {
            DOCUMENT_IDS.iter().find_map(|key| call.get(key)).filter(|_| has_graphql_keys(call))
        })
        .or(name.and(call.get("id")))?;
    let Some(name) = name else {
        return Some(Operation::named(Kind::Unknown, id.as_str().unwrap_or_default()));
    };
    let kind = if names::is_write(name) {
        Kind::Mutation
    } else {
        read_if(names::is_read_operation(name) || names::is_query_by_convention(name))
    };
    Some(Operation::named(kind, name))
}

fn has_graphql_keys(call: &Value) -> bool {
    call.get("variables").or(call.get("operationName")).is_some()
}

/// What a document could run: the chosen operation, or any. `None` if it is not GraphQL.
fn document(text: &str, chosen: Option<&str>) -> Option<Operation> {
    let Ok(document) = parse_query::<&str>(text) else {
        let mutation = Operation::named(Kind::Mutation, chosen.unwrap_or_default());
        return MUTATION.is_match(text).then_some(mutation);
    };
    let all: Vec<_> = document.definitions.iter().filter_map(name_and_kind).collect();
    // A server that does not find the chosen operation may run another.
    let is_chosen = |name: Option<&str>| name == chosen || all.iter().all(|one| one.0 != chosen);
    let runnable = all.iter().filter(|(name, _)| chosen.is_none() || is_chosen(*name));
    let runnable = runnable.map(|(name, kind)| Some(Operation::named(*kind, name.unwrap_or(""))));
    Operation::of_batch(runnable).or(Some(Operation::named(Kind::Unknown, "")))
}

fn name_and_kind<'a>(definition: &Definition<'a, &'a str>) -> Option<(Option<&'a str>, Kind)> {
    let Definition::Operation(operation) = definition else { return None };
    Some(match operation {
        OperationDefinition::SelectionSet(_) => (None, Kind::InferredRead),
        OperationDefinition::Query(query) => (query.name, Kind::InferredRead),
        OperationDefinition::Mutation(mutation) => (mutation.name, Kind::Mutation),
        OperationDefinition::Subscription(subscription) => (subscription.name, Kind::Unknown),
    })
}
