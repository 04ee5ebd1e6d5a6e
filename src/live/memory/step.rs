//! From one observation to the next: which state that is, and what is new to the graph.

use std::collections::hash_map::Entry;
use std::time::Instant;

use url::Url;

use super::atlas::GraphCache;
use super::trail::{Level, Trail, Used};
use super::{Here, Memory};
use crate::auth::is_login_page;
use crate::extract::{leaves_page, read_page, read_view, revealed, view_id};
use crate::lexicon::{page_risk, url_says_sign_in};
use crate::live::LiveError;
use crate::model::{
    Address, Change, Control, Outcome, Probed, Provenance, SiteKey, Skip, State, StateId, Target,
};
use crate::page::Observation;
use crate::secrets::{Redactor, mask_url};

/// The circumstances of one step.
pub struct Step<'a> {
    pub redactor: &'a Redactor,
    pub by: Provenance,
    /// Whether the server answered with an error.
    pub failed: bool,
}

/// A step on one site, and the change that it is making.
struct Survey<'a> {
    atlas: &'a mut GraphCache,
    redactor: &'a Redactor,
    url: Url,
    change: Change,
}

impl Memory {
    /// Moves a trail on to an observation, or with none takes its last one as final.
    pub(super) fn follow(
        &mut self,
        trail: &mut Trail,
        now: Option<Observation>,
        step: &Step<'_>,
    ) -> Result<(), LiveError> {
        let before = now.map(|now| std::mem::replace(&mut trail.seen, now));
        let url = Url::parse(&trail.seen.url).ok().filter(|url| url.scheme().starts_with("http"));
        // A login form that stands in for a page is not that page.
        let stands_in = |url: &Url| {
            is_login_page(&trail.seen) && url.path() != "/" && !url_says_sign_in(url.as_str())
        };
        // Nor is a URL that may write a page that a walk could load.
        let Some(url) =
            url.filter(|url| !step.failed && !stands_in(url) && page_risk(url).is_none())
        else {
            trail.levels.clear();
            return Ok(());
        };
        let site = SiteKey::of(&url);
        let atlas = match self.atlases.entry(site.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(closed) => closed.insert(GraphCache::open(&self.home, &site)?),
        };
        atlas.used = Instant::now();
        let records = self.records && (atlas.has_root || self.admitted.contains(&site));
        trail.used.take_if(|used| used.site != site);
        let mut survey = Survey { atlas, redactor: step.redactor, url, change: Change::default() };
        survey.follow(trail, before.as_ref())?;
        trail.give_up_on_use();

        let Survey { atlas, change, .. } = survey;
        if records && !change.is_empty() {
            let change = step.redactor.change(&change)?.into_owned();
            self.home.record(&site, step.by, &change)?;
            atlas.add(change)?;
            for level in trail.levels.iter_mut().filter(|level| !level.stored) {
                (level.stored, level.here.new) = (true, true);
                self.news.push(Here {
                    label: step.redactor.text(&level.here.label),
                    ..level.here.clone()
                });
                self.new_states += 1;
            }
        }
        Ok(())
    }
}

impl Survey<'_> {
    fn follow(&mut self, trail: &mut Trail, before: Option<&Observation>) -> Result<(), LiveError> {
        let (now, mut used) = (&trail.seen, trail.used.clone());
        if let Some(used) = &mut used {
            self.redactor.clean(&mut used.control)?;
            mask_link(&mut used.control);
        }
        let page = trail.levels.first();
        let view = before.zip(used.as_ref()).zip(page).and_then(|((before, used), page)| {
            // Going back to the first tab reveals only what the page began with.
            let new = revealed(before, now, used.declared)?;
            revealed(&page.shown, now, used.declared).map(|_| new)
        });
        let view = view.zip(used.as_ref()).map(|(mut new, used)| {
            new.blocks.retain(|block| !block.typed);
            (read_view(&new, &used.control, &self.url), new)
        });
        let opened = view.as_ref().map(|(state, _)| state.kind);
        let moved = page.is_none()
            || before.is_some_and(|before| leaves_page(&before.url, &now.url, opened));
        // A hover reveals a menu, or else a mere tooltip.
        let hovered = used.as_ref().is_some_and(|used| used.control.hover);
        let view = view.filter(|(state, _)| !(hovered && state.controls.is_empty()));

        let end = if moved {
            let level = self.page(now, used.as_ref())?;
            let id = StateId(level.here.id.clone());
            trail.levels = vec![level];
            Some(id)
        } else {
            trail.close_views();
            match view.zip(used.as_ref()) {
                Some(((state, shown), used)) => Some(self.view(trail, state, shown, used)?),
                None => None,
            }
        };
        if let Some(used) = used.filter(|used| end.is_some() || !used.writes.is_empty()) {
            self.edge(&used, end.as_ref(), moved && is_login_page(&trail.seen))?;
            trail.used.take_if(|_| end.is_some());
        }
        Ok(())
    }

    /// The state of a page. It is recorded if it is new, or shows much that its stored state lacks,
    /// as a start page does after a login.
    fn page(&mut self, now: &Observation, used: Option<&Used>) -> Result<Level, LiveError> {
        let address = Address::of(&self.url);
        let mut known = self.atlas.at(&address)?;
        if let Some(id) = &known
            && let Some(stored) = self.atlas.state(id)?
        {
            let has =
                |control: &Control| stored.controls.iter().any(|own| own.name == control.name);
            let unknown = now.controls.iter().filter(|one| !has(&one.control)).count();
            if unknown * 3 <= now.controls.len() || now.dialog().is_some() {
                return Ok(Level::of(stored, true, now.clone()));
            }
        }
        let mut state = read_page(now, &self.url);
        state.url = mask_url(&self.redactor.text(&state.url));
        state.controls.iter_mut().for_each(mask_link);
        state.label = used.map_or(self.url.path(), |used| &used.control.name).to_owned();
        let address = Address::parse(&state.url).unwrap_or(address);
        known = known.or(self.atlas.at(&address)?);
        state.id = known.clone().unwrap_or_else(|| StateId::of([address.as_str()]));
        self.change.root = (!self.atlas.has_root).then(|| state.id.clone());
        self.change.addresses.push((address, state.id.clone()));
        let level = Level::of(&state, known.is_some(), now.clone());
        self.change.states.push(state);
        Ok(level)
    }

    /// Opens a dialog, menu, tab or panel on the trail, and gives its id.
    fn view(
        &mut self,
        trail: &mut Trail,
        mut state: State,
        shown: Observation,
        used: &Used,
    ) -> Result<StateId, LiveError> {
        // A crawl stores what opens on every page once, so the control knows the id best.
        let stored = self.atlas.control(&used.state, &used.control)?;
        let id = match stored.and_then(|control| control.outcome.target) {
            Some(Target::State(id))
                if self.atlas.state(&id)?.is_some_and(|state| state.within.is_some()) =>
            {
                id
            }
            _ => view_id(&used.state, &used.control),
        };
        let known = self.atlas.state(&id)?.is_some();
        (state.id, state.within) =
            (id.clone(), trail.levels.first().map(|page| StateId(page.here.id.clone())));
        state.url = mask_url(&state.url);
        state.controls.iter_mut().for_each(mask_link);
        trail.levels.retain(|level| level.here.id != id.0);
        trail.levels.push(Level::of(&state, known, shown));
        self.change.states.extend((!known).then_some(state));
        Ok(id)
    }

    /// Records where a control led and what it wrote, unless the graph knows.
    fn edge(
        &mut self,
        used: &Used,
        end: Option<&StateId>,
        asks_login: bool,
    ) -> Result<(), LiveError> {
        let (live, stored) = (&used.control, self.atlas.control(&used.state, &used.control)?);
        let link = match &live.outcome.target {
            Some(Target::Address(address)) => Some(address),
            _ => None,
        };
        let is_page = |id: &&StateId| {
            self.change.states.iter().all(|state| state.id != **id || state.within.is_none())
        };
        let end_is_page = end.filter(is_page).is_some();
        // What a page writes as it loads is not the doing of the link that led there.
        let arrived = link.is_some_and(|address| *address == Address::of(&self.url));
        // A link such as "Deploy keys" that shows its own page has only sounded like a write.
        let acts = match live.outcome.skipped {
            Some(Skip::SignOut | Skip::Destructive) => link.is_some(),
            Some(Skip::Write) => link.is_some() && !arrived,
            _ => false,
        };
        let before = stored.clone().unwrap_or_else(|| live.clone());
        let wrote = before.outcome.wrote || acts || (!used.writes.is_empty() && !arrived);
        let mut after = before.clone();
        match link.filter(|_| !wrote && end_is_page) {
            _ if asks_login && !wrote && !arrived => return Ok(()),
            // The link is an edge already, and may only have redirected.
            Some(address) => {
                after.outcome.skipped.take_if(|skip| !skip.is_passable() && arrived);
                if !arrived && self.atlas.at(address)?.is_none() {
                    self.change.addresses.extend(end.map(|end| (address.clone(), end.clone())));
                }
            }
            None => {
                let known = self.atlas.end_of(&before)?;
                if wrote == before.outcome.wrote
                    && (end.is_none() || known.as_ref() == end || (known.is_some() && !wrote))
                {
                    return Ok(());
                }
                let target = end.cloned().map(Target::State).or(before.outcome.target.clone());
                after.outcome =
                    Outcome { target, wrote, sends: used.writes.clone(), ..Outcome::default() };
                after.hover = live.hover;
            }
        }
        if stored.as_ref() != Some(&after) {
            self.change.probed.push(Probed { state: used.state.clone(), before, after });
        }
        Ok(())
    }
}

/// Takes the credentials out of where a control points, as they are taken out of a state's URL.
fn mask_link(control: &mut Control) {
    control.href = control.href.as_deref().map(mask_url);
    if let Some(Target::Address(address)) = &mut control.outcome.target
        && let Some(masked) = Address::parse(&mask_url(address.as_str()))
    {
        *address = masked;
    }
}
