//! Graph files: pwg's RDF, and pinchtab-webgraph's two JSON formats.

mod entries;
mod interaction;
mod json;
mod link;
mod rdf;

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use oxigraph::store::Store;

use super::builder::Builder;
use super::{Graph, Origin, Parts, StoreError};
use crate::model::{Action, Change, CrawlReport, SiteKey};
use crate::text_file;

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 4096;

const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// The largest graph file that is held in memory, in MiB.
const MAX_MIB: u64 = 1024;

/// A graph file as model types.
pub struct Import {
    pub report: CrawlReport,
    /// How many statements of an RDF file are not in pwg's vocabulary, and were left out.
    pub ignored: usize,
    origin: Option<Origin>,
    contents: Change,
    /// An RDF file's statements, from which the states are read as they are written.
    statements: Option<rdf::Statements>,
}

impl Import {
    /// Reads pwg's RDF or any JSON object.
    fn read(path: &Path) -> Result<Self, StoreError> {
        Self::parse(path).map_err(|cause| StoreError::InvalidGraph {
            path: path.to_owned(),
            cause: cause.to_string(),
        })
    }

    /// Reads a file that must hold a graph.
    pub fn read_graph(path: &Path) -> Result<Self, StoreError> {
        let import = Self::read(path)?;
        import.origin.as_ref().map_or(Ok(()), |origin| origin.kind.require(path))?;
        Ok(import)
    }

    fn parse(path: &Path) -> Result<Self, Box<dyn Error>> {
        let (mut file, mut head) = (File::open(path)?, Vec::new());
        let size = file.metadata()?.len();
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.starts_with(UTF_8_MARK) {
            head.drain(..UTF_8_MARK.len());
        }
        let whole = head.as_slice().chain(file);
        // Turtle-family files in plain UTF-8 are streamed, so that their size has no limit.
        let is_plain = head.iter().take(2).all(|byte| (1..128).contains(byte));
        if let Some(format) = rdf::format_of(path, &String::from_utf8_lossy(&head))
            .filter(|format| is_plain && *format != rdf::JSON_LD)
        {
            return rdf::parse(format, whole, size);
        }
        text_file::check_size(size, MAX_MIB)?;
        if head.starts_with(&[0, 0]) {
            return Err("it is not text in UTF-8 or UTF-16".into()); // A device would never end.
        }
        let text = text_file::read_up_to(whole, MAX_MIB)?;
        match rdf::format_of(path, &text.chars().take(head.len()).collect::<String>()) {
            Some(rdf::JSON_LD) => {
                // The parser's memory grows with the square of the depth.
                text_file::json::check_depth(&text)?;
                rdf::parse(rdf::JSON_LD, text.as_bytes(), size)
            }
            Some(format) if !is_plain => rdf::parse(format, text.as_bytes(), size),
            _ => Ok(json::parse(&text)?),
        }
    }

    /// Whether the file holds no state.
    pub fn is_empty(&self) -> bool {
        self.contents.states.is_empty()
            && self.statements.as_ref().is_none_or(|it| it.states.is_empty())
    }

    /// The site that the file describes. pinchtab-webgraph's `host` lacks the port.
    pub fn site(&self) -> Option<SiteKey> {
        let (host, start) = (SiteKey::parse(&self.report.host), SiteKey::parse(&self.report.start));
        let fits = |start: &SiteKey| host.as_ref().is_none_or(|host| host.as_str() == start.host());
        start.filter(fits).or(host)
    }

    /// The actions that the file lists. Only their ids are kept.
    pub(super) fn actions(&self) -> Result<Vec<Action>, StoreError> {
        self.statements.as_ref().map_or(Ok(Vec::new()), rdf::Statements::actions)
    }

    /// Fills an empty store with the graph and what is derived from it.
    pub(super) fn write(mut self, store: Store) -> Result<(), StoreError> {
        let mut builder = Builder::in_bulk(store, &self.report.host);
        self.origin.map_or(Ok(()), |origin| builder.set_origin(&origin))?;
        let states = std::mem::take(&mut self.contents.states);
        builder.commit(&self.contents)?;
        let stated =
            self.statements.iter().flat_map(|it| it.graph.each_state(&it.states, Parts::ALL));
        for state in states.into_iter().map(Ok).chain(stated) {
            builder.commit(&Change { states: vec![state?], ..Change::default() })?;
        }
        if let Some(statements) = &self.statements {
            builder.edit.insert(statements.stamps(&builder.names)?);
        }
        builder.add_adjacency()?;
        builder.seal(&self.report)
    }
}

impl Graph {
    /// Reads pwg's RDF, or either of pinchtab-webgraph's JSON formats, into memory.
    ///
    /// JSON of another kind opens too, so that its summary can say so, but refuses every query.
    pub fn from_file(path: &Path) -> Result<Self, StoreError> {
        let import = Import::read(path)?;
        let (store, listed_actions) = (Store::new()?, import.actions()?.into());
        import.write(store.clone())?;
        let mut graph = Self::over(store, path, None)?;
        graph.listed_actions = listed_actions;
        Ok(graph)
    }
}
