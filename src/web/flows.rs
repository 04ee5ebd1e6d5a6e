//! The web app's routes for flows: the saved ones, their runs and their files.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::codec::{BytesCodec, FramedRead};

use super::reply::{JsonResult, Shared, not_found, read_json, streamed};
use crate::flow::{self, Flow, Library, Scope};
use crate::tools::catalogue::flow_run;
use crate::tools::{Context, Failure, Group, Service, find_tool};

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/flows", get(list).post(save))
        .route("/flows/{id}", get(load).delete(delete))
        .route("/flows/{id}/runs", get(runs).post(run_as))
        .route("/flows/{id}/files.zip", get(all_files))
        .route("/flows/{id}/files", get(files))
        .route("/flows/{id}/files/{hash}", get(file))
        .route("/flow-ids", post(reserve))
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
        let (library, scopes) = (Library::new(home), flow::scopes(home));
        let ledgers: Vec<_> = scopes.iter().map(Scope::as_str).collect();
        Ok(json!({
            "saved": library.list(),
            "unsaved": library.unsaved(&scopes),
            "ledgers": ledgers,
            "format": flow::format(),
        }))
    };
    service.query(work).await.map(Json)
}

/// A saved flow, with its revision in a header.
async fn load(
    State(service): Shared,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let work = move |library: Library| Ok(library.document(&library.find(&id))?);
    let document = in_library(&service, work).await?;
    Ok(([("pwg-revision", Library::revision(&document.0))], document))
}

/// Saves `doc`. It may overwrite only the flow whose id is `replaces`, and only at any `revision`.
async fn save(State(service): Shared, body: Bytes) -> JsonResult {
    let asked = read_json(&body)?;
    let work = move |library: Library| {
        let replaces = asked["replaces"].as_str().and_then(|id| Scope::parse(id).ok());
        let id = library.save(&asked["doc"], replaces, asked["revision"].as_str())?;
        Ok(json!({"id": id.as_str(), "revision": Library::revision(&asked["doc"])}))
    };
    in_library(&service, work).await
}

/// Gives an id to `doc`, which is to run before it is saved.
async fn reserve(State(service): Shared, body: Bytes) -> JsonResult {
    let name = Flow::read(&read_json(&body)?["doc"])?.name;
    let work =
        move |library: Library| Ok(json!({"id": library.reserve_for_draft(&name)?.as_str()}));
    in_library(&service, work).await
}

async fn delete(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    let work =
        move |library: Library| Ok(library.delete(&library.find(&id)).map(|()| json!({}))?);
    in_library(&service, work).await
}

async fn runs(State(service): Shared, Path(id): Path<String>) -> JsonResult {
    in_library(&service, move |library| Ok(json!(library.runs(&library.find(&id))))).await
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

/// All of a flow's files. A header says how many are no longer on the disk.
async fn all_files(
    State(service): Shared,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let work = move |context: &Context| Ok(flow::archive(&context.home, &Scope::parse(&id)?)?);
    let archive = service.query(work).await?;
    let headers = [
        ("content-type", "application/zip".to_owned()),
        ("content-disposition", "attachment".to_owned()),
        ("pwg-missing", archive.missing.to_string()),
    ];
    let parts = FramedRead::new(tokio::fs::File::from_std(archive.file), BytesCodec::new());
    Ok((headers, Body::from_stream(parts)))
}

/// Runs a document, with the arguments of `flow_run`, as the flow that has this id.
async fn run_as(
    State(service): Shared,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Response, Failure> {
    service.require(Group::Act)?;
    let id = Scope::parse(&id)?;
    let asked = read_json(&body)?;
    let args = flow_run::Args::deserialize(&asked).map_err(Failure::usage)?;
    let profile = Option::<String>::deserialize(&asked["profile"]).map_err(Failure::usage)?;
    let work = move |context: &Context| {
        Ok(json!(flow_run::work_as(Some(id), &args, &context.in_profile(profile.as_deref())?)?))
    };
    Ok(streamed(|progress| async move { service.attend(progress, work).await }))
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
