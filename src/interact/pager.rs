//! Finding the control that turns to the next page of a list, and telling pages apart.

use url::Url;

use super::download::is_download;
use crate::browser::BrowserError;
use crate::lexicon::{Cue, Phrase};
use crate::model::digest;
use crate::page::{Observation, ObservedControl, Pager, Ref, Tab, mask_volatile};

/// Arrows for the next page. A doubled arrow means the last page if there is a single one too.
const ARROWS: [&[&str]; 2] = [&["›", ">", "→", "❯", "▶", "⟩"], &["»", ">>", "≫"]];

/// How a page leads to the next one.
pub enum NextPage {
    None,
    /// It has a control for that, which is disabled.
    Disabled,
    Control(Ref),
    /// It has only a `<link rel=next>`, with this URL.
    Link(String),
}

impl NextPage {
    /// Finds the control by a selector if one is given, else by its markup, name and place.
    pub async fn find(
        tab: &Tab,
        page: &Observation,
        selector: Option<&str>,
    ) -> Result<Self, BrowserError> {
        let elements: Vec<_> = page.controls.iter().map(|seen| seen.element).collect();
        let markup = tab.pager(&elements).await?;
        let next = match selector {
            Some(selector) => {
                let named = tab.within(selector, &elements).await?;
                named.first().and_then(|element| page.control(*element))
            }
            None => next_control(page, &markup),
        };
        Ok(match (next, markup.link.filter(|_| selector.is_none())) {
            (Some(next), _) if next.disabled || markup.disabled.contains(&next.element) => {
                Self::Disabled
            }
            (Some(next), _) => Self::Control(next.element),
            (None, Some(link)) => Self::Link(link),
            (None, None) => Self::None,
        })
    }
}

/// The likeliest next-page control, even if it is disabled, as it is on the last page.
fn next_control<'a>(page: &'a Observation, pager: &Pager) -> Option<&'a ObservedControl> {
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
    (!seen.toggles && !is_download(seen)).then_some(rank as u8)
}

/// Whether two URLs differ only in their query, or in a page number at the end of their path.
pub(super) fn is_sibling(one: &str, other: &str) -> bool {
    let list = |url: &str| {
        let url = Url::parse(url).ok()?;
        let path = url.path().trim_end_matches(".html");
        let path = path.trim_end_matches(|c: char| c.is_ascii_digit() || "/-_".contains(c));
        Some((url.origin(), path.trim_end_matches("/page").to_owned()))
    };
    one != other && list(one).is_some_and(|one| Some(one) == list(other))
}

/// What a page shows, apart from clocks and the targets of its pager.
pub fn fingerprint(page: &Observation) -> String {
    let text = page.blocks.iter().map(|block| mask_volatile(&block.text));
    let rows = page.rows();
    let files = page.controls.iter().filter(|seen| is_download(seen));
    digest(text.chain(rows).chain(files.filter_map(|seen| seen.control.href.clone()))).to_string()
}
