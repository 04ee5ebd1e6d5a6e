//! Running scripts in a window's top frame, and in its frames from other origins.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::devtools::evaluation;
use super::{Devtools, text};
use crate::browser::{BrowserError, Frame, lock};

/// How often a call checks that its frame's session is still there. A detached one never answers.
const CHECK_EVERY: Duration = Duration::from_millis(200);

pub(super) struct CdpFrame {
    /// The session of the frame's process.
    pub cdp: Devtools,
    /// The object id of the document. The top frame has none, and follows its navigations.
    pub document: Option<Value>,
}

impl CdpFrame {
    /// Evaluates an expression, and gives CDP's description of the result.
    async fn run(&self, expression: &str, by_value: bool) -> Result<Value, BrowserError> {
        let (method, params) = evaluation(self.document.as_ref(), expression, by_value);
        let answer = tokio::select! {
            answer = self.cdp.call(method, params) => answer,
            () = self.until_detached(), if self.document.is_some() => Err(BrowserError::Replaced),
        };
        let says_replaced = |cause: &str| {
            ["context", "navigated", "collected"].iter().any(|word| cause.contains(word))
        };
        let mut answer = answer.map_err(|error| match error {
            BrowserError::Refused { cause, .. }
                if self.document.is_some() || says_replaced(&cause) =>
            {
                BrowserError::Replaced
            }
            other => other,
        })?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(BrowserError::Script(
                text(&details["exception"]["description"]).chars().take(300).collect(),
            )),
            None => Ok(answer["result"].take()),
        }
    }

    async fn until_detached(&self) {
        let Devtools { context, session, .. } = &self.cdp;
        let is_page = context.page.borrow().as_ref().is_some_and(|page| page.session == *session);
        while is_page || lock(&context.others).contains_key(session) {
            tokio::time::sleep(CHECK_EVERY).await;
        }
    }

    async fn object_id(&self, expression: &str) -> Result<Value, BrowserError> {
        Ok(self.run(expression, false).await?["objectId"].take())
    }

    /// The object id of a node that CDP has described.
    async fn resolve(&self, node: &Value) -> Result<Value, BrowserError> {
        let wanted = json!({ "backendNodeId": node["backendNodeId"] });
        Ok(self.cdp.call("DOM.resolveNode", wanted).await?["object"]["objectId"].take())
    }
}

#[async_trait]
impl Frame for CdpFrame {
    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError> {
        Ok(self.run(expression, true).await?["value"].take())
    }

    async fn content_of(&self, element: &str) -> Result<Arc<dyn Frame>, BrowserError> {
        let element = json!({ "objectId": self.object_id(element).await? });
        let node = self.cdp.call("DOM.describeNode", element).await?["node"].take();
        let id = text(&node["frameId"]);
        if let Some(inner) = node.get("contentDocument") {
            let document = self.resolve(inner).await?;
            let place = (self.cdp.session.clone(), document.clone());
            lock(&self.cdp.context.inner_frames).insert(id.to_owned(), place);
            return Ok(Arc::new(Self { cdp: self.cdp.clone(), document: Some(document) }));
        }
        // The frame has a process of its own, whose target has the frame's id.
        let target = lock(&self.cdp.context.others).values().find(|it| it.id == id).cloned();
        let session = target.ok_or(BrowserError::Replaced)?.session;
        let mut frame = Self { cdp: Devtools { session, ..self.cdp.clone() }, document: None };
        frame.document = Some(frame.object_id("document").await?);
        Ok(Arc::new(frame))
    }

    async fn set_files(&self, input: &str, files: &[PathBuf]) -> Result<(), BrowserError> {
        let choice = json!({ "files": files, "objectId": self.object_id(input).await? });
        self.cdp.call("DOM.setFileInputFiles", choice).await.map(drop)
    }

    async fn on_closed_shadow_roots(
        &self,
        document: &str,
        function: &str,
    ) -> Result<(), BrowserError> {
        // The markup is far cheaper to get than the nodes, and few pages have such a root.
        let wanted =
            json!({ "objectId": self.object_id(document).await?, "includeShadowDOM": true });
        let markup = self.cdp.call("DOM.getOuterHTML", wanted).await?;
        if !text(&markup["outerHTML"]).contains(r#"shadowrootmode="closed""#) {
            return Ok(());
        }
        // A flat list, because the JSON of a deep tree could not be parsed.
        self.cdp.call("DOM.enable", json!({})).await?;
        let all = json!({ "depth": -1, "pierce": true });
        let listed = self.cdp.call("DOM.getFlattenedDocument", all).await;
        self.cdp.call("DOM.disable", json!({})).await?;
        let listed = listed?;
        let nodes = listed["nodes"].as_array().into_iter().flatten();
        let roots: Vec<_> = nodes.filter_map(|node| node["shadowRoots"].get(0)).collect();
        for root in roots {
            if root["shadowRootType"] == "closed" {
                let call = json!({ "objectId": self.resolve(root).await?, "functionDeclaration": function });
                self.cdp.call("Runtime.callFunctionOn", call).await?;
            }
        }
        Ok(())
    }

    fn devtools(&self) -> Option<Devtools> {
        Some(self.cdp.clone())
    }
}
