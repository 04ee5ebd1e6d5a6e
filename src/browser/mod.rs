//! A browser that pwg starts and drives, behind the write guard.
//!
//! [`launch`] gives a [`Browser`], which opens [`Window`]s. A back end implements those traits
//! and reports what each window does to its [`Activity`], which also judges every request.

mod activity;
mod api_writes;
mod bidi;
mod cdp;
mod chromium;
mod error;
mod events;
mod failure;
mod guard;
mod http_auth;
mod input;
mod lock;
mod phase;
mod process;
mod rate_limits;
mod refreshes;
mod responses;
mod rpc;
mod settings;
mod webdriver;
mod window;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::activity::{Activity, Blocked, Document, Effects, PageRequest};
pub use self::cdp::{
    Devtools, DownloadResult, DownloadTrigger, DownloadWatcher, Opened, Screencast,
    ScreencastFrame, Source, Tabs, Transfer, TransferState, Transfers, permits_paused,
    sent_login_page,
};
pub use self::error::{BrowserError, explain};
pub use self::events::{Event, Events, Resource, Response, SentRequest, Stage};
pub use self::failure::{FailureKind, NetworkFailure, certificate_advice};
pub use self::guard::{Allowance, Guard, RequestPattern, UrlFilter};
pub use self::http_auth::{ChallengeOutcome, HttpAccount, HttpAuth};
pub use self::input::{Button, Input, Key, Point, Pointer, PointerChange};
pub(crate) use self::lock::lock;
pub use self::phase::Phase;
pub use self::rate_limits::RateLimit;
pub use self::responses::{Exchange, Responses};
pub use self::rpc::{picture, text};
use self::settings::chosen_program;
pub use self::settings::{Launch, VIEWPORT};
pub use self::window::{Browser, Cookie, Frame, Window};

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
