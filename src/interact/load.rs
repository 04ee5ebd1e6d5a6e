//! Loading a page so that it is ready to be used.

use super::overlay::dismiss_overlays;
use crate::browser::BrowserError;
use crate::page::{Observation, Tab};

/// Loads a URL, dismisses its overlays, and reads it with at most `rows` of each list. A page that
/// comes with an error status is read like any other.
pub async fn load(tab: &mut Tab, url: &str, rows: usize) -> Result<Observation, BrowserError> {
    tab.load(url, None).await?;
    let covered = observe(tab, rows).await?;
    dismiss_overlays(tab, covered, rows, false).await
}

/// Reads the page. The browser's own error page, which has none of pwg's scripts, reads as empty.
pub async fn observe(tab: &mut Tab, rows: usize) -> Result<Observation, BrowserError> {
    match tab.observe(rows, false).await {
        Err(BrowserError::Script(_)) if tab.activity().error_status().is_some() => {
            Ok(Observation::default())
        }
        page => page,
    }
}
