//! The tool names and arguments that callers written for pinchtab-webgraph send.

use serde_json::Value;

/// Each tool that pinchtab-webgraph named differently, with that name.
const OLD_NAMES: [(&str, &str); 1] = [("ask", "ask_howto")];

/// The name under which MCP clients see a tool.
pub fn mcp_name(tool: &'static str) -> &'static str {
    OLD_NAMES.iter().find(|(own, _)| *own == tool).map_or(tool, |(_, old)| old)
}

/// The catalogue's name for a tool that is called by either name.
pub fn current_name(name: &str) -> &str {
    OLD_NAMES.iter().find(|(_, old)| *old == name).map_or(name, |(own, _)| own)
}

/// Drops `server`, the address of pinchtab-webgraph's browser bridge.
pub fn current_arguments(mut arguments: Value) -> Value {
    if let Some(arguments) = arguments.as_object_mut() {
        arguments.shift_remove("server");
    }
    arguments
}
