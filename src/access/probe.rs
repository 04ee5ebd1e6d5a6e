//! Loading, as one profile, the pages that only other profiles saw.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use url::Url;

use super::crawls::{Crawl, Crawls, is_screen};
use super::judging::{ProbeResult, judge, shared_texts, texts};
use crate::auth::{AuthError, is_login_page, offers_login};
use crate::browser::explain;
use crate::crawl::{AuthenticatedBrowser, CrawlError, Settings};
use crate::extract::read_page;
use crate::interact;
use crate::lexicon::{Cue, Phrase};
use crate::model::{Profile, State};
use crate::page::{Observation, Tab};
use crate::store::Home;

/// How many rows of a list are read.
const ROWS: usize = 200;

/// What a profile got at a page that only others saw.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub profile: Profile,
    pub url: String,
    /// The pattern of the page's URL.
    pub page: String,
    pub result: ProbeResult,
    /// What it got in place of the page.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Whether a page of the profile's crawl links to it.
    pub linked: bool,
    /// Whether the profile has other pages of the pattern, as it does for other records and sorts.
    pub has_similar: bool,
    /// The names of the controls on a page that opened, less its navigation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
}

impl Probe {
    /// Whether the page opens although nothing links to it or to any like it.
    pub fn is_unlinked(&self) -> bool {
        self.result == ProbeResult::Opens && !self.linked && !self.has_similar
    }
}

/// Probes as one profile, behind the guard. `on_page` is told how many pages are done, of how many.
pub async fn probe(
    home: &Home,
    mut settings: Settings,
    crawl: &Crawl,
    crawls: &Crawls,
    on_page: impl Fn(usize, usize),
) -> Result<Vec<Probe>, CrawlError> {
    let pages = pages_to_probe(crawl, crawls);
    if pages.is_empty() {
        return Ok(Vec::new());
    }
    settings.site.access.ignore_robots = true;
    settings.site.access.no_session = !crawl.report.signed_in;
    let browser =
        AuthenticatedBrowser::enter(&home.clone().with_profile(crawl.profile.clone()), &settings)
            .await?;
    let probed = async {
        let mut tab = browser.tab().await?;
        if let Some(cdp) = tab.devtools() {
            cdp.keep_responses().await?;
        }
        let (mut probes, start) = (Vec::new(), &settings.site.start);
        require_login(&mut tab, crawl, start, browser.is_signed_in()).await?;
        for (done, Target { page, pattern, texts }) in pages.iter().enumerate() {
            on_page(done, pages.len());
            tab.retire_document();
            tab.activity().judge_redirects(true);
            let seen = interact::load(&mut tab, &page.url, ROWS).await;
            let (result, reason) = match (tab.activity().error_status(), &seen) {
                (Some(status @ (401 | 403 | 404)), _) => {
                    (ProbeResult::Refused, format!("it answers {status}"))
                }
                (Some(status), _) => (ProbeResult::Unsure, format!("it answers {status}")),
                (None, Ok(seen)) => {
                    let shown = State {
                        failed_requests: seen.failed_requests.clone(),
                        ..read_page(seen, start)
                    };
                    judge(page, texts, &shown, crawl.start_page())
                }
                (None, Err(error)) => (ProbeResult::Unsure, explain(error)),
            };
            let seen = seen.unwrap_or_default();
            let own = seen.controls.iter().map(|one| &one.control).filter(|one| !one.navigation);
            let own =
                own.filter(|_| result == ProbeResult::Opens).map(|it| tab.redactor.text(&it.name));
            probes.push(Probe {
                profile: crawl.profile.clone(),
                url: page.url.clone(),
                page: (*pattern).to_owned(),
                result,
                reason: tab.redactor.text(&reason),
                linked: crawl.links_to(&page.url),
                has_similar: crawl.pages().any(|(own, other)| other == *pattern && is_screen(own)),
                controls: BTreeSet::from_iter(own).into_iter().collect(),
            });
        }
        require_login(&mut tab, crawl, start, true).await?;
        tab.hold_refreshes().await;
        Ok(probes)
    };
    let probed = probed.await;
    browser.close().await;
    probed
}

/// Fails if a profile that was crawled signed in is not, since every page would then refuse it.
async fn require_login(
    tab: &mut Tab,
    crawl: &Crawl,
    start: &Url,
    has_login: bool,
) -> Result<(), CrawlError> {
    if !crawl.report.signed_in {
        return Ok(());
    }
    tab.activity().judge_redirects(false);
    let seen = interact::load(tab, start.as_str(), 0).await?;
    let root = crawl.start_page();
    let is_refused = tab.activity().error_status().is_some() || is_login_page(&seen);
    if has_login && !(is_refused && root.is_some_and(is_screen)) && !is_new_visitor(root, &seen) {
        return Ok(());
    }
    let cause = format!(
        "the profile {} is not signed in, so its refusals would prove nothing",
        crawl.profile
    );
    Err(AuthError::LoginFailed { url: start.to_string(), cause }.into())
}

/// Whether a start page invites its reader to sign in, and did not in the crawl.
fn is_new_visitor(root: Option<&State>, seen: &Observation) -> bool {
    let mut names = root.iter().flat_map(|root| &root.controls).map(|control| &control.name);
    offers_login(seen) && !names.any(|name| Phrase::new(name).is(Cue::SignIn))
}

/// A page of another profile.
struct Target<'c> {
    page: &'c State,
    pattern: &'c str,
    /// The texts that show this page, and not only the app's frame.
    texts: HashSet<String>,
}

/// The other profiles' pages whose URLs a profile did not try.
fn pages_to_probe<'c>(crawl: &Crawl, crawls: &'c Crawls) -> Vec<Target<'c>> {
    let (mut targets, mut urls) = (Vec::new(), HashSet::new());
    for other in crawls.all.iter().filter(|other| other.profile != crawl.profile) {
        let mut pages: Vec<_> = other.pages().filter(|(page, _)| is_screen(page)).collect();
        pages.sort_by_key(|(page, _)| &page.url);
        let frame = shared_texts(&pages);
        for (page, pattern) in pages {
            if crawl.page_at(&page.url).is_none() && urls.insert(&page.url) {
                targets.push(Target { page, pattern, texts: &texts(page) - &frame });
            }
        }
    }
    targets
}
