//! Finding the action that the end of a route stands for.

use url::Url;

use super::wording::key;
use crate::model::{Action, Control, State, Trigger};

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

/// The action that a route's end stands for. A sort, a filter or a link to an article stands for the
/// action that shows such pages. None only if no action is offered there.
pub fn action_at<'a>(actions: &'a [Action], end: &Arrival<'_>) -> Option<&'a Action> {
    let on = |state: &'_ State| {
        let id = state.id.clone();
        actions.iter().filter(move |action| action.states.binary_search(&id).is_ok())
    };
    let shows = |state: &State| {
        on(state).min_by_key(|action| {
            (
                action.trigger != Trigger::Read,
                action.secondary,
                !matches!(action.trigger, Trigger::Form { .. }),
            )
        })
    };
    let by_control = || {
        let control = end.control?;
        let own = on(end.host).filter_map(|action| match &action.trigger {
            Trigger::Control(own) => Some((action, own)),
            _ => None,
        });
        let alike = own.filter(|(_, own)| {
            key(&own.name) == key(&control.name) || (own.href.is_some() && own.href == control.href)
        });
        alike
            .max_by_key(|(_, own)| (own.href == control.href, own.context == control.context))
            .map(|it| it.0)
    };
    let by_form = || {
        let (state, (position, button)) = (end.opens?, end.form?);
        let form = state.forms.get(position)?;
        let fits = on(state).filter_map(|action| {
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
    };
    let by_url = || {
        let (url, site) =
            (Url::parse(end.control?.href.as_ref()?).ok()?, Url::parse(&end.host.url).ok()?);
        let fitting =
            actions.iter().filter(|action| action.pattern.captures(&url, &site).is_some());
        let pages = fitting.filter(|action| !matches!(action.trigger, Trigger::Control(_)));
        pages.min_by_key(|action| {
            let (fixed, variables) =
                (action.pattern.parts.len(), action.pattern.variables().count());
            (action.secondary, std::cmp::Reverse(fixed), variables, action.trigger != Trigger::Read)
        })
    };
    by_form()
        .or_else(|| by_control().filter(|action| end.opens.is_none() || action.writes))
        .or_else(|| shows(end.opens?))
        .or_else(by_url)
        .or_else(|| shows(end.host))
}
