//! The secrets of a login, from the environment or the system keyring.

use std::time::Duration;

use super::AuthError;
use super::config::Login;
use super::totp::Totp;
use crate::browser::HttpAccount;
use crate::secrets::KeyringEntry;
use crate::store::Home;

/// How long the keyring may take over a seed when the password did not come from it. Most logins
/// have no seed, and must not wait for a keyring that they do not use.
const SEED_TIME: Duration = Duration::from_secs(3);

/// The secrets for one entry of a login config. It has no `Debug`, so that it cannot be logged.
pub struct Credentials {
    pub password: String,
    pub totp: Option<Totp>,
    /// The password of `httpUsername`.
    http_password: Option<String>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|text| !text.is_empty())
}

impl Credentials {
    pub fn new(password: String, totp: Option<Totp>) -> Self {
        Self { password, totp, http_password: None }
    }

    /// Reads each secret from its environment variable, or else from the keyring.
    pub async fn read(login: &Login, home: &Home) -> Result<Self, AuthError> {
        let username = login.username.as_deref().unwrap_or_default();
        let password = read_password(login, username, "PWG_PASSWORD").await?;
        let http_password = match &login.http_username {
            Some(username) => Some(read_password(login, username, "PWG_HTTP_PASSWORD").await?),
            None => None,
        };
        let stored = KeyringEntry::new(login.keyring_service(), &format!("{username}:totp"));
        let (source, seed) = match variable("PWG_TOTP_SEED") {
            Some(seed) => ("PWG_TOTP_SEED", Some(seed)),
            None if variable("PWG_PASSWORD").is_some() => {
                ("the keyring", stored.with_time_limit(SEED_TIME).get_async().await.unwrap_or(None))
            }
            None => ("the keyring", stored.get_async().await?),
        };
        let totp = seed.map(|seed| Totp::parse(&seed, home)).transpose();
        let totp = totp.map_err(|fault| AuthError::BadSeed { place: source, fault })?;
        Ok(Self { password, totp, http_password })
    }

    /// The account for HTTP authentication: that of `httpUsername`, else the login's own.
    pub fn http_account(&self, login: &Login) -> HttpAccount {
        let username = login.http_username.as_ref().or(login.username.as_ref());
        HttpAccount {
            url: login.url.clone(),
            username: username.cloned().unwrap_or_default(),
            password: self.http_password.as_ref().unwrap_or(&self.password).clone(),
            pages_only: self.http_password.is_none(),
        }
    }

    /// The texts to mask. One is the name with the password, which a Basic header has in base64.
    pub fn secrets(&self, login: &Login) -> Vec<String> {
        let HttpAccount { username, password, .. } = self.http_account(login);
        let seed = self.totp.iter().flat_map(Totp::spellings);
        let pair = (username != password).then(|| format!("{username}:{password}"));
        [self.password.clone(), password].into_iter().chain(pair).chain(seed).collect()
    }
}

async fn read_password(
    login: &Login,
    username: &str,
    name: &'static str,
) -> Result<String, AuthError> {
    if let Some(given) = variable(name) {
        return Ok(given);
    }
    let service = login.keyring_service();
    KeyringEntry::new(service, username).get_async().await?.ok_or_else(|| AuthError::NoPassword {
        username: username.to_owned(),
        service: service.to_owned(),
        variable: name,
    })
}
