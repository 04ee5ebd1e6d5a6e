//! The catalogue's tools in MCP's terms.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use rmcp::model::{
    CallToolResult, ContentBlock, JsonObject, ProgressNotificationParam, ToolAnnotations,
};
use serde_json::Value;
use tokio::sync::mpsc;

use super::Request;
use crate::compat::tools::mcp_name;
use crate::tools::{
    Effect, Failure, Progress, ProgressHandle, Service, Status, Tool, remove_nulls,
};

/// The longest time between two progress notifications. Many clients give up on a call
/// that reports nothing for a minute.
const HEARTBEAT: Duration = Duration::from_secs(5);

/// How long after its deadline a tool that waits for a job of its own may take to answer.
const GRACE: Duration = Duration::from_secs(3);

pub fn object(schema: Value) -> Arc<JsonObject> {
    match schema {
        Value::Object(schema) => Arc::new(schema),
        _ => Arc::default(),
    }
}

pub fn hints(effect: Effect) -> ToolAnnotations {
    ToolAnnotations::new()
        .read_only(matches!(effect, Effect::Reads | Effect::Looks))
        .destructive(effect == Effect::Writes)
        .open_world(effect != Effect::Reads)
}

pub fn describe(tool: &Tool) -> rmcp::model::Tool {
    let mut input = tool.input_schema();
    remove_nulls(&mut input);
    rmcp::model::Tool::new(mcp_name(tool.name), tool.description(), object(input))
        .with_raw_output_schema(object(bare(tool.output_schema())))
        .with_annotations(hints(tool.effect))
}

/// A schema without its descriptions. They are most of its size, and a client only validates with it.
fn bare(schema: Value) -> Value {
    match schema {
        Value::Object(keys) => {
            let kept =
                keys.into_iter().filter(|(key, it)| !(key == "description" && it.is_string()));
            Value::Object(kept.map(|(key, it)| (key, bare(it))).collect())
        }
        Value::Array(items) => items.into_iter().map(bare).collect(),
        other => other,
    }
}

/// Runs a tool, passing its progress on, unless the client cancels the request. A call that takes
/// longer than `max_wait` answers `running` and goes on as a job, since clients time out.
pub async fn call<F>(
    service: &Service,
    start: impl FnOnce(ProgressHandle) -> F,
    max_wait: Duration,
    request: &Request,
) -> CallToolResult
where
    F: Future<Output = Result<Value, Failure>> + Send + 'static,
{
    let (sender, mut messages) = mpsc::unbounded_channel();
    let mut progress =
        ProgressHandle::attended(move |progress: Progress| drop(sender.send(progress.message)));
    progress.deadline = Some(Instant::now() + max_wait);
    let stop = progress.stop.clone();
    let relay = async move {
        let Some(token) = request.meta.get_progress_token() else { return };
        for count in 1_u32.. {
            let heard = tokio::time::timeout(HEARTBEAT, messages.recv()).await;
            let Some(message) = heard.unwrap_or_else(|_| Some("Still working".into())) else {
                break;
            };
            let note =
                ProgressNotificationParam::new(token.clone(), count.into()).with_message(message);
            let _ = request.peer.notify_progress(note).await; // The result matters, not this.
        }
    };
    let call = start(progress).shared();
    // A job is of no use to a client that is not offered job_status.
    let limit = if service.find("job_status").is_ok() { max_wait + GRACE } else { Duration::MAX };
    let work = async move {
        let attended = async { tokio::join!(call.clone(), relay).0 };
        let ended = tokio::time::timeout(limit, attended).await;
        ended.unwrap_or_else(|_| service.move_to_background(call, stop))
    };
    let cancelled = || Err(Failure::new(Status::Stopped, "the call was cancelled"));
    match request.ct.run_until_cancelled(work).await.unwrap_or_else(cancelled) {
        Ok(result) if Failure::is_usage(&result) => CallToolResult::structured_error(result),
        Ok(result) => with_image(result),
        Err(failure) => CallToolResult::structured_error(failure.to_json()),
    }
}

/// Moves a result's picture out of its JSON, where a model would read it as text.
fn with_image(mut result: Value) -> CallToolResult {
    let picture = result.get_mut("image").and_then(|image| {
        let kind = image["mime_type"].as_str()?.to_owned();
        let Value::String(data) = image.get_mut("data")? else { return None };
        Some(ContentBlock::image(std::mem::take(data), kind))
    });
    let mut answer = CallToolResult::structured(result);
    answer.content.extend(picture);
    answer
}
