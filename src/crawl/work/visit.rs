//! Loading a URL and reading its page.

use url::Url;

use super::page_errors::PageErrors;
use super::retry::{self, pause_for};
use super::{JobError, SharedSite, moves};
use crate::browser::{Blocked, BrowserError, PageRequest, lock};
use crate::crawl::action_signs::{Landing, LinkAction, RowOrder, may_create};
use crate::crawl::job::{Finding, Visit};
use crate::extract::{ExtractedState, Look};
use crate::http::answered;
use crate::interact::dismiss_overlays;
use crate::lexicon::url_says_sign_in;
use crate::model::{Skip, State, url_contains};
use crate::page::{MAX_URL, Observation, Tab};

/// The most blocked requests that are kept for one empty state, which may retry without end.
const MOST_MISSED: usize = 50;

/// A page that has loaded, with whatever lay over it dismissed.
pub(super) struct Loaded {
    pub seen: Observation,
    pub blocked: Vec<Blocked>,
}

impl Loaded {
    /// Notes that this is what a URL shows.
    fn known_as(self, url: &str, site: &SharedSite) -> LoadResult {
        let (look, size) = (Look::of(&self.seen), self.seen.controls.len());
        lock(&site.pages).note(url, look, size, Blocked::names(&self.blocked));
        LoadResult::Page(Box::new(self))
    }
}

/// What a URL gave.
pub(super) enum LoadResult {
    Page(Box<Loaded>),
    File,
    /// A redirect to a URL that is left alone for this reason.
    Refused(Skip),
    Error(u16),
}

pub(super) async fn visit(
    tab: &mut Tab,
    site: &SharedSite,
    job: &Visit,
) -> Result<Finding, JobError> {
    let Ok(url) = Url::parse(&job.url) else { return Ok(Finding::Left(Skip::External)) };
    if !site.may_visit(&url).await {
        return Ok(Finding::Left(Skip::Robots));
    }
    // Links that may create a record load one at a time, so each sees the last one's result.
    let turn =
        if may_create(&job.link, &url) { Some(site.actions.creating.lock().await) } else { None };
    let is_start = url == site.settings.site.start;
    if !is_start && site.actions.leaves_alone(&url) {
        return Ok(Finding::Left(Skip::Action));
    }
    // What a link does on the server, and whether a parameter matters there, only a load shows.
    let is_plain = !is_start && turn.is_none() && job.suspect.is_none();
    // A document's errors are a page's own only if it was loaded for that page.
    if tab.has_errors {
        tab.retire_document();
    }
    let documents = tab.activity().documents();
    let moved = if is_plain { moves::visit_sibling(tab, site, &url).await } else { None };
    let mut answer = match moved {
        Some(page) => Ok(page.known_as(&job.url, site)),
        None => load(tab, site, &job.url, job.referrer.as_deref(), true).await,
    };
    if tab.has_errors && turn.is_none() && answer.is_ok() && tab.activity().documents() == documents
    {
        tab.retire_document();
        answer = load(tab, site, &job.url, job.referrer.as_deref(), true).await;
    }
    let seen = if let Ok(LoadResult::Page(loaded)) = &answer { Some(&loaded.seen) } else { None };
    let is_signed_out = matches!(answer, Err(JobError::AskedToSignIn | JobError::SentToSignOut));
    if !is_start
        && !is_signed_out
        && let Some(action) = action_of(job, &url, &tab.activity().pages(), seen, site)
    {
        site.actions.remember(&url, action);
        return Ok(Finding::Left(Skip::Action));
    }
    drop(turn);
    let Loaded { mut seen, blocked } = match answer? {
        LoadResult::Page(loaded) => *loaded,
        LoadResult::File => return Ok(Finding::Left(Skip::Download)),
        LoadResult::Refused(reason) => return Ok(Finding::Left(reason)),
        LoadResult::Error(status) => return Ok(failed(&job.url, Some(status), answered(status))),
    };
    if Url::parse(&seen.url).is_ok_and(|url| site.scope.refusal(&url) == Some(Skip::External)) {
        site.actions.note_page(&url);
        return Ok(Finding::Left(Skip::External));
    }
    if seen.url.len() > MAX_URL.max(job.url.len()) {
        seen.url.clone_from(&job.url);
        seen.cuts.push(format!(
            "It moved to a URL of more than {MAX_URL} characters, which was not kept."
        ));
    }
    if seen.undrawn_links > 0 {
        seen.folded += seen.undrawn_links;
        seen.cuts.push(format!(
            "A list draws only the rows in view, and {} links in the others were not followed.",
            seen.undrawn_links
        ));
    }
    let errors = PageErrors::of(&seen);
    let mut extracted = site.extract(seen);
    errors.store_in(&mut extracted.state);
    // An app that cannot start may say so at some length.
    let asked_site = blocked.iter().any(|one| one.awaited && one.request.is_to_site());
    let empty = extracted.is_empty() || (is_start && asked_site && extracted.is_bare());
    (extracted.state.sends, extracted.missed) = sort_blocked(&blocked, empty);

    if has_stored_order(tab, site, job, &extracted).await {
        site.actions.remember(&url, LinkAction::Reordered);
        return Ok(Finding::Left(Skip::Action));
    }
    site.actions.note_page(&url);

    let mut needless = false;
    if let Some(suspect) = &job.suspect
        && let Ok(LoadResult::Page(bare)) =
            load(tab, site, &suspect.without, job.referrer.as_deref(), true).await
    {
        let (with, bare) = (&extracted.hashes, site.extract(bare.seen));
        let without = &bare.hashes;
        needless = with.fingerprint == without.fingerprint
            || (suspect.random && with.likeness == without.likeness);
        if needless && bare.state.url.len() <= MAX_URL {
            extracted.state.url = bare.state.url;
        }
    }
    if (is_plain || is_start) && extracted.state.url == job.url {
        lock(&site.pages).note_plain(&job.url);
        moves::test_router(tab, site, &url).await;
    }
    Ok(Finding::Page { extracted: Box::new(extracted), needless })
}

/// Whether a link has sorted the list of its page, and that page now has the new order too.
async fn has_stored_order(
    tab: &mut Tab,
    site: &SharedSite,
    job: &Visit,
    shown: &ExtractedState,
) -> bool {
    let lists = RowOrder::of(&shown.hashes).zip(job.link.list);
    let sorted = lists.filter(|(now, before)| now.reorders(*before));
    let (Some((sorted, _)), Some(page)) = (sorted, &job.referrer) else { return false };
    let Ok(LoadResult::Page(again)) = load(tab, site, page, None, true).await else { return false };
    RowOrder::of(&site.extract(again.seen).hashes) == Some(sorted)
        && site.actions.note_order(sorted)
}

/// Judges a visit by the `pages` that it asked for, and by the page that it ended on if that was read.
fn action_of(
    job: &Visit,
    asked: &Url,
    pages: &[PageRequest],
    seen: Option<&Observation>,
    site: &SharedSite,
) -> Option<LinkAction> {
    let shown = seen.and_then(|seen| Url::parse(&seen.url).ok());
    let redirects: Vec<_> = pages.iter().map(|page| &page.url).collect();
    let landed = shown.as_ref().or(redirects.last().copied())?;
    let has_form = seen.map(|seen| seen.forms.iter().any(|form| !form.secondary));
    let action = Landing { asked, redirects, landed, has_form }
        .action(&job.link, |url| site.scope.address(url));
    action.filter(|_| site.scope.is_site(landed))
}

/// The names of the blocked writes, and the blocked requests that an empty state was waiting for.
pub(super) fn sort_blocked(blocked: &[Blocked], empty: bool) -> (Vec<String>, Vec<Blocked>) {
    let awaited = blocked.iter().filter(|blocked| empty && blocked.awaited);
    (Blocked::names(blocked), awaited.take(MOST_MISSED).cloned().collect())
}

/// Loads a URL in its turn, and again when the server asks for a pause. A page that is
/// `to_read`, and not only to be clicked on, is always loaded anew and its virtual lists scrolled.
pub(super) async fn load(
    tab: &mut Tab,
    site: &SharedSite,
    url: &str,
    referrer: Option<&str>,
    to_read: bool,
) -> Result<LoadResult, JobError> {
    let (mut retries, mut cut) = (0, None);
    while to_read || retries > 0 || !tab.is_fresh_at(url) {
        check_refresh(tab)?;
        if !tab.catch_up().await || tab.may_hold_write().await {
            tab.move_to(site.open_tab().await?.0).await?;
        }
        site.take_turn().await;
        // The user chose the start URL, wherever it leads.
        tab.activity().judge_redirects(url != site.settings.site.start.as_str());
        tab.activity().take_rate_limit();
        let loaded = tab.load(url, referrer).await;
        check_refresh(tab)?;
        if let Some(PageRequest { url: to, refused: Some(reason) }) = tab.activity().pages().pop()
            && tab.activity().document().is_none()
        {
            return refused(site, &to, reason);
        }
        // An error with no body and a file both fail to load, but the server has answered.
        match (tab.activity().document(), loaded) {
            (Some(document), _) if document.status >= 400 => match pause_for(&document, retries) {
                Some(pause) => site.hold_off(pause),
                None if document.status == 401 && site.auth.is_signed_in(&site.settings.site) => {
                    return Err(JobError::AskedToSignIn);
                }
                None if document.status == 403 => break,
                None if (502..=504).contains(&document.status) => {
                    return Err(JobError::Gateway(document.status));
                }
                None => return Ok(LoadResult::Error(document.status)),
            },
            (Some(document), _) if !document.is_html => return Ok(LoadResult::File),
            (Some(_), Err(error)) if error.is_aborted_navigation() => {
                return Ok(LoadResult::File);
            }
            (_, Err(error)) => return Err(error.into()),
            (_, Ok(())) => match tab.activity().take_rate_limit() {
                Some(limit) if site.waits_out(&limit, retries) => {}
                Some(limit) if limit.is_to_app => return Err(JobError::RateLimited(limit)),
                limit => {
                    cut =
                        limit.map(|it| format!("{}, so a part may be missing.", retry::cause(&it)));
                    break;
                }
            },
        }
        retries += 1;
    }
    let forbidden = tab.activity().document().is_some_and(|document| document.status == 403);
    let seen = match tab.observe(site.scope.reach.max_rows, to_read).await {
        Err(BrowserError::Script(_)) if forbidden => Observation::default(),
        seen => seen?,
    };
    if site.auth.is_shut_out(&site.settings.site, url, &seen) {
        return Err(JobError::AskedToSignIn);
    }
    if forbidden {
        return Ok(LoadResult::Error(403));
    }
    let effects = tab.effects().await;
    let mut seen = dismiss_overlays(tab, seen, site.scope.reach.max_rows, false).await?;
    seen.cuts.extend(cut);
    seen.notes.extend(effects.dialogs.iter().map(|text| format!("The page said: {text}")));
    Ok(Loaded { seen, blocked: effects.blocked }.known_as(url, site))
}

/// Ends a job whose page was kept from refreshing its token. The worker then does it again, alone.
fn check_refresh(tab: &Tab) -> Result<(), JobError> {
    if tab.activity().refreshes(|it| it.was_blocked) {
        Err(JobError::AskedToSignIn)
    } else {
        Ok(())
    }
}

/// What a redirect that the guard stopped means. Apps send a user whose login has expired to their
/// login page, and some by way of their sign-out page.
fn refused(site: &SharedSite, to: &Url, reason: Skip) -> Result<LoadResult, JobError> {
    let marked = site.settings.site.access.auth_path.as_ref();
    let asks_for_login =
        url_says_sign_in(to.path()) || marked.is_some_and(|part| url_contains(to.as_str(), part));
    if !site.auth.is_signed_in(&site.settings.site) {
        Ok(LoadResult::Refused(reason))
    } else if asks_for_login {
        Err(JobError::AskedToSignIn)
    } else if reason == Skip::SignOut {
        Err(JobError::SentToSignOut)
    } else {
        Ok(LoadResult::Refused(reason))
    }
}

/// The finding for a page that could not be read.
pub(super) fn failed(url: &str, status: Option<u16>, cause: String) -> Finding {
    let state = State { url: url.to_owned(), status, error: Some(cause), ..State::default() };
    Finding::Page {
        extracted: Box::new(ExtractedState { state, ..ExtractedState::default() }),
        needless: false,
    }
}
