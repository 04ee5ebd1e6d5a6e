//! What a browser remembers of a site: its cookies, its storage and the session id in its URLs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::credentials::{self, SHORTEST_TOKEN, is_credential, is_queue, looks_like_token};
use super::databases::Database;
use super::scripts;
use crate::browser::{BrowserError, Cookie, Window};
use crate::model::session_ids;

/// The state that every visit starts from. It holds credentials, so it has no `Debug`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub cookies: Vec<Cookie>,
    pub storage: Vec<Stored>,
    /// A URL of the site with its session id, if the app keeps that in URLs and in no cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url_with_id: Option<Url>,
}

/// One origin's web storage and IndexedDB.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub origin: String,
    pub local: BTreeMap<String, String>,
    pub session: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<Database>,
}

/// What `readSession` in `js/storage.js` answers.
#[derive(Deserialize)]
pub struct PageSession {
    stored: Stored,
    url: String,
    /// The page's first links to its own origin.
    links: Vec<String>,
}

impl PageSession {
    /// The page's URL or one of its links, if that has a session id which no cookie has.
    fn url_with_id(&self, cookies: &[Cookie]) -> Option<Url> {
        let is_in_cookie = |id: &str| {
            let is_value = |value: &str| value.len() > 3 && id.contains(value);
            cookies.iter().any(|cookie| {
                is_value(&cookie.value) || id.ends_with(&format!("={}", cookie.value))
            })
        };
        let has_id = |url: &&String| {
            let ids = session_ids(url);
            !ids.is_empty() && !ids.iter().any(|id| is_in_cookie(id))
        };
        let links: Vec<_> = self.links.iter().filter(has_id).collect();
        // One link with an id may be one that somebody has pasted.
        let links_need_id = links.len() * 2 > self.links.len() && cookies.iter().all(is_preference);
        let link = if links_need_id { links.first().copied() } else { None };
        Url::parse(Some(&self.url).filter(has_id).or(link)?).ok()
    }
}

impl Stored {
    /// Drops the writes that the app has queued, and all of IndexedDB but the login.
    pub fn keep_login(&mut self) {
        self.databases.retain_mut(Database::keep_login);
        for (key, text) in self.local.iter_mut().chain(&mut self.session) {
            edit_as_value(text, |value| credentials::empty_queues(key, value, is_queue));
        }
    }

    fn renew(&mut self, new: &Self) {
        for (old, new) in [(&mut self.local, &new.local), (&mut self.session, &new.session)] {
            for (key, text) in new {
                if let Some(own) = old.get_mut(key) {
                    edit_as_value(own, |own| credentials::renew(key, own, &text.as_str().into()));
                } else if is_credential(key) && !is_queue(key) && looks_like_token(text) {
                    old.insert(key.clone(), text.clone());
                }
            }
        }
        self.databases.iter_mut().for_each(|database| database.renew(&new.databases));
    }
}

fn edit_as_value(text: &mut String, edit: impl FnOnce(&mut Value)) {
    let mut value = Value::String(std::mem::take(text));
    edit(&mut value);
    if let Value::String(edited) = value {
        *text = edited;
    }
}

impl Session {
    /// A window's cookies, and what the origin of its page has stored.
    pub(super) async fn read(window: &dyn Window) -> Result<Self, BrowserError> {
        let answer = window.evaluate(&scripts::call("readSession", &())).await?;
        // The parser's own message could quote a token.
        let page: PageSession = serde_json::from_str(answer.as_str().unwrap_or_default())
            .map_err(|_| BrowserError::Script("the page's storage cannot be read".to_owned()))?;
        Ok(Self::of_page(page, window.cookies().await?))
    }

    /// The session that a page's storage and these cookies make.
    pub fn of_page(mut page: PageSession, cookies: Vec<Cookie>) -> Self {
        page.stored.databases.retain_mut(Database::keep_login);
        Self { url_with_id: page.url_with_id(&cookies), cookies, storage: vec![page.stored] }
    }

    /// A script by which a live session's next document starts from this storage.
    pub fn storage_script(&self) -> String {
        scripts::restoring(&self.storage)
    }

    /// The values that are named as refresh tokens.
    pub fn refresh_tokens(&self) -> Vec<String> {
        self.values_named(credentials::is_refresh_token)
    }

    /// The tokens that are named as credentials.
    pub fn tokens(&self) -> Vec<String> {
        let mut all = self.values_named(is_credential);
        all.retain(|value| value.len() >= SHORTEST_TOKEN);
        all
    }

    fn values_named(&self, is_wanted: fn(&str) -> bool) -> Vec<String> {
        let cookies = self.cookies.iter().map(|it| (it.name.clone(), it.value.clone()));
        let mut all: Vec<_> = cookies.collect();
        for stored in &self.storage {
            for (key, text) in stored.local.iter().chain(&stored.session) {
                all.extend(credentials::strings(key, &text.as_str().into()));
            }
            all.extend(stored.databases.iter().flat_map(Database::strings));
        }
        all.retain(|(path, _)| is_wanted(path));
        all.into_iter().map(|(_, token)| token).collect()
    }

    /// This session with the credentials of a later one, if any has changed. Preferences stay as
    /// they are, and so does a credential that the later one lacks.
    pub fn renewed(&self, later: &Self) -> Option<Self> {
        let mut renewed = self.clone();
        for cookie in later.cookies.iter().filter(|cookie| !cookie.value.is_empty()) {
            match renewed.cookies.iter_mut().find(|own| own.is_same(cookie)) {
                Some(own) if own.value == cookie.value => {}
                Some(own) if !is_preference(cookie) || is_unnamed_token(cookie) => {
                    own.clone_from(cookie);
                }
                None if !is_preference(cookie) && self.has_domain(&cookie.domain) => {
                    renewed.cookies.push(cookie.clone());
                }
                _ => {}
            }
        }
        for stored in &mut renewed.storage {
            if let Some(new) = later.storage.iter().find(|new| new.origin == stored.origin) {
                stored.renew(new);
            }
        }
        (renewed != *self).then_some(renewed)
    }

    fn has_domain(&self, domain: &str) -> bool {
        let origins = self.storage.iter().filter_map(|stored| Url::parse(&stored.origin).ok());
        let mut hosts = origins.filter_map(|origin| origin.host_str().map(str::to_owned));
        self.cookies.iter().any(|cookie| cookie.domain == domain)
            || hosts.any(|host| host == domain.trim_start_matches('.'))
    }

    /// The cookies to set so that the preferences among `now` are as they were. A cookie that may
    /// be a credential keeps its value, which the site may have renewed.
    pub(super) fn undo_preferences(&self, now: Vec<Cookie>) -> Vec<Cookie> {
        let undo = |cookie: Cookie| match self.cookies.iter().find(|saved| saved.is_same(&cookie)) {
            Some(saved) if saved.value == cookie.value => None,
            Some(saved) => Some(saved.clone()),
            None => Some(Cookie { expires: 1.0, ..cookie }),
        };
        now.into_iter().filter(is_preference).filter_map(undo).collect()
    }
}

fn is_preference(cookie: &Cookie) -> bool {
    !is_credential(&cookie.name) && (!cookie.http_only || cookie.value.len() < SHORTEST_TOKEN)
}

/// Analytics set such cookies too, under names such as `_ga`.
fn is_unnamed_token(cookie: &Cookie) -> bool {
    !cookie.name.starts_with('_') && looks_like_token(&cookie.value)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn cookie(name: &str, value: &str) -> Cookie {
        Cookie { name: name.into(), value: value.into(), domain: "h".into(), ..Cookie::default() }
    }

    fn session(token: &str, theme: &str, outbox: Value) -> Session {
        let state = json!({"user": {"refreshToken": token}, "theme": theme, "later": outbox});
        let local = [("state".to_owned(), state.to_string()), ("theme".into(), theme.into())];
        let stored = Stored { origin: "http://h".into(), local: local.into(), ..Stored::default() };
        let cookies = vec![cookie("refresh", token), cookie("theme", theme)];
        Session { cookies, storage: vec![stored], url_with_id: None }
    }

    #[test]
    fn a_renewal_takes_tokens_and_neither_preferences_nor_queued_writes() {
        let old = session("a", "light", json!([]));
        let renewed = old.renewed(&session("b", "dark", json!([{"token": "b"}]))).unwrap();
        assert!(renewed == session("b", "light", json!([])));
        assert_eq!(renewed.refresh_tokens(), ["b", "b"]);
        for later in [session("a", "dark", json!([1])), session("", "light", json!([]))] {
            assert!(old.renewed(&later).is_none());
        }
        assert!(old.renewed(&Session::default()).is_none());
    }

    #[test]
    fn a_session_id_in_urls_counts_only_if_no_cookie_has_it() {
        let (with, without) = ("http://h/a;jsessionid=F00D.n1", "http://h/a");
        let found = |url: &str, links: &[&str], cookies: &[Cookie]| {
            let links = links.iter().map(|link| link.to_string()).collect();
            PageSession { stored: Stored::default(), url: url.into(), links }.url_with_id(cookies)
        };
        assert_eq!(found(with, &[], &[cookie("theme", "1")]).unwrap().as_str(), with);
        assert_eq!(found(without, &[with, with, without], &[]).unwrap().as_str(), with);
        assert_eq!(found(with, &[with], &[cookie("JSESSIONID", "F00D.n1")]), None);
        assert_eq!(found(without, &[with, without], &[]), None);
    }
}
