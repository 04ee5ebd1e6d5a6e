//! Finding a route's control on a page that may have changed since the crawl.

use url::Url;

use super::Matched;
use super::arrival::own_title;
use super::plan::RouteStep;
use crate::extract::read_page;
use crate::lexicon::fold;
use crate::model::{Address, Control, ControlKind, Skip};
use crate::page::{Observation, ObservedControl, is_same_record, steady};

type Test<'t> = &'t dyn Fn(&Control) -> bool;

/// The one control that can be the leg's, or why there is none. A control that writes must be just
/// as it was stored, since arriving elsewhere would be found out too late.
pub fn find<'s>(
    seen: &'s Observation,
    leg: &RouteStep,
    home: &Url,
) -> Result<(&'s ObservedControl, Matched), String> {
    let wanted = &leg.control;
    let located = seen.locate(wanted).filter(|found| is_surely(leg, &found.control));
    if let Some(found) = located.filter(|_| !leg.writes() || wanted.href.is_none()) {
        return Ok((found, Matched::Exact));
    }
    let judged = read_page(seen, home).controls;
    let live = || seen.controls.iter().zip(&judged);
    let is_located =
        |one: &ObservedControl| located.is_some_and(|found| found.element == one.element);
    if let Some((found, _)) =
        live().find(|(one, control)| is_located(one) && same_link(control, wanted))
    {
        return Ok((found, Matched::Exact));
    }
    let is_safe = |control: &Control| {
        control
            .outcome
            .skipped
            .is_none_or(|why| why.is_passable() || why == Skip::Download || why == Skip::Upload)
    };
    let same_name = |control: &Control| fold(&control.name) == fold(&wanted.name);
    // Any link to the address will do, but one of the same name is the likeliest to be in view.
    let links = live().filter(|(_, control)| is_safe(control) && same_link(control, wanted));
    if let Some((found, _)) =
        links.min_by_key(|(_, control)| !same_name(control)).filter(|_| !leg.writes())
    {
        return Ok((found, Matched::Href));
    }

    let was_alone = leg.from.controls.iter().filter(|other| same_name(other)).count() <= 1;
    let same_place = |control: &Control| control.locator.css == wanted.locator.css;
    let is_new = |control: &Control| leg.from.controls.iter().all(|old| old.name != control.name);
    let tests: [(Matched, Test<'_>); 3] = [
        (Matched::TestId, &|control| {
            wanted.locator.test_id.is_some()
                && control.locator.test_id == wanted.locator.test_id
                && is_same_row(leg, control)
                && (same_name(control) || is_provable(leg))
        }),
        (Matched::Name, &|control| was_alone && is_namesake(leg, control)),
        // Only where the state that it leads to can prove it right.
        (Matched::Selector, &|control| {
            is_provable(leg) && same_place(control) && is_new(control) && is_same_row(leg, control)
        }),
    ];
    for (matched, fits) in tests.into_iter().filter(|_| !leg.writes()) {
        let fitting: Vec<_> =
            live().filter(|(_, control)| is_safe(control) && fits(control)).collect();
        if let [(found, _)] = fitting[..] {
            return Ok((found, matched));
        }
    }
    // A graph of the original's has a name and a selector, and nothing else.
    let selected = live()
        .find(|(_, control)| wanted.role.is_empty() && same_name(control) && same_place(control));
    selected.map(|(found, _)| (found, Matched::Selector)).ok_or_else(|| {
        match live().filter(|(_, control)| same_name(control)).count() {
            0 => "it is not on the page".to_owned(),
            1 => "the control of that name on the page belongs to something else".to_owned(),
            many => format!("{many} controls have its name, and none is surely the one"),
        }
    })
}

/// Whether a control that the crawler would take for the leg's, whatever its numbers, is sure to be.
fn is_surely(leg: &RouteStep, control: &Control) -> bool {
    let wanted = &leg.control;
    if leg.writes() {
        return is_same_record(wanted, control);
    }
    let same_name = steady(&control.name) == steady(&wanted.name)
        || wanted.hint.as_ref() == Some(&control.name);
    let is_frame = wanted.navigation || matches!(wanted.kind, ControlKind::Tab | ControlKind::Menu);
    same_link(control, wanted) || ((same_name || is_frame) && is_same_row(leg, control))
}

/// Whether the state that a leg leads to can tell a wrong control from the right one.
fn is_provable(leg: &RouteStep) -> bool {
    leg.to.as_ref().is_some_and(|to| to.within.is_none() || own_title(to).is_some())
}

/// Whether a control's name is reason enough to take it for the leg's. Many things are called "Add".
pub fn is_namesake(leg: &RouteStep, control: &Control) -> bool {
    let is_telling = leg.control.name.contains(' ')
        || leg.control.context == control.context
        || is_provable(leg);
    fold(&control.name) == fold(&leg.control.name) && is_same_row(leg, control) && is_telling
}

/// Whether two controls are links to one address.
pub fn same_link(one: &Control, other: &Control) -> bool {
    let address = |control: &Control| {
        control
            .href
            .as_deref()
            .filter(|_| control.kind != ControlKind::Frame)
            .and_then(Address::parse)
    };
    address(one).is_some() && address(one) == address(other)
}

/// Whether a control cannot be that of another record than the leg's: "Edit" in the row of pears is
/// never "Edit" in the row of apples, but a section may have got a new heading.
fn is_same_row(leg: &RouteStep, control: &Control) -> bool {
    let stored = leg.control.context.first();
    let is_row = |context: &&String| {
        let rows = leg.from.collections.iter().flat_map(|rows| &rows.items);
        let start = fold(context.trim_end_matches('…'));
        !leg.control.navigation
            && (!leg.from.headings.contains(context)
                || rows.into_iter().any(|row| fold(&row.line()).starts_with(&start)))
    };
    stored.map(|text| steady(text)) == control.context.first().map(|text| steady(text))
        || stored.filter(is_row).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Locator, State};

    fn button(name: &str, context: &str, css: &str) -> Control {
        let locator = Locator { css: css.into(), test_id: None };
        let context = vec![context.into()];
        Control { role: "button".into(), name: name.into(), context, locator, ..Control::default() }
    }

    fn matched(stored: &Control, page: &[Control]) -> Result<Matched, String> {
        let headings = vec!["Customers".into()];
        let from = State { controls: vec![stored.clone()], headings, ..State::default() };
        let leg = RouteStep {
            from,
            control: stored.clone(),
            to: Some(State::default()),
            only_find: false,
            repair: None,
        };
        let controls = page.iter().map(|control| ObservedControl {
            control: control.clone(),
            ..ObservedControl::default()
        });
        let seen = Observation { controls: controls.collect(), ..Observation::default() };
        find(&seen, &leg, &Url::parse("http://h/").unwrap()).map(|(_, matched)| matched)
    }

    #[test]
    fn a_control_is_followed_when_it_or_its_section_is_renamed() {
        let stored = button("Add customer", "Customers", "#a");
        assert_eq!(matched(&stored, &[button("Add customer", "Clients", "#b")]), Ok(Matched::Name));
        assert_eq!(
            matched(&stored, &[button("New client", "Clients", "#a")]),
            Ok(Matched::Selector)
        );
    }

    #[test]
    fn the_next_record_is_not_taken_for_one_that_has_gone() {
        let shared = |mut control: Control| {
            control.locator.test_id = Some("edit".into());
            control
        };
        for (stored, live) in [
            (button("Edit", "Invoice 1001", "#a"), button("Edit", "Invoice 1002", "#a")),
            (shared(button("Edit", "Apples", "#a")), shared(button("Edit", "Pears", "#b"))),
        ] {
            assert!(matched(&stored, &[live]).is_err(), "{stored:?}");
        }
    }

    #[test]
    fn what_has_taken_its_place_is_not_clicked() {
        let stored = button("Add customer", "Customers", "#a");
        assert!(matched(&stored, &[button("Sign out", "Customers", "#a")]).is_err());
        let twins = [button("Add customer", "North", "#b"), button("Add customer", "South", "#c")];
        assert!(matched(&stored, &twins).unwrap_err().starts_with("2 controls"));
        assert!(
            matched(&button("Edit", "Apples", "#a"), &[button("Edit", "Pears", "#a")]).is_err()
        );
    }
}
