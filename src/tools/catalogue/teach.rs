//! The `teach` operation: the phrases that a site answers by, whatever the ranking says.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::spell_flags;
use crate::lexicon::{spell_symbols, words};
use crate::model::{PhraseFile, SiteKey, TaughtPhrase};
use crate::query::{HowToParams, howto};
use crate::replay::ReplayError;
use crate::store::Home;
use crate::text_file::json;
use crate::tools::output::write_file;
use crate::tools::{Context, Exit, Failure, Source, Status};

/// The most characters of a phrase.
const LONGEST: usize = 300;

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    /// The goal in the user's words. Left out, the phrases are listed.
    #[arg(help = "The goal in your own words. Left out, the phrases are listed")]
    pub phrase: Option<String>,
    /// The id that is meant.
    #[arg(long, value_name = "ID", help = "The action that is meant, as `pwg actions` lists it")]
    pub action: Option<String>,
    /// The site, or the action, cannot do it.
    #[arg(long, help = "The site cannot do this, or with --action, that action does not")]
    #[serde(default)]
    pub no_answer: bool,
    /// Forget the phrase.
    #[arg(long)]
    #[serde(default)]
    pub remove: bool,
    /// List the phrases
    #[arg(long, conflicts_with = "phrase")]
    #[serde(skip)]
    list: bool,
    /// Write the phrases to this file, to keep in a repository
    #[arg(long, value_name = "FILE", conflicts_with = "phrase")]
    #[serde(skip)]
    export: Option<PathBuf>,
    /// Teach the phrases of such a file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["phrase", "export"])]
    #[serde(skip)]
    import: Option<PathBuf>,
    /// A crawled site: its host, with the port if several share the host. Not needed when there is only one.
    #[arg(long, display_order = 90, help = "The crawled site; not needed when there is only one")]
    pub host: Option<String>,
}

/// What a call did.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Listed,
    Taught,
    Removed,
    Exported,
}

/// The phrases that a call listed or changed.
#[derive(Serialize, JsonSchema)]
pub struct Taught {
    /// Always `ok`.
    status: &'static str,
    pub host: String,
    pub done: Change,
    pub phrases: Vec<TaughtPhrase>,
    /// The phrases whose actions are not in the latest crawl.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Taught, Failure> {
    let mut source = Source { host: args.host, ..Source::default() };
    source.infer_host(None, context)?;
    let home = &context.home;
    let site = home.find(source.host.as_deref().unwrap_or_default())?;
    let graph = home.open_site(&site)?;
    let action = args.action.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
    let says_something = action.is_some() || args.no_answer;

    let (done, phrases) = match (args.phrase, &args.import, &args.export) {
        (None, ..) if says_something || args.remove => {
            return Err(
                Failure::usage("no phrase was given").hint("Give the goal in your own words.")
            );
        }
        (Some(_), ..) if says_something && args.remove => {
            return Err(Failure::usage("a phrase cannot be taught and removed at once"));
        }
        (Some(phrase), ..) if args.remove => (Change::Removed, remove(home, &site, &phrase)?),
        (Some(phrase), ..) => {
            if let Some(id) = action.as_deref().filter(|id| matches!(graph.action(id), Ok(None))) {
                let by_id = HowToParams { action: Some(id.to_owned()), ..HowToParams::default() };
                return Err(ReplayError::Unresolved(Box::new(howto(&graph, &by_id)?)).into());
            }
            let taught = TaughtPhrase { phrase, action, control: None, no_answer: args.no_answer };
            (Change::Taught, teach(home, &site, vec![checked(taught).map_err(Failure::usage)?])?)
        }
        (None, Some(file), _) => (Change::Taught, teach(home, &site, read(file)?)?),
        (None, None, Some(file)) => {
            let all = home.phrases(&site)?;
            write_file(file, &format!("{:#}\n", serde_json::json!(all)))?;
            (Change::Exported, all.phrases)
        }
        (None, None, None) => (Change::Listed, home.phrases(&site)?.phrases),
    };
    let actions = graph.actions()?;
    let warning = |taught: &TaughtPhrase| {
        let id = taught.action.as_ref().filter(|id| actions.iter().all(|own| own.id != **id))?;
        Some(format!("the action {id} of “{}” is not in the latest crawl", taught.phrase))
    };
    let warnings = phrases.iter().filter_map(warning).collect();
    Ok(Taught { status: "ok", host: site.to_string(), done, phrases, warnings })
}

/// Stores phrases, each in place of what it contradicts, and returns them as they are stored.
pub fn teach(
    home: &Home,
    site: &SiteKey,
    mut new: Vec<TaughtPhrase>,
) -> Result<Vec<TaughtPhrase>, Failure> {
    let (file, redactor) = (home.phrase_file(site), home.redactor()?);
    let _lock = file.lock()?;
    let mut all = home.phrases(site)?;
    for taught in &mut new {
        taught.phrase = redactor.text(&taught.phrase);
        // Several actions can be ruled out for a phrase, beside the one that is meant.
        let is_replaced = |old: &TaughtPhrase| {
            let rules_out = old.excluded_action().or(taught.excluded_action()).is_some();
            is_same(&old.phrase, &taught.phrase) && (!rules_out || old.action == taught.action)
        };
        all.phrases.retain(|old| !is_replaced(old));
        all.phrases.push(taught.clone());
    }
    all.phrases.sort();
    file.save(&all)?;
    Ok(new)
}

fn remove(home: &Home, site: &SiteKey, phrase: &str) -> Result<Vec<TaughtPhrase>, Failure> {
    let file = home.phrase_file(site);
    let _lock = file.lock()?;
    let all = home.phrases(site)?.phrases.into_iter();
    let (removed, phrases): (Vec<_>, _) = all.partition(|old| is_same(&old.phrase, phrase));
    if removed.is_empty() {
        let failure = Failure::new(Status::NoMatch, format!("“{phrase}” was not taught"));
        return Err(failure
            .hint("Leave the phrase out to list those that were.")
            .exit(Exit::NoAnswer));
    }
    file.save(&PhraseFile { phrases })?;
    Ok(removed)
}

fn is_same(a: &str, b: &str) -> bool {
    words(&spell_symbols(a)) == words(&spell_symbols(b))
}

/// The phrases of an exported file. One that is not valid refuses them all.
fn read(path: &Path) -> Result<Vec<TaughtPhrase>, Failure> {
    let phrases = json::read(path)
        .and_then(|file: PhraseFile| file.phrases.into_iter().map(checked).collect());
    phrases.map_err(|cause| {
        Failure::usage(format!("cannot read the phrases in {}: {cause}", path.display()))
            .hint("Give a file like those that `pwg teach --export` writes.")
    })
}

/// Tidies a phrase's spaces, or says why it cannot be taught.
pub fn checked(taught: TaughtPhrase) -> Result<TaughtPhrase, String> {
    let phrase = Vec::from_iter(taught.phrase.split_whitespace()).join(" ");
    let action = taught.action.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
    if words(&phrase).is_empty() {
        Err("a phrase has no word".to_owned())
    } else if phrase.chars().count() > LONGEST {
        Err(format!("a phrase has more than {LONGEST} characters"))
    } else if action.is_none() && !taught.no_answer {
        Err(format!("“{phrase}” needs {}", spell_flags("--action or --no-answer")))
    } else {
        Ok(TaughtPhrase { phrase, action, ..taught })
    }
}
