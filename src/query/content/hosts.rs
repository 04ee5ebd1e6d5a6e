//! The content queries over every stored site. One that cannot be read does not stop the rest.

use schemars::JsonSchema;
use serde::Serialize;

use super::find::{arrange, count_items};
use super::list::ListedView;
use super::{FindParams, FindStatus, ListStatus, View, find_content, list_content};
use crate::store::{Home, StoreError};

/// Where a text is, on any site.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FoundAcrossHosts {
    /// Whether the text was found.
    pub status: FindStatus,
    /// The text as it was given.
    pub query: String,
    /// Every site.
    pub hosts_searched: Vec<String>,
    /// The sites that hold the text.
    pub hosts_matched: Vec<String>,
    /// The sites that could not be read.
    pub hosts_errored: Vec<String>,
    /// How the search of each site went.
    pub per_host: Vec<HostSearch>,
    /// The number of items that match, shown or not.
    pub total_matches: usize,
    /// The number of views with an item that matches.
    pub views_matched: usize,
    /// The number of matching views that the limit left out.
    pub views_omitted: usize,
    /// How many of the matching views hold the exact text.
    pub exact_views: usize,
    /// How many hold only its words, or a passage of like meaning.
    pub loose_views: usize,
    /// Views with the exact text, nearest first, then the others, best first.
    pub views: Vec<View>,
    /// The number of items shown.
    pub shown: usize,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// How the search of one site went.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct HostSearch {
    /// The site's key.
    pub host: String,
    /// `ok`, `no_match` or `error`.
    pub status: String,
    /// The number of items that match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<usize>,
    /// Why the site could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The views that show collections, on every site.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContentListAcrossHosts {
    /// Whether any site has a collection.
    pub status: ListStatus,
    /// Every site.
    pub hosts: Vec<HostContent>,
    /// The sites that have a collection.
    pub hosts_with_content: Vec<String>,
    /// What is stored but could not be used for this result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One site's views that show collections.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct HostContent {
    /// The site's key.
    pub host: String,
    /// Whether the site has a collection.
    pub status: ListStatus,
    /// The views with collections, nearest to the start first.
    pub views: Vec<ListedView>,
    /// Why the site could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// Finds a text on every site, and shows at most `limit` items in all.
pub fn find_content_hosts(
    home: &Home,
    text: &str,
    limit: usize,
) -> Result<FoundAcrossHosts, StoreError> {
    let params = FindParams { text: text.to_owned(), start: None, limit };
    let (mut per_host, mut views, mut views_matched) = (Vec::new(), Vec::new(), 0);
    let (mut warnings, mut exact_views) = (Vec::new(), 0);
    for site in home.sites()? {
        let host = site.to_string();
        let (status, matches, error) = match home
            .open_site(&site)
            .inspect(|graph| warnings.extend_from_slice(graph.warnings()))
            .and_then(|graph| find_content(&graph, &params))
        {
            Ok(found) => {
                views_matched += found.views_matched;
                exact_views += found.exact_views;
                views.extend(
                    found.views.into_iter().map(|view| View { host: Some(host.clone()), ..view }),
                );
                (
                    if found.status == FindStatus::Ok { "ok" } else { "no_match" },
                    Some(found.total_matches),
                    None,
                )
            }
            Err(error) => ("error", None, Some(error.to_string())),
        };
        per_host.push(HostSearch { host, status: status.to_owned(), matches, error });
    }
    arrange(&mut views, limit);
    let hosts = |keep: fn(&&HostSearch) -> bool| {
        per_host.iter().filter(keep).map(|one| one.host.clone()).collect()
    };
    Ok(FoundAcrossHosts {
        status: if views_matched > 0 { FindStatus::Ok } else { FindStatus::NoMatch },
        query: params.text,
        hosts_searched: hosts(|_| true),
        hosts_matched: hosts(|one| one.matches > Some(0)),
        hosts_errored: hosts(|one| one.error.is_some()),
        total_matches: per_host.iter().filter_map(|one| one.matches).sum(),
        per_host,
        views_matched,
        exact_views,
        loose_views: views_matched - exact_views,
        views_omitted: views_matched - views.len(),
        shown: count_items(&views),
        views,
        warnings,
    })
}

/// Lists the views that show collections, on every site.
pub fn list_content_hosts(home: &Home) -> Result<ContentListAcrossHosts, StoreError> {
    let mut warnings = Vec::new();
    let content = |site: &crate::model::SiteKey| {
        let (status, views, error) =
            match home.open_site(site).and_then(|graph| list_content(&graph)) {
                Ok(list) => {
                    warnings.extend(list.warnings);
                    (list.status, list.views, None)
                }
                Err(error) => (ListStatus::Error, Vec::new(), Some(error.to_string())),
            };
        HostContent { host: site.to_string(), status, views, error }
    };
    let hosts: Vec<_> = home.sites()?.iter().map(content).collect();
    let filled = hosts.iter().filter(|one| one.status == ListStatus::Ok);
    let hosts_with_content: Vec<_> = filled.map(|one| one.host.clone()).collect();
    let status = if hosts_with_content.is_empty() { ListStatus::Empty } else { ListStatus::Ok };
    Ok(ContentListAcrossHosts { status, hosts, hosts_with_content, warnings })
}
