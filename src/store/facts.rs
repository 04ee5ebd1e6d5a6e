//! A graph as people explore it: what the crawl found, how it went and its routes, less the indexes.

use oxigraph::model::{NamedNodeRef, NamedOrBlankNodeRef, Quad, TermRef};

use super::vocab::{self as v, Name};
use super::{Graph, StoreError};

/// What is worth showing of the derived graph.
pub const ROUTES: [Name; 3] = [v::DEPTH, v::PARENT, v::VIA];

impl Graph {
    /// The key that the site's nodes are named after.
    pub fn site_key(&self) -> String {
        v::id_of(&self.names.site)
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
        let report = [v::COMPLETE, v::STOPPED, v::REPORT, v::ORIGIN].iter().any(wanted);
        let others = [(v::CRAWL, !derived), (v::REPORTS, report)];
        let others = others.into_iter().filter(|(_, asked)| *asked);
        let sources = others.map(|(graph, _)| (graph, property)).chain(routes);
        let found = sources.map(|(graph, property)| {
            self.store.quads_for_pattern(subject, property, value, Some(graph.into()))
        });
        Vec::from_iter(found).into_iter().flatten().map(|quad| Ok(quad?))
    }
}
