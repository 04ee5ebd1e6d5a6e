//! The login config: for each host, where its login form is and whose account to use.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use super::AuthError;
use crate::advice::{Advice, advice};
use crate::model::{SiteKey, hide_login, parse_typed_url};
use crate::secrets::KeyringEntry;
use crate::text_file::{json, spelling};

const DEFAULT_SERVICE: &str = "pinchtab-webgraph";

const EXAMPLE: &str = r#"{"example.com": {"url": "https://example.com/login", "username": "ada"}}"#;

const KEYS: &[&str] =
    &["url", "username", "userField", "passField", "submit", "successUrl", "keyringService"];

/// One host's entry. The selectors are detected where they are not given.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Login {
    #[serde(deserialize_with = "web_url")]
    pub url: Url,
    pub username: Option<String>,
    pub user_field: Option<String>,
    pub pass_field: Option<String>,
    pub submit: Option<String>,
    /// Text that the URL holds after a good login.
    pub success_url: Option<String>,
    keyring_service: Option<String>,
}

fn web_url<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Url, D::Error> {
    let text = String::deserialize(from)?;
    parse_typed_url(&text)
        .map_err(|cause| serde::de::Error::custom(format!("it is no web URL: {cause}")))
}

/// The login page in a config's entry for a host, or in its only entry.
pub fn login_url(path: &Path, host: Option<&Url>) -> Result<Url, AuthError> {
    Ok(Login::required(path, host)?.url)
}

impl Login {
    /// The entry for a host, or the only one.
    pub fn required(path: &Path, host: Option<&Url>) -> Result<Self, AuthError> {
        let entries = read(path)?;
        let hosts = || entries.keys().map(|host| hide_login(host)).collect::<Vec<_>>().join(", ");
        let entry = match (entries.iter().next(), host) {
            (None, _) => Err(advice!("it has no entry"; "write one like {EXAMPLE}")),
            (_, Some(host)) => entry_for(&entries, host).ok_or_else(|| {
                advice!("it has no entry for {}", SiteKey::of(host); "its hosts are: {}", hosts())
            }),
            (Some(only), None) if entries.len() == 1 => Ok(only),
            _ => Err(advice!("it has several entries"; "name one with --host: {}", hosts())),
        };
        Self::read(path, entry.map_err(|cause| invalid(path, cause))?)
    }

    /// The entry for a site, if the file has one.
    pub fn for_site(path: &Path, site: &Url) -> Result<Option<Self>, AuthError> {
        let entries = read(path)?;
        entry_for(&entries, site).map(|entry| Self::read(path, entry)).transpose()
    }

    fn read(path: &Path, (host, entry): (&String, &Value)) -> Result<Self, AuthError> {
        let (host, mut keys) =
            (hide_login(host), entry.as_object().into_iter().flat_map(Map::keys));
        if keys.any(|key| spelling::nearest(key, ["password"]).is_some()) {
            let cause = advice!(
                "the entry for {host} holds a password";
                "move it to the system keyring or PWG_PASSWORD"
            );
            return Err(invalid(path, cause));
        }
        let fault = |cause: String| invalid(path, advice!("in the entry for {host}: {cause}"));
        if !entry.is_object() {
            return Err(fault(
                r#"it must be an object, like {"url": "…", "username": "…"}"#.into(),
            ));
        }
        spelling::check_keys(entry, KEYS).map_err(fault)?;
        serde_path_to_error::deserialize(entry).map_err(|error| fault(error.to_string()))
    }

    /// The password, from `PWG_PASSWORD` or else the keyring.
    pub async fn password(&self) -> Result<String, AuthError> {
        if let Some(given) = std::env::var("PWG_PASSWORD").ok().filter(|text| !text.is_empty()) {
            return Ok(given);
        }
        let service = self.keyring_service.clone().unwrap_or_else(|| DEFAULT_SERVICE.to_owned());
        let username = self.username.clone().unwrap_or_default();
        let stored = KeyringEntry::new(&service, &username).get_async().await?;
        stored.ok_or(AuthError::NoPassword { username, service })
    }

    pub fn failed(&self, cause: impl Into<String>) -> AuthError {
        AuthError::LoginFailed { url: self.url.to_string(), cause: cause.into() }
    }
}

/// The entries by host, without comments.
fn read(path: &Path) -> Result<Map<String, Value>, AuthError> {
    if matches!(path.try_exists(), Ok(false)) {
        return Err(invalid(
            path,
            advice!(
                "there is no such file";
                "write it like {EXAMPLE}, or run `pwg login --by-hand URL`"
            ),
        ));
    }
    match json::read(path).map_err(|cause| invalid(path, advice!("{cause}")))? {
        Value::Object(mut entries) if !entries.get("url").is_some_and(Value::is_string) => {
            entries.retain(|key, entry| entry.is_object() || !json::is_comment(key));
            Ok(entries)
        }
        _ => Err(invalid(path, advice!("it must be an object keyed by host, like {EXAMPLE}"))),
    }
}

/// A key with the site's port wins over one without. A login page finds its own entry, on any host.
fn entry_for<'a>(entries: &'a Map<String, Value>, site: &Url) -> Option<(&'a String, &'a Value)> {
    let name = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    let with_port = |port| {
        entries.iter().find(|(key, _)| {
            parse_typed_url(key).is_ok_and(|key| name(&key) == name(site) && key.port() == port)
        })
    };
    let is_its_login = |(_, entry): &(&String, &Value)| {
        entry["url"].as_str().and_then(|url| parse_typed_url(url).ok()).as_ref() == Some(site)
    };
    with_port(site.port()).or_else(|| with_port(None)).or_else(|| entries.iter().find(is_its_login))
}

fn invalid(path: &Path, fault: Advice) -> AuthError {
    AuthError::LoginConfig { path: path.to_owned(), fault }
}
