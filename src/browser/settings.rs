//! How a browser is started.

use std::path::{Path, PathBuf};

use url::Url;

use super::Guard;

/// The size of every window's viewport, in CSS pixels: a laptop's, so that apps show their desktop
/// layout.
pub(super) const VIEWPORT: (u32, u32) = (1366, 900);

/// Which browser to start, and how.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The program, by name or path. Without one, `PWG_BROWSER` and then PATH are searched.
    pub program: Option<PathBuf>,
    pub headed: bool,
    pub proxy: Option<Url>,
    pub guard: Guard,
    /// A WebDriver server to ask for browsers. `program` is then only a browser's name.
    pub webdriver: Option<Url>,
}

impl Launch {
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
