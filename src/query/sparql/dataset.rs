//! Several sites' stores as one dataset, with nothing copied.
//!
//! The default graph has the facts of all. Each site is also a named graph, under its own IRI.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use oxigraph::model::{GraphName, NamedNode, NamedOrBlankNodeRef, Quad, Term};
use spareval::{InternalQuad, QueryableDataset};

use crate::store::vocab::{self, Names};
use crate::store::{Graph, StoreError};

pub struct Dataset {
    sites: Vec<(NamedNode, Graph)>,
    /// Terms of the query that are in one of the graph's vocabularies, and that it does not use.
    unknown: RefCell<BTreeSet<String>>,
}

impl Dataset {
    pub fn new(graphs: Vec<Graph>) -> Self {
        let named = |graph: Graph| (Names::of(&graph.site_key()).site, graph);
        Self { sites: graphs.into_iter().map(named).collect(), unknown: RefCell::default() }
    }

    /// A warning for each mistyped term, which would otherwise just give an empty result.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |iri: &String| {
            let local =
                |iri: &str| iri.rsplit([':', '/', '#']).next().unwrap_or_default().to_owned();
            let distance = |name: &&str| strsim::levenshtein(&local(iri), &local(name));
            let known = vocab::ALL.iter().map(|name| name.as_str());
            let advice = match known.min_by_key(distance).filter(|name| distance(name) <= 2) {
                Some(name) => format!("did you mean {}?", vocab::short(name)),
                None => "`pwg query schema` lists the terms".to_owned(),
            };
            format!("{} is in no fact of the graph; {advice}", vocab::short(iri))
        };
        self.unknown.borrow().iter().map(warning).collect()
    }
}

/// Whether a site can have facts that name a term. A site's nodes are named after it.
fn can_know(site: &NamedNode, term: Option<&Rc<Term>>) -> bool {
    match term.map(Rc::as_ref) {
        Some(Term::NamedNode(node)) if node.as_str().starts_with(vocab::SITE_PREFIX) => {
            node.as_str().starts_with(site.as_str())
        }
        _ => true,
    }
}

type Quads = Box<dyn Iterator<Item = Result<InternalQuad<Rc<Term>>, StoreError>>>;

impl<'a> QueryableDataset<'a> for &'a Dataset {
    type InternalTerm = Rc<Term>;
    type Error = StoreError;

    fn internal_quads_for_pattern(
        &self,
        subject: Option<&Rc<Term>>,
        predicate: Option<&Rc<Term>>,
        object: Option<&Rc<Term>>,
        graph_name: Option<Option<&Rc<Term>>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Rc<Term>>, StoreError>> + use<'a> {
        let iri = |term: Option<&Rc<Term>>| match term.map(Rc::as_ref) {
            Some(Term::NamedNode(node)) => Ok(Some(node.clone())),
            Some(_) => Err(()),
            None => Ok(None),
        };
        let mut found = Vec::<Quads>::new();
        if let (Ok(node), Ok(property), Ok(asked)) =
            (iri(subject), iri(predicate), iri(graph_name.flatten()))
        {
            for (site, graph) in &self.sites {
                if !(can_know(site, subject) && can_know(site, object)) {
                    continue;
                }
                // The names that the graphs have in the store and in exports work too.
                let stored = asked.clone().filter(|name| name != site).map(GraphName::from);
                let name = graph_name
                    .map_or_else(|| Some(Rc::new(site.clone().into())), |name| name.cloned());
                let node = node.as_ref().map(NamedOrBlankNodeRef::from);
                let property = property.as_ref().map(NamedNode::as_ref);
                let value = object.map(|term| Term::as_ref(term));
                let facts = graph
                    .facts(node, property, value)
                    .chain(graph.replay_facts(node, property, value))
                    .chain(graph.action_facts(node, property, value));
                let in_graph = move |fact: &Result<Quad, _>| match (fact, &stored) {
                    (Ok(fact), Some(stored)) => fact.graph_name == *stored,
                    _ => true,
                };
                found.push(Box::new(facts.filter(in_graph).map(move |fact| {
                    fact.map(|fact| InternalQuad {
                        subject: Rc::new(fact.subject.into()),
                        predicate: Rc::new(fact.predicate.into()),
                        object: Rc::new(fact.object),
                        graph_name: name.clone(),
                    })
                })));
            }
        }
        found.into_iter().flatten()
    }

    fn internal_named_graphs(
        &self,
    ) -> impl Iterator<Item = Result<Rc<Term>, StoreError>> + use<'a> {
        self.sites.iter().map(|(site, _)| Ok(Rc::new(site.clone().into())))
    }

    fn internalize_term(&self, term: Term) -> Result<Rc<Term>, StoreError> {
        if let Term::NamedNode(node) = &term {
            let namespaces = [
                "urn:pwg:vocab:",
                "urn:pwg:derived:",
                "https://schema.org/",
                "http://schema.org/",
                "http://purl.org/dc/",
            ];
            if namespaces.iter().any(|namespace| node.as_str().starts_with(namespace))
                && !vocab::ALL.contains(&node.as_ref())
            {
                self.unknown.borrow_mut().insert(node.as_str().to_owned());
            }
        }
        Ok(Rc::new(term))
    }

    fn externalize_term(&self, term: Rc<Term>) -> Result<Term, StoreError> {
        Ok(Rc::unwrap_or_clone(term))
    }
}
