//! What the web app needs besides the tools. These routes change with the app.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::reply::{Shared, read_json, streamed};
use crate::export::SiteMap;
use crate::query::{Language, NAMED_QUERIES, NamedQuery};
use crate::tools::{Failure, Service, Status, list_sites, site_history, tour};

/// Each walk has a browser of its own. Others wait.
static TOURS: Semaphore = Semaphore::const_new(2);

pub fn routes(tours: bool) -> Router<Arc<Service>> {
    let refuse = || async {
        Failure::new(Status::Forbidden, "Show me is turned off")
            .hint("The server has `--disable-show`.")
    };
    Router::new()
        .route("/setting", get(setting))
        .route("/sites", get(sites))
        .route("/sites/{host}/map", get(map))
        .route("/sites/{host}/history", get(history))
        .route("/show", if tours { post(show) } else { post(refuse) })
}

/// What does not change while the server runs.
async fn setting(State(service): Shared) -> Json<Value> {
    let query = |query: &NamedQuery| {
        let text = query.text(Language::Sparql);
        json!({"name": query.name, "description": query.description(), "text": text})
    };
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "groups": service.groups(),
        "writes": service.context().permit_writes().is_ok(),
        "queries": Vec::from_iter(NAMED_QUERIES.iter().map(query)),
    }))
}

async fn sites(State(service): Shared) -> Result<Json<Value>, Failure> {
    service.query(list_sites).await.map(Json)
}

async fn map(State(service): Shared, Path(host): Path<String>) -> Result<Json<SiteMap>, Failure> {
    service.query(move |context| Ok(SiteMap::read(&context.home.open(&host)?)?)).await.map(Json)
}

async fn history(State(service): Shared, Path(host): Path<String>) -> Result<Json<Value>, Failure> {
    service.query(move |context| site_history(&host, context)).await.map(Json)
}

async fn show(State(service): Shared, body: Bytes) -> Result<Response, Failure> {
    let wish = serde_json::from_value(read_json(&body)?).map_err(Failure::usage)?;
    Ok(streamed(|watch| async move {
        let _turn = TOURS.acquire().await;
        service.attend(watch, |context| tour(wish, context)).await
    }))
}
