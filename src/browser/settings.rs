//! How a browser is started.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::{BrowserError, Guard};
use crate::http::Trust;
use crate::model::SiteKey;

/// The size of every window's viewport, in CSS pixels: a laptop's, so that apps show their desktop
/// layout.
pub const VIEWPORT: (u32, u32) = (1366, 900);

/// Which browser to start, and how.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The program, by name or path. Without one, `PWG_BROWSER` and then PATH are searched.
    pub program: Option<PathBuf>,
    pub headed: bool,
    /// Whether to leave scripts unoptimised. That work has threads of its own, and does not pay for a
    /// page that lives for a second while every core is busy.
    pub saves_processor: bool,
    pub proxy: Option<Url>,
    pub guard: Guard,
    /// A WebDriver server to ask for browsers. `program` is then only a browser's name.
    pub webdriver: Option<Url>,
    pub trust: Trust,
    /// The page that is opened first, if the guard has no site.
    pub first_url: Option<Url>,
}

impl Launch {
    /// The preferences that make a Chromium trust private certificates, if there are any. They need
    /// the slower full browser, so `SSL_CERT_FILE` is ignored for plain HTTP on this machine.
    pub(super) fn certificate_preferences(&self) -> Option<Value> {
        let start = self.guard.site.as_ref().or(self.first_url.as_ref());
        let is_plain = start.is_some_and(|url| url.scheme() == "http" && SiteKey::is_local(url));
        let certificates = if is_plain { self.trust.named() } else { self.trust.all() };
        let anchors: Vec<_> =
            certificates.anchors().map(|der| BASE64_STANDARD.encode(der)).collect();
        (!anchors.is_empty() && !self.trust.is_insecure())
            .then(|| json!({ "certificates": { "ca_certificates": anchors } }))
    }

    /// Fails if `--ca-cert` was given for this browser, which cannot be told what to trust.
    pub(super) fn refuse_ca_cert(&self, browser: &str) -> Result<(), BrowserError> {
        if self.trust.is_insecure() || self.trust.named().anchors().next().is_none() {
            return Ok(());
        }
        Err(BrowserError::CannotTrust(browser.to_owned()))
    }

    /// The proxy's scheme, and its host and port.
    pub(super) fn proxy_parts(&self) -> Option<(&str, String)> {
        let proxy = self.proxy.as_ref()?;
        let port = proxy.port_or_known_default().unwrap_or(1080);
        Some((proxy.scheme(), format!("{}:{port}", proxy.host_str()?)))
    }
}

/// The program that the user has named, if any.
pub(super) fn chosen_program(named: Option<&Path>) -> Option<PathBuf> {
    let setting = || std::env::var_os("PWG_BROWSER").filter(|name| !name.is_empty());
    named.map(Path::to_owned).or_else(|| setting().map(PathBuf::from))
}
