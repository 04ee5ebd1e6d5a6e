//! A site's own tools in MCP's terms.

use std::sync::Arc;

use serde_json::Value;

use super::tools::{hints, object};
use crate::tools::site::{self, Selection, SiteTool};
use crate::tools::{Failure, ProgressHandle, Service};

/// The site whose tools a server offers.
#[derive(Clone)]
pub struct OfferedSite {
    pub host: String,
    pub selection: Selection,
}

impl OfferedSite {
    pub(super) async fn list(&self, service: &Service) -> Result<Vec<rmcp::model::Tool>, Failure> {
        let Self { host, selection } = self.clone();
        let listed = service.query(move |context| site::list(&host, &selection, context)).await?;
        Ok(listed.tools.iter().map(describe).collect())
    }

    pub(super) async fn call(
        self,
        service: Arc<Service>,
        name: String,
        arguments: Value,
        progress: ProgressHandle,
    ) -> Result<Value, Failure> {
        let Self { host, selection } = self;
        service
            .attend(progress, move |context| {
                site::find(&host, &name, &selection, context)?.call(arguments, context)
            })
            .await
    }
}

/// It has no output schema, which would be the same for each tool and most of the list.
fn describe(tool: &SiteTool) -> rmcp::model::Tool {
    rmcp::model::Tool::new(tool.name().to_owned(), tool.description(), object(tool.input_schema()))
        .with_annotations(hints(tool.effect()))
}
