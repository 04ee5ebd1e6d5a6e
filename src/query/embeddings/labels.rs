//! Choosing the labels and titles of a site that are encoded.

use super::{Chosen, each_nearest};
use crate::lexicon::{plain_name, title_parts, words};
use crate::model::{Control, Form, State};
use crate::store::{Graph, Parts, StoreError, TextSources};

/// How many texts of a site are encoded, those nearest its start first.
const TEXTS: usize = 6000;

/// How many texts one state may add, so that a long index does not use them all.
const TEXTS_OF_STATE: usize = 300;

/// How many fields and headings of a state are encoded.
const FIELDS: usize = 60;
const HEADINGS: usize = 12;

/// How many controls, and how many states, are kept for a text.
const SOURCES: usize = 3;

/// A longer text is prose, not a label.
const LONGEST: usize = 100;

/// A label of at most this many words needs its place to be understood.
const SHORT: usize = 2;

/// A longer text is a row or a sentence, and not the name of a place.
const LONGEST_PLACE: usize = 4;

pub(super) fn choose(graph: &Graph) -> Result<Chosen, StoreError> {
    let mut all = Chosen::new();
    each_nearest(graph, Parts { content: false, ..Parts::ALL }, |state| {
        add(&mut all, state);
        all.len() < TEXTS
    })?;
    Ok(all)
}

fn add(all: &mut Chosen, state: &State) {
    let most = (all.len() + TEXTS_OF_STATE).min(TEXTS);
    let of_controls = state.controls.iter().flat_map(|control| {
        let texts = of_control(control).into_iter().chain(of_placed_control(control, state));
        texts.map(move |text| (text, Some(control)))
    });
    let of_state = [of_state(state), of_fields(state), of_headings(state)].concat();
    for (text, control) in of_state.into_iter().map(|text| (text, None)).chain(of_controls) {
        if !all.contains_key(&text) {
            if all.len() >= most {
                continue;
            }
            for word in words(&text).into_iter().filter(|word| word.len() > 2 && is_label(word)) {
                all.entry(word).or_default().word = true;
            }
        }
        if words(&text) == [text.as_str()] {
            all.entry(text.clone()).or_default().word = true;
        }
        let TextSources { controls, states, .. } = all.entry(text).or_default();
        match control {
            Some(control) if controls.len() < SOURCES => {
                let id = control.id();
                // The same link of a menu is on every page.
                if controls.iter().all(|(_, own)| *own != id) {
                    controls.push((state.id.clone(), id));
                }
            }
            None if states.len() < SOURCES && states.last() != Some(&state.id) => {
                states.push(state.id.clone())
            }
            _ => {}
        }
    }
}

/// A control's name and tooltip.
pub fn of_control(control: &Control) -> Vec<String> {
    labels([&control.name].into_iter().chain(&control.hint))
}

/// A short name such as "Add", after its section and after the title of its state.
pub fn of_placed_control(control: &Control, host: &State) -> Vec<String> {
    // A link elsewhere has the same meaning on every page.
    let is_local = control.href.is_none() || !(control.navigation || control.inline);
    let page = name_of(host).filter(|_| is_local);
    let section = labels(&control.context).into_iter().find(|text| is_place(text));
    let name = labels([&control.name]).pop().unwrap_or_default();
    section.iter().chain(&page).filter_map(|place| placed(place, &name)).collect()
}

/// The titles of a state, and the titles and buttons of its main forms.
pub fn of_state(state: &State) -> Vec<String> {
    let forms = main_forms(state)
        .flat_map(|form| [&form.title].into_iter().chain(form.submit_buttons.first()));
    let named = state.headings.first().into_iter().chain(forms).map(String::as_str);
    labels(title_parts(&state.title).into_iter().take(1).chain(named))
}

pub fn of_headings(state: &State) -> Vec<String> {
    labels(state.headings.iter().skip(1).take(HEADINGS))
}

/// The labels of the first fields of a state's main forms. A short one follows the state's name.
pub fn of_fields(state: &State) -> Vec<String> {
    let fields = main_forms(state).flat_map(|form| &form.fields).take(FIELDS);
    let place = name_of(state);
    let in_place =
        |label: String| place.as_ref().and_then(|it| placed(it, &label)).unwrap_or(label);
    labels(fields.map(|field| &field.label)).into_iter().map(in_place).collect()
}

fn main_forms(state: &State) -> impl Iterator<Item = &Form> {
    state.forms.iter().filter(|form| !form.secondary)
}

/// A short name of a state: the link that led to it, else its heading or title.
fn name_of(state: &State) -> Option<String> {
    let names = [&state.label].into_iter().chain(state.headings.first()).map(String::as_str);
    labels(names.chain(title_parts(&state.title))).into_iter().find(|text| is_place(text))
}

fn is_place(text: &str) -> bool {
    text.split(' ').count() <= LONGEST_PLACE
}

/// A short label after its place, as the adapter was trained to read them.
fn placed(place: &str, label: &str) -> Option<String> {
    let is_short = !label.is_empty() && label.split(' ').count() <= SHORT;
    (is_short && place != label).then(|| format!("{place} > {label}"))
}

/// Normalises texts for encoding, and drops those that are data or prose.
fn labels(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let spell = |text: &str| {
        let parts = plain_name(text).split(|c: char| c.is_whitespace() || c == '_');
        let parts = parts
            .filter(|part| part.chars().any(char::is_alphabetic) && !part.starts_with(['/', '[']));
        Vec::from_iter(parts).join(" ").trim_end_matches([':', '*', '.', '…']).to_lowercase()
    };
    texts.into_iter().map(|text| spell(text.as_ref())).filter(|text| is_label(text)).collect()
}

fn is_label(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    (2..=LONGEST).contains(&letters)
        && text.chars().filter(char::is_ascii_digit).count() * 4 < letters
}
