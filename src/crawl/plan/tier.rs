//! How urgent a link or a button is.

use crate::model::Skip;

/// What the budget is spent on, first to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    /// Links and buttons that may lead to a new template.
    Template,
    /// The first few of each kind: a page's own buttons, and records.
    Sample,
    Content,
    /// Sorts, facets and calendars.
    Variant,
}

impl Tier {
    /// The tier that comes this many after it, or the last.
    pub fn lowered_by(self, count: usize) -> Self {
        let all = [Self::Template, Self::Sample, Self::Content, Self::Variant];
        all.get(self as usize + count).copied().unwrap_or(Self::Variant)
    }
}

/// What to do about a link or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Go(Tier),
    Leave(Skip),
}
