//! Naming pages by a pattern of their URL, which unlike their ids is the same on every crawl.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

use url::Url;

use super::mask::{self, ANY};
use super::{Detail, LoadedGraph};
use crate::model::{PartValue, State, StateId, UrlTemplate, hash_route, main_list};

/// A path segment with more distinct values than this in one template becomes a wildcard.
const FEW: usize = 8;

/// A query with more parameters than this holds the settings of a view.
const SHORT_QUERY: usize = 3;

/// What a state of an outline stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    State,
    Template,
}

/// A URL with its tokens masked, and without its origin if that is the site's. A hash route is part
/// of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UrlPattern {
    /// The host of another site.
    host: String,
    path: Vec<String>,
    query: BTreeMap<String, String>,
}

impl UrlPattern {
    pub fn of(url: &str, start: Option<&Url>) -> Self {
        let Ok(url) = Url::parse(url) else { return Self::default() };
        let Some(host) = url.host_str() else {
            return Self { host: format!("{}:", url.scheme()), ..Self::default() };
        };
        let (route, route_query) = hash_route(&url).unwrap_or_default();
        let route = if route.len() > 1 { format!("#{route}") } else { String::new() };
        let segments = url.path().split('/').chain(route.split('/'));
        let pairs = url.query_pairs().chain(url::form_urlencoded::parse(route_query.as_bytes()));
        let is_own = start.is_some_and(|start| start.origin() == url.origin());
        Self {
            host: if is_own { String::new() } else { format!("//{host}") },
            path: segments.filter(|part| !part.is_empty()).map(|s| mask::part(s).into()).collect(),
            query: pairs
                .map(|(key, value)| (key.to_string(), mask::value(&key, &value).replace(' ', "+")))
                .collect(),
        }
    }

    /// The pattern with each number masked, so that it fits any record.
    fn without_numbers(mut self) -> Self {
        let is_number = |part: &&mut String| part.parse::<u64>().is_ok();
        let parts = self.path.iter_mut().chain(self.query.values_mut());
        parts.filter(is_number).for_each(|part| *part = ANY.into());
        self
    }

    /// Masks the segments that name a record, by the URL templates of the actions on its page.
    fn mask_record(&mut self, page: &State, templates: &[&UrlTemplate], site: Option<&Url>) {
        let (Ok(url), Some(site)) = (Url::parse(&page.url), site) else { return };
        let fitting = templates.iter().filter(|template| template.captures(&url, site).is_some());
        let Some(template) = fitting.max_by_key(|it| it.variables().count()) else { return };
        for (at, part) in template.segments().enumerate().filter(|(_, it)| it.variable().is_some())
        {
            self.path.iter_mut().skip(at).take(1).for_each(|segment| *segment = ANY.into());
            if matches!(part.value, PartValue::Rest(_)) {
                self.path.truncate(at + 1);
            }
        }
    }

    fn with_any_at(&self, at: usize) -> (String, Vec<String>) {
        let mut path = self.path.clone();
        path.iter_mut().skip(at).take(1).for_each(|segment| *segment = ANY.into());
        (self.host.clone(), path)
    }

    fn covers(&self, other: &Self) -> bool {
        (&self.host, self.path.len()) == (&other.host, other.path.len())
            && self.path.iter().zip(&other.path).all(|(own, other)| own == ANY || own == other)
    }
}

impl fmt::Display for UrlPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.host, self.path.join("/"))?;
        for (index, (key, value)) in self.query.iter().enumerate() {
            write!(f, "{}{key}={value}", if index == 0 { '?' } else { '&' })?;
        }
        Ok(())
    }
}

/// The pattern of each page.
pub struct UrlPatterns<'s> {
    loaded: &'s LoadedGraph,
    granularity: Granularity,
    pages: HashMap<&'s StateId, UrlPattern>,
    patterns: BTreeSet<UrlPattern>,
}

impl<'s> UrlPatterns<'s> {
    pub fn new(loaded: &'s LoadedGraph, granularity: Granularity, detail: Detail) -> Self {
        let mut offered: HashMap<_, Vec<_>> = HashMap::new();
        if (granularity, detail) == (Granularity::Template, Detail::Full) {
            for action in loaded.actions.iter().filter(|it| it.pattern.variables().next().is_some())
            {
                action
                    .states
                    .iter()
                    .for_each(|id| offered.entry(id).or_default().push(&action.pattern));
            }
        }
        let mut templates: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for page in loaded.states.values().filter(|state| state.within.is_none()) {
            let mut pattern = loaded.pattern(&page.url);
            if let Some(templates) = offered.get(&page.id) {
                pattern.mask_record(page, templates, loaded.start.as_ref());
            }
            templates.entry(&page.template).or_default().push((&page.id, pattern));
        }
        if granularity == Granularity::Template {
            templates.values_mut().for_each(|pages| generalise_paths(pages));
            let usual = usual_parameters(templates.values().flatten().map(|(_, pattern)| pattern));
            templates.values_mut().for_each(|pages| generalise_queries(pages, &usual));
        }
        let mut pages: HashMap<_, _> = templates.into_values().flatten().collect();
        if (granularity, detail) == (Granularity::Template, Detail::Full) {
            merge_list_views(&mut pages, loaded);
        }
        Self { loaded, granularity, patterns: pages.values().cloned().collect(), pages }
    }

    /// The pattern of a page, or of the page that a dialog or menu opens on.
    pub fn of_state(&self, state: &State) -> String {
        let page = self.pages.get(state.within.as_ref().unwrap_or(&state.id));
        page.map_or_else(|| self.of_url(&state.url), UrlPattern::to_string)
    }

    /// Whether two URLs differ in no more than their query.
    pub fn same_path(&self, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|url| self.loaded.pattern(url));
        (one.host, one.path) == (other.host, other.path)
    }

    /// The path that a state sends a request to, with `*` for numbers and for the state's own record.
    pub fn of_request(&self, url: &str, from: &State) -> String {
        let mut pattern = self.loaded.pattern(url).without_numbers();
        pattern.query.clear();
        let own = self.loaded.pattern(&from.url).path;
        let masked = self.pages.get(from.within.as_ref().unwrap_or(&from.id));
        let pairs = own.iter().zip(masked.iter().flat_map(|page| &page.path));
        let record: Vec<_> = pairs.filter(|(_, masked)| *masked == ANY).map(|it| it.0).collect();
        let named = pattern.path.iter_mut().filter(|segment| record.contains(&&**segment));
        named.for_each(|segment| *segment = ANY.into());
        pattern.to_string()
    }

    /// The pattern of a URL that was not visited.
    pub fn of_url(&self, url: &str) -> String {
        let mut pattern = self.loaded.pattern(url);
        if self.granularity == Granularity::Template {
            pattern = pattern.without_numbers();
            pattern.query.clear();
            if !pattern.host.is_empty() {
                pattern.path = vec![ANY.into()];
            } else if let Some(known) = self.patterns.iter().rfind(|known| known.covers(&pattern)) {
                pattern.path.clone_from(&known.path);
            }
        }
        pattern.to_string()
    }
}

/// Gives a sorted or filtered table the pattern of the plain one. Whether it has a template of its
/// own depends on which pages were crawled before it.
fn merge_list_views(pages: &mut HashMap<&StateId, UrlPattern>, loaded: &LoadedGraph) {
    let table = |id: &StateId, pattern: &UrlPattern| {
        let page = loaded.states.get(id)?;
        let columns =
            &main_list(&page.collections).filter(|list| !list.columns.is_empty())?.columns;
        Some((pattern.path.clone(), &page.title, columns))
    };
    let plain = pages.iter().filter(|(_, pattern)| pattern.query.is_empty());
    let plain: HashSet<_> = plain.filter_map(|(id, pattern)| table(id, pattern)).collect();
    for (id, pattern) in pages {
        if table(id, pattern).is_some_and(|table| plain.contains(&table)) {
            pattern.query.clear();
        }
    }
}

/// Replaces the paths of one template's pages by as few patterns as still tell them apart.
fn generalise_paths(pages: &mut [(&StateId, UrlPattern)]) {
    for (_, pattern) in pages.iter_mut() {
        *pattern = std::mem::take(pattern).without_numbers();
    }
    let longest = pages.iter().map(|(_, pattern)| pattern.path.len()).max().unwrap_or(0);
    for at in (0..longest).rev() {
        let mut values: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (_, pattern) in pages.iter() {
            values
                .entry(pattern.with_any_at(at))
                .or_default()
                .extend(pattern.path.get(at).cloned());
        }
        for (_, pattern) in pages.iter_mut() {
            let wider = pattern.with_any_at(at);
            if values.get(&wider).is_some_and(|values| values.len() > FEW) {
                pattern.path = wider.1;
            }
        }
    }
}

/// A path, and the name and value of a parameter.
type Parameter = (Vec<String>, String, String);

/// The parameters that most of a path's pages have.
fn usual_parameters<'p>(patterns: impl Iterator<Item = &'p UrlPattern>) -> HashSet<Parameter> {
    let (mut pages, mut counts) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for UrlPattern { path, query, .. } in patterns {
        *pages.entry(path).or_default() += 1;
        for (key, value) in query {
            *counts.entry((path.clone(), key.clone(), value.clone())).or_default() += 1;
        }
    }
    counts.retain(|(path, ..), count| pages.get(path).is_some_and(|pages| 2 * *count > *pages));
    counts.into_keys().collect()
}

/// Keeps only the query parameters that all of a template's pages at one path share. Where an app
/// writes a view's settings into the URL, keeps only the parameters that distinguish this view.
fn generalise_queries(pages: &mut [(&StateId, UrlPattern)], usual: &HashSet<Parameter>) {
    let mut shared: HashMap<_, (BTreeMap<String, String>, bool)> = HashMap::new();
    for (_, pattern) in pages.iter() {
        let first = || (pattern.query.clone(), false);
        let (query, has_settings) = shared.entry(pattern.path.clone()).or_insert_with(first);
        *has_settings |= pattern.query.len() > SHORT_QUERY;
        query.retain(|key, value| {
            if pattern.query.get(key) != Some(value) {
                *value = ANY.into();
            }
            pattern.query.contains_key(key)
        });
    }
    for (path, (query, _)) in shared.iter_mut().filter(|(_, (_, has_settings))| *has_settings) {
        query.retain(|key, value| {
            let is_usual = usual.contains(&(path.clone(), key.clone(), value.clone()));
            !(is_usual || value.is_empty() || value == ANY)
        });
    }
    for (_, pattern) in pages {
        pattern.query =
            shared.get(&pattern.path).map(|(query, _)| query.clone()).unwrap_or_default();
    }
}
