//! A help centre: illustrated articles that are known to work. `docs/guides.md` describes it.
//!
//! A [`GuideList`] names the articles. `planning` turns each into [`Instructions`] for a reader, with
//! no sample record in them, and a `Reader` follows those in a browser. It takes the pictures, and
//! later tells whether an article is stale. `markdown` and `html` give the files.

mod contents;
mod error;
mod folder;
mod html;
mod instructions;
mod list;
mod markdown;
mod pieces;
mod planning;
mod reader;
mod records;

use serde::Serialize;
use url::Url;

pub use self::error::GuideError;
use self::folder::Article;
pub use self::folder::{FileChange, Folder};
use self::instructions::Instructions;
use self::list::Entry;
pub use self::list::{GuideList, Topic};
use self::planning::Planner;
use self::reader::{Reader, Stuck};
use crate::crawl::AuthenticatedBrowser;
use crate::replay::{ReplayError, resolve, start_url};
use crate::store::Graph;

/// How many routes are tried for one article.
const MOST_ROUTES: usize = 3;

/// What became of one article.
#[derive(Debug, Serialize)]
pub struct ArticleResult {
    pub slug: String,
    pub status: ArticleStatus,
    /// Why it failed or is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The actions that its goal may mean, if it has no sure answer. The reason names them too.
    #[serde(skip)]
    pub may_mean: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ArticleStatus {
    Written,
    /// No route worked. An earlier version of the article stays.
    Failed,
    /// The list no longer has it. Its Markdown stays, and is no longer listed or checked.
    Dropped,
    /// Its steps work as they are written.
    Current,
    Stale,
}

impl ArticleResult {
    fn new(slug: &str, outcome: Result<(), String>, [good, bad]: [ArticleStatus; 2]) -> Self {
        let status = if outcome.is_ok() { good } else { bad };
        Self { slug: slug.to_owned(), status, reason: outcome.err(), may_mean: Vec::new() }
    }
}

/// What happens while articles are written.
pub enum Event<'a> {
    Begins {
        done: usize,
        total: usize,
        title: &'a str,
    },
    /// These must be saved before the work goes on.
    Files(Vec<FileChange>),
    Ends(&'a ArticleResult),
}

/// Walks each article of a list, or `only` those with these slugs, and reports the files of each as
/// soon as it has worked.
pub async fn write<E: From<GuideError>>(
    browser: &AuthenticatedBrowser,
    graph: &Graph,
    list: &GuideList,
    only: Option<&[String]>,
    folder: &mut Folder,
    mut report: impl FnMut(Event<'_>) -> Result<(), E>,
) -> Result<Vec<ArticleResult>, E> {
    const STATUSES: [ArticleStatus; 2] = [ArticleStatus::Written, ArticleStatus::Failed];
    let start = start_url(graph).map_err(GuideError::from)?;
    let planner = Planner::new(graph, &list.records).map_err(GuideError::from)?;
    let mut reader = Reader::new(browser, start.clone()).await.map_err(GuideError::from)?;
    let is_wanted = |entry: &&Entry| only.is_none_or(|slugs| slugs.contains(&entry.slug));
    let entries: Vec<_> = list.articles.iter().filter(is_wanted).collect();
    let mut results = Vec::new();
    for (done, entry) in entries.iter().enumerate() {
        let (title, mut may_mean) = (planner.title(entry), Vec::new());
        report(Event::Begins { done, total: entries.len(), title: &title })?;
        let outcome = match illustrate(&mut reader, &planner, entry).await {
            Ok(Ok((instructions, pictures))) => {
                let question = entry.subject();
                let article = Article { title, question, instructions, ..Article::default() };
                report(Event::Files(folder.put(list, entry, article, pictures, &start)?))?;
                Ok(())
            }
            Ok(Err(reason)) => Err(reason),
            Err(error @ (ReplayError::Unresolved(_) | ReplayError::Record(_))) => {
                may_mean = near_actions(&error);
                Err(no_answer(&error, &may_mean))
            }
            Err(error) => return Err(GuideError::from(error).into()),
        };
        let result =
            ArticleResult { may_mean, ..ArticleResult::new(&entry.slug, outcome, STATUSES) };
        report(Event::Ends(&result))?;
        results.push(result);
    }
    reader.finish().await;
    let dropped = |slug: &String| ArticleResult::new(slug, Ok(()), [ArticleStatus::Dropped; 2]);
    results.extend(folder.dropped(list).iter().map(dropped));
    report(Event::Files(folder.publish(list)?))?;
    Ok(results)
}

/// The ids of the actions that a goal with no sure answer may mean.
fn near_actions(error: &ReplayError) -> Vec<String> {
    let ReplayError::Unresolved(found) = error else { return Vec::new() };
    found.low_confidence.iter().flatten().filter_map(|near| near.action_id.clone()).collect()
}

/// Why a goal has no article, with the actions that it may mean.
fn no_answer(error: &ReplayError, may_mean: &[String]) -> String {
    let ReplayError::Unresolved(found) = error else { return error.to_string() };
    match may_mean.join(", ").as_str() {
        "" => found.error.clone().unwrap_or_else(|| error.to_string()),
        ids => format!("{error}; give its \"action\", perhaps one of {ids}"),
    }
}

/// The instructions that worked from the start to the end, with a picture for each step.
async fn illustrate(
    reader: &mut Reader<'_>,
    planner: &Planner<'_>,
    entry: &Entry,
) -> Result<Result<(Instructions, Vec<Vec<u8>>), String>, ReplayError> {
    let plan = resolve(planner.graph, &entry.question(), 0)?;
    let (mut failed, mut first_reason) = (Vec::new(), None);
    for _ in 0..MOST_ROUTES {
        let Some(route) = planner.route(&plan, &failed)? else { break };
        let mut instructions = planner.instructions(&plan, &route);
        match reader.illustrate(&mut instructions).await? {
            Ok(pictures) => return Ok(Ok((instructions, pictures))),
            Err(Stuck { step, reason }) => {
                first_reason.get_or_insert(reason);
                let Some(step) = step.and_then(|at| route.get(at)) else { break };
                failed.push((step.from.id.clone(), step.control.clone()));
            }
        }
    }
    let reason = first_reason.unwrap_or_else(|| "no known route leads there".to_owned());
    Ok(Err(format!("{reason}; if the app has changed, crawl it again")))
}

/// Follows each article of a folder as it is written, in the app that starts at `start`.
pub async fn check(
    browser: &AuthenticatedBrowser,
    folder: &Folder,
    list: Option<&GuideList>,
    start: Url,
    on_article: impl Fn(usize),
) -> Result<Vec<ArticleResult>, GuideError> {
    const STATUSES: [ArticleStatus; 2] = [ArticleStatus::Current, ArticleStatus::Stale];
    let (mut reader, mut results) = (Reader::new(browser, start).await?, Vec::new());
    for (done, (slug, article)) in folder.articles().enumerate() {
        on_article(done);
        let mut entries = list.iter().flat_map(|list| &list.articles);
        let is_for_another =
            entries.any(|entry| entry.slug == *slug && entry.subject() != article.question);
        let outcome = match folder.mismatch(slug, article)? {
            Some(reason) => Err(reason),
            None if is_for_another => Err(format!("it was written for “{}”", article.question)),
            None => reader.check(&article.instructions).await?.map_err(|stuck| stuck.reason),
        };
        results.push(ArticleResult::new(slug, outcome, STATUSES));
    }
    reader.finish().await;
    let listed = list.iter().flat_map(|list| &list.articles).map(|entry| &entry.slug);
    let missing = listed.filter(|slug| folder.articles().all(|(own, _)| own != *slug));
    results.extend(
        missing
            .map(|slug| ArticleResult::new(slug, Err("it has not been written".into()), STATUSES)),
    );
    Ok(results)
}
