//! Finding the control that turns to the next page of a list, and telling pages apart.

use url::Url;

use super::controls::kind_of;
use crate::lexicon::{Cue, Phrase};
use crate::model::digest;
use crate::page::{Observation, ObservedControl, Pager, mask_volatile};

/// Arrows for the next page. A doubled arrow means the last page if there is a single one too.
const ARROWS: [&[&str]; 2] = [&["›", ">", "→", "❯", "▶", "⟩"], &["»", ">>", "≫"]];

/// The likeliest next-page control, even if it is disabled, as it is on the last page.
pub(super) fn next_control<'a>(
    page: &'a Observation,
    pager: &Pager,
) -> Option<&'a ObservedControl> {
    let ranked = page.controls.iter().filter_map(|seen| Some((rank(seen, page, pager)?, seen)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, seen)| seen)
}

/// Ranks a control as a candidate for turning the page. Rank 0 is the most certain.
fn rank(seen: &ObservedControl, page: &Observation, pager: &Pager) -> Option<u8> {
    let control = &seen.control;
    let (label, icon) = (Phrase::new(&control.name), Phrase::new(&seen.icon));
    let in_pager = pager.inside.contains(&seen.element);
    // "Next steps" and "More" are paging only where their place or their URL says so.
    let pages = in_pager || control.href.as_deref().is_some_and(|href| is_sibling(href, &page.url));
    let says_next = label.mentions(Cue::Next) && label.length() <= 4;
    let namesakes = || page.controls.iter().filter(|other| other.control.name == control.name);
    let points_right = icon.words().any(|word| matches!(word, "right" | "forward" | "next"))
        && !icon.words().any(|word| matches!(word, "double" | "angles" | "chevrons"));
    let number = control.name.parse::<u32>().ok();
    let reasons = [
        pager.marked.contains(&seen.element),
        says_next && in_pager,
        says_next
            && label.mentions(Cue::NextStep)
            && (pages || seen.wordless || label.is(Cue::Next)),
        says_next && pages && namesakes().count() <= 2,
        pages && (ARROWS[0].contains(&&*control.name) || points_right),
        in_pager && number.is_some() && number == pager.page.map(|page| page + 1),
        pages && ARROWS[1].contains(&&*control.name),
        // A button such as "Load more".
        label.is(Cue::Next)
            && control.href.is_none()
            && !control.navigation
            && namesakes().count() == 1,
    ];
    let rank = reasons.iter().position(|holds| *holds)?;
    (!seen.toggles && kind_of(seen) != Some("download")).then_some(rank as u8)
}

/// Whether two URLs differ only in their query, or in a page number at the end of their path.
fn is_sibling(one: &str, other: &str) -> bool {
    let list = |url: &str| {
        let url = Url::parse(url).ok()?;
        let path = url.path().trim_end_matches(".html");
        let path = path.trim_end_matches(|c: char| c.is_ascii_digit() || "/-_".contains(c));
        Some((url.origin(), path.trim_end_matches("/page").to_owned()))
    };
    one != other && list(one).is_some_and(|one| Some(one) == list(other))
}

/// What a page shows, apart from clocks and the targets of its pager.
pub(super) fn fingerprint(page: &Observation) -> String {
    let text = page.blocks.iter().map(|block| mask_volatile(&block.text));
    let rows = page.rows();
    let files = page.controls.iter().filter(|seen| kind_of(seen) == Some("download"));
    digest(text.chain(rows).chain(files.filter_map(|seen| seen.control.href.clone()))).to_string()
}
