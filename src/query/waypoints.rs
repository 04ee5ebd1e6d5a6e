//! The pages and controls that a user asks a route to pass, or to avoid.

use std::collections::HashSet;

use url::{Position, Url};
use wildmatch::WildMatchPattern;

use super::addresses::state_at_url;
use crate::advice::{Advice, advice};
use crate::lexicon::fold;
use crate::model::{Address, ControlId, StateId, cut_to, hash_route, hide_login};
use crate::model::{parse_url_with_login, spellings};
use crate::store::{Bind, Graph, Row, StoreError, query_file};

/// The most names to pass, and the most to avoid.
const MOST: usize = 20;

/// What one name stands for: some pages, or some controls.
#[derive(Default)]
pub struct Waypoint {
    pub states: HashSet<StateId>,
    pub controls: HashSet<ControlId>,
    /// The URLs that it names, which may also fit a link that the crawl did not follow.
    urls: Option<UrlFilter>,
}

/// What a route must pass, in this order, and what it must avoid.
#[derive(Default)]
pub struct Waypoints {
    pub via: Vec<Waypoint>,
    pub avoid: Vec<Waypoint>,
}

impl Waypoints {
    /// Looks the names up. The inner error names one that matches nothing.
    pub fn resolve(
        graph: &Graph,
        via: &[String],
        avoid: &[String],
    ) -> Result<Result<Self, Advice>, StoreError> {
        let mut found = Self::default();
        for (argument, names, list) in
            [("via", via, &mut found.via), ("avoid", avoid, &mut found.avoid)]
        {
            if names.len() > MOST {
                return Ok(Err(advice!("{argument} has more than {MOST} values"; "use a glob")));
            }
            for name in names {
                let Some(waypoint) = Waypoint::named(graph, name.trim())? else {
                    let name = cut_to(&hide_login(name), 200);
                    return Ok(Err(advice!(
                        "{argument} “{name}” matches no page or control of the crawl";
                        "give a URL, a path, a glob such as /admin/*, or the label of a control"
                    )));
                };
                list.push(waypoint);
            }
        }
        Ok(Ok(found))
    }

    pub fn is_empty(&self) -> bool {
        self.via.is_empty() && self.avoid.is_empty()
    }

    /// How many of `via` have been passed after a click, given how many were passed before it. None
    /// if the click must be avoided. `is_hit` says whether the click uses or reaches a waypoint.
    pub fn advance(&self, passed: usize, is_hit: impl Fn(&Waypoint) -> bool) -> Option<usize> {
        if self.avoid.iter().any(&is_hit) {
            return None;
        }
        Some(passed + self.via[passed..].iter().take_while(|waypoint| is_hit(waypoint)).count())
    }
}

impl Waypoint {
    /// The pages that a name fits, else the controls.
    fn named(graph: &Graph, name: &str) -> Result<Option<Self>, StoreError> {
        if let Some(urls) = UrlFilter::parse(name, &graph.report().start) {
            let states = urls.states(graph)?;
            if !states.is_empty() {
                return Ok(Some(Self { states, urls: Some(urls), ..Self::default() }));
            }
        }
        let controls = controls_called(graph, name)?;
        Ok((!controls.is_empty()).then(|| Self { controls, ..Self::default() }))
    }

    pub fn has_url(&self, url: &str) -> bool {
        self.urls.as_ref().is_some_and(|urls| urls.matches(url))
    }
}

/// The controls with a label, case ignored. If there is none, counts are ignored too, so that
/// "Issues" finds "Issues 12".
fn controls_called(graph: &Graph, label: &str) -> Result<HashSet<ControlId>, StoreError> {
    let rows = graph.select(query_file!("control_names"), &[])?;
    let called = |is_gap: fn(char) -> bool| -> HashSet<_> {
        let words = |text: &str| -> Vec<String> {
            fold(text).split(is_gap).filter(|word| !word.is_empty()).map(str::to_owned).collect()
        };
        let wanted = fold(label).split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let fitting =
            rows.iter().filter(|row| !wanted.is_empty() && words(&row.text("name")) == wanted);
        fitting.map(|row| ControlId(row.text("control"))).collect()
    };
    let exact = called(char::is_whitespace);
    Ok(if exact.is_empty() { called(|c| !c.is_alphabetic()) } else { exact })
}

enum UrlFilter {
    /// Tried on the whole URL, and on its part from the path on.
    Glob(WildMatchPattern<'*', '\0'>),
    /// One URL. If it has no query, it fits its path with any query.
    Page(Url),
}

impl UrlFilter {
    /// None for a text that is no glob, path or whole URL.
    fn parse(text: &str, start: &str) -> Option<Self> {
        if text.contains('*') {
            Some(Self::Glob(WildMatchPattern::new(text)))
        } else if text.starts_with(['/', '?']) || text.starts_with("#/") || text.starts_with("#!") {
            Url::parse(start).ok()?.join(text).ok().map(Self::Page)
        } else if text.contains("://") {
            parse_url_with_login(text).ok().map(Self::Page)
        } else {
            None
        }
    }

    fn matches(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        match self {
            Self::Glob(glob) => {
                let forms = [url.as_str(), &url[Position::BeforePath..]];
                forms.into_iter().flat_map(spellings).any(|text| glob.matches(&text))
            }
            Self::Page(page) => {
                let has_query = page.query().is_some()
                    || hash_route(page).is_some_and(|(_, query)| !query.is_empty());
                Address::of(page) == Address::without(&url, |_| !has_query)
            }
        }
    }

    /// The pages that fit. A dialog or tab counts only if no page does, as it may open on others.
    fn states(&self, graph: &Graph) -> Result<HashSet<StateId>, StoreError> {
        let mut rows = graph.select(query_file!("states_named"), &[Bind::text("text", "")])?;
        rows.retain(|row| self.matches(&row.text("url")));
        let is_page = |row: &Row| row.text("kind") == "page";
        if rows.iter().any(is_page) {
            rows.retain(is_page);
        }
        let mut states: HashSet<_> = rows.iter().map(|row| StateId(row.text("state"))).collect();
        if let Self::Page(url) = self {
            // The URL may redirect.
            states.extend(state_at_url(graph, url.as_str())?);
        }
        Ok(states)
    }
}
