//! A browser that pwg starts and drives, behind the write guard.
//!
//! [`launch`] gives a [`Browser`], which opens [`Window`]s. A back end implements those two traits
//! and reports what each window does to its [`Activity`], which also judges every request.

mod activity;
mod api_writes;
mod bidi;
mod cdp;
mod chromium;
mod error;
mod events;
mod guard;
mod process;
mod rpc;
mod webdriver;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

pub use self::activity::{Activity, Blocked, Document, Effects, PageRequest, Phase};
#[cfg(any(test, fuzzing))]
pub use self::cdp::permits_paused;
pub use self::cdp::{
    Devtools, DownloadResult, DownloadTrigger, DownloadWatcher, LOGIN_PAGE, Opened, Tabs,
};
pub use self::error::{BrowserError, explain};
pub use self::events::{
    Event, Events, FailureKind, NetworkFailure, Resource, Response, SentRequest, Stage,
};
pub use self::guard::{Allowance, Guard, RequestPattern, UrlFilter};

/// The size of every window's viewport, in CSS pixels: a laptop's, so that apps show their desktop
/// layout.
const VIEWPORT: (u32, u32) = (1366, 900);

/// Which browser to start, and how.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The program, by name or path. Without one, `PWG_BROWSER` and then PATH are searched.
    pub program: Option<PathBuf>,
    pub headed: bool,
    pub proxy: Option<Url>,
    pub guard: Guard,
    /// A WebDriver server to ask for browsers. `program` is then only a browser's name.
    pub webdriver: Option<Url>,
}

impl Launch {
    /// The proxy's scheme, and its host and port.
    fn proxy_parts(&self) -> Option<(&str, String)> {
        let proxy = self.proxy.as_ref()?;
        let port = proxy.port_or_known_default().unwrap_or(1080);
        Some((proxy.scheme(), format!("{}:{port}", proxy.host_str()?)))
    }
}

/// The program that the user has named, if any.
fn chosen_program(named: Option<&Path>) -> Option<PathBuf> {
    let setting = || std::env::var_os("PWG_BROWSER").filter(|name| !name.is_empty());
    named.map(Path::to_owned).or_else(|| setting().map(PathBuf::from))
}

/// A string in a browser's message, or nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The picture in the answer to a screenshot command.
fn picture(answer: &Value) -> Result<Vec<u8>, BrowserError> {
    BASE64_STANDARD.decode(text(&answer["data"])).map_err(|error| BrowserError::Refused {
        method: "a screenshot".to_owned(),
        cause: error.to_string(),
    })
}

/// A running browser. Dropping it ends it, if pwg started it.
#[async_trait]
pub trait Browser: Send + Sync {
    /// Opens a window with cookies and storage of its own. `script` runs in each of its documents
    /// before the document's own.
    async fn open(&self, script: &str) -> Result<Box<dyn Window>, BrowserError>;

    /// Its name and version.
    fn version(&self) -> &str;

    /// What the user should know about crawling with it.
    fn warning(&self) -> Option<String> {
        None
    }

    /// Whether it can still open windows.
    fn is_alive(&self) -> bool;

    /// Ends it, and waits until it is gone.
    async fn close(&self);
}

/// One window with one tab. Dropping it closes it.
#[async_trait]
pub trait Window: Send + Sync {
    /// What the window has been doing.
    fn activity(&self) -> &Activity;

    /// Goes to a URL, and returns once its document has replaced the last one.
    async fn navigate(&self, url: &str, referrer: Option<&str>) -> Result<(), BrowserError>;

    /// Evaluates an expression in the top document, and waits if it gives a promise.
    async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError>;

    /// Sends input as a person's devices would.
    async fn input(&self, input: Input<'_>) -> Result<(), BrowserError>;

    /// Stops the sockets of the window's documents and workers from sending, until the next
    /// document, and returns the URLs of those that tried since the last call.
    async fn hold_sockets(&self) -> Vec<String>;

    /// Closes the windows that this one opened.
    async fn close_popups(&self);

    async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError>;

    /// Sets cookies. One whose time has passed is removed.
    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError>;

    /// Chooses files in the input that an expression gives.
    async fn set_files(&self, input: &str, files: &[PathBuf]) -> Result<(), BrowserError>;

    /// The viewport as a PNG.
    async fn screenshot(&self) -> Result<Vec<u8>, BrowserError>;

    /// Subscribes to the window's events, if the back end reports them.
    fn events(&self) -> Option<Events> {
        self.devtools().map(|devtools| devtools.events())
    }

    /// Raw CDP on the window, if the browser speaks it.
    fn devtools(&self) -> Option<Devtools> {
        None
    }
}

/// What the mouse or keyboard does.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Move(Point),
    Click(Point),
    Press(Key),
    Type(&'a str),
}

/// A place in the viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A key that types nothing.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    Enter,
    Escape,
}

/// A cookie, with the names that CDP and a saved session use.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot if subdomains get it too.
    pub domain: String,
    pub path: String,
    /// Seconds since 1970; negative for one that ends with the browser.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
}

/// Starts a browser, with the guard in place before it opens any page.
pub async fn launch(settings: &Launch) -> Result<Arc<dyn Browser>, BrowserError> {
    let program = chosen_program(settings.program.as_deref());
    Ok(match (&settings.webdriver, program.filter(|name| webdriver::is_firefox(name))) {
        (Some(server), _) => Arc::new(webdriver::connect(server, settings).await?),
        (None, Some(firefox)) => Arc::new(webdriver::start_firefox(&firefox, settings).await?),
        (None, None) => Arc::new(chromium::start(settings).await?),
    })
}

/// Starts the browser that a crawl would use, stops it again, and returns its version and path.
pub async fn check(named: Option<PathBuf>) -> Result<(String, PathBuf), BrowserError> {
    let settings = |program| Launch { program, ..Launch::default() };
    let start = |program: PathBuf| async move {
        let browser = launch(&settings(Some(program.clone()))).await?;
        browser.close().await;
        Ok((browser.version().to_owned(), program))
    };
    chromium::start_first(&settings(named), start).await
}

/// Locks state that stays usable after a panic elsewhere.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
