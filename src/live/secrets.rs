//! Keeps a session's [`Redactor`] up to date with the registered secrets, and with the passwords
//! and cookies that the session has met.

use std::path::PathBuf;
use std::time::SystemTime;

use super::LiveError;
use super::typed::Typed;
use crate::browser::Cookie;
use crate::secrets::{Redactor, Vault, names_credential};
use crate::store::Home;

/// How many passwords are remembered.
const MOST_PASSWORDS: usize = 50;

/// The shortest cookie to mask. A shorter one is a preference or a count, and matches too much.
const SHORTEST_COOKIE: usize = 8;
const SHORTEST_PASSWORD: usize = 4;

pub struct SessionSecrets {
    home: PathBuf,
    changed: Option<SystemTime>,
    pub vault: Vault,
    registered: Redactor,
    /// Masks every reply and every change to the graph.
    pub redactor: Redactor,
    passwords: Vec<String>,
    /// The values of the current page's cookies that may be credentials.
    cookies: Vec<String>,
    /// What a person has typed through the web app.
    pub(super) typed: Typed,
}

impl SessionSecrets {
    pub fn new(home: &Home) -> Result<Self, LiveError> {
        let (changed, vault) = (Vault::changed(home.path()), Vault::open(home.path())?);
        let registered = vault.redactor()?;
        let (home, redactor) = (home.path().to_owned(), registered.clone());
        Ok(Self {
            home,
            changed,
            vault,
            registered,
            redactor,
            passwords: Vec::new(),
            cookies: Vec::new(),
            typed: Typed::default(),
        })
    }

    /// Loads the secrets that have been registered since the last call.
    pub fn refresh(&mut self) -> Result<(), LiveError> {
        if Vault::changed(&self.home) != self.changed {
            let passwords = self.passwords.clone();
            let fresh = Self::new(&Home::at(self.home.clone()))?;
            *self = Self { typed: std::mem::take(&mut self.typed), ..fresh };
            self.learn_passwords(&passwords);
        }
        Ok(())
    }

    /// Notes what password fields hold.
    pub fn learn_passwords(&mut self, held: &[String]) {
        let is_known = |value: &String| self.passwords.iter().any(|known| known.starts_with(value));
        let new = held.iter().filter(|value| value.len() >= SHORTEST_PASSWORD && !is_known(value));
        let new: Vec<_> = new.cloned().collect();
        if new.is_empty() {
            return;
        }
        self.passwords.extend(new);
        self.passwords.drain(..self.passwords.len().saturating_sub(MOST_PASSWORDS));
        self.rebuild();
    }

    /// Notes the cookies that a page could give away by showing them.
    pub fn learn_cookies(&mut self, cookies: Vec<Cookie>) {
        let secret =
            cookies.into_iter().filter(|cookie| cookie.http_only || names_credential(&cookie.name));
        let values: Vec<_> = secret
            .map(|cookie| cookie.value)
            .filter(|value| value.len() >= SHORTEST_COOKIE)
            .collect();
        if values != self.cookies {
            self.cookies = values;
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        self.redactor = self.registered.clone();
        for value in self.passwords.iter().chain(&self.cookies) {
            self.redactor.add_credential(value);
        }
    }

    /// The redactor for the timeline, which also masks what a person has typed.
    pub fn redactor_for_records(&self) -> Redactor {
        self.typed.added_to(self.redactor.clone())
    }

    /// The same, which also knows cookies whose names do not mark them as credentials.
    pub fn redactor_with(&self, cookies: &[Cookie]) -> Redactor {
        let mut redactor = self.redactor_for_records();
        for cookie in cookies.iter().filter(|cookie| cookie.value.len() >= SHORTEST_COOKIE) {
            redactor.add_credential(&cookie.value);
        }
        redactor
    }
}
