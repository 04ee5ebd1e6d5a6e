//! One site's graph, open for reading.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use oxigraph::model::NamedOrBlankNode;
use oxigraph::store::Store;
use serde::de::DeserializeOwned;

use super::StoreError;
use super::origin::{GraphKind, Origin};
use super::vectors::LoadedVectors;
use super::vocab::{self as v, Name, Names};
use crate::model::{
    Action, AssetHashes, CrawlReport, Profile, SiteKey, StateId, TaughtPhrase, TrackRecords,
};

/// A snapshot of a site, or a graph file held in memory. It never changes.
#[derive(Clone)]
pub struct Graph {
    pub(super) store: Store,
    pub(super) names: Names,
    root: Option<StateId>,
    report: CrawlReport,
    origin: Option<Origin>,
    pub(super) path: PathBuf,
    model: Option<PathBuf>,
    pub(super) vectors: Arc<LoadedVectors>,
    phrases: Arc<[TaughtPhrase]>,
    profile: Profile,
    /// Whether it has facts in `graph:recorded`.
    pub(super) has_records: bool,
    pub(super) tracks: Arc<TrackRecords>,
    /// The track records as quads, built on first use.
    pub(super) replay: Arc<OnceLock<Store>>,
    /// The actions, read or derived on first use.
    pub(super) actions: Arc<OnceLock<Vec<Action>>>,
    /// Held while they are read, so that two threads do not both derive them.
    pub(super) reading_actions: Arc<Mutex<()>>,
    /// For a graph file, the actions that it lists, whose ids are kept.
    pub(super) listed_actions: Arc<[Action]>,
    /// The actions as quads, built on first use. It holds `None` if they are in `store`.
    pub(super) derived_actions: Arc<OnceLock<Option<Store>>>,
    /// The site, if the graph was made in memory from its log, which is then at `path`.
    pub(super) log_of: Option<SiteKey>,
    pub(super) warnings: Vec<String>,
    /// The shared lock that blocks clean-up. Declared last, so that the store closes first.
    pub(super) lock: Option<Arc<File>>,
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Graph").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Graph {
    pub(super) fn over(store: Store, path: &Path, lock: Option<File>) -> Result<Self, StoreError> {
        let (class, graph) = (Some(v::SITE_CLASS.into()), Some(v::CRAWL.into()));
        let typed =
            store.quads_for_pattern(None, Some(v::TYPE), class, graph).next().transpose()?;
        let Some(NamedOrBlankNode::NamedNode(site)) = typed.map(|quad| quad.subject) else {
            return Err(StoreError::Damaged(format!("{} holds no site", path.display())));
        };
        let mut graph = Self {
            has_records: store.contains_named_graph(v::RECORDED)?,
            tracks: Arc::default(),
            replay: Arc::default(),
            actions: Arc::default(),
            reading_actions: Arc::default(),
            listed_actions: Arc::default(),
            derived_actions: Arc::default(),
            store,
            names: Names { site },
            root: None,
            report: CrawlReport::default(),
            origin: None,
            path: path.to_owned(),
            model: None,
            vectors: Arc::default(),
            phrases: Arc::default(),
            profile: Profile::default(),
            log_of: None,
            warnings: Vec::new(),
            lock: lock.map(Arc::new),
        };
        for &named in graph.fact_graphs() {
            graph.root = graph.root.take().or(graph.site_fact(named, v::ROOT)?.map(StateId));
        }
        graph.report = graph.site_json(v::REPORT)?.unwrap_or_default();
        graph.origin = graph.site_json(v::ORIGIN)?;
        Ok(graph)
    }

    pub(super) fn site_fact(
        &self,
        graph: Name,
        property: Name,
    ) -> Result<Option<String>, StoreError> {
        self.value(graph, &self.names.site, property)
    }

    fn site_json<T: DeserializeOwned>(&self, property: Name) -> Result<Option<T>, StoreError> {
        let json = self.site_fact(v::REPORTS, property)?;
        let value = json.map(|json| serde_json::from_str(&json)).transpose();
        value.map_err(|error| StoreError::Damaged(error.to_string()))
    }

    /// The scripts and style sheets that the crawl loaded, if it recorded them.
    pub fn assets(&self) -> Result<Option<AssetHashes>, StoreError> {
        self.site_json(v::ASSETS)
    }

    /// Refuses JSON that was not a graph.
    pub fn require_graph(&self) -> Result<(), StoreError> {
        self.kind().require(&self.path)
    }

    /// Lets questions to this graph use the sentence encoder in a folder.
    pub fn with_model(self, model: Option<PathBuf>) -> Self {
        Self { model, ..self }
    }

    /// The folder of that encoder.
    pub fn model(&self) -> Option<&Path> {
        self.model.as_deref()
    }

    /// The phrases that were taught for the site. Only a site's current view has them.
    pub fn phrases(&self) -> &[TaughtPhrase] {
        &self.phrases
    }

    /// Lets questions to this graph be answered by these phrases.
    pub fn with_phrases(self, phrases: Vec<TaughtPhrase>) -> Self {
        Self { phrases: phrases.into(), ..self }
    }

    /// Notes the profile that the graph was opened in, for the commands that its answers suggest.
    pub fn in_profile(self, profile: &Profile) -> Self {
        Self { profile: profile.clone(), ..self }
    }

    /// The profile that the graph was opened in.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The snapshot's folder, or the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Warnings about stored data that is missing from this graph. Every answer repeats them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(super) fn with_tracks(self, tracks: Arc<TrackRecords>) -> Self {
        Self { tracks, replay: Arc::default(), ..self }
    }

    /// How the crawl went.
    pub fn report(&self) -> &CrawlReport {
        &self.report
    }

    /// The snapshot's name, or the file's.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The state where routes begin.
    pub fn root(&self) -> Option<&StateId> {
        self.root.as_ref()
    }

    /// The file's metadata, for a graph that came from a pinchtab-webgraph file.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Which kind of graph this is. A crawl of pwg's makes an interaction graph.
    pub fn kind(&self) -> GraphKind {
        self.origin.as_ref().map_or(GraphKind::Interaction, |origin| origin.kind)
    }
}
