//! Serving a site, crawling it, and checking that the crawl did no harm.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::process::Command;
use url::Url;

use super::data::Fingerprint;
use super::replay::{ReplayEnd, Replayed, replay};
use super::server::{Server, free_port};
use super::shell::output_of;
use super::sites::Login;
use super::{AuditError, AuditedSite};
use crate::access::Probe;
use crate::auth::{SiteSettings, is_session_alive};
use crate::model::{SiteKey, first_few};
use crate::store::Home;

/// The file beside a crawl's graph that holds its [`Checks`]. It also marks the folder as an audit's.
const CHECKS: &str = "audit-checks.json";

/// How many changed pieces of data are named.
const NAMED: usize = 8;

/// Whether a crawl did harm, and whether its answers work. `None` means not checked.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Checks {
    /// The files, database columns and API paths that changed.
    pub data_changed: Option<Vec<String>>,
    pub still_signed_in: Option<bool>,
    pub replays: Option<Vec<Replayed>>,
    /// What each profile got at the pages that only others saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probes: Option<Vec<Probe>>,
}

impl Checks {
    /// Reads the checks that were saved in a data folder after its crawl.
    pub fn kept_in(home: &Home) -> Result<Self, AuditError> {
        let path = home.path().join(CHECKS);
        let read = || Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
        if path.exists() { read().map_err(AuditError::at(&path)) } else { Ok(Self::default()) }
    }

    fn keep_in(&self, home: &Home) -> Result<(), AuditError> {
        let path = home.path().join(CHECKS);
        std::fs::write(&path, json!(self).to_string()).map_err(AuditError::at(&path))
    }

    pub fn failed_replays(&self) -> impl Iterator<Item = String> {
        let failed = self.replays.iter().flatten().filter(|one| one.arrival == ReplayEnd::Failed);
        failed.map(|one| {
            format!(
                "the answer to “{}” could not be replayed: {}",
                one.goal,
                one.trouble.join("; ")
            )
        })
    }

    pub fn harm(&self) -> impl Iterator<Item = String> + use<> {
        let changed = self.data_changed.as_ref().filter(|names| !names.is_empty());
        let changed = changed.map(|names| format!("its data changed: {}", first_few(names, NAMED)));
        let signed_out = self.still_signed_in == Some(false);
        changed.into_iter().chain(signed_out.then(|| "the crawl signed the user out".to_owned()))
    }
}

/// Crawls a site into a data folder, in place of the last audit's crawl, and keeps its checks there.
pub async fn visit(
    site: &AuditedSite,
    home: &Home,
    model: Option<&Path>,
    replays: bool,
) -> Result<(), AuditError> {
    clear(home)?;
    let port = site.serve.as_ref().map(|_| free_port(site.port)).transpose()?;
    let start = site.start_url(port.or(site.port)).map_err(AuditError::Step)?;
    let _server = match &site.serve {
        Some(line) => {
            Some(Server::start(site, line, &start, &home.path().join("server.log")).await?)
        }
        None => None,
    };
    let before =
        if site.data.is_empty() { None } else { Fingerprint::take(site, &start).await?.into() };

    // The crawl gets the session and not the password, or it would sign in again unnoticed.
    let homes = site.profiles.keys().map(|profile| home.clone().with_profile(profile.clone()));
    let sessions = |home: Home| Sessions(home.profile_path().join("sessions"));
    let _sessions: Vec<_> = homes.chain([home.clone()]).map(sessions).collect();
    if let Some(login) = &site.login {
        sign_in(login, &start, home).await.map_err(without_cause(site, "signing in"))?;
    }
    let mut crawled =
        crawl(site, &start, home, model).await.map_err(without_cause(site, "the crawl"));

    let mut checks = Checks::default();
    if replays && crawled.is_ok() {
        checks.replays = Some(replay(site, &start, home, model).await?);
    }
    if !site.profiles.is_empty() && crawled.is_ok() {
        let probes =
            visit_as_others(site, &start, home).await.map_err(without_cause(site, "a profile"));
        crawled = probes.map(|probes| checks.probes = Some(probes));
    }
    if let Some(before) = before {
        checks.data_changed = Some(before.changes(&Fingerprint::take(site, &start).await?));
    }
    if site.login.is_some() {
        let alive = is_session_alive(home, &SiteSettings::new(start)).await;
        checks.still_signed_in = Some(alive.map_err(|error| AuditError::Step(error.to_string()))?);
    }
    checks.keep_in(home)?;
    // If the crawl did harm, that explains its failure better than its own error does. Signing
    // itself out is an example.
    if checks.harm().next().is_some() { Ok(()) } else { crawled }
}

/// Crawls as each other profile, and then has every profile try the pages that only others saw.
async fn visit_as_others(
    site: &AuditedSite,
    start: &Url,
    home: &Home,
) -> Result<Vec<Probe>, AuditError> {
    #[derive(Deserialize)]
    struct Probed {
        probes: Vec<Probe>,
    }
    for (profile, role) in site.profiles.iter().filter(|(profile, _)| !profile.is_default()) {
        let home = home.clone().with_profile(profile.clone());
        let visited = async {
            let own = start.join(role.start.as_deref().unwrap_or(start.as_str()));
            let own =
                own.map_err(|error| AuditError::Step(format!("its start is no URL: {error}")))?;
            if let Some(login) = &role.login {
                sign_in(login, &own, &home).await?;
            }
            crawl(site, &own, &home, None).await
        };
        visited
            .await
            .map_err(|error| AuditError::Step(format!("as the profile {profile}: {error}")))?;
    }
    let mut command = pwg("access", home)?;
    command.args(["--probe", "--json", &format!("--host={start}")]).args(&site.replay);
    let output =
        command.kill_on_drop(true).output().await.map_err(AuditError::at("pwg".as_ref()))?;
    let result: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let cause = result["error"].as_str().unwrap_or("it gave no result");
    let probed = Probed::deserialize(&result).map(|result| result.probes);
    probed.map_err(|_| AuditError::Step(format!("the probe of its profiles failed: {cause}")))
}

/// For a sealed site, replaces an error by the mere fact that `work` failed.
fn without_cause(site: &AuditedSite, work: &str) -> impl FnOnce(AuditError) -> AuditError {
    let bare = site.sealed.then(|| format!("{work} failed, and the site is sealed"));
    |error| bare.map_or(error, AuditError::Step)
}

/// Empties the folder, but only if an audit made it.
fn clear(home: &Home) -> Result<(), AuditError> {
    let path = home.path();
    if path.join(CHECKS).exists() {
        std::fs::remove_dir_all(path).map_err(AuditError::at(path))?;
    } else if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let cause = format!("{} is not an audit's; choose another --out", path.display());
        return Err(AuditError::Step(cause));
    }
    home.private_dir("")?;
    Checks::default().keep_in(home)
}

/// Removes the saved sessions when dropped, since CI publishes the audit's folder.
struct Sessions(PathBuf);

impl Drop for Sessions {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0); // A site with no login has none.
    }
}

/// A command that runs pwg itself, so that a site's flags mean what they do on the command line.
pub(super) fn pwg(verb: &str, home: &Home) -> Result<Command, AuditError> {
    let mut command =
        Command::new(std::env::current_exe().map_err(AuditError::at("pwg".as_ref()))?);
    command.arg(verb).env("PWG_HOME", home.path());
    if !home.profile().is_default() {
        command.args(["--profile", home.profile().as_str()]);
    }
    Ok(command)
}

async fn sign_in(login: &Login, start: &Url, home: &Home) -> Result<(), AuditError> {
    let url = start.join(&login.path);
    let url =
        url.map_err(|error| AuditError::Step(format!("its login path is no URL: {error}")))?;
    let (mut command, mut entry) = (pwg("login", home)?, login.rest.clone());
    entry.insert("url".into(), url.as_str().into());
    let from_variable = login.password_env.as_ref().map(|name| {
        std::env::var(name)
            .map_err(|_| AuditError::Step(format!("the variable {name} holds no password")))
    });
    if let Some(password) = from_variable.transpose()?.or(login.password.clone()) {
        command.env("PWG_PASSWORD", password);
    }
    let path = home.path().join("login-config.json");
    let config = json!({ SiteKey::of(start).as_str(): Value::Object(entry) });
    std::fs::write(&path, config.to_string()).map_err(AuditError::at(&path))?;
    output_of("signing in", command.arg("--config").arg(path)).await.map(drop)
}

async fn crawl(
    site: &AuditedSite,
    start: &Url,
    home: &Home,
    model: Option<&Path>,
) -> Result<(), AuditError> {
    let mut command = pwg("crawl", home)?;
    command.args([start.as_str(), "--quiet"]);
    command.env("PWG_MODEL", model.unwrap_or("none".as_ref()));
    for (flag, limit) in [("--max-states", site.max_states), ("--max-depth", site.max_depth)] {
        command.args(limit.map(|limit| format!("{flag}={limit}")));
    }
    output_of("the crawl", command.args(&site.crawl)).await.map(drop)
}
