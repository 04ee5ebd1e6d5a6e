//! The data folder, and finding a site in it.

use std::collections::BTreeSet;
use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::actions::store_actions;
use super::error::At;
use super::import::Import;
use super::open_graphs::OpenGraphs;
use super::recorded::Log;
use super::site_dir::{self, SiteDir, Snapshot};
use super::{Graph, StoreError};
use crate::disk;
use crate::model::{Profile, Site, SiteKey, hide_login};
use crate::secrets::{Redactor, Vault};

/// How many finished snapshots of a site are kept unless `PWG_KEEP` says otherwise.
const KEEP: usize = 5;

/// The folder that holds all that pwg stores, as one profile sees it. Nothing is created until
/// something is written.
#[derive(Clone, Debug)]
pub struct Home {
    path: PathBuf,
    profile: Profile,
    keep: Option<usize>,
    open_graphs: Option<Arc<OpenGraphs>>,
}

/// A graph file that has become a site's newest snapshot.
pub struct Imported {
    pub graph: Graph,
    pub snapshot: String,
    /// The part of the time that went into making the written store a snapshot.
    pub publishing: Duration,
}

impl Home {
    /// The folder that `PWG_HOME` names, else `PINCHTAB_WEBGRAPH_HOME`, else `pwg` in the
    /// platform's data folder.
    pub fn locate() -> Result<Self, StoreError> {
        let mut named = ["PWG_HOME", "PINCHTAB_WEBGRAPH_HOME"].into_iter().filter_map(env::var_os);
        let path = match named.find(|value| !value.is_empty()).map(PathBuf::from) {
            Some(path) => match path.strip_prefix("~") {
                Ok(rest) => dirs::home_dir().ok_or(StoreError::NoHome)?.join(rest),
                Err(_) => path,
            },
            None => dirs::data_dir().ok_or(StoreError::NoHome)?.join("pwg"),
        };
        Ok(Self::at(path))
    }

    /// The data folder at this path.
    pub fn at(path: PathBuf) -> Self {
        Self { path, profile: Profile::default(), keep: None, open_graphs: None }
    }

    /// The same data folder, with the sites and saved logins of another profile.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// The same data folder for a server, which keeps a graph open for a few seconds after a call.
    pub fn keeping_graphs_open(self) -> Self {
        Self { open_graphs: Some(OpenGraphs::start()), ..self }
    }

    /// The profile whose sites and saved logins are read and written.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The folder of this profile's sites, crawl locks and saved logins. For the default profile
    /// that is the data folder itself.
    pub fn profile_path(&self) -> PathBuf {
        if self.profile.is_default() {
            self.path.clone()
        } else {
            self.path.join("profiles").join(self.profile.as_str())
        }
    }

    /// A site with this profile.
    pub fn site(&self, key: &SiteKey) -> Site {
        Site { key: key.clone(), profile: self.profile.clone() }
    }

    /// The same data folder for each profile that has a folder.
    pub fn in_each_profile(&self) -> Result<Vec<Self>, StoreError> {
        let names = site_dir::list(&self.path.join("profiles"))?;
        let mut profiles: BTreeSet<_> = names.iter().filter_map(|name| name.parse().ok()).collect();
        profiles.insert(Profile::default());
        let homes = profiles.into_iter().map(|profile| self.clone().with_profile(profile));
        Ok(homes.filter(|home| home.profile_path().is_dir()).collect())
    }

    /// The stored sites of every profile, sorted by key and then by profile.
    pub fn all_sites(&self) -> Result<Vec<Site>, StoreError> {
        let mut all = Vec::new();
        for home in self.in_each_profile()? {
            all.extend(home.sites()?.iter().map(|key| home.site(key)));
        }
        all.sort();
        Ok(all)
    }

    /// The profiles that have a site stored, sorted. A bare host stands for each of its ports.
    pub fn profiles_of(&self, site: &SiteKey) -> Result<Vec<Profile>, StoreError> {
        let matching = self.all_sites()?.into_iter().filter(|stored| site.can_mean(&stored.key));
        let profiles: BTreeSet<_> = matching.map(|stored| stored.profile).collect();
        Ok(profiles.into_iter().collect())
    }

    /// Keeps this many finished snapshots of each site, whatever `PWG_KEEP` says.
    #[cfg(test)]
    pub(super) fn keeping(self, keep: usize) -> Self {
        Self { keep: Some(keep), ..self }
    }

    pub(super) fn keep(&self) -> Result<usize, StoreError> {
        match (self.keep, env::var("PWG_KEEP").ok().filter(|text| !text.is_empty())) {
            (None, Some(text)) => text
                .trim()
                .parse()
                .ok()
                .filter(|&keep| keep > 0)
                .ok_or(StoreError::InvalidKeep(text)),
            (keep, _) => Ok(keep.unwrap_or(KEEP)),
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder of the sentence encoder: the one that `PWG_MODEL` names, else the installed one.
    pub fn model(&self) -> Option<PathBuf> {
        match env::var_os("PWG_MODEL").filter(|value| !value.is_empty()) {
            Some(value) => (value != "none").then(|| value.into()),
            None => crate::encoder::installed(&self.path.join("models")),
        }
    }

    /// A redactor for the secrets that the user has registered.
    pub fn redactor(&self) -> Result<Redactor, StoreError> {
        Ok(Vault::open(&self.path)?.redactor()?)
    }

    /// Creates a subfolder that all profiles share and only the user can read.
    pub fn private_dir(&self, name: &str) -> Result<PathBuf, StoreError> {
        let path = self.path.join(name);
        site_dir::create_private(&path)?;
        Ok(path)
    }

    /// Creates a subfolder of [`Self::profile_path`] that only the user can read.
    pub fn private_profile_dir(&self, name: &str) -> Result<PathBuf, StoreError> {
        let path = self.profile_path().join(name);
        site_dir::create_private(&path)?;
        Ok(path)
    }

    /// The names in a subfolder of [`Self::profile_path`], which need not exist.
    pub fn profile_files(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        site_dir::list(&self.profile_path().join(folder))
    }

    /// The folder of a site, whether or not it exists.
    pub fn site_path(&self, site: &SiteKey) -> PathBuf {
        self.profile_path().join("sites").join(file_name(site))
    }

    pub(super) fn site_dir(&self, site: &SiteKey) -> SiteDir {
        SiteDir {
            path: self.site_path(site),
            model: self.model(),
            open_graphs: self.open_graphs.clone(),
        }
    }

    fn caches_dir(&self) -> PathBuf {
        self.profile_path().join("caches")
    }

    /// pinchtab-webgraph's graph files, by site.
    fn cache_files(&self) -> Result<Vec<(SiteKey, PathBuf)>, StoreError> {
        let dir = self.caches_dir();
        let file =
            |name: String| Some((SiteKey::parse(name.strip_suffix(".json")?)?, dir.join(name)));
        Ok(site_dir::list(&dir)?.into_iter().filter_map(file).collect())
    }

    /// The sites that have a folder, even if only for a crawl that published nothing.
    fn folders(&self) -> Result<Vec<SiteKey>, StoreError> {
        let names = site_dir::list(&self.profile_path().join("sites"))?;
        let key = |name: &String| serde_json::from_value(name.replace('+', ":").into()).ok();
        let keys = names.iter().filter_map(key);
        Ok(keys.filter(|site| self.site_path(site).is_dir()).collect())
    }

    /// The stored sites, sorted. pinchtab-webgraph's cache files count, and so do folders that
    /// cannot be read: opening such a site says why.
    pub fn sites(&self) -> Result<Vec<SiteKey>, StoreError> {
        let mut sites: BTreeSet<_> =
            self.cache_files()?.into_iter().map(|(site, _)| site).collect();
        for site in self.folders()? {
            let dir = self.site_dir(&site);
            let is_empty = dir.snapshots().is_ok_and(|all| all.is_empty())
                && Log::of(&dir).length().is_ok_and(|length| length == 0);
            if !is_empty {
                sites.insert(site);
            }
        }
        Ok(sites.into_iter().collect())
    }

    /// The site that a host, a host and port, or a URL names. A bare host will do when only one
    /// site is on it.
    pub fn find(&self, host: &str) -> Result<SiteKey, StoreError> {
        self.find_among(host, self.sites()?)
    }

    /// The key that a host, a host and port, or a URL stands for, whether or not it is stored.
    pub(crate) fn key(host: &str) -> Result<SiteKey, StoreError> {
        SiteKey::parse(host).ok_or_else(|| StoreError::InvalidHost { host: hide_login(host) })
    }

    fn find_among(&self, host: &str, sites: Vec<SiteKey>) -> Result<SiteKey, StoreError> {
        let key = Self::key(host)?;
        if sites.contains(&key) {
            return Ok(key);
        }
        let matching: Vec<_> = sites.into_iter().filter(|site| key.can_mean(site)).collect();
        match matching.as_slice() {
            [] => Err(self.unknown(host)),
            [site] => Ok(site.clone()),
            several => {
                let sites = several.iter().map(SiteKey::to_string).collect();
                Err(StoreError::AmbiguousHost { host: hide_login(host), sites })
            }
        }
    }

    fn unknown(&self, host: &str) -> StoreError {
        // The other profiles are only a hint, so a failure to list them is not reported.
        let found = SiteKey::parse(host).and_then(|key| self.profiles_of(&key).ok());
        let mut other_profiles = found.unwrap_or_default();
        other_profiles.retain(|other| *other != self.profile);
        StoreError::UnknownHost {
            host: hide_login(host),
            profile: self.profile.clone(),
            other_profiles,
            caches_dir: self.caches_dir(),
        }
    }

    /// Opens a site's current snapshot together with its records, replay statistics and phrases.
    pub fn open(&self, host: &str) -> Result<Graph, StoreError> {
        self.open_site(&self.find(host)?)
    }

    /// As [`Self::open`], for a key that [`Self::sites`] or [`Self::find`] gave.
    pub fn open_site(&self, site: &SiteKey) -> Result<Graph, StoreError> {
        let dir = self.site_dir(site);
        let log = Log::of(&dir);
        let graph = if log.length()? == 0 {
            self.crawled(site)?
        } else if dir.current()?.is_none() && self.cache_files()?.iter().any(|(key, _)| key == site)
        {
            let mut graph = self.crawled(site)?;
            if dir.current()?.is_some() {
                dir.open_with_records(site)?
            } else {
                let (log, file) = (log.path().display(), graph.path().display());
                let warning =
                    format!("the records in {log} are left out until {file} can be imported");
                graph.warnings.push(warning);
                graph
            }
        } else {
            dir.open_with_records(site)?
        };
        let graph = self.with_phrases_of(site, graph);
        Ok(graph.in_profile(&self.profile).with_tracks(dir.tracks()?.into()))
    }

    /// Opens a site's current snapshot alone.
    pub fn open_crawled(&self, host: &str) -> Result<Graph, StoreError> {
        self.crawled(&self.find(host)?)
    }

    /// Opens a site's current snapshot. A cache file of pinchtab-webgraph is imported on first use.
    fn crawled(&self, site: &SiteKey) -> Result<Graph, StoreError> {
        if let Some(graph) = self.open_current(site)? {
            return Ok(graph);
        }
        let file = self.cache_files()?.into_iter().find(|(key, _)| key == site);
        let (_, path) = file.ok_or_else(|| self.unknown(site.as_str()))?;
        match self.import(site, Import::read_graph(&path)?) {
            Ok(imported) => Ok(imported.graph),
            // A crawl holds the lock, or the folder is read-only. Read the file directly instead.
            Err(_) => Ok(Graph::from_file(&path)?.with_model(self.model())),
        }
    }

    /// Stores a graph file as a site's newest snapshot, whole or not at all. An interrupted crawl of
    /// the site can still be resumed afterwards.
    pub fn import(&self, site: &SiteKey, mut import: Import) -> Result<Imported, StoreError> {
        let (dir, keep) = (self.site_dir(site), self.keep()?);
        dir.check_format()?;
        let _lock = self.lock(site)?;
        dir.create()?;
        import.report.host = site.to_string();
        let mut earlier = dir.earlier_actions();
        if earlier.is_empty() {
            earlier = import.actions()?;
        }
        let mut written = Instant::now();
        let snapshot = dir.publish_new(|store| {
            import.write(store.clone())?;
            written = Instant::now();
            store_actions(store, &earlier)
        })?;
        let publishing = written.elapsed();
        dir.clean(keep)?;
        let gone = || StoreError::Damaged(format!("snapshot {snapshot} is gone"));
        Ok(Imported { graph: dir.open(&snapshot)?.ok_or_else(gone)?, snapshot, publishing })
    }

    /// Opens a site's current snapshot, if it has one.
    pub(crate) fn open_current(&self, site: &SiteKey) -> Result<Option<Graph>, StoreError> {
        self.site_dir(site).open_current()
    }

    /// Opens the snapshot that a running or interrupted crawl of a site has published, if any.
    pub fn open_unfinished(&self, site: &SiteKey) -> Result<Option<Graph>, StoreError> {
        let dir = self.site_dir(site);
        let newest = dir.snapshots()?.into_iter().next().filter(|snapshot| !snapshot.finished);
        newest.map_or(Ok(None), |snapshot| dir.open(&snapshot.name))
    }

    /// A site's finished snapshots, newest first.
    pub fn history(&self, host: &str) -> Result<Vec<Snapshot>, StoreError> {
        let mut all = self.site_dir(&self.find(host)?).snapshots()?;
        all.retain(|snapshot| snapshot.finished);
        Ok(all)
    }

    /// Opens one snapshot of a site, by its name or its number.
    pub fn open_snapshot(&self, host: &str, name: &str) -> Result<Graph, StoreError> {
        let site = self.find(host)?;
        let dir = self.site_dir(&site);
        let all = dir.snapshots()?;
        let found = all.iter().find(|one| one.name == name || name.parse() == Ok(one.number));
        found.map(|one| dir.open(&one.name)).transpose()?.flatten().ok_or_else(|| {
            let known = all.into_iter().map(|one| one.name).collect();
            StoreError::UnknownSnapshot { site: site.to_string(), name: name.into(), known }
        })
    }

    /// Removes all that is stored of a site, its cache file too, and says which site
    /// that was. It waits until no [`Graph`] of the site is open, so the caller must hold none.
    pub fn remove(&self, host: &str) -> Result<SiteKey, StoreError> {
        let all: BTreeSet<_> = self.sites()?.into_iter().chain(self.folders()?).collect();
        let site = self.find_among(host, all.into_iter().collect())?;
        let _lock = self.lock(&site)?;
        let dir = self.site_dir(&site);
        // While readers are waited for, the records would make a graph without their snapshot.
        site_dir::remove(Log::of(&dir).path())?;
        dir.remove_all()?;
        for (_, path) in self.cache_files()?.iter().filter(|(key, _)| *key == site) {
            site_dir::remove(path)?;
        }
        Ok(site)
    }

    /// Takes a site's crawl lock, which is released when the result is dropped.
    pub(super) fn lock(&self, site: &SiteKey) -> Result<File, StoreError> {
        let path = self.private_profile_dir("locks")?.join(format!("{}.lock", file_name(site)));
        disk::try_lock(&path).at(&path)?.ok_or_else(|| StoreError::Busy(self.site(site)))
    }
}

/// A site's key as a name that every file system takes.
fn file_name(site: &SiteKey) -> String {
    site.as_str().replace(':', "+")
}
