//! Getting a stage's page without a load: from what the last job left, or by the app's router.

use url::Url;

use super::{Stage, Undo};
use crate::browser::{BrowserError, lock};
use crate::crawl::job::ClickPath;
use crate::crawl::refresh::Dependencies;
use crate::crawl::work::visit::{LoadResult, load, sort_blocked};
use crate::crawl::work::{JobError, moves};
use crate::extract::layout_of;
use crate::model::ControlKind;
use crate::page::{Observation, Ref, Stored};

/// The page that a job has left, from which the next job on that page may go on without a load.
pub(in crate::crawl::work) struct LeftPage {
    click_path: ClickPath,
    /// The page at each step of that path, and the step's toggle.
    checkpoints: Vec<(Observation, Option<Ref>)>,
    background: Vec<String>,
    storage: Stored,
    undo: Option<Undo>,
}

impl Stage<'_> {
    /// Gives the page for the next job, and the responses that the results depend on.
    pub async fn end(mut self) -> (Option<LeftPage>, Dependencies) {
        self.note_responses().await;
        let Self { checkpoints, background, storage, undo, .. } = self;
        let left = (!checkpoints.is_empty()).then(|| LeftPage {
            click_path: self.click_path.clone(),
            checkpoints: checkpoints.into_iter().map(|it| (it.observation, it.toggle)).collect(),
            background,
            storage,
            undo,
        });
        (left, self.dependencies)
    }

    /// Goes back to the last step that an earlier job's path shares with this one, and keeps the page if
    /// it is then just as that job found it.
    pub(super) async fn go_on_from(&mut self, mut left: LeftPage) -> Result<(), BrowserError> {
        let is_on_page = self.tab.visited().is_some_and(|url| url.as_str() == self.click_path.url);
        if left.click_path.url != self.click_path.url || !is_on_page || !self.tab.can_stay().await {
            return Ok(());
        }
        let steps = left.click_path.steps.iter().zip(&self.click_path.steps);
        let kept = steps.take_while(|(one, other)| one == other).count() + 1;
        self.undo = match left.checkpoints.get(kept) {
            Some((_, toggle)) => toggle.map(Undo::Toggle),
            None => left.undo,
        };
        left.checkpoints.truncate(kept);
        for (observation, toggle) in left.checkpoints {
            self.now = observation;
            self.add_checkpoint(toggle);
        }
        self.tab.stay().await?;
        self.look().await?;
        self.go_back().await?;
        self.undo = None;
        let Some(top) = self.checkpoints.pop() else { return Ok(()) };
        if layout_of(&top.observation) == layout_of(&self.now)
            && self.tab.can_stay().await
            && self.tab.web_storage().await? == left.storage
        {
            (self.background, self.storage, self.is_reused) = (left.background, left.storage, true);
            self.add_checkpoint(top.toggle);
        } else {
            self.checkpoints.clear();
        }
        Ok(())
    }

    /// Shows the click path's page as it loads, and says whether it could.
    pub(super) async fn show_page(&mut self) -> Result<bool, JobError> {
        self.note_responses().await;
        let url = &self.click_path.url;
        let may_move = !std::mem::take(&mut self.needs_load) && !self.tab.is_fresh_at(url);
        let mut moved = None;
        if let Some(url) = Url::parse(url).ok().filter(|_| may_move) {
            moved = moves::return_to(self.tab, self.site, &url).await;
            // Some writes come only once for each document, or by a timer.
            self.background = lock(&self.site.pages).background(&url);
        }
        self.is_reused = moved.is_some();
        let page = match moved {
            Some(page) => page,
            None => match load(self.tab, self.site, url, None, false).await? {
                LoadResult::Page(page) => *page,
                _ => return Ok(false),
            },
        };
        if !self.is_reused {
            self.background.clear();
        }
        self.background.extend(sort_blocked(&page.blocked, false).0);
        self.now = page.seen;
        self.tab.drop_slow_timers().await?;
        self.storage = self.tab.web_storage().await.unwrap_or_default();
        Ok(true)
    }

    /// Notes that a control has opened something on the last checkpoint. An app may remember that in a
    /// dialog, or the tab of a panel, after it has closed, and no look at the page would tell. So the
    /// document then serves no other visit.
    pub(super) fn note_opened(&mut self, is_tab: bool) {
        let Some((top, below)) = self.checkpoints.split_last() else { return };
        let mut steps = self.click_path.steps.iter().take(below.len());
        if top.observation.dialog().is_some()
            || (is_tab && steps.any(|it| it.kind != ControlKind::Tab))
        {
            self.tab.retire_document();
        }
    }
}
