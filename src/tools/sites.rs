//! The stored sites, for surfaces that let a caller browse them.

use serde_json::{Value, json};

use super::{Context, Failure};
use crate::model::{Site, SiteKey};
use crate::query::graph_summary;

/// The scheme of the URIs that name a site's graph.
pub const GRAPH_SCHEME: &str = "graph://";

pub fn graph_uri(host: &str) -> String {
    format!("{GRAPH_SCHEME}{host}")
}

/// What comes before a profile's name, at the end of such a URI.
pub const PROFILE_QUERY: &str = "?profile=";

/// The URI of a site's graph, or with a `suffix` such as `/summary`, of a part of it.
pub fn site_uri(site: &Site, suffix: &str) -> String {
    let uri = graph_uri(site.key.as_str()) + suffix;
    if site.profile.is_default() { uri } else { format!("{uri}{PROFILE_QUERY}{}", site.profile) }
}

/// Each site with its summary, or with the reason why it cannot be opened.
pub fn list_sites(context: &Context) -> Result<Value, Failure> {
    let entry = |site: &SiteKey| {
        let uri = |suffix| site_uri(&context.home.site(site), suffix);
        let mut entry =
            json!({"host": site, "resource_uri": uri(""), "summary_uri": uri("/summary")});
        match context.home.open_site(site) {
            Ok(graph) => entry["summary"] = json!(graph_summary(&graph)),
            Err(error) => entry["error"] = json!(error.to_string()),
        }
        entry
    };
    let sites = context.home.sites()?;
    let caches = context.home.profile_path().join("caches");
    Ok(json!({
        "hosts": sites.iter().map(entry).collect::<Value>(),
        "caches_dir": caches.display().to_string(),
    }))
}

/// A site's finished snapshots with their reports, newest first, and a warning for each that
/// cannot be opened.
pub fn site_history(host: &str, context: &Context) -> Result<Value, Failure> {
    let (mut snapshots, mut warnings) = (Vec::new(), Vec::new());
    for snapshot in context.home.history(host)? {
        match context.home.open_snapshot(host, &snapshot.name) {
            Ok(graph) => snapshots.push(json!({"name": snapshot.name, "report": graph.report()})),
            Err(error) => warnings.push(format!("snapshot {} is left out: {error}", snapshot.name)),
        }
    }
    Ok(json!({"snapshots": snapshots, "warnings": warnings}))
}
