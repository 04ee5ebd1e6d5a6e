//! The reference UTCP client, in the virtual environment that `make test` sets up.

use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Running, Sandbox, repo};

/// A client with one manual, called `pwg`. It checks every result against the tool's schema.
pub struct UtcpClient {
    process: Running,
    /// The tools that it registered.
    pub tools: Vec<String>,
}

impl UtcpClient {
    /// A client that gets the manual by running a command.
    pub fn by_command(sandbox: &Sandbox, command: &str) -> Self {
        let template = json!({"call_template_type": "cli", "commands": [{"command": command}]});
        Self::new(sandbox, template)
    }

    /// A client that gets the manual by any call template.
    pub fn new(sandbox: &Sandbox, mut template: Value) -> Self {
        template["name"] = json!("pwg");
        let mut command = sandbox.program(python());
        command.arg(repo("tests/utcp/client.py")).arg(template.to_string());
        let mut process =
            Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let tools = serde_json::from_str(&process.read_line()).unwrap();
        Self { process, tools }
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let call = json!([format!("pwg.{tool}"), arguments]);
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{call}").unwrap();
        serde_json::from_str(&self.process.read_line()).unwrap()
    }
}

fn python() -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    let cache = cache.map_or_else(|| dirs::home_dir().unwrap().join(".cache"), PathBuf::from);
    let python = cache.join("pwg-build/utcp/bin/python");
    assert!(python.exists(), "the reference client is missing: run `scripts/setup.sh utcp`");
    python
}
