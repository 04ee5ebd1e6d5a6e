//! HTTP Basic and Digest authentication: which challenges are answered, and with which account.
//!
//! An account answers only its own origin. Once a realm has refused a password that it never
//! accepted, that password is not sent to it again, so that a wrong one locks nobody out.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex};

use ::http_auth::{PasswordClient, PasswordParams};
use url::{Position, Url};

use super::lock;

/// The accounts of one browser and of pwg's own requests. Clones share them.
#[derive(Clone, Default)]
pub struct HttpAuth(Arc<Mutex<Vec<Entry>>>);

/// A username and password for one origin.
#[derive(Clone, PartialEq, Eq)]
pub struct HttpAccount {
    /// Any URL of that origin.
    pub url: Url,
    pub username: String,
    pub password: String,
    /// Whether only a page may be the first to get it. The password may be meant for a form, which
    /// the app shows when a script's request is turned away.
    pub pages_only: bool,
}

struct Entry {
    account: HttpAccount,
    realms: HashMap<String, Realm>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Realm {
    Tried,
    Accepted,
    Refused,
}

/// A server's demand for a password, as a back end reports it.
pub(super) struct Challenge<'a> {
    /// The id of the request, which stays the same when the server asks again.
    pub request: &'a str,
    pub url: Url,
    pub scheme: &'a str,
    pub realm: &'a str,
    pub is_page: bool,
}

/// What became of a challenge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChallengeOutcome {
    Answered,
    /// The server did not take the password.
    Refused,
    /// It came to a script, and the account is for pages only.
    Withheld,
    /// There is no account for this origin.
    NoAccount(String),
    /// It is of this scheme, which is neither Basic nor Digest.
    Unsupported(String),
}

/// The challenges that one window has met.
#[derive(Default)]
pub(super) struct Challenges {
    answered: HashSet<(String, Url)>,
    /// What became of the last challenge to its page.
    pub to_page: Option<ChallengeOutcome>,
    /// What became of the last challenge that an account's origin made to a frame or a script.
    pub to_part: Option<ChallengeOutcome>,
}

impl HttpAccount {
    /// Whether a URL is on its origin, or on the HTTPS origin that a plain one redirects to.
    fn covers(&self, url: &Url) -> bool {
        let is_upgrade = url.scheme() == "https"
            && url.host() == self.url.host()
            && url.port().or(self.url.port()).is_none();
        url.origin() == self.url.origin() || is_upgrade
    }
}

impl HttpAuth {
    /// Sets the account for an origin. What is known of the same password is kept.
    pub fn set(&self, account: HttpAccount) {
        let mut entries = lock(&self.0);
        let same_origin = |entry: &mut Entry| entry.account.url.origin() == account.url.origin();
        let old = entries.extract_if(.., same_origin).next().filter(|old| {
            (&old.account.username, &old.account.password) == (&account.username, &account.password)
        });
        entries.push(Entry { account, realms: old.map(|old| old.realms).unwrap_or_default() });
    }

    /// Notes that a login has succeeded, so that the realms which it has answered take its password.
    /// A later refusal then concerns one URL only.
    pub fn confirm(&self) {
        let mut entries = lock(&self.0);
        let realms = entries.iter_mut().flat_map(|entry| entry.realms.values_mut());
        realms.filter(|realm| **realm == Realm::Tried).for_each(|realm| *realm = Realm::Accepted);
    }

    /// Whether a login has needed one of the accounts.
    pub fn is_in_use(&self) -> bool {
        lock(&self.0).iter().any(Entry::is_accepted)
    }

    /// The `Authorization` header for a GET by pwg itself, which was answered with these
    /// `WWW-Authenticate` headers. Only a password that a login has proved right is used.
    pub fn authorization<'a>(
        &self,
        url: &Url,
        challenges: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let entries = lock(&self.0);
        let entry = entries.iter().find(|it| it.account.covers(url) && it.is_accepted())?;
        let client = challenges
            .into_iter()
            .fold(PasswordClient::builder(), |it, header| it.challenges(header));
        let request = PasswordParams {
            username: &entry.account.username,
            password: &entry.account.password,
            uri: &url[Position::BeforePath..Position::AfterQuery],
            method: "GET",
            body: Some(&[]),
        };
        client.build().ok()?.respond(&request).ok()
    }

    /// The account to answer a window's challenge with, if it is to be answered.
    pub(super) fn answer(
        &self,
        challenge: &Challenge<'_>,
        window: &mut Challenges,
    ) -> Option<HttpAccount> {
        let result = self.judge(challenge, window);
        let outcome = result.as_ref().err().cloned().unwrap_or(ChallengeOutcome::Answered);
        match outcome {
            _ if challenge.is_page => window.to_page = Some(outcome),
            ChallengeOutcome::NoAccount(_) | ChallengeOutcome::Unsupported(_) => {}
            _ => window.to_part = Some(outcome),
        }
        result.ok()
    }

    fn judge(
        &self,
        Challenge { request, url, scheme, realm, is_page }: &Challenge<'_>,
        window: &mut Challenges,
    ) -> Result<HttpAccount, ChallengeOutcome> {
        if !["basic", "digest"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
            return Err(ChallengeOutcome::Unsupported((*scheme).to_owned()));
        }
        let mut entries = lock(&self.0);
        let Some(entry) = entries.iter_mut().find(|entry| entry.account.covers(url)) else {
            return Err(ChallengeOutcome::NoAccount(url.origin().ascii_serialization()));
        };
        if entry.account.pages_only && !is_page && !entry.realms.contains_key(*realm) {
            return Err(ChallengeOutcome::Withheld);
        }
        let known = entry.realms.entry((*realm).to_owned()).or_insert(Realm::Tried);
        if *known != Realm::Refused && window.answered.insert(((*request).to_owned(), url.clone()))
        {
            return Ok(entry.account.clone());
        }
        if *known == Realm::Tried {
            *known = Realm::Refused;
        }
        Err(ChallengeOutcome::Refused)
    }
}

impl Entry {
    fn is_accepted(&self) -> bool {
        self.realms.values().any(|realm| *realm == Realm::Accepted)
    }
}

impl fmt::Debug for HttpAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpAuth").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn auth(url: &str) -> HttpAuth {
        let (auth, url) = (HttpAuth::default(), Url::parse(url).unwrap());
        let (username, password) = ("ada".to_owned(), "rope".to_owned());
        auth.set(HttpAccount { url, username, password, pages_only: false });
        auth
    }

    fn answers(auth: &HttpAuth, window: &mut Challenges, request: &str, url: &str) -> bool {
        let url = Url::parse(url).unwrap();
        let challenge = Challenge { request, url, scheme: "Basic", realm: "staff", is_page: true };
        auth.answer(&challenge, window).is_some()
    }

    #[test]
    fn an_account_answers_only_its_origin_and_the_upgrade_to_https() {
        for (own, asking, expected) in [
            ("http://a.test/login", "http://a.test/files", true),
            ("http://a.test/", "https://a.test/", true),
            ("https://a.test/", "http://a.test/", false),
            ("http://a.test/", "http://a.test:81/", false),
            ("http://a.test:81/", "https://a.test/", false),
            ("http://a.test/", "http://cdn.a.test/", false),
        ] {
            let answered = answers(&auth(own), &mut Challenges::default(), "1", asking);
            assert_eq!(answered, expected, "{own} {asking}");
        }
    }

    #[test]
    fn a_refused_password_is_not_sent_again_unless_a_login_has_proved_it() {
        for is_proved in [false, true] {
            let (auth, mut window) = (auth("http://a.test/"), Challenges::default());
            assert!(answers(&auth, &mut window, "1", "http://a.test/"));
            if is_proved {
                auth.confirm();
            }
            assert!(!answers(&auth, &mut window, "1", "http://a.test/"));
            assert_eq!(window.to_page, Some(ChallengeOutcome::Refused));
            assert_eq!(answers(&auth, &mut window, "2", "http://a.test/b"), is_proved);
        }
    }
}
