//! A live page as the states that a crawl would make of it.

use url::Url;

use super::{Baseline, CrawlScope, SiteScope, extract_state};
use crate::model::{Address, Control, ControlKind, State, StateId, StateKind, variant_name};
use crate::page::{Observation, without_numbers};

/// The state of a page of the site at `home`. Its controls are the observation's, in their order,
/// with their kinds, targets and risks judged.
pub fn read_page(seen: &Observation, home: &Url) -> State {
    let scope = SiteScope { home: home.clone(), reach: CrawlScope::default() };
    let mut state = extract_state(seen.clone(), &scope).state;
    let address = Address::parse(&state.url);
    state.id = StateId::of([address.as_ref().map_or(state.url.as_str(), Address::as_str)]);
    state
}

/// What `now` shows and `before` did not, if that makes a state and is not just a message.
/// `declared` says that the control is known to open something.
pub fn revealed(before: &Observation, now: &Observation, declared: bool) -> Option<Observation> {
    let baseline = Baseline::of(before);
    Some(baseline.new_in(now)).filter(|new| baseline.is_screen(new, declared))
}

/// The id of the dialog, menu, tab or panel that a control of a state opens.
pub fn view_id(above: &StateId, opener: &Control) -> StateId {
    let names = [&opener.role, &opener.name].into_iter().chain(&opener.context);
    let gesture = opener.gesture.map(variant_name);
    StateId::of(names.map(|text| without_numbers(text)).chain(gesture).chain([above.0.clone()]))
}

/// The state of what a control has revealed. It is the caller's to give it an id and its page.
pub fn read_view(new: &Observation, opener: &Control, home: &Url) -> State {
    State {
        kind: kind_of(new, opener.kind, opener.hover),
        title: title_of(new).unwrap_or(&opener.name).clone(),
        label: opener.name.clone(),
        ..read_page(new, home)
    }
}

pub fn kind_of(new: &Observation, opener: ControlKind, hovered: bool) -> StateKind {
    let has_items = new.controls.iter().any(|one| one.control.role.starts_with("menuitem"));
    match opener {
        _ if new.dialog().is_some() => StateKind::Dialog,
        ControlKind::Tab => StateKind::Tab,
        ControlKind::Menu => StateKind::Menu,
        _ if hovered || has_items => StateKind::Menu,
        _ => StateKind::Panel,
    }
}

/// The title of the dialog that is new, if one is.
pub fn title_of(new: &Observation) -> Option<&String> {
    let dialog = new.dialog()?;
    Some(&dialog.title).filter(|title| !title.is_empty()).or(new.headings.first())
}
