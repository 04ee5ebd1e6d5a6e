//! Finding the action that the end of a route stands for.

use std::collections::HashMap;

use url::Url;

use super::wording::key;
use crate::model::{Action, Control, State, StateId, Trigger};

/// The end of a route.
pub struct Arrival<'a> {
    /// The state that the last control is on.
    pub host: &'a State,
    /// None if the route has no click.
    pub control: Option<&'a Control>,
    /// The state that the control opens.
    pub opens: Option<&'a State>,
    /// The position of the form of that state that is meant, and the name of its button if known.
    pub form: Option<(usize, Option<&'a str>)>,
}

/// A site's actions, by the states that offer them.
pub struct ActionsByState<'a> {
    all: &'a [Action],
    offered: HashMap<&'a StateId, Vec<&'a Action>>,
}

impl<'a> ActionsByState<'a> {
    pub fn new(all: &'a [Action]) -> Self {
        let mut offered = HashMap::<_, Vec<_>>::new();
        for action in all {
            action.states.iter().for_each(|state| offered.entry(state).or_default().push(action));
        }
        Self { all, offered }
    }

    /// The action that a route's end stands for. A sort, a filter or a link to an article stands for
    /// the action that shows such pages. None only if no action is offered there.
    pub fn stood_for(&self, end: &Arrival<'_>) -> Option<&'a Action> {
        self.carried_out(end).or_else(|| self.by_url(end)).or_else(|| self.showing(end.host))
    }

    /// The action of the last control itself, or of the form or state that it opens.
    pub fn carried_out(&self, end: &Arrival<'_>) -> Option<&'a Action> {
        self.by_form(end)
            .or_else(|| self.by_control(end).filter(|action| end.opens.is_none() || action.writes))
            .or_else(|| self.showing(end.opens?))
    }

    fn on(&self, state: &State) -> impl Iterator<Item = &'a Action> {
        self.offered.get(&state.id).into_iter().flatten().copied()
    }

    fn showing(&self, state: &State) -> Option<&'a Action> {
        self.on(state).min_by_key(|action| {
            let sends_form = matches!(action.trigger, Trigger::Form { .. });
            (action.trigger != Trigger::Read, action.secondary, !sends_form)
        })
    }

    fn by_control(&self, end: &Arrival<'_>) -> Option<&'a Action> {
        let control = end.control?;
        let own = self.on(end.host).filter_map(|action| match &action.trigger {
            Trigger::Control(own) => Some((action, own)),
            _ => None,
        });
        let name = key(&control.name);
        let alike = own.filter(|(_, own)| {
            key(&own.name) == name || (own.href.is_some() && own.href == control.href)
        });
        alike
            .max_by_key(|(_, own)| (own.href == control.href, own.context == control.context))
            .map(|it| it.0)
    }

    fn by_form(&self, end: &Arrival<'_>) -> Option<&'a Action> {
        let (state, (position, button)) = (end.opens?, end.form?);
        let form = state.forms.get(position)?;
        let fits = self.on(state).filter_map(|action| {
            let Trigger::Form { button: own, .. } = &action.trigger else { return None };
            let own = key(own.as_deref().unwrap_or_default());
            let place = form.submit_buttons.iter().position(|name| key(name) == own);
            let has = |input: &&crate::model::Input| {
                form.fields.iter().any(|it| it.label == input.field.label)
            };
            let shared = action.inputs.iter().filter(has).count();
            let is_named = button.is_none_or(|button| key(button) == own);
            (shared > 0 && is_named).then_some(((shared, std::cmp::Reverse(place)), action))
        });
        fits.max_by_key(|(rank, _)| *rank).map(|(_, action)| action)
    }

    fn by_url(&self, end: &Arrival<'_>) -> Option<&'a Action> {
        let (url, site) =
            (Url::parse(end.control?.href.as_ref()?).ok()?, Url::parse(&end.host.url).ok()?);
        let pages = self.all.iter().filter(|action| !matches!(action.trigger, Trigger::Control(_)));
        pages.filter(|action| action.pattern.captures(&url, &site).is_some()).min_by_key(|action| {
            let (fixed, variables) =
                (action.pattern.parts.len(), action.pattern.variables().count());
            (action.secondary, std::cmp::Reverse(fixed), variables, action.trigger != Trigger::Read)
        })
    }
}
