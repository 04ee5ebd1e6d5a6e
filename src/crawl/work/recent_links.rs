//! Finding the part of a site's pages that lists where the user has been.
//!
//! "Recently viewed" links are there only for the session that made them. Stored, they would be
//! shortcuts that nobody else has, and would differ with the order of the crawl.

use url::Url;

use super::SharedSite;
use super::visit::visit;
use crate::browser::BrowserError;
use crate::crawl::action_signs::says_create;
use crate::crawl::job::{Finding, Link, Visit};
use crate::lexicon::Phrase;
use crate::model::{Address, Control, ControlKind, Target};
use crate::page::Tab;

/// How many pages are visited so that the site lists them as recently viewed.
const SAMPLE_PAGES: usize = 2;

/// Finds a site's "recently viewed" links, if it has a cookie to remember a visitor by. Returns how
/// many pages that loaded.
pub(in crate::crawl) async fn learn_recent_links(
    site: &mut SharedSite,
) -> Result<usize, BrowserError> {
    if !site.has_cookies().await || site.scope.reach.max_depth == 0 {
        return Ok(0);
    }
    let (mut tab, _) = site.open_tab().await?;
    site.recent_links = find_recent_links(&mut tab, site).await.unwrap_or_default();
    Ok(tab.activity().take_loads())
}

/// Loads the start page before and after visiting a few pages, and gives the selectors of the boxes in
/// which links to those pages have appeared.
async fn find_recent_links(tab: &mut Tab, site: &SharedSite) -> Option<Vec<String>> {
    let home = site.scope.address(&site.scope.home);
    let start = &site.settings.site.start;
    let from = vec![home.clone(), site.scope.address(start)];
    let mut controls_of = async |url: &str, link| {
        let job = Visit { url: url.to_owned(), referrer: None, suspect: None, link };
        match visit(tab, site, &job).await {
            Ok(Finding::Page { extracted, .. }) => Some(extracted.state.controls),
            _ => None,
        }
    };
    let before = controls_of(start.as_str(), Link::default()).await?;
    let mut visited = Vec::new();
    for link in before.iter().filter(|link| link.outcome.skipped.is_none() && !link.navigation) {
        let (Some(to), Some(href)) = (target(link), &link.href) else { continue };
        let url = Url::parse(href).ok()?;
        if *to != home
            && !visited.contains(&to)
            && site.scope.is_site(&url)
            && site.may_visit(&url).await
        {
            let says_create = says_create(&Phrase::new(&link.name));
            // A link with a query may lead to the first page of a list, which is the page itself.
            let is_paging = url.query().is_some() && !link.name.contains(char::is_alphabetic);
            controls_of(href, Link { from: from.clone(), says_create, is_paging, list: None })
                .await;
            visited.push(to);
        }
        if visited.len() == SAMPLE_PAGES {
            break;
        }
    }
    visited.first()?;
    let after = controls_of(start.as_str(), Link::default()).await?;

    let lasting: Vec<_> = before
        .iter()
        .filter(|control| target(control) != Some(&home))
        .map(|control| &control.locator.css)
        .collect();
    let count =
        |controls: &[Control], to| controls.iter().filter(|link| target(link) == to).count();
    let appeared = after.iter().filter(|link| {
        let to = target(link);
        to.is_some_and(|to| visited.contains(&to)) && count(&after, to) > count(&before, to)
    });
    // The widest box around the link that held nothing before.
    let boxes = appeared.filter_map(|link| {
        let css = &link.locator.css;
        let mut around = css.match_indices(" > ").map(|(at, step)| &css[..at + step.len()]);
        around
            .find(|prefix| !lasting.iter().any(|other| other.starts_with(prefix)))
            .map(str::to_owned)
    });
    Some(boxes.collect())
}

fn target(control: &Control) -> Option<&Address> {
    match &control.outcome.target {
        Some(Target::Address(address)) if control.kind == ControlKind::Link => Some(address),
        _ => None,
    }
}
