//! Loading, as one profile, the pages that only other profiles saw.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use url::Url;

use super::crawls::{Crawl, Crawls, is_screen};
use crate::auth::{AuthError, is_login_page, offers_login};
use crate::browser::explain;
use crate::crawl::{AuthenticatedBrowser, CrawlError, Settings};
use crate::extract::{leaves_route, read_page};
use crate::interact;
use crate::lexicon::{Cue, Phrase};
use crate::model::{Item, Profile, State, from_path};
use crate::page::{Observation, Tab, without_numbers};
use crate::store::Home;

/// How many rows of a list are read.
const ROWS: usize = 200;

/// A page opens if it shows this share of its own texts, and is another page below the second.
const OPENS: f64 = 0.5;
const ANOTHER_PAGE: f64 = 0.2;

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
    /// The names of the controls on a page that opened, less its navigation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeResult {
    Opens,
    Refused,
    Unsure,
}

impl Probe {
    /// Whether the page opens although nothing links to it.
    pub fn is_unlinked(&self) -> bool {
        self.result == ProbeResult::Opens && !self.linked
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
                (None, Ok(seen)) => judge(page, texts, seen, start),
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
    let root = crawl.root.as_ref().and_then(|root| crawl.graph.states.get(root));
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

/// The other profiles' pages whose URLs a profile did not try. Of a page's sorts and filters, one will do.
fn pages_to_probe<'c>(crawl: &Crawl, crawls: &'c Crawls) -> Vec<Target<'c>> {
    let key = |page: &State, pattern: &str| {
        (
            page.url.split('?').next().unwrap_or_default().to_owned(),
            pattern.to_owned(),
            record_of(page),
        )
    };
    let mut known: HashSet<_> = crawl.pages().map(|(page, pattern)| key(page, pattern)).collect();
    let mut targets = Vec::new();
    for other in crawls.all.iter().filter(|other| other.profile != crawl.profile) {
        let mut pages: Vec<_> = other.pages().filter(|(page, _)| is_screen(page)).collect();
        pages.sort_by_key(|(page, _)| (page.url.len(), &page.url));
        let frame = shared_texts(&pages);
        for (page, pattern) in pages {
            if crawl.page_at(&page.url).is_none() && known.insert(key(page, pattern)) {
                targets.push(Target { page, pattern, texts: &texts(page) - &frame });
            }
        }
    }
    targets
}

/// The heading, which tells apart the records of an app that names them in the query.
fn record_of(page: &State) -> Vec<String> {
    page.headings.iter().take(2).cloned().collect()
}

/// The texts that are on more than half of the kinds of page, and on at least two.
fn shared_texts(pages: &[(&State, &str)]) -> HashSet<String> {
    let mut patterns = HashMap::<String, HashSet<&str>>::new();
    for (page, pattern) in pages {
        for text in texts(page) {
            patterns.entry(text).or_default().insert(pattern);
        }
    }
    let all = pages.iter().map(|(_, pattern)| pattern).collect::<HashSet<_>>().len();
    patterns
        .into_iter()
        .filter(|(_, on)| on.len() > 1 && 2 * on.len() > all)
        .map(|it| it.0)
        .collect()
}

fn rows(page: &State) -> impl Iterator<Item = String> {
    page.collections.iter().flat_map(|list| &list.items).map(Item::line)
}

fn texts(page: &State) -> HashSet<String> {
    let own = page.controls.iter().filter(|control| !control.navigation).map(|it| &it.name);
    let fields = page.forms.iter().flat_map(|form| &form.fields).map(|field| &field.label);
    let all = page.headings.iter().chain(&page.text).chain(own).chain(fields).cloned();
    all.chain(rows(page))
        .map(|text| without_numbers(&text))
        .filter(|text| !text.is_empty())
        .collect()
}

/// Whether what came with no error status is the page that has these `own` texts.
fn judge(
    page: &State,
    own: &HashSet<String>,
    seen: &Observation,
    home: &Url,
) -> (ProbeResult, String) {
    if is_login_page(seen) {
        return (ProbeResult::Refused, "it asks for a login".to_owned());
    }
    let shown = texts(&read_page(seen, home));
    let share = own.intersection(&shown).count() as f64 / own.len().max(1) as f64;
    let shows_data = rows(page)
        .map(|row| without_numbers(&row))
        .any(|row| own.contains(&row) && shown.contains(&row));
    let refusal = seen.failed_requests.iter().find(|request| {
        (request.ends_with(" 401") || request.ends_with(" 403"))
            && !page.failed_requests.contains(request)
    });
    let title = seen.headings.last().unwrap_or(&seen.title);
    match refusal.filter(|_| !shows_data && share < 1.0) {
        Some(request) => (ProbeResult::Refused, format!("its request fails: {request}")),
        None if leaves_route(&page.url, &seen.url) && share < OPENS => {
            (ProbeResult::Refused, format!("it leads to {}", from_path(&seen.url)))
        }
        None if share >= OPENS || shows_data => (ProbeResult::Opens, String::new()),
        None if share < ANOTHER_PAGE && !own.is_empty() && !shown.is_empty() => {
            (ProbeResult::Refused, format!("it shows “{title}” instead"))
        }
        None => (ProbeResult::Unsure, format!("it shows “{title}”, with little of the page")),
    }
}
