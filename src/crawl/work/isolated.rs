//! Trying what may write, in a window that nothing can leave: a button that may ask for a
//! confirmation, and an option that may lead to another page.

use url::Url;

use super::probe::failed;
use super::stage::Stage;
use super::{JobError, SharedSite};
use crate::browser::{Blocked, Effects};
use crate::crawl::job::{Effect, Tried};
use crate::extract::{Baseline, ExtractedState, closes, judge_link, leaves_route, title_of};
use crate::interact::confirming_buttons;
use crate::lexicon::{button_risk, is_way_out, url_sets_value};
use crate::model::{Address, Control, ControlKind, Form, Gesture, Skip, StateKind};
use crate::page::{MAX_URL, Observation};

/// Whether a control may be used only in an isolated window.
pub(super) fn needs_isolation(control: &Control) -> bool {
    control.outcome.skipped.is_some() || control.gesture() == Gesture::Choose
}

pub(super) async fn try_isolated(
    stage: &mut Stage<'_>,
    site: &SharedSite,
    control: &Control,
) -> Result<Tried, JobError> {
    if !stage.can_isolate() {
        return Ok(failed(Skip::Excluded, None));
    }
    if !stage.show(control).await? {
        stage.reset();
        return Ok(Tried::default());
    }
    let before = stage.now.clone();
    let acted = stage.act_isolated(control).await?;
    stage.reset();
    let Ok(effects) = acted else { return Ok(Tried::default()) };
    let is_write = |blocked: &Blocked| blocked.may_write() && effects.is_to_app(&blocked.request);
    let (after, writes) = (&stage.now, effects.blocked.iter().any(is_write));
    let is_option = control.gesture() == Gesture::Choose;
    let effect = match (is_option, writes) {
        (true, true) => Some(Effect::Failed(Skip::Write)),
        (true, false) => destination(control, &before, after, &effects, site).map(Effect::Link),
        (false, true) => None,
        (false, false) => {
            confirmation(control, &before, after, &effects, site).map(Effect::Reveals)
        }
    };
    let note = effects.dialogs.into_iter().next().filter(|_| !writes);
    Ok(Tried { effect: effect.unwrap_or_default(), note, ..Tried::default() })
}

/// The link that an option acts as, if choosing it did nothing but lead to another page.
fn destination(
    option: &Control,
    before: &Observation,
    after: &Observation,
    effects: &Effects,
    site: &SharedSite,
) -> Option<Box<Control>> {
    // A router fetches the next page's data. Before a page load, a request can only have saved something.
    let href = match effects.navigations.first() {
        Some(_) if effects.held_reads > 0 => return None,
        Some(href) => href,
        None => &after.url,
    };
    let is_own_value = option.href.as_deref().and_then(Address::parse) == Address::parse(href);
    let is_page = leaves_route(&before.url, href)
        && href.len() <= MAX_URL
        && (is_own_value || !href.contains('?'))
        && !url_sets_value(&Url::parse(href).ok()?);
    let mut link = Control { kind: ControlKind::Link, href: Some(href.clone()), ..option.clone() };
    judge_link(&mut link, None, &site.scope);
    (is_page && link.outcome.skipped.is_none()).then(|| Box::new(link))
}

/// The dialog in which a click has asked for a confirmation. It gets a form and no controls, so that
/// nothing in it is ever tried and no route leads through it.
fn confirmation(
    button: &Control,
    before: &Observation,
    after: &Observation,
    effects: &Effects,
    site: &SharedSite,
) -> Option<Box<ExtractedState>> {
    let mut confirming = confirming_buttons(before, after, false);
    confirming.retain(|one| !is_way_out(&one.control.name));
    let layer = confirming.first()?.layer?;
    let mut others = after.controls.iter().filter(|one| {
        one.layer == Some(layer) && confirming.iter().all(|own| own.element != one.element)
    });
    let can_decline = others.any(|one| closes(one) || is_way_out(&one.control.name));
    // After a stopped request, a dialog with "OK" or "Retry" only reports the failure.
    let names_write = confirming.iter().any(|one| button_risk(&one.control.name).is_some());
    if !can_decline
        || (effects.held_reads > 0 && !names_write)
        || leaves_route(&before.url, &after.url)
    {
        return None;
    }
    let mut new = Baseline::of(before).new_in(after);
    new.title = title_of(&new).unwrap_or(&button.name).clone();
    new.url.clone_from(&before.url);
    let mut extracted = site.extract(new);
    let state = &mut extracted.state;
    let fields = state.forms.first().map(|form| form.fields.clone()).unwrap_or_default();
    let form = Form {
        title: state.title.clone(),
        is_dialog: true,
        fields,
        submit_buttons: confirming.iter().map(|one| one.control.name.clone()).collect(),
        submit_selector: confirming.first().map(|one| one.control.locator.css.clone()),
        ..Form::default()
    };
    state.forms = site.scope.reach.read_forms.then_some(form).into_iter().collect();
    (state.kind, state.controls) = (StateKind::Dialog, Vec::new());
    (extracted.buttons, extracted.trials) = (Vec::new(), Vec::new());
    Some(Box::new(extracted))
}
