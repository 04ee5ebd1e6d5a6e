//! What a session hides: the registered secrets, and the passwords and cookies that it has met.

use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::Value;

use super::LiveError;
use crate::browser::Cookie;
use crate::secrets::{Redactor, Vault, mask_named, mask_url, names_credential};
use crate::store::Home;

/// How many passwords are remembered.
const MOST_PASSWORDS: usize = 50;

/// The shortest cookie to mask. A shorter one is a preference or a count, and matches too much.
const SHORTEST_COOKIE: usize = 8;
const SHORTEST_PASSWORD: usize = 4;

pub struct Masks {
    home: PathBuf,
    changed: Option<SystemTime>,
    pub vault: Vault,
    registered: Redactor,
    /// Masks every reply and every change to the graph.
    pub redactor: Redactor,
    passwords: Vec<String>,
    /// The values of the current page's cookies that may be credentials.
    cookies: Vec<String>,
}

impl Masks {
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
        })
    }

    /// Loads the secrets that have been registered since the last call.
    pub fn refresh(&mut self) -> Result<(), LiveError> {
        if Vault::changed(&self.home) != self.changed {
            let passwords = self.passwords.clone();
            *self = Self::new(&Home::at(self.home.clone()))?;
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

    /// Masks data that the page does not display, such as headers, storage and script results. Any
    /// password or cookie may turn up in it.
    pub fn data(&self, value: &mut Value, cookies: &[Cookie]) {
        let mut redactor = self.redactor.strict();
        let cookies = cookies.iter().map(|cookie| &cookie.value);
        let cookies = cookies.filter(|value| value.len() >= SHORTEST_COOKIE);
        cookies.for_each(|value| redactor.add_credential(value));
        redactor.data(value);
        mask_named(value);
    }

    pub fn url(&self, url: &str) -> String {
        mask_url(&self.redactor.text(url))
    }

    /// A reply as it may leave the session. A picture has been masked where it was drawn.
    pub fn reply(&self, reply: Result<Value, LiveError>) -> Result<Value, LiveError> {
        let text = |text: String| self.redactor.text(&text);
        let mut value = reply.map_err(|LiveError { fault, message, hint }| LiveError {
            fault,
            message: text(message),
            hint: hint.map(text),
        })?;
        let image = value.get_mut("image").map(Value::take);
        self.redactor.texts(&mut value);
        mask_links(&mut value);
        image.into_iter().for_each(|image| value["image"] = image);
        Ok(value)
    }
}

/// Masks the credentials in every URL that a reply's texts hold.
fn mask_links(value: &mut Value) {
    match value {
        Value::String(text) if text.contains('?') => *text = mask_url(text),
        Value::Array(items) => items.iter_mut().for_each(mask_links),
        Value::Object(fields) => fields.values_mut().for_each(mask_links),
        _ => {}
    }
}
