//! `pwg howto`: the route to a goal, and pinchtab-webgraph's other questions to a graph file.

use std::path::{Path, PathBuf};

use clap::Arg;
use clap::builder::Resettable;

use super::prompt::is_attended;
use super::{Ui, did_you_mean, show};
use crate::tools::catalogue::emit::{self, Format};
use crate::tools::catalogue::perform::Choice;
use crate::tools::catalogue::{find_content, howto, list_content, list_forms};
use crate::tools::{Context, Exit, Failure, Status, pictures};

#[derive(clap::Args)]
#[command(mut_arg("words", also_a_file))]
pub struct Args {
    #[command(flatten)]
    howto: howto::Args,
    /// List the site's forms and downloads
    #[arg(long)]
    list: bool,
    /// List the site's tables and lists
    #[arg(long)]
    list_content: bool,
    /// Look for text, as `pwg find` does
    #[arg(long, value_name = "TEXT")]
    find: Option<String>,
    /// The most items that --find shows
    #[arg(long, value_name = "N", default_value_t = find_content::default_limit())]
    limit: usize,
    /// Print the route as a Playwright test or a Markdown guide
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["all", "list", "list_content", "find"])]
    emit: Option<Format>,
    /// For a guide, walk the route and save a marked picture of each step in this folder
    #[arg(long, value_name = "DIR", requires = "emit")]
    screenshots: Option<PathBuf>,
}

fn also_a_file(words: Arg) -> Arg {
    let help = "What you want to do. With --goal, --match, --find or a --list flag, a graph file";
    words.help(help).conflicts_with(Resettable::<clap::Id>::Reset)
}

pub fn run(mut args: Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    place_words(&mut args)?;
    args.howto.source.infer_host(None, context)?;
    let (howto::Args { route, all, source }, limit) = (args.howto, args.limit);
    if args.list {
        ui.answer(&list_forms::run(source, context)?, show::forms)
    } else if args.list_content {
        ui.answer(&list_content::run(source, context)?, show::collections)
    } else if let Some(text) = args.find {
        let found = find_content::run(
            find_content::Args { text, start: route.start, limit, source },
            context,
        )?;
        ui.answer(&found, show::found)
    } else if let Some(format) = args.emit {
        let resolve =
            || Choice { route: route.clone(), index: 0, source: source.clone() }.resolve(context);
        let mut emitted = emit::written(&resolve()?.1, format);
        if let Some(folder) = args.screenshots {
            if format != Format::Markdown {
                return Err(
                    Failure::usage("only a guide has screenshots").hint("Use --emit markdown.")
                );
            }
            emitted.text = pictures::illustrated_guide(context, resolve, &folder)?;
        }
        ui.answer(&emitted, |emitted| {
            Ok(show::document(&emitted.text).warning_of(&emitted.warnings))
        })
    } else {
        let answer = howto::run(howto::Args { route, all, source: source.clone() }, context)?;
        let exit = ui.answer(&answer, show::howto)?;
        let picked = is_attended(ui).then(|| did_you_mean::pick(&answer, &source, context, ui));
        Ok(picked.transpose()?.flatten().unwrap_or(exit))
    }
}

/// Takes the positional as the graph file when a flag holds the question, and else as the goal.
fn place_words(args: &mut Args) -> Result<(), Failure> {
    let by_id = args.howto.route.action.is_some();
    let flags = &mut args.howto.route.goal;
    let asked = [&flags.goal, &flags.pattern, &args.find].iter().any(|text| text.is_some());
    let asked = asked || by_id || args.list || args.list_content;
    let words = std::mem::take(&mut flags.words).join(" ");
    if asked {
        return if words.is_empty() { Ok(()) } else { args.howto.source.take_file(words.into()) };
    }
    if words.is_empty() || (words.ends_with(".json") && Path::new(&words).is_file()) {
        return Err(Failure::new(Status::InvalidArgs, "nothing was asked").hint(
            "Try `pwg howto \"add a user\"`, or `pwg howto --list` for what a site offers.",
        ));
    }
    flags.goal = Some(words);
    Ok(())
}
