//! A live page as the states that a crawl would make of it.

use url::Url;

use super::judge::judge_screen;
use super::reveal::Baseline;
use crate::crawl::Reach;
use crate::crawl::scope::Scope;
use crate::model::{Address, Control, State, StateId};
use crate::page::{Observation, without_numbers};

/// The state of a page of the site at `home`. Its controls are the observation's, in their order,
/// with their kinds, targets and risks judged.
pub fn read_page(seen: &Observation, home: &Url) -> State {
    let scope = Scope { home: home.clone(), reach: Reach::default() };
    let mut state = judge_screen(seen.clone(), &scope).state;
    let address = Address::parse(&state.url);
    state.id = StateId::of([address.as_ref().map_or(state.url.as_str(), Address::as_str)]);
    state
}

/// What `now` shows and `before` did not, if that makes a screen and is not just a message.
/// `declared` says that the control is known to open something.
pub fn revealed(before: &Observation, now: &Observation, declared: bool) -> Option<Observation> {
    let baseline = Baseline::of(before);
    Some(baseline.new_in(now)).filter(|new| baseline.is_screen(new, declared))
}

/// The id of the dialog, menu, tab or panel that a control of a state opens.
pub fn view_id(above: &StateId, opener: &Control) -> StateId {
    let names = [&opener.role, &opener.name].into_iter().chain(&opener.context);
    StateId::of(names.map(|text| without_numbers(text)).chain([above.0.clone()]))
}
