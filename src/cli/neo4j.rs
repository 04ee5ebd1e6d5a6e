//! `pwg export --neo4j`: a site into a running Neo4j.

use serde_json::json;

use super::Ui;
use super::export::with_warnings;
use super::source::SourceFlags;
use crate::export::export_to_neo4j;
use crate::export::property::PropertyGraph;
use crate::model::count;
use crate::query::Neo4j;
use crate::tools::{Exit, Failure};

pub fn export(uri: &str, source: SourceFlags, ui: &Ui) -> Result<Exit, Failure> {
    let (server, as_json) = (Neo4j::locate(Some(uri))?, source.json);
    let (source, context) = source.resolve()?;
    let graph = context.open(&source)?;
    graph.warnings().iter().for_each(|warning| ui.warn(warning));
    // Reading a large graph takes long, and a wrong password should not wait for that.
    server.session(async |_| Ok(()))?;
    let bar = ui.progress();
    bar.set(0, 1, "Comparing the graph with what Neo4j has");
    let mut tenths = 0;
    let done = export_to_neo4j(&PropertyGraph::read(&graph)?, &server, |done, total| {
        bar.set(done, total, format_args!("{done} of {total} rows"));
        if !bar.is_visible() && done < total && done * 10 / total > tenths {
            tenths = done * 10 / total;
            ui.notice(format_args!("{done} of {total} rows"));
        }
    })?;
    drop(bar);
    if as_json {
        return ui.json(&with_warnings(json!(done), &graph)).map(|()| Exit::Success);
    }
    let (nodes, relationships) =
        (count(done.nodes, "node"), count(done.relationships, "relationship"));
    ui.line(format_args!(
        "{} has {nodes} and {relationships} in {}: {} written and {} removed in {:.1} s.",
        done.site,
        server.uri(),
        done.written,
        done.removed,
        done.seconds
    ))?;
    Ok(Exit::Success)
}
