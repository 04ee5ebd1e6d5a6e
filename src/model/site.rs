//! The name under which a site is stored.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// A site's host, with the port if that is not the scheme's default.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SiteKey(String);

impl SiteKey {
    /// The site that a URL belongs to.
    pub fn of(url: &Url) -> Self {
        let host = url.host_str().unwrap_or_default();
        Self(match url.port() {
            Some(port) => format!("{host}:{port}"),
            None => host.to_owned(),
        })
    }

    /// Reads a site as a person types it: a host, a host and port, or a URL.
    pub fn parse(typed: &str) -> Option<Self> {
        let url = super::parse_url_with_login(typed).ok()?;
        // A plain word before a slash is more likely a folder.
        let is_word = url.port().is_none() && url.domain().is_some_and(|name| !name.contains('.'));
        if is_word && url.path() != "/" && !typed.contains("://") && !Self::is_local(&url) {
            return None;
        }
        let key = Self::of(&url);
        let plain = key.0.chars().all(|c| c.is_ascii_alphanumeric() || "._-:[]".contains(c));
        (plain && key.host().contains(|c| c != '.')).then_some(key)
    }

    /// The key less its port.
    pub fn host(&self) -> &str {
        match self.0.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => host,
            _ => &self.0,
        }
    }

    /// Whether this key, as typed, can stand for a stored one: it is the same, has no port, or
    /// spells out a default port.
    pub fn can_mean(&self, stored: &Self) -> bool {
        self == stored
            || match &self.0[self.host().len()..] {
                "" => stored.host() == self.host(),
                ":80" | ":443" => stored.0 == self.host(),
                _ => false,
            }
    }

    /// Whether a URL points at this machine.
    pub fn is_local(url: &Url) -> bool {
        match url.host() {
            Some(Host::Domain(name)) => {
                name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
            }
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
            None => false,
        }
    }

    /// The key as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SiteKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::SiteKey;

    #[test]
    fn hosts_are_read_as_people_type_them() {
        for (typed, key, host) in [
            (" Example.COM/ ", "example.com", "example.com"),
            ("http://127.0.0.1:8000/admin/", "127.0.0.1:8000", "127.0.0.1"),
            ("[::1]", "[::1]", "[::1]"),
            ("[::1]:81", "[::1]:81", "[::1]"),
        ] {
            let site = SiteKey::parse(typed).unwrap();
            assert_eq!((site.as_str(), site.host()), (key, host));
        }
    }

    #[test]
    fn paths_are_not_hosts() {
        for typed in ["", "..", "../etc", "a/b", "a b", "a;b", "a:b"] {
            assert_eq!(SiteKey::parse(typed), None, "{typed}");
        }
    }
}
