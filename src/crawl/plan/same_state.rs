//! Telling whether two dialogs, menus or panels are the same state.

use crate::crawl::url_parts::UrlParts;
use crate::extract::ExtractedState;
use crate::model::{Address, Control, State, StateKind, digest};

/// A hash that is equal for two states that show the same. A dialog's figures, such as an uptime, may differ.
pub(super) fn content_hash(view: &ExtractedState) -> u64 {
    let is_about_app = view.state.kind == StateKind::Dialog && view.state.forms.is_empty();
    if is_about_app { view.hashes.wording } else { view.hashes.fingerprint }
}

/// For a menu in the navigation, a hash of its page's parameters that most of its links repeat.
/// In a one-script app they name the record that it acts on, so it is not the same on every page.
pub(super) fn record_hash(menu: &State, opener: &Control) -> Option<u64> {
    let place = |url: &String| Address::parse(url).map(|at| UrlParts::of(&at)).unwrap_or_default();
    let page = place(&menu.url);
    let links = menu.controls.iter().flat_map(|link| &link.href).map(place).collect::<Vec<_>>();
    let handed_on = page
        .query
        .iter()
        .filter(|pair| {
            let keeps = |link: &&UrlParts| link.path == page.path && link.query.contains(pair);
            links.iter().filter(keeps).count() * 2 > links.len()
        })
        .collect::<Vec<_>>();
    (opener.navigation && !handed_on.is_empty())
        .then(|| digest(handed_on.iter().flat_map(|(name, value)| [name, value])))
}
