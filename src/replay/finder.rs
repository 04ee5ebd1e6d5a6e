//! Finding a route's control on a page that may have changed since the crawl.

use url::Url;

use super::Matched;
use super::arrival::own_title;
use super::plan::RouteStep;
use crate::extract::read_page;
use crate::lexicon::fold;
use crate::model::{Address, Control, ControlKind, Gesture, Skip};
use crate::page::{Observation, ObservedControl, is_same_record, mask_volatile};

type Test<'t> = &'t dyn Fn(&Control) -> bool;

/// Finds a step's control on a live page, or says why there is no sure match. A control that writes
/// must be exactly as stored, since a wrong click would be noticed too late.
pub fn find<'s>(
    seen: &'s Observation,
    step: &RouteStep,
    home: &Url,
) -> Result<(&'s ObservedControl, Matched), String> {
    let wanted = &step.control;
    let located = seen.locate(wanted).filter(|found| is_surely(step, &found.control));
    if let Some(found) = located.filter(|_| !step.writes() || wanted.href.is_none()) {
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
        links.min_by_key(|(_, control)| !same_name(control)).filter(|_| !step.writes())
    {
        return Ok((found, Matched::Href));
    }

    if wanted.gesture.is_some() {
        return Err("it is not on the page".to_owned()); // A namesake that is clicked is another control.
    }
    let was_alone = step.from.controls.iter().filter(|other| same_name(other)).count() <= 1;
    let same_place = |control: &Control| control.locator.css == wanted.locator.css;
    let is_new = |control: &Control| step.from.controls.iter().all(|old| old.name != control.name);
    let tests: [(Matched, Test<'_>); 3] = [
        (Matched::TestId, &|control| {
            wanted.locator.test_id.is_some()
                && control.locator.test_id == wanted.locator.test_id
                && is_same_row(step, control)
                && (same_name(control) || is_provable(step))
        }),
        (Matched::Name, &|control| was_alone && is_namesake(step, control)),
        // A selector alone is trusted only if a wrong click would show in the next state.
        (Matched::Selector, &|control| {
            is_provable(step)
                && same_place(control)
                && is_new(control)
                && is_same_row(step, control)
        }),
    ];
    for (matched, fits) in tests.into_iter().filter(|_| !step.writes()) {
        let fitting: Vec<_> =
            live().filter(|(_, control)| is_safe(control) && fits(control)).collect();
        if let [(found, _)] = fitting[..] {
            return Ok((found, matched));
        }
    }
    // A graph from pinchtab-webgraph has only a name and a selector.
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

/// Whether a control that [`Observation::locate`] found, which ignores numbers, is surely the step's.
fn is_surely(step: &RouteStep, control: &Control) -> bool {
    let wanted = &step.control;
    if step.writes() {
        return is_same_record(wanted, control);
    }
    let same_name = mask_volatile(&control.name) == mask_volatile(&wanted.name)
        || wanted.hint.as_ref() == Some(&control.name);
    if wanted.stands_for_row() || wanted.gesture() == Gesture::Expand {
        return same_name; // What follows acts on this row.
    }
    let is_frame = wanted.navigation || matches!(wanted.kind, ControlKind::Tab | ControlKind::Menu);
    same_link(control, wanted) || ((same_name || is_frame) && is_same_row(step, control))
}

/// Whether a click on the wrong control would be detected by checking the step's target state.
fn is_provable(step: &RouteStep) -> bool {
    step.to.as_ref().is_some_and(|to| to.within.is_none() || own_title(to).is_some())
}

/// Whether a control's name is enough to identify it as the step's. Many controls are called "Add".
pub fn is_namesake(step: &RouteStep, control: &Control) -> bool {
    let is_telling = step.control.name.contains(' ')
        || step.control.context == control.context
        || is_provable(step);
    fold(&control.name) == fold(&step.control.name) && is_same_row(step, control) && is_telling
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

/// Whether a control belongs to the same row as the step's. "Edit" in the row of pears is never
/// "Edit" in the row of apples, but a section may have got a new heading.
fn is_same_row(step: &RouteStep, control: &Control) -> bool {
    let stored = step.control.context.first();
    let is_row = |context: &&String| {
        let rows = step.from.collections.iter().flat_map(|rows| &rows.items);
        let start = fold(context.trim_end_matches('…'));
        !step.control.navigation
            && (!step.from.headings.contains(context)
                || rows.into_iter().any(|row| fold(&row.line()).starts_with(&start)))
    };
    stored.map(|text| mask_volatile(text))
        == control.context.first().map(|text| mask_volatile(text))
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
        let step = RouteStep {
            from,
            control: stored.clone(),
            to: Some(State::default()),
            only_find: false,
            row: None,
            repair: None,
        };
        let controls = page.iter().map(|control| ObservedControl {
            control: control.clone(),
            ..ObservedControl::default()
        });
        let (controls, gesture_targets) = controls.partition(|one| one.control.gesture.is_none());
        let seen = Observation { controls, gesture_targets, ..Observation::default() };
        find(&seen, &step, &Url::parse("http://h/").unwrap()).map(|(_, matched)| matched)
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
    fn the_next_item_of_a_sidebar_is_not_right_clicked_for_one_that_has_gone() {
        let item = |name| Control {
            kind: ControlKind::Menu,
            gesture: Some(Gesture::RightClick),
            navigation: true,
            ..button(name, name, "#a")
        };
        assert_eq!(matched(&item("Bed 1"), &[item("Bed 1")]), Ok(Matched::Exact));
        assert!(matched(&item("Bed 1"), &[item("Bed 2")]).is_err());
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
