//! One window, in a browser context of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use serde_json::json;

use super::frame::CdpFrame;
use super::setup::{blank_window, deny_downloads, page_setup};
use super::targets::Targets;
use super::{Devtools, input, text};
use crate::browser::rpc::Connection;
use crate::browser::{
    Activity, BrowserError, Cookie, Frame, Input, NetworkFailure, Phase, Window, lock, picture,
};

pub(super) struct CdpWindow {
    cdp: Devtools,
    targets: Arc<Targets>,
    owns_context: bool,
    bypasses_workers: AtomicBool,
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
        context.script.get_or_init(|| script.to_owned());
        let cdp = Devtools { connection, context, context_id, session: String::new() };
        let mut window = Self { cdp, targets, owns_context: true, bypasses_workers: false.into() };
        window.cdp.call_in_context("Browser.setDownloadBehavior", deny_downloads()).await?;
        window.cdp.call_in_context("Target.createTarget", blank_window()).await?;
        let mut page = window.cdp.context.page.subscribe();
        let page = page.wait_for(Option::is_some).await.ok().and_then(|page| page.clone());
        window.cdp.session = page.ok_or(BrowserError::Closed)?.session;

        let guard = &window.targets.guard;
        window.cdp.call_all(page_setup(guard, script, !guard.is_off())).await?;
        Ok(window)
    }

    /// A window that has been set up already, and whose browser context outlives it.
    pub fn sharing(cdp: Devtools, targets: Arc<Targets>) -> Self {
        Self { cdp, targets, owns_context: false, bypasses_workers: false.into() }
    }

    /// Bypasses service workers while controls are tried, because a navigation that one answers cannot
    /// be cancelled. At other times a page may need its worker.
    async fn set_worker_bypass(&self) -> Result<(), BrowserError> {
        // The extension takes this command as the sign that an action is guarded.
        if self.targets.is_borrowed() {
            let bypass = !matches!(self.activity().phase(), Phase::Writing | Phase::ByHand);
            self.cdp.call("Network.setBypassServiceWorker", json!({ "bypass": bypass })).await?;
        }
        let bypass = matches!(self.activity().phase(), Phase::Probing);
        if self.owns_context && self.bypasses_workers.swap(bypass, Ordering::SeqCst) != bypass {
            self.cdp.call("Network.setBypassServiceWorker", json!({ "bypass": bypass })).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Window for CdpWindow {
    fn activity(&self) -> &Activity {
        &self.cdp.context.activity
    }

    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError> {
        self.set_worker_bypass().await?;
        let target = json!({ "url": url, "referrer": referrer.unwrap_or_default() });
        match self.cdp.call("Page.navigate", target).await?["errorText"].as_str() {
            Some(error) if !error.is_empty() => {
                Err(BrowserError::Navigation(NetworkFailure::parse(error)))
            }
            _ => Ok(()),
        }
    }

    fn top_frame(&self) -> Arc<dyn Frame> {
        Arc::new(CdpFrame { cdp: self.cdp.clone(), document: None })
    }

    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError> {
        self.set_worker_bypass().await?;
        input::send(&self.cdp, input).await
    }

    async fn hold_sockets(&self) -> Vec<String> {
        self.cdp.hold_sockets(true).await
    }

    async fn close_popups(&self) {
        for popup in lock(&self.cdp.context.others).values().filter(|target| target.is_page) {
            self.cdp.connection.tell("", "Target.closeTarget", json!({ "targetId": popup.id }));
        }
    }

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        let mut answer = self.cdp.call_in_context("Storage.getCookies", json!({})).await?;
        Ok(serde_json::from_value(answer["cookies"].take()).unwrap_or_default())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        self.cdp
            .call_in_context("Storage.setCookies", json!({ "cookies": cookies }))
            .await
            .map(drop)
    }

    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        picture(&self.cdp.call("Page.captureScreenshot", json!({})).await?)
    }

    fn devtools(&self) -> Option<Devtools> {
        Some(self.cdp.clone())
    }
}

impl Drop for CdpWindow {
    fn drop(&mut self) {
        let context = json!({ "browserContextId": self.cdp.context_id });
        // The reads of a forgotten window would pass, so an isolated one is followed until it is gone.
        if self.activity().is_isolated()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let (cdp, targets) = (self.cdp.clone(), self.targets.clone());
            runtime.spawn(async move {
                if cdp.connection.call("", "Target.disposeBrowserContext", context).await.is_ok() {
                    targets.forget(&cdp.context);
                }
            });
            return;
        }
        self.targets.forget(&self.cdp.context);
        if self.owns_context {
            self.cdp.connection.tell("", "Target.disposeBrowserContext", context);
        }
    }
}
