//! `pwg session`: starting and stopping the browser that `pwg page` uses.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::timeline;
use crate::cli::show::live as show;
use crate::cli::{Ui, block_on};
use crate::http::Trust;
use crate::live::{
    Client, DEFAULT_IDLE, DEFAULT_NAME, LiveError, News, Options, Request, Running, serve,
};
use crate::store::Home;
use crate::tools::catalogue::session::Answer;
use crate::tools::settings::values;
use crate::tools::{Exit, Failure, stop_on_signal};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    op: Op,
    /// The session, if it is not the default one
    #[arg(long, alias = "session", env = "PWG_SESSION", global = true, display_order = 100)]
    name: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Op {
    /// Start a browser that stays open between commands
    #[command(arg(crate::cli::flags::profile()))]
    Start(Box<Start>),
    /// List the sessions that run
    Status,
    /// End a session; an attached browser stays open
    Stop {
        /// End every session
        #[arg(long)]
        all: bool,
    },
    #[command(flatten)]
    Timeline(timeline::Op),
}

#[derive(clap::Args)]
struct Start {
    /// The page to open first
    url: Option<String>,
    /// Show the browser, so that you can use it too
    #[arg(long, conflicts_with = "attach")]
    headed: bool,
    /// Use the tabs that you have shared through the browser extension
    #[arg(long, conflicts_with_all = ["headed", "attach", "browser", "proxy", "ca_cert", "insecure", "login_config"])]
    extension: bool,
    /// Let actions send forms and other writes
    #[arg(long)]
    allow_writes: bool,
    /// Let `pwg page eval` and tool callers run JavaScript
    #[arg(long)]
    allow_eval: bool,
    /// End after this long without use, or with 0 never [default: 30m]
    // This abbreviation worked before `--insecure` made it ambiguous.
    #[arg(long, alias = "i", value_name = "TIME", value_parser = values::duration)]
    idle: Option<Duration>,
    /// Leave the graph as it is
    #[arg(long)]
    no_remember: bool,
    #[command(flatten)]
    setup: Setup,
}

/// The flags that choose a session's browser and login.
#[derive(clap::Args)]
pub struct Setup {
    /// Use the Chromium that runs with this --remote-debugging-port, as PORT, HOST:PORT or a URL
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["browser", "proxy", "ca_cert", "insecure", "login_config"])]
    attach: Option<String>,
    /// A Chromium, by name or path [default: PWG_BROWSER, else one on PATH]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Send all requests through this proxy
    #[arg(long, value_name = "URL", value_parser = values::proxy)]
    proxy: Option<Url>,
    #[command(flatten)]
    trust: Trust,
    /// Sign in with this config [default: the site's saved login, else its last crawl's config]
    #[arg(long, value_name = "FILE")]
    login_config: Option<PathBuf>,
    /// Use no saved login
    #[arg(long)]
    no_session: bool,
}

impl Setup {
    pub fn options(self, name: &str, home: &Home) -> Options {
        let profile = home.profile().clone();
        let Self { attach, browser: program, proxy, trust, login_config, no_session } = self;
        Options {
            attach,
            program,
            proxy,
            trust,
            login_config,
            no_session,
            profile,
            ..Options::named(name)
        }
    }
}

pub fn run(args: Args, home: &Home, ui: &Ui) -> Result<Exit, Failure> {
    let name = args.name.as_deref();
    let call = |name, request| Client::new(home, name)?.call::<Running>(&request);
    let (sessions, verb) = match args.op {
        Op::Start(start) => {
            let Start {
                url,
                headed,
                extension,
                allow_writes,
                allow_eval,
                idle,
                no_remember,
                setup,
            } = *start;
            let idle = idle.map_or(DEFAULT_IDLE, |idle| idle.as_secs_f64().ceil() as u64);
            let options = setup.options(name.unwrap_or(DEFAULT_NAME), home);
            let options = Options {
                url,
                headed,
                extension,
                allow_writes,
                allow_eval,
                idle,
                forgetful: no_remember,
                ..options
            };
            (vec![Client::start(&options)?], "Started")
        }
        Op::Timeline(op) => return timeline::run(op, name, args.json, home, ui),
        Op::Status if name.is_none() => (Client::all(home), "Running"),
        Op::Status => (vec![call(name, Request::Status)?], "Running"),
        Op::Stop { all: false } => (vec![call(name, Request::Stop)?], "Stopped"),
        Op::Stop { all: true } => {
            let stop = |one: &Running| Client::new(home, Some(&one.name))?.call(&Request::Stop);
            (Client::all(home).iter().flat_map(stop).collect(), "Stopped")
        }
    };
    ui.answer(&Answer::from(sessions.clone()), |_| show::sessions(&sessions, verb))
}

/// The process that [`Client::start`] starts. It answers once, and then only on its socket.
pub fn run_server(ui: &Ui) -> Result<Exit, Failure> {
    // Out of the caller's session, so that it outlives their terminal and their Ctrl-C.
    let _ = rustix::process::setsid(); // It fails only for a group's leader, as when run by hand.
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).map_err(Failure::usage)?;
    let options: Options = serde_json::from_str(&line).map_err(Failure::usage)?;
    let home = Home::locate()?.with_profile(options.profile.clone());
    let answer = |started: Result<&Running, &LiveError>| {
        ui.document(|out| Ok(writeln!(out, "{}", serde_json::json!(started))))
    };
    let tell = |news: News<'_>| {
        if let News::Ready(running) = news {
            let _ = answer(Ok(running)); // The caller may have left, and another can use the session.
        }
    };
    match block_on(async { serve(&home, options, &stop_on_signal(), tell).await })? {
        Ok(_) => Ok(Exit::Success),
        Err(error) => answer(Err(&error)).map(|()| Exit::Failed),
    }
}
