//! The `claude` program as a model. It runs once for each reply, and calls the chat's tools over MCP.

mod command;
mod output;
mod tool_server;

use std::path::Path;

use futures_util::StreamExt;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixListener;
use tokio::sync::mpsc;
use tokio_util::codec::{FramedRead, LinesCodec};

use self::output::Output;
pub use self::tool_server::{RELAY_COMMAND, relay};
use super::prompt::Prompt;
use super::reply::unfinished;
use super::toolbox::Toolbox;
use crate::tools::Failure;

const LINE_BYTES: usize = 16 << 20;
const ERROR_BYTES: u64 = 64 << 10;

/// Ends a program and all that it started, when it is dropped.
struct ProcessGroup(Option<Pid>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The only failure is that the group has ended already.
        let _ = self.0.map(|group| kill_process_group(group, Signal::KILL));
    }
}

pub async fn converse(
    program: &Path,
    model: Option<&str>,
    prompt: &Prompt,
    tools: &Toolbox,
) -> Result<(), Failure> {
    let not_started = |cause| unfinished(format!("cannot start the claude program: {cause}"));
    let folder = command::private_folder().map_err(not_started)?;
    let listener = UnixListener::bind(folder.path().join(command::SOCKET)).map_err(not_started)?;
    let command = command::build(program, model, &prompt.instructions, folder.path());
    let mut child = command.and_then(|mut command| command.spawn()).map_err(not_started)?;
    let group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
    let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(unfinished("the claude program has no input or output"));
    };

    // These tasks end when their pipes close. A program that does not read explains that itself.
    let input = command::input(prompt);
    tokio::spawn(async move { stdin.write_all(input.as_bytes()).await });
    let complaint = tokio::spawn(async move {
        let mut bytes = Vec::new();
        let _ = (&mut stderr).take(ERROR_BYTES).read_to_end(&mut bytes).await;
        let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let (waiting, mut calls) = mpsc::unbounded_channel();
    let read = async {
        let mut lines = FramedRead::new(stdout, LinesCodec::new_with_max_length(LINE_BYTES));
        let mut output = Output::new(&tools.reply);
        loop {
            // A tool call is released only while no line is left to read.
            let line = tokio::select! {
                biased;
                line = lines.next() => line,
                Some(_released) = calls.recv() => continue,
            };
            let Some(Ok(line)) = line else { return Ok::<_, Failure>(false) };
            if output.take(&line)? {
                return Ok(true);
            }
        }
    };
    let is_whole = tokio::select! {
        is_whole = read => is_whole?,
        error = tool_server::serve(listener, tools, waiting) => return Err(not_started(error)),
    };
    if is_whole {
        return Ok(());
    }
    drop(group);
    let said = output::quote(&complaint.await.unwrap_or_default());
    Err(unfinished(format!("the claude program broke off before the end of the reply{said}")))
}
