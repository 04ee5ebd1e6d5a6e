//! What is saved for signing in to each site, with no secret in it.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;
use url::Url;

use super::AuthError;
use super::saved::{self, LoginKind, SessionFile};
use super::stored_login::{Account, StoredLogin};
use crate::advice::Advise;
use crate::disk;
use crate::model::{Profile, SiteKey, parse_typed_url, without_session_ids};
use crate::store::{Home, StoreError};

/// The extension of the file that notes where a site's crawls should begin.
const START: &str = "start";

/// One profile of a site that is crawled or has a login.
#[derive(Serialize)]
pub struct SiteLogins {
    host: SiteKey,
    profile: Profile,
    start: Option<Url>,
    /// Whether its last crawl met a login and had none.
    needs_login: bool,
    saved: Vec<SavedLogin>,
}

#[derive(Serialize)]
struct SavedLogin {
    kind: LoginKind,
    time: String,
    in_use: bool,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details {
    Password { account: Account, has_seed: bool, in_keyring: bool },
    Session { cookies: usize, has_storage: bool },
    Config { file: String },
    Unusable { error: String },
}

/// The sites of every profile, sorted by host and then by profile.
pub fn list_logins(home: &Home) -> Result<Vec<SiteLogins>, StoreError> {
    let mut all = Vec::new();
    for home in home.in_each_profile()? {
        let sites = saved::sites(&home)?.into_iter().chain(home.sites()?);
        // A site has one login with and without `www.`, and is listed as it was crawled.
        let sites: BTreeMap<_, _> = sites.map(|site| (saved::path(&home, &site), site)).collect();
        all.extend(sites.into_values().map(|site| describe(&home, site)));
    }
    all.sort_by(|a, b| (&a.host, &a.profile).cmp(&(&b.host, &b.profile)));
    Ok(all)
}

fn describe(home: &Home, site: SiteKey) -> SiteLogins {
    let in_use = LoginKind::in_use(home, &site);
    let entry = |kind: LoginKind| {
        let time: SystemTime = kind.saved_at(home, &site)?;
        let details = details(home, &site, kind);
        Some(SavedLogin {
            kind,
            time: humantime::format_rfc3339_seconds(time.max(SystemTime::UNIX_EPOCH)).to_string(),
            in_use: in_use == Some(kind),
            details: details.unwrap_or_else(|it| Details::Unusable { error: it.advice().cause }),
        })
    };
    let saved = LoginKind::ALL.into_iter().filter_map(entry).collect();
    let graph = home.open_current(&site).ok().flatten();
    let start = start_address(home, &site);
    SiteLogins {
        host: start.as_ref().map_or(site, SiteKey::of),
        profile: home.profile().clone(),
        start,
        needs_login: graph.is_some_and(|graph| graph.report().needs_login),
        saved,
    }
}

fn details(home: &Home, site: &SiteKey, kind: LoginKind) -> Result<Details, AuthError> {
    let path = kind.path(home, site);
    Ok(match kind {
        LoginKind::Password => {
            let stored = StoredLogin::open(&path)?;
            let (has_seed, in_keyring) = (stored.has_seed(), stored.is_in_keyring());
            Details::Password { account: stored.account, has_seed, in_keyring }
        }
        LoginKind::Session => {
            let session = SessionFile::open(&path)?.session();
            let has_storage = session.storage.iter().any(|stored| {
                !(stored.local.is_empty()
                    && stored.session.is_empty()
                    && stored.databases.is_empty())
            });
            Details::Session { cookies: session.cookies.len(), has_storage }
        }
        LoginKind::Config => {
            Details::Config { file: path.read_link().unwrap_or(path).display().to_string() }
        }
    })
}

/// Notes where a site's crawls should begin, which a session does not say.
pub fn note_start(home: &Home, start: &Url) -> Result<(), StoreError> {
    let _lock = saved::lock_folder(home)?;
    let path = saved::path(home, &SiteKey::of(start)).with_extension(START);
    let written = disk::replace(&path, without_session_ids(start.as_str()).as_bytes());
    written.map_err(|cause| StoreError::Io { path, cause })
}

/// The start that was noted, else that of the last crawl, else the site's root.
pub fn start_address(home: &Home, site: &SiteKey) -> Option<Url> {
    let session = saved::path(home, site);
    let of_site = |text: String| {
        parse_typed_url(&text).ok().filter(|url| saved::path(home, &SiteKey::of(url)) == session)
    };
    let crawled = || Some(home.open_current(site).ok()??.report().start.clone());
    let origins = || Some(SessionFile::open(&session).ok()?.session().storage.into_iter());
    let noted = std::fs::read_to_string(session.with_extension(START)).ok();
    noted
        .and_then(of_site)
        .or_else(|| crawled().and_then(of_site))
        .or_else(|| origins()?.find_map(|stored| of_site(stored.origin)))
        .or_else(|| of_site(site.to_string()))
}
