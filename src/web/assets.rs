//! The web app's files, which are compiled in.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;

use super::reply::not_found;
use crate::export::{VIEWER_SCRIPT, VIEWER_STYLE};
use crate::tools::{Failure, Service};

#[derive(rust_embed::Embed)]
#[folder = "src/web/app"]
struct AppFiles;

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/", get(Html(include_str!("app/index.html"))))
        .route("/assets/{*name}", get(file))
}

async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Failure> {
    // The folder's other files are for the type checker, and are not served.
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("js") => "text/javascript; charset=utf-8",
        _ => return Err(not_found(&name)),
    };
    let bytes = match name.as_str() {
        "viewer.js" => VIEWER_SCRIPT.as_bytes().into(),
        "viewer.css" => VIEWER_STYLE.as_bytes().into(),
        _ => AppFiles::get(&name).ok_or_else(|| not_found(&name))?.data,
    };
    Ok(([(header::CONTENT_TYPE, kind)], bytes))
}
