//! `pwg call-site`: the command behind every tool of a site's UTCP manual.

use serde_json::Map;

use super::Ui;
use super::call::Trust;
use crate::model::Profile;
use crate::tools::site::{self, Selection};
use crate::tools::{Exit, Failure, Kind, Parameter};
use crate::utcp::read_argument;

#[derive(clap::Args)]
pub struct Args {
    /// The crawled site
    #[arg(long, value_name = "HOST")]
    site: String,
    /// The tool, which is the id of an action
    tool: String,
    /// The tool's arguments
    #[arg(value_name = "NAME=VALUE", value_parser = assignment)]
    arguments: Vec<(String, String)>,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: Args, profile: &Profile, ui: &Ui) -> Result<Exit, Failure> {
    let context = args.trust.context()?.in_profile(Some(profile.as_str()))?;
    let tool = site::find(&args.site, &args.tool, &Selection::default(), &context)?;
    let (parameters, mut arguments) = (tool.parameters(), Map::new());
    for (name, text) in args.arguments {
        // An older manual may name a field that has gone. The tool refuses it only if it has a value.
        let known = parameters.iter().find(|parameter| parameter.name == name).cloned();
        let mut parameter = known.unwrap_or_else(|| Parameter::text(&name));
        // The tool reads numbers from text itself, with all their digits.
        if parameter.kind == Kind::Number {
            parameter = Parameter::text(&name);
        }
        arguments.insert(name, read_argument(&parameter, &text)?.unwrap_or_default());
    }
    ui.json(&tool.call(arguments.into(), &context)?)?;
    Ok(Exit::Success)
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
