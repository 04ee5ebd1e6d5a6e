//! The `model` operation: the sentence encoder that lets `howto` understand paraphrases.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::encoder::{self, Encoder, MODELS, Model, ModelError};
use crate::model::Site;
use crate::query::{encode_site, is_english};
use crate::store::{Graph, Home, StoreError, TextKind};
use crate::tools::{Context, Failure, Status};

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<ModelAction>,
}

#[derive(Deserialize, JsonSchema, clap::Subcommand)]
#[serde(rename_all = "snake_case")]
enum ModelAction {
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

/// Which model is in use.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum ModelStatus {
    NoModel,
    Ok { folder: String, multilingual: bool, sites: Vec<SiteVectors> },
}

#[derive(Serialize, JsonSchema)]
pub struct SiteVectors {
    pub host: String,
    /// How many of the site's texts are encoded. None until a goal needs them.
    pub vectors: Option<usize>,
}

pub fn run(args: Args, context: &Context) -> Result<ModelStatus, Failure> {
    if let Some(ModelAction::Install { name }) = &args.action {
        install(name.as_deref(), context)?;
    }
    let home = &context.home;
    let Some(folder) = home.model() else { return Ok(ModelStatus::NoModel) };
    let encoder = Encoder::shared(&folder)?;
    let sites = home.sites()?.into_iter().map(|site| {
        let vectors =
            home.open_site(&site).ok().and_then(|graph| graph.vectors(&encoder, TextKind::Labels));
        SiteVectors { host: site.to_string(), vectors: vectors.map(|vectors| vectors.texts.len()) }
    });
    let (folder, multilingual) = (folder.display().to_string(), encoder.is_multilingual());
    Ok(ModelStatus::Ok { folder, multilingual, sites: sites.collect() })
}

fn install(name: Option<&str>, context: &Context) -> Result<(), Failure> {
    let Context { home, progress, .. } = context;
    let is_foreign =
        |site| open(home, site).and_then(|graph| is_english(&graph)).is_ok_and(|is| !is);
    let sites = home.all_sites()?;
    let named = MODELS.iter().find(|model| Some(model.name) == name);
    let model = named.unwrap_or_else(|| &MODELS[usize::from(sites.iter().any(is_foreign))]);
    if Some(fetch(model, context)?) != home.model() {
        progress
            .warn(format_args!("{} is installed, but not used while PWG_MODEL is set", model.name));
    }
    encode_sites(context)
}

/// Fetches a model, makes it the one in use, and returns its folder.
pub fn fetch(model: &Model, Context { home, progress, .. }: &Context) -> Result<PathBuf, Failure> {
    let report = |file: &str, bytes| {
        progress.advance(bytes, model.bytes, false, format_args!("fetching {file}"));
        !progress.stop.is_cancelled()
    };
    Ok(encoder::install(model, &home.private_dir("models")?, &report)?)
}

/// Computes the vectors that the stored sites lack.
fn encode_sites(Context { home, progress, .. }: &Context) -> Result<(), Failure> {
    let sites = home.all_sites()?;
    for (done, site) in sites.iter().enumerate().take_while(|_| !progress.stop.is_cancelled()) {
        progress.advance(done, sites.len(), false, format_args!("encoding {site}"));
        let problem =
            open(home, site).map_or_else(|error| Some(error.to_string()), |it| encode_site(&it));
        problem.inspect(|problem| progress.warn(format_args!("{site}: {problem}")));
    }
    Ok(())
}

fn open(home: &Home, site: &Site) -> Result<Graph, StoreError> {
    home.clone().with_profile(site.profile.clone()).open_site(&site.key)
}
