//! The offers of a state's controls that lead to no known state and send no form.

use url::Url;

use super::{Effect, Means, Offer, is_in_row};
use crate::actions::patterns::Patterns;
use crate::actions::site::{Placed, Site};
use crate::actions::wording::steady;
use crate::lexicon::{Cue, Phrase, words};
use crate::model::{Control, ControlKind, Skip, StateKind, UrlTemplate};

pub fn offers<'s>(
    here: &Offer<'s>,
    forms: &[Offer<'s>],
    site: &'s Site,
    patterns: &Patterns<'s>,
) -> Vec<Offer<'s>> {
    let sends_form = |control: &Control| {
        let mut forms = forms.iter().filter_map(Offer::form);
        control.kind == ControlKind::Submit
            && forms.any(|it| it.submit_buttons.contains(&control.name))
    };
    let offer = |control: &'s Control| {
        let url = control.href.as_deref().and_then(|href| Url::parse(href).ok());
        let target = url.map(|url| patterns.of_url(&url));
        let effect = effect(control, target.as_ref(), site, patterns)?;
        Some(Offer {
            in_row: here.in_row || is_in_row(Placed { host: here.at, control }, site),
            site_wide: here.site_wide || control.navigation,
            secondary: is_secondary(control, effect, here, site),
            means: Means::Control { control, effect, target },
            ..here.clone()
        })
    };
    here.at.state.controls.iter().filter(|control| !sends_form(control)).filter_map(offer).collect()
}

/// None if the control is no action: it leads to a known kind of page, to an article or to a view of
/// the same list, or it is one of many alike, such as the buttons of an editor's toolbar.
fn effect(
    control: &Control,
    target: Option<&UrlTemplate>,
    site: &Site,
    patterns: &Patterns<'_>,
) -> Option<Effect> {
    let skipped = site.skipped(control);
    let is_known = target.is_some_and(|target| !patterns.pages(target).is_empty());
    Some(match (control.kind, skipped) {
        _ if control.outcome.wrote => Effect::Writes,
        (ControlKind::Download, _) | (_, Some(Skip::Download)) => Effect::Downloads,
        (ControlKind::Upload, _) => Effect::Uploads,
        // A link that only leaves out a list's filters may be called "Clear all".
        (ControlKind::Link, Some(Skip::Destructive)) if is_known && control.navigation => {
            return None;
        }
        (
            _,
            Some(Skip::SignOut | Skip::Destructive | Skip::Write | Skip::Action | Skip::Submit),
        ) => Effect::Writes,
        _ if site.leads_to(control).is_some() => return None,
        _ if !control.outcome.sends.is_empty() => Effect::Writes,
        (_, Some(Skip::Folded)) => return None,
        _ if is_known || control.inline => return None,
        _ if target.is_some() => Effect::Navigates,
        _ if steady(&control.name).is_empty() || Phrase::new(&control.name).is(Cue::Close) => {
            return None;
        }
        _ => Effect::Unknown,
    })
}

fn is_secondary(control: &Control, effect: Effect, here: &Offer<'_>, site: &Site) -> bool {
    let name = steady(&control.name);
    let is_button = control.href.is_none() && control.outcome.sends.is_empty();
    // "Remove all groups" beside the field "Groups" only fills that field in.
    let fills_field = || {
        let fields =
            here.at.state.forms.iter().filter(|form| !form.secondary).flat_map(|it| &it.fields);
        let object = words(&name).pop();
        is_button
            && control.kind != ControlKind::Submit
            && object.is_some()
            && fields.filter(|it| it.options.is_some()).any(|it| words(&it.label).pop() == object)
    };
    match effect {
        Effect::Writes => {
            fills_field() || (control.unnamed && site.skipped(control) == Some(Skip::Write))
        }
        Effect::Downloads => control.inline,
        Effect::Uploads => here.at.state.forms.iter().any(|form| {
            !form.submit_buttons.is_empty() && form.fields.iter().any(|it| it.kind == "file")
        }),
        Effect::Navigates => {
            let in_menu = control.navigation || here.at.state.kind == StateKind::Menu;
            site.skipped(control) == Some(Skip::External)
                || control.kind == ControlKind::Frame
                || !(in_menu || site.wording.is_command(&name))
        }
        Effect::Unknown => {
            let was_tried = site.skipped(control).is_none();
            let is_plain = control.kind == ControlKind::Button && !control.unnamed;
            was_tried || !is_plain || !site.wording.is_command(&name) || fills_field()
        }
    }
}
