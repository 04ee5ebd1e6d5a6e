//! Fetching a site's files for crawlers, without the browser.

use std::io::{self, ErrorKind};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use reqwest::header::{CONTENT_TYPE, HeaderName, LOCATION};
use reqwest::{Client, NoProxy, Proxy, Response};
use tokio::sync::OnceCell;
use url::Url;

use crate::browser::{Guard, Launch};
use crate::http::{self, answered};
use crate::model::SiteKey;

const TIME_LIMIT: Duration = Duration::from_secs(15);

/// The most redirects that are followed: as many as RFC 9309 asks of a crawler.
const MAX_REDIRECTS: usize = 5;

pub(super) struct Fetcher {
    /// Made for the first request.
    client: OnceCell<Client>,
    guard: Guard,
    /// The proxy that the user named.
    proxy: Option<Url>,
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

impl Fetcher {
    pub fn new(launch: &Launch) -> Self {
        Self { client: OnceCell::new(), guard: launch.guard.clone(), proxy: launch.proxy.clone() }
    }

    pub fn is_site(&self, url: &Url) -> bool {
        self.guard.is_site(url)
    }

    /// The first `limit` bytes of a file.
    pub async fn get(&self, url: &Url, limit: u64) -> Result<Fetched, FetchError> {
        let fetch = async { read(self.follow_redirects(url).await?, limit as usize).await };
        tokio::time::timeout(TIME_LIMIT, fetch).await.or(Err(FetchError::Timeout))?
    }

    /// Each hop is a request of its own, so that only those to the site get the user's headers.
    async fn follow_redirects(&self, url: &Url) -> Result<Response, FetchError> {
        let client = self.client.get_or_try_init(async || self.make_client()).await?;
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = client.get(url.clone());
            for (name, value) in self.guard.headers_for(&url) {
                request = request.header(name, value);
            }
            let response = request.send().await?;
            let next = header(&response, LOCATION).and_then(|location| url.join(&location).ok());
            match (response.status().as_u16(), next) {
                (200..300, _) => return Ok(response),
                (300..400, Some(next)) if matches!(next.scheme(), "http" | "https") => url = next,
                (status, _) => return Err(FetchError::Status(status)),
            }
        }
        Err(FetchError::TooManyRedirects)
    }

    /// A client with the proxy that the browser uses: the named one, else that of the environment.
    fn make_client(&self) -> reqwest::Result<Client> {
        let proxy = match &self.proxy {
            // Browsers let a SOCKS5 proxy resolve host names, which reqwest calls socks5h.
            Some(url) => Proxy::all(url.as_str().replace("socks5:", "socks5h:"))?,
            None => Proxy::custom(environment_proxy).no_proxy(NoProxy::from_env()),
        };
        http::client(|settings| settings.proxy(proxy.clone()))
    }
}

/// The environment's proxy for a URL. As in browsers, this machine is never reached through it.
fn environment_proxy(url: &Url) -> Option<String> {
    if SiteKey::is_local(url) {
        return None;
    }
    let names = [format!("{}_proxy", url.scheme()), "all_proxy".to_owned()];
    let names = names.into_iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
    names.filter_map(|name| std::env::var(name).ok()).find(|proxy| !proxy.is_empty())
}

async fn read(response: Response, limit: usize) -> Result<Fetched, FetchError> {
    let content_type = header(&response, CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase();
    let label = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
    let charset = label.and_then(|name| Encoding::for_label(name.trim_matches('"').as_bytes()));
    let mut body = http::read_body(response, limit + 1).await?;
    let is_cut = body.len() > limit;
    body.truncate(limit);
    Ok(Fetched {
        body,
        is_cut,
        is_html: content_type.contains("html"),
        encoding: charset.unwrap_or(UTF_8),
    })
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into())
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let is_cut = http::causes(&error).any(|cause| {
            let kind = cause.downcast_ref().map(io::Error::kind);
            matches!(kind, Some(UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe))
                || cause.downcast_ref().is_some_and(hyper::Error::is_incomplete_message)
        });
        if error.is_timeout() {
            Self::Timeout
        } else if is_cut {
            Self::Cut
        } else {
            Self::Connect(http::root_cause(&error))
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// Fetches at most four bytes from a server that sends `reply` and then closes.
    async fn fetch(reply: &'static str) -> Result<Fetched, FetchError> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = Url::parse(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await.unwrap();
            assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
            stream.write_all(reply.as_bytes()).await.unwrap();
        });
        Fetcher::new(&Launch::default()).get(&url, 4).await
    }

    #[tokio::test]
    async fn a_long_file_is_cut_at_the_limit() {
        let whole = fetch("HTTP/1.0 200 OK\r\n\r\nabcd").await.unwrap();
        let long = fetch("HTTP/1.0 200 OK\r\n\r\nabcde").await.unwrap();
        assert_eq!((&*long.body, long.is_cut, whole.is_cut), (&b"abcd"[..], true, false));
    }

    #[tokio::test]
    async fn a_response_that_ends_early_is_a_cut_connection() {
        for reply in ["", "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\na"] {
            assert!(matches!(fetch(reply).await, Err(FetchError::Cut)), "{reply}");
        }
    }
}
