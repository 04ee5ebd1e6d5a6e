//! Finding the part of a site's pages that lists where the user has been.
//!
//! "Recently viewed" links are there only for the session that made them. Stored, they would be
//! shortcuts that nobody else has, and would differ with the order of the crawl.

use url::Url;

use super::SharedSite;
use super::visit::visit;
use crate::crawl::action_signs::says_create;
use crate::crawl::job::{Finding, Link, Visit};
use crate::extract::{ExtractedState, extract_state};
use crate::lexicon::Phrase;
use crate::model::{Address, Control, ControlKind, Target};
use crate::page::{Observation, ObservedControl, Tab};

/// How many pages are visited to leave a trail.
const STROLL: usize = 2;

/// Loads the start page before and after a short stroll, and gives the selectors of the boxes in
/// which links to the pages of the stroll have appeared.
pub(super) async fn find_trails(tab: &mut Tab, site: &SharedSite) -> Option<Vec<String>> {
    let home = site.scope.address(&site.scope.home);
    let start = &site.settings.site.start;
    let from = vec![home.clone(), site.scope.address(start)];
    let mut controls_of = async |url: &str, link| {
        let job = Visit { url: url.to_owned(), referrer: None, doubt: None, link };
        match visit(tab, site, &job).await {
            Ok(Finding::Page { screen, .. }) => Some(screen.state.controls),
            _ => None,
        }
    };
    let before = controls_of(start.as_str(), Link::default()).await?;
    let mut strolled = Vec::new();
    for link in before.iter().filter(|link| link.outcome.skipped.is_none() && !link.navigation) {
        let (Some(to), Some(href)) = (target(link), &link.href) else { continue };
        let url = Url::parse(href).ok()?;
        if *to != home
            && !strolled.contains(&to)
            && site.scope.is_site(&url)
            && site.may_visit(&url).await
        {
            let says_create = says_create(&Phrase::new(&link.name));
            // A link with a query may lead to the first page of a list, which is the page itself.
            let is_paging = url.query().is_some() && !link.name.contains(char::is_alphabetic);
            controls_of(href, Link { from: from.clone(), says_create, is_paging }).await;
            strolled.push(to);
        }
        if strolled.len() == STROLL {
            break;
        }
    }
    strolled.first()?;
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
        to.is_some_and(|to| strolled.contains(&to)) && count(&after, to) > count(&before, to)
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

/// The state of a page, without its trails.
pub(super) fn extract_page(mut seen: Observation, site: &SharedSite) -> ExtractedState {
    drop_trails(&mut seen, &site.trails);
    extract_state(seen, &site.scope)
}

/// Removes the links of trails from an observation, and the lines that they stand in.
fn drop_trails(seen: &mut Observation, trails: &[String]) {
    let in_trail = |one: &mut ObservedControl| {
        trails.iter().any(|trail| one.control.locator.css.starts_with(trail))
    };
    let names: Vec<_> =
        seen.controls.extract_if(.., in_trail).map(|one| one.control.name).collect();
    if !names.is_empty() {
        seen.blocks.retain(|block| {
            !(block.navigation && names.iter().all(|name| block.text.contains(name)))
        });
    }
}

fn target(control: &Control) -> Option<&Address> {
    match &control.outcome.target {
        Some(Target::Address(address)) if control.kind == ControlKind::Link => Some(address),
        _ => None,
    }
}
