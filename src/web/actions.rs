//! The routes of the Actions view.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde_json::json;

use super::gate;
use super::reply::{InProfile, JsonResult, Shared, not_found, read_json_as, streamed};
use crate::tools::site::{FilledForm, Mode, describe_form, list_actions, run_form};
use crate::tools::{Access, Context, Failure, Group, Service};

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/downloads/{name}", get(download))
        .route_layer(middleware::from_fn(gate::private))
        .route("/sites/{host}/actions", get(list))
        .route("/sites/{host}/actions/{id}", get(form).post(run))
}

async fn list(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
) -> JsonResult {
    let work = profile.wrap(move |context| Ok(json!({"actions": list_actions(&host, context)?})));
    service.query(work).await.map(Json)
}

async fn form(
    State(service): Shared,
    Path((host, id)): Path<(String, String)>,
    Query(profile): Query<InProfile>,
) -> JsonResult {
    service.query(profile.wrap(move |context| describe_form(&host, &id, context))).await.map(Json)
}

/// A dry run opens no browser, so it is allowed without `Group::Act`.
async fn run(
    State(service): Shared,
    Path((host, id)): Path<(String, String)>,
    Query(profile): Query<InProfile>,
    body: Bytes,
) -> Result<Response, Failure> {
    let filled: FilledForm = read_json_as(&body)?;
    if filled.mode != Mode::DryRun {
        service.require(Group::Act)?;
    }
    let work = profile.wrap(move |context| run_form(&host, &id, filled, context));
    Ok(streamed(|progress| async move { service.attend(progress, work).await }))
}

/// A file that an action fetched, as bytes that no browser will show as a page of this app.
async fn download(
    State(service): Shared,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let work = move |context: &Context| {
        let access = Access::Within(Access::folders(&[context.home.private_dir("downloads")?])?);
        let path = access.admit(&PathBuf::from(&name).into()).ok().filter(|path| path.exists());
        let path = path.ok_or_else(|| not_found(&name))?;
        std::fs::read(&path).map_err(|cause| Failure::file("read", &path, &cause))
    };
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], service.query(work).await?))
}
