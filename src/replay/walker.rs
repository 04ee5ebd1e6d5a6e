//! The route walker: find a control, use it with real input, and check where that led.

use std::collections::VecDeque;
use std::time::Instant;

use tokio::sync::mpsc::UnboundedSender;
use url::Url;

use super::finder::find;
use super::plan::Leg;
use super::{Matched, ReplayError, Role, Scene, StepStatus, Stride, arrival, start_url};
use crate::browser::{BrowserError, Effects, Phase};
use crate::crawl::{Visitor, clear_view, explain, leaves_route, read_page, revealed};
use crate::model::{Address, Change, Control, Probed, Provenance, SiteKey, State, StateId, Walked};
use crate::page::{Gesture, Observation, Ref, Tab};
use crate::store::{Graph, Home, StoreError};

/// How many rows of a list are read. They only help to tell a view by its text.
const ROWS: usize = 200;

/// How freely a route is walked.
#[derive(Clone, Default)]
pub struct Manner {
    /// Whether to stop at the first control that is not just as it was stored.
    pub strict: bool,
    /// Whether a recorded write on the route may be made again.
    pub allow_writes: bool,
    /// Takes a picture before each step.
    pub scenes: Option<UnboundedSender<Scene>>,
}

/// Walks one tab through one site's graph.
pub struct Walker<'a> {
    pub tab: &'a mut Tab,
    /// The page as it was last seen.
    pub seen: Observation,
    /// What has been done.
    pub strides: Vec<Stride>,
    pub(super) graph: &'a Graph,
    pub(super) home: Url,
    pub(super) manner: Manner,
    /// Lets it look nearby, in other windows, for a control that has moved.
    pub(super) scout: Option<&'a Visitor>,
    /// The control of the last leg that was only to be found.
    pub(super) found: Option<(Ref, Matched)>,
    /// The legs that led here.
    pub(super) trail: Vec<Leg>,
    pub(super) failed: Vec<(StateId, Control)>,
    /// Whether the last step failed for want of a request that the guard stopped. The app has not
    /// changed then, and another way would fare no better.
    pub(super) starved: bool,
    pub(super) walked: Vec<Walked>,
    pub(super) repairs: Vec<Change>,
}

/// Done, or why not.
pub(super) type Taken<T = ()> = Result<T, String>;

impl<'a> Walker<'a> {
    pub fn new(tab: &'a mut Tab, graph: &'a Graph, manner: Manner) -> Result<Self, ReplayError> {
        let (strides, trail, failed, walked, repairs) = Default::default();
        let (seen, home) = (Observation::default(), start_url(graph)?);
        Ok(Self {
            tab,
            seen,
            strides,
            graph,
            home,
            manner,
            scout: None,
            found: None,
            starved: false,
            trail,
            failed,
            walked,
            repairs,
        })
    }

    /// Loads the page where a route begins.
    pub async fn begin(&mut self, start: &State) -> Result<(), ReplayError> {
        let line = format!("Go to {}", start.url);
        // What a start page shows may change from day to day. The first click is its test.
        let anything =
            State { url: start.url.clone(), forms: start.forms.clone(), ..State::default() };
        let mut loaded = self.load(&start.url).await?;
        if loaded.is_ok() && crate::crawl::login::is_login_page(&self.seen) {
            loaded = arrival::check(&anything, &self.seen);
        }
        self.conclude(line, Role::Nav, loaded)
    }

    /// Takes these legs, or whatever else leads to their end.
    pub async fn follow(&mut self, legs: Vec<Leg>) -> Result<(), ReplayError> {
        let mut ahead = VecDeque::from(legs);
        while let Some(leg) = ahead.pop_front() {
            let forbidden =
                leg.control.outcome.wrote && !leg.only_find && !self.manner.allow_writes;
            let taken = match forbidden {
                true => Err("it writes, and writing was not allowed".to_owned()),
                false => self.take(&leg).await?,
            };
            if !forbidden {
                let (state, control) = (leg.from.id.clone(), leg.control.clone());
                self.walked.push(Walked { state, control, worked: taken.is_ok() });
            }
            match taken {
                Ok(()) => self.trail.push(leg),
                Err(cause) => {
                    ahead.push_front(leg);
                    ahead = self.detour(Vec::from(ahead), cause).await?.into();
                }
            }
        }
        Ok(())
    }

    /// Whether a URL was loaded in place of a click.
    pub fn fell_back(&self) -> bool {
        self.strides.iter().any(|stride| stride.matched == Some(Matched::Url))
    }

    /// Stores which controls worked and what was mended, and says whether anything was.
    pub fn remember(&mut self, home: &Home) -> Result<bool, StoreError> {
        // A graph file is not pwg's to change.
        let site = SiteKey::parse(&self.graph.site_key()).filter(|_| !self.graph.path().is_file());
        let Some(site) = site else { return Ok(false) };
        home.note_walks(&site, &std::mem::take(&mut self.walked))?;
        let repairs = std::mem::take(&mut self.repairs);
        repairs.iter().try_for_each(|repair| home.record(&site, Provenance::Repair, repair))?;
        Ok(!repairs.is_empty())
    }

    async fn take(&mut self, leg: &Leg) -> Result<Taken, BrowserError> {
        let sought = self.until(|walker| find(&walker.seen, leg, &walker.home).map(drop)).await?;
        let (one, matched) = match sought.and_then(|()| find(&self.seen, leg, &self.home)) {
            Ok((_, matched)) if self.manner.strict && matched != Matched::Exact => {
                return Ok(Err("it is not as it was stored".to_owned()));
            }
            Ok((one, matched)) => (one.clone(), matched),
            Err(cause) => return Ok(Err(cause)),
        };
        let before = self.seen.clone();
        let mut stride = Stride::new(leg.line(), Role::Click, StepStatus::Ok);
        stride.matched = Some(matched);
        self.show(&stride.line, Some(one.element)).await?;
        if leg.only_find {
            self.found = Some((one.element, matched));
        } else if one.selected
            && leg
                .to
                .as_ref()
                .is_some_and(|to| to.within.is_some() && arrival::check(to, &before).is_ok())
        {
            self.strides.push(stride.because("it was open already"));
        } else {
            let gesture = if leg.control.hover { Gesture::Hover } else { Gesture::Click };
            let phase = if leg.control.outcome.wrote { Phase::Writing } else { Phase::Walking };
            let effects = match self.act(one.element, gesture, phase).await? {
                Ok(effects) => effects,
                Err(cause) => return Ok(Err(cause)),
            };
            stride.blocked = blocked(&effects);
            let is_guess =
                leg.repair.is_some() || !matches!(matched, Matched::Exact | Matched::Href);
            let arrived = |walker: &Self| {
                walker.has_arrived(leg, &before)?;
                leg.to
                    .iter()
                    .filter(|_| is_guess)
                    .try_for_each(|to| arrival::check_title(to, &walker.seen))
            };
            if let Err(cause) = self.until(arrived).await? {
                let starved = effects.blocked.iter().find(|blocked| blocked.awaited);
                self.starved = starved.is_some();
                let why = starved.map(|blocked| {
                    format!(
                        ", as the guard stopped {}, which --allow-request can let through",
                        blocked.request
                    )
                });
                return Ok(Err(cause + &why.unwrap_or_default()));
            }
            self.strides.push(stride);
        }
        self.repairs.extend(leg.repair.as_deref().cloned());
        // Only its address proves a control that was not clicked.
        if !leg.only_find || matched == Matched::Href {
            self.mend(leg, matched, &before, one.element);
        }
        Ok(Ok(()))
    }

    fn has_arrived(&self, leg: &Leg, before: &Observation) -> Taken {
        self.answered()?;
        let moved = Address::parse(&before.url) != Address::parse(&self.seen.url);
        let changed = || moved || revealed(before, &self.seen, true).is_some();
        let href = leg.control.href.clone();
        let expected = leg.to.clone().or(href.map(|url| State { url, ..State::default() }));
        match (&leg.to, expected) {
            (Some(to), _)
                if to.within.is_some()
                    && leaves_route(&before.url, &self.seen.url)
                    && leaves_route(&to.url, &self.seen.url) =>
            {
                Err(format!("the browser went to {}", self.seen.url))
            }
            (Some(to), _) if to.within.is_some() && !changed() => Err("nothing opened".to_owned()),
            // A page that was not crawled may redirect, so it is enough to have got a new one.
            (None, _) if moved && !crate::crawl::login::is_login_page(&self.seen) => Ok(()),
            (_, Some(expected)) => arrival::check(&expected, &self.seen),
            (_, None) => changed().then_some(()).ok_or_else(|| "nothing happened".to_owned()),
        }
    }

    /// Notes what a step that worked has shown to be out of date.
    fn mend(&mut self, leg: &Leg, matched: Matched, before: &Observation, element: Ref) {
        let position = before.controls.iter().position(|one| one.element == element);
        let live = position.map(|at| &before.controls[at].control);
        let relinked = leg.control.href.is_some()
            && live.is_some_and(|live| {
                live.href.is_some() && !super::finder::same_link(live, &leg.control)
            });
        let moved =
            relinked && leg.to.as_ref().is_some_and(|to| leaves_route(&to.url, &self.seen.url));
        let Some(at) = position.filter(|_| moved || matched != Matched::Exact) else { return };
        let mut after = read_page(before, &self.home).controls.swap_remove(at);
        let mut repair = Change::default();
        if moved {
            let page = State { label: after.name.clone(), ..read_page(&self.seen, &self.home) };
            let addresses =
                after.href.iter().chain([&page.url]).filter_map(|url| Address::parse(url));
            repair.addresses.extend(addresses.map(|address| (address, page.id.clone())));
            repair.states.push(page);
        } else {
            (after.kind, after.hover) = (leg.control.kind, leg.control.hover);
            after.outcome = leg.control.outcome.clone();
            after.href = after.href.or(leg.control.href.clone());
        }
        repair.probed.push(Probed {
            state: leg.from.id.clone(),
            before: leg.control.clone(),
            after,
        });
        self.repairs.push(repair);
    }

    /// Uses an element, dismissing what covers it, and looks at the page. A popup's page is taken
    /// into this window.
    pub(super) async fn act(
        &mut self,
        element: Ref,
        gesture: Gesture,
        phase: Phase,
    ) -> Result<Taken<Effects>, BrowserError> {
        self.tab.effects().await;
        let mut reached = self.tab.act(element, gesture, phase.clone()).await?.reached();
        if reached.is_err() {
            self.look().await?;
            // The control's own dialog is not in its way.
            let in_layer = self.seen.control(element).is_some_and(|one| one.layer.is_some());
            self.clear_view(in_layer).await?;
            reached = self.tab.act(element, gesture, phase).await?.reached();
        }
        let effects = self.tab.effects().await;
        self.tab.activity().begin(Phase::Walking);
        match (reached, effects.navigations.first()) {
            (Err(cause), _) => Ok(Err(cause)),
            (Ok(_), Some(url)) => Ok(self.load(url).await?.map(|()| effects)),
            (Ok(_), None) => self.look().await.map(|()| Ok(effects)),
        }
    }

    /// Looks again until a test passes, for as long as a page may take to render.
    pub(super) async fn until(
        &mut self,
        test: impl Fn(&Self) -> Taken,
    ) -> Result<Taken, BrowserError> {
        let began = Instant::now();
        loop {
            let result = test(self);
            if result.is_ok() || began.elapsed() > self.tab.patience().render {
                return Ok(result);
            }
            self.tab.linger().await?;
            self.look().await?;
        }
    }

    /// Loads a URL, and dismisses what lies over its page.
    pub(super) async fn load(&mut self, url: &str) -> Result<Taken, BrowserError> {
        match self.tab.load(url, None).await {
            Err(error @ BrowserError::Navigation(_)) => {
                return Ok(self.answered().and(Err(explain(&error))));
            }
            loaded => loaded?,
        }
        self.look().await?;
        self.clear_view(false).await?;
        Ok(self.answered())
    }

    fn answered(&self) -> Taken {
        match self.tab.activity().document().filter(|document| document.status >= 400) {
            Some(document) => Err(format!("the server answered {}", document.status)),
            None => Ok(()),
        }
    }

    pub(super) async fn look(&mut self) -> Result<(), BrowserError> {
        self.seen = match self.tab.observe(ROWS, false).await {
            // The browser's own error page has none of pwg's scripts.
            Err(BrowserError::Script(_)) if self.answered().is_err() => Observation::default(),
            seen => seen?,
        };
        Ok(())
    }

    async fn clear_view(&mut self, only_consent: bool) -> Result<(), BrowserError> {
        let seen = std::mem::take(&mut self.seen);
        self.seen = clear_view(self.tab, seen, ROWS, only_consent).await?;
        Ok(())
    }

    /// Sends a picture of the page, if anybody is watching.
    pub(super) async fn show(
        &self,
        caption: &str,
        marked: Option<Ref>,
    ) -> Result<(), BrowserError> {
        let Some(scenes) = &self.manner.scenes else { return Ok(()) };
        let png = match marked {
            Some(element) => self.tab.screenshot_marking(element).await?,
            None => self.tab.screenshot().await?,
        };
        let _ = scenes.send(Scene { caption: caption.to_owned(), png }); // The watcher may have left.
        Ok(())
    }

    /// Adds a step to the account, and stops the walk if it failed.
    pub(super) fn conclude(
        &mut self,
        line: String,
        role: Role,
        taken: Taken,
    ) -> Result<(), ReplayError> {
        let stride = Stride::new(&line, role, StepStatus::Ok);
        match taken {
            Ok(()) => self.strides.push(stride),
            Err(cause) => {
                self.strides.push(Stride { status: StepStatus::Error, ..stride.because(&cause) });
                return Err(ReplayError::Stuck { step: line, cause });
            }
        }
        Ok(())
    }
}

/// The names of the writes that the guard stopped, each once.
pub(super) fn blocked(effects: &Effects) -> Vec<String> {
    let names = effects.blocked.iter().map(|blocked| blocked.request.clone());
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
