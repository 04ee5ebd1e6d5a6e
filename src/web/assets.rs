//! The web app's files, which are compiled in.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;

use super::not_found;
use crate::export::{VIEWER_SCRIPT, VIEWER_STYLE};
use crate::tools::{Failure, Service};

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("app/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "icon.svg",
    "main.js",
    "palette.js",
    "parts/controls.js",
    "parts/dom.js",
    "parts/editor.js",
    "parts/icons.js",
    "parts/messages.js",
    "parts/table.js",
    "place.js",
    "shell.js",
    "style/ask.css",
    "style/base.css",
    "style/flows.css",
    "style/parts.css",
    "style/shell.css",
    "style/views.css",
    "views/ask.js",
    "views/ask/answer.js",
    "views/ask/guide.js",
    "views/ask/route.js",
    "views/ask/sightings.js",
    "views/ask/tour.js",
    "views/changes.js",
    "views/crawl.js",
    "views/explore.js",
    "views/flows.js",
    "views/flows/about.js",
    "views/flows/arguments.js",
    "views/flows/log.js",
    "views/flows/outline.js",
    "views/flows/past.js",
    "views/flows/run.js",
    "views/flows/workbench.js",
    "views/graph.js",
    "views/query.js",
    "words.js",
];

const VIEWER: &[(&str, &str)] = &[("viewer.js", VIEWER_SCRIPT), ("viewer.css", VIEWER_STYLE)];

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/", get(Html(include_str!("app/index.html"))))
        .route("/assets/{*name}", get(file))
}

async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Failure> {
    let found = FILES.iter().chain(VIEWER).find(|(own, _)| *own == name);
    let (_, text) = found.ok_or_else(|| not_found(&name))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text))
}
