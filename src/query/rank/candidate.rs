//! What is scored.

use crate::model::{Action, ActionType, Address, Control, Skip, State, StateId};

/// A control on a state, or the start itself.
#[derive(Clone, Copy)]
pub struct Candidate<'p> {
    /// None for the start, which takes no click.
    pub control: Option<&'p Control>,
    pub host: &'p State,
    /// The page under the host state, if the host is a dialog, menu, tab or panel.
    pub page: Option<&'p State>,
    /// The state that the control leads to.
    pub opens: Option<&'p State>,
    /// The length of the shortest route. None if the host cannot be reached.
    pub clicks: Option<usize>,
    /// The cost of the route that is given. None if no route passes and avoids the waypoints.
    pub cost: Option<u32>,
    /// The control's position in the host state.
    pub position: usize,
    /// The action that it carries out, where that is known.
    pub action: Option<&'p Action>,
}

impl<'p> Candidate<'p> {
    /// A candidate about whose route and action nothing is known.
    pub fn new(control: Option<&'p Control>, host: &'p State, opens: Option<&'p State>) -> Self {
        Self {
            control,
            host,
            page: None,
            opens,
            clicks: None,
            cost: None,
            position: 0,
            action: None,
        }
    }

    pub fn label(&self) -> &'p str {
        self.control.map_or(self.host.name(), |control| &control.name)
    }

    /// The URL that it leads to.
    pub fn url(&self) -> Option<&'p str> {
        let href = self.control.and_then(|control| control.href.as_deref());
        let shown = if self.opens_shared_view() { Some(self.host) } else { self.opens };
        shown.map(|state| state.url.as_str()).or(href)
    }

    /// Whether it is a page's own button for a dialog or panel that is stored with another page.
    fn opens_shared_view(&self) -> bool {
        let page = self.host.within.as_ref().unwrap_or(&self.host.id);
        self.control.is_some_and(|control| !control.navigation && control.href.is_none())
            && self.opens.and_then(|view| view.within.as_ref()).is_some_and(|own| own != page)
    }

    /// A key that all candidates with the same destination share.
    pub fn destination(&self) -> String {
        match (self.opens, self.url()) {
            (Some(view), _) if self.opens_shared_view() => format!("{} {}", self.host.id, view.id),
            (Some(state), _) => state.id.0.clone(),
            (None, Some(url)) => Address::parse(url).map_or(url.to_owned(), |at| at.to_string()),
            (None, None) => self.control.map(Control::id).unwrap_or_default().0,
        }
    }

    /// Tells it from every other candidate.
    pub fn place(&self) -> (&'p StateId, Option<usize>) {
        (&self.host.id, self.control.map(|_| self.position))
    }

    /// A key that all candidates with the same action share.
    pub fn action_key(&self) -> String {
        self.action.map_or_else(|| self.destination(), |action| action.id.clone())
    }

    /// Whether it deletes or undoes something, or opens the page that does.
    pub fn is_destructive(&self) -> bool {
        self.action.is_some_and(|action| action.kind == ActionType::Delete)
            || self.control.is_some_and(|own| own.outcome.skipped == Some(Skip::Destructive))
    }

    /// Orders the ways to one destination, the best first.
    pub fn route_rank(&self) -> u32 {
        self.cost.unwrap_or(u32::MAX)
    }

    /// Breaks ties: the best route first, then in document order.
    pub fn order(&self) -> impl Ord + 'p {
        (self.route_rank(), self.host.url.len(), &self.host.id, self.position)
    }
}
