//! The signs that a link is not part of an app's steady navigation, and may soon be gone.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::lexicon::{fold, is_id, pattern, relative_time_pattern};
use crate::model::{Collection, Control, Item, State, UrlPart, UrlTemplate, main_list};

/// Unicode word boundaries would take the matcher off its fast path on text that is not ASCII.
static RELATIVE_TIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&relative_time_pattern().replace(r"\b", r"(?-u:\b)")));

/// How many rows of a list are looked at for relative times.
const SAMPLED_ROWS: usize = 8;

/// The penalty that is worth one click more, but not two.
const STRONG: u8 = 5;

/// A link, with the parts of its URL.
struct Link<'s> {
    position: usize,
    control: &'s Control,
    target: UrlTemplate,
}

/// For each control of a state, its penalty as an unsteady link. Empty if none has any.
pub fn penalties(state: &State) -> Vec<u8> {
    let Ok(url) = Url::parse(&state.url) else { return Vec::new() };
    let page = UrlTemplate::of(&url, &url);
    let links = state.controls.iter().enumerate().filter_map(|(position, control)| {
        let target = UrlTemplate::of(&Url::parse(control.href.as_ref()?).ok()?, &url);
        Some(Link { position, control, target })
    });
    let links: Vec<_> = links.collect();
    let (own_path, own_ids) = (path(&page), record_ids(&page));
    let linked: HashSet<_> = links.iter().map(|link| path(&link.target)).collect();
    let in_feeds = feed_links(state, &own_path, &links);
    let mut penalties = vec![0; state.controls.len()];
    for Link { position, control, target } in &links {
        // A link to its own page is a sort or a filter, wherever it stands.
        let is_content = !control.navigation && path(target) != own_path;
        let is_shortcut = control.inline || skips_list(&path(target), &own_path, &linked);
        let has = |id: &&str| target.parts.iter().any(|part| part.literal() == Some(id));
        let leaves_record = !own_ids.iter().all(has);
        if leaves_record || (is_content && (is_shortcut || in_feeds.contains(position))) {
            penalties[*position] = STRONG;
        }
    }
    if penalties.iter().all(|&penalty| penalty == 0) { Vec::new() } else { penalties }
}

fn path(url: &UrlTemplate) -> Vec<&str> {
    url.segments().filter_map(UrlPart::literal).collect()
}

/// The ids in a URL's path, and in parameters with names such as `id` and `user_id`.
fn record_ids(url: &UrlTemplate) -> Vec<&str> {
    let may_hold_id = |part: &&UrlPart| {
        part.parameter.as_ref().is_none_or(|name| name.to_lowercase().ends_with("id"))
    };
    let values = url.parts.iter().filter(may_hold_id).filter_map(UrlPart::literal);
    values.filter(|value| is_id(value)).collect()
}

/// Whether a link goes straight to a record from a page that also links to the list of such
/// records, as in a box of recent items.
fn skips_list(target: &[&str], page: &[&str], linked: &HashSet<Vec<&str>>) -> bool {
    let mut lists = (1..target.len()).filter(|&at| is_id(target[at])).map(|at| &target[..at]);
    lists.any(|list| !page.starts_with(list) && linked.contains(list))
}

/// The positions of the links that are in feeds. A feed is a list with relative times that mixes
/// kinds of target, or is not the page's own. Its own are its main list, and any whose rows lead
/// to pages below it.
fn feed_links(state: &State, page: &[&str], links: &[Link<'_>]) -> HashSet<usize> {
    let mut found = HashSet::new();
    for list in state.collections.iter().filter(|list| has_relative_times(list)) {
        let rows = links_by_row(list, links);
        let is_main = main_list(&state.collections).is_some_and(|main| std::ptr::eq(main, list));
        let is_below = |link: &&Link<'_>| !page.is_empty() && path(&link.target).starts_with(page);
        let is_own = is_main || rows.iter().all(|row| row.iter().any(is_below));
        if !is_own || mixes_kinds(&rows) {
            found.extend(rows.iter().flatten().map(|link| link.position));
        }
    }
    found
}

fn has_relative_times(list: &Collection) -> bool {
    let rows = &list.items[..list.items.len().min(SAMPLED_ROWS)];
    let timed = rows.iter().filter(|row| RELATIVE_TIME.is_match(&fold(&row.line())));
    2 * timed.count() > rows.len()
}

/// The links of each row that has any. A link that most rows repeat is left out, because it stays
/// when rows come and go.
fn links_by_row<'l>(list: &Collection, links: &'l [Link<'l>]) -> Vec<Vec<&'l Link<'l>>> {
    let links_of = |row: &Item| {
        let line = row.line();
        let is_in_row = |Link { control, .. }: &&Link<'_>| match row.links.as_slice() {
            // An earlier release stored a row's text alone.
            [] => !control.name.is_empty() && line.contains(&control.name),
            own => own.iter().any(|link| Some(&link.href) == control.href.as_ref()),
        };
        links.iter().filter(is_in_row).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = list.items.iter().map(links_of).collect();
    let mut counts = HashMap::<usize, usize>::new();
    rows.iter().flatten().for_each(|link| *counts.entry(link.position).or_default() += 1);
    let most = (rows.len() / 2).max(1);
    rows.iter_mut().for_each(|row| row.retain(|link| counts[&link.position] <= most));
    rows.retain(|row| !row.is_empty());
    rows
}

/// Whether no one kind of page is linked from three rows in four. A page's kind is its path, less
/// its ids and its last segment.
fn mixes_kinds(rows: &[Vec<&Link<'_>>]) -> bool {
    let mut counts = HashMap::<Vec<&str>, usize>::new();
    for row in rows {
        let kinds = row.iter().map(|link| {
            let segments = path(&link.target).into_iter().rev().skip(1);
            segments.filter(|segment| !is_id(segment)).collect()
        });
        for kind in kinds.collect::<HashSet<Vec<&str>>>() {
            *counts.entry(kind).or_default() += 1;
        }
    }
    counts.values().all(|&count| 4 * count < 3 * rows.len())
}

/// The penalties as the store keeps them, a digit for each control.
pub fn to_text(penalties: &[u8]) -> String {
    penalties.iter().map(u8::to_string).collect()
}

/// Undoes [`to_text`].
pub fn parse(text: &str) -> Vec<u8> {
    text.chars().map(|digit| digit.to_digit(10).unwrap_or(0) as u8).collect()
}
