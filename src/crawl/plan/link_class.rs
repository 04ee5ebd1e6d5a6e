//! Classifying a link by its URL, its label and its page. Similar links form a family, of which the
//! crawl may visit only a sample.

use std::sync::LazyLock;

use regex::Regex;

use crate::crawl::url_parts::UrlParts;
use crate::extract::timeless;
use crate::lexicon::{Cue, Phrase, pattern};
use crate::model::{Control, TemplateId, digest};

/// After this many pages of one template that each extend the last one's path, the path is suspected
/// of growing for ever.
const GROWTH: usize = 3;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|[^0-9])((19|20)[0-9]{2}[-/]W?[0-9]{1,2}([-/][0-9]{1,2})?|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](19|20)?[0-9]{2})([T ][0-9:.+Z-]*)?$",
    )
});

const DATE_PARAMETERS: &[&str] = &["date", "day", "month", "week", "year"];
const PAGE_PARAMETERS: &[&str] = &["after", "cursor", "next", "offset", "p", "page", "start"];

/// The page that a link is on.
pub(super) struct SourcePage<'a> {
    pub place: &'a UrlParts,
    pub template: Option<&'a TemplateId>,
    /// Whether the page is only a sort, filter or other variant of the page that led to it.
    pub is_variant: bool,
    /// How many pages in a row led to it by extending the path.
    pub growth: usize,
}

/// How a link's URL relates to that of its page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Relation {
    #[default]
    Elsewhere,
    /// The same path with another query: a sort or filter, or another page of a one-script app.
    Query,
    /// A second filter on top of a first.
    Stacked,
    /// Another page of a list, or the next record.
    Paging,
    /// The page's path with more at the end, after several pages that each did the same.
    Growing,
}

#[derive(Clone, Default)]
pub(super) struct LinkClass {
    /// A hash that is equal for links that differ only in their ids and their parameters' values.
    pub family: u64,
    /// A hash that is equal for the links of a family that also have the same label.
    pub same_label: u64,
    /// A hash that is equal for links with the same label on pages of one template, wherever they lead.
    pub same_position: Option<u64>,
    pub patterns: Vec<u64>,
    pub relation: Relation,
    /// A hash of its path.
    pub path: u64,
    pub same_path: bool,
    /// Whether it drops its page's parameters for others, as a one-script app's link to a record does.
    pub is_record: bool,
    /// Whether its path extends its page's.
    pub extends: bool,
    /// Whether it picks a date.
    pub dated: bool,
    /// Whether its path has one segment three times, as a broken relative link makes it.
    pub circular: bool,
}

impl LinkClass {
    pub fn of(place: &UrlParts, link: &Control, from: &SourcePage<'_>) -> Self {
        let same_path = place.path == from.place.path;
        let changed: Vec<_> = place
            .query
            .iter()
            .filter(|pair| !same_path || !from.place.query.contains(pair))
            .collect();
        let named = |names: &[&str]| {
            changed.iter().any(|(name, _)| {
                Phrase::from_identifier(name).words().any(|word| names.contains(&word))
            })
        };
        let label = Phrase::new(&link.name);
        let wordless = !link.name.contains(char::is_alphabetic);
        let dated = named(DATE_PARAMETERS)
            || changed.iter().any(|(_, value)| DATE.is_match(value))
            || (!same_path && DATE.is_match(&place.path[1.min(place.path.len())..].join("/")));
        let extends = !same_path && place.path.starts_with(&from.place.path);
        let widens = |(name, value): &&(String, String)| {
            from.place.query.iter().any(|(own, old)| {
                own == name
                    && value.len() > old.len() + 1
                    && value.split([',', '.', '+', '|', ' ']).any(|part| part == old)
            })
        };
        let steps = label.commands(Cue::Next) || wordless;
        let relation = if (same_path
            && (label.commands(Cue::Next) || (named(PAGE_PARAMETERS) && steps)))
            || (steps && !same_path && place.shape() == from.place.shape())
        {
            Relation::Paging
        } else if same_path
            && from.is_variant
            && (place.query.len() > from.place.query.len() || changed.iter().any(widens))
        {
            Relation::Stacked
        } else if same_path {
            Relation::Query
        } else if extends && from.growth >= GROWTH {
            Relation::Growing
        } else {
            Relation::Elsewhere
        };

        let shape = place.shape();
        let shape = if relation == Relation::Growing {
            &shape[..shape.len().saturating_sub(from.growth + 1)]
        } else {
            &shape[..]
        };
        let mut parts: Vec<String> = shape.iter().map(|segment| (*segment).to_owned()).collect();
        parts.push(format!("{relation:?}"));
        parts.extend(changed.iter().map(|(name, _)| name.clone()));
        parts.dedup();
        let family = digest(parts);
        let reads = if dated || relation == Relation::Growing { 0 } else { timeless(&link.name) };
        let circular = place.path.iter().any(|segment| {
            segment.contains(char::is_alphabetic)
                && place.path.iter().filter(|other| *other == segment).count() >= 3
        });
        Self {
            family,
            same_label: family ^ reads.rotate_left(1),
            same_position: from
                .template
                .filter(|_| !wordless && !same_path)
                .map(|template| digest([&template.0]) ^ timeless(&link.name)),
            patterns: place.patterns(),
            path: digest(&place.path),
            is_record: same_path
                && from
                    .place
                    .query
                    .iter()
                    .any(|(name, _)| place.query.iter().all(|(own, _)| own != name)),
            relation,
            same_path,
            extends,
            dated,
            circular,
        }
    }
}
