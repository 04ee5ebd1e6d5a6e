//! A login that pwg keeps for a site and profile, with its password.
//!
//! One file names both the login page and the secrets, and is replaced whole. So a password is never
//! paired with a page that it was not given for. The secrets are in the system keyring, or in that
//! file where there is none.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

use super::AuthError;
use super::config::Login;
use super::credentials::Credentials;
use super::saved::{self, LoginKind};
use super::totp::Totp;
use crate::advice::advice;
use crate::disk;
use crate::model::SiteKey;
use crate::secrets::KeyringEntry;
use crate::store::{Home, StoreError};

const SERVICE: &str = "pwg-logins";

/// Where to sign in, and as whom. It holds no secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    /// The login page, or a page that leads to it.
    pub url: Url,
    pub username: String,
    /// The text of a control to click before the form is looked for, or nothing.
    pub click: String,
}

/// A login to store. A secret that is not given stays as it is stored, on the same origin only.
pub struct NewLogin {
    pub account: Account,
    pub password: Option<String>,
    pub seed: Option<String>,
    pub removes_seed: bool,
}

/// The content of the file. It can hold secrets, so it has no `Debug`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredLogin {
    pub account: Account,
    password: Secret,
    seed: Option<Secret>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Secret {
    /// The name of its keyring entry, which no other secret ever gets.
    Keyring(String),
    Value(String),
}

impl Secret {
    fn store(what: &str, site: &SiteKey, value: String) -> Result<Self, AuthError> {
        let name = format!("{what} for {site} ({})", disk::new_name('l'));
        let is_kept = KeyringEntry::new(SERVICE, &name).set(&value)?;
        Ok(if is_kept { Self::Keyring(name) } else { Self::Value(value) })
    }

    async fn read(self) -> Result<String, AuthError> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Keyring(name) => {
                KeyringEntry::new(SERVICE, &name).get_async().await?.ok_or_else(|| {
                    AuthError::StoredLogin(advice!(
                        "the system keyring did not give the {name}";
                        "unlock the keyring, or type it again under Logins in the web app"
                    ))
                })
            }
        }
    }

    fn delete(&self) {
        if let Self::Keyring(name) = self {
            // With the keyring out of reach, the login can still be changed or removed.
            let _ = KeyringEntry::new(SERVICE, name).delete();
        }
    }
}

impl StoredLogin {
    pub fn open(path: &Path) -> Result<Self, AuthError> {
        let unusable = |cause: String| {
            AuthError::StoredLogin(advice!(
                "the login saved in {} {cause}", path.display();
                "save it again or remove it, under Logins in the web app"
            ))
        };
        let text =
            std::fs::read(path).map_err(|error| unusable(format!("cannot be read ({error})")))?;
        // The parser's own message could quote a secret.
        serde_json::from_slice(&text).map_err(|_| unusable("is damaged".to_owned()))
    }

    pub fn has_seed(&self) -> bool {
        self.seed.is_some()
    }

    pub fn is_in_keyring(&self) -> bool {
        self.secrets().all(|secret| matches!(secret, Secret::Keyring(_)))
    }

    fn secrets(&self) -> impl Iterator<Item = &Secret> {
        std::iter::once(&self.password).chain(&self.seed)
    }

    /// Refuses to keep one of the secrets for a login page on another origin.
    fn check_origin(&self, page: &Url, secret: &str, other_step: &str) -> Result<(), AuthError> {
        let [old, new] = [&self.account.url, page].map(|url| url.origin().ascii_serialization());
        if old == new {
            return Ok(());
        }
        Err(AuthError::StoredLogin(advice!(
            "the saved {secret} is for {old}, and is not sent to {new}";
            "type the {secret} for the new address{other_step}"
        )))
    }

    /// The login with its secrets. `PWG_PASSWORD` and the like are for configs, and do not count.
    pub async fn unlock(self, home: &Home) -> Result<(Login, Credentials), AuthError> {
        let password = self.password.read().await?;
        let totp = match self.seed {
            Some(seed) => Some(parse_seed(&seed.read().await?, home)?),
            None => None,
        };
        let Account { url, username, click } = self.account;
        Ok((Login::stored(url, &username, &click), Credentials::new(password, totp)))
    }
}

fn parse_seed(seed: &str, home: &Home) -> Result<Totp, AuthError> {
    Totp::parse(seed, home).map_err(|fault| {
        AuthError::StoredLogin(advice!(
            "the authenticator key cannot be used: {fault}";
            "give the key or the otpauth:// address that the site shows when an authenticator app is set up"
        ))
    })
}

/// Stores a site's login in place of any earlier one. It opens no browser, so it does not know
/// whether the login works.
pub fn store_login(home: &Home, site: &SiteKey, new: NewLogin) -> Result<(), AuthError> {
    let NewLogin { account, password, seed, removes_seed } = new;
    if let Some(seed) = &seed {
        parse_seed(seed, home)?;
    }
    let _lock = saved::lock_folder(home)?;
    let path = LoginKind::Password.path(home, site);
    let old = StoredLogin::open(&path).ok();
    let keeps_seed = seed.is_none() && !removes_seed;
    let old_seed = match &old {
        Some(old) => {
            if password.is_none() {
                old.check_origin(&account.url, "password", "")?;
            }
            if keeps_seed && old.has_seed() {
                old.check_origin(&account.url, "authenticator key", ", or remove it")?;
            }
            if keeps_seed { old.seed.clone() } else { None }
        }
        None => None,
    };
    let password = match (password, &old) {
        (Some(password), _) => Secret::store("password", site, password)?,
        (None, Some(old)) => old.password.clone(),
        (None, None) => {
            let fault = advice!("no password is saved for {site}"; "type one");
            return Err(AuthError::StoredLogin(fault));
        }
    };
    let seed = seed.map(|seed| Secret::store("authenticator key", site, seed)).transpose()?;
    let new = StoredLogin { account, password, seed: seed.or(old_seed) };
    let write = || -> io::Result<()> { disk::replace(&path, &serde_json::to_vec_pretty(&new)?) };
    write().map_err(|cause| StoreError::Io { path: path.clone(), cause })?;
    let replaced = old.iter().flat_map(StoredLogin::secrets);
    replaced.filter(|old| new.secrets().all(|kept| kept != *old)).for_each(Secret::delete);
    Ok(())
}

/// Forgets one kind of login of a site, if it has one. A config file itself stays.
pub fn forget_login(home: &Home, site: &SiteKey, kind: LoginKind) -> Result<(), AuthError> {
    let path = kind.path(home, site);
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let _lock = saved::lock_folder(home)?;
    let stored = if kind == LoginKind::Password { StoredLogin::open(&path).ok() } else { None };
    std::fs::remove_file(&path).map_err(|cause| StoreError::Io { path, cause })?;
    stored.iter().flat_map(StoredLogin::secrets).for_each(Secret::delete);
    Ok(())
}
