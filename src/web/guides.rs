//! The routes of the Guides view. None gives the help centre's HTML, except inside the ZIP file.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use serde_json::json;

use super::browsers::Browsers;
use super::gate;
use super::reply::{InProfile, JsonResult, Shared, read_json_as};
use crate::tools::{Failure, HelpCentre, Service};

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/sites/{host}/guides/build", post(build))
        .route("/sites/{host}/guides/check", post(check))
        .route("/sites/{host}/guides/articles/{slug}/remove", post(remove))
        .route_layer(middleware::from_fn(gate::private))
        .route("/sites/{host}/guides", get(contents))
        .route("/sites/{host}/guides/zip", get(archive))
        .route("/sites/{host}/guides/articles/{slug}", get(article))
}

async fn contents(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
    Extension(browsers): Extension<Browsers>,
) -> JsonResult {
    let work = profile.wrap(move |context| HelpCentre::of(&host, context)?.contents());
    let mut contents = service.query(work).await?;
    contents["may_browse"] = json!(browsers.are_allowed);
    Ok(Json(contents))
}

async fn article(
    State(service): Shared,
    Path((host, slug)): Path<(String, String)>,
    Query(profile): Query<InProfile>,
) -> JsonResult {
    let work = profile.wrap(move |context| HelpCentre::of(&host, context)?.article(&slug));
    service.query(work).await.map(Json)
}

async fn archive(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
) -> Result<impl IntoResponse, Failure> {
    let work = profile.wrap(move |context| HelpCentre::of(&host, context)?.archive());
    let headers =
        [(header::CONTENT_TYPE, "application/zip"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, service.query(work).await?))
}

async fn build(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
    Extension(browsers): Extension<Browsers>,
    body: Bytes,
) -> Result<Response, Failure> {
    let asked = read_json_as(&body)?;
    browsers
        .stream(service, profile.wrap(move |context| HelpCentre::of(&host, context)?.build(asked)))
}

async fn check(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
    Extension(browsers): Extension<Browsers>,
) -> Result<Response, Failure> {
    browsers.stream(service, profile.wrap(move |context| HelpCentre::of(&host, context)?.check()))
}

async fn remove(
    State(service): Shared,
    Path((host, slug)): Path<(String, String)>,
    Query(profile): Query<InProfile>,
) -> JsonResult {
    let work = profile.wrap(move |context| HelpCentre::of(&host, context)?.remove(&slug));
    service.query(work).await.map(|()| Json(json!({})))
}
