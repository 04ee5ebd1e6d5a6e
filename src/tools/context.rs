//! What a tool works on: the data folder, and as much else as its caller is trusted with.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::jobs::Jobs;
use super::{Access, Failure, FileArg, ProgressHandle, Status};
use crate::advice::spell_flags;
use crate::model::Profile;
use crate::store::{Graph, Home};

/// The arguments that choose a graph.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Source {
    /// A crawled site: its host, with the port if several share the host. Give this or graph.
    #[arg(long, display_order = 90)]
    #[arg(help = "The crawled site to ask about; not needed when there is only one")]
    pub host: Option<String>,
    /// A graph file to read in place of a crawled site.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "snapshot"], display_order = 91)]
    #[arg(help = "Read this graph file in place of a crawled site")]
    pub graph: Option<FileArg>,
    /// An earlier snapshot of the site, by its name or number. The latest if left out.
    #[arg(long, value_name = "NAME", display_order = 92)]
    #[arg(help = "Ask about an earlier snapshot, from `pwg cache history`")]
    pub snapshot: Option<String>,
}

impl Source {
    /// Takes a positional argument as the graph file.
    pub fn take_file(&mut self, file: PathBuf) -> Result<(), Failure> {
        if self.host.is_some() || self.graph.is_some() {
            let name = file.display();
            return Err(Failure::usage(format!("\"{name}\" is taken as a graph file here"))
                .hint(spell_flags("Leave it out, or leave out --host and --graph.")));
        }
        self.graph = Some(file.into());
        Ok(())
    }

    /// Unless a site or a file was named, takes the site of `url`, else the only stored site.
    pub fn infer_host(&mut self, url: Option<&str>, context: &Context) -> Result<(), Failure> {
        if self.host.is_none() && self.graph.is_none() {
            self.host = Some(url.map_or_else(|| context.only_site(), |url| Ok(url.to_owned()))?);
        }
        Ok(())
    }
}

/// What a call works on, and what its caller is allowed.
#[derive(Clone)]
pub struct Context {
    pub home: Home,
    pub access: Access,
    /// Whether the operator lets calls write to a site.
    pub allow_writes: bool,
    /// The real paths of the login configs that the operator lets calls name.
    pub logins: Vec<PathBuf>,
    pub progress: ProgressHandle,
}

impl Context {
    /// Uses the data folder that the environment names.
    pub fn new(access: Access) -> Result<Self, Failure> {
        Ok(Self::at(Home::locate()?, access))
    }

    pub fn at(home: Home, access: Access) -> Self {
        Self {
            home,
            allow_writes: access.is_trusted(),
            access,
            logins: Vec::new(),
            progress: ProgressHandle::default(),
        }
    }

    /// The same context for the profile of this name, if one is named.
    pub fn in_profile(&self, name: Option<&str>) -> Result<Self, Failure> {
        let Some(name) = name else { return Ok(self.clone()) };
        let profile = name.parse::<Profile>().map_err(Failure::usage)?;
        Ok(Self { home: self.home.clone().with_profile(profile), ..self.clone() })
    }

    /// The path of a login config. It says which password goes to which site, so an allowed folder
    /// is not enough: a caller can have a site's file downloaded into that.
    pub fn admit_login(&self, file: &FileArg) -> Result<PathBuf, Failure> {
        if self.access.is_trusted() {
            return self.access.admit(file);
        }
        self.logins.iter().find(|login| file.names(login)).cloned().ok_or_else(|| {
            Failure::new(Status::Forbidden, "tools may not use that login config")
                .hint("The operator can allow one with --allow-login.")
        })
    }

    /// Refuses a call that asks to write to a site, unless the operator allows that too.
    pub fn permit_writes(&self) -> Result<(), Failure> {
        self.allow_writes.then_some(()).ok_or_else(|| {
            Failure::new(Status::Forbidden, "tools may not write to a site")
                .hint("The operator can allow that with --allow-writes.")
        })
    }

    /// Opens the graph that the arguments choose.
    pub fn open(&self, source: &Source) -> Result<Graph, Failure> {
        let graph = match (&source.host, &source.graph, &source.snapshot) {
            (Some(host), None, None) => self.home.open(host)?,
            (Some(host), None, Some(snapshot)) => self.home.open_snapshot(host, snapshot)?,
            (None, Some(file), None) => {
                Graph::from_file(&self.access.admit(file)?)?.with_model(self.home.model())
            }
            (None, Some(_), Some(_)) => {
                let failure = Failure::usage("a graph file has no snapshots");
                return Err(failure.hint("Leave out snapshot, or give host in place of graph."));
            }
            _ => {
                let failure = Failure::usage("exactly one of host and graph is needed");
                return Err(failure.hint(self.site_advice()?));
            }
        };
        Ok(graph.in_profile(self.home.profile()))
    }

    /// The same, without what was recorded between crawls.
    pub fn open_crawled(&self, source: &Source) -> Result<Graph, Failure> {
        match source {
            Source { host: Some(host), graph: None, snapshot: None } => {
                Ok(self.home.open_crawled(host)?)
            }
            _ => self.open(source),
        }
    }

    fn only_site(&self) -> Result<String, Failure> {
        let failure = match self.home.sites()?.as_slice() {
            [only] => return Ok(only.to_string()),
            [] => Failure::new(Status::NoCacheForHost, "no site has been crawled"),
            _ => Failure::usage(spell_flags("there are several sites, so --host must name one")),
        };
        Err(failure.hint(self.site_advice()?))
    }

    /// A sentence that says which sites there are to choose from.
    pub fn site_advice(&self) -> Result<String, Failure> {
        let sites: Vec<_> = self.home.sites()?.iter().map(ToString::to_string).collect();
        let elsewhere = if sites.is_empty() { self.home.all_sites()? } else { Vec::new() };
        Ok(match sites.as_slice() {
            [] if !elsewhere.is_empty() => {
                "Only other profiles have sites. `pwg cache list` names them.".to_owned()
            }
            [] => "Crawl a site first, with `pwg crawl URL`.".to_owned(),
            sites => format!("The crawled hosts are: {}.", sites.join(", ")),
        })
    }

    pub(super) fn jobs(&self) -> Jobs {
        Jobs::new(self.home.path())
    }
}
