//! What a site tells crawlers: robots.txt and sitemaps. They are fetched without the browser.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use texting_robots::Robot;
use tokio::sync::Mutex;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use crate::browser::{Guard, Launch};

const AGENT: &str = "pwg";
const MAX_BYTES: u64 = 50 << 20;
const MAX_SITEMAPS: usize = 20;
const MAX_SEEDS: usize = 50_000;

/// The longest `Crawl-delay` that is obeyed, in seconds.
const MAX_DELAY: f32 = 60.0;

/// Fetches and remembers each origin's robots.txt.
pub(super) struct Robots {
    client: ureq::Agent,
    guard: Guard,
    known: Mutex<HashMap<String, Option<Arc<Robot>>>>,
}

impl Robots {
    pub fn new(launch: &Launch) -> Self {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        // A redirect could carry the user's headers to another host.
        let redirects = if launch.guard.headers.is_empty() { 5 } else { 0 };
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(launch.proxy.as_ref().and_then(|proxy| ureq::Proxy::new(proxy.as_str()).ok()))
            .max_redirects(redirects)
            .user_agent(concat!("pwg/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(Duration::from_secs(15)));
        Self { client: config.build().into(), guard: launch.guard.clone(), known: Mutex::default() }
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
