//! The routes of each crawled site's own tools, with their OpenAPI description and UTCP manual.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::reply::{JsonResult, Shared, read_json};
use super::{openapi, rest};
use crate::model::ActionType;
use crate::tools::site::{self, Selection, SiteTools};
use crate::tools::{Context, Failure, Group, Service};
use crate::utcp::{self, Permissions};

pub fn routes(permissions: Permissions) -> Router<Arc<Service>> {
    let manual = move |service, host, query| manual(service, host, query, permissions.clone());
    Router::new()
        .route("/sites", get(index))
        .route("/sites/{host}/openapi.json", get(described))
        .route("/sites/{host}/utcp", get(manual))
        .route("/sites/{host}/api/{tool}", post(call))
}

/// The query of a URL: `profile`, `area` and `kind`.
#[derive(Default)]
struct Scope {
    profile: Option<String>,
    selection: Selection,
}

impl Scope {
    /// Also checks that the operator lets callers use a browser.
    fn read(RawQuery(query): RawQuery, service: &Service) -> Result<Self, Failure> {
        service.require(Group::Act)?;
        let mut scope = Self::default();
        for (name, text) in url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            match &*name {
                "profile" => scope.profile = Some(text.into_owned()),
                "area" => scope.selection.areas.extend(text.split(',').map(str::to_owned)),
                "kind" => {
                    for kind in text.split(',') {
                        let unknown = |_| Failure::usage(format!("no kind is called “{kind}”"));
                        scope
                            .selection
                            .kinds
                            .push(ActionType::from_str(kind, true).map_err(unknown)?);
                    }
                }
                _ => {
                    return Err(Failure::usage(format!(
                        "the URL takes no parameter called {name}"
                    ))
                    .hint("It takes profile, area and kind. A tool's arguments go in the body."));
                }
            }
        }
        Ok(scope)
    }

    fn context(&self, context: &Context) -> Result<Context, Failure> {
        context.in_profile(self.profile.as_deref())
    }

    /// Gives a site's tools to `describe`.
    async fn with_tools<T: Send + 'static>(
        self,
        service: &Service,
        host: String,
        describe: impl FnOnce(&SiteTools) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        service
            .query(move |context| {
                describe(&site::list(&host, &self.selection, &self.context(context)?)?)
            })
            .await
    }
}

async fn index(State(service): Shared, query: RawQuery) -> JsonResult {
    let scope = Scope::read(query, &service)?;
    let suffix = scope.profile.as_ref().map(|name| format!("?profile={name}")).unwrap_or_default();
    let sites = service.query(move |context| Ok(scope.context(context)?.home.sites()?)).await?;
    let entries = sites.iter().map(|site| {
        let at = |file| format!("{}/{file}{suffix}", openapi::site_path(site));
        json!({"host": site, "openapi": at("openapi.json"), "utcp": at("utcp")})
    });
    Ok(Json(json!({"sites": entries.collect::<Value>()})))
}

async fn described(
    State(service): Shared,
    Path(host): Path<String>,
    query: RawQuery,
) -> JsonResult {
    let scope = Scope::read(query, &service)?;
    scope.with_tools(&service, host, openapi::describe_site).await.map(Json)
}

async fn manual(
    State(service): Shared,
    Path(host): Path<String>,
    query: RawQuery,
    permissions: Permissions,
) -> Result<Response, Failure> {
    let scope = Scope::read(query, &service)?;
    let describe = move |tools: &SiteTools| utcp::site_manual(tools, &permissions);
    let manual = scope.with_tools(&service, host, describe).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], utcp::to_lines(&manual)).into_response())
}

async fn call(
    State(service): Shared,
    Path((host, name)): Path<(String, String)>,
    query: RawQuery,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    let (scope, arguments) = (Scope::read(query, &service)?, read_json(&body)?);
    let work = move |context: &Context| {
        let context = scope.context(context)?;
        site::find(&host, &name, &scope.selection, &context)?.call(arguments, &context)
    };
    rest::answer(&headers, |progress| async move { service.attend(progress, work).await }).await
}
