//! Reaching a page by the app's own router in place of a load, where that gives the same page.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use url::Url;

use super::SharedSite;
use super::known_pages::sibling_key;
use super::visit::Loaded;
use crate::browser::{Blocked, BrowserError, Exchange, lock};
use crate::extract::{Look, leaves_route};
use crate::interact::dismiss_overlays;
use crate::page::Tab;

/// Shows a page that has been loaded before, and checks that it looks as it did then.
pub(super) async fn return_to(tab: &mut Tab, site: &SharedSite, url: &Url) -> Option<Loaded> {
    if !lock(&site.pages).is_worth_moving_to(url) || !tab.can_move_to(url).await {
        return None;
    }
    let here: String = tab.call_in(None, "readUrl", &()).await.ok()?;
    if !leaves_route(&here, url.as_str()) {
        let detour = lock(&site.pages).detour(url)?;
        site.take_turn().await;
        if !tab.move_in_place(&detour).await.unwrap_or(false) {
            lock(&site.pages).note_move(&detour, false);
            return None;
        }
    }
    let moved = move_to(tab, site, url, false).await.ok().flatten();
    let moved = moved.filter(|page| lock(&site.pages).has_looked(url, Look::of(&page.seen)));
    lock(&site.pages).note_move(url, moved.is_some());
    moved
}

/// Shows a new page from one of its siblings, if [`test_router`] has found that this works.
pub(super) async fn visit_sibling(tab: &mut Tab, site: &SharedSite, url: &Url) -> Option<Loaded> {
    let here = tab.visited().filter(|here| here != url && sibling_key(here) == sibling_key(url))?;
    if tab.is_touched() || !lock(&site.pages).routes_siblings(url) || !tab.can_move_to(url).await {
        return None;
    }
    let earlier = tab.devtools()?.responses().exchanges.len();
    let page = move_to(tab, site, url, true).await.ok()??;
    let responses = tab.devtools()?.responses();
    let is_plain = page.seen.url == url.as_str()
        && !responses.is_cut
        && confirm_record(responses.exchanges.get(earlier..)?, &here, url);
    (is_plain && lock(&site.pages).is_like_sample(url, &page.seen)).then_some(page)
}

/// Whether the requests of a move have all succeeded, and one was for the record that `to` names. If
/// not, only a load tells whether the server redirects, refuses or has another page there.
fn confirm_record(exchanges: &[Exchange], from: &Url, to: &Url) -> bool {
    let words = |url: &str| -> HashSet<String> {
        let decoded = percent_decode_str(url).decode_utf8_lossy();
        decoded.split(['/', '?', '&', '=', '#', '"', ':', ',', '}']).map(str::to_owned).collect()
    };
    let own = &words(to.as_str()) - &words(from.as_str());
    let names_record = |it: &Exchange| {
        let whole =
            format!("{}?{}", it.request.url, it.request.body.as_deref().unwrap_or_default());
        it.request.resource.is_data() && own.is_subset(&words(&whole))
    };
    !own.is_empty()
        && exchanges.iter().all(|it| it.status.is_some_and(|status| status < 400))
        && exchanges.iter().any(names_record)
}

/// After the second of some siblings has been loaded, finds out whether the router shows the first
/// as its load did.
pub(super) async fn test_router(tab: &mut Tab, site: &SharedSite, url: &Url) {
    let Some(first) = lock(&site.pages).sibling_to_test(url) else { return };
    if !lock(&site.pages).is_worth_moving_to(&first) || !tab.can_move_to(&first).await {
        return;
    }
    let moved = move_to(tab, site, &first, true).await.ok().flatten();
    // An app that fetches a page's own URL leaves it to the server, and a load is judged more strictly.
    let asks_server = tab.devtools().is_none_or(|cdp| {
        let is_own = |asked: &str| !leaves_route(asked, first.as_str());
        cdp.responses()
            .exchanges
            .iter()
            .any(|it| it.request.resource.is_data() && is_own(&it.request.url))
    });
    let mut pages = lock(&site.pages);
    let moved = moved.filter(|page| {
        pages.has_looked(&first, Look::of(&page.seen))
            && Blocked::names(&page.blocked) == pages.background(&first)
            && !asks_server
    });
    pages.note_move(&first, moved.is_some());
    pages.note_test(&first, moved.as_ref().map(|page| &page.seen));
}

/// Has the router show a URL, and reads the page unless something shows that the move failed.
async fn move_to(
    tab: &mut Tab,
    site: &SharedSite,
    url: &Url,
    to_read: bool,
) -> Result<Option<Loaded>, BrowserError> {
    site.take_turn().await;
    tab.activity().take_rate_limit();
    if !tab.move_in_place(url).await? {
        return Ok(None);
    }
    let rows = site.scope.reach.max_rows;
    let seen = tab.observe(rows, to_read).await?;
    let effects = tab.effects().await;
    let activity = tab.activity();
    if activity.has_held_write()
        || activity.take_rate_limit().is_some()
        || activity.refreshes(|it| it.was_blocked)
        || !effects.dialogs.is_empty()
        || !effects.navigations.is_empty()
    {
        return Ok(None);
    }
    let seen = dismiss_overlays(tab, seen, rows, false).await?;
    Ok(Some(Loaded { seen, blocked: effects.blocked }))
}
