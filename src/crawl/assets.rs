//! Recording the hashes of the scripts and style sheets that a crawl's pages load.

use std::sync::Mutex;

use url::{Position, Url};

use crate::browser::{Exchange, lock};
use crate::model::{AssetHashes, MOST_ASSETS, digest};
use crate::page::Tab;
use crate::secrets::mask_url;

/// The longest URL that is recorded.
const LONGEST_URL: usize = 2000;

/// The assets that all workers have seen so far.
pub(super) struct Assets {
    start: Url,
    /// None until a window has listed its responses, which not every back end can.
    hashes: Mutex<Option<AssetHashes>>,
}

/// The digest of a script or a style sheet that was received with this status.
pub(super) fn digest_code(status: &str, body: &str) -> u64 {
    digest([status, body.trim_start_matches('\u{feff}')])
}

impl Assets {
    pub fn new(start: &Url) -> Self {
        Self { start: start.clone(), hashes: Mutex::default() }
    }

    /// Adds what a window's document has received. Each URL's content is read once.
    pub async fn note(&self, tab: &Tab) {
        let Some(cdp) = tab.devtools().filter(|_| tab.is_responsive()) else { return };
        lock(&self.hashes).get_or_insert_default();
        for exchange in cdp.responses().exchanges.iter().filter(|it| is_asset(it)) {
            let url = &exchange.request.url;
            if !self.lacks(url) {
                continue;
            }
            let Ok(body) = tab.watched(async { Ok(cdp.body(&exchange.id).await) }).await else {
                return;
            };
            self.add(url, body.map(|body| digest_code("200", &body)));
        }
    }

    /// Records a file's digest, unless it has one.
    pub fn add(&self, url: &str, digest: Option<u64>) {
        if let Some(name) = self.name(url).filter(|_| self.lacks(url)) {
            let hash = digest.map(|digest| format!("{digest:016x}"));
            lock(&self.hashes).get_or_insert_default().insert(name, hash);
        }
    }

    /// Adds what the crawl had recorded before it was interrupted.
    pub fn resume(&self, earlier: AssetHashes) {
        lock(&self.hashes).get_or_insert_default().extend(earlier);
    }

    pub fn hashes(&self) -> Option<AssetHashes> {
        lock(&self.hashes).clone()
    }

    /// Whether a file has no hash yet, and there is room for it.
    fn lacks(&self, url: &str) -> bool {
        let Some(name) = self.name(url) else { return false };
        lock(&self.hashes).as_ref().is_none_or(|hashes| match hashes.get(&name) {
            Some(hash) => hash.is_none(),
            None => hashes.len() < MOST_ASSETS,
        })
    }

    fn name(&self, url: &str) -> Option<String> {
        let url = Url::parse(url).ok().filter(|url| url.as_str().len() <= LONGEST_URL)?;
        let path = &url[Position::BeforePath..Position::AfterQuery];
        let is_own = url.origin() == self.start.origin();
        let origin = if is_own { String::new() } else { url.origin().ascii_serialization() };
        Some(mask_url(&(origin + path)))
    }
}

fn is_asset(exchange: &Exchange) -> bool {
    matches!(exchange.request.resource.kind.as_str(), "script" | "stylesheet")
        && exchange.is_complete
        && matches!(exchange.status, Some(200 | 304))
}
