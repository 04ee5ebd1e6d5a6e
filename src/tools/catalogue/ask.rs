//! The `ask` tool.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::crawl::start_of;
use crate::crawl::Settings;
use crate::query::HowToParams;
use crate::replay::{Asked, MOST_DISCOVERED, Question, ask};
use crate::tools::{Context, Failure, FileArg, block_on};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The URL where the route begins. It also names the site.
    start: String,
    /// What to do, in a few words, such as "add a customer".
    goal: String,
    /// Walk a stored answer in a browser before giving it.
    #[serde(default)]
    verify: bool,
    /// How long the live site may be searched.
    #[serde(default = "default_timeout")]
    timeout_seconds: u64,
    /// A login config file that the operator allows. The crawl's login if left out.
    login_config: Option<FileArg>,
}

/// With the browser's start, this stays under the 120 s that the reference UTCP client waits.
fn default_timeout() -> u64 {
    80
}

pub fn run(args: Args, context: &Context) -> Result<Asked, Failure> {
    let mut settings = Settings::new(start_of(&args.start)?);
    settings.limits.max_states = MOST_DISCOVERED;
    settings.limits.time = Some(Duration::from_secs(args.timeout_seconds));
    settings.site.access.login_config =
        args.login_config.map(|file| context.admit_login(&file)).transpose()?;
    let params = HowToParams { goal: Some(args.goal), ..HowToParams::default() };
    let question = Question { params, settings, verify: args.verify };
    Ok(block_on(ask(&context.home, None, &question, &context.watch.stop))??)
}
