//! The `cache` operation: the sites in the data folder.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{CrawlReport, Profile, Site, SiteKey};
use crate::query::graph_summary;
use crate::store::{Graph, Home, StoreError};
use crate::tools::{Context, Exit, Failure, Status};

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<CacheAction>,
    /// Use this data folder
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Really remove; without it, clear only says what it would remove
    #[arg(long, global = true)]
    #[serde(default)]
    yes: bool,
}

#[derive(Deserialize, JsonSchema, clap::Subcommand)]
#[serde(rename_all = "snake_case")]
enum CacheAction {
    /// List the crawled sites (the default)
    List,
    /// Print the folder that holds a site
    Path { host: Option<String> },
    /// Print what a site's crawl reported, as JSON
    Show { host: Option<String> },
    /// List a site's snapshots, which queries take as --snapshot
    History { host: Option<String> },
    /// Remove a site with its history, its pins and its taught phrases
    Clear {
        host: Option<String>,
        /// Remove every site
        #[arg(long, conflicts_with = "host")]
        #[serde(default)]
        all: bool,
    },
}

/// The result of each action.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CacheResult {
    List { folder: PathBuf, sites: Vec<Listed> },
    Path(PathBuf),
    Show(Map<String, Value>),
    History { host: String, snapshots: Vec<Listed> },
    Clear(Vec<Cleared>),
}

/// A site or a snapshot.
#[derive(Serialize, JsonSchema)]
pub struct Listed {
    pub name: String,
    pub profile: Profile,
    /// None if it cannot be opened.
    pub report: Option<CrawlReport>,
}

/// What `clear` did with a site.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cleared {
    Removed(String),
    WouldRemove { site: String, snapshots: usize, phrases: usize },
    NotStored(String),
}

pub fn run(args: Args, context: &Context) -> Result<CacheResult, Failure> {
    let mut context = context.clone();
    if let Some(path) = args.home {
        context.home = Home::at(path).with_profile(context.home.profile().clone());
    }
    let (home, context) = (&context.home, &context);
    let named = |host: Option<String>| match host {
        Some(host) => Home::key(&host).map_err(|error| Failure::from(error).exit(Exit::Usage)),
        None => {
            Err(Failure::new(Status::InvalidArgs, "no host was named").hint(context.site_advice()?))
        }
    };
    Ok(match args.action.unwrap_or(CacheAction::List) {
        CacheAction::List => {
            let mut sites = home.all_sites()?;
            sites.retain(|site| home.profile().is_default() || site.profile == *home.profile());
            let list = |Site { key, profile }| {
                let opened = home.clone().with_profile(Profile::clone(&profile)).open_site(&key);
                listed(key.to_string(), profile, opened, context)
            };
            CacheResult::List {
                folder: home.profile_path(),
                sites: sites.into_iter().map(list).collect(),
            }
        }
        CacheAction::Path { host } => {
            let named = named(host)?;
            // A site that is not stored yet has a path too.
            let site = match home.find(named.as_str()) {
                Err(StoreError::UnknownHost { .. }) => named,
                found => found?,
            };
            CacheResult::Path(home.site_path(&site))
        }
        CacheAction::Show { host } => {
            let summary = graph_summary(&home.open(named(host)?.as_str())?);
            summary.warnings.iter().for_each(|warning| context.progress.warn(warning));
            CacheResult::Show(summary.meta)
        }
        CacheAction::History { host } => {
            let host = named(host)?.to_string();
            let snapshots = home.history(&host)?.into_iter().map(|snapshot| {
                let opened = home.open_snapshot(&host, &snapshot.name);
                listed(snapshot.name, home.profile().clone(), opened, context)
            });
            CacheResult::History { snapshots: snapshots.collect(), host }
        }
        CacheAction::Clear { all: true, .. } => clear(&home.sites()?, args.yes, context)?,
        CacheAction::Clear { host, .. } => clear(&[named(host)?], args.yes, context)?,
    })
}

/// A graph that cannot be opened is listed too, with a warning.
fn listed(
    name: String,
    profile: Profile,
    opened: Result<Graph, StoreError>,
    context: &Context,
) -> Listed {
    match &opened {
        Ok(graph) => graph.warnings().iter().for_each(|warning| context.progress.warn(warning)),
        Err(error) => context.progress.warn(format_args!("{name}: {error}")),
    }
    Listed { name, profile, report: opened.ok().map(|graph| graph.report().clone()) }
}

fn clear(sites: &[SiteKey], yes: bool, context: &Context) -> Result<CacheResult, Failure> {
    let (home, mut done) = (&context.home, Vec::new());
    for named in sites {
        let host = named.as_str();
        let outcome = if yes {
            home.remove(host).map(|site| Cleared::Removed(home.site(&site).to_string()))
        } else {
            home.find(host).and_then(|site| {
                let phrases = home.phrases(&site).map_or(0, |file| file.phrases.len());
                let (site, snapshots) = (home.site(&site).to_string(), home.history(host)?.len());
                Ok(Cleared::WouldRemove { site, snapshots, phrases })
            })
        };
        done.push(match outcome {
            Ok(cleared) => cleared,
            Err(StoreError::UnknownHost { .. }) => Cleared::NotStored(home.site(named).to_string()),
            Err(error) => {
                // The failure takes the result's place, and must not hide what is already gone.
                for cleared in &done {
                    if let Cleared::Removed(site) = cleared {
                        context.progress.notice(format_args!("Removed {site}."));
                    }
                }
                return Err(error.into());
            }
        });
    }
    Ok(CacheResult::Clear(done))
}
