//! Fetching a site's files for crawlers, without the browser.

use std::io::Read;
use std::time::Duration;

use encoding_rs::Encoding;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use url::{Position, Url};

use crate::browser::{Guard, Launch};

pub(super) const AGENT: &str = "pwg";
const TIME_LIMIT: Duration = Duration::from_secs(15);

/// Room for the head of a proxy's answer.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Fetcher {
    client: ureq::Agent,
    guard: Guard,
    /// An HTTP proxy, which takes plain requests for plain sites.
    forward_proxy: Option<Url>,
}

/// A file that a site has.
pub(super) struct Fetched {
    pub body: Vec<u8>,
    /// Whether it goes on past the limit.
    pub is_cut: bool,
    pub is_html: bool,
    pub charset: Option<&'static Encoding>,
}

impl Fetcher {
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
        }
    }

    pub fn is_site(&self, url: &Url) -> bool {
        self.guard.is_site(url)
    }

    /// The first `limit` bytes of a file, unless the site answers with an error or not in time.
    pub async fn get(&self, url: &Url, limit: u64) -> Option<Fetched> {
        let headers = self.guard.headers_for(url);
        let (content_type, mut body) = match &self.forward_proxy {
            Some(proxy) if url.scheme() == "http" => {
                let request = get_through(proxy, url, headers, limit + HEAD_BYTES);
                tokio::time::timeout(TIME_LIMIT, request).await.ok()??
            }
            _ => self.get_directly(url, headers, limit + 1).await?,
        };
        let is_cut = body.len() as u64 > limit;
        body.truncate(limit as usize);
        let content_type = content_type.to_ascii_lowercase();
        let label = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
        let charset = label.and_then(|name| Encoding::for_label(name.trim_matches('"').as_bytes()));
        Some(Fetched { body, is_cut, is_html: content_type.contains("html"), charset })
    }

    /// The content type and the body.
    async fn get_directly(
        &self,
        url: &Url,
        headers: &[(String, String)],
        limit: u64,
    ) -> Option<(String, Vec<u8>)> {
        let request =
            headers.iter().fold(self.client.get(url.as_str()), |request, (name, value)| {
                request.header(name, value)
            });
        let read = move || {
            let (head, body) = request.call().ok()?.into_parts();
            let mut bytes = Vec::new();
            body.into_reader().take(limit).read_to_end(&mut bytes).ok()?;
            let kind = head.headers.get("content-type").and_then(|value| value.to_str().ok());
            head.status.is_success().then(|| (kind.unwrap_or_default().to_owned(), bytes))
        };
        tokio::task::spawn_blocking(read).await.ok()?
    }
}

/// ureq asks a proxy for a tunnel even to a plain site, which many refuse. HTTP/1.0 keeps the answer
/// simple: a head, then the body until the connection closes.
async fn get_through(
    proxy: &Url,
    url: &Url,
    headers: &[(String, String)],
    limit: u64,
) -> Option<(String, Vec<u8>)> {
    let host = &url[Position::BeforeHost..Position::AfterPort];
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let request =
        format!("GET {url} HTTP/1.0\r\nHost: {host}\r\nUser-Agent: {AGENT}\r\n{headers}\r\n");
    let mut stream = TcpStream::connect(&proxy.socket_addrs(|| None).ok()?[..]).await.ok()?;
    stream.write_all(request.as_bytes()).await.ok()?;
    let mut answer = Vec::new();
    stream.take(limit).read_to_end(&mut answer).await.ok()?;
    let body = answer.split_off(answer.windows(4).position(|end| end == b"\r\n\r\n")? + 4);
    let head = String::from_utf8_lossy(&answer).to_ascii_lowercase();
    let kind = head.lines().find_map(|line| line.strip_prefix("content-type:")).unwrap_or_default();
    (head.get(9..12) == Some("200")).then(|| (kind.to_owned(), body))
}
