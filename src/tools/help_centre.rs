//! The help centre that the data folder keeps for a site and profile.
//!
//! It is a folder of `pwg guides`, with its list and the latest result of each article.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::guides::{GuideBrowser, apply, web_url};
use super::output::write_file;
use super::settings::VisitFlags;
use super::{Context, Failure, Status};
use crate::disk;
use crate::guides::{ArticleResult, Folder, GuideError, GuideList, Topic};
use crate::model::{SiteKey, parse_typed_url};
use crate::text_file;

const LIST: &str = "list.json";
const RESULTS: &str = "results.json";

/// How long to wait for other work on the folder, which may only be closing its browser.
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// The articles to build. The help centre's others stay as they are.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildRequest {
    articles: Vec<Topic>,
    title: Option<String>,
    /// Where readers find the app. If empty, that is where it was crawled.
    base_url: Option<String>,
}

/// What last became of an article.
#[derive(Serialize, Deserialize)]
struct LastResult {
    status: Value,
    reason: Option<String>,
    may_mean: Vec<String>,
    at: String,
}

pub struct HelpCentre<'a> {
    context: &'a Context,
    site: SiteKey,
    path: PathBuf,
}

impl<'a> HelpCentre<'a> {
    pub fn of(host: &str, context: &'a Context) -> Result<Self, Failure> {
        let site = context.home.find(host)?;
        Ok(Self { path: context.home.site_path(&site).join("guides"), site, context })
    }

    /// Its settings, and each article with its latest result.
    pub fn contents(&self) -> Result<Value, Failure> {
        let (list, results) = (self.list()?, self.results()?);
        let mut articles = Vec::new();
        for listed in self.folder()?.contents(&list)? {
            let mut article = json!(listed);
            article["last"] = json!(results.get(listed.slug));
            articles.push(article);
        }
        Ok(json!({"title": list.title, "base_url": list.base_url, "articles": articles}))
    }

    /// An article's text and pictures.
    pub fn article(&self, slug: &str) -> Result<Value, Failure> {
        let pieces = self.folder()?.pieces(slug)?.ok_or_else(|| no_article(slug))?;
        Ok(json!({"pieces": pieces}))
    }

    /// Adds articles to the list and builds them. Each is kept as soon as it has worked.
    pub fn build(&self, asked: BuildRequest) -> Result<Value, Failure> {
        if asked.articles.is_empty() || asked.articles.iter().any(Topic::is_blank) {
            return Err(Failure::usage("an article needs an action or a goal"));
        }
        let graph = self.context.home.open_site(&self.site)?;
        let _lock = self.lock()?;
        let (mut list, mut folder) = (self.list()?, self.folder()?);
        let given = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        list.title = asked.title.and_then(given).or(list.title);
        list.base_url = asked.base_url.map_or(list.base_url, given);
        if let Some(Err(cause)) = list.base_url.as_deref().map(parse_typed_url) {
            return Err(Failure::usage(format!("the address for readers cannot be used: {cause}")));
        }
        let slugs = list.include(asked.articles, &graph)?;
        folder.check_marks(&list)?;
        self.save(LIST, &list)?;
        let browser = GuideBrowser { visit: &VisitFlags::default(), context: self.context };
        let keep = |result: &ArticleResult| self.keep(std::slice::from_ref(result));
        Ok(json!({"articles": browser.write(&graph, &list, Some(&slugs), &mut folder, keep)?}))
    }

    /// Follows each written article on the live site.
    pub fn check(&self) -> Result<Value, Failure> {
        let _lock = self.lock()?;
        let folder = self.written_folder()?;
        let browser = GuideBrowser { visit: &VisitFlags::default(), context: self.context };
        let results = browser.check(&folder, None, web_url(folder.app())?)?;
        self.keep(&results)?;
        Ok(json!({"articles": results}))
    }

    /// Takes an article off the list. Its Markdown stays, since it may hold a writer's text.
    pub fn remove(&self, slug: &str) -> Result<(), Failure> {
        let _lock = self.lock()?;
        let (mut list, mut results) = (self.list()?, self.results()?);
        if !list.remove(slug) {
            return Err(no_article(slug));
        }
        results.remove(slug);
        self.save(LIST, &list)?;
        self.save(RESULTS, &results)?;
        apply(&self.folder()?.publish(&list)?)
    }

    /// The files to publish, as a ZIP file.
    pub fn archive(&self) -> Result<Vec<u8>, Failure> {
        let _lock = self.lock()?;
        let mut folder = self.written_folder()?;
        // A build that was stopped has not made the index and the static site.
        apply(&folder.publish(&self.list()?)?)?;
        folder.archive().map_err(|cause| Failure::file("read", &self.path, &cause))
    }

    fn folder(&self) -> Result<Folder, GuideError> {
        Folder::open(&self.path, false)
    }

    fn written_folder(&self) -> Result<Folder, Failure> {
        let folder = self.folder()?;
        if folder.len() == 0 {
            return Err(Failure::new(Status::NotFound, "no article has been built"));
        }
        Ok(folder)
    }

    fn list(&self) -> Result<GuideList, GuideError> {
        let file = self.path.join(LIST);
        if file.exists() { GuideList::read(&file) } else { Ok(GuideList::default()) }
    }

    fn results(&self) -> Result<BTreeMap<String, LastResult>, Failure> {
        let file = self.path.join(RESULTS);
        if !file.exists() {
            return Ok(BTreeMap::new());
        }
        text_file::json::read(&file).map_err(|cause| {
            Failure::new(Status::InvalidGuides, format!("cannot read {}: {cause}", file.display()))
                .hint("Delete it. It holds only the results of the last build and check.")
        })
    }

    fn keep(&self, latest: &[ArticleResult]) -> Result<(), Failure> {
        let mut results = self.results()?;
        for ArticleResult { slug, status, reason, may_mean } in latest {
            let at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
            let (reason, may_mean) = (reason.clone(), may_mean.clone());
            results
                .insert(slug.clone(), LastResult { status: json!(status), reason, may_mean, at });
        }
        self.save(RESULTS, &results)
    }

    fn save(&self, name: &str, content: &impl Serialize) -> Result<(), Failure> {
        write_file(&self.path.join(name), &format!("{:#}\n", json!(content)))
    }

    fn lock(&self) -> Result<File, Failure> {
        let (file, began) = (self.path.join("guides.lock"), Instant::now());
        let failed = |cause| Failure::file("write", &file, &cause);
        disk::create_private(&self.path).map_err(failed)?;
        while began.elapsed() < LOCK_WAIT {
            if let Some(lock) = disk::try_lock(&file).map_err(failed)? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Err(Failure::new(Status::Failed, "this help centre is being built or checked")
            .hint("Try again when that has ended."))
    }
}

fn no_article(slug: &str) -> Failure {
    Failure::new(Status::NotFound, format!("the help centre has no article “{slug}”"))
}
