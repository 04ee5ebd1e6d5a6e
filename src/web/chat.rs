//! The web app's routes for a site's chats. Those that a model had a part in need the token.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};

use super::gate::Caller;
use super::reply::{InProfile, JsonResult, Shared, read_json, read_json_as, streamed};
use crate::chat::{self, Chats, Message, Model};
use crate::tools::{Failure, Service};

/// Who calls, and in which profile.
type Visitor = (Extension<Caller>, Query<InProfile>);

type Offered = Extension<Option<Arc<Model>>>;

pub fn routes(model: Option<Model>) -> Router<Arc<Service>> {
    Router::new()
        .route("/sites/{host}/chats", get(list).post(create))
        .route("/sites/{host}/chats/{id}", get(load).delete(delete))
        .route("/sites/{host}/chats/{id}/name", post(rename))
        .route("/sites/{host}/chats/{id}/messages", post(send))
        .layer(Extension(model.map(Arc::new)))
}

async fn in_chats(
    service: &Service,
    (Extension(caller), Query(profile)): Visitor,
    host: String,
    work: impl FnOnce(Chats) -> Result<Value, Failure> + Send + 'static,
) -> JsonResult {
    let work =
        profile.wrap(move |context| work(Chats::of(&context.home, &host, caller.has_token)?));
    service.query(work).await.map(Json)
}

/// The chats, and the model that the server offers.
async fn list(
    State(service): Shared,
    visitor: Visitor,
    Extension(model): Offered,
    Path(host): Path<String>,
) -> JsonResult {
    let mut listed = in_chats(&service, visitor, host, |chats| chats.list()).await?;
    let model = model.map(|model| json!({"name": model.name(), "disclosure": model.disclosure()}));
    listed.0["model"] = model.into();
    Ok(listed)
}

async fn create(State(service): Shared, visitor: Visitor, Path(host): Path<String>) -> JsonResult {
    in_chats(&service, visitor, host, |chats| Ok(json!({"id": chats.create()?}))).await
}

async fn load(
    State(service): Shared,
    visitor: Visitor,
    Path((host, id)): Path<(String, String)>,
) -> JsonResult {
    in_chats(&service, visitor, host, move |chats| chats.show(&id)).await
}

async fn delete(
    State(service): Shared,
    visitor: Visitor,
    Path((host, id)): Path<(String, String)>,
) -> JsonResult {
    in_chats(&service, visitor, host, move |chats| chats.delete(&id).map(|()| json!({}))).await
}

async fn rename(
    State(service): Shared,
    visitor: Visitor,
    Path((host, id)): Path<(String, String)>,
    body: Bytes,
) -> JsonResult {
    let name = read_json(&body)?["name"].as_str().unwrap_or_default().to_owned();
    let work = move |chats: Chats| chats.rename(&id, &name).map(|()| json!({}));
    in_chats(&service, visitor, host, work).await
}

async fn send(
    State(service): Shared,
    (Extension(caller), Query(profile)): Visitor,
    Extension(model): Offered,
    Path((host, id)): Path<(String, String)>,
    body: Bytes,
) -> Result<Response, Failure> {
    let message: Message = read_json_as(&body)?;
    let work = profile.wrap(move |context| {
        let chats = Chats::of(&context.home, &host, caller.has_token)?;
        chat::send(&chats, &id, &message, model.as_deref(), context)
    });
    Ok(streamed(|progress| async move { service.attend(progress, work).await }))
}
