//! Sessions in other programs' files: importing one, and exporting one.

mod cookies_txt;
mod storage_state;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use super::AuthError;
use super::saved::{self, SESSION_MIB, SessionFile};
use crate::advice::advice;
use crate::browser::Cookie;
use crate::model::{SiteKey, count, first_few};
use crate::page::{Database, Session, Stored};
use crate::store::{Home, StoreError};
use crate::{disk, text_file};

/// The most bytes that browsers allow a cookie's name and value.
const LONGEST_COOKIE: usize = 4096;

/// What an import took from a file, or an export wrote to one.
#[derive(Serialize, JsonSchema)]
pub struct Transferred {
    /// The names of the cookies.
    pub cookies: Vec<String>,
    /// The number of local storage entries.
    pub local_storage: usize,
    /// The number of IndexedDB records.
    pub indexed_db: usize,
    /// What was left out, and why.
    pub left_out: Vec<String>,
    /// Whether the session has a refresh token, which may work only once.
    pub has_refresh_token: bool,
}

impl Transferred {
    fn of(session: &Session, left_out: Vec<String>) -> Self {
        Self {
            cookies: session.cookies.iter().map(|cookie| cookie.name.clone()).collect(),
            local_storage: session.storage.iter().map(|stored| stored.local.len()).sum(),
            indexed_db: session.storage.iter().map(record_count).sum(),
            left_out,
            has_refresh_token: !session.refresh_tokens().is_empty(),
        }
    }

    fn is_empty(&self) -> bool {
        self.cookies.len() + self.local_storage + self.indexed_db == 0
    }
}

fn record_count(stored: &Stored) -> usize {
    stored.databases.iter().map(Database::record_count).sum()
}

/// Saves a site's part of a storageState or cookies.txt file as its session, and returns where. It
/// opens no browser, so it does not know whether the session signs anyone in.
pub fn import_session(
    home: &Home,
    file: &Path,
    site: &Url,
) -> Result<(PathBuf, Transferred), AuthError> {
    let text = File::open(file).and_then(|file| text_file::read_up_to(file, SESSION_MIB));
    import_text(home, &file.display().to_string(), text.map_err(|error| error.to_string()), site)
}

/// The same for a file's text, or for the reason why it has none. Errors call it `file`.
pub fn import_text(
    home: &Home,
    file: &str,
    text: Result<String, String>,
    site: &Url,
) -> Result<(PathBuf, Transferred), AuthError> {
    let unusable = |cause: String| {
        AuthError::Exchange(advice!(
            "cannot import {file}: {cause}";
            "give a Playwright storageState file or a Netscape cookies.txt that was saved while signed in to {}", SiteKey::of(site)
        ))
    };
    save_for_site(home, text.and_then(|text| parse(&text)).map_err(unusable)?, site, unusable)
}

/// Saves a site's part of a session, and returns where. `unusable` makes the error if it has none.
pub fn save_for_site(
    home: &Home,
    mut session: Session,
    site: &Url,
    unusable: impl Fn(String) -> AuthError,
) -> Result<(PathBuf, Transferred), AuthError> {
    let left_out = keep_site(&mut session, site);
    let taken = Transferred::of(&session, left_out);
    if taken.is_empty() {
        let only = if taken.left_out.is_empty() { "" } else { ", only " };
        let (site, others) = (SiteKey::of(site), taken.left_out.join("; "));
        return Err(unusable(format!("it holds nothing for {site}{only}{others}")));
    }
    Ok((saved::save(home, &SiteKey::of(site), &session)?, taken))
}

fn parse(text: &str) -> Result<Session, String> {
    if text.trim_start().starts_with(['{', '[']) {
        storage_state::parse(text)
    } else {
        Ok(Session { cookies: cookies_txt::parse(text)?, ..Session::default() })
    }
}

/// Drops what is not the site's or cannot be used, and says what that was.
fn keep_site(session: &mut Session, site: &Url) -> Vec<String> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let mut dropped: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for cookie in std::mem::take(&mut session.cookies) {
        let reason = if !is_for(&cookie, site) {
            "of other sites"
        } else if (0.0..now).contains(&cookie.expires) {
            "that had expired"
        } else if !is_valid(&cookie) {
            "that a browser would refuse"
        } else {
            session.cookies.retain(|earlier| !earlier.is_same(&cookie));
            session.cookies.push(cookie);
            continue;
        };
        let shown = if is_for(&cookie, site) { cookie.name } else { cookie.domain };
        dropped.entry(reason).or_default().push(shown);
    }
    let listed = |mut names: Vec<String>| {
        names.sort();
        names.dedup();
        first_few(&names, 3)
    };
    let line = |(reason, names): (&str, Vec<String>)| {
        format!("{} {reason} ({})", count(names.len(), "cookie"), listed(names))
    };
    let mut left_out: Vec<_> = dropped.into_iter().map(line).collect();

    let is_foreign = |stored: &mut Stored| {
        !Url::parse(&stored.origin)
            .is_ok_and(|it| (host(&it), it.port()) == (host(site), site.port()))
    };
    let origins: Vec<_> = session.storage.extract_if(.., is_foreign).map(|it| it.origin).collect();
    if !origins.is_empty() {
        left_out.push(format!("the storage of other origins ({})", listed(origins)));
    }
    let before: usize = session.storage.iter().map(record_count).sum();
    session.storage.iter_mut().for_each(Stored::keep_login);
    let unrelated = before - session.storage.iter().map(record_count).sum::<usize>();
    if unrelated > 0 {
        left_out.push(format!("{} with no sign of a login", count(unrelated, "IndexedDB record")));
    }
    left_out
}

fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_start_matches("www.")
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a cookie is sent to the site or to a subdomain of it, while the site is the top page.
fn is_for(cookie: &Cookie, site: &Url) -> bool {
    let domain = cookie.domain.trim_start_matches('.');
    let is_parent = cookie.domain.starts_with('.')
        && domain.contains('.')
        && site.domain().is_some_and(|name| is_within(name, domain));
    let partition = cookie.partition_key.as_ref().and_then(|key| key["topLevelSite"].as_str());
    let is_top = |top: &str| Url::parse(top).is_ok_and(|top| is_within(host(site), host(&top)));
    (is_parent || is_within(domain, host(site))) && partition.is_none_or(is_top)
}

/// A browser refuses all the cookies of a session if one of them breaks its rules.
fn is_valid(cookie: &Cookie) -> bool {
    let Cookie { name, value, domain, path, .. } = cookie;
    let is_plain = |text: &&String| {
        !text.contains(|c: char| c == ';' || c.is_control()) && text.trim() == text.as_str()
    };
    let has_prefix = |prefix| name.to_ascii_lowercase().starts_with(prefix);
    let needs_secure =
        has_prefix("__secure-") || has_prefix("__host-") || cookie.partition_key.is_some();
    [name, value, path].iter().all(is_plain)
        && (1..=LONGEST_COOKIE).contains(&(name.len() + value.len()))
        && !name.contains('=')
        && path.starts_with('/')
        && url::Host::parse(domain.trim_start_matches('.')).is_ok()
        && (cookie.secure || !needs_secure)
        && (!has_prefix("__host-") || (path == "/" && !domain.starts_with('.')))
}

/// Writes a site's saved session as a storageState file that only the user can read. Returns where
/// the session is saved.
pub fn export_session(
    home: &Home,
    file: &Path,
    site: &Url,
) -> Result<(PathBuf, Transferred), AuthError> {
    let site = SiteKey::of(site);
    let path = saved::path(home, &site);
    if !path.exists() {
        return Err(AuthError::Exchange(advice!(
            "no session is saved for {site}";
            "run `pwg login` for that site first"
        )));
    }
    // The new file is renamed into place, which would replace a link or a device itself.
    if file.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        return Err(AuthError::Exchange(advice!(
            "cannot export to {}: it is not a regular file", file.display();
            "name a file, which is made readable by you alone"
        )));
    }
    let session = SessionFile::open(&path)?.session();
    let lost = [
        (session.storage.iter().any(|stored| !stored.session.is_empty()), "session storage"),
        (session.url_with_id.is_some(), "the session id in the site's URLs"),
    ];
    let lost = lost.into_iter().filter(|(has, _)| *has);
    let left_out =
        lost.map(|(_, what)| format!("{what}, which storageState cannot hold")).collect();
    let write = || {
        let file = std::path::absolute(file)?;
        disk::replace(&file, &serde_json::to_vec_pretty(&storage_state::of(&session))?)
    };
    write().map_err(|cause| StoreError::Io { path: file.to_owned(), cause })?;
    Ok((path, Transferred::of(&session, left_out)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_usable_cookies_of_the_site_are_kept() {
        let lines = [
            "app.shop.test\tFALSE\t/\tFALSE\t0\town\t1",
            ".shop.test\tTRUE\t/\tFALSE\t0\tparent\t1",
            "api.app.shop.test\tFALSE\t/\tFALSE\t0\tchild\t1",
            "shop.test\tFALSE\t/\tFALSE\t0\tparent_only\t1",
            "myapp.shop.test\tFALSE\t/\tFALSE\t0\tsibling\t1",
            ".test\tTRUE\t/\tFALSE\t0\tsuffix\t1",
            "app.shop.test\tFALSE\t/\tFALSE\t1000\told\t1",
            "app.shop.test\tFALSE\t/\tFALSE\t0\t__Host-id\t1",
        ];
        let mut session = parse(&lines.join("\n")).unwrap();
        let left_out = keep_site(&mut session, &Url::parse("https://app.shop.test/").unwrap());
        assert_eq!(Transferred::of(&session, Vec::new()).cookies, ["own", "parent", "child"]);
        assert_eq!(
            left_out,
            [
                "3 cookies of other sites (.test, myapp.shop.test, shop.test)",
                "1 cookie that a browser would refuse (__Host-id)",
                "1 cookie that had expired (old)"
            ]
        );
    }

    #[test]
    fn an_error_says_where_the_fault_is_and_quotes_no_value() {
        for (text, place) in [
            ("# Netscape\nsid=hush", "line 2"),
            ("h\thush\t/\tFALSE\t0\tsid\t1", "line 1"),
            ("h\tFALSE\t/\tFALSE\thush\tsid\t1", "line 1"),
            (
                r#"{"cookies": [{"name": "a", "value": "b", "domain": "h", "expires": "hush"}]}"#,
                "cookies[0].expires",
            ),
            (r#"{"cookies": [{"sameSite": "hush"}]}"#, "sameSite is not Strict, Lax or None"),
            (r#"{"cookies": "hush"#, "line 1"),
            (r#"{"token": "hush"}"#, "neither"),
        ] {
            let error = parse(text).err().unwrap();
            assert!(error.contains(place) && !error.contains("hush"), "{error}");
        }
    }
}
