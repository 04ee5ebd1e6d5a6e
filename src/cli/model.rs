//! `pwg model`: the sentence encoder that lets `howto` understand paraphrases.

use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::Ui;
use crate::encoder::{self, Encoder, MODELS, ModelError};
use crate::query::{encode_site, is_english};
use crate::store::Home;
use crate::tools::{Exit, Failure, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print the status as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Fetch a model, use it from now on, and encode the stored sites with it
    Install {
        /// The first is for English (91 MB), the second for 50 languages (480 MB). If left out, the
        /// second when a stored site is not in English, else the first
        #[arg(value_parser = PossibleValuesParser::new(MODELS.iter().map(|model| model.name)))]
        name: Option<String>,
    },
    /// Say which model is in use, and which sites have its vectors (the default)
    Status,
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        Self::from_advice(Status::ModelError, &error)
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let home = Home::locate()?;
    if let Some(Action::Install { name }) = &args.action {
        install(&home, name.as_deref(), ui)?;
    }
    status(&home, args.json, ui).map(|()| Exit::Success)
}

fn install(home: &Home, name: Option<&str>, ui: &Ui) -> Result<(), Failure> {
    let sites = home.sites()?;
    let foreign = |site| home.open_site(site).and_then(|g| is_english(&g)).is_ok_and(|is| !is);
    let named = MODELS.iter().find(|model| Some(model.name) == name);
    let model = named.unwrap_or_else(|| &MODELS[usize::from(sites.iter().any(foreign))]);
    let name = model.name;
    let bar = ui.progress();
    let progress = |file: &str, bytes| bar.set(bytes, model.bytes, format_args!("fetching {file}"));
    let folder = encoder::install(model, &home.private_dir("models")?, &progress)?;
    if home.model().as_ref() != Some(&folder) {
        ui.warn(format_args!("{name} is installed, but not used while PWG_MODEL is set"));
    }
    for (done, site) in sites.iter().enumerate() {
        bar.set(done, sites.len(), format_args!("encoding {site}"));
        let problem =
            home.open_site(site).map_or_else(|e| Some(e.to_string()), |g| encode_site(&g));
        problem.inspect(|problem| ui.warn(format_args!("{site}: {problem}")));
    }
    Ok(())
}

fn status(home: &Home, as_json: bool, ui: &Ui) -> Result<(), Failure> {
    let Some(folder) = home.model() else {
        return match as_json {
            true => ui.json(&json!({"status": "no_model"})),
            false => {
                ui.line("No model is in use, so goals match by words. Run `pwg model install`.")
            }
        };
    };
    let (encoder, mut sites) = (Encoder::load(&folder)?, Vec::new());
    for site in home.sites()? {
        let vectors = home.open_site(&site).ok().and_then(|graph| graph.vectors(&encoder));
        sites.push((site, vectors.map(|vectors| vectors.texts.len())));
    }
    let (folder, multilingual) = (folder.display().to_string(), encoder.is_multilingual());
    if as_json {
        let sites = sites.iter().map(|(site, count)| json!({"host": site, "vectors": count}));
        let sites = Vec::from_iter(sites);
        let found =
            json!({"status": "ok", "folder": folder, "multilingual": multilingual, "sites": sites});
        return ui.json(&found);
    }
    let languages = if multilingual { "many languages" } else { "English" };
    ui.line(format_args!("The model in {folder} is in use, for {languages}."))?;
    ui.lines(sites.iter().map(|(site, count)| match count {
        Some(count) => format!("  {site}: {count} vectors"),
        None => format!("  {site}: will be encoded by the first goal that needs it"),
    }))
}
