//! Turning changes into transactions on a store, on disk or in memory.

use std::collections::HashSet;
use std::path::PathBuf;

use oxigraph::model::{Literal, Quad};
use oxigraph::store::Store;
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::encode::{Members, quad};
use super::postings::Postings;
use super::sparql::term_text;
use super::topology::Topology;
use super::vocab::{self as v, Name, Names};
use super::{Graph, Origin, Parts, StoreError, batch};
use crate::model::{AssetHashes, Change, Counts, CrawlReport, State, StateId, TemplateId};

/// RocksDB would keep a gigabyte of writes in memory, so it is made to flush after this many bytes.
const FLUSH_BYTES: usize = 48 << 20;

/// The bytes of RocksDB memory per quad, in six indexes and the string table, excluding its text.
const QUAD_BYTES: usize = 1000;

/// The most quads in one transaction, for writes that need not be atomic.
const CHUNK: usize = 10_000;

/// How many quads are gathered for one bulk load.
pub const BULK: usize = 200_000;

/// In a crawl, a change with more quads than this waits to be written with those that follow it.
const LARGE_CHANGE: usize = 500;

/// Fewer quads than this are written more quickly by a transaction than by a bulk load.
const LEAST_BATCH: usize = 2000;

/// Writes one site's graph. After an error it no longer agrees with its store, and must be dropped.
pub struct Builder {
    pub store: Store,
    pub names: Names,
    topology: Topology,
    postings: Postings,
    forms: HashSet<String>,
    collections: HashSet<String>,
    templates: HashSet<TemplateId>,
    languages: HashSet<String>,
    /// The writes of the next transaction.
    pub edit: Edit,
    unflushed: usize,
    bulk: bool,
    /// With this file for [`batch`], large changes are gathered until the builder is sealed.
    pub removals_file: Option<PathBuf>,
    /// How many quads it has added or removed.
    pub written: usize,
    /// While records are written, the snapshot that they are laid over. A quad that it lacks goes
    /// to `graph:recorded`.
    crawled: Option<Store>,
}

/// What a builder of a view knows that is slow to read from its store.
#[derive(Serialize, Deserialize)]
pub struct BuilderState {
    topology: Topology,
    forms: HashSet<String>,
    templates: HashSet<TemplateId>,
}

impl Builder {
    pub fn new(store: Store, site: &str) -> Self {
        let names = Names::of(site);
        let mut edit = Edit::default();
        edit.insert([
            quad(v::CRAWL, &names.site, v::TYPE, v::SITE_CLASS),
            quad(v::CRAWL, &names.site, v::IDENTIFIER, Literal::from(site)),
        ]);
        Self {
            store,
            topology: Topology::new(names.clone()),
            names,
            postings: Postings::default(),
            forms: HashSet::new(),
            collections: HashSet::new(),
            templates: HashSet::new(),
            languages: HashSet::new(),
            edit,
            unflushed: 0,
            bulk: false,
            removals_file: None,
            written: 0,
            crawled: None,
        }
    }

    /// A builder for an empty store that nobody needs until it is sealed. It gathers many changes
    /// and writes them straight to sorted files, which is several times as fast as transactions.
    pub fn in_bulk(store: Store, site: &str) -> Self {
        Self { bulk: true, ..Self::new(store, site) }
    }

    /// A builder that continues a store of crawled facts. It rebuilds the derived graph from them.
    pub fn rebuild(graph: &Graph, site: &str) -> Result<Self, StoreError> {
        let mut builder = Self::new(graph.store.clone(), site);
        for quad in graph.store.quads_for_pattern(None, None, None, Some(v::DERIVED.into())) {
            let quad = quad?;
            if quad.predicate != v::JOURNAL_LENGTH {
                builder.edit.remove([quad]);
            }
            if builder.edit.0.len() >= CHUNK {
                builder.write()?;
            }
        }
        builder.write()?;
        builder.reindex(&graph.root_and_addresses()?)?;
        for state in graph.each_state(&graph.state_ids()?, Parts::ALL) {
            builder.reindex(&Change { states: vec![state?], ..Change::default() })?;
        }
        Ok(builder)
    }

    /// A builder for the copy of a snapshot, which writes to `graph:recorded`.
    pub fn recording(copy: Store, snapshot: &Graph) -> Result<Self, StoreError> {
        let mut builder = Self {
            topology: Topology::load(snapshot)?,
            postings: Postings::after(snapshot)?,
            crawled: Some(snapshot.store.clone()),
            ..Self::new(copy, &snapshot.site_key())
        };
        snapshot.scan(v::TYPE, Some(v::FORM_CLASS.into()), |form, _| {
            builder.forms.insert(v::id_of(form));
        })?;
        snapshot.scan(v::TEMPLATE, None, |_, template| {
            builder.templates.insert(TemplateId(term_text(template)));
        })?;
        Ok(builder)
    }

    /// Like [`Self::recording`], for the copy of a `view` of that snapshot whose builder left `state`.
    pub fn continuing(
        copy: Store,
        snapshot: &Graph,
        view: &Graph,
        state: BuilderState,
    ) -> Result<Self, StoreError> {
        let BuilderState { mut topology, forms, templates } = state;
        let new = Self::new(copy, &snapshot.site_key());
        topology.names = new.names.clone();
        let (postings, crawled) = (Postings::after(view)?, Some(snapshot.store.clone()));
        Ok(Self { topology, forms, templates, postings, crawled, ..new })
    }

    /// Closes the store, and gives what [`Self::continuing`] needs.
    pub fn into_state(self) -> BuilderState {
        BuilderState { topology: self.topology, forms: self.forms, templates: self.templates }
    }

    /// Allows a state to be committed again. The caller must remove its quads.
    pub fn forget_state(&mut self, id: &StateId) {
        self.topology.forget_state(id);
    }

    /// Stops counting a form. The caller must remove its quads.
    pub fn forget_form(&mut self, id: &str) {
        self.forms.remove(id);
    }

    /// Indexes a change whose crawled facts are in the store already, and writes only derived ones.
    fn reindex(&mut self, change: &Change) -> Result<(), StoreError> {
        self.stage(change);
        self.edit.0.retain(|(_, quad)| quad.graph_name == v::DERIVED.into());
        self.commit(&Change::default())
    }

    pub fn counts(&self) -> Counts {
        Counts {
            templates: self.templates.len(),
            forms: self.forms.len(),
            ..self.topology.counts()
        }
    }

    /// Stores a change in one transaction. Nothing is merged: a state that is stored already is
    /// left as it is, and a probed control must be given exactly as stored. Other changes go
    /// through [`Subgraph`](crate::model::Subgraph) first.
    pub fn commit(&mut self, change: &Change) -> Result<(), StoreError> {
        self.stage(change);
        self.write()?;
        if self.postings.is_full() {
            self.write_words()?;
        }
        Ok(())
    }

    fn stage(&mut self, change: &Change) {
        if let Some(root) = &change.root {
            self.topology.set_root(root, &mut self.edit);
        }
        for (address, reason) in &change.unvisited {
            self.topology.mark_unvisited(address, *reason, &mut self.edit);
        }
        for (address, state) in &change.addresses {
            self.topology.resolve(address, state, &mut self.edit);
        }
        for state in &change.states {
            self.stage_state(state);
        }
        for probed in &change.probed {
            if self.topology.replace(&probed.state, &probed.before, &probed.after, &mut self.edit) {
                self.postings.add_control(&probed.after.id().0, &probed.after);
            }
        }
    }

    fn stage_state(&mut self, state: &State) {
        if !self.topology.add_state(&state.id, state.main_form().is_some()) {
            return;
        }
        self.topology.mark_unsteady(state, &mut self.edit);
        let (names, edit, members) = (&self.names, &mut self.edit, Members::of(state));
        edit.insert_with(|out| names.put_state(state, &members, out));
        for (id, control) in members.controls.iter().zip(&state.controls) {
            if self.topology.add_control(&state.id, id, control, edit) {
                self.postings.add_control(id, control);
            }
        }
        for (id, form) in members.forms.iter().zip(&state.forms) {
            if self.forms.insert(id.clone()) {
                edit.insert_with(|out| names.put_form(id, form, out));
            }
        }
        for (id, collection) in members.collections.iter().zip(&state.collections) {
            if self.collections.insert(id.clone()) {
                edit.insert_with(|out| names.put_collection(id, collection, out));
            }
        }
        if let Some(language) =
            state.language.clone().filter(|tag| self.languages.insert(tag.clone()))
        {
            edit.insert([quad(v::DERIVED, &names.site, v::SPEAKS, Literal::from(language))]);
        }
        self.templates.extend(state.template.clone());
        self.postings.add_state(state);
    }

    /// Brings the derived graph and the report up to date, so that the store can be read.
    pub fn seal(&mut self, report: &CrawlReport) -> Result<(), StoreError> {
        self.write_words()?;
        self.topology.write_routes(&mut self.edit);
        let report = CrawlReport { counts: self.counts(), ..report.clone() };
        self.set(v::REPORTS, v::REPORT, Some(json(&report)))?;
        self.set(v::REPORTS, v::COMPLETE, Some(report.complete.into()))?;
        self.set(v::REPORTS, v::STOPPED, Some(report.stopped.into()))?;
        self.write_now()
    }

    /// Stores all edges as one literal. oxigraph never frees a literal, so call this only for a
    /// finished graph.
    pub fn add_adjacency(&mut self) -> Result<(), StoreError> {
        self.set(v::DERIVED, v::WIRING, Some(self.topology.adjacency().to_text().into()))
    }

    /// Notes, with the next transaction, which file the graph came from.
    pub fn set_origin(&mut self, origin: &Origin) -> Result<(), StoreError> {
        self.set(v::REPORTS, v::ORIGIN, Some(json(origin)))
    }

    /// Notes, with the next transaction, which scripts and style sheets the crawl has loaded.
    pub fn set_assets(&mut self, assets: &AssetHashes) -> Result<(), StoreError> {
        self.set(v::REPORTS, v::ASSETS, Some(json(assets)))
    }

    /// Replaces a fact about the site with the next transaction.
    pub fn set(
        &mut self,
        graph: Name,
        property: Name,
        value: Option<Literal>,
    ) -> Result<(), StoreError> {
        let site = Some(self.names.site.as_ref().into());
        for old in self.store.quads_for_pattern(site, Some(property), None, Some(graph.into())) {
            self.edit.remove([old?]);
        }
        self.edit.insert(value.map(|value| quad(graph, &self.names.site, property, value)));
        Ok(())
    }

    fn write_words(&mut self) -> Result<(), StoreError> {
        for quad in self.postings.segment(&self.names) {
            self.edit.insert([quad]);
            if self.edit.0.len() >= CHUNK {
                self.write()?;
            }
        }
        self.write()
    }

    fn write(&mut self) -> Result<(), StoreError> {
        let size = self.edit.0.len();
        let waits = self.bulk || (self.removals_file.is_some() && size > LARGE_CHANGE);
        if waits && size < BULK { Ok(()) } else { self.write_now() }
    }

    fn write_now(&mut self) -> Result<(), StoreError> {
        let Edit(mut edits) = std::mem::take(&mut self.edit);
        self.written += edits.len();
        if let Some(file) = self.removals_file.as_ref().filter(|_| edits.len() >= LEAST_BATCH) {
            return batch::write(&self.store, &self.names, Edit(edits), file);
        }
        if let Some(crawled) = &self.crawled {
            for (_, quad) in &mut edits {
                if quad.graph_name == v::CRAWL.into() && !crawled.contains(&*quad)? {
                    quad.graph_name = v::RECORDED.into();
                }
            }
        }
        if self.bulk && edits.iter().all(|(insert, _)| *insert) {
            return bulk_load(&self.store, edits.into_iter().map(|(_, quad)| quad));
        }
        for (_, quad) in &edits {
            self.unflushed += QUAD_BYTES;
            if let oxigraph::model::Term::Literal(literal) = &quad.object {
                self.unflushed += literal.value().len();
            }
        }
        let mut transaction = self.store.start_transaction()?;
        for (insert, quad) in &edits {
            if *insert { transaction.insert(quad) } else { transaction.remove(quad) }
        }
        transaction.commit()?;
        if self.unflushed > FLUSH_BYTES {
            self.store.flush()?;
            self.unflushed = 0;
        }
        Ok(())
    }
}

/// Adds quads as sorted files, with no transaction.
pub fn bulk_load(store: &Store, quads: impl IntoIterator<Item = Quad>) -> Result<(), StoreError> {
    let mut loader = store.bulk_loader();
    loader.load_quads(quads)?;
    Ok(loader.commit()?)
}

fn json(value: &impl Serialize) -> Literal {
    let datatype = Name::new_unchecked("http://www.w3.org/1999/02/22-rdf-syntax-ns#JSON");
    Literal::new_typed_literal(serde_json::to_string(value).unwrap_or_default(), datatype)
}
