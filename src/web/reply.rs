//! Results, failures and progress as HTTP responses.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::text_file;
use crate::tools::{Context, Exit, Failure, ProgressHandle, Service, Status};

/// One JSON value to a line.
pub const LINES: &str = "application/x-ndjson";

/// The state that every handler is given.
pub type Shared = State<Arc<Service>>;

pub type JsonResult = Result<Json<Value>, Failure>;

/// The `?profile=` of a route that names a site.
#[derive(Deserialize)]
pub struct InProfile {
    profile: Option<String>,
}

impl InProfile {
    /// Makes `work` run in this profile.
    pub fn wrap<T>(
        self,
        work: impl FnOnce(&Context) -> Result<T, Failure>,
    ) -> impl FnOnce(&Context) -> Result<T, Failure> {
        move |context| work(&context.in_profile(self.profile.as_deref())?)
    }
}

pub fn not_found(path: &str) -> Failure {
    Failure::new(Status::NotFound, format!("there is nothing at {path}"))
        .hint("The web app is at /, and /openapi.json lists the tools' routes.")
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let code = match self.status {
            Status::Unauthorized => StatusCode::UNAUTHORIZED,
            Status::Forbidden | Status::ReadOnly => StatusCode::FORBIDDEN,
            Status::NotFound | Status::NoCacheForHost | Status::UnknownAction => {
                StatusCode::NOT_FOUND
            }
            Status::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Status::NotAcceptable => StatusCode::NOT_ACCEPTABLE,
            Status::SlowRequest => StatusCode::REQUEST_TIMEOUT,
            Status::AlreadyCrawling | Status::Conflict => StatusCode::CONFLICT,
            Status::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Status::UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Status::InternalError | Status::IoError | Status::StoreError => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
            Status::Timeout => StatusCode::GATEWAY_TIMEOUT,
            _ if self.exit == Exit::Usage => StatusCode::BAD_REQUEST,
            Status::UnknownJob
            | Status::UnknownQuery
            | Status::UnknownSnapshot
            | Status::UnknownTool => StatusCode::NOT_FOUND,
            Status::InvalidArgs
            | Status::InvalidGolden
            | Status::InvalidGraph
            | Status::InvalidHost
            | Status::InvalidLoginConfig
            | Status::InvalidScope
            | Status::InvalidSetting
            | Status::InvalidSites => StatusCode::BAD_REQUEST,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        (code, Json(self.to_json())).into_response()
    }
}

/// A request's body as JSON. An empty one is an empty object.
pub fn read_json(body: &[u8]) -> Result<Value, Failure> {
    if body.trim_ascii().is_empty() {
        return Ok(json!({}));
    }
    let text = text_file::decode(body).map_err(|cause| cause.to_string());
    text.and_then(|text| text_file::json::parse(&text)).map_err(|cause| {
        Failure::usage(format!("the body is not JSON: {cause}")).hint("Send one JSON object.")
    })
}

/// A request's JSON body as a type.
pub fn read_json_as<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_value(read_json(body)?).map_err(Failure::usage)
}

/// Runs work while the caller reads: a line of `{"progress": …}` for each step, then one of
/// `{"result": …}` or `{"failure": …}`. The work is dropped, and so stopped, if the caller leaves.
pub fn streamed<F>(start: impl FnOnce(ProgressHandle) -> F) -> Response
where
    F: Future<Output = Result<Value, Failure>> + Send + 'static,
{
    let (sender, mut lines) = mpsc::unbounded_channel();
    let last = sender.clone();
    let work =
        start(ProgressHandle::attended(move |step| drop(sender.send(json!({"progress": step})))));
    tokio::spawn(async move {
        let line = tokio::select! {
            () = last.closed() => return,
            ended = work => match ended {
                Ok(result) => json!({"result": result}),
                Err(failure) => json!({"failure": failure.to_json()}),
            },
        };
        drop(last.send(line));
    });
    let lines = stream::poll_fn(move |task| lines.poll_recv(task));
    let body = Body::from_stream(lines.map(|line| Ok::<_, Infallible>(format!("{line}\n"))));
    ([(header::CONTENT_TYPE, LINES)], body).into_response()
}
