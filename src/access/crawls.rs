//! The crawls of a site's profiles, with their pages matched.

use std::collections::{BTreeMap, HashMap};

use petgraph::unionfind::UnionFind;
use url::Url;

use crate::model::{Address, CrawlReport, Profile, State, StateId};
use crate::query::{LoadedGraph, is_refusal};
use crate::store::{Home, StoreError};

/// One profile's crawl.
pub struct Crawl {
    pub profile: Profile,
    pub graph: LoadedGraph,
    pub report: CrawlReport,
    root: Option<StateId>,
    /// The pattern of each page, which is the same for every profile that has the page.
    patterns: HashMap<StateId, String>,
}

pub struct Crawls {
    pub host: String,
    pub all: Vec<Crawl>,
}

/// Whether a page showed its content, and no error or login form.
pub fn is_screen(page: &State) -> bool {
    page.error.is_none() && !is_refusal(page)
}

impl Crawl {
    /// Its pages, each with its pattern.
    pub fn pages(&self) -> impl Iterator<Item = (&State, &str)> {
        let pages = self.graph.states.values();
        pages.filter_map(|page| Some((page, self.patterns.get(&page.id)?.as_str())))
    }

    /// The page that a state is or lies within, and its pattern.
    pub fn page_of(&self, state: &StateId) -> Option<(&State, &str)> {
        let id = self.graph.states.get(state)?.within.as_ref().unwrap_or(state);
        Some((self.graph.states.get(id)?, self.patterns.get(id)?))
    }

    /// What it got at a URL, after any redirect.
    pub fn page_at(&self, url: &str) -> Option<&State> {
        self.graph.state_at(&Address::parse(url)?)
    }

    /// Whether any of its pages links to a URL.
    pub fn links_to(&self, url: &str) -> bool {
        let address = Address::parse(url);
        self.graph.states.values().any(|state| {
            let rows = state.collections.iter().flat_map(|list| &list.items);
            let in_rows = rows.flat_map(|row| &row.links).map(|link| &link.href);
            let mut all = state.controls.iter().flat_map(|control| &control.href).chain(in_rows);
            all.any(|href| Address::parse(href) == address)
        })
    }

    pub fn start_page(&self) -> Option<&State> {
        self.graph.states.get(self.root.as_ref()?)
    }

    pub fn start(&self) -> Option<Url> {
        Url::parse(&self.report.start).ok()
    }
}

impl Crawls {
    /// The crawls of every profile that has the site with exactly this key.
    pub fn of_site(home: &Home, host: &str) -> Result<Self, StoreError> {
        let key = Home::key(host)?;
        let sites = home.all_sites()?.into_iter().filter(|site| site.key == key);
        let mut profiles: Vec<_> = sites.map(|site| site.profile).collect();
        if profiles.is_empty() {
            profiles.push(home.profile().clone()); // Opening it gives the usual error.
        }
        Self::open(home, host, profiles)
    }

    pub fn open(
        home: &Home,
        host: &str,
        profiles: impl IntoIterator<Item = Profile>,
    ) -> Result<Self, StoreError> {
        let mut crawls = Self { host: host.to_owned(), all: Vec::new() };
        for profile in profiles {
            let stored = home.clone().with_profile(profile.clone()).open_crawled(&crawls.host)?;
            crawls.host = stored.site_key();
            let graph = LoadedGraph::of(&stored)?;
            let patterns = graph.page_patterns().into_iter();
            let patterns = patterns.map(|(page, pattern)| (page.id.clone(), pattern)).collect();
            let (report, root) = (stored.report().clone(), stored.root().cloned());
            crawls.all.push(Crawl { profile, graph, report, root, patterns });
        }
        crawls.unify_patterns();
        Ok(crawls)
    }

    /// A profile that sees fewer records masks less of a URL. Patterns that share a page become the
    /// most general of them.
    fn unify_patterns(&mut self) {
        let pages: Vec<_> = self.all.iter().flat_map(Crawl::pages).collect();
        let (mut groups, mut first) = (UnionFind::new(pages.len()), HashMap::new());
        for (at, (page, pattern)) in pages.iter().enumerate() {
            let address = Address::parse(&page.url).map(|address| address.to_string());
            for key in address.into_iter().chain([(*pattern).to_owned()]) {
                groups.union(at, *first.entry(key).or_insert(at));
            }
        }
        let mut general = HashMap::<usize, &str>::new();
        for (at, (_, pattern)) in pages.iter().enumerate() {
            let best = general.entry(groups.find(at)).or_insert(pattern);
            *best = std::cmp::max_by_key(*best, pattern, |it| it.matches('*').count());
        }
        let renamed = pages.iter().enumerate().filter_map(|(at, (_, pattern))| {
            Some(((*pattern).to_owned(), (*general.get(&groups.find(at))?).to_owned()))
        });
        let renamed: BTreeMap<_, _> = renamed.collect();
        for pattern in self.all.iter_mut().flat_map(|crawl| crawl.patterns.values_mut()) {
            pattern.clone_from(renamed.get(pattern).unwrap_or(&String::new()));
        }
    }
}
