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
pub mod list_actions;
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
pub mod teach;

use std::sync::LazyLock;

use serde_json::Value;

use super::Effect::{Looks, Reads, Stores};
use super::jobs::JobInput;
use super::{Failure, Group, Tool, operator};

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
            list_actions.one_line(true), howto.takes_brief(true),
            find_content, link_paths, list_forms, list_content, graph_summary,
            find_content_hosts, list_content_hosts, diff, sparql,
            cypher.rare(true).takes_profile(false), schema.takes_profile(false),
            emit.rare(true), propose_flow, flow_schema.takes_profile(false),
        ],
        Crawl: [
            crawl.job(crawl::work), ask.takes_brief(true), teach.also_in(Group::Act),
            job_status.effect(Reads).also_in(Group::Act).takes_profile(false),
            job_stop.also_in(Group::Act).takes_profile(false),
        ],
        Act: [perform.takes_brief(true), flow_run.job(flow_run::work)],
        Live: [
            // A running session keeps the profile that it was started with.
            session, page_look.effect(Looks).takes_profile(false),
            page_act.takes_profile(false), page_inspect.effect(Looks).takes_profile(false),
            page_screenshot.effect(Looks).takes_profile(false), states.effect(Stores),
            goto.takes_profile(false),
        ],
    }
});

/// Every tool that can be offered, in the order in which surfaces list them.
pub fn all_tools() -> &'static [Tool] {
    &TOOLS
}

/// The tool of this name, among those that can be offered.
pub fn find_tool(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

/// Does the job that `input` describes, as `{tool, args}` with its caller's permissions.
pub fn run_job(input: impl std::io::Read) -> Result<Value, Failure> {
    let job: JobInput = serde_json::from_reader(input).map_err(Failure::usage)?;
    let context = job.context()?;
    let operations = operator::operations();
    let tool = TOOLS.iter().chain(&operations).find(|tool| tool.name == job.tool);
    let tool = tool.ok_or_else(|| Failure::usage(format!("no tool is called {}", job.tool)))?;
    tool.call_as_job(job.args, &context)
}
