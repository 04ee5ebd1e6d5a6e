//! Getting consent banners and first-visit dialogs out of the way, with the least consent.

use crate::browser::{BrowserError, Phase};
use crate::lexicon::{Cue, Phrase};
use crate::model::ControlKind;
use crate::page::{Gesture, Layer, Observation, Ref, Seen, Tab};

/// How many overlays can follow one another.
const MOST: usize = 3;

/// A banner's text is shorter than this. A sidebar that happens to mention cookies may not be.
const LONGEST_BANNER: usize = 2000;

/// Whether a layer asks for consent to cookies or tracking.
pub(super) fn asks_consent(layer: &Layer, seen: &Observation) -> bool {
    let answers =
        |seen: &Seen| [Cue::Accept, Cue::Reject, Cue::Close].iter().any(|cue| says(seen, *cue));
    !layer.asks
        && layer.text.len() < LONGEST_BANNER
        && Phrase::new(&layer.text).mentions(Cue::Consent)
        && buttons_in(layer, seen).any(answers)
}

/// The button that closes a layer and does nothing else.
pub(super) fn close_button<'a>(layer: &Layer, seen: &'a Observation) -> Option<&'a Seen> {
    buttons_in(layer, seen).find(|button| closes(button))
}

/// Whether a control only closes what it is in.
pub fn closes(seen: &Seen) -> bool {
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

/// Dismisses what lies over a page, and reads the page again if there was anything. With
/// `only_consent`, dialogs stay, as a click has just asked for them.
pub async fn clear_view(
    tab: &mut Tab,
    mut seen: Observation,
    rows: usize,
    only_consent: bool,
) -> Result<Observation, BrowserError> {
    let mut tried: Vec<Ref> = Vec::new();
    while tried.len() < MOST {
        let exits =
            seen.layers.iter().rev().filter_map(|layer| way_out(layer, &seen, only_consent));
        let Some(button) = exits.into_iter().find(|button| !tried.contains(&button.element)) else {
            break;
        };
        tried.push(button.element);
        tab.act(button.element, Gesture::Click, Phase::Probing).await?;
        tab.point_away().await?;
        tab.effects().await;
        let after = tab.observe(rows, !only_consent).await?;
        // A dialog whose closing leaves the route was the page itself.
        if super::reveal::leaves_route(&seen.url, &after.url) {
            break;
        }
        seen = after;
    }
    Ok(seen)
}

fn way_out<'a>(layer: &Layer, seen: &'a Observation, only_consent: bool) -> Option<&'a Seen> {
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
) -> impl Iterator<Item = &'a Seen> + use<'a> {
    let layer = Some(layer.element);
    seen.controls.iter().filter(move |seen| {
        seen.layer == layer
            && !seen.disabled
            && matches!(seen.control.kind, ControlKind::Button | ControlKind::Submit)
    })
}

fn says(seen: &Seen, cue: Cue) -> bool {
    Phrase::new(&seen.control.name).mentions(cue)
}
