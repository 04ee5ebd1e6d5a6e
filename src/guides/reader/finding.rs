//! Finding the control of an article's step on a live page.

use crate::guides::instructions::{RecordChoice, Step, general_name, heading_of, row_of, unquoted};
use crate::model::{Control, from_path};
use crate::page::{Observation, ObservedControl, ObservedRow};
use crate::replay::Checked;

/// The control that a step names. For a record it is the sample, or else any other of its list.
pub fn find_control(step: &Step, seen: &Observation) -> Checked<ObservedControl> {
    let wanted = &step.control;
    let all = || {
        let all = seen.controls.iter().chain(&seen.gesture_targets);
        all.filter(|one| one.control.gesture == wanted.gesture && !one.disabled)
    };
    let path = |control: &Control| control.href.as_deref().map(from_path);
    let Some(record) = step.record.as_ref().filter(|record| record.is_itself) else {
        let is_named = |one: &&ObservedControl| {
            let Control { name, unnamed, .. } = &one.control;
            [general_name(name), unquoted(name)].contains(&step.name)
                || (*unnamed && wanted.hint.as_ref() == Some(name))
        };
        let namesakes: Vec<_> =
            all().filter(is_named).map(|it| &it.control).filter(|it| !it.navigation).collect();
        // What is never used cannot show by its effect that it is the right control.
        let is_in_place = |control: &Control| {
            (step.under.is_none() || heading_of(control, &namesakes, &seen.headings) == step.under)
                && (step.record.is_none() || row_of(control, &seen.collections).is_some())
                && (!step.only_find || control.navigation == wanted.navigation)
        };
        let difference = |Control { role, context, locator, navigation, .. }: &Control| {
            (
                *navigation != wanted.navigation,
                *role != wanted.role,
                *context != wanted.context,
                *locator != wanted.locator,
            )
        };
        let named = all().filter(is_named).filter(|one| is_in_place(&one.control));
        let found =
            named.min_by_key(|one| (path(&one.control) != wanted.href, difference(&one.control)));
        return found.cloned().ok_or_else(|| {
            let successor =
                all().find(|one| wanted.href.is_some() && path(&one.control) == wanted.href);
            let now =
                successor.map(|one| format!(", and its link is now called “{}”", one.control.name));
            format!("it is not on the page{}", now.unwrap_or_default())
        });
    };
    let lists = seen.collections.iter().filter(|list| list.shape == record.list);
    let listed: Vec<_> =
        lists.flat_map(|list| &list.items).filter_map(|row| row.links.first()).collect();
    let is_listed = |one: &&ObservedControl| match wanted.href {
        Some(_) => listed.iter().any(|link| Some(&link.href) == one.control.href.as_ref()),
        None => one.control.stands_for_row(),
    };
    let is_sample = |one: &&ObservedControl| {
        path(&one.control) == wanted.href
            && (wanted.href.is_some() || one.control.name == wanted.name)
    };
    let found = all().find(is_sample).or_else(|| all().find(is_listed));
    found.cloned().ok_or_else(|| format!("the page lists no {}", record.noun))
}

/// The link to the same record as `link` that stands in the record's own list.
pub fn find_record(
    link: &ObservedControl,
    record: &RecordChoice,
    seen: &Observation,
    rows: Vec<ObservedRow>,
) -> Option<ObservedControl> {
    let href = link.control.href.as_ref().filter(|_| record.is_itself)?;
    let lists = seen.collections.iter().filter(|list| list.shape == record.list);
    let item = lists
        .flat_map(|list| &list.items)
        .find(|row| row.links.first().is_some_and(|it| it.href == *href))?;
    let row = rows.into_iter().find(|row| row.item.line() == item.line())?;
    let links = row.controls.into_iter().filter(|one| one.control.href.as_ref() == Some(href));
    links.min_by_key(|one| one.wordless)
}
