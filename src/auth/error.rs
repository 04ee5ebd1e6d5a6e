//! Why a site could not be opened or signed in to.

use std::path::PathBuf;

use crate::browser::BrowserError;
use crate::secrets::{KeyringTimeout, Redactor};
use crate::store::StoreError;

/// A failure to open a site or to sign in. Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum AuthError {
    /// The site gave no page.
    #[error("cannot open {url}: {cause}; check the URL, and that the site is up")]
    Unreachable {
        /// What was asked for.
        url: String,
        /// What happened.
        cause: String,
    },
    /// The login config cannot be used.
    #[error("cannot use the login config {}: {cause}", path.display())]
    LoginConfig {
        /// The file.
        path: PathBuf,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// Neither the keyring nor the environment holds the password.
    #[error(
        "there is no password for {username:?}; put it in the system keyring under the service {service:?}, or set PWG_PASSWORD"
    )]
    NoPassword {
        /// The account.
        username: String,
        /// The keyring service that was asked.
        service: String,
    },
    /// The keyring was asked for the password, and did not answer.
    #[error("{0}; unlock or restart it, or set PWG_PASSWORD")]
    Keyring(#[from] KeyringTimeout),
    /// The site did not accept the login.
    #[error(
        "the login at {url} failed: {cause}; check the username, the password and the config, or run `pwg login --by-hand {url}`"
    )]
    LoginFailed {
        /// The login page.
        url: String,
        /// What was seen.
        cause: String,
    },
    /// The site asks for a second factor, so the password alone did not sign in.
    #[error(
        "the login is not complete: {asked_at} asks for a one-time code or another second factor, which pwg cannot give; run `pwg login --by-hand {url}`, and then leave out --login-config"
    )]
    SecondFactor {
        /// The page at which to sign in by hand.
        url: String,
        /// The page that asks, without its query.
        asked_at: String,
    },
    /// A crawl that has a login did not get past the login form, for this reason.
    #[error(
        "the crawl was not signed in: {0}; sign in again, as with `pwg login`, and start from a page behind the login"
    )]
    NotSignedIn(String),
    /// The stored graph of this site was crawled signed in, and this crawl would not be.
    #[error(
        "{0} was last crawled signed in, and a crawl with no login would replace that graph; give a --login-config with an entry for it or run `pwg login`, or add --no-session to crawl as a visitor"
    )]
    LoginLeftOut(String),
    /// A saved session is damaged or no longer signs the user in.
    #[error("the session saved in {} {cause}; run `pwg login` again, or crawl with --no-session", path.display())]
    Session {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The browser failed.
    #[error(transparent)]
    Browser(#[from] BrowserError),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl AuthError {
    /// The same error, with no secret in what it quotes from a login page.
    pub fn masked(mut self, redactor: &Redactor) -> Self {
        if let Self::LoginFailed { cause: quoted, .. }
        | Self::SecondFactor { asked_at: quoted, .. } = &mut self
        {
            *quoted = redactor.text(quoted);
        }
        self
    }
}
