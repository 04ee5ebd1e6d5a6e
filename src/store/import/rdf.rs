//! Exports and imports a graph as RDF. Routes, indexes and actions are derived again on import.

use std::io::{self, Read, Write};
use std::path::Path;

use oxigraph::io::{JsonLdProfileSet, RdfFormat, RdfParser, RdfSerializer};
use oxigraph::model::{GraphName, NamedOrBlankNode, Quad};
use oxigraph::store::{LoaderError, Store};
use tempfile::TempDir;

use super::Import;
use crate::model::{Action, StateId};
use crate::store::actions::{pack, unpack_untrusted};
use crate::store::builder::BULK;
use crate::store::encode::quad;
use crate::store::vocab::{self as v, Names, Node};
use crate::store::{Graph, StoreError};

pub const JSON_LD: RdfFormat = RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() };

/// A file over this size is processed on disk, not in memory.
const IN_MEMORY_BYTES: u64 = 32 << 20;

/// The statements of an RDF file, before they are read into model types.
pub struct Statements {
    pub graph: Graph,
    pub states: Vec<StateId>,
    /// Declared last, so that the store closes before its folder is removed.
    _folder: Option<TempDir>,
}

impl Statements {
    /// The `recordedBy` and `recordedAt` quads, with their nodes renamed for the importing site.
    pub fn stamps(&self, names: &Names) -> Result<Vec<Quad>, StoreError> {
        let mut stamps = Vec::new();
        for property in [v::RECORDED_BY, v::RECORDED_AT] {
            self.graph.scan(property, None, |node, value| {
                let is = |kind: &Node| self.graph.names.id_if(*kind, node).is_some();
                let kind = [Node::State, Node::Control].into_iter().find(is);
                let node = kind.map(|kind| names.node(kind, &v::id_of(node)));
                stamps.extend(node.map(|node| quad(v::CRAWL, &node, property, value.clone())));
            })?;
        }
        Ok(stamps)
    }

    /// The actions that the file lists.
    pub fn actions(&self) -> Result<Vec<Action>, StoreError> {
        let json = self.graph.site_fact(v::CRAWL, v::PACKED_ACTIONS)?;
        Ok(json.as_deref().map(unpack_untrusted).unwrap_or_default())
    }
}

impl Graph {
    /// Writes the facts and the actions. The outer error is the store's, the inner the output's.
    pub fn write_rdf(
        &self,
        format: RdfFormat,
        out: &mut dyn Write,
    ) -> Result<io::Result<()>, StoreError> {
        self.require_graph()?;
        let mut serializer = RdfSerializer::from_format(format);
        let site = format!("{}:", self.names.site.as_str());
        for (prefix, iri) in
            v::PREFIXES.iter().copied().chain([("", site.as_str())]).filter(|_| format != JSON_LD)
        {
            serializer = (serializer.with_prefix(prefix, iri))
                .map_err(|error| StoreError::Database(error.into()))?;
        }
        let mut serializer = serializer.for_writer(out);
        let quads =
            |graph: v::Name| self.store.quads_for_pattern(None, None, None, Some(graph.into()));
        // The report comes last, so that a file that was cut short lacks it.
        let mut reports = quads(v::REPORTS).collect::<Result<Vec<_>, _>>()?;
        reports.sort_by_key(|quad| quad.predicate == v::REPORT);
        let facts = self.fact_graphs().iter().flat_map(|&graph| quads(graph)).map(|it| Ok(it?));
        // Sorted, so that stored and newly derived actions give the same file.
        let mut actions = self.action_facts(None, None, None).collect::<Result<Vec<_>, _>>()?;
        actions.sort_by_cached_key(Quad::to_string);
        actions.push(quad(v::ACTIONS, &self.names.site, v::PACKED_ACTIONS, pack(self.actions()?)));
        for quad in facts.chain(actions.into_iter().chain(reports).map(Ok::<_, StoreError>)) {
            let mut quad = quad?;
            if !format.supports_datasets() {
                quad.graph_name = GraphName::DefaultGraph;
            }
            if let Err(error) = serializer.serialize_quad(&quad) {
                return Ok(Err(error));
            }
        }
        Ok(serializer.finish().map(drop))
    }
}

/// The RDF syntax of a file, by its name, else by how it begins. None stands for plain JSON.
pub fn format_of(path: &Path, head: &str) -> Option<RdfFormat> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let head = head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let has_keyword =
        || ["\"@id\":", "\"@graph\":", "\"@context\":"].iter().any(|key| head.contains(key));
    let first_line = head.lines().next().unwrap_or_default();
    let is_quad =
        || RdfParser::from_format(RdfFormat::NQuads).for_slice(first_line).all(|quad| quad.is_ok());
    match extension.as_str() {
        // TriG is a superset of Turtle and N-Triples.
        "ttl" | "trig" | "nt" => Some(RdfFormat::TriG),
        "nq" => Some(RdfFormat::NQuads),
        "jsonld" => Some(JSON_LD),
        _ if head.starts_with(['{', '[']) => has_keyword().then_some(JSON_LD),
        _ if head.starts_with("<urn:pwg:") && is_quad() => Some(RdfFormat::NQuads),
        _ if ["@prefix", "PREFIX", "<urn:pwg:"].iter().any(|start| head.starts_with(start)) => {
            Some(RdfFormat::TriG)
        }
        _ => None,
    }
}

/// Reads the statements into model types, so that a hand-edited file still gives a valid graph.
pub fn parse(
    format: RdfFormat,
    text: impl Read,
    size: u64,
) -> Result<Import, Box<dyn std::error::Error>> {
    let folder = (size > IN_MEMORY_BYTES).then(tempfile::tempdir).transpose()?;
    let store = folder.as_ref().map_or_else(Store::new, Store::open)?;
    let mut ignored = 0;
    let quads = RdfParser::from_format(format).for_reader(text).filter_map(|quad| {
        let placed = quad.map(place).transpose();
        ignored += usize::from(placed.is_none());
        placed
    });
    let mut loader =
        store.bulk_loader().without_atomicity().with_max_memory_size_in_megabytes(BULK / 500);
    loader.load_ok_quads::<_, LoaderError>(quads)?;
    loader.commit()?;
    match store.quads_for_pattern(None, Some(v::TYPE), Some(v::SITE_CLASS.into()), None).count() {
        0 => return Err("it has no pwg:Site, so it is cut short or is not pwg's RDF".into()),
        1 => store.optimize()?,
        sites => return Err(format!("it holds {sites} sites, and a file can hold one").into()),
    }
    let graph = Graph::over(store, Path::new(""), None)?;
    if graph.site_fact(v::REPORTS, v::REPORT)?.is_none() {
        return Err("it has no pwg:report, so it is cut short".into());
    }
    let (report, origin) = (graph.report().clone(), graph.origin().cloned());
    let contents = graph.root_and_addresses()?;
    let statements = Some(Statements { states: graph.state_ids()?, graph, _folder: folder });
    Ok(Import { report, origin, contents, statements, ignored })
}

/// Puts a statement in the graph that its property belongs to, if it is one that pwg stores.
fn place(quad: Quad) -> Option<Quad> {
    let is_ours = matches!(&quad.subject, NamedOrBlankNode::NamedNode(node) if node.as_str().starts_with(v::SITE_PREFIX));
    let property = quad.predicate.as_ref();
    let is_report = [v::REPORT, v::ORIGIN, v::ASSETS, v::COMPLETE, v::STOPPED].contains(&property);
    let graph_name = if is_report { v::REPORTS } else { v::CRAWL }.into();
    (is_ours && v::ALL.contains(&property)).then_some(Quad { graph_name, ..quad })
}
