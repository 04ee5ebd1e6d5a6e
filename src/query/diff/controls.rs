//! Comparing the controls of two states.

use super::change::{How, Thing};
use super::cut::{is_used_by_one_crawl, may_be_row_of};
use super::findings::{Finding, Sides, became};
use super::outline::{ControlOutline, Outline, StateOutline, paths_overlap};

/// The name similarity from which two buttons count as one that was renamed.
const SAME_NAME: f64 = 0.4;

/// Each pair holds the old one and then the new one.
pub fn compare_controls(
    [old, new]: [&StateOutline; 2],
    outlines: [&Outline; 2],
    found: &mut Vec<Finding>,
) {
    let finding = |how, control: &ControlOutline| {
        let action = [new, old].into_iter().find_map(|state| state.action_of(&control.name));
        Finding::new(Thing::Control, how, &control.name, &new.at).link(&control.to).actions(action)
    };
    // How much of a target is masked depends on how many records there are.
    let is_masked_otherwise = |a: &ControlOutline, b: &ControlOutline| {
        let are_two_states =
            || outlines[0].state(&b.to).is_some() && outlines[1].state(&a.to).is_some();
        let (old, new) = (a.to.split('?').next(), b.to.split('?').next());
        (&a.kind, &a.name) == (&b.kind, &b.name)
            && old != new
            && paths_overlap(&a.to, &b.to)
            && !are_two_states()
    };
    let mut sides = Sides::of(&old.controls, &new.controls);
    sides.pair(ControlOutline::eq);
    sides.pair(|a, b| {
        is_masked_otherwise(a, b) || is_used_by_one_crawl([a, b], [old, new], outlines)
    });
    let mut renamed = sides.pair(|a, b| a.kind == b.kind && a.to == b.to && !a.to.is_empty());
    if outlines.iter().any(|outline| outline.stopped.is_some()) {
        renamed.retain(|(a, b)| !may_be_row_of(a, b, outlines));
        sides.old.retain(|a| !new.controls.iter().any(|b| may_be_row_of(a, b, outlines)));
        sides.new.retain(|b| !old.controls.iter().any(|a| may_be_row_of(b, a, outlines)));
    }
    for (a, b) in sides.pair(|a, b| a.name == b.name) {
        found.push(finding(How::Changed, b).detail(became(describe(a), describe(b))));
    }
    renamed.extend(sides.pair(|a, b| {
        (&a.kind, &a.to) == (&b.kind, &b.to) && strsim::sorensen_dice(&a.name, &b.name) >= SAME_NAME
    }));
    found.extend(
        renamed.iter().map(|(a, b)| finding(How::Renamed, a).detail(format!("to {}", b.name))),
    );
    found.extend(sides.rest().map(|(how, one)| finding(how, one).detail(describe(one))));
}

fn describe(control: &ControlOutline) -> String {
    match control.to.as_str() {
        "" => control.kind.clone(),
        to => format!("{} to {to}", control.kind),
    }
}
