//! The command line. Each command has a file with its `Args` and its `run`.
//!
//! A command that has a `--json` or `--quiet` flag gets a [`Ui`] that is set accordingly.

mod ask;
mod audit;
mod cache;
mod call;
mod crawl;
mod crawling;
mod cypher;
mod diff;
mod doctor;
mod explore;
mod export;
mod find;
mod flow;
mod goal;
mod howto;
mod import;
mod linkcrawl;
mod live;
mod login;
mod manual;
mod mcp;
mod model;
mod neo4j;
mod output;
mod paths;
mod perform;
mod pictures;
mod query;
mod recipe;
mod runner;
mod self_test;
mod serve;
mod shell_help;
mod show;
mod signals;
mod source;
mod sparql;
mod text;
mod tool_command;
mod ui;

use clap::{Parser, Subcommand};

pub use self::runner::run_cli;
use self::ui::Ui;
use crate::tools::{Exit, Failure, block_on};

/// Crawl a web app once into a graph, then ask how to do things in it and where its data is
#[derive(Parser)]
#[command(name = "pwg", bin_name = "pwg", version, max_term_width = 100)]
#[command(infer_long_args = true, args_override_self = true)]
struct Cli {
    /// Log what pwg does on standard error; twice for every page. PWG_LOG takes a level instead
    #[arg(short = 'v', global = true, action = clap::ArgAction::Count)]
    log_level: u8,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Map a web app in a real browser, without changing it
    Crawl(Box<crawl::Args>),
    /// Crawl, and write a graph of pages and links to a file
    Linkcrawl(Box<linkcrawl::Args>),
    /// Sign in to a site and save the session for later crawls
    Login(Box<login::Args>),
    /// Show the clicks that do something, and the form that they open
    Howto(howto::Args),
    /// Show which views hold some text, and the route to each
    Find(find::Args),
    /// Show the ways from one page to another
    Paths(paths::Args),
    /// Do a goal in a browser: walk its route, then fill, upload, download or submit
    Perform(Box<perform::Args>),
    /// Answer from the stored graph, and on a miss from the live site
    Ask(Box<ask::Args>),
    /// Look for a goal on the live site, and write the route to a file
    Recipe(Box<recipe::Args>),
    /// Check and run flows: documents of browser steps, with inputs, loops and downloads
    Flow(flow::Args),
    /// Start, list or stop a browser that stays open between commands
    Session(live::session::Args),
    /// Look at and use the page that a session shows
    Page(live::page::Args),
    /// Browse a site yourself, and add where you go to its graph
    Record(live::record::Args),
    /// List, search, show, pin and map a site's states
    States(live::states::Args),
    /// Walk a session to a state
    Goto(live::goto::Args),
    /// Register secrets that are typed by name and masked everywhere
    Secret(live::secret::Args),
    #[command(name = crate::live::SERVER_COMMAND, hide = true)]
    SessionServer,
    /// Ask a graph and get JSON
    Query(query::Args),
    /// Show how a site has changed between two crawls, or since its golden snapshot
    Diff(diff::Args),
    /// Try goals on a site, judge the answers, and get a report
    Test(self_test::Args),
    /// Ask the graph in SPARQL, or run a named query
    Sparql(sparql::Args),
    /// Ask the sites exported to Neo4j in Cypher, or run a named query
    Cypher(cypher::Args),
    #[command(name = crate::query::WORKER_COMMAND, hide = true)]
    SparqlWorker,
    /// Crawl apps, score their goals and compare them with golden snapshots
    Audit(audit::Args),
    /// Write a graph in another format, or as a page to explore
    Export(export::Args),
    /// Store a graph file as a site's newest snapshot
    Import(import::Args),
    /// List, inspect and remove the crawled sites
    Cache(cache::Args),
    /// Install the sentence encoder that understands paraphrases, or see which is in use
    Model(model::Args),
    /// Serve the web app, with the tools and SPARQL over HTTP
    Serve(serve::Args),
    /// Offer the tools to an assistant over MCP, on stdin and stdout
    Mcp(mcp::Args),
    /// Print or serve the UTCP manual, which describes pwg's tools to an agent
    Manual(manual::Args),
    /// Run a tool for a UTCP client, as the manual's commands do
    Call(call::Args),
    /// Check that the browser starts and the stored sites are undamaged
    Doctor(doctor::Args),
    /// Print a script that completes pwg's commands and flags in a shell
    Completions(shell_help::CompletionArgs),
    /// Write the man pages
    Man(shell_help::ManArgs),
    /// Print the version
    Version,
}

impl Command {
    fn run(self, ui: &Ui) -> Result<Exit, Failure> {
        match self {
            Self::Crawl(args) => crawl::run(*args, ui),
            Self::Linkcrawl(args) => linkcrawl::run(*args, ui),
            Self::Login(args) => login::run(*args, ui),
            Self::Howto(args) => howto::run(args, ui),
            Self::Find(args) => find::run(args, ui),
            Self::Paths(args) => paths::run(args, ui),
            Self::Perform(args) => perform::run(*args, ui),
            Self::Ask(args) => ask::run(*args, ui),
            Self::Recipe(args) => recipe::run(*args, ui),
            Self::Flow(args) => flow::run(args, ui),
            Self::Session(args) => live::session::run(args, ui),
            Self::Page(args) => live::page::run(args, ui),
            Self::Record(args) => live::record::run(args, ui),
            Self::States(args) => live::states::run(args, ui),
            Self::Goto(args) => live::goto::run(args, ui),
            Self::Secret(args) => live::secret::run(args, ui),
            Self::SessionServer => live::session::run_server(ui),
            Self::Query(args) => query::run(args, ui),
            Self::Diff(args) => diff::run(args, ui),
            Self::Test(args) => self_test::run(args, ui),
            Self::Audit(args) => audit::run(args, ui),
            Self::Export(args) => export::run(args, ui),
            Self::Import(args) => import::run(args, ui),
            Self::Sparql(args) => sparql::run(args, ui),
            Self::Cypher(args) => cypher::run(args, ui),
            Self::SparqlWorker => sparql::serve(ui),
            Self::Cache(args) => cache::run(args, ui),
            Self::Model(args) => model::run(args, ui),
            Self::Serve(args) => serve::run(args, ui),
            Self::Mcp(args) => mcp::run(args, ui),
            Self::Manual(args) => manual::run(args, ui),
            Self::Call(args) => call::run(args, ui),
            Self::Doctor(args) => doctor::run(args, ui),
            Self::Completions(args) => shell_help::completions(args, ui),
            Self::Man(args) => shell_help::man(args, ui),
            Self::Version => {
                ui.line(concat!("pwg ", env!("CARGO_PKG_VERSION"))).map(|()| Exit::Success)
            }
        }
    }
}
