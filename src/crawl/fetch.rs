//! Fetching a site's files for crawlers, without the browser.

use std::io::{self, ErrorKind};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, LOCATION, WWW_AUTHENTICATE};
use reqwest::{Client, ClientBuilder, NoProxy, Proxy, Response};
use tokio::sync::OnceCell;
use url::Url;

use crate::browser::{Guard, Launch};
use crate::http::{self, Trust, answered};
use crate::model::SiteKey;

const TIME_LIMIT: Duration = Duration::from_secs(15);

/// The most redirects that are followed: as many as RFC 9309 asks of a crawler.
const MAX_REDIRECTS: usize = 5;

pub(super) struct Fetcher {
    /// The client for the URLs that may need a proxy. It is made when first used.
    proxied: OnceCell<Client>,
    /// The client for HTTPS on this machine.
    local: OnceCell<Client>,
    trust: Trust,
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
        Self {
            proxied: OnceCell::new(),
            local: OnceCell::new(),
            trust: launch.trust.clone(),
            guard: launch.guard.clone(),
            proxy: launch.proxy.clone(),
        }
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
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send(&url).await?;
            let next = header(&response, LOCATION).and_then(|location| url.join(&location).ok());
            match (response.status().as_u16(), next) {
                (200..300, _) => return Ok(response),
                (300..400, Some(next)) if matches!(next.scheme(), "http" | "https") => url = next,
                (status, _) => return Err(FetchError::Status(status)),
            }
        }
        Err(FetchError::TooManyRedirects)
    }

    /// Sends a GET, and once more with the login's account if the server asks for one.
    async fn send(&self, url: &Url) -> reqwest::Result<Response> {
        let client = self.client_for(url).await?;
        let get = || {
            let headers = self.guard.headers_for(url).iter();
            headers.fold(client.get(url.clone()), |get, (name, value)| get.header(name, value))
        };
        let response = get().send().await?;
        let challenges = response.headers().get_all(WWW_AUTHENTICATE).into_iter();
        let challenges = challenges.filter_map(|header| header.to_str().ok());
        match self.guard.http_auth.authorization(url, challenges) {
            Some(answer) if response.status() == 401 => {
                get().header(AUTHORIZATION, answer).send().await
            }
            _ => Ok(response),
        }
    }

    /// A client with the proxy that the browser uses: the named one, else that of the environment,
    /// which is never used to reach this machine.
    async fn client_for(&self, url: &Url) -> reqwest::Result<Client> {
        if self.proxy.is_none() && SiteKey::is_local(url) {
            if url.scheme() == "http" {
                return http::direct();
            }
            let make = async || http::client(|it| self.trust.configure(it.no_proxy()));
            return self.local.get_or_try_init(make).await.cloned();
        }
        let make = async || {
            let proxies = match &self.proxy {
                // Browsers let a SOCKS5 proxy resolve host names, which reqwest calls socks5h.
                Some(url) => vec![Proxy::all(url.as_str().replace("socks5:", "socks5h:"))?],
                None => environment_proxies(|name| std::env::var(name).ok()),
            };
            http::client(|it| {
                let trusting = self.trust.configure(it.no_proxy());
                proxies.iter().cloned().fold(trusting, ClientBuilder::proxy)
            })
        };
        self.proxied.get_or_try_init(make).await.cloned()
    }
}

/// The proxies that environment variables name, in order of precedence. As in browsers, and unlike
/// in reqwest, a variable in lower case wins over one in upper case.
fn environment_proxies(variable: impl Fn(&str) -> Option<String>) -> Vec<Proxy> {
    let value = |name: &str| {
        [name, &name.to_uppercase()].into_iter().filter_map(&variable).find(|it| !it.is_empty())
    };
    let exceptions = value("no_proxy").and_then(|hosts| NoProxy::from_string(&hosts));
    let proxies = [
        value("http_proxy").map(Proxy::http),
        value("https_proxy").map(Proxy::https),
        value("all_proxy").map(Proxy::all),
    ];
    proxies.into_iter().flatten().flatten().map(|it| it.no_proxy(exceptions.clone())).collect()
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

    /// Starts a server that sends `reply` once, and then closes.
    async fn serve(reply: &'static str) -> std::net::SocketAddr {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await.unwrap();
            assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
            stream.write_all(reply.as_bytes()).await.unwrap();
        });
        address
    }

    /// Fetches at most four bytes of a reply.
    async fn fetch(reply: &'static str) -> Result<Fetched, FetchError> {
        let url = Url::parse(&format!("http://{}/", serve(reply).await)).unwrap();
        Fetcher::new(&Launch::default()).get(&url, 4).await
    }

    #[tokio::test]
    async fn a_host_in_no_proxy_is_reached_directly() {
        for (exception, expected) in [("shop.test", "site"), ("other.test", "proxy")] {
            let site = serve("HTTP/1.0 200 OK\r\n\r\nsite").await;
            let proxy = serve("HTTP/1.0 200 OK\r\n\r\nproxy").await;
            let proxies = environment_proxies(|name| match name {
                "http_proxy" => Some(proxy.to_string()),
                "NO_PROXY" => Some(exception.to_owned()),
                _ => None,
            });
            let client = http::client(|it| it.resolve("shop.test", site).proxy(proxies[0].clone()));
            let response = client.unwrap().get("http://shop.test/").send().await.unwrap();
            assert_eq!(response.text().await.unwrap(), expected);
        }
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
