//! The browser extension and its native messaging host. `docs/extension.md` describes them.
//!
//! `app` is the extension's source, `files` completes it for each browser, and `install` puts it in
//! place. The browser starts [`serve`], which answers the extension's `requests` and passes a live
//! session's CDP messages on to it.

mod asking;
mod files;
mod host;
mod install;
mod recording;
mod requests;

pub use self::host::serve;
pub use self::install::{Installed, Status, install, uninstall};
