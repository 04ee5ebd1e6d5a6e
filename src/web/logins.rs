//! The web app's routes for logins and registered secrets. All of them need the token.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{delete, get, post};
use axum::{Extension, Json, Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::browsers::Browsers;
use super::gate;
use super::reply::{InProfile, JsonResult, Shared, not_found, read_json};
use crate::auth::LoginKind;
use crate::tools::{Failure, Service, logins};

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/logins", get(list))
        .route("/logins/password", post(save_password))
        .route("/logins/session", post(import_session))
        .route("/logins/test/{host}", post(test))
        .route("/logins/sites/{host}/{kind}", delete(remove))
        .route("/secrets", get(list_secrets).post(save_secret))
        .route("/secrets/{name}", delete(remove_secret))
        .route_layer(middleware::from_fn(gate::private))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Start {
    start: String,
}

/// Reads a form. serde's own message could quote a secret, so a failure names only the key.
fn read_form<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_path_to_error::deserialize(read_json(body)?).map_err(|error| {
        Failure::usage(format!("the body has an unknown key or a wrong type at {}", error.path()))
    })
}

async fn list(State(service): Shared) -> JsonResult {
    service.query(logins::list).await.map(Json)
}

async fn save_password(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    body: Bytes,
) -> JsonResult {
    let form = read_form(&body)?;
    service.query(profile.wrap(|context| logins::save_password(form, context))).await.map(Json)
}

/// The body is the file itself.
async fn import_session(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    Query(Start { start }): Query<Start>,
    body: Bytes,
) -> JsonResult {
    let work = profile.wrap(move |context| logins::import_session(&start, &body, context));
    service.query(work).await.map(Json)
}

async fn test(
    State(service): Shared,
    Extension(browsers): Extension<Browsers>,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
) -> Result<Response, Failure> {
    browsers.stream(service, profile.wrap(move |context| logins::test(&host, context)))
}

async fn remove(
    State(service): Shared,
    Path((host, kind)): Path<(String, String)>,
    Query(profile): Query<InProfile>,
) -> JsonResult {
    let kind = LoginKind::deserialize(Value::from(kind.as_str())).map_err(|_| not_found(&kind))?;
    service.query(profile.wrap(move |context| logins::remove(&host, kind, context))).await.map(Json)
}

async fn list_secrets(State(service): Shared) -> JsonResult {
    service.query(logins::list_secrets).await.map(Json)
}

async fn save_secret(State(service): Shared, body: Bytes) -> JsonResult {
    let form = read_form(&body)?;
    service.query(|context| logins::save_secret(form, context)).await.map(Json)
}

async fn remove_secret(State(service): Shared, Path(name): Path<String>) -> JsonResult {
    service.query(|context| logins::remove_secret(name, context)).await.map(Json)
}
