//! `pwg serve`: the web app, and the tools over HTTP.

use clap::builder::{FalseyValueParser, NonEmptyStringValueParser};

use super::call::Trust;
use super::chat::ChatFlags;
use super::{Ui, block_on};
use crate::tools::{Exit, Failure, Group, Service, stop_on_signal};
use crate::web::{Extras, Listening, Server};

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; any but loopback needs a token
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(long, env = "PORT", hide_env_values = true, default_value_t = 8765)]
    port: u16,
    /// Open the web app in your browser
    #[arg(long)]
    open: bool,
    /// Let callers start crawls: adds crawl to --tools
    #[arg(long, env = "PINCHTAB_WEBGRAPH_ENABLE_CRAWL", hide_env = true)]
    #[arg(value_parser = FalseyValueParser::new())]
    enable_crawl: bool,
    /// Let callers run flows, routes and each site's own tools: adds act to --tools
    #[arg(long, env = "PINCHTAB_WEBGRAPH_ENABLE_FLOWS", hide_env = true)]
    #[arg(value_parser = FalseyValueParser::new())]
    enable_flows: bool,
    /// Turn off "Show me", Live, guides, probes and login tests
    #[arg(long)]
    disable_show: bool,
    /// Offer these groups of tools, as well as query
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    tools: Vec<Group>,
    /// The secret that callers must send [default: a random one, which loopback needs only for logins, sessions and a chat model]
    #[arg(long, env = "PWG_TOKEN", hide_env_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    token: Option<String>,
    /// Answer under this host name too, as behind a proxy; needs a token (repeats)
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    chat: ChatFlags,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let mut groups = vec![Group::Query];
    groups.extend(args.tools);
    groups.extend(args.enable_crawl.then_some(Group::Crawl));
    groups.extend(args.enable_flows.then_some(Group::Act));
    let permissions = args.trust.permissions()?;
    let manual = crate::utcp::manual(|tool| tool.is_in(&groups), &permissions)?;
    let (model, chat_warning) = args.chat.model()?;
    let extras = Extras { manual, permissions, tours: !args.disable_show, model };
    let service = Service::new(args.trust.context()?, groups);
    let Args { host, port, token, allow_host: names, .. } = args;
    block_on(async {
        let stop = stop_on_signal();
        let server = Server::bind(Listening { host, port, token, names }).await?;
        if !server.is_local() {
            ui.warn("other machines can reach this server, and it does not encrypt its traffic");
        }
        let (url, with_token) = (server.url(), server.url_with_token());
        ui.line(format_args!("Serving at {url}"))?;
        if url != with_token {
            ui.notice(format_args!("To manage logins and watch sessions, open {with_token}"));
        }
        if let Some(warning) = chat_warning {
            ui.warn(warning);
        }
        if args.open
            && let Err(cause) = open::that_detached(&with_token)
        {
            ui.warn(format_args!("cannot open a browser: {cause}"));
        }
        server.run(service, extras, stop).await;
        Ok(Exit::Success)
    })?
}
