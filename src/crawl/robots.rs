//! What a site tells crawlers: robots.txt and sitemaps. They are fetched without the browser.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use texting_robots::Robot;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use url::{Position, Url};

use crate::browser::{Guard, Launch};

const AGENT: &str = "pwg";
const MAX_BYTES: u64 = 50 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(15);
const MAX_SITEMAPS: usize = 20;
const MAX_SEEDS: usize = 50_000;

/// The longest `Crawl-delay` that is obeyed, in seconds.
const MAX_DELAY: f32 = 60.0;

/// Fetches and remembers each origin's robots.txt.
pub(super) struct Robots {
    client: ureq::Agent,
    guard: Guard,
    /// An HTTP proxy, which takes plain requests for plain sites.
    forward_proxy: Option<Url>,
    known: Mutex<HashMap<String, Option<Arc<Robot>>>>,
}

impl Robots {
    pub fn new(launch: &Launch) -> Self {
        // A redirect could carry the user's headers to another host.
        let redirects = if launch.guard.headers.is_empty() { 5 } else { 0 };
        let config = crate::http::client()
            .proxy(launch.proxy.as_ref().and_then(|proxy| ureq::Proxy::new(proxy.as_str()).ok()))
            .max_redirects(redirects)
            .timeout_global(Some(TIME_LIMIT));
        Self {
            client: config.build().into(),
            guard: launch.guard.clone(),
            forward_proxy: launch.proxy.clone().filter(|proxy| proxy.scheme() == "http"),
            known: Mutex::default(),
        }
    }

    pub async fn allows(&self, url: &Url) -> bool {
        self.rules(url).await.is_none_or(|rules| rules.allowed(url.as_str()))
    }

    /// The pause that a site asks for between pages.
    pub async fn delay(&self, url: &Url) -> Duration {
        let seconds = self.rules(url).await.and_then(|rules| rules.delay).unwrap_or_default();
        Duration::try_from_secs_f32(seconds.min(MAX_DELAY)).unwrap_or_default()
    }

    /// The pages that a site's sitemaps list.
    pub async fn sitemap(&self, site: &Url) -> Vec<Url> {
        let named = self.rules(site).await.map(|rules| rules.sitemaps.clone()).unwrap_or_default();
        let named = if named.is_empty() { vec!["/sitemap.xml".to_owned()] } else { named };
        let mut maps: Vec<_> = named.iter().filter_map(|map| site.join(map).ok()).collect();
        let mut pages = Vec::new();
        for next in 0..MAX_SITEMAPS {
            let Some(map) = maps.get(next).cloned() else { break };
            if !self.guard.is_site(&map) {
                continue;
            }
            let text = self
                .fetch(&map)
                .await
                .and_then(|bytes| crate::text_file::decode(&bytes).ok())
                .unwrap_or_default();
            let Ok(xml) = roxmltree::Document::parse(text.trim_start()) else { continue };
            for place in xml.descendants().filter(|node| node.tag_name().name() == "loc") {
                let url = place.text().and_then(|text| map.join(text.trim()).ok());
                match place.parent_element().map(|entry| entry.tag_name().name()) {
                    Some("sitemap") => maps.extend(url),
                    Some("url") => pages.extend(url),
                    _ => {}
                }
            }
        }
        pages.truncate(MAX_SEEDS);
        pages
    }

    async fn rules(&self, url: &Url) -> Option<Arc<Robot>> {
        let file = url.join("/robots.txt").ok()?;
        let mut known = self.known.lock().await;
        if !known.contains_key(file.as_str()) {
            let rules = self.fetch(&file).await.and_then(|text| Robot::new(AGENT, &text).ok());
            known.insert(file.to_string(), rules.map(Arc::new));
        }
        known.get(file.as_str()).cloned().flatten()
    }

    async fn fetch(&self, url: &Url) -> Option<Vec<u8>> {
        if let Some(proxy) = self.forward_proxy.as_ref().filter(|_| url.scheme() == "http") {
            let request = fetch_through(proxy, url, self.guard.headers_for(url));
            return tokio::time::timeout(TIME_LIMIT, request).await.ok()?;
        }
        let headers = self.guard.headers_for(url).iter();
        let request = headers.fold(self.client.get(url.as_str()), |request, (name, value)| {
            request.header(name, value)
        });
        let read = move || {
            request.call().ok()?.body_mut().with_config().limit(MAX_BYTES).read_to_vec().ok()
        };
        tokio::task::spawn_blocking(read).await.ok()?
    }
}

/// ureq asks a proxy for a tunnel even to a plain site, which many refuse. HTTP/1.0 keeps the answer
/// simple: a head, then the body until the connection closes.
async fn fetch_through(proxy: &Url, url: &Url, headers: &[(String, String)]) -> Option<Vec<u8>> {
    let host = &url[Position::BeforeHost..Position::AfterPort];
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let request =
        format!("GET {url} HTTP/1.0\r\nHost: {host}\r\nUser-Agent: {AGENT}\r\n{headers}\r\n");
    let mut stream = TcpStream::connect(&proxy.socket_addrs(|| None).ok()?[..]).await.ok()?;
    stream.write_all(request.as_bytes()).await.ok()?;
    let mut answer = Vec::new();
    stream.take(MAX_BYTES).read_to_end(&mut answer).await.ok()?;
    let body = answer.windows(4).position(|end| end == b"\r\n\r\n")? + 4;
    (answer.get(9..12) == Some(b"200")).then(|| answer.split_off(body))
}
