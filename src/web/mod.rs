//! The tool catalogue over HTTP, and the web app that is built on it. `docs/web.md` describes them.

mod app_data;
mod assets;
mod flows;
mod gate;
mod openapi;
mod reply;
mod rest;
mod server;
mod sparql;

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde_json::Value;

use self::gate::Gate;
pub use self::server::{Listening, Server};
use crate::tools::{Failure, Service, Status};

/// What every handler is given.
type Shared = State<Arc<Service>>;

/// What a server offers besides its tools.
pub struct Extras {
    pub manual: Value,
    /// Whether "Show me" may open a browser.
    pub tours: bool,
}

fn router(service: Arc<Service>, Extras { manual, tours }: Extras, gate: Gate) -> Router {
    let gate = Arc::new(gate);
    let manual = get(move || async move { Json(manual) });
    let described = |State(service): Shared| async move { Json(openapi::describe(&service)) };
    let sparql = get(sparql::answer).post(sparql::answer);
    let data = Router::new()
        .route("/utcp", manual.clone())
        .route("/.well-known/utcp", manual)
        .route("/openapi.json", get(described))
        .route("/api/{tool}", get(rest::get).post(rest::post))
        .route("/sparql", sparql.clone())
        .route("/sparql/{host}", sparql)
        .nest("/app", app_data::routes(tours).merge(flows::routes()))
        .route_layer(middleware::from_fn_with_state(gate.clone(), gate::require_token));
    data.merge(assets::routes())
        .fallback(|uri: Uri| async move { not_found(uri.path()) })
        .method_not_allowed_fallback(|| async {
            Failure::new(Status::MethodNotAllowed, "this path does not take that method")
                .hint("See /openapi.json.")
        })
        .layer(middleware::from_fn_with_state(gate, gate::admit))
        .with_state(service)
}

fn not_found(path: &str) -> Failure {
    Failure::new(Status::NotFound, format!("there is nothing at {path}"))
        .hint("The web app is at /, and /openapi.json lists the tools' routes.")
}
