//! Questions to a stored graph, answered offline. `docs/queries.md` describes them.
//!
//! Each query runs the files in `queries/verbs/`. The routes and word indexes that a crawl stores
//! keep the cost of common queries from growing with the graph.

mod actions;
mod addresses;
mod constrained;
mod content;
mod cypher;
mod diff;
mod embeddings;
mod explore;
mod forms;
mod howto;
mod network;
mod paths;
mod penalties;
mod posting_masks;
mod rank;
pub mod records;
mod routes;
mod sparql;
mod states;
mod summary;
mod terms;
mod waypoints;

#[cfg(test)]
mod tests;

pub use actions::{ActionFilter, ActionList, DEFAULT_LIST_BYTES, ListedAction, list_actions};
pub use addresses::state_at_url;
pub use content::{
    ContentList, ContentListAcrossHosts, FindParams, FindStatus, Found, FoundAcrossHosts,
    FoundItem, ListedView, View, find_content, find_content_hosts, list_content,
    list_content_hosts,
};
pub use cypher::{CypherParams, NEO4J_VARIABLES, Neo4j, Session, cypher, to_bolt, to_json};
pub use diff::{
    Comparison, Diff, DiffStatus, Difference, GoalRoute, GoldenError, Granularity, LoadedGraph,
    Outline, RouteEnd, Thing, compare_with_golden, diff_golden, diff_sites, diff_snapshots,
    is_refusal, report as diff_report,
};
pub use embeddings::encode_site;
pub use explore::{
    Definition, ExploreError, Language, Limits, NAMED_QUERIES, NamedQuery, Rows, definitions,
};
pub use forms::{FieldView, FormList, FormView, list_forms};
pub use howto::{
    ActionKind, Answer, Examples, HowTo, HowToParams, HowToStatus, add_commands, examples, howto,
};
pub use paths::{PathParams, PathStatus, Paths, link_paths};
pub use rank::{Description, Relevance};
pub(crate) use routes::with_row;
pub use routes::{Routes, sentence};
pub use sparql::{
    DEFAULT_MEGABYTES, SparqlAnswer, SparqlForm, WORKER_COMMAND, allow_more_open_files,
    serve_sparql, sparql,
};
pub use states::{
    ListedState, StateError, StateIndex, StateQuery, States, label_of, read_pins, states,
};
pub use summary::{Summary, graph_summary};
pub use terms::is_english;

/// A score as it is shown and compared, so that noise in the last digits breaks no tie.
fn rounded(score: f64) -> f64 {
    (score * 1000.0).round() / 1000.0
}
