//! Counting the windows of a session, so that the next goes to the least busy one.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;

use super::Session;
use crate::browser::{Activity, BrowserError, Cookie, Devtools, Frame, Input, Window};

/// One window's place in a session.
pub(super) struct Lease(Arc<Session>);

impl Lease {
    pub fn new(session: Arc<Session>) -> Self {
        session.leases.fetch_add(1, Ordering::SeqCst);
        Self(session)
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.0
    }

    /// Opens a window that holds this place until it is closed.
    pub async fn open(self, script: &str) -> Result<Box<dyn Window>, BrowserError> {
        Ok(Box::new(Leased { window: self.0.browser.open(script).await?, _lease: self }))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.leases.fetch_sub(1, Ordering::SeqCst);
    }
}

struct Leased {
    window: Box<dyn Window>,
    _lease: Lease,
}

#[async_trait]
impl Window for Leased {
    fn activity(&self) -> &Activity {
        self.window.activity()
    }

    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError> {
        self.window.navigate(url, referrer).await
    }

    fn top_frame(&self) -> Arc<dyn Frame> {
        self.window.top_frame()
    }

    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError> {
        self.window.input(input).await
    }

    async fn hold_sockets(&self) -> Vec<String> {
        self.window.hold_sockets().await
    }

    async fn close_popups(&self) {
        self.window.close_popups().await;
    }

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        self.window.cookies().await
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        self.window.set_cookies(cookies).await
    }

    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError> {
        self.window.screenshot().await
    }

    fn devtools(&self) -> Option<Devtools> {
        self.window.devtools()
    }
}
