//! The official MCP clients, and a running `pwg serve`.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::support::{Running, Sandbox, python, repo};

pub struct Mcp(Running);

impl Mcp {
    /// A client of the newest protocol that both sides know.
    pub fn new(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::in_mode(sandbox, "auto", flags)
    }

    pub fn in_mode(sandbox: &Sandbox, mode: &str, flags: &[&str]) -> Self {
        let mut command = sandbox.program(python("clients"));
        command.arg(repo("tests/clients/mcp_client.py")).arg(mode).args(flags);
        Self(Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()))
    }

    /// The TypeScript client, which only lists and calls tools.
    pub fn typescript(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let sdk = repo("node_modules/@modelcontextprotocol/sdk");
        assert!(sdk.exists(), "the MCP SDK is missing: run `scripts/setup.sh clients`");
        let mut command = sandbox.program("node");
        command.arg(repo("tests/clients/mcp_client.mjs")).args(flags);
        Self(Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()))
    }

    /// Calls a method of the client.
    pub fn ask(&mut self, method: &str, arguments: Value) -> Value {
        writeln!(self.0.0.stdin.as_mut().unwrap(), "{}", json!([method, arguments])).unwrap();
        serde_json::from_str(&self.0.read_line()).unwrap()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.ask("list_tools", json!({}))["tools"].as_array().unwrap().clone()
    }

    /// The whole answer to a call, with its `progress`.
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.ask("call_tool", json!({"name": name, "arguments": arguments}))
    }

    pub fn read(&mut self, uri: &str) -> Value {
        let read = self.ask("read_resource", json!({"uri": uri}));
        read["contents"][0]["text"].as_str().map_or(read.clone(), |text| text.parse().unwrap())
    }
}

pub struct Served {
    _process: Running,
    /// As it was printed.
    pub url: String,
    /// The host and port.
    pub authority: String,
}

impl Served {
    pub fn new(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command(&["serve", "--port", "0"]);
        let mut process = Running(command.args(flags).stdout(Stdio::piped()).spawn().unwrap());
        let url = process.read_line().split_whitespace().last().unwrap().to_owned();
        let authority = url.split('/').nth(2).unwrap().to_owned();
        Self { _process: process, url, authority }
    }

    pub fn at(&self, path: &str) -> String {
        format!("http://{}{path}", self.authority)
    }

    /// Sends a request such as `GET /utcp`.
    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> Response<ureq::Body> {
        let (method, path) = line.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(self.at(path));
        let request = headers.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.build().new_agent();
        match method {
            "GET" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body).unwrap()),
        }
        .unwrap()
    }

    /// The status code and the JSON of the answer.
    pub fn json(&self, line: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value) {
        let mut response = self.send(line, headers, body);
        let text = response.body_mut().read_to_string().unwrap();
        (response.status().as_u16(), text.parse().unwrap_or_else(|_| panic!("{line}: {text}")))
    }

    pub fn call(&self, tool: &str, arguments: &Value) -> Value {
        self.json(&format!("POST /api/{tool}"), &[], &arguments.to_string()).1
    }
}
