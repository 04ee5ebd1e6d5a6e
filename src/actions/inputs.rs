//! Naming the fields of an action's form, so that they can be the arguments of a tool.

use std::collections::HashSet;

use super::offers::forms::search_box;
use super::wording::steady;
use crate::lexicon::Phrase;
use crate::model::{ActionType, Field, Form, Input};

pub fn of(form: Option<&Form>, kind: ActionType) -> Vec<Input> {
    let Some(form) = form else { return Vec::new() };
    let searches = matches!(kind, ActionType::List | ActionType::Search);
    let search_box = search_box(form).filter(|_| searches);
    let mut taken: HashSet<_> = search_box.map(|_| Input::QUERY.to_owned()).into_iter().collect();
    let input = |field: &Field| {
        let is_search_box = search_box.is_some_and(|own| std::ptr::eq(own, field));
        let name = if is_search_box { Input::QUERY.to_owned() } else { unused(field, &mut taken) };
        Input { name, field: field.clone() }
    };
    form.fields.iter().map(input).collect()
}

/// The first of a field's label, `name` and placeholder that gives a free name, else one with a number.
fn unused(field: &Field, taken: &mut HashSet<String>) -> String {
    let texts = [
        Phrase::new(&steady(&field.label)),
        Phrase::from_identifier(field.name.as_deref().unwrap_or_default()),
        Phrase::new(&steady(&field.placeholder)),
    ];
    let names: Vec<_> = texts.iter().filter_map(snake_case).collect();
    let base = names.first().cloned().unwrap_or_else(|| "field".to_owned());
    let numbered = (2..).map(|number: usize| format!("{base}_{number}"));
    let mut all = names.into_iter().chain([base.clone()]).chain(numbered).map(|name| {
        if Input::RESERVED.contains(&name.as_str()) { format!("{name}_value") } else { name }
    });
    let free = all.find(|name| !taken.contains(name)).unwrap_or_default();
    taken.insert(free.clone());
    free
}

/// None if the text is in another script, or does not begin with a letter.
fn snake_case(text: &Phrase) -> Option<String> {
    let name = text.words().collect::<Vec<_>>().join("_");
    let is_usable = name.is_ascii() && name.starts_with(|c: char| c.is_ascii_alphabetic());
    is_usable.then(|| name.chars().take(48).collect())
}
