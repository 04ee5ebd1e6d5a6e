//! The login config: for each host, where its login form is and whose account to use.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::AuthError;
use crate::advice::{Advice, advice};
use crate::model::{SiteKey, hide_login, parse_typed_url};
use crate::text_file::{json, spelling};

const DEFAULT_SERVICE: &str = "pinchtab-webgraph";

const EXAMPLE: &str = r#"{"example.com": {"url": "https://example.com/login", "username": "ada"}}"#;

const KEYS: &[&str] = &[
    "url",
    "username",
    "userField",
    "passField",
    "submit",
    "successUrl",
    "keyringService",
    "click",
    "httpUsername",
];

/// Keys under which a secret has been put in the config by mistake, each with what it is and where it belongs.
const SECRET_KEYS: &[(&str, &str, &str)] = &[
    ("password", "a password", "PWG_PASSWORD"),
    ("httpPassword", "a password", "PWG_HTTP_PASSWORD"),
    ("totp", "a seed", "PWG_TOTP_SEED"),
    ("totpSeed", "a seed", "PWG_TOTP_SEED"),
    ("totpSecret", "a seed", "PWG_TOTP_SEED"),
];

/// One host's entry. The selectors are detected where they are not given.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Login {
    #[serde(deserialize_with = "web_url")]
    pub url: Url,
    #[serde(default, deserialize_with = "account")]
    pub username: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub user_field: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub pass_field: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub submit: Option<String>,
    /// Text that the URL holds after a good login.
    #[serde(default, deserialize_with = "text")]
    pub success_url: Option<String>,
    /// The texts of the controls to click, in order, before the form is looked for.
    #[serde(default, deserialize_with = "texts")]
    pub click: Vec<String>,
    /// The account for HTTP authentication that stands in front of the form.
    #[serde(default, deserialize_with = "account")]
    pub http_username: Option<String>,
    #[serde(default, deserialize_with = "text")]
    keyring_service: Option<String>,
    /// Whether pwg stores it, so that messages cannot point to a config.
    #[serde(skip)]
    pub is_stored: bool,
}

/// A text without the white space around it. A blank one counts as absent.
fn text<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let given = Option::<String>::deserialize(from)?;
    Ok(given.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// A username, with its accents composed as a keyboard types them.
fn account<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match text(from)? {
        Some(name) if name.contains(char::is_control) => {
            Err(serde::de::Error::custom("it holds a line break or another control character"))
        }
        name => Ok(name.map(|name| name.nfc().collect())),
    }
}

/// One text or a list of them.
fn texts<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let items = match Value::deserialize(from)? {
        Value::Array(items) => items,
        one => vec![one],
    };
    let read = items.into_iter().filter_map(|item| text(item).transpose());
    read.collect::<Result<_, _>>().map_err(serde::de::Error::custom)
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
    /// A login that pwg stores. An empty text counts as absent.
    pub fn stored(url: Url, username: &str, click: &str) -> Self {
        Self {
            url,
            username: (!username.is_empty()).then(|| username.nfc().collect()),
            user_field: None,
            pass_field: None,
            submit: None,
            success_url: None,
            click: (!click.is_empty()).then(|| click.to_owned()).into_iter().collect(),
            http_username: None,
            keyring_service: None,
            is_stored: true,
        }
    }

    /// What messages call the place that it came from.
    pub fn source(&self) -> &'static str {
        if self.is_stored { "the saved login" } else { "the config" }
    }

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
        let secret = keys.find_map(|key| {
            let near = spelling::nearest(key, SECRET_KEYS.iter().map(|secret| secret.0))?;
            SECRET_KEYS.iter().find(|secret| secret.0 == near)
        });
        if let Some((_, what, variable)) = secret {
            let cause = advice!(
                "the entry for {host} holds {what}";
                "move it to the system keyring or {variable}"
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

    pub fn keyring_service(&self) -> &str {
        self.keyring_service.as_deref().unwrap_or(DEFAULT_SERVICE)
    }

    pub fn failed(&self, cause: impl Into<String>) -> AuthError {
        let (url, cause) = (self.url.to_string(), cause.into());
        if self.is_stored {
            AuthError::StoredLoginFailed { url, cause }
        } else {
            AuthError::LoginFailed { url, cause }
        }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(key: &str, value: Value) -> Result<Login, String> {
        let entry = json!({ "url": "http://a.test/", key: value });
        Login::read(Path::new("login.json"), (&"a.test".to_owned(), &entry))
            .map_err(|it| it.to_string())
    }

    #[test]
    fn texts_are_read_as_they_would_be_typed() {
        let name = parse("username", json!(" Jose\u{301}\n")).unwrap().username;
        assert_eq!(name.as_deref(), Some("Jos\u{e9}"));
        assert_eq!(parse("passField", json!(" ")).unwrap().pass_field, None);
        assert_eq!(
            parse("click", json!(["Staff ", "", "Log in"])).unwrap().click,
            ["Staff", "Log in"]
        );
        assert!(parse("username", json!("a\tda")).err().unwrap().contains("username: it holds"));
        assert!(parse("click", json!(7)).err().unwrap().contains("click"));
    }
}
