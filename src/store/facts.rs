//! The quads that users' queries see: the site's facts, the crawl's report and the routes, without
//! the indexes.

use oxigraph::model::{NamedNode, NamedNodeRef, NamedOrBlankNode, NamedOrBlankNodeRef};
use oxigraph::model::{Quad, Term, TermRef};

use super::sparql::term_text;
use super::vocab::{self as v, Name, Node};
use super::{Graph, StoreError};

/// The properties of the derived graph that users' queries see.
pub const ROUTES: [Name; 3] = [v::DEPTH, v::PARENT, v::VIA];

/// The properties of a track record.
const TRACKED: [Name; 6] =
    [v::ON_STATE, v::OF_CONTROL, v::SUCCESSES, v::FAILURES, v::LAST_SUCCESS, v::LAST_FAILURE];

impl Graph {
    /// The key that the site's nodes are named after.
    pub fn site_key(&self) -> String {
        v::id_of(&self.names.site)
    }

    /// The named graphs that hold the site's crawled and recorded facts.
    pub(super) fn fact_graphs(&self) -> &'static [Name] {
        if self.has_records { &[v::CRAWL, v::RECORDED] } else { &[v::CRAWL] }
    }

    /// The facts that fit a pattern, in which `None` fits anything.
    pub fn facts(
        &self,
        subject: Option<NamedOrBlankNodeRef>,
        property: Option<NamedNodeRef>,
        value: Option<TermRef>,
    ) -> impl Iterator<Item = Result<Quad, StoreError>> + use<> {
        let wanted = |name: &Name| property.is_none_or(|property| property == *name);
        let routes = ROUTES.into_iter().filter(wanted).map(|name| (v::DERIVED, Some(name)));
        // Each look-up is a seek, so a graph that cannot have the property is not asked.
        let derived = property.is_some_and(|property| ROUTES.contains(&property));
        let report = [v::COMPLETE, v::STOPPED, v::REPORT, v::ORIGIN, v::ASSETS].iter().any(wanted);
        let others = self.fact_graphs().iter().map(|&graph| (graph, !derived));
        let others = others.chain([(v::REPORTS, report)]).filter(|(_, asked)| *asked);
        let sources = others.map(|(graph, _)| (graph, property)).chain(routes);
        let found = sources.map(|(graph, property)| {
            self.store.quads_for_pattern(subject, property, value, Some(graph.into()))
        });
        Vec::from_iter(found).into_iter().flatten().map(|quad| Ok(quad?))
    }

    /// Like `facts`, for `graph:replay`, which is built only when the pattern could match it.
    pub fn replay_facts(
        &self,
        subject: Option<NamedOrBlankNodeRef>,
        property: Option<NamedNodeRef>,
        value: Option<TermRef>,
    ) -> Vec<Result<Quad, StoreError>> {
        let is_track = |node: NamedOrBlankNodeRef| match node.into_owned() {
            NamedOrBlankNode::NamedNode(node) => self.names.id_if(Node::Track, &node).is_some(),
            NamedOrBlankNode::BlankNode(_) => false,
        };
        let is_class = value.is_none_or(|value| value == v::TRACK_RECORD_CLASS.into());
        let fits = |property| TRACKED.contains(&property) || (property == v::TYPE && is_class);
        if !(property.is_none_or(fits) && subject.is_none_or(is_track)) {
            return Vec::new();
        }
        let store = match self.replay.get() {
            Some(store) => store,
            None => match self.replay_store() {
                Ok(store) => self.replay.get_or_init(|| store),
                Err(error) => return vec![Err(error)],
            },
        };
        store.quads_for_pattern(subject, property, value, None).map(|quad| Ok(quad?)).collect()
    }

    /// Calls `each` with the subject and object of every quad that has this property, and this
    /// value if one is given.
    pub(super) fn scan(
        &self,
        property: Name,
        value: Option<TermRef>,
        mut each: impl FnMut(&NamedNode, &Term),
    ) -> Result<(), StoreError> {
        for fact in self.store.quads_for_pattern(None, Some(property), value, None) {
            let fact = fact?;
            if let NamedOrBlankNode::NamedNode(node) = &fact.subject {
                each(node, &fact.object);
            }
        }
        Ok(())
    }

    /// A node's value for a property: a literal's text, or the id of another node.
    pub(super) fn value(
        &self,
        graph: Name,
        node: &NamedNode,
        property: Name,
    ) -> Result<Option<String>, StoreError> {
        let (node, graph) = (Some(node.into()), Some(graph.into()));
        let mut quads = self.store.quads_for_pattern(node, Some(property), None, graph);
        Ok(quads.next().transpose()?.map(|quad| term_text(&quad.object)))
    }

    /// Whether a node is the object of any quad with this property.
    pub(super) fn is_object_of(
        &self,
        property: Name,
        node: &NamedNode,
    ) -> Result<bool, StoreError> {
        Ok(self.facts(None, Some(property), Some(node.into())).next().transpose()?.is_some())
    }
}
