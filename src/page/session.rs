//! What a browser remembers of a site: its cookies and web storage.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::browser::Cookie;
use crate::lexicon::pattern;

/// Cookies with shorter values cannot be credentials.
const SHORTEST_TOKEN: usize = 16;

/// The names of credentials, which `sidebar` and `author` are not.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?i)auth($|[^o]|ori[sz])|[cx]srf|jwt|login|sess|sid($|[^a-z])|token")
});

/// The state that every visit starts from. It holds credentials, so it has no `Debug`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Session {
    pub cookies: Vec<Cookie>,
    pub storage: Vec<Stored>,
}

/// One origin's web storage.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    origin: String,
    local: BTreeMap<String, String>,
    session: BTreeMap<String, String>,
}

impl Session {
    /// A script by which a live session's next document starts from this web storage.
    pub fn storage_script(&self) -> String {
        super::scripts::restoring(&self.storage)
    }

    /// The cookies to set so that the preferences among `now` are as they were. A cookie that may
    /// be a credential keeps its value, which the site may have renewed.
    pub(super) fn undo_preferences(&self, now: Vec<Cookie>) -> Vec<Cookie> {
        let undo = |cookie: Cookie| {
            let same = |saved: &&Cookie| {
                (&saved.name, &saved.domain, &saved.path)
                    == (&cookie.name, &cookie.domain, &cookie.path)
            };
            match self.cookies.iter().find(same) {
                Some(saved) if saved.value == cookie.value => None,
                Some(saved) => Some(saved.clone()),
                None => Some(Cookie { expires: 1.0, ..cookie }),
            }
        };
        now.into_iter().filter(is_preference).filter_map(undo).collect()
    }
}

fn is_preference(cookie: &Cookie) -> bool {
    !CREDENTIAL.is_match(&cookie.name) && (!cookie.http_only || cookie.value.len() < SHORTEST_TOKEN)
}
