//! The regression audit and the self-test. `docs/audit.md` describes them.
//!
//! [`Audit::site`] takes one site of a sites file: it serves and crawls it (`visit`) or opens a
//! stored graph, scores its goals (`score`), and compares it with its golden snapshot (`assess`).

mod assess;
mod candidates;
mod data;
mod error;
mod goal;
mod outcome;
mod queries;
mod replay;
pub mod report;
mod score;
mod server;
mod shell;
mod sites;
mod trial;
mod visit;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use self::error::AuditError;
pub use self::goal::{AuditGoal, Verb};
use self::outcome::Scored;
pub use self::outcome::{Outcome, SiteOutcome};
pub use self::score::{Answered, GoalVerdict, ask};
pub use self::sites::{AuditedSite, read_sites};
pub use self::trial::{Rating, Trial, save_goals};
use self::visit::Checks;
use crate::access::Crawls;
use crate::store::{Graph, Home, StoreError};

/// Where an audit gets its graphs.
pub enum Graphs {
    /// By crawling, into a data folder for each site under this one.
    Crawl(PathBuf),
    /// From a folder that holds `NAME.json` or such a data folder.
    Folder(PathBuf),
    /// From the user's data folder.
    Stored(Home),
}

/// How to audit.
pub struct Audit {
    pub graphs: Graphs,
    /// Whether to write the golden snapshots, and so accept what differs from them.
    pub update: bool,
    /// Whether to walk the right answers after a crawl.
    pub replay: bool,
    /// The folder of the sentence encoder, if answers are to use one.
    pub model: Option<PathBuf>,
    /// The folder to write each goal's candidates to, in place of scoring the goals.
    pub candidates: Option<PathBuf>,
}

impl Audit {
    /// Audits one site. What goes wrong is part of the outcome, so that the others still run.
    pub async fn site(&self, site: &AuditedSite) -> SiteOutcome {
        let (name, sealed) = (site.name.clone(), site.sealed);
        let mut outcome = SiteOutcome { name, sealed, ..SiteOutcome::default() };
        let assessed = async {
            match self
                .graph(site, &mut outcome.checks)
                .await?
                .map(|graph| graph.with_model(self.model.clone()))
            {
                Some(graph) => match &self.candidates {
                    Some(folder) => {
                        // What the crawl did is for its own audit to report.
                        (outcome.crawl, outcome.checks) =
                            (Some(graph.report().clone()), Checks::default());
                        candidates::append(site, &graph, folder)
                    }
                    None => {
                        let host = graph.site_key();
                        self.assess(site, graph, &mut outcome)?;
                        self.check_access(site, &host, &mut outcome)
                    }
                },
                None => Ok(()),
            }
        };
        if let Err(error) = assessed.await {
            outcome.regressions.push(format!("it could not be audited: {error}"));
            let unscored = site.goals.iter().skip(outcome.goals.len());
            unscored.for_each(|goal| outcome.add(Scored::unanswered(goal)));
        }
        outcome.regressions.extend(outcome.checks.harm());
        if sealed {
            outcome.seal();
        } else {
            outcome.regressions.extend(outcome.checks.failed_replays());
        }
        outcome
    }

    /// Adds a regression for each thing that a profile reaches and must not.
    fn check_access(
        &self,
        site: &AuditedSite,
        host: &str,
        outcome: &mut SiteOutcome,
    ) -> Result<(), AuditError> {
        if site.profiles.is_empty() {
            return Ok(());
        }
        let home = match &self.graphs {
            Graphs::Stored(home) => home.clone(),
            Graphs::Crawl(folder) | Graphs::Folder(folder) => Home::at(folder.join(&site.name)),
        };
        let profiles = BTreeSet::from_iter(site.profiles.keys().chain([home.profile()]).cloned());
        let crawls = Crawls::open(&home, host, profiles)?;
        for (profile, role) in &site.profiles {
            let probes = outcome.checks.probes.as_deref();
            outcome.regressions.extend(role.must_not.breaches(profile, &crawls, probes));
        }
        Ok(())
    }

    /// The name under which a golden snapshot lists the goals that are right.
    pub fn ranking(&self) -> &'static str {
        if self.model.is_some() { "model" } else { "words" }
    }

    async fn graph(
        &self,
        site: &AuditedSite,
        checks: &mut Checks,
    ) -> Result<Option<Graph>, AuditError> {
        let folder = match &self.graphs {
            Graphs::Stored(home) => return open(home, site),
            Graphs::Crawl(folder) | Graphs::Folder(folder) => folder,
        };
        let (home, file) = (folder.join(&site.name), folder.join(format!("{}.json", site.name)));
        let home = Home::at(home);
        if matches!(self.graphs, Graphs::Crawl(_)) {
            visit::visit(site, &home, self.model.as_deref(), self.replay).await?;
        } else if file.is_file() {
            return Ok(Some(Graph::from_file(&file)?));
        }
        *checks = Checks::kept_in(&home)?;
        match home.sites()?.as_slice() {
            [only] => Ok(Some(home.open_crawled(only.as_str())?)),
            _ => open(&home, site),
        }
    }
}

fn open(home: &Home, site: &AuditedSite) -> Result<Option<Graph>, AuditError> {
    let Ok(start) = site.start_url(site.port) else { return Ok(None) };
    match home.open_crawled(start.as_str()) {
        Err(StoreError::UnknownHost { .. }) => Ok(None),
        graph => Ok(Some(graph?)),
    }
}
