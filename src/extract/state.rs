//! Turning an observation into a state, and deciding which of its controls may be used.

use std::collections::HashSet;

use url::Url;

use super::links::{clean_links, judge_link, without_secrets};
use super::overlay::{asks_consent, closes};
use super::pickers::language_switches;
use super::trials::trials;
use super::{Button, CrawlScope, ExtractedState, FrameOutcome, Hashes, SiteScope};
use crate::lexicon::{
    ButtonRequest, Cue, Phrase, button_risk, choose_button, icon_risk, is_way_out, label_risk,
};
use crate::model::{Control, ControlKind, Form, Gesture, Skip, State, digest};
use crate::page::{Observation, ObservedControl, ObservedForm, Ref};

/// The most submit buttons that are listed for a form.
const MOST_SUBMITS: usize = 6;

pub fn extract_state(seen: Observation, scope: &SiteScope) -> ExtractedState {
    let hashes = Hashes::of(&seen);
    let submits: Vec<Vec<&ObservedControl>> =
        seen.forms.iter().map(|form| submit_buttons(form, &seen)).collect();
    let submitting: HashSet<Ref> = submits.iter().flatten().map(|button| button.element).collect();
    let banners: Vec<_> = seen
        .layers
        .iter()
        .filter(|layer| asks_consent(layer, &seen))
        .map(|layer| layer.element)
        .collect();
    let languages = language_switches(&seen);
    let has_selection =
        seen.gesture_targets.iter().any(|one| one.control.gesture() == Gesture::Select);

    let (mut controls, mut buttons) = (Vec::new(), Vec::new());
    for one in &seen.controls {
        let mut control = one.control.clone();
        if submitting.contains(&one.element) {
            control.kind = ControlKind::Submit;
        }
        if control.href.is_some() {
            if one.saves_file {
                control.kind = ControlKind::Download;
            }
            let folded = one
                .switches_language
                .then_some(Skip::Folded)
                .or(one.disabled.then_some(Skip::Disabled));
            judge_link(
                &mut control,
                icon_risk(&one.icon).or(one.sends.then_some(Skip::Write)).or(folded),
                scope,
            );
        } else if one.layer.is_some_and(|layer| banners.contains(&layer)) {
            control.outcome.skipped = Some(Skip::Write);
        } else if judge_button(&mut control, one, languages.contains(&one.element), &scope.reach) {
            buttons.push(Button {
                index: controls.len(),
                shape: digest([&one.shape]),
                may_hover: one.may_hover,
                is_tool: one.wordless && !one.toggles,
            });
        }
        if has_selection && may_await_selection(one, &control) {
            control.outcome.skipped = Some(Skip::Disabled);
        }
        controls.push(control);
    }
    let forms = seen.forms.iter().zip(&submits).filter(|_| scope.reach.read_forms);
    let forms = forms.map(|(form, submits)| read_form(form, submits, &seen, &scope.home)).collect();

    let trials = trials(&seen, &controls, scope);

    let mut state = State {
        url: without_secrets(&seen.url, &scope.home),
        title: seen.title,
        language: seen.language,
        headings: seen.headings,
        controls,
        forms,
        notes: [seen.cuts.clone(), seen.notes].concat(),
        ..State::default()
    };
    if scope.reach.capture_content {
        state.text =
            seen.blocks.into_iter().filter(|block| !block.listed).map(|block| block.text).collect();
        state.collections = seen.collections;
        state.collections.iter_mut().for_each(|list| clean_links(list, &scope.home));
    }
    ExtractedState {
        state,
        buttons,
        trials,
        folded: seen.folded,
        cuts: seen.cuts,
        hashes,
        missed: Vec::new(),
        frames: seen.frames.iter().map(|frame| FrameOutcome::of(frame, scope)).collect(),
    }
}

/// Whether a button that writes is disabled, as one is that acts on the selected rows. It is a write
/// only in the state where a row is selected, so that its route leads through that state.
fn may_await_selection(seen: &ObservedControl, control: &Control) -> bool {
    seen.disabled
        && control.kind == ControlKind::Button
        && matches!(control.outcome.skipped, Some(Skip::Write | Skip::Destructive))
}

/// Says whether a control that is no link is to be tried, and notes why if not.
fn judge_button(
    control: &mut Control,
    seen: &ObservedControl,
    is_language: bool,
    reach: &CrawlScope,
) -> bool {
    let label = Phrase::new(&control.name);
    let opens = seen.toggles || seen.may_hover || control.kind != ControlKind::Button;
    let weak = (label.is(Cue::WeakWrite) || only_commits(&label)) && !closes(seen);
    let hinted = || {
        control
            .hint
            .as_deref()
            .and_then(label_risk)
            .filter(|_| !control.name.contains(char::is_alphabetic))
    };
    let risk = button_risk(&control.name)
        .or_else(hinted)
        .or(icon_risk(&seen.icon))
        .or((seen.sends || weak).then_some(Skip::Write));
    let risk = forbidden(risk, opens, reach);
    if !opens && (label.commands(Cue::Download) || seen.saves_file) {
        control.kind = ControlKind::Download;
    }
    control.outcome.skipped = match control.kind {
        ControlKind::Submit => risk.or(Some(Skip::Submit)),
        ControlKind::Download => Some(Skip::Download),
        ControlKind::Upload => Some(Skip::Upload),
        _ if risk.is_some() => risk,
        _ if seen.disabled => Some(Skip::Disabled),
        _ if seen.formats_text => Some(Skip::Folded),
        _ if !opens && is_language => Some(Skip::Folded),
        _ if reach.nav_only && !opens && !control.navigation => Some(Skip::Excluded),
        _ => None,
    };
    control.outcome.skipped.is_none() && !seen.selected && !closes(seen)
}

/// The risk, if it keeps a button from being tried. A button that `opens` something is no write.
pub fn forbidden(risk: Option<Skip>, opens: bool, reach: &CrawlScope) -> Option<Skip> {
    risk.filter(|risk| match risk {
        Skip::SignOut => true,
        Skip::Write => !opens && !reach.allow_destructive,
        _ => !reach.allow_destructive,
    })
}

/// Whether a label submits even outside a form: "Save" does, but "Add" and "Create" open a form.
pub(super) fn only_commits(label: &Phrase) -> bool {
    label.is(Cue::Commit) && !label.is(Cue::Opens) && !label.is(Cue::SignIn)
}

/// A form's own submit buttons, or else the buttons by it that say that they send it.
pub fn submit_buttons<'a>(form: &ObservedForm, seen: &'a Observation) -> Vec<&'a ObservedControl> {
    if !form.submits.is_empty() {
        return form.submits.iter().filter_map(|element| seen.control(*element)).collect();
    }
    // Loose fields share their page with buttons of every kind, where "Add customer" opens a form.
    let enclosed = form.is_dialog || form.method.is_some();
    let sends = |button: &&ObservedControl| {
        let label = Phrase::new(&button.control.name);
        let says = if enclosed {
            label.commands(Cue::Commit) && label.length() <= 3
        } else {
            only_commits(&label)
        };
        says && button.control.kind == ControlKind::Button && !button.toggles
    };
    let buttons = form
        .buttons
        .iter()
        .filter(|_| !form.secondary)
        .filter_map(|element| seen.control(*element));
    // A dialog ends with its own button; "Add row" further up belongs to a field.
    buttons.rev().find(sends).into_iter().collect()
}

/// The button that sends a form in the usual way, else its first that is no way out.
fn main_submit<'a>(form: &ObservedForm, seen: &'a Observation) -> Option<&'a ObservedControl> {
    let submits = submit_buttons(form, seen);
    let names: Vec<_> = submits.iter().map(|button| &button.control.name).collect();
    let plain = choose_button(&names, &ButtonRequest::default()).ok().flatten();
    let first = || names.iter().position(|name| !is_way_out(name));
    plain.or_else(first).map(|at| submits[at])
}

fn read_form(
    form: &ObservedForm,
    submits: &[&ObservedControl],
    seen: &Observation,
    home: &Url,
) -> Form {
    let mut names: Vec<String> = Vec::new();
    for name in submits.iter().map(|button| &button.control.name) {
        if names.len() < MOST_SUBMITS && !names.contains(name) {
            names.push(name.clone());
        }
    }
    let titles = [Some(&form.title), seen.headings.first(), Some(&seen.title)];
    let title = titles
        .into_iter()
        .take(if form.secondary { 1 } else { 3 })
        .flatten()
        .find(|title| !title.is_empty());
    Form {
        title: title.cloned().unwrap_or_default(),
        is_dialog: form.is_dialog,
        secondary: form.secondary,
        fields: form.fields.iter().map(|field| field.field.clone()).collect(),
        submit_buttons: names,
        submit_selector: main_submit(form, seen).map(|button| button.control.locator.css.clone()),
        method: form.method.clone(),
        target: form.target.as_deref().map(|url| without_secrets(url, home)),
    }
}
