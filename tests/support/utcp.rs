//! The reference UTCP client, in the virtual environment that `make test` sets up.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Running, Sandbox, python, repo};

/// A client with one manual, called `pwg`. It checks every result against the tool's schema.
pub struct UtcpClient {
    process: Running,
    /// The tools that it registered.
    pub tools: Vec<String>,
}

impl UtcpClient {
    /// A client that gets the manual by running a command.
    pub fn by_command(sandbox: &Sandbox, command: &str) -> Self {
        let template = json!({
            "call_template_type": "cli",
            "commands": [{"command": command}],
            "inherit_env_vars": ["PATH", "HOME", "PWG_HOME", "HF_HUB_OFFLINE"],
        });
        Self::new(sandbox, template)
    }

    /// A client that gets the manual by any call template.
    pub fn new(sandbox: &Sandbox, mut template: Value) -> Self {
        template["name"] = json!("pwg");
        let mut command = sandbox.program(python("utcp"));
        command.arg(repo("tests/utcp/client.py")).arg(template.to_string());
        let mut process =
            Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let tools = serde_json::from_str(&process.read_line()).unwrap();
        Self { process, tools }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let name = format!("pwg.{tool}");
        assert!(self.tools.contains(&name), "{name} is not among {:?}", self.tools);
        let call = json!([name, arguments]);
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{call}").unwrap();
        serde_json::from_str(&self.process.read_line()).unwrap()
    }
}
