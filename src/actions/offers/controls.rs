//! The offers of a state's controls that lead to no known state and send no form.

use url::Url;

use super::{Effect, Means, Offer, is_in_row};
use crate::actions::patterns::Patterns;
use crate::actions::site::{Placed, Site};
use crate::actions::wording::steady;
use crate::lexicon::{Cue, Phrase, plain_name, words};
use crate::model::{Control, ControlKind, Form, Skip, StateKind, UrlTemplate};

/// A control with more words than this is a row or a description that can be clicked.
const LONGEST_LABEL: usize = 7;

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
        let here = Offer {
            in_row: here.in_row || is_in_row(Placed { host: here.at, control }, site),
            ..here.clone()
        };
        Some(Offer {
            site_wide: here.site_wide || control.navigation,
            secondary: is_secondary(control, effect, &here, site),
            means: Means::Control { control, effect, target },
            ..here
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
    let is_record = target
        .and_then(|it| it.parts.last())
        .is_some_and(|part| part.variable().is_some() && part.parameter.is_none());
    Some(match (control.kind, skipped) {
        _ if control.outcome.wrote => Effect::Writes,
        (ControlKind::Download, _) | (_, Some(Skip::Download)) => Effect::Downloads,
        (ControlKind::Upload, _) => Effect::Uploads,
        // A link that only leaves out a list's filters may be called "Clear all".
        (ControlKind::Link, Some(Skip::Destructive)) if is_known && control.navigation => {
            return None;
        }
        // A link to an article may be called anything.
        (ControlKind::Link, _) if is_known && is_record => return None,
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
    let (name, skipped) = (steady(&control.name), site.skipped(control));
    let main_fields =
        || here.at.state.forms.iter().filter(|it| !it.secondary).flat_map(|it| &it.fields);
    // "Remove all groups" beside the field "Groups" only fills that field in.
    let fills_field = || {
        let object = name.split(' ').skip(2).last().unwrap_or_default();
        let mut choices = main_fields().filter(|field| field.options.is_some());
        control.kind == ControlKind::Button
            && control.href.is_none()
            && control.outcome.sends.is_empty()
            && choices.any(|field| site.wording.share_a_word(object, &field.label))
    };
    // An entry of API documentation, such as "DELETE /users Delete a user", only opens its text.
    let is_documentation = plain_name(&control.name) != control.name;
    let is_sentence = !here.in_row
        && control.outcome.sends.is_empty()
        && words(&control.name).len() > LONGEST_LABEL;
    let only_copies =
        control.outcome.sends.is_empty() && control.href.is_none() && site.wording.says_copy(&name);
    match effect {
        Effect::Writes | Effect::Unknown
            if is_documentation || is_sentence || only_copies || fills_field() =>
        {
            true
        }
        // The crawl leaves every link that carries a token, though many only show something.
        Effect::Writes if control.href.is_some() && skipped == Some(Skip::Write) => {
            control.inline
                || !(site.wording.is_command(&name) || Phrase::new(&name).commands(Cue::WeakWrite))
        }
        Effect::Writes if control.inline && control.href.is_some() => {
            !site.wording.is_command(&name)
        }
        Effect::Writes => control.unnamed && skipped == Some(Skip::Write),
        Effect::Downloads => {
            let url = control.href.as_deref().and_then(|href| Url::parse(href).ok());
            let is_foreign =
                url.is_some_and(|url| url.has_host() && url.origin() != site.start.origin());
            is_foreign || (control.inline && !site.wording.says_file_format(&name))
        }
        Effect::Uploads => {
            let sends_file = |form: &Form| {
                !form.submit_buttons.is_empty() && form.fields.iter().any(|it| it.kind == "file")
            };
            here.at.state.forms.iter().any(sends_file)
        }
        Effect::Navigates => {
            let in_menu = control.navigation || here.at.state.kind == StateKind::Menu;
            matches!(skipped, Some(Skip::External | Skip::Disabled))
                || control.kind == ControlKind::Frame
                || !(in_menu || site.wording.is_command(&name))
        }
        Effect::Unknown => {
            let was_left = matches!(
                skipped,
                Some(
                    Skip::Budget
                        | Skip::Covered
                        | Skip::Missing
                        | Skip::RateLimited
                        | Skip::Excluded
                )
            );
            let is_plain = control.kind == ControlKind::Button && !control.unnamed;
            let is_tab =
                site.wording.lacks_object(&name) && !here.in_row && main_fields().next().is_some();
            !was_left || !is_plain || is_tab || !site.wording.is_command(&name)
        }
    }
}
