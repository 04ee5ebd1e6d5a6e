//! Why a site could not be opened or signed in to.

use std::path::PathBuf;

use crate::advice::{Advice, advice, advise, spell_flags};
use crate::browser::{BrowserError, certificate_advice};
use crate::secrets::{KeyringTimeout, Redactor};
use crate::store::StoreError;

/// A failure to open a site or to sign in.
#[derive(Debug, thiserror::Error)]
pub enum AuthError {
    /// The site gave no page.
    Unreachable { url: String, cause: String },
    /// The login config cannot be used.
    LoginConfig { path: PathBuf, fault: Advice },
    /// Neither the keyring nor the environment holds the password.
    NoPassword { username: String, service: String, variable: &'static str },
    /// The seed for one-time codes in this place cannot be used.
    BadSeed { place: &'static str, fault: &'static str },
    /// This origin asks for HTTP authentication, and no login config is for it.
    HttpAuthNeeded(String),
    /// The server asks for HTTP authentication of this scheme, which is neither Basic nor Digest.
    HttpAuthScheme(String),
    /// The login at this URL uses HTTP authentication, which no saved session can hold.
    HttpAuthUnsaved(String),
    /// The keyring was asked for the password, and did not answer.
    Keyring(#[from] KeyringTimeout),
    /// The site did not accept the login.
    LoginFailed { url: String, cause: String },
    /// The same, for a login that pwg stores.
    StoredLoginFailed { url: String, cause: String },
    /// A login cannot be stored, or the stored one cannot be read.
    StoredLogin(Advice),
    /// The site asks for a second factor, so the password alone did not sign in.
    SecondFactor { url: String, asked_at: String },
    /// A crawl that has a login did not get past the login form, for this reason.
    NotSignedIn(String),
    /// The stored graph of this site was crawled signed in, and this crawl would not be.
    LoginLeftOut(String),
    /// A saved session is damaged or no longer signs the user in.
    Session { path: PathBuf, cause: String },
    /// A session cannot be imported or exported.
    Exchange(Advice),
    /// The browser failed.
    Browser(#[from] BrowserError),
    /// The store failed.
    Store(#[from] StoreError),
}

advise!(AuthError {
    Self::Unreachable { url, cause } => advice!(
        "cannot open {url}: {cause}";
        "{}", certificate_advice(cause).unwrap_or("check the URL, and that the site is up")
    ),
    Self::LoginConfig { path, fault } => Advice {
        cause: format!("cannot use the login config {}: {}", path.display(), fault.cause),
        next_step: fault.next_step.clone(),
    },
    Self::NoPassword { username, service, variable } => advice!(
        "there is no password for {username:?}";
        "put it in the system keyring under the service {service:?}, or set {variable}"
    ),
    Self::BadSeed { place, fault } => advice!(
        "the seed for one-time codes in {place} cannot be used: {fault}";
        "give the key or the otpauth:// URI that the site shows when an authenticator app is set up"
    ),
    Self::HttpAuthNeeded(origin) => advice!(
        "{origin} asks for HTTP authentication";
        "give {} with a username and a url on that origin", spell_flags("a --login-config")
    ),
    Self::HttpAuthScheme(scheme) => advice!(
        "the server asks for HTTP authentication by {scheme}, and pwg has only Basic and Digest";
        "give an Authorization header with --header, or run `pwg login --by-hand URL`"
    ),
    Self::HttpAuthUnsaved(url) => advice!(
        "the password for {url} is right, but a saved session cannot hold its HTTP authentication";
        "crawl with {}", spell_flags("--login-config")
    ),
    Self::Keyring(error) => advice!("{error}"; "unlock or restart it, or set PWG_PASSWORD"),
    Self::LoginFailed { url, cause } => advice!(
        "the login at {url} failed: {cause}";
        "check the username, the password and the config, or run `pwg login --by-hand {url}`"
    ),
    Self::StoredLoginFailed { url, cause } => advice!(
        "the login at {url} failed: {cause}";
        "change it under Logins in the web app, or sign in by hand there"
    ),
    Self::SecondFactor { url, asked_at } => advice!(
        "the login is not complete: {asked_at} asks for a one-time code or another second factor, which pwg cannot give";
        "for an authenticator app, put its seed in PWG_TOTP_SEED; else run `pwg login --by-hand {url}`, and then leave out {}", spell_flags("--login-config")
    ),
    Self::NotSignedIn(text) => advice!(
        "the crawl was not signed in: {text}";
        "sign in again, as with `pwg login`, and start from a page behind the login"
    ),
    Self::LoginLeftOut(text) => advice!(
        "{text} was last crawled signed in, and a crawl with no login would replace that graph";
        "{}", spell_flags("give a --login-config with an entry for it or run `pwg login`, or add --no-session to crawl as a visitor")
    ),
    Self::Session { path, cause } => advice!(
        "the session saved in {} {cause}", path.display();
        "run `pwg login` again, or crawl with {}", spell_flags("--no-session")
    ),
    Self::Exchange(fault) | Self::StoredLogin(fault) => fault.clone(),
    Self::Browser(error) => error.advice(),
    Self::Store(error) => error.advice(),
});

impl AuthError {
    /// The same error, with no secret in what it quotes from a login page.
    pub fn masked(mut self, redactor: &Redactor) -> Self {
        if let Self::LoginFailed { cause: quoted, .. }
        | Self::StoredLoginFailed { cause: quoted, .. }
        | Self::SecondFactor { asked_at: quoted, .. } = &mut self
        {
            *quoted = redactor.text(quoted);
        }
        self
    }
}
