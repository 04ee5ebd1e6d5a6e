//! One window, in a browser context of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::targets::Targets;
use super::{Devtools, network_settings, text};
use crate::browser::rpc::Connection;
use crate::browser::{
    Activity, BrowserError, Cookie, Guard, Input, Key, Phase, Point, VIEWPORT, Window, lock,
    picture,
};

pub(super) struct CdpWindow {
    line: Devtools,
    targets: Arc<Targets>,
    owns_context: bool,
    bypasses_workers: AtomicBool,
}

pub(super) fn deny_downloads() -> Value {
    json!({ "behavior": "deny", "eventsEnabled": true })
}

/// A window, not a tab: a tab in the background gets no animation frames.
pub(super) fn blank_window() -> Value {
    json!({ "url": "about:blank", "newWindow": true, "width": VIEWPORT.0, "height": VIEWPORT.1 })
}

/// The commands that a new page gets. One that is `unattended` is no person's to size or answer.
pub(super) fn page_setup(
    guard: &Guard,
    script: &str,
    unattended: bool,
) -> Vec<(&'static str, Value)> {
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
    if unattended {
        let (width, height) = VIEWPORT;
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        steps.push(("Emulation.setDeviceMetricsOverride", screen));
        steps.push(("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
        steps.push(("Page.setInterceptFileChooserDialog", json!({ "enabled": true })));
    }
    steps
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
        let mut window = Self { line, targets, owns_context: true, bypasses_workers: false.into() };
        window.line.call_in_context("Browser.setDownloadBehavior", deny_downloads()).await?;
        window.line.call_in_context("Target.createTarget", blank_window()).await?;
        let mut page = window.line.context.page.subscribe();
        let page = page.wait_for(Option::is_some).await.ok().and_then(|page| page.clone());
        window.line.session = page.ok_or(BrowserError::Closed)?.session;

        let guard = &window.targets.guard;
        window.in_page_all(page_setup(guard, script, !guard.is_off())).await?;
        Ok(window)
    }

    /// A window that has been set up already, and whose browser context outlives it.
    pub fn sharing(line: Devtools, targets: Arc<Targets>) -> Self {
        Self { line, targets, owns_context: false, bypasses_workers: false.into() }
    }

    /// Bypasses service workers while controls are tried, because a navigation that one answers cannot
    /// be cancelled. At other times a page may need its worker.
    async fn bypass_workers_if_probing(&self) -> Result<(), BrowserError> {
        let bypass = matches!(self.activity().phase(), Phase::Probing);
        if self.owns_context && self.bypasses_workers.swap(bypass, Ordering::SeqCst) != bypass {
            self.line.call("Network.setBypassServiceWorker", json!({ "bypass": bypass })).await?;
        }
        Ok(())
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
        self.bypass_workers_if_probing().await?;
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
        self.bypass_workers_if_probing().await?;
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
        self.line.hold_sockets(true).await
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
        if self.owns_context {
            let context = json!({ "browserContextId": self.line.context_id });
            self.line.connection.tell("", "Target.disposeBrowserContext", context);
        }
    }
}
