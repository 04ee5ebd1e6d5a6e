//! Which segments of a path name a record.
//!
//! A number or generated id always does. [`marking`] finds the words that do.

mod marking;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use url::Url;

use super::likeness::alike;
use super::{ANY_RECORD, is_id};
use crate::actions::site::{Site, StateSummary};
use crate::model::{PartValue, UrlPart, UrlTemplate};

/// The segments of a path, and then those of its hash route.
type Path = Vec<String>;

pub struct RecordSegments<'s> {
    site: &'s Site,
    /// The plainest page at each path.
    pages: BTreeMap<Path, &'s StateSummary>,
    /// The paths whose last segment is a word that names a record, each with what lists call it.
    records: HashMap<Path, Vec<String>>,
    /// What the records at one place are called. A place is a path with its records left blank.
    nouns: HashMap<Path, String>,
    /// The number of segments that all pages have in common.
    shared: usize,
    /// The patterns whose last variable stands for all remaining segments.
    nested: BTreeSet<Vec<UrlPart>>,
}

impl<'s> RecordSegments<'s> {
    pub fn find(site: &'s Site) -> Self {
        let mut pages = BTreeMap::<Path, &StateSummary>::new();
        for page in site.pages() {
            let known = pages.entry(path(&page.url, site)).or_insert(page);
            if page.url.as_str().len() < known.url.as_str().len() {
                *known = page;
            }
        }
        let root = path(&site.start, site);
        let in_all = |length: &usize| pages.keys().all(|path| path.starts_with(&root[..*length]));
        let shared = (0..=root.len()).rfind(in_all).unwrap_or(0);
        let mut found = Self {
            site,
            pages,
            records: HashMap::new(),
            nouns: HashMap::new(),
            shared,
            nested: BTreeSet::new(),
        };
        found.mark_all();
        found.choose_nouns();
        found.find_nested();
        found
    }

    /// The pattern of a URL, without its query.
    pub fn path_of(&self, url: &Url) -> UrlTemplate {
        let origin = UrlTemplate::of(url, &self.site.start).origin;
        let mut parts = self.parts(&path(url, self.site));
        let is_nested = |length: &usize| {
            self.nested.contains(&parts[..*length])
                && parts[*length..].iter().all(|part| part.variable().is_some())
        };
        if let Some(length) = (1..=parts.len()).find(is_nested) {
            parts.truncate(length);
            let name = parts[length - 1].variable().unwrap_or(ANY_RECORD).to_owned();
            parts[length - 1].value = PartValue::Rest(name);
        }
        UrlTemplate { origin, parts, trailing_slash: false }
    }

    fn parts(&self, path: &[String]) -> Vec<UrlPart> {
        let part = |length: usize| {
            let value = if self.is_record(&path[..length]) {
                let noun = self.nouns.get(&self.place(&path[..length])).cloned();
                PartValue::Variable(
                    noun.or_else(|| self.noun(&path[..length])).unwrap_or(ANY_RECORD.to_owned()),
                )
            } else {
                PartValue::Literal(path[length - 1].clone())
            };
            UrlPart { parameter: None, value }
        };
        (1..=path.len()).map(part).collect()
    }

    fn place(&self, path: &[String]) -> Path {
        let fixed = |length: usize| !self.is_record(&path[..length]);
        (1..=path.len())
            .map(|at| if fixed(at) { path[at - 1].clone() } else { String::new() })
            .collect()
    }

    /// Gives the records at each place the noun that most lists have for them.
    fn choose_nouns(&mut self) {
        let mut votes = HashMap::<_, BTreeMap<_, usize>>::new();
        for (path, nouns) in &self.records {
            let votes = votes.entry(self.place(path)).or_default();
            nouns.iter().for_each(|noun| *votes.entry(noun).or_default() += 1);
        }
        let winner = |(place, votes): (Path, BTreeMap<&String, usize>)| {
            Some((place, votes.into_iter().max_by_key(|(_, count)| *count)?.0.clone()))
        };
        self.nouns = votes.into_iter().filter_map(winner).collect();
    }

    fn is_record(&self, path: &[String]) -> bool {
        path.len() > self.shared && path.last().is_some_and(|last| is_id(last))
            || self.records.contains_key(path)
    }

    /// The noun before the record that a path ends with, as in `/issues/1`.
    fn noun(&self, path: &[String]) -> Option<String> {
        let wording = &self.site.wording;
        let before = (1..path.len()).rev().take_while(|&length| !self.is_record(&path[..length]));
        let noun =
            before.map(|length| &path[length - 1]).find(|segment| wording.is_noun(segment))?;
        Some(wording.singular(&wording.telling_words(noun).join("_")))
    }

    /// Finds the folders of records that hold more of the same, as those of a file tree do.
    fn find_nested(&mut self) {
        let is_nested = |(path, page): &(&Path, &&StateSummary)| {
            let folder = &path[..path.len().saturating_sub(1)];
            self.records.contains_key(*path)
                && self.records.contains_key(folder)
                && self.pages.get(folder).is_some_and(|parent| alike(page, parent))
        };
        let folders = self.pages.iter().filter(is_nested).map(|(path, _)| &path[..path.len() - 1]);
        self.nested = folders.map(|folder| self.parts(folder)).collect();
    }
}

fn path(url: &Url, site: &Site) -> Path {
    let template = UrlTemplate::of(url, &site.start);
    template.segments().filter_map(UrlPart::literal).map(str::to_owned).collect()
}
