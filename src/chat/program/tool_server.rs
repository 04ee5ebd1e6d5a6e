//! The chat's tools as an MCP server on a Unix socket, and the command that joins a program to it.

use std::io;
use std::path::Path;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, oneshot};

use crate::chat::toolbox::{Offer, Outcome, Toolbox, offers};
use crate::tools::{Failure, block_on};

/// The hidden command that the program starts as its MCP server.
pub const RELAY_COMMAND: &str = "chat-tools";

/// Each call sends a channel here, and waits until that is dropped. The reader of the program's
/// output can so put what was printed before the call into the reply first.
pub type WaitingCalls = mpsc::UnboundedSender<oneshot::Sender<()>>;

#[derive(Clone)]
struct ToolServer {
    tools: Toolbox,
    waiting: WaitingCalls,
}

impl ServerHandler for ToolServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |Offer { name, description, schema }| {
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
        };
        Ok(ListToolsResult::with_all_items(offers().into_iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::from(call.arguments.unwrap_or_default()).to_string();
        let (turn, released) = oneshot::channel();
        drop(self.waiting.send(turn));
        let _ = released.await;
        let Outcome { text, is_error } = self.tools.call(&call.name, &arguments).await;
        let result = if is_error { CallToolResult::error } else { CallToolResult::success };
        Ok(result(vec![ContentBlock::text(text)]).into())
    }
}

/// Serves each connection, until the listener fails.
pub async fn serve(listener: UnixListener, tools: &Toolbox, waiting: WaitingCalls) -> io::Error {
    let server = ToolServer { tools: tools.clone(), waiting };
    loop {
        let (stream, server) = match listener.accept().await {
            Ok((stream, _)) => (stream, server.clone()),
            Err(error) => return error,
        };
        // The program reports a session that fails.
        tokio::spawn(
            async move { server.serve(stream.into_split()).await.ok()?.waiting().await.ok() },
        );
    }
}

/// Copies between this process's standard streams and the socket, until either ends.
pub fn relay(socket: &Path) -> Result<(), Failure> {
    let copy = async {
        let (mut from, mut to) = UnixStream::connect(socket).await?.into_split();
        let (mut stdin, mut stdout) = (tokio::io::stdin(), tokio::io::stdout());
        tokio::select! {
            ended = tokio::io::copy(&mut stdin, &mut to) => ended,
            ended = tokio::io::copy(&mut from, &mut stdout) => ended,
        }
    };
    block_on(copy)?.map(drop).map_err(|cause| Failure::file("use", socket, &cause))
}
