//! The tool catalogue as an MCP server on stdin and stdout. `docs/mcp.md` describes it.

mod groups;
mod input;
mod prompts;
mod resources;
mod site;
mod tool_search;
mod tools;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, GetPromptRequestParams,
    GetPromptResponse, Implementation, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{RequestContext, ServerInitializeError, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio_util::sync::CancellationToken;

pub use self::groups::OnDemand;
pub use self::site::OfferedSite;
use crate::compat::tools::{current_arguments, current_name};
use crate::tools::{Failure, Service, Status, Tool};

type Request = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Reply<T> = Result<T, ErrorData>;

/// Serves one client until it disconnects or `stop` is cancelled, and then stops its work. With
/// `is_brief`, rare tools are not listed. With `on_demand`, some groups are listed only once the client
/// loads them. A call that takes longer than `max_wait` becomes a job.
pub async fn serve(
    service: Service,
    site: Option<OfferedSite>,
    is_brief: bool,
    on_demand: Option<OnDemand>,
    max_wait: Duration,
    stop: CancellationToken,
) -> Result<(), Failure> {
    let service = Arc::new(service);
    let session = async {
        let input_ended = CancellationToken::new();
        let transport = (input::stdin(input_ended.clone()), tokio::io::stdout());
        let server =
            Server { service: service.clone(), site, is_brief, on_demand, max_wait, input_ended };
        match server.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    };
    let ended = stop.run_until_cancelled(session).await;
    service.close().await;
    ended.unwrap_or(Ok(())).map_err(|cause| {
        Failure::new(Status::ProtocolError, format!("the MCP session failed: {cause}"))
            .hint("Let an MCP client start `pwg mcp`.")
    })
}

struct Server {
    service: Arc<Service>,
    site: Option<OfferedSite>,
    is_brief: bool,
    on_demand: Option<OnDemand>,
    max_wait: Duration,
    input_ended: CancellationToken,
}

impl Server {
    /// Whether it offers the stored graphs, which a server of only one site's tools does not.
    fn has_resources(&self) -> bool {
        !self.service.groups().is_empty()
    }

    fn require_resources(&self) -> Reply<()> {
        let none = || refusal(&Failure::new(Status::NotFound, "this server has only tools"));
        self.has_resources().then_some(()).ok_or_else(none)
    }

    fn lists(&self, tool: &Tool) -> bool {
        !(self.is_brief && tool.is_rare)
            && self.on_demand.as_ref().is_none_or(|groups| groups.lists(tool))
    }

    async fn site_tools(&self) -> Reply<Vec<rmcp::model::Tool>> {
        let Some(site) = &self.site else { return Ok(Vec::new()) };
        site.list(&self.service).await.map_err(|failure| refusal(&failure))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let offers = ServerCapabilities::builder().enable_tools();
        let offers =
            if self.on_demand.is_some() { offers.enable_tool_list_changed() } else { offers };
        let offers = if self.has_resources() {
            offers.enable_resources().enable_prompts().build()
        } else {
            offers.build()
        };
        let instructions = match self.site {
            Some(_) => include_str!("site_instructions.md"),
            None => include_str!("instructions.md"),
        };
        let mut instructions = instructions.trim().to_owned();
        if self.on_demand.is_some() {
            instructions += &format!(
                " Some tools are listed only after {} has loaded their group.",
                groups::TOOL_NAME
            );
        }
        ServerConfig::new(offers)
            .with_server_info(Implementation::new("pwg", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.on_demand.as_ref().map(|_| SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Reply<()> {
        if let Some(groups) = &self.on_demand {
            self.input_ended.run_until_cancelled(groups.notify(&subscription)).await;
        }
        Ok(())
    }

    async fn list_tools(&self, _: Page, _: Request) -> Reply<ListToolsResult> {
        let mut listed = self.site_tools().await?;
        let own = self.service.tools().filter(|tool| self.lists(tool));
        let mut own: Vec<_> = own.map(tools::describe).collect();
        own.extend(self.on_demand.as_ref().map(|groups| groups.describe(&self.service)));
        own.retain(|tool| listed.iter().all(|other| other.name != tool.name));
        listed.append(&mut own);
        Ok(ListToolsResult::with_all_items(listed))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: Request,
    ) -> Reply<CallToolResponse> {
        let (service, name) = (self.service.clone(), call.name.into_owned());
        let arguments = call.arguments.unwrap_or_default();
        let own = self.service.find(current_name(&name));
        let groups = self.on_demand.as_ref().filter(|_| name == groups::TOOL_NAME);
        let is_own = own.is_ok() || groups.is_some();
        // A site's tool takes the place of pwg's own of the same name.
        if let Some(site) = self.site.clone()
            && (!is_own || self.site_tools().await?.iter().any(|tool| tool.name == name))
        {
            let start = |progress| site.call(service, name, arguments.into(), progress);
            return Ok(tools::call(&self.service, start, self.max_wait, &request).await.into());
        }
        if let Some(groups) = groups {
            let result = match groups.call(&service, arguments, &request).await {
                Ok(result) => CallToolResult::structured(result),
                Err(failure) => CallToolResult::structured_error(failure.to_json()),
            };
            return Ok(result.into());
        }
        let (tool, arguments) =
            (own.map_err(|it| refusal(&it))?, current_arguments(arguments.into()));
        let start = |progress| async move { service.call(tool, arguments, progress).await };
        Ok(tools::call(&self.service, start, self.max_wait, &request).await.into())
    }

    async fn list_resources(&self, _: Page, _: Request) -> Reply<ListResourcesResult> {
        self.require_resources()?;
        let found =
            self.service.query(resources::list).await.map_err(|failure| refusal(&failure))?;
        Ok(ListResourcesResult::with_all_items(found))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Request,
    ) -> Reply<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        asked: ReadResourceRequestParams,
        _: Request,
    ) -> Reply<ReadResourceResponse> {
        self.require_resources()?;
        let read = self.service.query(move |context| resources::read(&asked.uri, context)).await;
        read.map(Into::into).map_err(|failure| refusal(&failure))
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Reply<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(prompts::list(&self.service)))
    }

    async fn get_prompt(
        &self,
        asked: GetPromptRequestParams,
        _: Request,
    ) -> Reply<GetPromptResponse> {
        let filled =
            prompts::fill(&self.service, &asked.name, &asked.arguments.unwrap_or_default());
        filled.map(Into::into).map_err(|failure| refusal(&failure))
    }
}

/// A failure as an error of the protocol, for requests that have no other place for one.
fn refusal(failure: &Failure) -> ErrorData {
    let message = format!("{failure}. {}", failure.hint.as_deref().unwrap_or_default());
    let (message, data) = (message.trim_end().to_owned(), Some(failure.to_json()));
    match failure.status {
        Status::NotFound | Status::NoCacheForHost => ErrorData::resource_not_found(message, data),
        Status::InternalError | Status::IoError | Status::StoreError => {
            ErrorData::internal_error(message, data)
        }
        _ => ErrorData::invalid_params(message, data),
    }
}
