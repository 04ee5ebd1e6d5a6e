//! A route for each tool.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value};

use super::reply::{LINES, Shared, read_json, streamed};
use crate::compat::tools::{current_arguments, current_name};
use crate::tools::{Effect, Failure, ProgressHandle, Status};
use crate::utcp::read_argument;

/// Calls a tool with the arguments in a JSON body.
pub async fn post(
    State(service): Shared,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    let (tool, arguments) =
        (service.find(current_name(&name))?, current_arguments(read_json(&body)?));
    answer(&headers, |progress| async move { service.call(tool, arguments, progress).await }).await
}

/// Runs a call, and answers with its result, or with its progress too if the caller accepts lines.
pub async fn answer<F>(
    headers: &HeaderMap,
    start: impl FnOnce(ProgressHandle) -> F,
) -> Result<Response, Failure>
where
    F: Future<Output = Result<Value, Failure>> + Send + 'static,
{
    let accept = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    if accept.is_some_and(|accept| accept.contains(LINES)) {
        return Ok(streamed(start));
    }
    start(ProgressHandle::default()).await.map(respond)
}

/// Calls a tool that only reads, with the arguments in the URL.
pub async fn get(
    State(service): Shared,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response, Failure> {
    let tool = service.find(current_name(&name))?;
    if tool.effect != Effect::Reads {
        return Err(Failure::new(Status::MethodNotAllowed, format!("{name} does more than read"))
            .hint("POST its arguments as JSON."));
    }
    let (parameters, mut arguments) = (tool.parameters(), Map::new());
    for (name, text) in url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
        let value = match parameters.iter().find(|parameter| parameter.name == name) {
            Some(parameter) => read_argument(parameter, &text)?,
            None => Some(text.into()), // The tool refuses it by name.
        };
        arguments.insert(name.into_owned(), value.unwrap_or_default());
    }
    service
        .call(tool, current_arguments(arguments.into()), ProgressHandle::default())
        .await
        .map(respond)
}

fn respond(result: Value) -> Response {
    let code = if Failure::is_usage(&result) { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    (code, Json(result)).into_response()
}
