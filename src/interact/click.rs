//! Clicking or hovering over a control that something may cover.

use super::load::observe;
use super::overlay::dismiss_overlays;
use crate::browser::{BrowserError, Phase};
use crate::page::{ActFailure, Acted, Gesture, Observation, Ref, Tab};

/// What to do when input does not reach a control.
#[derive(Clone, Copy)]
pub enum OnCover {
    Fail,
    /// Read the page again with at most `rows` of each list, dismiss its overlays, and try once more.
    /// With `keep_dialogs`, only consent banners are dismissed.
    Dismiss {
        rows: usize,
        keep_dialogs: bool,
    },
}

/// A click or hover, and its policy.
#[derive(Clone)]
pub struct Click {
    pub gesture: Gesture,
    pub phase: Phase,
    pub on_cover: OnCover,
}

impl Click {
    /// Uses the element that `find` picks on `page`, and waits for what follows. Before a second try,
    /// `page` is read again and `find` is asked again, as the page may have been redrawn.
    pub async fn on(
        &self,
        tab: &mut Tab,
        page: &mut Observation,
        mut find: impl FnMut(&Observation) -> Option<Ref>,
    ) -> Result<Acted<Ref>, BrowserError> {
        let first = self.once(tab, find(page)).await?;
        let Err(failure) = &first else { return Ok(first) };
        if !self.uncover(tab, page, failure).await? {
            return Ok(first);
        }
        Ok(match self.once(tab, find(page)).await? {
            Err(ActFailure::Gone) => first,
            second => second,
        })
    }

    /// Dismisses overlays that may have caused a failure. Returns false if the policy forbids it.
    pub async fn uncover(
        &self,
        tab: &mut Tab,
        page: &mut Observation,
        failure: &ActFailure,
    ) -> Result<bool, BrowserError> {
        let OnCover::Dismiss { rows, keep_dialogs } = self.on_cover else { return Ok(false) };
        let covered = observe(tab, rows).await?;
        let only_consent = keep_dialogs || *failure == ActFailure::Gone;
        *page = dismiss_overlays(tab, covered, rows, only_consent).await?;
        Ok(true)
    }

    async fn once(&self, tab: &mut Tab, element: Option<Ref>) -> Result<Acted<Ref>, BrowserError> {
        let Some(element) = element else { return Ok(Err(ActFailure::Gone)) };
        Ok(tab.act(element, self.gesture, self.phase.clone()).await?.map(|()| element))
    }
}
