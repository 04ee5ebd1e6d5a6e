//! What pages are about, and what their records are called.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::patterns::{ANY_RECORD, Patterns};
use super::site::{Site, StateSummary};
use super::wording::steady;
use crate::lexicon::words;
use crate::model::{UrlPart, UrlTemplate};

/// The most words of a title that can serve as the subject of a page.
pub const SHORT_TITLE: usize = 3;

/// The subjects and nouns of patterns. Each is found once, because that reads all of a pattern's pages.
pub struct Subjects<'s> {
    site: &'s Site,
    patterns: &'s Patterns<'s>,
    subjects: RefCell<HashMap<UrlTemplate, String>>,
    nouns: RefCell<HashMap<UrlTemplate, Option<String>>>,
}

impl<'s> Subjects<'s> {
    pub fn new(site: &'s Site, patterns: &'s Patterns<'s>) -> Self {
        Self { site, patterns, subjects: RefCell::default(), nouns: RefCell::default() }
    }

    pub fn subject(&self, pattern: &UrlTemplate) -> String {
        let find = || subject(pattern, self.site, self.patterns);
        self.subjects.borrow_mut().entry(pattern.clone()).or_insert_with(find).clone()
    }

    pub fn noun(&self, pattern: &UrlTemplate) -> Option<String> {
        let find = || noun(pattern, self.site, self.patterns);
        self.nouns.borrow_mut().entry(pattern.clone()).or_insert_with(find).clone()
    }
}

/// What the pages of a pattern are about, such as "Issues".
fn subject(pattern: &UrlTemplate, site: &Site, patterns: &Patterns<'_>) -> String {
    let (wording, pages) = (&site.wording, patterns.pages(pattern));
    let in_query = pattern.parameters().filter_map(UrlPart::literal).next_back();
    let last = in_query.or_else(|| {
        pattern.segments().filter_map(UrlPart::literal).rfind(|it| it.contains(char::is_alphabetic))
    });
    let last =
        last.map(|last| wording.telling_words(last.split('.').next().unwrap_or(last)).join(" "));
    let last = last.unwrap_or_default();
    let links = pages.iter().take(1).flat_map(|page| site.openers(page));
    let mut labels: Vec<_> = links
        .filter(|it| !it.control.inline && !it.control.unnamed)
        .map(|it| steady(&it.control.name))
        .collect();
    labels.sort_by_cached_key(|label| (label.split(' ').count(), label.clone()));
    let title = shared(pages, |page| wording.title(&page.state.title));
    let heading = shared(pages, |page| page.heading());
    let is_short =
        |text: &&String| (1..=SHORT_TITLE).contains(&words(text).len()) && !text.contains('/');
    let titles = || title.iter().chain(&heading).filter(is_short);
    let mut texts = labels.iter().filter(is_short).chain(titles());
    let has_record = pattern.variables().next().is_some();
    let is_root = pages.iter().any(|page| page.state.id == site.root);
    let chosen = texts.find(|text| wording.share_a_word(text, &last));
    // The only page that was seen of a record may have the record's name for its title.
    let titled = || titles().next().filter(|_| !has_record || pages.len() > 1);
    match chosen.or_else(titled) {
        Some(text) if !is_root => text.clone(),
        _ if is_root || last.is_empty() => "home".to_owned(),
        _ => last.clone(),
    }
}

/// What the record of a pattern's last variable is called. If the URL does not say, it is the word that
/// most often ends the labels of its page, as in "Delete message" and "Next message".
fn noun(pattern: &UrlTemplate, site: &Site, patterns: &Patterns<'_>) -> Option<String> {
    let variable = pattern.variables().next_back()?;
    let noun = variable.trim_end_matches(|c: char| c.is_ascii_digit()).replace('_', " ");
    let page = patterns.pages(pattern).first().filter(|_| noun.trim_end() == ANY_RECORD);
    let controls = page.into_iter().flat_map(|page| &page.state.controls).filter(|it| !it.inline);
    let labels: BTreeSet<_> = controls
        .flat_map(|it| [Some(&it.name), it.hint.as_ref()])
        .flatten()
        .map(|it| steady(it))
        .collect();
    let mut counts = BTreeMap::<_, usize>::new();
    for label in labels.iter().filter(|label| site.wording.intent(label).is_some()) {
        let object = site.wording.telling_words(label).into_iter().skip(1).next_back();
        let object = object.filter(|word| site.wording.is_noun(word));
        *counts.entry(object).or_default() += 1;
    }
    let usual = counts.into_iter().filter_map(|(word, count)| Some((count, word?))).max();
    Some(
        usual
            .filter(|(count, _)| *count > 1)
            .map_or_else(|| noun.trim_end().to_owned(), |(_, word)| word),
    )
}

/// A text that all these pages have.
fn shared<'s>(
    pages: &[&'s StateSummary],
    text: impl Fn(&'s StateSummary) -> &'s str,
) -> Option<String> {
    let plain = pages.first()?.url.query().is_none();
    let pages = pages.iter().filter(|page| !plain || page.url.query().is_none());
    let mut texts: BTreeSet<_> = pages.map(|page| steady(text(page))).collect();
    texts.pop_first().filter(|_| texts.is_empty())
}
