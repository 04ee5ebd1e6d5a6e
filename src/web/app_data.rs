//! What the web app needs besides the tools. These routes change with the app.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::gate::Caller;
use super::reply::{InProfile, JsonResult, Shared, read_json_as, streamed};
use crate::export::SiteMap;
use crate::model::TaughtPhrase;
use crate::query::{Answer, HowToParams, Language, NAMED_QUERIES, NamedQuery, howto};
use crate::tools::catalogue::teach::{checked, teach};
use crate::tools::{Context, Failure, Service, Status, list_sites, site_history, tour};
use crate::tools::{Group, LatestCrawl, latest_crawls};

/// Limits how many "Show me" walks, builds of guides and probes run at once, since each starts a browser.
pub(super) static TOURS: Semaphore = Semaphore::const_new(2);

pub fn routes(tours: bool) -> Router<Arc<Service>> {
    Router::new()
        .route("/setting", get(setting))
        .route("/sites", get(sites))
        .route("/sites/{host}/map", get(map))
        .route("/sites/{host}/history", get(history))
        .route("/crawls", get(crawls))
        .route("/teach", post(remember))
        .route("/show", if tours { post(show) } else { post(refuse_show) })
}

async fn refuse_show() -> Failure {
    Failure::new(Status::Forbidden, "Show me is turned off")
        .hint("The server has `--disable-show`.")
}

/// The server's version, permissions and named queries, which do not change while it runs.
async fn setting(State(service): Shared, Extension(caller): Extension<Caller>) -> Json<Value> {
    let query = |query: &NamedQuery| {
        let text = query.text(Language::Sparql);
        json!({"name": query.name, "description": query.description(), "text": text})
    };
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "groups": service.groups(),
        "writes": service.context().permit_writes().is_ok(),
        "has_token": caller.has_token,
        "queries": NAMED_QUERIES.iter().map(query).collect::<Value>(),
    }))
}

/// The sites of a profile, and the names of all profiles that have a site.
async fn sites(State(service): Shared, Query(profile): Query<InProfile>) -> JsonResult {
    let work = profile.wrap(|context| {
        let (mut listed, all) = (list_sites(context)?, context.home.all_sites()?);
        listed["profiles"] =
            json!(BTreeSet::from_iter(all.iter().map(|it| it.profile.to_string())));
        Ok(listed)
    });
    service.query(work).await.map(Json)
}

async fn crawls(State(service): Shared) -> Result<Json<Vec<LatestCrawl>>, Failure> {
    service.require(Group::Crawl)?;
    service.query(latest_crawls).await.map(Json)
}

/// A pick in the Ask view. With no action, the site cannot do what the phrase says.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pick {
    host: String,
    phrase: String,
    action: Option<String>,
    control: Option<String>,
}

/// Teaches a phrase. This needs no group of tools, so it takes only what the Ask view offers: one of
/// the phrase's own answers or choices, or no answer where none is sure.
async fn remember(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    body: Bytes,
) -> JsonResult {
    let Pick { host, phrase, action, control } = read_json_as(&body)?;
    let work = move |Context { home, .. }: &Context| {
        let asked = HowToParams { goal: Some(phrase.clone()), all: true, ..HowToParams::default() };
        let found = howto(&home.open(&host)?, &asked)?;
        let mut offered = found.results.iter().chain(found.low_confidence.iter().flatten());
        let is_picked =
            |it: &&Answer| it.action_id == action && control.as_ref() == Some(&it.trigger_label);
        let lesson = match action {
            Some(_) => offered.find(is_picked).map(|answer| answer.lesson(phrase)),
            None => found.results.is_empty().then(|| TaughtPhrase {
                phrase,
                no_answer: true,
                ..TaughtPhrase::default()
            }),
        };
        let lesson = lesson.ok_or_else(|| {
            Failure::usage("that is not offered for this goal")
                .hint("Ask again, or use `pwg teach`.")
        })?;
        let lesson = checked(lesson).map_err(Failure::usage)?;
        Ok(json!({"phrases": teach(home, &home.find(&host)?, vec![lesson])?}))
    };
    service.query(profile.wrap(work)).await.map(Json)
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
) -> JsonResult {
    service.query(profile.wrap(move |context| site_history(&host, context))).await.map(Json)
}

async fn show(
    State(service): Shared,
    Query(profile): Query<InProfile>,
    body: Bytes,
) -> Result<Response, Failure> {
    let request = read_json_as(&body)?;
    Ok(streamed(|progress| async move {
        let _turn = TOURS.acquire().await;
        service.attend(progress, profile.wrap(|context| tour(request, context))).await
    }))
}
