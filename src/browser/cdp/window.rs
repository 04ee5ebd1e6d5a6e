//! One window, in a browser context of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::{join_all, try_join_all};
use serde_json::{Value, json};

use super::targets::Targets;
use super::{Devtools, network_settings, text};
use crate::browser::guard::HOLD_SOCKETS;
use crate::browser::rpc::Connection;
use crate::browser::{
    Activity, BrowserError, Cookie, Input, Key, Point, VIEWPORT, Window, lock, picture,
};

/// How long a frame or worker may take to hold its sockets. One that is busy for longer gets the
/// command before any message that a click sends it.
const HOLD_TIME: Duration = Duration::from_secs(1);

pub(super) struct CdpWindow {
    line: Devtools,
    targets: Arc<Targets>,
}

impl CdpWindow {
    pub async fn open(
        connection: Arc<Connection>,
        targets: Arc<Targets>,
        script: &str,
    ) -> Result<Self, BrowserError> {
        let made = connection
            .call("", "Target.createBrowserContext", json!({ "disposeOnDetach": true }))
            .await?;
        let context_id = text(&made["browserContextId"]).to_owned();
        let context = targets.follow(&context_id);
        let line = Devtools { connection, context, context_id, session: String::new() };
        let mut window = Self { line, targets };
        window
            .line
            .call_in_context(
                "Browser.setDownloadBehavior",
                json!({ "behavior": "deny", "eventsEnabled": true }),
            )
            .await?;
        // A window, not a tab: a tab in the background gets no animation frames.
        let (width, height) = VIEWPORT;
        let blank =
            json!({ "url": "about:blank", "newWindow": true, "width": width, "height": height });
        window.line.call_in_context("Target.createTarget", blank).await?;
        let mut page = window.line.context.page.subscribe();
        let page = page.wait_for(Option::is_some).await.ok().and_then(|page| page.clone());
        window.line.session = page.ok_or(BrowserError::Closed)?.session;

        let guard = &window.targets.guard;
        let source = guard.socket_script(false).unwrap_or_default() + script;
        let mut steps = vec![
            ("Page.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Network.enable", network_settings()),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "runImmediately": true }),
            ),
        ];
        if !guard.is_off() {
            let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
            steps.push(("Emulation.setDeviceMetricsOverride", screen));
            steps.push(("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
            steps.push(("Page.setInterceptFileChooserDialog", json!({ "enabled": true })));
        }
        window.in_page_all(steps).await?;
        Ok(window)
    }

    /// Sends the commands in order, without waiting in between.
    async fn in_page_all(&self, steps: Vec<(&str, Value)>) -> Result<(), BrowserError> {
        let calls = steps
            .into_iter()
            .map(|(method, params)| self.line.connection.call(&self.line.session, method, params));
        try_join_all(calls.collect::<Vec<_>>()).await.map(drop)
    }
}

#[async_trait]
impl Window for CdpWindow {
    fn activity(&self) -> &Activity {
        &self.line.context.activity
    }

    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError> {
        let target = json!({ "url": url, "referrer": referrer.unwrap_or_default() });
        match self.line.call("Page.navigate", target).await?["errorText"].as_str() {
            Some(error) if !error.is_empty() => Err(BrowserError::Navigation(error.to_owned())),
            _ => Ok(()),
        }
    }

    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError> {
        let call = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer =
            self.line.call("Runtime.evaluate", call).await.map_err(|error| match error {
                BrowserError::Refused { cause, .. }
                    if ["context", "navigated", "collected"]
                        .iter()
                        .any(|word| cause.contains(word)) =>
                {
                    BrowserError::Replaced
                }
                other => other,
            })?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(BrowserError::Script(
                text(&details["exception"]["description"]).chars().take(300).collect(),
            )),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError> {
        let mouse = |kind: &str, Point { x, y }| {
            let (button, count) = if kind == "mouseMoved" { ("none", 0) } else { ("left", 1) };
            let buttons = u8::from(kind == "mousePressed");
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count });
            ("Input.dispatchMouseEvent", event)
        };
        let key = |kind: &str, key| {
            let (name, code, typed) = match key {
                Key::Enter => ("Enter", 13, "\r"),
                Key::Escape => ("Escape", 27, ""),
            };
            let event = json!({ "type": kind, "key": name, "code": name, "windowsVirtualKeyCode": code, "text": typed });
            ("Input.dispatchKeyEvent", event)
        };
        self.in_page_all(match input {
            Input::Move(at) => vec![mouse("mouseMoved", at)],
            Input::Click(at) => {
                vec![mouse("mouseMoved", at), mouse("mousePressed", at), mouse("mouseReleased", at)]
            }
            Input::Press(pressed) => vec![key("keyDown", pressed), key("keyUp", pressed)],
            Input::Type(text) => vec![("Input.insertText", json!({ "text": text }))],
        })
        .await
    }

    async fn hold_sockets(&self) -> Vec<String> {
        self.line.context.sockets_held.store(true, Ordering::SeqCst);
        let sessions: Vec<_> =
            lock(&self.line.context.others).keys().chain([&self.line.session]).cloned().collect();
        let calls = sessions.iter().map(|session| {
            let hold = json!({ "expression": HOLD_SOCKETS, "returnByValue": true });
            tokio::time::timeout(
                HOLD_TIME,
                self.line.connection.call(session, "Runtime.evaluate", hold),
            )
        });
        let answers = join_all(calls.collect::<Vec<_>>()).await.into_iter().flatten().flatten();
        let urls = |mut answer: Value| {
            serde_json::from_value::<Vec<String>>(answer["result"]["value"].take())
        };
        answers.flat_map(urls).flatten().collect()
    }

    async fn close_popups(&self) {
        for popup in lock(&self.line.context.others).values().filter(|target| target.is_page) {
            self.line.connection.tell("", "Target.closeTarget", json!({ "targetId": popup.id }));
        }
    }

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        let mut answer = self.line.call_in_context("Storage.getCookies", json!({})).await?;
        Ok(serde_json::from_value(answer["cookies"].take()).unwrap_or_default())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        self.line
            .call_in_context("Storage.setCookies", json!({ "cookies": cookies }))
            .await
            .map(drop)
    }

    async fn set_files(&self, input: &str, files: &[PathBuf]) -> Result<(), BrowserError> {
        let found = self.line.call("Runtime.evaluate", json!({ "expression": input })).await?;
        let choice = json!({ "files": files, "objectId": found["result"]["objectId"] });
        self.line.call("DOM.setFileInputFiles", choice).await.map(drop)
    }

    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        picture(&self.line.call("Page.captureScreenshot", json!({})).await?)
    }

    fn devtools(&self) -> Option<Devtools> {
        Some(self.line.clone())
    }
}

impl Drop for CdpWindow {
    fn drop(&mut self) {
        self.targets.forget(&self.line.context);
        self.line.connection.tell(
            "",
            "Target.disposeBrowserContext",
            json!({ "browserContextId": self.line.context_id }),
        );
    }
}
