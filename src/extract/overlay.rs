//! Recognising consent banners and first-visit dialogs, and the buttons that close them with the least
//! consent.

use crate::lexicon::{Cue, Phrase};
use crate::model::ControlKind;
use crate::page::{Layer, Observation, ObservedControl};

/// A banner's text is shorter than this. A sidebar that happens to mention cookies may not be.
const LONGEST_BANNER: usize = 2000;

/// Whether a layer asks for consent to cookies or tracking.
pub fn asks_consent(layer: &Layer, seen: &Observation) -> bool {
    let answers = |seen: &ObservedControl| {
        [Cue::Accept, Cue::Reject, Cue::Close].iter().any(|cue| says(seen, *cue))
    };
    !layer.asks
        && layer.text.len() < LONGEST_BANNER
        && Phrase::new(&layer.text).mentions(Cue::Consent)
        && buttons_in(layer, seen).any(answers)
}

/// The button that closes a layer and does nothing else.
pub fn close_button<'a>(layer: &Layer, seen: &'a Observation) -> Option<&'a ObservedControl> {
    buttons_in(layer, seen).find(|button| closes(button))
}

/// Whether a control only closes what it is in.
pub fn closes(seen: &ObservedControl) -> bool {
    let name = Phrase::new(&seen.control.name);
    let box_word = |word| {
        matches!(
            word,
            "dialog"
                | "modal"
                | "window"
                | "banner"
                | "popup"
                | "panel"
                | "button"
                | "tour"
                | "this"
        )
    };
    let plainly = name.is(Cue::Close)
        || (name.commands(Cue::Close) && name.words().next_back().is_some_and(box_word));
    plainly || (seen.control.unnamed && Phrase::new(&seen.icon).commands(Cue::Close))
}

/// The button that dismisses a layer, if the layer is in the way and may be dismissed.
pub fn way_out<'a>(
    layer: &Layer,
    seen: &'a Observation,
    only_consent: bool,
) -> Option<&'a ObservedControl> {
    let page_behind = || seen.controls.iter().any(|control| control.layer != Some(layer.element));
    let in_the_way = layer.dialog || (layer.covers && !layer.text.is_empty() && page_behind());
    let button = |cue| buttons_in(layer, seen).find(|button| says(button, cue));
    if asks_consent(layer, seen) {
        // "OK" on a banner agrees, so like "Accept" it is kept for a banner that blocks the page.
        let neutral = || close_button(layer, seen).filter(|button| !says(button, Cue::Commit));
        let agree =
            || close_button(layer, seen).or_else(|| button(Cue::Accept)).filter(|_| in_the_way);
        button(Cue::Reject).or_else(neutral).or_else(agree)
    } else if in_the_way && !layer.asks && !only_consent {
        close_button(layer, seen)
    } else {
        None
    }
}

fn buttons_in<'a>(
    layer: &Layer,
    seen: &'a Observation,
) -> impl Iterator<Item = &'a ObservedControl> + use<'a> {
    let layer = Some(layer.element);
    seen.controls.iter().filter(move |seen| {
        seen.layer == layer
            && !seen.disabled
            && matches!(seen.control.kind, ControlKind::Button | ControlKind::Submit)
    })
}

fn says(seen: &ObservedControl, cue: Cue) -> bool {
    Phrase::new(&seen.control.name).mentions(cue)
}
