//! Running a caller's script in the page.

use serde_json::{Value, json};

use crate::live::session::Session;
use crate::live::{Fault, LiveError};
use crate::model::cut_to;

impl Session {
    pub(super) async fn eval(&mut self, script: &str) -> Result<Value, LiveError> {
        if !self.options.allow_eval {
            return Err(Fault::Forbidden
                .because("this session runs no scripts")
                .hint("The operator can start one with `pwg session start --allow-eval`."));
        }
        self.page.tab.call::<()>("beginAction", &()).await?;
        let call = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.page.send("Runtime.evaluate", call).await?;
        let Some(details) = answer.get("exceptionDetails") else {
            return Ok(answer["result"]["value"].take());
        };
        let mut thrown = [&details["exception"]["description"], &details["exception"]["value"]]
            .into_iter()
            .find(|said| !said.is_null())
            .cloned()
            .unwrap_or_default();
        self.mask_data(&mut thrown).await?;
        let said = thrown.as_str().map_or_else(|| thrown.to_string(), str::to_owned);
        Err(Fault::Unusable
            .because(format!(
                "the script threw: {}",
                cut_to(said.lines().next().unwrap_or_default(), 300)
            ))
            .hint("Correct it and run it again."))
    }
}
