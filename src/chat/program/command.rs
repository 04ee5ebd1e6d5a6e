//! How the `claude` program is started: with none of its own tools, settings, hooks or memory.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::{env, io};

use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

use super::tool_server::RELAY_COMMAND;
use crate::chat::prompt::Prompt;
use crate::chat::toolbox::{MOST_ROUNDS, offers};

pub const SERVER: &str = "pwg";
pub const SOCKET: &str = "tools";

/// What the program puts before the names of the chat's tools.
pub const TOOL_PREFIX: &str = "mcp__pwg__";

const FLAGS: [&[&str]; 11] = [
    &["--print"],
    &["--verbose"],
    &["--output-format", "stream-json"],
    &["--include-partial-messages"],
    &["--tools", ""],
    &["--setting-sources", ""],
    &["--settings", r#"{"disableAllHooks":true}"#],
    &["--strict-mcp-config"],
    &["--permission-mode", "dontAsk"],
    &["--disable-slash-commands"],
    &["--no-session-persistence"],
];

const VARIABLES: [(&str, &str); 5] = [
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
];

/// An empty folder for the program to run in, which also keeps other users from the socket.
pub fn private_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("pwg-").permissions(Permissions::from_mode(0o700)).tempdir()
}

pub fn build(
    program: &Path,
    model: Option<&str>,
    instructions: &str,
    folder: &Path,
) -> io::Result<Command> {
    let (pwg, socket) = (env::current_exe()?, folder.join(SOCKET));
    let arguments = [RELAY_COMMAND.into(), socket.to_string_lossy()];
    let server = json!({"type": "stdio", "command": pwg.to_string_lossy(), "args": arguments});
    let allowed: Vec<_> = offers().iter().map(|it| format!("{TOOL_PREFIX}{}", it.name)).collect();
    let mut command = Command::new(program);
    command
        .args(FLAGS.concat())
        .args(["--mcp-config", &json!({"mcpServers": {SERVER: server}}).to_string()])
        .args(["--allowedTools", &allowed.join(",")])
        .args(["--max-turns", &MOST_ROUNDS.to_string()])
        .args(["--system-prompt", instructions])
        .args(model.into_iter().flat_map(|model| ["--model", model]));
    // pwg's own variables hold the server's token and the sites' passwords.
    for (name, _) in env::vars_os() {
        if ["PWG_", "OPENAI_"].iter().any(|own| name.to_string_lossy().starts_with(own)) {
            command.env_remove(name);
        }
    }
    command.envs(VARIABLES).current_dir(folder).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}

/// The chat as one message. The program would take a leading `/` as a command and `@name` as a file
/// to attach, so the text has neither.
pub fn input(prompt: &Prompt) -> String {
    let messages = json!(prompt.messages).to_string().replace('@', "\\u0040");
    format!("This is our chat so far, as JSON. Reply to its last message.\n{messages}\n")
}
