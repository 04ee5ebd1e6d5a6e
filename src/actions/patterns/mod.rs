//! The URL pattern of each page: its URL with a variable wherever a record is named.
//!
//! [`segments`] finds the variables of paths, and [`parameters`] those of queries. Both compare
//! pages by [`likeness`].

pub mod likeness;
mod parameters;
mod segments;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use url::{Position, Url};

pub use self::parameters::{SEARCH_NAMES, is_selector};
use self::segments::RecordSegments;
use super::site::{Site, StateSummary};
use crate::lexicon::is_id;
use crate::model::{PartValue, StateId, UrlPart, UrlTemplate, Variables, is_route_fragment};

/// What a record is called if its URL does not say.
pub const ANY_RECORD: &str = "item";

pub struct Patterns<'s> {
    site: &'s Site,
    segments: RecordSegments<'s>,
    of_page: HashMap<&'s StateId, UrlTemplate>,
    /// The pages of each pattern, the plainest and nearest first.
    pages: BTreeMap<UrlTemplate, Vec<&'s StateSummary>>,
    /// The parameters that some pattern of a path has.
    parameters: HashMap<UrlTemplate, BTreeMap<String, Option<UrlPart>>>,
    linked_from_rows: BTreeSet<UrlTemplate>,
    /// A cache, because most pages have the same links.
    of_url: RefCell<HashMap<String, UrlTemplate>>,
}

impl<'s> Patterns<'s> {
    pub fn find(site: &'s Site) -> Self {
        let segments = RecordSegments::find(site);
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for page in site.pages() {
            by_path.entry(segments.path_of(&page.url)).or_default().push(page);
        }
        let (mut of_page, mut pages) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        let mut parameters = HashMap::<_, BTreeMap<_, _>>::new();
        for (path, group) in by_path {
            for (page, query) in group.iter().zip(parameters::kept(site, &group)) {
                for part in &query {
                    let name = part.parameter.clone().unwrap_or_default();
                    let variable = part.variable().map(|_| part.clone());
                    parameters.entry(path.clone()).or_default().entry(name).or_insert(variable);
                }
                let mut pattern = path.clone();
                pattern.parts.extend(query);
                let pattern = with_distinct_names(pattern);
                of_page.insert(&page.state.id, pattern.clone());
                pages.entry(pattern).or_default().push(*page);
            }
        }
        for group in pages.values_mut() {
            group.sort_by_cached_key(|page| {
                (query_length(&page.url, site), page.depth, page.url.as_str())
            });
        }
        let mut found = Self {
            site,
            segments,
            of_page,
            pages,
            parameters,
            linked_from_rows: BTreeSet::new(),
            of_url: RefCell::default(),
        };
        let rows = site.states().flat_map(|at| at.main_list()).flat_map(|list| &list.rows);
        let linked = rows.filter_map(|row| Some(found.of_url(row.links.first()?)));
        found.linked_from_rows = linked.filter(|it| it.variables().next().is_some()).collect();
        found
    }

    pub fn of_state(&self, page: &StateId) -> Option<&UrlTemplate> {
        self.of_page.get(page)
    }

    /// The pattern of any URL, visited or not.
    pub fn of_url(&self, url: &Url) -> UrlTemplate {
        let is_anchor = url.fragment().is_some_and(|fragment| !is_route_fragment(fragment));
        let page = if is_anchor { &url[..Position::AfterQuery] } else { url.as_str() };
        if let Some(pattern) = self.of_url.borrow().get(page) {
            return pattern.clone();
        }
        let pattern = self.generalise(url);
        self.of_url.borrow_mut().insert(page.to_owned(), pattern.clone());
        pattern
    }

    fn generalise(&self, url: &Url) -> UrlTemplate {
        if let Some(pattern) = self.site.page_at(url).and_then(|page| self.of_state(&page.state.id))
        {
            return pattern.clone();
        }
        let mut pattern = self.segments.path_of(url);
        let known = self.parameters.get(&pattern);
        let given = UrlTemplate::of(url, &self.site.start);
        let mut query: Vec<_> = given
            .parameters()
            .filter_map(|part| match known.and_then(|known| known.get(part.parameter.as_ref()?)) {
                Some(variable) => Some(variable.as_ref().unwrap_or(part).clone()),
                None => parameters::by_name(part),
            })
            .collect();
        query.sort();
        pattern.parts.extend(query);
        with_distinct_names(pattern)
    }

    /// The visited pages of a pattern, the plainest and nearest first.
    pub fn pages(&self, pattern: &UrlTemplate) -> &[&'s StateSummary] {
        self.pages.get(pattern).map_or(&[], Vec::as_slice)
    }

    /// Whether lists link their records to pages of this pattern.
    pub fn is_linked_from_rows(&self, pattern: &UrlTemplate) -> bool {
        self.linked_from_rows.contains(pattern)
    }

    /// Whether a page shows the results of a search, or a filtered form of a plainer page.
    pub fn is_filtered(&self, page: &StateSummary) -> bool {
        let Some(pattern) = self.of_state(&page.state.id) else { return false };
        let own = UrlTemplate::of(&page.url, &self.site.start);
        let is_extra = |part: &&UrlPart| {
            part.literal() != Some("")
                && pattern.parameters().all(|it| it.parameter != part.parameter)
        };
        let is_plainer = |plain: &&StateSummary| {
            query_length(&plain.url, self.site) == pattern.parameters().count()
                && (likeness::alike(plain, page)
                    || likeness::same_table(plain, page)
                    || (plain.main_list().is_some() && plain.state.title == page.state.title))
        };
        let mut extra = own.parameters().filter(is_extra).peekable();
        extra.peek().is_some()
            && (extra.any(parameters::is_search)
                || self.pages(pattern).first().is_some_and(is_plainer))
    }

    /// The values that a page has for the variables of its pattern.
    pub fn values(&self, page: &StateSummary) -> Variables {
        let pattern = self.of_state(&page.state.id);
        pattern.and_then(|it| it.captures(&page.url, &self.site.start)).unwrap_or_default()
    }

    /// The template by which a page like this one is loaded. It has the page's other parameters too
    /// if they make it look different, and no variable unless it `takes_record`.
    pub fn to_reach(&self, page: &StateSummary, takes_record: bool) -> UrlTemplate {
        let own = UrlTemplate::of(&page.url, &self.site.start);
        let Some(pattern) = self.of_state(&page.state.id) else { return own };
        if !takes_record || pattern.variables().next().is_none() {
            return own;
        }
        let mut template = UrlTemplate { trailing_slash: own.trailing_slash, ..pattern.clone() };
        let plainest = self.pages(pattern).first();
        if plainest.is_some_and(|plain| plain.state.template != page.state.template) {
            let is_new =
                |part: &&UrlPart| pattern.parts.iter().all(|it| it.parameter != part.parameter);
            template.parts.extend(own.parameters().filter(is_new).cloned());
        }
        template
    }
}

/// The number of a URL's parameters.
pub fn query_length(url: &Url, site: &Site) -> usize {
    UrlTemplate::of(url, &site.start).parameters().count()
}

/// Numbers the variables whose name an earlier one has.
fn with_distinct_names(mut pattern: UrlTemplate) -> UrlTemplate {
    let mut taken = BTreeSet::new();
    for (position, part) in pattern.parts.iter_mut().enumerate() {
        if let PartValue::Variable(name) | PartValue::Rest(name) = &mut part.value
            && !taken.insert(name.clone())
        {
            *name = format!("{name}_{position}");
        }
    }
    pattern
}
