//! The web app's routes for flows: the saved ones, their runs and their files.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::reply::{Shared, not_found, read_json, streamed};
use crate::flow::{self, Library, Scope};
use crate::tools::{Context, Failure, Group, Service, find_tool};

type JsonResult = Result<Json<Value>, Failure>;

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/flows", get(list).post(save))
        .route("/flows/{id}", get(load).delete(delete))
        .route("/flows/{id}/runs", get(runs))
        .route("/flows/{id}/files", get(files))
        .route("/flows/{id}/files/{hash}", get(file))
        .route("/runs/{id}", get(past_run))
        .route("/run", post(run))
}

async fn in_library(
    service: &Service,
    work: impl FnOnce(Library) -> Result<Value, Failure> + Send + 'static,
) -> JsonResult {
    service.query(|context| work(Library::new(&context.home))).await.map(Json)
}

async fn list(State(service): Shared) -> JsonResult {
    let work = |Context { home, .. }: &Context| {
        let scopes = flow::scopes(home);
        let ledgers: Vec<_> = scopes.iter().map(Scope::as_str).collect();
        Ok(
            json!({"saved": Library::new(home).list(), "ledgers": ledgers, "format": flow::format()}),
        )
    };
    service.query(work).await.map(Json)
}

async fn load(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    in_library(&service, move |library| Ok(library.load(&id)?)).await
}

/// Saves `doc`. It may overwrite only the flow that `replaces` names.
async fn save(State(service): Shared, body: Bytes) -> JsonResult {
    let asked = read_json(&body)?;
    let work = move |library: Library| {
        Ok(json!({"id": library.save(&asked["doc"], asked["replaces"].as_str())?}))
    };
    in_library(&service, work).await
}

async fn delete(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    in_library(&service, move |library| Ok(library.delete(&id).map(|()| json!({}))?)).await
}

async fn runs(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    in_library(&service, move |library| Ok(json!(library.runs(Some(&id))))).await
}

async fn past_run(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    in_library(&service, move |library| Ok(json!(library.run(&id)?))).await
}

async fn files(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    let work =
        move |context: &Context| Ok(json!(flow::ledger(&context.home, &Scope::parse(&id)?)?));
    service.query(work).await.map(Json)
}

/// A fetched file, as bytes that no browser will show as a page of this app.
async fn file(
    State(service): Shared,
    Path((id, hash)): Path<(String, String)>,
) -> Result<impl IntoResponse, Failure> {
    let work = move |context: &Context| {
        let found = flow::stored_file(&context.home, &Scope::parse(&id)?, &hash)?;
        let path = found.ok_or_else(|| not_found(&hash))?;
        std::fs::read(&path).map_err(|cause| Failure::file("read", &path, &cause))
    };
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], service.query(work).await?))
}

/// Calls `flow_run`. A dry run opens no browser, so it is allowed without `Group::Act`.
async fn run(State(service): Shared, body: Bytes) -> Result<Response, Failure> {
    let arguments = read_json(&body)?;
    if arguments["dry_run"] != true {
        service.require(Group::Act)?;
    }
    let tool = find_tool("flow_run").ok_or_else(|| not_found("/run"))?;
    Ok(streamed(|progress| async move { service.call(tool, arguments, progress).await }))
}
