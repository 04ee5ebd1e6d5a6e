//! The UTCP manual, made from the catalogue.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::query::NEO4J_VARIABLES;
use crate::tools::{Failure, Group, Tool, all_tools};

/// The environment variables that a client must pass on. Naming any variable replaces the client's own short list.
const INHERITED: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "XDG_DATA_HOME",
    "PWG_HOME",
    "PWG_MODEL",
    "PINCHTAB_WEBGRAPH_HOME",
];

/// The further variables for a tool that opens a browser: its program, password and proxies.
const INHERITED_BY_BROWSER: &[&str] = &[
    "PWG_BROWSER",
    "PWG_KEEP",
    "PWG_PASSWORD",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

/// The variables that are needed to reach the keyring.
const KEYRING: &[&str] = &["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/// The manual of the tools in `groups`, or of all if none is named. Callers may name files in
/// `folders` and login configs in `logins` only, and write to sites only with `allow_writes`.
pub fn manual(
    groups: &[Group],
    folders: &[PathBuf],
    logins: &[PathBuf],
    allow_writes: bool,
) -> Result<Value, Failure> {
    let mut program = if allow_writes { "pwg call --allow-writes" } else { "pwg call" }.to_owned();
    for folder in folders {
        program += &format!(" --allow-dir={}", quoted(folder)?);
    }
    for login in logins {
        program += &format!(" --allow-login={}", quoted(login)?);
    }
    let offered = all_tools().iter().filter(|t| groups.is_empty() || t.is_in(groups));
    Ok(json!({
        "utcp_version": "1.1",
        "manual_version": env!("CARGO_PKG_VERSION"),
        "tools": offered.map(|tool| entry(tool, &program)).collect::<Vec<_>>(),
    }))
}

fn entry(tool: &Tool, program: &str) -> Value {
    let mut command = format!("{program} {}", tool.name);
    for parameter in tool.parameters() {
        // Joined by `=`, a value that starts with a dash cannot become a flag.
        command += &format!(" --{}=UTCP_ARG_{}_UTCP_END", parameter.flag, parameter.name);
    }
    let inherited = match (tool.group, tool.name) {
        (Group::Query, "cypher") => [INHERITED, &NEO4J_VARIABLES, KEYRING].concat(),
        (Group::Query, _) => INHERITED.to_vec(),
        _ => [INHERITED, INHERITED_BY_BROWSER, KEYRING].concat(),
    };
    json!({
        "name": tool.name,
        "description": tool.description(),
        "tags": ["pwg", tool.group],
        "inputs": tool.input_schema(),
        "outputs": tool.output_schema(),
        "tool_call_template": {
            "call_template_type": "cli",
            "commands": [{"command": command, "append_to_final_output": true}],
            "inherit_env_vars": inherited,
        },
    })
}

/// A folder as one shell word. The client replaces `$name` and placeholders even inside quotes.
fn quoted(folder: &std::path::Path) -> Result<String, Failure> {
    match folder.to_str().filter(|name| !name.contains('$') && !name.contains("UTCP_ARG_")) {
        Some(name) => Ok(format!("'{}'", name.replace('\'', r"'\''"))),
        None => Err(Failure::usage(format!("a manual cannot name {}", folder.display()))
            .hint("Allow only a path that is Unicode and holds neither $ nor UTCP_ARG_.")),
    }
}
