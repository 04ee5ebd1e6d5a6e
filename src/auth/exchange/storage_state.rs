//! Playwright's storageState files.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::browser::Cookie;
use crate::page::{Database, Session, Stored};
use crate::text_file;

#[derive(Serialize, Deserialize)]
pub(super) struct StorageState {
    #[serde(default)]
    cookies: Vec<StateCookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StateCookie {
    name: String,
    value: String,
    domain: String,
    path: Option<String>,
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<SameSite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SameSite {
    #[serde(alias = "strict", alias = "STRICT")]
    Strict,
    #[serde(alias = "lax", alias = "LAX")]
    Lax,
    #[serde(alias = "none", alias = "NONE")]
    None,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    origin: String,
    #[serde(rename = "localStorage", default)]
    local_storage: Vec<Entry>,
    #[serde(rename = "indexedDB", default, skip_serializing_if = "Vec::is_empty")]
    databases: Vec<Database>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    value: String,
}

/// The session in a file's text. An error says where the fault is, and quotes no value.
pub(super) fn parse(text: &str) -> Result<Session, String> {
    let json: Value = text_file::json::parse(text)?;
    if json.get("cookies").or(json.get("origins")).is_none() {
        return Err("it is JSON with neither \"cookies\" nor \"origins\"".to_owned());
    }
    let state: StorageState = serde_path_to_error::deserialize(json).map_err(|error| {
        let cause = error.inner().to_string();
        match cause.strip_prefix("missing field ") {
            Some(field) => format!("{} has no {field}", error.path()),
            None if cause.starts_with("unknown variant") => {
                format!("{} is not Strict, Lax or None", error.path())
            }
            None => format!("{} has a value of the wrong type", error.path()),
        }
    })?;
    Ok(Session {
        cookies: state.cookies.into_iter().map(Cookie::from).collect(),
        storage: state.origins.into_iter().map(Stored::from).collect(),
        url_with_id: None,
    })
}

pub(super) fn of(session: &Session) -> StorageState {
    StorageState {
        cookies: session.cookies.iter().cloned().map(StateCookie::from).collect(),
        origins: session.storage.iter().cloned().map(Origin::from).collect(),
    }
}

impl From<StateCookie> for Cookie {
    fn from(cookie: StateCookie) -> Self {
        let same_site = match cookie.same_site {
            Some(SameSite::Strict) => Some("Strict"),
            Some(SameSite::Lax) => Some("Lax"),
            Some(SameSite::None) if cookie.secure => Some("None"),
            // Firefox and WebKit report "None" for a cookie with no SameSite. Only a secure one may have it.
            Some(SameSite::None) | None => None,
        };
        let is_cross_site = cookie.has_cross_site_ancestor.unwrap_or(true);
        Self {
            name: cookie.name,
            value: cookie.value,
            domain: cookie.domain.to_ascii_lowercase(),
            path: cookie.path.unwrap_or_else(|| "/".to_owned()),
            expires: cookie.expires.filter(|time| *time > 0.0).unwrap_or(-1.0),
            http_only: cookie.http_only,
            secure: cookie.secure,
            same_site: same_site.map(str::to_owned),
            partition_key: cookie
                .partition_key
                .map(|site| json!({ "topLevelSite": site, "hasCrossSiteAncestor": is_cross_site })),
        }
    }
}

impl From<Cookie> for StateCookie {
    fn from(cookie: Cookie) -> Self {
        let partition = cookie.partition_key.unwrap_or_default();
        Self {
            name: cookie.name,
            value: cookie.value,
            domain: cookie.domain,
            path: Some(cookie.path),
            expires: Some(if cookie.expires < 0.0 { -1.0 } else { cookie.expires }),
            http_only: cookie.http_only,
            secure: cookie.secure,
            same_site: Some(match cookie.same_site.as_deref() {
                Some("Strict") => SameSite::Strict,
                Some("None") => SameSite::None,
                _ => SameSite::Lax,
            }),
            partition_key: partition["topLevelSite"].as_str().map(str::to_owned),
            has_cross_site_ancestor: partition["hasCrossSiteAncestor"].as_bool(),
        }
    }
}

impl From<Origin> for Stored {
    fn from(Origin { origin, local_storage, databases }: Origin) -> Self {
        let origin = Url::parse(&origin).map_or(origin, |url| url.origin().ascii_serialization());
        let local = local_storage.into_iter().map(|entry| (entry.name, entry.value)).collect();
        Self { origin, local, databases, ..Self::default() }
    }
}

impl From<Stored> for Origin {
    fn from(Stored { origin, local, databases, .. }: Stored) -> Self {
        let local_storage = local.into_iter().map(|(name, value)| Entry { name, value }).collect();
        Self { origin, local_storage, databases }
    }
}
