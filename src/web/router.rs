//! Which handler answers each path.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use serde_json::Value;

use super::browsers::Browsers;
use super::gate::{self, Gate};
use super::reply::{Shared, not_found};
use super::{
    access, actions, app_data, assets, chat, flows, guides, live, logins, openapi, rest, sites,
    sparql,
};
use crate::tools::{Failure, Service, Status};

/// What a server offers besides its tools.
pub struct Extras {
    pub manual: Value,
    /// What the commands of a site's manual allow.
    pub permissions: crate::utcp::Permissions,
    /// Whether "Show me" may open a browser.
    pub tours: bool,
    /// The model that answers in chats, if the operator has set one.
    pub model: Option<crate::chat::Model>,
}

pub fn router(service: Arc<Service>, extras: Extras, gate: Gate) -> Router {
    let Extras { manual, permissions, tours, model } = extras;
    let gate = Arc::new(gate);
    let manual = get(move || async move { Json(manual) });
    let described = |State(service): Shared| async move { Json(openapi::describe(&service)) };
    let sparql = get(sparql::answer).post(sparql::answer);
    let browsing =
        access::routes().merge(guides::routes()).merge(live::routes()).merge(logins::routes());
    let app = app_data::routes(tours)
        .merge(actions::routes())
        .merge(chat::routes(model))
        .merge(flows::routes())
        .merge(browsing.layer(Extension(Browsers { are_allowed: tours })));
    let data = Router::new()
        .route("/utcp", manual.clone())
        .route("/.well-known/utcp", manual)
        .route("/openapi.json", get(described))
        .route("/api/{tool}", get(rest::get).post(rest::post))
        .route("/sparql", sparql.clone())
        .route("/sparql/{host}", sparql)
        .merge(sites::routes(permissions))
        .nest("/app", app)
        .route_layer(middleware::from_fn_with_state(gate.clone(), gate::check_token));
    data.merge(assets::routes())
        .fallback(|uri: Uri| async move { not_found(uri.path()) })
        .method_not_allowed_fallback(|| async {
            Failure::new(Status::MethodNotAllowed, "this path does not take that method")
                .hint("See /openapi.json.")
        })
        .layer(middleware::from_fn_with_state(gate, gate::admit))
        .with_state(service)
}
