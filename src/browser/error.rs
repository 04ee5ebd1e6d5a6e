//! What can go wrong with a browser.

use std::path::PathBuf;

/// A failure to start or drive a browser.
#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    /// No browser is installed where pwg looks.
    #[error(
        "no Chromium or Chrome is on PATH; install one, or name it with --browser or PWG_BROWSER"
    )]
    NotFound,
    /// The browser that the user named does not exist.
    #[error("there is no browser at {}; correct --browser or PWG_BROWSER", .0.display())]
    NoSuchProgram(PathBuf),
    /// The browser ended or stayed silent when it should have started.
    #[error(
        "{program} did not start: {cause}; run `pwg doctor`, or name another browser with --browser"
    )]
    Start {
        /// The program, or the server that was to start it.
        program: String,
        /// What it said.
        cause: String,
    },
    /// Firefox was asked for, and the program that drives it is missing.
    #[error("Firefox needs geckodriver; put it on PATH, or name it with PWG_GECKODRIVER")]
    NoGeckodriver,
    /// A WebDriver server gave no browser.
    #[error("{server} gave no browser: {cause}; check --webdriver, --browser and the server")]
    NoSession {
        /// The server, without its password.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// No browser answers at the debugging address that the user gave.
    #[error(
        "cannot attach to {address}: {cause}; start Chromium with --remote-debugging-port and --user-data-dir, and give that port"
    )]
    Attach {
        /// What was given.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The browser or its window is gone.
    #[error("the browser closed")]
    Closed,
    /// The page's process ended.
    #[error("the page crashed")]
    Crashed,
    /// The page or its server did not answer in time.
    #[error("the page did not answer within {0} s")]
    Timeout(u64),
    /// No document arrived, for the reason that the browser gives.
    #[error("{0}")]
    Navigation(String),
    /// The document went away while a script ran in it.
    #[error("the page kept loading other pages")]
    Replaced,
    /// A script threw an error.
    #[error("the page could not be read: {0}")]
    Script(String),
    /// A file did not come, for this reason.
    #[error("the download failed: {0}")]
    Download(String),
    /// The browser refused a command.
    #[error("the browser refused {method}: {cause}")]
    Refused {
        /// The command.
        method: String,
        /// The browser's reason.
        cause: String,
    },
}

/// The browsers' names for failures, and ours.
const PLAIN_WORDS: &[(&str, &str)] = &[
    ("CONNECTION_REFUSED", "the connection was refused"),
    ("CONNECTION_RESET", "the connection was cut"),
    ("CONNECTION_CLOSED", "the connection was cut"),
    ("SOCKET_NOT_CONNECTED", "the connection was cut"),
    ("EMPTY_RESPONSE", "the server sent nothing"),
    ("NAME_NOT_RESOLVED", "the host name is unknown"),
    ("UNKNOWN_HOST", "the host name is unknown"),
    ("UNREACHABLE", "the host cannot be reached"),
    ("INTERNET_DISCONNECTED", "there is no network"),
    ("TIMED_OUT", "the connection timed out"),
    ("PROXY", "the proxy failed"),
    ("TUNNEL", "the proxy failed"),
    ("REDIRECT", "it redirects in a loop"),
    ("CERT", "its certificate is not trusted"),
    ("SSL", "it does not speak HTTPS"),
    ("UNSAFE_PORT", "browsers refuse this port"),
    ("AUTH", "it asks for HTTP authentication, which --header can give"),
];

/// A browser's error in plain words.
pub fn explain(error: &BrowserError) -> String {
    let text = error.to_string();
    let known = PLAIN_WORDS.iter().find(|(name, _)| text.contains(name));
    known
        .filter(|_| matches!(error, BrowserError::Navigation(_)))
        .map_or(text, |(_, plain)| (*plain).to_owned())
}
