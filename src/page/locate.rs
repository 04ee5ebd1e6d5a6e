//! Finding a stored control on a live page.

use super::{Observation, ObservedControl, mask_volatile, without_numbers};
use crate::model::{Control, ControlKind};

/// Whether a control has a stored one's name and context with the same numbers, which may be all
/// that tells two records apart: invoice 1002 has moved up into the place of invoice 1001.
pub fn is_same_record(stored: &Control, live: &Control) -> bool {
    let context = |control: &Control| {
        control.context.iter().map(|text| mask_volatile(text)).collect::<Vec<_>>()
    };
    (mask_volatile(&live.name) == mask_volatile(&stored.name)
        || stored.hint.as_ref() == Some(&live.name))
        && context(live) == context(stored)
}

impl Observation {
    /// Finds a control again by its role, name and context. Its test id and selector tell apart
    /// controls with the same name. Returns `None`, never a nearby control, if no control has the
    /// name or several fit equally well.
    pub fn locate(&self, wanted: &Control) -> Option<&ObservedControl> {
        let name = without_numbers(&wanted.name);
        let fit = |seen: &ObservedControl| {
            let found = &seen.control;
            let same_place = found.locator.css == wanted.locator.css;
            let same_test_id =
                wanted.locator.test_id.is_some() && found.locator.test_id == wanted.locator.test_id;
            // A control named by its tooltip has only its generated name on the live page.
            let same_name = found.name == wanted.name
                || (found.unnamed && wanted.hint.as_ref() == Some(&found.name));
            let same_context = found.context == wanted.context;
            // A count in the name may have changed, but then something else must agree.
            let named =
                same_name || ((same_place || same_test_id) && without_numbers(&found.name) == name);
            let same_row = found.context.first().map(|row| without_numbers(row))
                == wanted.context.first().map(|row| without_numbers(row));
            // A tab belongs to no row, and its dialog's title may hold an id that is new each time.
            let is_tab = found.kind == ControlKind::Tab;
            let placed = same_context || (same_place && (same_row || is_tab)) || same_test_id;
            (found.gesture == wanted.gesture && named && placed).then_some((
                same_name,
                same_context,
                same_test_id,
                same_place,
            ))
        };
        let mut fits: Vec<_> = self
            .candidates_for(wanted)
            .iter()
            .filter(|seen| seen.control.role == wanted.role)
            .filter_map(|seen| Some((fit(seen)?, seen)))
            .collect();
        fits.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        match fits[..] {
            [(best, _), (second, _), ..] if best == second => None,
            [(_, seen), ..] => Some(seen),
            [] => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Locator;

    fn button(name: &str, row: &str, css: &str) -> Control {
        let locator = Locator { css: css.into(), test_id: None };
        Control {
            role: "button".into(),
            name: name.into(),
            context: vec![row.into()],
            locator,
            ..Control::default()
        }
    }

    fn find(page: &[Control], wanted: &Control) -> Option<String> {
        let controls = page.iter().map(|control| ObservedControl {
            control: control.clone(),
            ..ObservedControl::default()
        });
        let page = Observation { controls: controls.collect(), ..Observation::default() };
        page.locate(wanted).map(|seen| seen.control.locator.css.clone())
    }

    #[test]
    fn a_control_is_followed_when_its_row_moves() {
        let page = [button("Edit", "Pears", "#one"), button("Edit", "Apples", "#two")];
        assert_eq!(find(&page, &button("Edit", "Apples", "#one")).unwrap(), "#two");
    }

    #[test]
    fn a_neighbour_or_a_tie_is_no_match() {
        let page = [button("Edit", "Pears", "#one"), button("Edit", "Pears", "#two")];
        assert_eq!(find(&page, &button("Edit", "Apples", "#one")), None);
        assert_eq!(find(&page, &button("Edit", "Pears", "#three")), None);
    }

    #[test]
    fn a_count_in_the_name_may_change() {
        assert_eq!(
            find(&[button("Inbox 4", "", "#in")], &button("Inbox 5", "", "#in")).unwrap(),
            "#in"
        );
    }
}
