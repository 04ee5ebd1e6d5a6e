//! What the web app needs besides the tools. These routes change with the app.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::reply::{Shared, read_json, streamed};
use crate::export::SiteMap;
use crate::query::{Language, NAMED_QUERIES, NamedQuery};
use crate::tools::{Context, Failure, Service, Status, list_sites, site_history, tour};

/// Limits how many "Show me" walks run at once, since each starts a browser.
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

/// The server's version, permissions and named queries, which do not change while it runs.
async fn setting(State(service): Shared) -> Json<Value> {
    let query = |query: &NamedQuery| {
        let text = query.text(Language::Sparql);
        json!({"name": query.name, "description": query.description(), "text": text})
    };
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "groups": service.groups(),
        "writes": service.context().permit_writes().is_ok(),
        "queries": NAMED_QUERIES.iter().map(query).collect::<Value>(),
    }))
}

/// The `?profile=` of a route that names a site.
#[derive(Deserialize)]
struct InProfile {
    profile: Option<String>,
}

impl InProfile {
    /// Makes `work` run in this profile.
    fn wrap<T>(
        self,
        work: impl FnOnce(&Context) -> Result<T, Failure>,
    ) -> impl FnOnce(&Context) -> Result<T, Failure> {
        move |context| work(&context.in_profile(self.profile.as_deref())?)
    }
}

async fn sites(
    State(service): Shared,
    Query(profile): Query<InProfile>,
) -> Result<Json<Value>, Failure> {
    service.query(profile.wrap(list_sites)).await.map(Json)
}

async fn map(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
) -> Result<Json<SiteMap>, Failure> {
    let work = profile.wrap(move |context| Ok(SiteMap::read(&context.home.open(&host)?)?));
    service.query(work).await.map(Json)
}

async fn history(
    State(service): Shared,
    Path(host): Path<String>,
    Query(profile): Query<InProfile>,
) -> Result<Json<Value>, Failure> {
    service.query(profile.wrap(move |context| site_history(&host, context))).await.map(Json)
}

async fn show(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    body: Bytes,
) -> Result<Response, Failure> {
    let request = serde_json::from_value(read_json(&body)?).map_err(Failure::usage)?;
    Ok(streamed(|progress| async move {
        let _turn = TOURS.acquire().await;
        service.attend(progress, profile.wrap(|context| tour(request, context))).await
    }))
}
