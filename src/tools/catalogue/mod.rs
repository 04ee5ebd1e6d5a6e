//! The tools, by group.

pub mod ask;
pub mod crawl;
pub mod cypher;
pub mod diff;
pub mod emit;
pub mod find_content;
pub mod find_content_hosts;
pub mod flow_run;
pub mod flow_schema;
pub mod goto;
pub mod graph_summary;
pub mod howto;
pub mod job_status;
pub mod job_stop;
pub mod link_paths;
pub mod list_content;
pub mod list_content_hosts;
pub mod list_forms;
pub mod page_act;
pub mod page_inspect;
pub mod page_look;
pub mod page_screenshot;
pub mod perform;
pub mod propose_flow;
pub mod schema;
pub mod session;
pub mod sparql;
pub mod states;

use std::sync::LazyLock;

use super::Effect::{Looks, Reads, Stores};
use super::{Group, Tool};

/// Joins each module to its name and its page in `manual/`. A name may be followed by calls
/// that declare more of the tool, as in `job_status.effect(Reads)`.
macro_rules! tools {
    ($($group:ident: [$($name:ident $(.$declare:ident($value:expr))*),+ $(,)?]),+ $(,)?) => {
        vec![$($(Tool::new(
            stringify!($name),
            Group::$group,
            include_str!(concat!("../../../manual/", stringify!($name), ".md")),
            $name::run,
        )$(.$declare($value))*),+),+]
    };
}

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    tools! {
        Query: [
            howto, find_content, link_paths, list_forms, list_content, graph_summary,
            find_content_hosts, list_content_hosts, diff, sparql, cypher.rare(true), schema,
            emit.rare(true),
            propose_flow, flow_schema,
        ],
        Crawl: [
            crawl, ask.mcp_name("ask_howto"),
            job_status.effect(Reads).also_in(Group::Act), job_stop.also_in(Group::Act),
        ],
        Act: [perform, flow_run],
        Live: [
            session.effect(Looks), page_look.effect(Looks), page_act, page_inspect.effect(Looks),
            page_screenshot.effect(Looks), states.effect(Stores), goto,
        ],
    }
});

/// Every tool, in the order in which surfaces list them.
pub fn all_tools() -> &'static [Tool] {
    &TOOLS
}

/// The tool of this name.
pub fn find_tool(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}
