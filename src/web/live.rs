//! The web app's routes for live sessions. All of them need the token.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::routing::{delete, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::reply::{InProfile, JsonResult, Shared, read_json_as};
use super::{browsers, gate};
use crate::live::{Client, PersonEvent, PersonInput, Request, TourCall};
use crate::tools::watching::{list_sessions, start_session, start_sign_in, start_tour};
use crate::tools::{Context, Failure, ProgressHandle, Service};

pub fn routes() -> Router<Arc<Service>> {
    let session = |service, profile, body| start(service, profile, body, start_session);
    let sign_in = |service, profile, body| start(service, profile, body, start_sign_in);
    let tour = |service, profile, body| start(service, profile, body, start_tour);
    Router::new()
        .route("/live", get(list).post(session))
        .route("/live-sign-in", post(sign_in))
        .route("/live-show", post(tour))
        .route("/live/{name}", delete(stop))
        .route("/live/{name}/screen", get(screen))
        .route("/live/{name}/logs", get(logs))
        .route("/live/{name}/input", post(input))
        .route("/live/{name}/next", post(next_step))
        .route("/live/{name}/login", post(save_login))
        .route_layer(middleware::from_fn(browsers::only_if_allowed))
        .route_layer(middleware::from_fn(gate::private))
}

async fn call(service: &Service, name: &str, request: Request) -> JsonResult {
    let client = Client::new(&service.context().home, Some(name))?;
    Ok(Json(client.call_async(&request).await?))
}

async fn list(State(service): Shared) -> JsonResult {
    service.query(list_sessions).await.map(Json)
}

async fn start<T: DeserializeOwned + Send + 'static>(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    body: Bytes,
    work: fn(T, &Context) -> Result<Value, Failure>,
) -> JsonResult {
    let asked = read_json_as(&body)?;
    let work = profile.wrap(move |context| work(asked, context));
    service.attend(ProgressHandle::default(), work).await.map(Json)
}

async fn stop(State(service): Shared, Path(name): Path<String>) -> JsonResult {
    call(&service, &name, Request::Stop).await
}

#[derive(Deserialize)]
struct Known {
    version: Option<u64>,
}

/// Answers once the screen differs from the version that the caller has.
async fn screen(
    State(service): Shared,
    Path(name): Path<String>,
    Query(Known { version }): Query<Known>,
) -> JsonResult {
    call(&service, &name, Request::Screen { known: version }).await
}

async fn logs(State(service): Shared, Path(name): Path<String>) -> JsonResult {
    call(&service, &name, Request::Logs).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Events {
    tab: usize,
    events: Vec<PersonEvent>,
}

async fn input(State(service): Shared, Path(name): Path<String>, body: Bytes) -> JsonResult {
    let Events { tab, events } = read_json_as(&body)?;
    let may_write = service.context().permit_writes().is_ok();
    call(&service, &name, Request::Input(PersonInput { tab, events, may_write })).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    marked: String,
}

async fn next_step(State(service): Shared, Path(name): Path<String>, body: Bytes) -> JsonResult {
    let Step { marked } = read_json_as(&body)?;
    call(&service, &name, Request::Tour(TourCall::Next { marked })).await
}

/// Saves the login of a session that is for signing in, and then ends that session.
async fn save_login(State(service): Shared, Path(name): Path<String>) -> JsonResult {
    let saved = call(&service, &name, Request::SaveLogin).await?;
    let _ = call(&service, &name, Request::Stop).await; // It may have been stopped meanwhile.
    Ok(saved)
}
