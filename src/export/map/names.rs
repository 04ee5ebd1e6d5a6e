//! Short names for states. Titles repeat the site's name, and neighbours often share one.

use std::collections::{HashMap, HashSet};

use crate::export::site::SiteIndex;
use crate::model::State;

const SEPARATORS: [&str; 6] = [" | ", " - ", " – ", " — ", " · ", " :: "];

/// A title above this many bytes crowds a drawing.
const LONG: usize = 20;

/// Each state's name, and the parts of its title that are not the site's.
pub fn of(site: &SiteIndex<'_>) -> Vec<(String, Vec<String>)> {
    let titles = own_titles(&site.states);
    let last_click = |state: &State| site.last_click(&state.id);
    let parent = |state: &State| site.positions.get(&last_click(state)?.0).copied();
    let mut siblings = HashMap::<_, usize>::new();
    for (state, title) in site.states.iter().zip(&titles) {
        *siblings.entry((parent(state), title.first())).or_default() += 1;
    }
    let name = |state: &State, title: &[&str]| {
        let parent = parent(state);
        let is_shared = siblings[&(parent, title.first())] > 1
            || parent.is_some_and(|parent| titles[parent].first() == title.first());
        let clicked = last_click(state).map_or(&state.label, |(_, control)| &control.name);
        let clicked = Some(clicked.as_str())
            .filter(|name| name.contains(char::is_alphabetic) && !name.starts_with('/'));
        let title = title.first().copied();
        // A link's text is often the shorter name, such as "Books" for a list with a long title.
        let is_shorter = clicked.zip(title).is_some_and(|(clicked, title)| {
            let is_short = title.len() > LONG && clicked.len() < LONG;
            is_short && state.main_form().is_none() && echoes(title, clicked)
        });
        let name = if is_shared || is_shorter { clicked.or(title) } else { title.or(clicked) };
        name.unwrap_or(state.name()).to_owned()
    };
    let owned = |title: &[&str]| title.iter().map(|&part| part.to_owned()).collect();
    site.states
        .iter()
        .zip(&titles)
        .map(|(state, title)| (name(state, title), owned(title)))
        .collect()
}

/// The parts of each title, without the parts that over half of the page templates share.
fn own_titles(states: &[State]) -> Vec<Vec<&str>> {
    let (mut kinds, mut kinds_with) = (HashSet::new(), HashMap::<&str, HashSet<_>>::new());
    for page in states.iter().filter(|state| state.within.is_none()) {
        let kind = page.template.as_ref().map_or(&page.id.0, |template| &template.0);
        kinds.insert(kind);
        for part in parts(&page.title) {
            kinds_with.entry(part).or_default().insert(kind);
        }
    }
    let is_own = |part: &&str| {
        kinds_with.get(part).is_none_or(|with| with.len() <= (kinds.len() / 2).max(1))
    };
    states.iter().map(|state| parts(&state.title).into_iter().filter(is_own).collect()).collect()
}

/// Whether a title contains the first letters of one of a link's words. It does not for a link such
/// as "Next".
fn echoes(title: &str, link: &str) -> bool {
    let (title, link) = (title.to_lowercase(), link.to_lowercase());
    let stem = |word: &str| word.chars().take(4).collect::<String>();
    link.split_whitespace().any(|word| word.len() >= 4 && title.contains(&stem(word)))
}

fn parts(title: &str) -> Vec<&str> {
    let parts = SEPARATORS.iter().fold(vec![title], |parts, separator| {
        parts.into_iter().flat_map(|part| part.split(separator)).collect()
    });
    parts.into_iter().map(str::trim).filter(|part| part.contains(char::is_alphabetic)).collect()
}
