//! The `ask` operation: answer from the store, and on a miss from the live site.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::crawl::start_of;
use super::howto::GoalArgs;
use crate::advice::spell_flags;
use crate::replay::{Asked, MOST_DISCOVERED, Question, ask};
use crate::tools::settings::{CrawlOptions, values};
use crate::tools::{Context, Failure, FileArg, Source};

#[derive(Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The URL where the route begins. It also names the site.
    #[arg(long, value_name = "URL", value_parser = values::web_url_text)]
    #[arg(
        help = "Where the route begins, which also names the site; not needed when there is only one"
    )]
    #[schemars(with = "String")]
    #[serde(deserialize_with = "Option::deserialize")] // Makes it required.
    pub start: Option<String>,
    /// What to do, in a few words, such as "add a customer".
    #[arg(skip)]
    #[schemars(with = "String")]
    #[serde(deserialize_with = "Option::deserialize")]
    goal: Option<String>,
    /// Walk a stored answer in a browser before giving it.
    #[arg(long)]
    #[serde(default)]
    verify: bool,
    /// Read this graph file in place of the stored site
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub graph: Option<FileArg>,
    /// How long the live site may be searched.
    #[arg(skip)]
    #[schemars(with = "u64")]
    #[serde(default = "default_timeout")]
    timeout_seconds: Option<u64>,
    /// A login config file that the operator allows. The crawl's login if left out.
    #[arg(skip)]
    login_config: Option<FileArg>,
    #[command(flatten)]
    #[serde(skip)]
    pub search: SearchFlags,
}

/// With the browser's start, this stays under the 120 s that the reference UTCP client waits.
fn default_timeout() -> Option<u64> {
    Some(80)
}

/// What to look for on the live site, and how far.
#[derive(Default, clap::Args)]
pub struct SearchFlags {
    #[command(flatten)]
    goal: GoalArgs,
    /// Give up after this many states
    #[arg(long, value_name = "N", default_value = MOST_DISCOVERED.to_string())]
    max_discover: Option<usize>,
    #[command(flatten)]
    crawl: CrawlOptions,
}

impl SearchFlags {
    pub fn question(&mut self, start: Url) -> Result<Question, Failure> {
        self.crawl.default_max_states(self.max_discover.unwrap_or(MOST_DISCOVERED).max(1));
        let settings = self.crawl.settings(start)?;
        Ok(Question { params: self.goal.params(), settings, verify: false })
    }
}

pub fn run(mut args: Args, context: &Context) -> Result<Asked, Failure> {
    let start = start_of(args.start.as_deref().unwrap_or_default())?;
    let file = args.graph.map(|file| Source { graph: Some(file), ..Source::default() });
    let stored = file.map(|file| context.open(&file)).transpose()?;
    args.search.crawl.visit.admit_login(args.login_config.as_ref(), context)?;
    let mut question = Question { verify: args.verify, ..args.search.question(start)? };
    question.params.goal = args.goal.or(question.params.goal);
    if let Some(seconds) = args.timeout_seconds {
        question.settings.limits.time = Some(Duration::from_secs(seconds).min(values::LONGEST));
    }
    let progress = &context.progress;
    Ok(progress.block_on(ask(&context.home, stored, &question, &progress.stop))??)
}

/// Where the crawl of a graph file began, or else that of the only stored site.
pub fn stored_start(graph: Option<FileArg>, context: &Context) -> Result<Url, Failure> {
    let missing = || {
        Failure::usage(spell_flags("--start URL must name the site"))
            .hint("It can be left out only when one site is stored.")
    };
    let mut source = Source { graph, ..Source::default() };
    source.infer_host(None, context).map_err(|_| missing())?;
    Url::parse(&context.open(&source)?.report().start).map_err(|_| missing())
}
