//! Writing and checking a help centre in a signed-in browser, with progress.

use url::Url;

use super::output::replace;
use super::settings::VisitFlags;
use super::{Context, Failure, Status};
use crate::crawl::{AuthenticatedBrowser, CrawlError};
use crate::guides::{self, ArticleResult, Event, FileChange, Folder, GuideError, GuideList};
use crate::model::parse_typed_url;
use crate::replay::start_url;
use crate::store::Graph;

/// The browser that follows the articles: how it is set up, and for whom.
pub struct GuideBrowser<'a> {
    pub visit: &'a VisitFlags,
    pub context: &'a Context,
}

impl GuideBrowser<'_> {
    /// Writes a list's articles, or `only` those with these slugs. `on_result` hears of each at once.
    pub fn write(
        &self,
        graph: &Graph,
        list: &GuideList,
        only: Option<&[String]>,
        folder: &mut Folder,
        mut on_result: impl FnMut(&ArticleResult) -> Result<(), Failure>,
    ) -> Result<Vec<ArticleResult>, Failure> {
        let report = |event: Event<'_>| match event {
            Event::Begins { done, total, title } => {
                self.context.progress.advance(done, total, false, format!("Writing “{title}”"));
                Ok(())
            }
            Event::Files(changes) => apply(&changes),
            Event::Ends(result) => on_result(result),
        };
        self.run(start_url(graph)?, async |browser| {
            guides::write(browser, graph, list, only, folder, report).await
        })
    }

    /// Follows a folder's articles in the app that starts at `start`.
    pub fn check(
        &self,
        folder: &Folder,
        list: Option<&GuideList>,
        start: Url,
    ) -> Result<Vec<ArticleResult>, Failure> {
        let progress = &self.context.progress;
        let on_article =
            |done| progress.advance(done, folder.len(), false, "Checking the articles");
        self.run(start.clone(), async |browser| {
            Ok(guides::check(browser, folder, list, start, on_article).await?)
        })
    }

    /// Does some work in a guarded browser that is signed in to a site, and then ends the browser.
    fn run<T>(
        &self,
        start: Url,
        work: impl AsyncFnOnce(&AuthenticatedBrowser) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Context { home, progress, .. } = self.context;
        let mut settings = self.visit.settings(start)?;
        settings.site.access.ignore_robots = true;
        progress.block_on(async {
            let entering = AuthenticatedBrowser::enter(home, &settings);
            let entered = progress.stop.run_until_cancelled(entering).await;
            let browser = entered.ok_or(CrawlError::Interrupted)??;
            let done = progress.stop.run_until_cancelled(work(&browser)).await;
            browser.close().await;
            done.ok_or(CrawlError::Interrupted)?
        })?
    }
}

pub fn web_url(text: &str) -> Result<Url, Failure> {
    parse_typed_url(text)
        .map_err(|cause| Failure::usage(format!("the URL cannot be used: {cause}")))
}

pub(super) fn apply(changes: &[FileChange]) -> Result<(), Failure> {
    changes.iter().try_for_each(|FileChange { path, content }| match content {
        Some(bytes) => replace(path, |out| Ok(out.write_all(bytes))),
        None if !path.exists() => Ok(()),
        None => std::fs::remove_file(path).map_err(|cause| Failure::file("remove", path, &cause)),
    })
}

impl From<GuideError> for Failure {
    fn from(error: GuideError) -> Self {
        match error {
            GuideError::Replay(error) => error.into(),
            error => Self::from_advice(Status::InvalidGuides, &error),
        }
    }
}
