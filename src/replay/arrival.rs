//! Telling whether a page shows a stored state.

use std::collections::HashSet;

use crate::auth::is_login_page;
use crate::extract::{leaves_route, revealed, submit_buttons};
use crate::model::{Address, Control, Form, State};
use crate::page::{Observation, ObservedForm, mask_volatile, without_numbers};

/// The share of a state's fields, controls or texts that must still be there.
const ENOUGH: f64 = 0.5;

/// Whether the page is the state. The error says what the page shows instead.
pub fn check(state: &State, seen: &Observation) -> Result<(), String> {
    let shown = || {
        let title = seen.headings.first().unwrap_or(&seen.title);
        format!("the browser shows “{title}” at {}, not “{}”", seen.url, state.name())
    };
    let asks_password =
        state.forms.iter().flat_map(|form| &form.fields).any(|field| field.kind == "password");
    if is_login_page(seen) && !asks_password {
        return Err(format!("the site asks for a login at {}", seen.url));
    }
    let form = state
        .main_form()
        .and_then(|form| best_form(form, seen).map_or(Some(0.0), |(_, share)| share));
    let controls = own_controls(state, seen);
    let heading = state.headings.first().zip(seen.headings.first());
    let same_heading = heading.map(|(stored, live)| is_alike(stored, live));
    let same_title = Some(is_alike(&state.title, &seen.title)).filter(|_| !state.title.is_empty());
    let enough = |share: Option<f64>| share.map(|share| share >= ENOUGH);
    let fits = if state.within.is_some() {
        enough(form.or(controls).or_else(|| texts(state, seen))).unwrap_or(true)
    } else if !leaves_route(&state.url, &seen.url) && keeps_query(&state.url, &seen.url) {
        // At the right URL, one sign that agrees is enough, unless the form is missing.
        let signs = [
            enough(form),
            same_heading,
            enough(controls),
            same_title.filter(|_| heading.is_none()),
        ];
        enough(form) != Some(false)
            && (signs.contains(&Some(true)) || signs.iter().all(Option::is_none))
    } else {
        // At another URL the name must be equal, numbers too, or this may be another record's page.
        let named = heading
            .map_or(!state.title.is_empty() && state.title == seen.title, |(stored, live)| {
                stored == live
            });
        let is_bare = state.headings.is_empty() && state.title.is_empty();
        (named || (is_bare && form.is_some()))
            && [form, controls].into_iter().all(|share| enough(share) != Some(false))
    };
    if fits {
        Ok(())
    } else if state.within.is_some() {
        Err(format!("“{}” did not open", state.name()))
    } else if enough(form) == Some(false) && same_heading != Some(false) {
        Err(format!("the form of “{}” is not at {}", state.name(), seen.url))
    } else {
        Err(shown())
    }
}

/// Whether the page has a stored form.
pub fn check_form(form: &Form, seen: &Observation) -> Result<(), String> {
    let is_there =
        best_form(form, seen).is_some_and(|(_, share)| share.is_none_or(|it| it >= ENOUGH));
    is_there.then_some(()).ok_or_else(|| format!("it is not at {}", seen.url))
}

/// Whether a link has shown its page in a dialog, as some apps do in place of going there.
pub fn opened_in_place(page: &State, before: &Observation, seen: &Observation) -> bool {
    let Some(new) = revealed(before, seen, true).filter(|_| page.within.is_none()) else {
        return false;
    };
    let form = page.main_form().and_then(|form| best_form(form, &new)?.1);
    let mut titles =
        new.dialog().map(|dialog| &dialog.title).into_iter().chain(new.headings.first());
    form >= Some(ENOUGH) || titles.any(|title| page.headings.contains(title))
}

/// The title or first heading of a dialog, menu or tab. A title that repeats its opener is ignored.
pub fn own_title(state: &State) -> Option<&String> {
    Some(&state.title)
        .filter(|title| **title != state.label && !title.is_empty())
        .or(state.headings.first())
}

/// Checks the title of what a guessed control opened, since two dialogs can have the same fields.
pub fn check_title(state: &State, seen: &Observation) -> Result<(), String> {
    let Some(title) = own_title(state).filter(|_| state.within.is_some()) else { return Ok(()) };
    let mut shown = seen.layers.iter().map(|layer| &layer.title).chain(&seen.headings);
    let is_there = shown.any(|other| mask_volatile(other) == mask_volatile(title));
    is_there.then_some(()).ok_or_else(|| format!("what opened is not “{title}”"))
}

/// The live form that has most of a stored one's fields, and what share of them.
pub fn best_form<'s>(
    form: &Form,
    seen: &'s Observation,
) -> Option<(&'s ObservedForm, Option<f64>)> {
    best_of(form, seen.forms.iter().collect(), seen)
}

/// [`best_form`] among some forms. Of those with the same fields, it is the one with the same buttons,
/// and then the same title.
pub fn best_of<'s>(
    form: &Form,
    forms: Vec<&'s ObservedForm>,
    seen: &Observation,
) -> Option<(&'s ObservedForm, Option<f64>)> {
    let resemblance = |live: &ObservedForm| {
        let buttons = submit_buttons(live, seen);
        let has_button = buttons.iter().any(|one| form.submit_buttons.contains(&one.control.name));
        (live.is_dialog == form.is_dialog, has_button, is_alike(&live.title, &form.title))
    };
    let held = |live: &'s ObservedForm| {
        let has = |field: &crate::model::Field| {
            live.fields.iter().map(|live| &live.field).any(|live| {
                is_alike(&live.label, &field.label)
                    || (field.name.is_some() && live.name == field.name)
                    || (field.selector.is_some()
                        && live.selector == field.selector
                        && live.kind == field.kind)
            })
        };
        (live, share(form.fields.iter().map(has)))
    };
    forms.into_iter().rev().map(held).max_by(|a, b| {
        let by_fields = a.1.unwrap_or(0.0).total_cmp(&b.1.unwrap_or(0.0));
        by_fields.then_with(|| resemblance(a.0).cmp(&resemblance(b.0)))
    })
}

/// Whether a live URL has every query parameter of the stored one. An app may add more.
fn keeps_query(stored: &str, live: &str) -> bool {
    let pairs = |url: &str| -> Vec<String> {
        let address = Address::parse(url).map(|address| address.to_string()).unwrap_or_default();
        let queries =
            address.split('#').filter_map(|part| Some(part.split_once('?')?.1.to_owned()));
        queries.flat_map(|query| query.split('&').map(str::to_owned).collect::<Vec<_>>()).collect()
    };
    let live = pairs(live);
    pairs(stored).iter().all(|pair| live.contains(pair))
}

/// The share of a state's controls still on the page. Navigation counts only if there is no other.
fn own_controls(state: &State, seen: &Observation) -> Option<f64> {
    let key = |control: &Control| (control.gesture, without_numbers(&control.name));
    let live = seen.controls.iter().chain(&seen.gesture_targets);
    let live: HashSet<_> = live.map(|one| key(&one.control)).collect();
    let named = || state.controls.iter().filter(|control| !control.unnamed);
    let is_there = |control: &Control| live.contains(&key(control));
    share(named().filter(|control| !control.navigation).map(is_there))
        .or_else(|| share(named().map(is_there)))
}

fn texts(state: &State, seen: &Observation) -> Option<f64> {
    let rows = |all: &[crate::model::Collection]| {
        all.iter().flat_map(|rows| &rows.items).map(|item| item.line()).collect::<Vec<_>>()
    };
    let words = |texts: Vec<String>| -> HashSet<String> {
        without_numbers(&texts.join(" ")).split_whitespace().map(str::to_owned).collect()
    };
    let blocks = seen.blocks.iter().map(|block| block.text.clone()).collect();
    let live = words([blocks, seen.headings.clone(), rows(&seen.collections)].concat());
    let stored =
        words([state.text.clone(), state.headings.clone(), rows(&state.collections)].concat());
    share(stored.iter().map(|word| live.contains(word)))
}

fn is_alike(one: &str, other: &str) -> bool {
    without_numbers(one) == without_numbers(other)
}

/// The share of the items that are true. None if there are no items.
fn share(all: impl Iterator<Item = bool>) -> Option<f64> {
    let (held, count) =
        all.fold((0_u32, 0_u32), |(held, count), is| (held + u32::from(is), count + 1));
    (count > 0).then(|| f64::from(held) / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arrives(url: &str, heading: &str) -> bool {
        let state = State {
            url: "http://h/orders/7?tab=a".into(),
            headings: vec!["Order 7".into()],
            ..State::default()
        };
        let seen = Observation {
            url: url.into(),
            headings: vec![heading.into()],
            ..Observation::default()
        };
        check(&state, &seen).is_ok()
    }

    #[test]
    fn of_two_forms_with_the_same_fields_the_one_with_the_title_is_taken() {
        let live = |title: &str| ObservedForm { title: title.into(), ..ObservedForm::default() };
        let seen =
            Observation { forms: vec![live("Owners"), live("Guests")], ..Observation::default() };
        let stored = Form { title: "Guests".into(), ..Form::default() };
        assert_eq!(best_form(&stored, &seen).unwrap().0.title, "Guests");
    }

    #[test]
    fn a_page_is_known_by_its_address_or_else_by_its_name() {
        assert!(arrives("http://h/orders/7/?tab=a&sort=1", "Order 7"));
        assert!(arrives("http://h/v2/orders/7", "Order 7"));
        assert!(!arrives("http://h/orders/8?tab=a", "Order 8"));
        assert!(!arrives("http://h/orders/7?tab=a", "Page not found"));
    }
}
