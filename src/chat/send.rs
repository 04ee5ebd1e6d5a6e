//! Adding a question and its reply to a chat.

use std::pin::pin;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::{interval, timeout};

use super::backend::Model;
use super::conversation::{Chat, Ending, Part, Turn};
use super::from_graph;
use super::library::{Chats, NAME_CHARS, now, one_line};
use super::prompt::Prompt;
use super::reply::{Reply, unfinished};
use super::toolbox::Toolbox;
use crate::model::{count, cut_to};
use crate::tools::{Context, Failure};

const QUESTION_CHARS: usize = 4000;
const FLOW_BYTES: usize = 100_000;
const MOST_TURNS: usize = 200;
const REPLY_TIME: Duration = Duration::from_secs(600);

/// How often the caller is given what has been written.
const REPORT_PERIOD: Duration = Duration::from_millis(60);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    text: String,
    /// The text in the flow editor, if the reply is to draft into it.
    flow: Option<String>,
    /// With a flow and no model, the id of the action that the user chose as its next step.
    action: Option<String>,
    /// The model's disclosure, as the user was shown it. Without it, no model is asked.
    disclosure: Option<String>,
}

impl Message {
    fn check(&self) -> Result<(), Failure> {
        if !(1..=QUESTION_CHARS).contains(&self.text.trim().chars().count()) {
            let message = format!("a message must have 1 to {QUESTION_CHARS} characters");
            return Err(Failure::usage(message));
        }
        if self.flow.as_ref().is_some_and(|flow| flow.len() > FLOW_BYTES) {
            let message = format!("a flow of over {} kB cannot be drafted", FLOW_BYTES / 1000);
            return Err(Failure::usage(message));
        }
        Ok(())
    }

    /// The model to ask. A page that outlived its server must not send to one that it never named.
    fn model<'a>(&self, offered: Option<&'a Model>) -> Result<Option<&'a Model>, Failure> {
        let Some(shown) = &self.disclosure else { return Ok(None) };
        offered.filter(|model| model.disclosure() == *shown).map(Some).ok_or_else(|| {
            Failure::usage("the server's model has changed, so nothing was sent")
                .hint("Reload the page.")
        })
    }
}

/// Stores a question, reports its reply as it grows, and gives the turn as it was stored. A reply
/// that fails or is stopped is stored too, and says so.
pub fn send(
    chats: &Chats,
    id: &str,
    message: &Message,
    model: Option<&Model>,
    context: &Context,
) -> Result<Value, Failure> {
    message.check()?;
    chats.admit(message.disclosure.is_some())?;
    let (model, redactor) = (message.model(model)?, context.home.redactor()?);
    let question = redactor.text(message.text.trim());
    let flow = message.flow.as_deref().map(|flow| redactor.text(flow));
    let mut turn = Turn {
        question: question.clone(),
        model: model.map(|model| model.name().to_owned()),
        snapshot: chats.snapshot()?,
        is_flow_masked: flow != message.flow,
        parts: Vec::new(),
        ending: Ending::Running,
        failure: None,
    };
    let _claim = chats.claim(id)?;
    let mut earlier = chats.update(id, |chat| begin(chat, turn.clone()))?.turns;
    earlier.pop();

    let tools = Toolbox::new(context, chats.host());
    let (reply, action) = (&tools.reply, message.action.as_deref());
    let work = async {
        match (model, flow.as_deref()) {
            (None, None) => from_graph::answer(&question, &tools).await,
            (None, Some(flow)) => from_graph::add_step(&question, action, flow, &tools).await,
            (Some(model), flow) => {
                let prompt = Prompt::new(chats.host(), &earlier, &question, flow);
                ask(model, &prompt, &tools).await
            }
        }
    };
    let progress = &context.progress;
    progress.notice("Working…");
    let ended = progress.block_on(progress.stop.run_until_cancelled(reporting(work, reply)))?;
    turn.parts = reply.parts();
    (turn.ending, turn.failure) = match ended {
        None => (Ending::Stopped, None),
        Some(Ok(())) => (Ending::Complete, None),
        Some(Err(failure)) if reply.has_content() => (Ending::Cut, Some(failure.to_json())),
        Some(Err(failure)) => (Ending::Failed, Some(failure.to_json())),
    };
    let shown = turn.shown();
    chats.update(id, |chat| {
        chat.turns.truncate(earlier.len());
        chat.turns.push(turn);
        Ok(())
    })?;
    Ok(shown)
}

fn begin(chat: &mut Chat, turn: Turn) -> Result<(), Failure> {
    if chat.turns.len() >= MOST_TURNS {
        return Err(Failure::usage(format!("this chat has {MOST_TURNS} questions, and is full"))
            .hint("Start a new chat."));
    }
    chat.mark_abandoned();
    let summary = &mut chat.summary;
    summary.name.get_or_insert_with(|| cut_to(&one_line(&turn.question), NAME_CHARS - 1));
    summary.updated = now();
    summary.is_private |= turn.model.is_some();
    chat.turns.push(turn);
    Ok(())
}

async fn ask(model: &Model, prompt: &Prompt, tools: &Toolbox) -> Result<(), Failure> {
    let ended = model.answer(prompt, tools).await;
    let is_empty = !tools.reply.has_content();
    if prompt.left_out > 0 && !is_empty {
        let left_out = count(prompt.left_out, "question");
        let text = format!("This chat is long, so the model was not given its first {left_out}.");
        tools.reply.add(Part::Note { text });
    }
    if ended.is_ok() && is_empty { Err(unfinished("the model's reply was empty")) } else { ended }
}

/// Runs the work for a limited time, and reports the reply as it grows.
async fn reporting(
    work: impl Future<Output = Result<(), Failure>>,
    reply: &Reply,
) -> Result<(), Failure> {
    let (mut work, mut ticks) = (pin!(timeout(REPLY_TIME, work)), interval(REPORT_PERIOD));
    let late = |_| unfinished(format!("the reply took over {} s", REPLY_TIME.as_secs()));
    loop {
        tokio::select! {
            ended = &mut work => return ended.map_err(late)?,
            _ = ticks.tick() => reply.report(),
        }
    }
}
