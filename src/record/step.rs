//! From one observation to the next: which state that is, and what is new to the graph.

use url::Url;

use super::RecordError;
use super::graph_cache::GraphCache;
use super::position::{OpenState, Position, UsedControl};
use crate::auth::is_login_page;
use crate::extract::{leaves_page, read_page, read_view, revealed, view_id};
use crate::model::{Address, Change, Control, Outcome, Probed, Skip, State, StateId, Target};
use crate::page::Observation;
use crate::secrets::{Redactor, mask_url};

/// Moves a position on to its page, which is at `url` and has replaced the observation `before`.
/// Returns what the graph lacks of that step.
pub fn take(
    graph: &mut GraphCache,
    redactor: &Redactor,
    url: Url,
    position: &mut Position,
    before: Option<&Observation>,
) -> Result<Change, RecordError> {
    let mut step = Step { graph, redactor, url, change: Change::default() };
    step.follow(position, before)?;
    Ok(step.change)
}

/// A step on one site, and the change that it is making.
struct Step<'a> {
    graph: &'a mut GraphCache,
    redactor: &'a Redactor,
    url: Url,
    change: Change,
}

impl Step<'_> {
    fn follow(
        &mut self,
        position: &mut Position,
        before: Option<&Observation>,
    ) -> Result<(), RecordError> {
        let (now, mut used) = (&position.page, position.used.clone());
        if let Some(used) = &mut used {
            self.redactor.clean(&mut used.control)?;
            mask_link(&mut used.control);
        }
        let page = position.states.first();
        let inner = before.zip(used.as_ref()).zip(page).and_then(|((before, used), page)| {
            // Going back to the first tab reveals only what the page began with.
            let new = revealed(before, now, used.declared)?;
            revealed(&page.shown, now, used.declared).map(|_| new)
        });
        let inner = inner.zip(used.as_ref()).map(|(mut new, used)| {
            new.blocks.retain(|block| !block.typed);
            (read_view(&new, &used.control, &self.url), new)
        });
        let opened = inner.as_ref().map(|(state, _)| state.kind);
        let moved = page.is_none()
            || before.is_some_and(|before| leaves_page(&before.url, &now.url, opened));
        // A hover reveals a menu, or else a mere tooltip.
        let hovered = used.as_ref().is_some_and(|used| used.control.hover);
        let inner = inner.filter(|(state, _)| !(hovered && state.controls.is_empty()));

        let end = if moved {
            let open = self.page(now, used.as_ref())?;
            let id = StateId(open.state.id.clone());
            position.states = vec![open];
            Some(id)
        } else {
            position.drop_closed_states();
            match inner.zip(used.as_ref()) {
                Some(((state, shown), used)) => {
                    Some(self.inner_state(position, state, shown, used)?)
                }
                None => None,
            }
        };
        if let Some(used) = used.filter(|used| end.is_some() || !used.writes.is_empty()) {
            self.edge(&used, end.as_ref(), moved && is_login_page(&position.page))?;
            position.used.take_if(|_| end.is_some());
        }
        Ok(())
    }

    /// The state of a page. It is recorded if it is new, or shows much that its stored state lacks,
    /// as a start page does after a login.
    fn page(
        &mut self,
        now: &Observation,
        used: Option<&UsedControl>,
    ) -> Result<OpenState, RecordError> {
        let address = Address::of(&self.url);
        let mut known = self.graph.at(&address)?;
        if let Some(id) = &known
            && let Some(stored) = self.graph.state(id)?
        {
            let has =
                |control: &Control| stored.controls.iter().any(|own| own.name == control.name);
            let unknown = now.controls.iter().filter(|one| !has(&one.control)).count();
            if unknown * 3 <= now.controls.len() || now.dialog().is_some() {
                return Ok(OpenState::of(stored, true, now.clone()));
            }
        }
        let mut state = read_page(now, &self.url);
        state.url = self.redactor.url(&state.url);
        state.controls.iter_mut().for_each(mask_link);
        state.label = used.map_or(self.url.path(), |used| &used.control.name).to_owned();
        let address = Address::parse(&state.url).unwrap_or(address);
        known = known.or(self.graph.at(&address)?);
        state.id = known.clone().unwrap_or_else(|| StateId::of([address.as_str()]));
        self.change.root = (!self.graph.has_root()).then(|| state.id.clone());
        self.change.addresses.push((address, state.id.clone()));
        let open = OpenState::of(&state, known.is_some(), now.clone());
        self.change.states.push(state);
        Ok(open)
    }

    /// Opens a dialog, menu, tab or panel at the position, and returns its id.
    fn inner_state(
        &mut self,
        position: &mut Position,
        mut state: State,
        shown: Observation,
        used: &UsedControl,
    ) -> Result<StateId, RecordError> {
        // A crawl stores what opens on every page once, so the stored control may have the id.
        let stored = self.graph.control(&used.state, &used.control)?;
        let id = match stored.and_then(|control| control.outcome.target) {
            Some(Target::State(id))
                if self.graph.state(&id)?.is_some_and(|state| state.within.is_some()) =>
            {
                id
            }
            _ => view_id(&used.state, &used.control),
        };
        let known = self.graph.state(&id)?.is_some();
        (state.id, state.within) =
            (id.clone(), position.states.first().map(|page| StateId(page.state.id.clone())));
        state.url = mask_url(&state.url);
        state.controls.iter_mut().for_each(mask_link);
        position.states.retain(|open| open.state.id != id.0);
        position.states.push(OpenState::of(&state, known, shown));
        self.change.states.extend((!known).then_some(state));
        Ok(id)
    }

    /// Records where a control led and what it wrote, unless the graph has that already.
    fn edge(
        &mut self,
        used: &UsedControl,
        end: Option<&StateId>,
        asks_login: bool,
    ) -> Result<(), RecordError> {
        let (live, stored) = (&used.control, self.graph.control(&used.state, &used.control)?);
        let link = match &live.outcome.target {
            Some(Target::Address(address)) => Some(address),
            _ => None,
        };
        let is_page = |id: &&StateId| {
            self.change.states.iter().all(|state| state.id != **id || state.within.is_none())
        };
        let end_is_page = end.filter(is_page).is_some();
        // Writes that a page makes as it loads are not counted against the link that led there.
        let arrived = link.is_some_and(|address| *address == Address::of(&self.url));
        // A link such as "Deploy keys" that led to its own URL is not a write, despite its label.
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
                if !arrived && self.graph.at(address)?.is_none() {
                    self.change.addresses.extend(end.map(|end| (address.clone(), end.clone())));
                }
            }
            None => {
                let known = self.graph.end_of(&before)?;
                if wrote == before.outcome.wrote
                    && (end.is_none() || known.as_ref() == end || (known.is_some() && !wrote))
                {
                    return Ok(());
                }
                let target = end.cloned().map(Target::State).or(before.outcome.target.clone());
                after.outcome = Outcome {
                    target,
                    wrote,
                    sends: used.writes.iter().map(ToString::to_string).collect(),
                    ..Outcome::default()
                };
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
