//! Fetching a site's files for crawlers, without the browser.

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use ureq::{Proxy, ProxyProtocol};
use url::{Position, Url};

use crate::browser::{Guard, Launch};
use crate::http::answered;
use crate::model::SiteKey;

pub(super) const AGENT: &str = "pwg";
const TIME_LIMIT: Duration = Duration::from_secs(15);

/// The most redirects that are followed: as many as RFC 9309 asks of a crawler.
const MAX_REDIRECTS: usize = 5;

/// The size allowed for the status line and headers of a proxy's response.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Fetcher {
    client: ureq::Agent,
    guard: Guard,
    /// The proxy that the user named.
    proxy: Option<Proxy>,
}

/// A file that a site has.
pub(super) struct Fetched {
    pub body: Vec<u8>,
    /// Whether it goes on past the limit.
    pub is_cut: bool,
    pub is_html: bool,
    /// The charset of its `Content-Type`, else UTF-8.
    pub encoding: &'static Encoding,
}

/// Why a file was not fetched.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum FetchError {
    /// An error status, or a redirect that cannot be followed.
    #[error("{}", answered(.0))]
    Status(u16),
    #[error("it redirects more than {MAX_REDIRECTS} times")]
    TooManyRedirects,
    #[error("no answer came within {} s", TIME_LIMIT.as_secs())]
    Timeout,
    #[error("the connection was cut")]
    Cut,
    #[error("the connection failed: {0}")]
    Connect(String),
}

/// One answer of a server.
struct Response {
    status: u16,
    content_type: String,
    location: Option<String>,
    body: Vec<u8>,
}

impl Fetcher {
    pub fn new(launch: &Launch) -> Self {
        let config = crate::http::client()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIME_LIMIT));
        // Browsers let a SOCKS5 proxy resolve host names, which ureq calls socks5h.
        let proxy = launch.proxy.as_ref().map(|url| url.as_str().replace("socks5:", "socks5h:"));
        Self {
            client: config.build().into(),
            guard: launch.guard.clone(),
            proxy: proxy.and_then(|url| Proxy::new(&url).ok()),
        }
    }

    pub fn is_site(&self, url: &Url) -> bool {
        self.guard.is_site(url)
    }

    /// The first `limit` bytes of a file.
    pub async fn get(&self, url: &Url, limit: u64) -> Result<Fetched, FetchError> {
        let response = tokio::time::timeout(TIME_LIMIT, self.follow_redirects(url, limit)).await;
        let Response { content_type, mut body, .. } = response.or(Err(FetchError::Timeout))??;
        let is_cut = body.len() as u64 > limit;
        body.truncate(limit as usize);
        let content_type = content_type.to_ascii_lowercase();
        let label = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
        let charset = label.and_then(|name| Encoding::for_label(name.trim_matches('"').as_bytes()));
        Ok(Fetched {
            body,
            is_cut,
            is_html: content_type.contains("html"),
            encoding: charset.unwrap_or(UTF_8),
        })
    }

    /// Each hop is a request of its own, so that only those to the site get the user's headers.
    async fn follow_redirects(&self, url: &Url, limit: u64) -> Result<Response, FetchError> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.request(&url, limit).await?;
            let next = response.location.as_ref().and_then(|location| url.join(location).ok());
            match (response.status, next) {
                (200..300, _) => return Ok(response),
                (300..400, Some(next)) if matches!(next.scheme(), "http" | "https") => url = next,
                (status, _) => return Err(FetchError::Status(status)),
            }
        }
        Err(FetchError::TooManyRedirects)
    }

    /// The proxy that the browser uses for a URL: the named one, else that of the environment.
    fn proxy_for(&self, url: &Url) -> Option<Proxy> {
        if self.proxy.is_some() || SiteKey::is_local(url) {
            return self.proxy.clone();
        }
        let uri = url.as_str().parse().ok()?;
        Proxy::try_from_env().filter(|proxy| !proxy.is_no_proxy(&uri))?;
        // ureq takes the first of these variables whatever the scheme, and browsers do not.
        let names = [format!("{}_proxy", url.scheme()), "all_proxy".to_owned()];
        let mut names = names.into_iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
        names.find_map(|name| Proxy::new(&std::env::var(name).ok()?).ok())
    }

    async fn request(&self, url: &Url, limit: u64) -> Result<Response, FetchError> {
        let (headers, proxy) = (self.guard.headers_for(url), self.proxy_for(url));
        if let Some(proxy) = &proxy
            && proxy.protocol() == ProxyProtocol::Http
            && url.scheme() == "http"
        {
            return request_through(proxy, url, headers, limit + HEAD_BYTES).await;
        }
        let mut request = self.client.get(url.as_str()).config().proxy(proxy).build();
        for (name, value) in headers {
            request = request.header(name, value);
        }
        let read = move || {
            let (head, reader) = request.call()?.into_parts();
            let mut body = Vec::new();
            if head.status.is_success() {
                reader.into_reader().take(limit + 1).read_to_end(&mut body)?;
            }
            let header =
                |name| Some(String::from_utf8_lossy(head.headers.get(name)?.as_bytes()).into());
            Ok(Response {
                status: head.status.as_u16(),
                content_type: header("content-type").unwrap_or_default(),
                location: header("location"),
                body,
            })
        };
        tokio::task::spawn_blocking(read).await.unwrap_or(Err(FetchError::Cut))
    }
}

/// ureq asks a proxy for a tunnel even to a plain site, which many refuse. HTTP/1.0 keeps the answer
/// simple: a head, then the body until the connection closes.
async fn request_through(
    proxy: &Proxy,
    url: &Url,
    headers: &[(String, String)],
    limit: u64,
) -> Result<Response, FetchError> {
    let host = &url[Position::BeforeHost..Position::AfterPort];
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let target = &url[..Position::AfterQuery];
    let request =
        format!("GET {target} HTTP/1.0\r\nHost: {host}\r\nUser-Agent: {AGENT}\r\n{headers}\r\n");
    let mut stream = TcpStream::connect(format!("{}:{}", proxy.host(), proxy.port())).await?;
    stream.write_all(request.as_bytes()).await?;
    let mut answer = Vec::new();
    stream.take(limit).read_to_end(&mut answer).await?;
    let head_end = answer.windows(4).position(|end| end == b"\r\n\r\n").ok_or(FetchError::Cut)?;
    let body = answer.split_off(head_end + 4);
    let head = String::from_utf8_lossy(&answer);
    let header = |wanted: &str| {
        let mut fields = head.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|it| it.1.trim().to_owned())
    };
    Ok(Response {
        status: head.get(9..12).and_then(|code| code.parse().ok()).ok_or(FetchError::Cut)?,
        content_type: header("content-type").unwrap_or_default(),
        location: header("location"),
        body,
    })
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof
            | ErrorKind::ConnectionReset
            | ErrorKind::ConnectionAborted
            | ErrorKind::BrokenPipe => Self::Cut,
            ErrorKind::TimedOut => Self::Timeout,
            _ => Self::Connect(error.to_string()),
        }
    }
}

impl From<ureq::Error> for FetchError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Io(error) => error.into(),
            ureq::Error::Timeout(_) => Self::Timeout,
            error => Self::Connect(error.to_string()),
        }
    }
}
