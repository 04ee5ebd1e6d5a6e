//! What can go wrong with a browser.

use std::path::PathBuf;

use super::{FailureKind, NetworkFailure};
use crate::advice::{advice, advise};

/// A failure to start or drive a browser.
#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    /// No browser is installed where pwg looks.
    NotFound,
    /// The browser that the user named does not exist.
    NoSuchProgram(PathBuf),
    /// The browser ended or stayed silent when it should have started.
    Start { program: String, cause: String },
    /// Firefox was asked for, and the program that drives it is missing.
    NoGeckodriver,
    /// This browser cannot be given certificates to trust.
    CannotTrust(String),
    /// A WebDriver server gave no browser.
    NoSession { server: String, cause: String },
    /// No browser answers at the debugging address that the user gave.
    Attach { address: String, cause: String },
    /// The browser or its window is gone.
    Closed,
    /// The page's process ended.
    Crashed,
    /// The page or its server did not answer in time.
    Timeout(u64),
    /// No document arrived, for the reason that the browser gives.
    Navigation(NetworkFailure),
    /// The document went away while a script ran in it.
    Replaced,
    /// A script threw an error.
    Script(String),
    /// The browser cannot parse this CSS selector.
    BadSelector(String),
    /// A file did not come, for this reason.
    Download(String),
    /// The browser refused a command.
    Refused { method: String, cause: String },
}

advise!(BrowserError {
    Self::NotFound => advice!(
        "no Chromium or Chrome is on PATH";
        "install one, or name it with --browser or PWG_BROWSER"
    ),
    Self::NoSuchProgram(path) => advice!(
        "there is no browser at {}", path.display();
        "correct --browser or PWG_BROWSER"
    ),
    Self::Start { program, cause } => advice!(
        "{program} did not start: {cause}";
        "run `pwg doctor`, or name another browser with --browser"
    ),
    Self::NoGeckodriver => advice!(
        "Firefox needs geckodriver";
        "put it on PATH, or name it with PWG_GECKODRIVER"
    ),
    Self::CannotTrust(browser) => advice!(
        "{browser} cannot be given the certificates of --ca-cert";
        "use a full Chromium or Chrome, or accept any certificate with --insecure"
    ),
    Self::NoSession { server, cause } => advice!(
        "{server} gave no browser: {cause}";
        "check --webdriver, --browser and the server"
    ),
    Self::Attach { address, cause } => advice!(
        "cannot attach to {address}: {cause}";
        "start Chromium with --remote-debugging-port and --user-data-dir, and give that port"
    ),
    Self::Closed => advice!("the browser closed"),
    Self::Crashed => advice!("the page crashed"),
    Self::Timeout(count) => advice!("the page did not answer within {count} s"),
    Self::Navigation(failure) => advice!("{}", failure.code),
    Self::Replaced => advice!("the page kept loading other pages"),
    Self::Script(text) => advice!("the page could not be read: {text}"),
    Self::BadSelector(selector) => advice!("“{selector}” is not a CSS selector"),
    Self::Download(text) => advice!("the download failed: {text}"),
    Self::Refused { method, cause } => advice!("the browser refused {method}: {cause}"),
});

impl BrowserError {
    /// Whether the browser gave up a navigation, as it does for a file or an empty response.
    pub fn is_aborted_navigation(&self) -> bool {
        matches!(self, Self::Navigation(failure) if failure.kind == FailureKind::Cancelled)
    }
}

/// A browser's error in plain words.
pub fn explain(error: &BrowserError) -> String {
    match error {
        BrowserError::Navigation(NetworkFailure { description: Some(plain), .. }) => {
            (*plain).into()
        }
        _ => error.to_string(),
    }
}
