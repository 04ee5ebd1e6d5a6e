//! Graph files: pwg's RDF, and the original's two JSON formats.

mod interaction;
mod json;
mod link;
mod rdf;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use oxigraph::store::Store;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::builder::Builder;
use super::{Graph, Home, Parts, StoreError};
use crate::model::{Change, CrawlReport, SiteKey, StateId};
use crate::text_file;

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 4096;

const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// The largest graph file that is held in memory, in MiB.
const MAX_MIB: u64 = 1024;

/// The kinds of graph that the original writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GraphKind {
    /// States, edges and triggers.
    Interaction,
    /// Nodes and edges.
    Link,
    /// JSON that is neither.
    #[default]
    Unknown,
}

/// What a graph file said about itself. Importing adds states for forms, so the counts of the
/// stored graph can be higher.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub kind: GraphKind,
    pub meta: Map<String, Value>,
    /// The number of states, or of nodes.
    pub states: usize,
    pub edges: usize,
    pub triggers: usize,
    /// The depths given for states that no edge leads to.
    pub depths: BTreeMap<StateId, usize>,
}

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

/// A graph file that has become a site's newest snapshot.
pub struct Imported {
    pub graph: Graph,
    pub snapshot: String,
    /// The part of the time that went into making the written store a snapshot.
    pub publishing: Duration,
}

impl Import {
    /// Reads pwg's RDF or any JSON object.
    pub(super) fn read(path: &Path) -> Result<Self, StoreError> {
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
        // Turtle and its kin in plain UTF-8 are read as a stream, so that their size has no limit.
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
        match rdf::format_of(path, &String::from_iter(text.chars().take(head.len()))) {
            Some(rdf::JSON_LD) => {
                rdf::check_depth(&text)?;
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

    /// The site that the file says it is of. The original's `host` lacks the port.
    pub fn site(&self) -> Option<SiteKey> {
        let (host, start) = (SiteKey::parse(&self.report.host), SiteKey::parse(&self.report.start));
        let fits = |start: &SiteKey| host.as_ref().is_none_or(|host| host.as_str() == start.host());
        start.filter(fits).or(host)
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
        builder.add_wiring()?;
        builder.seal(&self.report)
    }
}

impl Home {
    /// Stores a graph file as a site's newest snapshot, whole or not at all. An interrupted crawl of
    /// the site can still be resumed afterwards.
    pub fn import(&self, site: &SiteKey, mut import: Import) -> Result<Imported, StoreError> {
        let (dir, keep) = (self.site_dir(site), self.keep()?);
        dir.check_format()?;
        let _lock = self.lock(site)?;
        dir.create()?;
        import.report.host = site.to_string();
        let mut written = Instant::now();
        let snapshot = dir.publish_new(|store| {
            import.write(store.clone()).inspect(|()| written = Instant::now())
        })?;
        let publishing = written.elapsed();
        dir.clean(keep)?;
        let gone = || StoreError::Damaged(format!("snapshot {snapshot} is gone"));
        Ok(Imported { graph: dir.open(&snapshot)?.ok_or_else(gone)?, snapshot, publishing })
    }
}

impl GraphKind {
    /// Refuses the file at `path` if it is no graph.
    pub(super) fn require(self, path: &Path) -> Result<(), StoreError> {
        if self != Self::Unknown {
            return Ok(());
        }
        let cause = "it has neither `states` nor `nodes`".to_owned();
        Err(StoreError::InvalidGraph { path: path.to_owned(), cause })
    }
}
