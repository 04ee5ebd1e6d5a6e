//! HTTP without a browser, and the certificates that both it and a browser trust.

mod certificates;
mod trust;
mod verifier;

use std::error::Error;
use std::fmt::Display;
use std::iter::successors;
use std::sync::OnceLock;

use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Response};

pub use self::certificates::Certificates;
pub use self::trust::Trust;

/// The settings of a client that names pwg and trusts the platform's certificates. It keeps no
/// connection open, so any runtime may use it.
pub fn builder() -> ClientBuilder {
    choose_tls();
    let agent = concat!("pwg/", env!("CARGO_PKG_VERSION"));
    Client::builder().user_agent(agent).pool_max_idle_per_host(0)
}

/// A client that follows no redirect. Plain HTTP works even on a machine without certificates.
pub fn client(configure: impl Fn(ClientBuilder) -> ClientBuilder) -> reqwest::Result<Client> {
    let settings = || configure(builder().redirect(Policy::none()));
    settings().build().or_else(|_| settings().tls_certs_only([]).build())
}

/// A [`client`] that uses no proxy. It is shared, because loading the certificates is slow.
pub fn direct() -> reqwest::Result<Client> {
    static SHARED: OnceLock<Client> = OnceLock::new();
    if let Some(shared) = SHARED.get() {
        return Ok(shared.clone());
    }
    let made = client(ClientBuilder::no_proxy)?;
    Ok(SHARED.get_or_init(|| made).clone())
}

/// The first `limit` bytes of a response's body.
pub async fn read_body(mut response: Response, limit: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(limit);
    Ok(body)
}

/// An error, then its source, and so on.
pub fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    successors(Some(error), |&error| error.source())
}

/// The innermost cause of a failed request. reqwest's own message gives only the URL.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

/// Makes TLS work in libraries that take no settings for it. Two providers are compiled in, so
/// rustls picks none by itself, and panics when it needs one.
pub fn choose_tls() {
    // It fails only if one is in place.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
}

/// An error status in plain words.
pub fn answered(status: impl Display) -> String {
    format!("the server answered {status}")
}
