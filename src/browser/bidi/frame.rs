//! Running scripts in a window's top frame, and in its frames from other origins.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::browser::rpc::Connection;
use crate::browser::{BrowserError, Frame, text};

pub(super) struct BidiFrame {
    pub connection: Arc<Connection>,
    pub context: String,
    /// The realm of one document. Without it, the frame follows its navigations.
    pub realm: Option<String>,
}

impl BidiFrame {
    /// Evaluates an expression, and gives BiDi's whole answer.
    async fn run(&self, expression: &str) -> Result<Value, BrowserError> {
        let target = match &self.realm {
            Some(realm) => json!({ "realm": realm }),
            None => json!({ "context": self.context }),
        };
        let call = json!({ "expression": expression, "target": target, "awaitPromise": true });
        let answer = self.connection.call("", "script.evaluate", call).await;
        let answer = answer.map_err(|error| match error {
            // The command is well formed, so a refusal means that the document is gone.
            BrowserError::Refused { .. } => BrowserError::Replaced,
            other => other,
        })?;
        match answer["exceptionDetails"]["text"].as_str() {
            Some(thrown) => Err(BrowserError::Script(thrown.chars().take(300).collect())),
            None => Ok(answer),
        }
    }
}

#[async_trait]
impl Frame for BidiFrame {
    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError> {
        Ok(plain(&self.run(expression).await?["result"]))
    }

    async fn content_of(&self, element: &str) -> Result<Arc<dyn Frame>, BrowserError> {
        let window = self.run(&format!("[{element}.contentWindow]")).await?;
        let context = text(&window["result"]["value"][0]["value"]["context"]).to_owned();
        let mut frame = Self { connection: self.connection.clone(), context, realm: None };
        frame.realm = Some(text(&frame.run("0").await?["realm"]).to_owned());
        Ok(Arc::new(frame))
    }

    async fn set_files(&self, input: &str, files: &[PathBuf]) -> Result<(), BrowserError> {
        let element = json!({ "sharedId": self.run(input).await?["result"]["sharedId"] });
        let choice = json!({ "context": self.context, "element": element, "files": files });
        self.connection.call("", "input.setFiles", choice).await.map(drop)
    }
}

/// A script's value as JSON.
fn plain(remote: &Value) -> Value {
    let items = || remote["value"].as_array().into_iter().flatten();
    match text(&remote["type"]) {
        "array" => items().map(plain).collect(),
        "object" => items().map(|entry| (text(&entry[0]), plain(&entry[1]))).collect(),
        _ => remote["value"].clone(),
    }
}
