//! The command line. A command parses an operation's arguments, runs it, and prints its result.
//!
//! A command has a file here only if it adds flags or shortcuts of its own. `runner` reads `--json`,
//! `--brief`, `--quiet` and `--profile` for every command.

mod access;
mod actions;
mod ask;
mod audit;
mod call;
mod call_site;
mod chat;
mod cypher;
mod did_you_mean;
mod diff;
mod doctor;
mod explore;
mod extension;
mod find;
mod flags;
mod flow;
mod guides;
mod howto;
mod live;
mod manual;
mod mcp;
mod operator;
mod paths;
mod prompt;
mod query;
mod result_format;
mod runner;
mod self_test;
mod serve;
mod shell;
mod shell_help;
mod show;
mod sparql;
mod text;
mod tool_command;
mod ui;

use clap::{Parser, Subcommand};

pub use self::runner::run_cli;
use self::ui::Ui;
use crate::compat::{self, linkcrawl, recipe};
use crate::model::Profile;
use crate::store::Home;
use crate::tools::catalogue::{crawl, list_actions, perform, teach};
use crate::tools::operator::{cache, export, import, login, model, secret};
use crate::tools::{Access, Context, Exit, Failure, block_on, run_job};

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
    #[command(args(flags::crawling()), args(compat::flags::crawl()))]
    #[command(arg(compat::flags::undoing("dump-controls")))]
    Crawl(Box<crawl::Args>),
    /// Crawl, and write a graph of pages and links to a file
    #[command(args(flags::crawling()), args(compat::flags::crawl()))]
    Linkcrawl(Box<linkcrawl::Args>),
    /// Sign in to a site and save the session for later crawls
    #[command(arg(flags::profile()), args(compat::flags::login()))]
    Login(Box<login::Args>),
    /// List what a crawled site can do
    #[command(args(flags::answering()))]
    Actions(list_actions::Args),
    /// Show the clicks that do something, and the form that they open
    #[command(args(flags::answering()), arg(flags::brief()))]
    Howto(howto::Args),
    /// Remember which action a phrase means, or list, remove, export or import such phrases
    #[command(arg(flags::profile()), arg(flags::json("Print the result as JSON")))]
    Teach(teach::Args),
    /// Show which views hold some text, and the route to each
    #[command(args(flags::answering()))]
    Find(find::Args),
    /// Show the ways from one page to another
    #[command(args(flags::answering()))]
    Paths(paths::Args),
    /// Do a goal in a browser: walk its route, then fill, upload, download or submit
    #[command(args(flags::answering()), arg(flags::brief()), args(compat::flags::visit()))]
    Perform(Box<perform::Args>),
    /// Answer from the stored graph, and on a miss from the live site
    #[command(args(flags::crawling()), arg(flags::brief()), args(compat::flags::ask()))]
    Ask(Box<ask::Args>),
    /// Look for a goal on the live site, and write the route to a file
    #[command(args(flags::crawling()), args(compat::flags::recipe()))]
    Recipe(Box<recipe::Args>),
    /// Check and run flows: documents of browser steps, with inputs, loops and downloads
    Flow(flow::Args),
    /// Start, list or stop a browser that stays open between commands
    Session(live::session::Args),
    /// Look at and use the page that a session shows
    Page(live::page::Args),
    /// Browse a site yourself, and add where you go to its graph
    #[command(arg(flags::profile()))]
    Record(live::record::Args),
    /// List, search, show, pin and map a site's states
    #[command(arg(flags::profile()))]
    States(live::states::Args),
    /// Walk a session to a state
    Goto(live::goto::Args),
    /// Set up the browser extension, which records, guides and lends tabs in your own browser
    #[command(arg(flags::json("Print the result as JSON").global(true)))]
    Extension(extension::Args),
    /// Register secrets that are typed by name and masked everywhere
    Secret(secret::Args),
    #[command(name = crate::live::SERVER_COMMAND, hide = true)]
    SessionServer,
    /// Ask a graph and get JSON
    Query(query::Args),
    /// Show how a site has changed between two crawls, or how two hosts or profiles differ
    #[command(arg(flags::profiles(
        "Use this profile's graph, such as admin; twice to compare two"
    )))]
    #[command(arg(flags::json("Print the answer as JSON")))]
    Diff(diff::Args),
    /// Show which profile reaches which pages and actions
    #[command(arg(flags::profiles(
        "Show this profile; repeats [default: all that have the site]"
    )))]
    #[command(arg(flags::json("Print the table as JSON")))]
    Access(Box<access::Args>),
    /// Write a help centre of illustrated articles, or check that its articles are still true
    #[command(args(flags::answering()))]
    Guides(Box<guides::Args>),
    /// Try goals on a site, judge the answers, and get a report
    #[command(arg(flags::profile()), arg(flags::json("").hide(true)))]
    Test(self_test::Args),
    /// Ask the graph in SPARQL, or run a named query
    #[command(args(flags::answering()))]
    Sparql(sparql::Args),
    /// Ask the sites exported to Neo4j in Cypher, or run a named query
    Cypher(cypher::Args),
    #[command(name = crate::query::WORKER_COMMAND, hide = true)]
    SparqlWorker,
    #[command(name = crate::tools::JOB_COMMAND, hide = true)]
    Job,
    #[command(name = crate::chat::RELAY_COMMAND, hide = true)]
    ChatTools { socket: std::path::PathBuf },
    /// Crawl apps, score their goals and compare them with golden snapshots
    #[command(arg(flags::profile().requires("stored")))]
    Audit(audit::Args),
    /// Write a graph in another format, or as a page to explore
    #[command(args(flags::answering()))]
    Export(export::Args),
    /// Store a graph file as a site's newest snapshot
    #[command(arg(flags::profile()), arg(flags::json("Print the result as JSON")))]
    Import(import::Args),
    /// List, inspect and remove the crawled sites
    #[command(arg(flags::profile()))]
    Cache(cache::Args),
    /// Install the sentence encoder that understands paraphrases, or see which is in use
    #[command(arg(flags::json("Print the status as JSON").global(true)))]
    Model(model::Args),
    /// Type commands at a prompt, with completion, history, and a current site and session
    #[command(arg(flags::profile()))]
    Shell(shell::Args),
    /// Serve the web app, with the tools and SPARQL over HTTP
    Serve(serve::Args),
    /// Offer the tools to an assistant over MCP, on stdin and stdout
    #[command(arg(flags::profile().requires("site")))]
    Mcp(mcp::Args),
    /// Print or serve the UTCP manual, which describes pwg's tools or a site's to an agent
    #[command(arg(flags::profile().requires("site")))]
    Manual(manual::Args),
    /// Run a tool for a UTCP client, as the manual's commands do
    Call(call::Args),
    /// Run a site's tool for a UTCP client, as the commands of `pwg manual --site` do
    #[command(arg(flags::profile()))]
    CallSite(call_site::Args),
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
    fn run(self, profile: Profile, ui: &Ui) -> Result<Exit, Failure> {
        // Made on demand, because some commands work with no data folder.
        let context = || {
            let context =
                Context::at(Home::locate()?.with_profile(profile.clone()), Access::Anywhere);
            Ok::<_, Failure>(Context { progress: ui.progress_handle(), ..context })
        };
        match self {
            Self::Crawl(args) => show::crawled(&crawl::work(*args, &context()?)?, ui),
            Self::Linkcrawl(args) => show::crawled(&linkcrawl::run(*args, &context()?)?, ui),
            Self::Login(args) => ui.answer(&login::run(*args, &context()?)?, operator::signed_in),
            Self::Actions(args) => actions::run(args, &context()?, ui),
            Self::Howto(args) => howto::run(args, &context()?, ui),
            Self::Teach(args) => ui.answer(&teach::run(args, &context()?)?, show::taught),
            Self::Find(args) => find::run(args, &context()?, ui),
            Self::Paths(args) => paths::run(args, &context()?, ui),
            Self::Perform(mut args) => {
                let (context, choice) = (context()?, &mut args.choice);
                let url = choice.route.start.as_deref().filter(|start| start.contains("://"));
                choice.source.infer_host(url, &context)?;
                ui.answer(&perform::run(*args, &context)?, show::performed)
            }
            Self::Ask(args) => ask::run(*args, &context()?, ui),
            Self::Recipe(args) => ui.answer(&recipe::run(*args, &context()?)?, show::asked),
            Self::Flow(args) => flow::run(args, &context()?, ui),
            Self::Session(args) => live::session::run(args, &context()?.home, ui),
            Self::Page(args) => live::page::run(args, ui),
            Self::Record(args) => live::record::run(args, &context()?.home, ui),
            Self::States(args) => live::states::run(args, &context()?.home, ui),
            Self::Goto(args) => live::goto::run(args, ui),
            Self::Extension(args) => extension::run(args, &context()?.home, ui),
            Self::Secret(args) => operator::secret(args, &context()?, ui),
            Self::SessionServer => live::session::run_server(ui),
            Self::Query(args) => query::run(args, ui),
            Self::Diff(args) => diff::run(args, &context()?, ui),
            Self::Access(args) => access::run(*args, &context()?, ui),
            Self::Guides(args) => guides::run(*args, &context()?, ui),
            Self::Test(args) => self_test::run(args, &context()?, ui),
            Self::Audit(args) => audit::run(args, context()?.home, ui),
            Self::Export(args) => operator::export(args, &context()?, ui),
            Self::Import(args) => ui.answer(&import::run(args, &context()?)?, operator::imported),
            Self::Sparql(args) => sparql::run(args, &context()?, ui),
            Self::Cypher(args) => cypher::run(args, ui),
            Self::SparqlWorker => sparql::serve(ui),
            Self::Job => ui.json(&run_job(std::io::stdin().lock())?).map(|()| Exit::Success),
            Self::ChatTools { socket } => crate::chat::relay(&socket).map(|()| Exit::Success),
            Self::Cache(args) => operator::cache(cache::run(args, &context()?)?, ui),
            Self::Model(args) => ui.answer(&model::run(args, &context()?)?, operator::model),
            Self::Shell(args) => shell::run(args, Home::locate()?.with_profile(profile), ui),
            Self::Serve(args) => serve::run(args, ui),
            Self::Mcp(args) => mcp::run(args, &profile, ui),
            Self::Manual(args) => manual::run(args, &profile, ui),
            Self::Call(args) => call::run(args, ui),
            Self::CallSite(args) => call_site::run(args, &profile, ui),
            Self::Doctor(args) => doctor::run(args, ui),
            Self::Completions(args) => shell_help::completions(args, ui),
            Self::Man(args) => shell_help::man(args, ui),
            Self::Version => {
                ui.line(concat!("pwg ", env!("CARGO_PKG_VERSION"))).map(|()| Exit::Success)
            }
        }
    }
}
