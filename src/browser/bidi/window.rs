//! One window, in a user context of its own.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::contexts::{Context, Contexts};
use super::frame::BidiFrame;
use super::{cookies, input};
use crate::browser::guard::{HOLD_SOCKETS, HOLD_TIME};
use crate::browser::rpc::Connection;
use crate::browser::{
    Activity, BrowserError, Cookie, Frame, Input, NetworkFailure, VIEWPORT, Window, lock, picture,
    text,
};

/// Keeps pages from sending in the ways that BiDi does not see.
const GUARDS: &str = concat!(
    include_str!("workers.js"),
    include_str!("unload.js"),
    "guardWorkers(); guardUnload();"
);

pub(super) struct BidiWindow {
    connection: Arc<Connection>,
    contexts: Arc<Contexts>,
    context: Arc<Context>,
    page: String,
    /// The id of the script that runs in each new document.
    preload: Value,
}

impl BidiWindow {
    pub async fn open(
        connection: Arc<Connection>,
        contexts: Arc<Contexts>,
        script: &str,
    ) -> Result<Self, BrowserError> {
        let guard = contexts.guard.clone();
        // Accept only the prompt to leave a page: a confirmation may guard a deletion.
        let prompts = json!({ "default": "dismiss", "file": "dismiss", "beforeUnload": "accept" });
        let options =
            if guard.is_off() { json!({}) } else { json!({ "unhandledPromptBehavior": prompts }) };
        let made = connection.call("", "browser.createUserContext", options).await?;
        let user = text(&made["userContext"]);
        let context = contexts.follow(user);
        let mut window =
            Self { connection, contexts, context, page: String::new(), preload: Value::Null };

        // A popup's sockets are held from the start.
        let [popup, page] = [true, false].map(|held| guard.socket_script(held).unwrap_or_default());
        let guards = if guard.is_off() { "" } else { GUARDS };
        let source =
            format!("() => {{if (window.opener) {{{popup}}} else {{{page}}}\n{guards}\n{script}}}");
        let preload = json!({ "functionDeclaration": source, "userContexts": [user] });
        window.preload = window.call("script.addPreloadScript", preload).await?;
        let downloads = json!({ "downloadBehavior": { "type": "denied" }, "userContexts": [user] });
        window.connection.tell("", "browser.setDownloadBehavior", downloads);
        // A window, not a tab: a tab in the background gets no animation frames.
        let blank = json!({ "type": "window", "userContext": user });
        window.page = text(&window.call("browsingContext.create", blank).await?["context"]).into();
        if !guard.is_off() {
            let size = json!({ "viewport": { "width": VIEWPORT.0, "height": VIEWPORT.1 } });
            window.in_page("browsingContext.setViewport", size).await?;
        }
        Ok(window)
    }

    async fn call(&self, method: &str, params: Value) -> Result<Value, BrowserError> {
        self.connection.call("", method, params).await
    }

    async fn in_page(&self, method: &str, mut params: Value) -> Result<Value, BrowserError> {
        params["context"] = self.page.as_str().into();
        self.call(method, params).await
    }

    async fn in_storage(&self, method: &str, mut params: Value) -> Result<Value, BrowserError> {
        params["partition"] = json!({ "type": "storageKey", "userContext": self.context.id });
        self.call(method, params).await
    }

    fn frame(&self, id: &str) -> BidiFrame {
        BidiFrame { connection: self.connection.clone(), context: id.to_owned(), realm: None }
    }
}

#[async_trait]
impl Window for BidiWindow {
    fn activity(&self) -> &Activity {
        &self.context.activity
    }

    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError> {
        *lock(&self.context.referrer) = referrer.map(str::to_owned);
        let target = json!({ "url": url, "wait": "interactive" });
        let error = match self.in_page("browsingContext.navigate", target).await {
            Err(BrowserError::Refused { cause, .. }) => {
                BrowserError::Navigation(NetworkFailure::parse(&cause))
            }
            other => return other.map(drop),
        };
        // A page that redirects before it has been parsed has arrived all the same.
        let has_arrived = error.is_aborted_navigation() && self.activity().document().is_some();
        if has_arrived { Ok(()) } else { Err(error) }
    }

    fn top_frame(&self) -> Arc<dyn Frame> {
        Arc::new(self.frame(&self.page))
    }

    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError> {
        self.in_page("input.performActions", input::actions(input)?).await.map(drop)
    }

    async fn hold_sockets(&self) -> Vec<String> {
        let frames: Vec<_> = lock(&self.context.others)
            .keys()
            .chain([&self.page])
            .map(|id| self.frame(id))
            .collect();
        let calls =
            frames.iter().map(|it| tokio::time::timeout(HOLD_TIME, it.evaluate(HOLD_SOCKETS)));
        let answers = join_all(calls.collect::<Vec<_>>()).await;
        let answers = answers.into_iter().flatten().flatten();
        answers.flat_map(serde_json::from_value::<Vec<String>>).flatten().collect()
    }

    async fn close_popups(&self) {
        for (popup, _) in lock(&self.context.others).iter().filter(|(_, is_popup)| **is_popup) {
            self.connection.tell("", "browsingContext.close", json!({ "context": popup }));
        }
    }

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        let answer = self.in_storage("storage.getCookies", json!({})).await?;
        Ok(answer["cookies"].as_array().into_iter().flatten().map(cookies::read).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        for cookie in cookies {
            let (method, params) = cookies::command(cookie);
            self.in_storage(method, params).await?;
        }
        Ok(())
    }

    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        picture(&self.in_page("browsingContext.captureScreenshot", json!({})).await?)
    }
}

impl Drop for BidiWindow {
    fn drop(&mut self) {
        self.contexts.forget(&self.context);
        let context = json!({ "userContext": self.context.id });
        self.connection.tell("", "browser.removeUserContext", context);
        self.connection.tell("", "script.removePreloadScript", self.preload.take());
    }
}
