//! What the crawl has seen of a site's structure and words, and so what a state adds.

use std::collections::HashSet;

use crate::extract::{Hashes, SAME_TEMPLATE, similarity};
use crate::model::TemplateId;

struct Template {
    id: TemplateId,
    fields: u64,
    features: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Novelty {
    templates: Vec<Template>,
    texts: HashSet<u64>,
}

/// What is new on a state.
pub(super) struct NewContent {
    /// Whether its heading is new, as it is and without numbers and dates.
    pub heading: (bool, bool),
    /// Whether any text or row is new.
    pub anything: bool,
    /// How much text is new apart from numbers and dates, and how much there is.
    pub words: (usize, usize),
    /// Whether at least a third of the rows of its largest collection are new.
    pub rows: bool,
}

impl NewContent {
    /// Whether at least a third of its text is new, apart from numbers and dates.
    pub fn is_mostly_new(&self) -> bool {
        self.words.0 > 0 && self.words.0 * 3 >= self.words.1
    }
}

impl Novelty {
    /// A page's template, and whether it is new.
    pub fn template(&mut self, hashes: &Hashes) -> (TemplateId, bool) {
        let alike = self.templates.iter().filter(|template| template.fields == hashes.fields);
        let scored =
            alike.map(|template| (similarity(&template.features, &hashes.features), template));
        if let Some((_, template)) =
            scored.filter(|(score, _)| *score >= SAME_TEMPLATE).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            return (template.id.clone(), false);
        }
        let id = TemplateId::of(hashes.features.iter().chain([&hashes.fields]).map(u64::to_string));
        self.templates.push(Template {
            id: id.clone(),
            fields: hashes.fields,
            features: hashes.features.clone(),
        });
        (id, true)
    }

    /// Records a state's text and rows as seen, and returns what was new.
    pub fn take_in(&mut self, hashes: &Hashes) -> NewContent {
        let is_new = |hash: &u64| !self.texts.contains(hash);
        let length = |blocks: &mut dyn Iterator<Item = &(u64, u64, usize)>| {
            blocks.map(|block| block.2).sum()
        };
        let new_content = NewContent {
            heading: (is_new(&hashes.heading.0), is_new(&hashes.heading.1)),
            anything: hashes
                .blocks
                .iter()
                .map(|block| &block.0)
                .chain(hashes.rows.iter().flatten())
                .any(is_new),
            words: (
                length(&mut hashes.blocks.iter().filter(|block| is_new(&block.1))),
                length(&mut hashes.blocks.iter()),
            ),
            rows: hashes.rows.first().is_some_and(|rows| {
                rows.iter().filter(|row| is_new(row)).count() * 3 >= rows.len().max(1)
            }),
        };
        self.texts.extend(hashes.blocks.iter().flat_map(|block| [block.0, block.1]));
        self.texts
            .extend(hashes.rows.iter().flatten().chain([&hashes.heading.0, &hashes.heading.1]));
        new_content
    }
}
