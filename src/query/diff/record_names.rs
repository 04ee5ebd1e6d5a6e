//! Masking the names of records, so that a new or renamed row changes no outline.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::LoadedGraph;
use super::mask::ANY;
use super::url_patterns::UrlPatterns;
use crate::actions::Wording;
use crate::lexicon::{pattern, site_names, title_parts};
use crate::model::{Address, Link};

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(["“«「])([^"”»」]+)(["”»」])"#));

/// A longer name of a row's link is a record's, even if it begins with a verb.
const LONGEST_COMMAND: usize = 2;

#[derive(Default)]
pub struct RecordNames {
    records: HashSet<String>,
    /// The parts of titles that name the site.
    site: Vec<String>,
}

impl RecordNames {
    /// A record's name is the first link of a row, if that leads to one of many like pages.
    pub fn of(loaded: &LoadedGraph, patterns: &UrlPatterns<'_>) -> Self {
        let pages = || loaded.states.values().filter(|state| state.within.is_none());
        let wording = Wording::new(pages());
        let names_record = |Link { text, href }: &&Link| {
            let page = Address::parse(href).and_then(|address| loaded.state_at(&address));
            let to = page.map_or_else(|| patterns.of_url(href), |page| patterns.of_state(page));
            let is_command =
                text.split_whitespace().count() <= LONGEST_COMMAND && wording.is_command(text);
            to.contains(ANY) && !to.starts_with("//") && !is_command
        };
        // One title for each template, or many records would make their list's name the site's.
        let titles: BTreeMap<_, _> =
            pages().map(|page| (&page.template, page.title.as_str())).collect();
        let lists = loaded.states.values().flat_map(|state| &state.collections);
        let links = lists.flat_map(|list| &list.items).filter_map(|row| row.links.first());
        Self {
            records: links.filter(names_record).map(|link| link.text.clone()).collect(),
            site: site_names(titles.into_values()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.records.contains(name)
    }

    /// A label with `*` for each record that it quotes.
    pub fn in_label(&self, label: &str) -> String {
        let masked = |quote: &Captures<'_>| {
            let name = if self.has(&quote[2]) { ANY } else { &quote[2] };
            format!("{}{name}{}", &quote[1], &quote[3])
        };
        QUOTED.replace_all(label, masked).into_owned()
    }

    pub fn in_form_title(&self, title: &str) -> String {
        if self.has(title) { ANY.into() } else { self.in_label(title) }
    }

    /// The title of the state `at`, with `*` for each part that is a record's name. The site's name is
    /// left out, and so is a later part that only repeats a folder of the path.
    pub fn in_title(&self, title: &str, at: &str) -> String {
        if self.site.is_empty() && self.records.is_empty() {
            return title.to_owned();
        }
        let is_own = |(index, part): &(usize, &str)| {
            !self.site.iter().any(|it| it == part)
                && (*index == 0 || !at.contains(&format!("/{part}/")))
        };
        let own = title_parts(title).into_iter().enumerate().filter(is_own).map(|it| it.1);
        let masked = own.map(|part| {
            if at.contains(ANY) && self.has(part) { ANY.into() } else { self.in_label(part) }
        });
        masked.collect::<Vec<_>>().join(" - ")
    }
}
