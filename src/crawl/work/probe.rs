//! Trying the controls of one state, one after another, and getting back to it in between.

use std::time::Duration;

use tokio::time::Instant;

use super::judge::{forbidden, read_screen};
use super::links::judge_link;
use super::overlay::{clear_view, closes};
use super::reveal::{Baseline, leaves_route};
use super::visit::{Answer, explain, load, sort_blocked};
use super::{Setback, Site};
use crate::browser::{BrowserError, Effects, Key, Phase};
use crate::crawl::job::{Attempt, Effect, Finding, Tried, Way};
use crate::lexicon::label_risk;
use crate::model::{Address, Control, ControlKind, Skip, StateKind};
use crate::page::{Acted, Gesture, Observation, Ref, Tab};

/// Two clicks closer in time than this can count as a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(550);

/// A longer text explains a control and does not name it.
const LONGEST_TOOLTIP: usize = 80;

pub(super) async fn probe(
    tab: &mut Tab,
    site: &Site,
    way: &Way,
    controls: &[Attempt],
) -> Result<Finding, Setback> {
    let mut prober = Prober {
        tab,
        site,
        way,
        levels: Vec::new(),
        now: Observation::default(),
        background: Vec::new(),
        last: None,
        tab_clicked: None,
    };
    let mut results = Vec::new();
    for attempt in controls {
        match prober.try_control(attempt).await {
            Ok(tried) => results.push(tried),
            // The control is to blame, and the rest get a new window in a job of their own.
            Err(Setback::Browser(error @ BrowserError::Timeout(_))) if controls.len() > 1 => {
                results.push(missing(&explain(&error)));
                break;
            }
            Err(setback) => return Err(setback),
        }
    }
    Ok(Finding::Tried(results))
}

/// The result for a control that could not be reached.
pub(super) fn missing(cause: &str) -> Tried {
    Tried {
        effect: Effect::Failed(Skip::Missing),
        note: Some(cause.to_owned()).filter(|cause| !cause.is_empty()),
        ..Tried::default()
    }
}

/// The page as it was before a step of the way, or at its end.
struct Level {
    seen: Observation,
    own: Baseline,
    /// With all that the levels above it showed.
    all: Baseline,
}

impl Level {
    fn is_shown_in(&self, now: &Observation) -> bool {
        let gone = || Baseline::of(now).new_in(&self.seen);
        !leaves_route(&self.seen.url, &now.url)
            && !self.own.is_screen(&self.own.new_in(now), false)
            && gone().controls.iter().all(|one| one.live)
    }
}

/// The control that was used last.
struct Used {
    element: Ref,
    /// Whether a second click may undo the first.
    toggles: bool,
    /// Its parent's selector, if it is a tab: its siblings undo it.
    tab_list: Option<String>,
}

struct Prober<'a> {
    tab: &'a mut Tab,
    site: &'a Site,
    way: &'a Way,
    /// Empty while the page is not loaded.
    levels: Vec<Level>,
    now: Observation,
    /// The writes that the page tries by itself.
    background: Vec<String>,
    last: Option<Used>,
    /// The bar in which a tab was last clicked, and when.
    tab_clicked: Option<(String, Instant)>,
}

impl Prober<'_> {
    async fn try_control(&mut self, attempt: &Attempt) -> Result<Tried, Setback> {
        let mut failure = missing("");
        // A failure on a page that earlier clicks have touched gets another try on a fresh one.
        for _ in 0..2 {
            let fresh = self.levels.is_empty();
            if self.get_back(&attempt.control).await? {
                match self.use_control(attempt).await? {
                    Ok(tried) => return Ok(tried),
                    Err(cover) => {
                        failure = cover.map_or(missing(""), |cover| Tried {
                            effect: Effect::Failed(Skip::Covered),
                            ..missing(&format!("It is covered by: {cover}"))
                        })
                    }
                }
            }
            if fresh {
                break;
            }
            self.levels.clear();
        }
        Ok(failure)
    }

    /// Shows the state again: by undoing the last click, else by taking the way from a fresh page.
    async fn get_back(&mut self, next: &Control) -> Result<bool, Setback> {
        if let Some(used) = self.last.take().filter(|_| !self.levels.is_empty()) {
            if used.tab_list.is_some() && used.tab_list == tab_list(next) {
                self.last = Some(used);
                return Ok(true);
            }
            let level = self.undo(&used).await?;
            self.levels.truncate(level.map_or(0, |level| level + 1));
        }
        if self.levels.is_empty() {
            let Answer::Page(loaded) =
                load(self.tab, self.site, &self.way.url, None, false).await?
            else {
                return Ok(false);
            };
            self.background = sort_blocked(&loaded.blocked, false).0;
            self.now = loaded.seen;
            self.add_level();
        }
        while let Some(step) = self.way.steps.get(self.levels.len() - 1) {
            let gesture = if step.hover { Gesture::Hover } else { Gesture::Click };
            if self.act(step, gesture).await?.is_err() {
                return Ok(false);
            }
            self.tab.effects().await;
            self.add_level();
        }
        Ok(true)
    }

    /// Tries the ways in which people close things, and says which level is then shown.
    async fn undo(&mut self, used: &Used) -> Result<Option<usize>, BrowserError> {
        for way_back in 0..4 {
            if let Some(level) = self.levels.iter().rposition(|level| level.is_shown_in(&self.now))
            {
                self.tab.effects().await;
                return Ok(Some(level));
            }
            let Some(top) =
                self.levels.last().filter(|top| !leaves_route(&top.seen.url, &self.now.url))
            else {
                break;
            };
            let new = top.all.new_in(&self.now);
            let close = new
                .controls
                .iter()
                .find(|one| closes(one) && !one.control.name.eq_ignore_ascii_case("ok"));
            match (way_back, close) {
                (0, _) => {
                    self.tab.point_away().await?;
                    self.tab.press(Key::Escape, Phase::Probing).await?;
                }
                (1, Some(close)) => {
                    drop(self.tab.act(close.element, Gesture::Click, Phase::Probing).await?)
                }
                (2, _) if used.toggles => {
                    self.tab.act(used.element, Gesture::Click, Phase::Probing).await?;
                    self.tab.point_away().await?;
                }
                _ => continue,
            }
            self.look().await?;
        }
        Ok(None)
    }

    fn add_level(&mut self) {
        let all =
            self.levels.last().map(|above| above.all.clone()).unwrap_or_default().and(&self.now);
        self.levels.push(Level { seen: self.now.clone(), own: Baseline::of(&self.now), all });
    }

    async fn look(&mut self) -> Result<(), BrowserError> {
        self.now = self.tab.observe(self.site.scope.reach.max_rows, false).await?;
        Ok(())
    }

    /// Tab bars often count any two clicks in quick succession as a double click.
    async fn avoid_double_click(&mut self, control: &Control, gesture: Gesture) {
        if gesture == Gesture::Click && is_tab_like(control) {
            let bar = neighbourhood(control);
            if let Some((_, when)) = self.tab_clicked.as_ref().filter(|(last, _)| *last == bar) {
                tokio::time::sleep_until(*when + DOUBLE_CLICK).await;
            }
            self.tab_clicked = Some((bar, Instant::now()));
        }
    }

    /// Uses a control and looks at the page. If it cannot, it says what covered the control.
    async fn act(
        &mut self,
        control: &Control,
        gesture: Gesture,
    ) -> Result<Result<Ref, Option<String>>, BrowserError> {
        let mut cover = None;
        for _ in 0..2 {
            let element = self.now.locate(control).map(|found| found.element);
            if let Some(element) = element {
                self.avoid_double_click(control, gesture).await;
                match self.tab.act(element, gesture, Phase::Probing).await? {
                    Acted::At(_) => {
                        self.look().await?;
                        return Ok(Ok(element));
                    }
                    Acted::Covered(by) => cover = Some(by),
                    Acted::Gone => {}
                }
            }
            // The page may have been drawn again, or a banner may have come late.
            self.look().await?;
            let keep_dialogs = self.levels.len() > 1 || cover.is_none();
            self.now = clear_view(
                self.tab,
                std::mem::take(&mut self.now),
                self.site.scope.reach.max_rows,
                keep_dialogs,
            )
            .await?;
        }
        Ok(Err(cover))
    }

    async fn use_control(
        &mut self,
        attempt: &Attempt,
    ) -> Result<Result<Tried, Option<String>>, BrowserError> {
        let control = &attempt.control;
        let declared = self.now.locate(control).is_some_and(|found| found.toggles)
            || control.kind == ControlKind::Tab;
        let before = self.now.url.clone();
        let gestures = [(Gesture::Hover, attempt.may_hover), (Gesture::Click, !control.hover)];
        let mut tried = Tried::default();
        let mut tooltip = None;
        if control.unnamed && !attempt.may_hover && self.act(control, Gesture::Hover).await?.is_ok()
        {
            tooltip = self.take_tooltip();
            if let Some(risk) = tooltip
                .as_deref()
                .and_then(|name| forbidden(label_risk(name), false, &self.site.scope.reach))
            {
                self.tab.point_away().await?;
                return Ok(Ok(Tried { effect: Effect::Failed(risk), tooltip, ..tried }));
            }
        }
        for (gesture, _) in gestures.into_iter().filter(|(_, wanted)| *wanted) {
            let element = match self.act(control, gesture).await? {
                Ok(element) => element,
                Err(cover) => return Ok(Err(cover)),
            };
            let effects = self.tab.effects().await;
            self.now = clear_view(
                self.tab,
                std::mem::take(&mut self.now),
                self.site.scope.reach.max_rows,
                true,
            )
            .await?;
            tried = self.read_effect(control, gesture, declared, &before, effects);
            let switched = matches!(&tried.effect, Effect::Reveals(screen) if screen.state.kind == StateKind::Tab);
            let opened_menu = matches!(&tried.effect, Effect::Reveals(screen) if screen.state.kind == StateKind::Menu);
            self.last = Some(Used {
                element,
                toggles: (declared && !switched) || !is_tab_like(control) || opened_menu,
                tab_list: tab_list(control).filter(|_| switched),
            });
            if !matches!(tried.effect, Effect::Nothing) {
                break;
            }
        }
        Ok(Ok(Tried { tooltip, ..tried }))
    }

    /// The few words that pointing has brought up. They are no effect of the click that follows.
    fn take_tooltip(&mut self) -> Option<String> {
        let level = self.levels.last_mut()?;
        let new = level.all.new_in(&self.now);
        let words = match &new.blocks[..] {
            [block] if block.text.len() <= LONGEST_TOOLTIP && new.controls.len() <= 1 => {
                block.text.clone()
            }
            _ => return None,
        };
        level.all = std::mem::take(&mut level.all).and(&new);
        level.own = std::mem::take(&mut level.own).and(&new);
        Some(words)
    }

    fn read_effect(
        &self,
        control: &Control,
        gesture: Gesture,
        declared: bool,
        before: &str,
        mut effects: Effects,
    ) -> Tried {
        let Some(level) = self.levels.last() else { return Tried::default() };
        effects.blocked.retain(|blocked| !self.background.contains(&blocked.request));
        let hover = gesture == Gesture::Hover;
        let mut new = level.all.new_in(&self.now);
        let message = new.blocks.iter().find(|block| block.live).map(|block| block.text.clone());
        let dialog = new.layers.iter().rfind(|layer| layer.dialog).map(|layer| layer.title.clone());
        let is_menu = hover
            || control.kind == ControlKind::Menu
            || new.controls.iter().any(|one| one.control.role.starts_with("menuitem"));
        let overlays = dialog.is_some() || is_menu;
        let moved = leaves_route(before, &self.now.url)
            || (!overlays && Address::parse(before) != Address::parse(&self.now.url));
        let link = |kind, href: &str| {
            let mut link = Control { kind, href: Some(href.to_owned()), ..control.clone() };
            judge_link(&mut link, None, &self.site.scope);
            Effect::Link(Box::new(link))
        };

        let is_mere_text = new.forms.is_empty() && new.controls.iter().all(closes);
        let complains = !declared && !effects.blocked.is_empty();
        let effect = if let Some(file) = effects.downloads.first() {
            link(ControlKind::Download, file)
        } else if let Some(url) = effects.navigations.first().or(moved.then_some(&self.now.url)) {
            link(ControlKind::Link, url)
        } else if effects.file_chooser {
            Effect::Upload
        } else if level.all.is_screen(&new, declared) && !(is_mere_text && (hover || complains)) {
            if self.now.url == before
                && self.last.as_ref().is_none_or(|used| used.tab_list.is_none())
            {
                new.url.clone_from(&level.seen.url); // An earlier click may have left its anchor there.
            }
            let kind = match dialog {
                Some(_) => StateKind::Dialog,
                None if control.kind == ControlKind::Tab => StateKind::Tab,
                None if is_menu => StateKind::Menu,
                None => StateKind::Panel,
            };
            let heading = new.headings.first().filter(|_| kind == StateKind::Dialog).cloned();
            new.title = dialog
                .filter(|title| !title.is_empty())
                .or(heading)
                .unwrap_or_else(|| control.name.clone());
            let mut screen = read_screen(new, self.site);
            screen.state.kind = kind;
            Effect::Reveals(Box::new(screen))
        } else {
            Effect::Nothing
        };
        let empty = match &effect {
            Effect::Reveals(screen) => screen.is_empty() && declared,
            _ => control.kind == ControlKind::Tab,
        };
        let (sends, starved) = sort_blocked(&effects.blocked, empty);
        // What a page says after a blocked write is about the guard, not about the control.
        let note = effects.dialogs.into_iter().next().or(message.filter(|_| sends.is_empty()));
        Tried {
            hover: hover && !matches!(effect, Effect::Nothing),
            effect,
            sends,
            starved,
            note,
            tooltip: None,
        }
    }
}

/// A tab, or a link to nowhere, which is how tabs were made before they had a role.
fn is_tab_like(control: &Control) -> bool {
    control.kind == ControlKind::Tab
        || (control.kind == ControlKind::Button && control.role == "link")
}

/// What the tabs of one list have in common.
fn tab_list(control: &Control) -> Option<String> {
    (control.kind == ControlKind::Tab).then(|| neighbourhood(control))
}

/// A text that is equal for siblings: their selector without ids and places, and their context.
fn neighbourhood(control: &Control) -> String {
    let steps = control.locator.css.split(' ').filter(|step| !step.starts_with('#'));
    steps.collect::<String>().replace(|c: char| c.is_ascii_digit(), "")
        + &control.context.join("\n")
}
