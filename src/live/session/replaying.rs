//! Replaying one step of a timeline: finding its elements, performing it, and verifying what follows.

use std::time::{Duration, Instant};

use super::Session;
use super::steps::{Watch, first_error};
use crate::live::timeline::{
    Found, Progress, ReplayStep, ReplayedStep, Step, StoredElement, can_be_loaded, parts,
    recorded_url,
};
use crate::live::{Action, Fault, LiveError};
use crate::model::{Provenance, cut_to};
use crate::page::Ref;

/// How long a step's page, element or outcome may take to come after the page has settled.
const GRACE: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(150);

impl Session {
    /// Replays a step, which is not added to the timeline. A step that differs is no error.
    pub(super) async fn replay_step(
        &mut self,
        call: ReplayStep,
    ) -> Result<ReplayedStep, LiveError> {
        let ReplayStep { mut step, may_write, is_first, resumes, mut progress } = call;
        // A step that did not write in the recording stays behind the guard in any case.
        let writes = step.writes();
        if writes && !(may_write && self.options.allow_writes) {
            return Err(self.options.refuse_write("this step writes"));
        }
        self.record_late_writes();
        self.timeline.is_displaced = true;
        let value = step.action.as_mut().and_then(Action::text_mut).cloned();
        if let (Some(name), Some(value), Some(_)) = (&step.input, value, &step.element) {
            self.timeline.withhold(name, &value);
        }
        if is_first {
            progress.tabs.push((step.tab, self.tabs.current().number));
        }

        let (mut replayed, mut watch) = (ReplayedStep::default(), None);
        let verified = async {
            if is_first && self.load_first_page(&step, resumes, &progress).await? && resumes {
                replayed.notes.push(
                    "its page was loaded anew, without what earlier steps did there".to_owned(),
                );
            }
            let action = self.await_action(&step, &progress).await?;
            self.take_writes();
            let watch = watch.insert(self.watch_step(writes));
            replayed.downloads = self.act(action, writes).await?.downloads;
            self.await_outcome(&step, &progress, watch, &mut replayed).await
        };
        let verified = verified.await;
        if let Some(mut watch) = watch {
            self.note_writes(&mut watch);
            replayed.wrote = watch.wrote;
        }
        let redactor = self.step_redactor();
        match verified {
            Ok(()) => {}
            Err(error) if is_divergence(error.fault) => {
                replayed.divergence = Some(redactor.text(&error.message));
            }
            Err(error) => {
                return Err(LiveError { message: redactor.text(&error.message), ..error });
            }
        }
        Ok(replayed)
    }

    /// Loads the page of a replay's first step, unless the step opens one or the replay resumes there.
    /// Says whether it did.
    async fn load_first_page(
        &mut self,
        step: &Step,
        resumes: bool,
        progress: &Progress,
    ) -> Result<bool, LiveError> {
        let stays = resumes && progress.is_same_url(&step.page, &self.shown_url());
        if stays || matches!(step.action, Some(Action::Open { .. })) {
            return Ok(false);
        }
        if !can_be_loaded(&step.page) {
            return Err(Fault::Usage
                .because("its page's URL was not kept")
                .hint("Open that page yourself, then replay from this step."));
        }
        self.act(Action::Open { url: step.page.clone(), new_tab: false }, false).await?;
        Ok(true)
    }

    fn shown_url(&self) -> String {
        recorded_url(&self.tabs.current().now.url, &self.step_redactor())
    }

    async fn read_again(&mut self) -> Result<(), LiveError> {
        tokio::time::sleep(PAUSE).await;
        self.recover().await?;
        self.catch_up(Provenance::Agent, true).await
    }

    /// The step's action for the present page, once that has the step's URL and elements.
    async fn await_action(
        &mut self,
        step: &Step,
        progress: &Progress,
    ) -> Result<Action, LiveError> {
        let began = Instant::now();
        loop {
            match self.action_here(step, progress).await {
                Err(error) if is_divergence(error.fault) && began.elapsed() < GRACE => {}
                result => return result,
            }
            self.read_again().await?;
        }
    }

    async fn action_here(&self, step: &Step, progress: &Progress) -> Result<Action, LiveError> {
        let none = || Fault::Usage.because("the step has no action");
        let (mut action, url) = (step.action.clone().ok_or_else(none)?, self.shown_url());
        let needs_page = !matches!(action, Action::Open { .. } | Action::Wait { .. });
        if needs_page && !progress.is_same_url(&step.page, &url) {
            let (url, page) = (step.relative(&url), step.relative(&step.page));
            let cause = format!("the tab shows {}, not {}", cut_to(&url, 300), cut_to(&page, 300));
            return Err(Fault::NotFound.because(cause));
        }
        let renamed = |element: &StoredElement| progress.renamed(element, &step.page, &url);
        let (element, goal) =
            (step.element.as_ref().map(renamed), step.drop_on.as_ref().map(renamed));
        match (&mut action, &element) {
            (Action::Tabs { tab: Some(tab), .. }, _) => {
                let known = progress.tabs.iter().find(|(recorded, _)| *recorded == *tab);
                let unknown = || Fault::NotFound.because("the replay has not opened that tab");
                *tab = known.ok_or_else(unknown)?.1;
            }
            (Action::Press { .. }, Some(element)) => self.check_focus(element).await?,
            (Action::Drag { to, .. }, _) => {
                *to = self.ref_for(goal.as_ref().ok_or_else(none)?).await?;
            }
            _ => {}
        }
        if let (Some(target), Some(element)) = (action.target_mut(), &element) {
            target.element = Some(self.ref_for(element).await?);
        }
        Ok(action)
    }

    async fn ref_for(&self, stored: &StoredElement) -> Result<String, LiveError> {
        let (page, redactor) = (self.tabs.current(), self.step_redactor());
        let element = stored.find(page, &redactor).await?;
        Ok(stored.point(page, element, &redactor).await?.to_string())
    }

    /// Makes sure that a key goes to the element that it went to in the recording.
    async fn check_focus(&self, stored: &StoredElement) -> Result<(), LiveError> {
        let page = self.tabs.current();
        let wanted = stored.find(page, &self.step_redactor()).await?;
        let focused: Option<Ref> = page.tab.find_through_frames("focusedRef", &()).await?;
        match focused {
            Some(focused) if Found::describe(page, focused).await?.element == wanted => Ok(()),
            _ => Err(Fault::Unusable.because(format!("{stored} does not have the focus"))),
        }
    }

    /// Waits until the recorded outcome has come about, or says how the present one differs.
    async fn await_outcome(
        &mut self,
        step: &Step,
        progress: &Progress,
        watch: &mut Watch,
        replayed: &mut ReplayedStep,
    ) -> Result<(), LiveError> {
        let began = Instant::now();
        loop {
            let mut now = self.outcome(step, watch, step.writes());
            if self.downloads.is_some() {
                now.downloads = replayed.downloads.len();
            }
            if !now.wrote.is_empty() || now.signed_in {
                now.error = first_error(&self.messages().await);
            }
            if let Some(failure) = progress.failure(step, &now) {
                return Err(Fault::Unusable.because(failure));
            }
            let shown = parts(&self.tabs.current().now.lines, &self.step_redactor());
            let verified = if self.awaits_response(watch) {
                Err("its write has had no response".to_owned())
            } else {
                progress.verify(step, &now, &shown)
            };
            match verified {
                Ok((next, notes)) => {
                    replayed.progress = next;
                    replayed.notes.extend(notes);
                    return Ok(());
                }
                Err(why) if began.elapsed() >= GRACE => return Err(Fault::Unusable.because(why)),
                Err(_) => {}
            }
            self.read_again().await?;
            if let Some(downloads) = &mut self.downloads {
                replayed.downloads.extend(downloads.collect(&self.secrets.redactor).await.0);
            }
        }
    }
}

/// Whether a failure means that the site differs from the recording, and not that pwg could not go on.
fn is_divergence(fault: Fault) -> bool {
    use Fault::{Ambiguous, Covered, NotFound, Timeout, Unreachable, Unusable};
    matches!(fault, NotFound | Ambiguous | Covered | Unusable | Unreachable | Timeout)
}
