//! The UTCP manual, made from the catalogue or from a site's tools.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::query::NEO4J_VARIABLES;
use crate::tools::site::{SiteTool, SiteTools};
use crate::tools::{Failure, Group, Parameter, Tool, all_tools};

/// The environment variables that a client must pass on. Naming any variable replaces the client's own short list.
const INHERITED: &[&str] =
    &["PATH", "HOME", "TMPDIR", "XDG_DATA_HOME", "PWG_HOME", "PWG_MODEL", "PINCHTAB_WEBGRAPH_HOME"];

/// The further variables for a tool that opens a browser: its locale, program, secrets, certificates and proxies.
const INHERITED_BY_BROWSER: &[&str] = &[
    "USER",
    "LANG",
    "LC_ALL",
    "TZ",
    "PWG_BROWSER",
    "PWG_KEEP",
    "PWG_PASSWORD",
    "PWG_HTTP_PASSWORD",
    "PWG_TOTP_SEED",
    "PWG_INSECURE",
    "SSL_CERT_FILE",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

/// The variables that say where a first crawl fetches the model, and whether it does.
const HUB: &[&str] = &["HF_ENDPOINT", "HF_HUB_OFFLINE"];

/// The variables that are needed to reach the keyring.
const KEYRING: &[&str] = &["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/// What the operator allows, which each command of a manual repeats as flags.
#[derive(Clone)]
pub struct Permissions {
    /// The folders in which callers may name files.
    pub folders: Vec<PathBuf>,
    /// The login configs that callers may name.
    pub logins: Vec<PathBuf>,
    pub allow_writes: bool,
}

impl Permissions {
    fn flags(&self) -> Result<String, Failure> {
        let mut flags = if self.allow_writes { " --allow-writes" } else { "" }.to_owned();
        for folder in &self.folders {
            flags += &format!(" --allow-dir={}", quoted(folder)?);
        }
        for login in &self.logins {
            flags += &format!(" --allow-login={}", quoted(login)?);
        }
        Ok(flags)
    }
}

/// The manual of the catalogue's tools that `is_offered` accepts.
pub fn manual(
    is_offered: impl Fn(&Tool) -> bool,
    permissions: &Permissions,
) -> Result<Value, Failure> {
    let program = format!("pwg call{}", permissions.flags()?);
    let offered = all_tools().iter().filter(|tool| is_offered(tool));
    Ok(document(offered.map(|tool| entry(tool, &program)).collect()))
}

/// The manual of a site's own tools. Its commands hold no text from the site's pages: only the
/// host, and the names of tools and arguments. It has no output schemas, which would all be the same.
pub fn site_manual(site: &SiteTools, permissions: &Permissions) -> Result<Value, Failure> {
    let host = quoted(site.site.as_str().as_ref())?;
    let mut program = format!("pwg call-site{} --site={host}", permissions.flags()?);
    if !site.profile.is_default() {
        program += &format!(" --profile={}", site.profile);
    }
    Ok(document(site.tools.iter().map(|tool| site_entry(tool, &program)).collect()))
}

fn document(tools: Vec<Value>) -> Value {
    json!({"utcp_version": "1.1", "manual_version": env!("CARGO_PKG_VERSION"), "tools": tools})
}

/// A manual as JSON with one tool to a line. Each `$` is written as an escape, because a client
/// that is given the manual as text replaces `$name` anywhere in it.
pub fn to_lines(manual: &Value) -> String {
    let tools = manual["tools"].as_array().into_iter().flatten().map(Value::to_string);
    let tools = tools.collect::<Vec<_>>().join(",\n");
    let (utcp, own) = (&manual["utcp_version"], &manual["manual_version"]);
    format!("{{\"utcp_version\":{utcp},\"manual_version\":{own},\"tools\":[\n{tools}\n]}}\n")
        .replace('$', r"\u0024")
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
        (_, "job_status" | "job_stop" | "teach") => [INHERITED, KEYRING].concat(),
        (_, "crawl") => [INHERITED, INHERITED_BY_BROWSER, KEYRING, HUB].concat(),
        _ => [INHERITED, INHERITED_BY_BROWSER, KEYRING].concat(),
    };
    json!({
        "name": tool.name,
        "description": tool.description(),
        "tags": ["pwg", tool.group],
        "inputs": tool.input_schema(),
        "outputs": tool.output_schema(),
        "tool_call_template": template(&command, &inherited),
    })
}

fn site_entry(tool: &SiteTool, program: &str) -> Value {
    let mut command = format!("{program} {}", tool.name());
    for Parameter { name, .. } in tool.parameters() {
        // After its name, a value that starts with a dash cannot become a flag.
        command += &format!(" {name}=UTCP_ARG_{name}_UTCP_END");
    }
    json!({
        "name": tool.name(),
        "description": tool.description(),
        "tags": [tool.kind(), tool.area()],
        "inputs": tool.input_schema(),
        "tool_call_template": template(&command, &[INHERITED, INHERITED_BY_BROWSER, KEYRING].concat()),
    })
}

fn template(command: &str, inherited: &[&str]) -> Value {
    json!({
        "call_template_type": "cli",
        "commands": [{"command": command, "append_to_final_output": true}],
        "inherit_env_vars": inherited,
    })
}

/// A path or a host as one shell word. The client replaces `$name` and placeholders even inside quotes.
fn quoted(folder: &std::path::Path) -> Result<String, Failure> {
    match folder.to_str().filter(|name| !name.contains('$') && !name.contains("UTCP_ARG_")) {
        Some(name) => Ok(format!("'{}'", name.replace('\'', r"'\''"))),
        None => Err(Failure::usage(format!("a manual cannot name {}", folder.display()))
            .hint("Allow only a path that is Unicode and holds neither $ nor UTCP_ARG_.")),
    }
}
