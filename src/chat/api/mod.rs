//! Models behind an HTTP API: the rounds of a reply, in either wire format.

mod anthropic;
mod endpoint;
mod events;
mod format;
mod openai;

use serde_json::Value;

pub use self::anthropic::Anthropic;
pub use self::endpoint::Endpoint;
pub use self::format::check_stop_reason;
use self::format::{Format, Round};
pub use self::openai::OpenAi;
use super::prompt::Prompt;
use super::reply::{Reply, unfinished};
use super::toolbox::{MOST_ROUNDS, Toolbox, offers, out_of_rounds};
use crate::tools::Failure;

/// Asks the model, runs the tools that it calls, and asks again, until it calls none.
pub async fn converse<F: Format>(
    endpoint: &Endpoint,
    prompt: &Prompt,
    tools: &Toolbox,
) -> Result<(), Failure> {
    let (mut messages, offers) = (prompt.messages.clone(), offers());
    for _ in 0..MOST_ROUNDS {
        let body = F::body(&endpoint.model, &prompt.instructions, &offers, &messages);
        let Round { message, calls, stop_reason } =
            round::<F>(endpoint, &body, &tools.reply).await?;
        check_stop_reason(&stop_reason)?;
        if calls.is_empty() {
            return Ok(());
        }
        let mut results = Vec::new();
        for call in calls {
            results.push((call.id, tools.call(&call.name, &call.arguments).await));
        }
        messages.push(message);
        messages.extend(F::results(results));
    }
    Err(out_of_rounds())
}

/// Streams one message into the reply.
async fn round<F: Format>(
    endpoint: &Endpoint,
    body: &Value,
    reply: &Reply,
) -> Result<Round, Failure> {
    let (mut events, mut message) = (endpoint.post::<F>(body, reply).await?, F::default());
    while let Some(data) = events.next().await?.filter(|data| data != "[DONE]") {
        let event: Value = serde_json::from_str(&data)
            .map_err(|_| unfinished("the model's server sent an event that is not JSON"))?;
        if !event["error"].is_null() {
            let said = endpoint.quote(&event).unwrap_or_default();
            return Err(unfinished(format!("the model's server reported an error{said}")));
        }
        reply.write(message.take(&event).unwrap_or_default())?;
        if let Some(round) = message.finished() {
            return Ok(round);
        }
    }
    Err(unfinished("the model's server broke off before the end of the reply"))
}
