//! The sites file: which apps to audit, how to reach them, and what to ask.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use super::queries::QueryCheck;
use super::{AuditError, AuditGoal};
use crate::access::Forbidden;
use crate::model::{Profile, parse_typed_url};
use crate::text_file::{json, spelling};

type Object = Map<String, Value>;

const SITE_KEYS: &[&str] = &[
    "name",
    "file",
    "start",
    "start_url",
    "serve",
    "port",
    "login",
    "crawl",
    "replay",
    "max_states",
    "max_depth",
    "data",
    "data_ignore",
    "data_folder",
    "data_dump",
    "sealed",
    "goals",
    "queries",
    "profiles",
];
const GOAL_KEYS: &[&str] = &["verb", "text", "goal", "phrasing", "start", "expect"];

/// One app.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AuditedSite {
    pub name: String,
    /// A URL, or a path on the app that `serve` starts.
    #[serde(alias = "start_url")]
    pub start: String,
    /// A shell command that serves the app on loopback, at `$PORT`.
    pub serve: Option<String>,
    /// The port to serve on when it is free.
    pub port: Option<u16>,
    pub login: Option<Login>,
    /// Flags for `pwg crawl`.
    pub crawl: Vec<String>,
    /// Flags for `pwg perform`.
    pub replay: Vec<String>,
    pub max_states: Option<usize>,
    pub max_depth: Option<usize>,
    /// The files, folders and API paths that a crawl must leave unchanged.
    pub data: Vec<String>,
    pub data_ignore: Vec<String>,
    /// A shell command that prints the folder where the paths of `data` begin.
    pub data_folder: Option<String>,
    /// A shell command that writes a database server's data into files that `data` lists.
    pub data_dump: Option<String>,
    /// Whether the site is kept for measuring, so that reports give only its totals.
    pub sealed: bool,
    pub goals: Vec<AuditGoal>,
    pub queries: Vec<QueryCheck>,
    /// The other users to crawl as. `default` is the site's own login.
    pub profiles: BTreeMap<Profile, Role>,
    /// Where the site's commands run.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub golden: PathBuf,
}

/// A profile of a site: how it signs in, and what it must not reach.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Role {
    /// None for a visitor.
    pub login: Option<Login>,
    /// Where its crawl begins, if not where the site's does.
    pub start: Option<String>,
    pub must_not: Forbidden,
}

/// A login form.
#[derive(Clone, Debug, Deserialize)]
pub struct Login {
    #[serde(alias = "url")]
    pub path: String,
    pub password: Option<String>,
    /// The environment variable that holds the password.
    pub password_env: Option<String>,
    /// `username`, and any other key of a login config.
    #[serde(flatten)]
    pub rest: Object,
}

impl AuditedSite {
    /// Where a crawl begins, given the port of an app that is served.
    pub fn start_url(&self, port: Option<u16>) -> Result<Url, String> {
        match (self.start.starts_with('/'), port) {
            (true, Some(port)) => parse_typed_url(&format!("127.0.0.1:{port}{}", self.start)),
            (true, None) => Err("it is a path, and the site has no \"port\" or \"serve\"".into()),
            (false, _) => parse_typed_url(&self.start),
        }
    }
}

/// Reads a sites file, and gives the sites that are named, or all if none is.
pub fn read_sites(path: &Path, names: &[String]) -> Result<Vec<AuditedSite>, AuditError> {
    let mut top = read_object(path)?;
    spelling::check_keys(&top.clone().into(), &["defaults", "sites"])
        .map_err(|cause| invalid(path, cause))?;
    let defaults = match top.get("defaults") {
        None | Some(Value::Null) => Object::new(),
        Some(Value::Object(defaults)) => defaults.clone(),
        Some(_) => return Err(invalid(path, "\"defaults\" is not an object")),
    };
    let entries = match top.remove("sites") {
        Some(Value::Array(entries)) => entries,
        None if top.contains_key("name") => vec![Value::Object(top)],
        _ => return Err(invalid(path, "it has neither a list of \"sites\" nor a \"name\"")),
    };
    let mut sites: Vec<AuditedSite> = Vec::new();
    for entry in entries {
        let site = read_site(path, defaults.clone(), entry)?;
        if sites.iter().any(|other| other.name == site.name) {
            return Err(invalid(path, format!("two sites are called {}", site.name)));
        }
        sites.push(site);
    }
    if let Some(name) = names.iter().find(|&name| sites.iter().all(|site| site.name != *name)) {
        let known = sites.into_iter().map(|site| site.name).collect();
        return Err(AuditError::UnknownSite { name: name.clone(), known });
    }
    sites.retain(|site| names.is_empty() || names.contains(&site.name));
    Ok(sites)
}

/// An entry's own keys win over those of its `file`, and those over the defaults.
fn read_site(path: &Path, mut keys: Object, entry: Value) -> Result<AuditedSite, AuditError> {
    let Value::Object(entry) = entry else { return Err(invalid(path, "a site is not an object")) };
    let file = entry.get("file").and_then(Value::as_str).map(|file| path.with_file_name(file));
    if let Some(file) = &file {
        keys.extend(read_object(file)?);
    }
    keys.extend(entry);
    let own = file.as_deref().unwrap_or(path);
    let name = keys.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
    let is_plain = |c: char| c.is_alphanumeric() || "._-".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        let cause = format!("the site name \"{name}\" is not a word of letters, digits and ._-");
        return Err(invalid(own, cause));
    }
    let fault = |cause: String| invalid(own, format!("in the site {name}: {cause}"));
    for entry in keys.get_mut("queries").and_then(Value::as_array_mut).into_iter().flatten() {
        if entry.is_string() {
            *entry = serde_json::json!({ "query": entry });
        }
    }
    let keys = Value::Object(keys);
    spelling::check_keys(&keys, SITE_KEYS).map_err(fault)?;
    for (at, goal) in keys["goals"].as_array().into_iter().flatten().enumerate() {
        spelling::check_keys(goal, GOAL_KEYS)
            .map_err(|cause| fault(format!("goals[{at}]: {cause}")))?;
    }
    let mut site: AuditedSite =
        serde_path_to_error::deserialize(keys).map_err(|error| fault(error.to_string()))?;
    site.start_url(site.port.or(site.serve.as_ref().map(|_| 1)))
        .map_err(|cause| fault(format!("\"start\" is no web URL: {cause}")))?;
    if site.goals.iter().any(|goal| goal.text.trim().is_empty()) {
        return Err(fault("a goal has no text".into()));
    }
    let mut names = HashSet::new();
    for (at, query) in site.queries.iter_mut().enumerate() {
        query.prepare(own).map_err(|cause| fault(format!("queries[{at}]: {cause}")))?;
        if !names.insert(query.name().to_owned()) {
            return Err(fault(format!("two queries are called {}", query.name())));
        }
    }
    if site.sealed && !(site.queries.is_empty() && site.profiles.is_empty()) {
        return Err(fault(
            "a sealed site gives only its totals, so it has no queries or profiles".into(),
        ));
    }
    let signs_in =
        |flag: &String| flag.starts_with("--login-config") || flag.starts_with("--relogin-cmd");
    if !site.profiles.is_empty() && site.crawl.iter().any(signs_in) {
        return Err(fault(
            "every profile would use the login in \"crawl\"; give it as \"login\"".into(),
        ));
    }
    let own_role = site.profiles.get(&Profile::default());
    if own_role.is_some_and(|role| role.login.is_some() || role.start.is_some()) {
        return Err(fault("the profile default has the site's own login and start".into()));
    }
    let golden = own.with_file_name(format!("{name}.golden.json"));
    Ok(AuditedSite { folder: path.with_file_name("."), golden, ..site })
}

pub(super) fn read_object(path: &Path) -> Result<Object, AuditError> {
    json::read(path).map_err(|cause| invalid(path, cause))
}

pub(super) fn invalid(path: &Path, cause: impl ToString) -> AuditError {
    AuditError::Sites { path: path.to_owned(), cause: cause.to_string() }
}
