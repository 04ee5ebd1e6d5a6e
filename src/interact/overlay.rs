//! Dismissing consent banners and first-visit dialogs.

use super::back::WayBack;
use crate::browser::{BrowserError, Phase};
use crate::extract::{leaves_route, way_out};
use crate::page::{Observation, Ref, Tab};

/// How many overlays can follow one another.
const MOST_OVERLAYS: usize = 3;

/// Dismisses what lies over a page, and reads the page again if there was anything. With
/// `only_consent`, dialogs stay, as a click has just asked for them.
pub async fn dismiss_overlays(
    tab: &mut Tab,
    mut seen: Observation,
    rows: usize,
    only_consent: bool,
) -> Result<Observation, BrowserError> {
    let mut tried: Vec<Ref> = Vec::new();
    while tried.len() < MOST_OVERLAYS {
        let exits =
            seen.layers.iter().rev().filter_map(|layer| way_out(layer, &seen, only_consent));
        let Some(button) = exits.into_iter().find(|button| !tried.contains(&button.element)) else {
            break;
        };
        tried.push(button.element);
        WayBack::Click(button.element).attempt(tab, Phase::Probing).await?;
        tab.effects().await;
        let after = tab.observe(rows, !only_consent).await?;
        // A dialog whose closing leaves the route was the page itself.
        if leaves_route(&seen.url, &after.url) {
            break;
        }
        seen = after;
    }
    Ok(seen)
}
