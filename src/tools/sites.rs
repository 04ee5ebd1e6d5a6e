//! The stored sites, for surfaces that let a caller browse them.

use serde_json::{Value, json};

use super::{Context, Failure};
use crate::model::SiteKey;
use crate::query::graph_summary;

/// The scheme of the URIs that name a site's graph.
pub const GRAPH_SCHEME: &str = "graph://";

pub fn graph_uri(host: &str) -> String {
    format!("{GRAPH_SCHEME}{host}")
}

/// Each site with its summary, or with the reason why it cannot be opened.
pub fn list_sites(context: &Context) -> Result<Value, Failure> {
    let entry = |site: &SiteKey| {
        let (uri, opened) = (graph_uri(site.as_str()), context.home.open_site(site));
        let mut entry =
            json!({"host": site, "resource_uri": uri, "summary_uri": format!("{uri}/summary")});
        match opened {
            Ok(graph) => entry["summary"] = json!(graph_summary(&graph)),
            Err(error) => entry["error"] = json!(error.to_string()),
        }
        entry
    };
    let sites = context.home.sites()?;
    let caches = context.home.path().join("caches");
    Ok(json!({
        "hosts": Vec::from_iter(sites.iter().map(entry)),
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
