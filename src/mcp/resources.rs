//! The `graph://` resources.

use percent_encoding::percent_decode_str;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::json;

use crate::export::Format;
use crate::model::Site;
use crate::query::graph_summary;
use crate::tools::{
    Context, Failure, GRAPH_SCHEME, PROFILE_QUERY, Status, graph_uri, list_sites, site_uri,
};

const JSON: &str = "application/json";
const HOSTS: &str = "hosts";
const SUMMARY: &str = "/summary";

pub fn list(context: &Context) -> Result<Vec<Resource>, Failure> {
    let hosts = Resource::new(graph_uri(HOSTS), HOSTS)
        .with_description("The crawled sites, each with its summary.");
    let summary = |site: &Site| {
        Resource::new(site_uri(site, SUMMARY), site.to_string())
            .with_description(format!("What the crawl of {site} found and left out."))
    };
    let sites = context.home.all_sites()?;
    let all = std::iter::once(hosts).chain(sites.iter().map(summary));
    Ok(all.map(|resource| resource.with_mime_type(JSON)).collect())
}

pub fn templates() -> Vec<ResourceTemplate> {
    let site = graph_uri("{host}");
    let summary = ResourceTemplate::new(site.clone() + SUMMARY, "summary")
        .with_description("What a site's crawl found and left out.");
    let graph = ResourceTemplate::new(site, "graph")
        .with_description("A site's whole graph. It can be very large: prefer the tools.");
    [summary, graph].map(|template| template.with_mime_type(JSON)).into()
}

pub fn read(uri: &str, context: &Context) -> Result<ReadResourceResult, Failure> {
    let name = uri.strip_prefix(GRAPH_SCHEME).ok_or_else(|| {
        Failure::new(Status::NotFound, format!("there is no resource at {uri}"))
            .hint(format!("Start from {}.", graph_uri(HOSTS)))
    })?;
    let (name, profile) = match name.split_once(PROFILE_QUERY) {
        Some((name, profile)) => (name, Some(profile)),
        None => (name, None),
    };
    let context = &context.in_profile(profile)?;
    // A client that fills in a template encodes the colon before a port.
    let name = percent_decode_str(name.trim_end_matches('/')).decode_utf8_lossy();
    let text = match name.strip_suffix(SUMMARY) {
        Some(host) => json!(graph_summary(&context.home.open(host)?)).to_string(),
        None if name == HOSTS => list_sites(context)?.to_string(),
        None => {
            let mut bytes = Vec::new();
            let written = Format::Json.write(&context.home.open(&name)?, &mut bytes)?;
            written.map_err(|cause| Failure::new(Status::InternalError, cause))?;
            String::from_utf8_lossy(&bytes).into_owned()
        }
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(JSON)]))
}
