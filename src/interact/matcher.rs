//! Finding controls by their text.

use crate::lexicon::fold;
use crate::page::{Observation, ObservedControl};

/// What the matcher needs to know of a control, field or run of text.
#[derive(Clone, Copy, Default)]
pub struct Candidate<'a> {
    pub name: &'a str,
    /// A second name, such as a tooltip or placeholder.
    pub hint: Option<&'a str>,
    pub is_field: bool,
    pub in_dialog: bool,
    pub disabled: bool,
}

/// The text to look for.
#[derive(Clone, Copy)]
pub struct TextQuery<'a> {
    pub text: &'a str,
    /// Whether any field that matches beats every other control, as when the caller is to type.
    pub prefer_fields: bool,
}

/// How well a candidate matches. Earlier fields weigh more, and `true` is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    preferred_field: bool,
    whole_name: bool,
    in_dialog: bool,
    wanted_kind: bool,
    enabled: bool,
    same_case: bool,
}

impl<'a> TextQuery<'a> {
    /// A query for something to click.
    pub fn new(text: &'a str) -> Self {
        Self { text, prefer_fields: false }
    }

    /// The items that tie for the best match, in their given order. A whole name beats a part of one,
    /// and case and accents count only in a tie. The caller decides what several matches mean.
    pub fn best_matches<T>(
        self,
        items: impl IntoIterator<Item = T>,
        describe: impl Fn(&T) -> Candidate<'_>,
    ) -> Vec<T> {
        let folded = fold(self.text.trim());
        let ranked: Vec<_> = items
            .into_iter()
            .filter_map(|item| Some((self.rank(&folded, describe(&item))?, item)))
            .collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, item)| item).collect()
    }

    /// [`Self::best_matches`] among the controls of a page.
    pub fn best_controls(self, page: &Observation) -> Vec<&ObservedControl> {
        self.best_matches(&page.controls, |one| Candidate {
            name: &one.control.name,
            hint: one.control.hint.as_deref(),
            is_field: false,
            in_dialog: page
                .layers
                .iter()
                .any(|layer| layer.dialog && Some(layer.element) == one.layer),
            disabled: one.disabled,
        })
    }

    fn rank(self, folded: &String, candidate: Candidate<'_>) -> Option<Rank> {
        let names: Vec<_> =
            std::iter::once(candidate.name).chain(candidate.hint).map(fold).collect();
        let matches = !folded.is_empty() && names.iter().any(|name| name.contains(folded));
        matches.then(|| Rank {
            preferred_field: self.prefer_fields && candidate.is_field,
            whole_name: names.contains(folded),
            in_dialog: candidate.in_dialog,
            wanted_kind: candidate.is_field == self.prefer_fields,
            enabled: !candidate.disabled,
            same_case: candidate.name == self.text,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Candidate<'_> {
        Candidate { name, ..Candidate::default() }
    }

    fn best(query: TextQuery, candidates: &[Candidate<'static>]) -> Vec<usize> {
        query.best_matches(0..candidates.len(), |&at| candidates[at])
    }

    #[test]
    fn a_whole_name_beats_a_part_and_ties_are_all_given() {
        let page = [named("Delete all"), named("Delete"), named("Keep"), named("Delete")];
        assert_eq!(best(TextQuery::new(" delete "), &page), [1, 3]);
        assert_eq!(best(TextQuery::new("all"), &page), [0]);
        assert!(best(TextQuery::new("Archive"), &page).is_empty());
        assert!(best(TextQuery::new(" "), &page).is_empty());
    }

    #[test]
    fn a_dialog_then_being_enabled_then_case_break_ties() {
        let query = TextQuery::new("Save");
        let disabled = Candidate { disabled: true, ..named("Save") };
        assert_eq!(best(query, &[named("Save"), Candidate { in_dialog: true, ..disabled }]), [1]);
        assert_eq!(best(query, &[disabled, named("SAVE")]), [1]);
        assert_eq!(best(query, &[named("SAVE"), named("Save")]), [1]);
    }

    #[test]
    fn a_field_wins_only_when_one_is_wanted() {
        let field = Candidate { is_field: true, hint: Some("Search orders"), ..named("") };
        let page = [field, named("Search")];
        assert_eq!(best(TextQuery::new("search"), &page), [1]);
        assert_eq!(best(TextQuery { text: "search", prefer_fields: true }, &page), [0]);
    }
}
