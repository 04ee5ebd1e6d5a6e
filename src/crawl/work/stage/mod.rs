//! Keeping a tab at one state while its controls are tried: getting there, and getting back.

mod reuse;

use std::time::Duration;

use tokio::time::Instant;

pub(super) use self::reuse::LeftPage;
use super::visit::sort_blocked;
use super::{JobError, SharedSite};
use crate::browser::{BrowserError, Effects, Phase, RateLimit};
use crate::crawl::job::ClickPath;
use crate::crawl::refresh::Dependencies;
use crate::extract::{Baseline, enabled_since, leaves_route};
use crate::interact::{Click, OnCover, WayBack, dismiss_overlays, is_close_button};
use crate::model::{Control, ControlKind, StateKind};
use crate::page::{Acted, Gesture, Observation, Ref, Stored, Tab};

/// Two clicks closer in time than this can count as a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(550);

/// The page as it was before one step of the click path, or at the path's end.
pub(super) struct Checkpoint {
    pub observation: Observation,
    own: Baseline,
    /// Everything that this checkpoint and the earlier ones showed.
    pub all: Baseline,
    /// The element whose click led to it, if a second click may lead back.
    toggle: Option<Ref>,
}

impl Checkpoint {
    /// Adds newly appeared content to this checkpoint, so that it no longer counts as new.
    pub fn absorb(&mut self, observation: &Observation) {
        self.own.add(observation);
        self.all.add(observation);
    }

    fn is_shown_in(&self, now: &Observation) -> bool {
        let gone = || Baseline::of(now).new_in(&self.observation);
        !leaves_route(&self.observation.url, &now.url)
            && !self.own.is_screen(&self.own.new_in(now), false)
            && gone().controls.iter().all(|one| one.live || one.control.unnamed)
            && enabled_since(now, &self.observation).is_empty()
    }
}

/// How the last click can be undone, beside Escape and a Close button.
enum Undo {
    Otherwise,
    /// By clicking this element again.
    Toggle(Ref),
    /// By clicking any other tab of this tab bar.
    Sibling(String),
}

pub(super) struct Stage<'a> {
    tab: &'a mut Tab,
    site: &'a SharedSite,
    click_path: &'a ClickPath,
    /// The page at each step of the click path. Empty while the page is not loaded.
    checkpoints: Vec<Checkpoint>,
    /// The page as it was last observed.
    pub now: Observation,
    /// The writes that the page tries by itself.
    background: Vec<String>,
    undo: Option<Undo>,
    /// The bar in which a tab was last clicked, and when.
    tab_clicked: Option<(String, Instant)>,
    left: Option<LeftPage>,
    /// Web storage as it was before the first click on the page.
    storage: Stored,
    /// Whether the document has served an earlier visit.
    is_reused: bool,
    /// Whether the page must be loaded, and not reached by the router.
    needs_load: bool,
    dependencies: Dependencies,
}

impl<'a> Stage<'a> {
    pub fn new(
        tab: &'a mut Tab,
        site: &'a SharedSite,
        click_path: &'a ClickPath,
        left: Option<LeftPage>,
    ) -> Self {
        let now = Observation::default();
        Self {
            tab,
            site,
            click_path,
            checkpoints: Vec::new(),
            now,
            background: Vec::new(),
            undo: None,
            tab_clicked: None,
            left,
            storage: Stored::default(),
            is_reused: false,
            needs_load: false,
            dependencies: Dependencies::default(),
        }
    }

    /// The browser forgets a document's responses when it leaves it, so this comes before every load.
    async fn note_responses(&mut self) {
        self.site.assets.note(self.tab).await;
        if let Some(findings) = self.site.findings.as_ref().filter(|_| !self.now.url.is_empty())
            && self.tab.is_responsive()
        {
            let session = self.site.session().await.current();
            findings.note_responses(self.tab, &session, &mut self.dependencies).await;
        }
    }

    /// The state, as it was when the tab got there, and the page as it is now.
    pub fn views(&mut self) -> Option<(&mut Checkpoint, &Observation)> {
        Some((self.checkpoints.last_mut()?, &self.now))
    }

    /// Adds what earlier clicks left on the page to the baseline, so that it is not attributed to
    /// the next control. Another tab's content is not added, as its siblings may show the same.
    pub fn accept_leftovers(&mut self) {
        if matches!(self.undo, Some(Undo::Otherwise))
            && let Some(checkpoint) = self.checkpoints.last_mut()
        {
            checkpoint.all.add(&self.now);
        }
    }

    /// Makes the next [`Self::show`] load the page, and says whether the page had been used before.
    pub fn reset(&mut self) -> bool {
        self.checkpoints.clear();
        self.needs_load = true;
        self.undo.take().is_some() | std::mem::take(&mut self.is_reused)
    }

    /// Shows the state, ready for a control: by undoing the last click, else by following the click
    /// path from a fresh page. Says whether it got there.
    pub async fn show(&mut self, next: &Control) -> Result<bool, JobError> {
        match &self.undo {
            Some(Undo::Sibling(bar)) if next.kind == ControlKind::Tab && *bar == bar_of(next) => {
                return Ok(true);
            }
            Some(_) => self.go_back().await?,
            None => {}
        }
        if let Some(left) = self.left.take() {
            self.go_on_from(left).await?;
        }
        let mut is_shown = self.follow_path(next).await?;
        // The app may remember an earlier visit, and have opened or hidden the control.
        let is_as_stored = self.now.locate(next).is_some_and(|one| !one.selected);
        if self.is_reused && !(is_shown && is_as_stored) {
            self.reset();
            is_shown = self.follow_path(next).await?;
        }
        self.dependencies.has_unknown |= !is_shown;
        Ok(is_shown)
    }

    /// Takes the steps of the click path that have no checkpoint, and says whether it got to the end.
    async fn follow_path(&mut self, next: &Control) -> Result<bool, JobError> {
        if self.checkpoints.is_empty() {
            self.undo = None;
            if !self.show_page().await? {
                return Ok(false);
            }
            self.wait_for(self.click_path.steps.first().unwrap_or(next)).await?;
            self.add_checkpoint(None);
        }
        while let Some(step) = self.click_path.steps.get(self.checkpoints.len() - 1) {
            let mut toggle = None;
            if !self.is_expanded(step) {
                let Ok(element) = self.act(step, step.gesture()).await? else { return Ok(false) };
                toggle =
                    matches!(step.gesture(), Gesture::Click | Gesture::Expand).then_some(element);
            }
            self.note_opened(step.kind == ControlKind::Tab);
            for _ in 1..step.times.unwrap_or(1) {
                if self.act(step, step.gesture()).await?.is_err() {
                    break;
                }
            }
            self.tab.effects().await;
            self.wait_for(self.click_path.steps.get(self.checkpoints.len()).unwrap_or(next))
                .await?;
            self.add_checkpoint(toggle);
        }
        Ok(true)
    }

    /// Whether a control expands a branch of a tree that is open now.
    pub fn is_expanded(&self, control: &Control) -> bool {
        control.gesture() == Gesture::Expand
            && self.now.locate(control).is_some_and(|branch| branch.selected)
    }

    /// Gives a control some time to appear, since a page can seem settled before it is whole. A reused
    /// page that lacks it is loaded instead.
    async fn wait_for(&mut self, control: &Control) -> Result<(), BrowserError> {
        let began = Instant::now();
        while !self.is_reused
            && self.now.locate(control).is_none()
            && began.elapsed() < self.tab.timeouts().render
        {
            self.tab.wait_for_idle().await?;
            self.look().await?;
            self.background.extend(sort_blocked(&self.tab.effects().await.blocked, false).0);
        }
        Ok(())
    }

    /// Uses a control, and looks at the page.
    pub async fn act(
        &mut self,
        control: &Control,
        gesture: Gesture,
    ) -> Result<Acted<Ref>, BrowserError> {
        let rows = self.site.scope.reach.max_rows;
        let on_cover = OnCover::Dismiss { rows, keep_dialogs: self.checkpoints.len() > 1 };
        let click = Click { gesture, phase: Phase::Probing, on_cover };
        let bar = self.avoid_double_click(control, gesture).await?;
        let find = |page: &Observation| {
            let element = page.locate(control)?.element;
            if let Some(bar) = &bar {
                self.tab_clicked = Some((bar.clone(), Instant::now()));
            }
            Some(element)
        };
        let acted = click.on(self.tab, &mut self.now, find).await?;
        match &acted {
            Ok(_) => self.look().await?,
            // Dismiss any overlay, so that it does not cover the next control too.
            Err(failure) => drop(click.uncover(self.tab, &mut self.now, failure).await?),
        }
        Ok(acted)
    }

    /// What the page tried because of the last action. A consent banner that came meanwhile is none
    /// of its effects, and is dismissed.
    pub async fn effects(&mut self) -> Result<Effects, BrowserError> {
        let mut effects = self.tab.effects().await;
        effects.blocked.retain(|blocked| !self.background.contains(&blocked.request.to_string()));
        self.dismiss_overlays(true).await?;
        Ok(effects)
    }

    /// Whether all that a window could send can be stopped. Only CDP reaches every worker.
    pub fn can_isolate(&self) -> bool {
        self.tab.devtools().is_some() && !self.site.settings.site.browser.guard.allow_websocket
    }

    /// Uses a control while nothing can leave the window, which is then discarded with all that it
    /// has stored. The page as it was last seen stays in `now`, and [`Self::reset`] is due.
    pub async fn act_isolated(
        &mut self,
        control: &Control,
    ) -> Result<Acted<Effects>, BrowserError> {
        self.note_responses().await;
        self.tab.isolate().await?;
        let acted = self.act(control, control.gesture()).await?;
        let mut effects = self.tab.effects().await;
        self.tab.move_to(self.site.open_tab().await?.0).await?;
        effects.blocked.retain(|blocked| !self.background.contains(&blocked.request.to_string()));
        Ok(acted.map(|_| effects))
    }

    /// A request that has been answered with 429 since the page loaded, or since the last call.
    pub fn take_rate_limit(&self) -> Option<RateLimit> {
        self.tab.activity().take_rate_limit()
    }

    /// Notes that a control was used and what it opened, if anything.
    pub fn used(&mut self, control: &Control, element: Ref, opened: Option<StateKind>) {
        let is_tab = control.kind == ControlKind::Tab || opened == Some(StateKind::Tab);
        if is_tab || opened.is_some() {
            self.note_opened(is_tab);
        }
        self.undo = Some(match opened {
            _ if control.gesture() == Gesture::Expand => Undo::Toggle(element),
            _ if control.gesture.is_some() => Undo::Otherwise,
            Some(StateKind::Tab) => Undo::Sibling(bar_of(control)),
            Some(StateKind::Menu) => Undo::Toggle(element),
            _ if control.kind == ControlKind::Tab => Undo::Otherwise,
            _ => Undo::Toggle(element),
        });
    }

    /// Whether the last click selected a tab that is still selected.
    pub fn is_on_other_tab(&self) -> bool {
        matches!(self.undo, Some(Undo::Sibling(_)))
    }

    /// Tries the ways in which people close things, and keeps the checkpoints that are then shown.
    async fn go_back(&mut self) -> Result<(), BrowserError> {
        let undo = self.undo.replace(Undo::Otherwise);
        for attempt in 0..4 {
            if let Some(checkpoint) =
                self.checkpoints.iter().rposition(|checkpoint| checkpoint.is_shown_in(&self.now))
            {
                self.checkpoints.truncate(checkpoint + 1);
                self.tab.effects().await;
                return Ok(());
            }
            let Some(top) = self
                .checkpoints
                .last()
                .filter(|top| !leaves_route(&top.observation.url, &self.now.url))
            else {
                break;
            };
            let new = top.all.new_in(&self.now);
            let close = new.controls.iter().find(|one| is_close_button(one));
            let way = match (attempt, close, &undo) {
                (0, ..) => WayBack::Escape,
                (1, Some(close), _) => WayBack::Click(close.element),
                (2, _, Some(Undo::Toggle(element))) => WayBack::Click(*element),
                _ => continue,
            };
            way.attempt(self.tab, Phase::Probing).await?;
            self.look().await?;
        }
        self.checkpoints.clear();
        Ok(())
    }

    fn add_checkpoint(&mut self, toggle: Option<Ref>) {
        let mut all =
            self.checkpoints.last().map(|previous| previous.all.clone()).unwrap_or_default();
        all.add(&self.now);
        self.checkpoints.push(Checkpoint {
            observation: self.now.clone(),
            own: Baseline::of(&self.now),
            all,
            toggle,
        });
    }

    async fn look(&mut self) -> Result<(), BrowserError> {
        self.now = self.tab.observe(self.site.scope.reach.max_rows, false).await?;
        Ok(())
    }

    async fn dismiss_overlays(&mut self, only_consent: bool) -> Result<(), BrowserError> {
        let observation = std::mem::take(&mut self.now);
        self.now =
            dismiss_overlays(self.tab, observation, self.site.scope.reach.max_rows, only_consent)
                .await?;
        Ok(())
    }

    /// Waits if this click and the last could count as a double click, as two quick clicks in one tab
    /// bar often do. Gives the control's bar, if it may be a tab. Older tabs are links to nowhere.
    async fn avoid_double_click(
        &mut self,
        control: &Control,
        gesture: Gesture,
    ) -> Result<Option<String>, BrowserError> {
        let may_be_tab = control.kind == ControlKind::Tab || control.role == "link";
        let bar = (gesture == Gesture::Click && may_be_tab).then(|| bar_of(control));
        if let Some((_, when)) =
            self.tab_clicked.as_ref().filter(|(last, _)| Some(last) == bar.as_ref())
            && let Some(left) = DOUBLE_CLICK.checked_sub(when.elapsed())
        {
            self.tab.pass_time(left).await?;
        }
        Ok(bar)
    }
}

/// A text that is equal for siblings: their selector without ids and places, and their context.
fn bar_of(control: &Control) -> String {
    let steps = control.locator.css.split(' ').filter(|step| !step.starts_with('#'));
    steps.collect::<String>().replace(|c: char| c.is_ascii_digit(), "")
        + &control.context.join("\n")
}
