//! The routes of the Access view.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use serde_json::{Value, json};

use super::browsers::Browsers;
use super::gate;
use super::reply::{JsonResult, Shared};
use crate::access::{AccessTable, Crawls, Probe};
use crate::tools::settings::VisitFlags;
use crate::tools::{Context, Failure, Service, Status, probe_all};

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/sites/{host}/access/probe", post(probe))
        .route_layer(middleware::from_fn(gate::private))
        .route("/sites/{host}/access", get(table))
}

async fn table(
    State(service): Shared,
    Path(host): Path<String>,
    Extension(browsers): Extension<Browsers>,
) -> JsonResult {
    let work = move |context: &Context| render(&Crawls::of_site(&context.home, &host)?, None);
    let mut table = service.query(work).await?;
    table["may_browse"] = json!(browsers.are_allowed);
    Ok(Json(table))
}

async fn probe(
    State(service): Shared,
    Path(host): Path<String>,
    Extension(browsers): Extension<Browsers>,
) -> Result<Response, Failure> {
    browsers.stream(service, move |context| {
        let crawls = Crawls::of_site(&context.home, &host)?;
        render(&crawls, Some(probe_all(&crawls, &VisitFlags::default(), context)?))
    })
}

/// The table, with its findings, its CSV, and why each incomplete crawl stopped.
fn render(crawls: &Crawls, probes: Option<Vec<Probe>>) -> Result<Value, Failure> {
    let (table, mut csv) = (AccessTable::new(crawls, probes), Vec::new());
    table.write_csv(&mut csv).map_err(|cause| Failure::new(Status::InternalError, cause))?;
    let incomplete = crawls.all.iter().filter_map(|crawl| {
        Some(json!({"profile": crawl.profile, "stopped": crawl.report.cut()?}))
    });
    let mut rendered = json!(table);
    rendered["incomplete"] = incomplete.collect();
    rendered["findings"] = json!(table.findings());
    rendered["csv"] = json!(String::from_utf8_lossy(&csv));
    Ok(rendered)
}
