//! Using a loaded document for another visit, which costs far less than loading an app again.

use serde::Deserialize;
use url::Url;

use super::{Stored, Tab, Work};
use crate::browser::{BrowserError, Phase};
use crate::model::hash_route;

/// What `readDocumentUse` in `js/routes.js` answers.
#[derive(Default, Deserialize)]
struct DocumentUse {
    is_usable: bool,
    has_router: bool,
}

impl Tab {
    /// The URL of the last visit, unless that failed.
    pub fn visited(&self) -> Option<Url> {
        Url::parse(&self.loaded).ok()
    }

    /// Makes the next visit load a new document.
    pub fn retire_document(&mut self) {
        self.loaded.clear();
    }

    /// Whether the document has had input.
    pub fn is_touched(&self) -> bool {
        self.touched
    }

    async fn document_use(&self) -> DocumentUse {
        let is_sound = self.activity().document().is_some_and(|it| it.is_html && it.status < 400);
        if self.loaded.is_empty() || !is_sound || self.may_hold_write().await {
            return DocumentUse::default();
        }
        self.call_in(None, "readDocumentUse", &()).await.unwrap_or_default()
    }

    /// Whether another visit may go on in this document.
    pub async fn can_stay(&self) -> bool {
        self.document_use().await.is_usable
    }

    /// Whether the app's router may be able to show a URL.
    pub async fn can_move_to(&self, url: &Url) -> bool {
        let Some(here) = self.visited().filter(|here| here.origin() == url.origin()) else {
            return false;
        };
        // Only CDP reports failed requests, which tell that a move went wrong.
        if self.devtools().is_none() || self.with_session_id(url.as_str()) != url.as_str() {
            return false;
        }
        let is_hash_route = (hash_route(url).is_some() || hash_route(&here).is_some())
            && (here.path(), here.query()) == (url.path(), url.query());
        let document = self.document_use().await;
        document.is_usable && (document.has_router || is_hash_route)
    }

    /// What the page's origin has in web storage.
    pub async fn web_storage(&self) -> Result<Stored, BrowserError> {
        self.call_in(None, "readStorage", &()).await
    }

    /// Begins another visit on the page as it is.
    pub async fn stay(&mut self) -> Result<(), BrowserError> {
        self.undo_preferences().await?;
        self.call_in(None, "beginVisit", &()).await
    }

    /// Has the app's router show a URL, and says whether the page changed with no error in its
    /// scripts and no new document. Only comparing it with a loaded page shows that it is the same.
    pub async fn move_in_place(&mut self, url: &Url) -> Result<bool, BrowserError> {
        let _timing = self.times.start(Work::Loading);
        self.undo_preferences().await?;
        let before = self.read_route().await?;
        let documents = self.activity().documents();
        // Until the caller has checked the page, a load must not take it for that of the URL.
        (self.is_fresh, self.loaded) = (false, url.to_string());
        self.is_moved = true;
        // What follows in a document that has had input may be the late effect of that input.
        self.activity().begin_move(if self.touched { Phase::Probing } else { Phase::Loading });
        self.take_effects();
        self.call_in::<()>(None, "showRoute", &url.as_str()).await?;
        self.settle(self.timeouts.render).await?;
        Ok(self.has_routed_since(before).await? && self.activity().documents() == documents)
    }

    /// Goes to another hash route of the document, and says whether that worked. Some pages read
    /// their route only as they load, and would show the last one's content under this one's URL. Others
    /// fail on what the last one left behind.
    pub(super) async fn change_route(&mut self, url: &str) -> Result<bool, BrowserError> {
        let before = self.read_route().await?;
        self.visit(url, None).await?;
        self.has_routed_since(before).await
    }

    async fn has_routed_since(
        &self,
        (old_text, old_faults): (String, u64),
    ) -> Result<bool, BrowserError> {
        let (text, faults) = self.read_route().await?;
        Ok(text != old_text && faults == old_faults)
    }

    async fn read_route(&self) -> Result<(String, u64), BrowserError> {
        self.call("readRoute", &()).await
    }
}
