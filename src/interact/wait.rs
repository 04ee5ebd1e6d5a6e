//! Waiting for a text, a selector or a URL.

use std::time::{Duration, Instant};

use crate::browser::BrowserError;
use crate::lexicon::fold;
use crate::page::Tab;

/// How often a waiting caller asks the page.
pub const POLL: Duration = Duration::from_millis(50);

/// What to wait for. It is met when the page shows every part that is given.
#[derive(Clone, Copy, Default)]
pub struct Condition<'a> {
    /// Visible text or a control's name, in any case and with any accents.
    pub text: Option<&'a str>,
    /// A CSS selector of something that is drawn.
    pub selector: Option<&'a str>,
    /// A part of the page's URL.
    pub url: Option<&'a str>,
    /// Whether to wait instead until the page no longer shows all of them.
    pub gone: bool,
}

impl Condition<'_> {
    /// Waits at most `limit`, and says whether the condition was met. `on_poll` runs before each
    /// check. An invalid selector gives [`BrowserError::BadSelector`].
    pub async fn wait(
        self,
        tab: &Tab,
        limit: Duration,
        mut on_poll: impl FnMut(),
    ) -> Result<bool, BrowserError> {
        let began = Instant::now();
        loop {
            on_poll();
            match self.is_shown(tab).await {
                Ok(shown) if shown != self.gone => return Ok(true),
                Ok(_) | Err(BrowserError::Replaced) => {}
                Err(error) => return Err(error),
            }
            if began.elapsed() >= limit {
                return Ok(false);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    async fn is_shown(self, tab: &Tab) -> Result<bool, BrowserError> {
        if let Some(selector) = self.selector
            && !tab.shows(selector).await?
        {
            return Ok(false);
        }
        if let Some(part) = self.url
            && !tab.call::<String>("readUrl", &()).await?.contains(part)
        {
            return Ok(false);
        }
        let Some(text) = self.text else { return Ok(true) };
        let wanted = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let merge = |all: &mut String, frame: String| all.extend(["\n", &frame]);
        Ok(fold(&tab.call_everywhere("readWording", &(), merge).await?).contains(&fold(&wanted)))
    }
}
