//! Driving the walker's tab: loading, using an element, looking and waiting.

use std::time::Instant;

use super::walker::{Checked, Walker};
use crate::browser::{BrowserError, Effects, Phase, explain};
use crate::http::answered;
use crate::interact::{self, Click, OnCover};
use crate::model::Control;
use crate::page::{Gesture, Observation, ObservedControl, Ref, Tab};

/// How many rows of a list are read. They only help to recognise a state by its text.
const ROWS: usize = 200;

impl Walker<'_> {
    /// Uses the live control that was found for a stored one, again and again if it loads more rows.
    pub async fn use_control(
        &mut self,
        live: &ObservedControl,
        stored: &Control,
        phase: Phase,
    ) -> Result<Checked<Effects>, BrowserError> {
        // A link may stand in for an option that leads to the same page.
        let gesture =
            if live.control.gesture == stored.gesture { stored.gesture() } else { Gesture::Click };
        let mut before = stored.times.map(|_| self.seen.clone()).unwrap_or_default();
        let acted = self.act(live.element, gesture, phase.clone()).await?;
        for _ in 1..stored.times.unwrap_or(1) {
            let again = self.seen.locate(stored).filter(|one| !one.disabled);
            let Some(element) = again.map(|one| one.element) else { break };
            if acted.is_err() || !self.seen.has_more_rows_than(&before) {
                break;
            }
            before = self.seen.clone();
            if self.act(element, gesture, phase.clone()).await?.is_err() {
                break;
            }
        }
        Ok(acted)
    }

    /// Uses an element, dismissing what covers it, and reads the page. A popup's page is loaded in
    /// this window.
    pub(super) async fn act(
        &mut self,
        element: Ref,
        gesture: Gesture,
        phase: Phase,
    ) -> Result<Checked<Effects>, BrowserError> {
        self.tab.effects().await;
        // The dialog that holds the control must not be dismissed.
        let mut all = self.seen.controls.iter().chain(&self.seen.gesture_targets);
        let keep_dialogs = all.any(|one| one.element == element && one.layer.is_some());
        let click =
            Click { gesture, phase, on_cover: OnCover::Dismiss { rows: ROWS, keep_dialogs } };
        let reached = click.on(self.tab, &mut self.seen, |_| Some(element)).await?;
        let effects = self.tab.effects().await;
        self.tab.activity().begin(Phase::Walking);
        match (reached, effects.navigations.first()) {
            (Err(failure), _) => Ok(Err(failure.to_string())),
            (Ok(_), Some(url)) => Ok(self.load(url).await?.map(|()| effects)),
            (Ok(_), None) => self.look().await.map(|()| Ok(effects)),
        }
    }

    /// Looks again until a test passes, for as long as a page may take to render.
    pub async fn until<T>(
        &mut self,
        test: impl Fn(&Self) -> Checked<T>,
    ) -> Result<Checked<T>, BrowserError> {
        let began = Instant::now();
        loop {
            let result = test(self);
            if result.is_ok() || began.elapsed() > self.tab.timeouts().render {
                return Ok(result);
            }
            self.tab.wait_for_idle().await?;
            self.look().await?;
        }
    }

    /// Loads a URL, and dismisses what lies over its page.
    pub async fn load(&mut self, url: &str) -> Result<Checked, BrowserError> {
        load(self.tab, url, ROWS, &mut self.seen).await
    }

    /// Adds a control to what was seen, if that left it out as one of very many alike.
    pub fn keep_in_view(&mut self, one: &ObservedControl) {
        if self.seen.control(one.element).is_none() {
            self.seen.controls.push(one.clone());
        }
    }

    pub async fn look(&mut self) -> Result<(), BrowserError> {
        self.seen = interact::observe(self.tab, ROWS).await?;
        Ok(())
    }
}

/// Loads a URL and dismisses what lies over its page. Any page that comes, an error page too, is
/// read into `seen`, with at most `rows` of each list.
pub(super) async fn load(
    tab: &mut Tab,
    url: &str,
    rows: usize,
    seen: &mut Observation,
) -> Result<Checked, BrowserError> {
    match interact::load(tab, url, rows).await {
        Ok(page) => *seen = page,
        Err(error @ BrowserError::Navigation(_)) => {
            return Ok(check_status(tab).and(Err(explain(&error))));
        }
        Err(error) => return Err(error),
    }
    Ok(check_status(tab))
}

/// Fails if the server answered the last request for a page with an error.
pub fn check_status(tab: &Tab) -> Checked {
    tab.activity().error_status().map_or(Ok(()), |status| Err(answered(status)))
}
