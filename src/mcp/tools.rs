//! The catalogue's tools in MCP's terms.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolResult, ContentBlock, JsonObject, ProgressNotificationParam, ToolAnnotations,
};
use serde_json::Value;
use tokio::sync::mpsc;

use super::Request;
use crate::tools::{Effect, Failure, Progress, Service, Tool, Watch};

/// The longest silence. Many clients give up on a call that reports nothing for a minute.
const HEARTBEAT: Duration = Duration::from_secs(5);

pub fn describe(tool: &Tool) -> rmcp::model::Tool {
    let object = |schema| match schema {
        Value::Object(schema) => Arc::new(schema),
        _ => Arc::<JsonObject>::default(),
    };
    let hints = ToolAnnotations::new()
        .read_only(matches!(tool.effect, Effect::Reads | Effect::Looks))
        .destructive(tool.effect == Effect::Writes)
        .open_world(tool.effect != Effect::Reads);
    rmcp::model::Tool::new(tool.mcp_name, tool.description(), object(tool.input_schema()))
        .with_raw_output_schema(object(bare(tool.output_schema())))
        .with_annotations(hints)
}

/// A schema without its descriptions. A client only checks results with it, and they are most of it.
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

/// Runs a tool to its end, passing its progress on, unless the client cancels the request.
pub async fn call(
    service: &Service,
    tool: &'static Tool,
    arguments: Value,
    request: &Request,
) -> CallToolResult {
    let (sender, mut messages) = mpsc::unbounded_channel();
    let watch = Watch::attended(move |progress: Progress| drop(sender.send(progress.message)));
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
    let work = async { tokio::join!(service.call(tool, arguments, watch), relay).0 };
    let cancelled = || Err(Failure::new("stopped", "the call was cancelled"));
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
