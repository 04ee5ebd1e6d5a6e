//! Searching a live list and turning its pages, under the guard.

use super::click::{Click, OnCover};
use super::load::observe;
use super::pager::{NextPage, fingerprint, is_sibling};
use crate::browser::{Blocked, BrowserError, Effects, Key, Phase};
use crate::http::answered;
use crate::lexicon::{Intent, Lexicon};
use crate::model::{Item, main_list};
use crate::page::{Gesture, Observation, ObservedControl, ObservedField, ObservedForm, Ref, Tab};

/// The most rows of each list that are read after a search or a turn of the page.
const ROWS: usize = 1000;

/// Why a list could not be searched, or its page turned.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error(transparent)]
    Browser(#[from] BrowserError),
    /// The guard stopped these requests, and the page shows no new rows.
    #[error(
        "the guard stopped {}, so the rows are unknown; if it only reads, --allow-request can let it through",
        .0.join(", ")
    )]
    Blocked(Vec<String>),
    #[error("{0}")]
    Failed(String),
}

/// The form and the box that search the page's own list. A box in the navigation counts only if
/// there is no other, and it does not lead to another page.
pub fn search_box(page: &Observation) -> Option<(&ObservedForm, &ObservedField)> {
    let leaves = |form: &ObservedForm| {
        let target = form.target.as_deref();
        target.is_some_and(|target| crate::extract::leaves_route(&page.url, target))
    };
    let boxes = page.forms.iter().filter(|form| !(form.navigation && leaves(form)));
    let boxes = boxes.filter_map(|form| {
        Some((form, form.fields.iter().find(|one| Some(one.element) == form.search_box)?))
    });
    boxes.min_by_key(|(form, _)| (form.navigation, form.method.is_none(), leaves(form)))
}

/// Searches the page's list for a text, with no permission to write, and reads the page again. False
/// if the list has no search box.
pub async fn search(tab: &mut Tab, page: &mut Observation, text: &str) -> Result<bool, ListError> {
    let Some((form, field)) = search_box(page) else { return Ok(false) };
    let (may_filter_menu, field) = (form.navigation && form.method.is_none(), field.clone());
    let before = observe(tab, ROWS).await?;
    tab.effects().await;
    let documents = tab.activity().documents();
    let typed = tab.set_field(&field, text, Phase::Walking).await?;
    typed.map_err(|failure| ListError::Failed(failure.to_string()))?;
    let trigger = (tab.activity().documents() == documents).then_some(field.element);
    Search { before: &before, trigger, phase: Phase::Walking, blocked: Vec::new() }
        .send(tab, page)
        .await?;
    if may_filter_menu && main_rows(page) == main_rows(&before) && page.url == before.url {
        // The box belongs to the navigation, so emptying it brings the menu back.
        tab.fill(field.element, "").await?;
        *page = observe(tab, ROWS).await?;
        return Ok(false);
    }
    Ok(true)
}

/// A search or filter whose fields are set.
pub struct Search<'a> {
    /// The page before any field was set.
    pub before: &'a Observation,
    /// The button to click, or the field in which to press Enter. None if setting a field sent it.
    pub trigger: Option<Ref>,
    pub phase: Phase,
    /// The requests that the guard stopped while the fields were set, if the tab no longer has them.
    pub blocked: Vec<String>,
}

impl Search<'_> {
    /// Sends the search, and reads the page again. Gives all that the page tried.
    pub async fn send(self, tab: &mut Tab, page: &mut Observation) -> Result<Effects, ListError> {
        *page = observe(tab, ROWS).await?;
        let is_field = |element| page.fields().any(|one| one.element == element);
        let field = self.trigger.filter(|element| is_field(*element));
        if let Some(button) = self.trigger.filter(|element| page.control(*element).is_some())
            && field.is_none()
        {
            click(tab, page, button, self.phase.clone()).await?;
        } else if let Some(field) = field {
            let is_loose = page.forms.iter().any(|form| {
                form.method.is_none() && form.fields.iter().any(|one| one.element == field)
            });
            tab.focus(field).await?;
            tab.press(Key::Enter, self.phase.clone()).await?;
            *page = observe(tab, ROWS).await?;
            // Outside a `<form>`, Enter does nothing unless a script listens for it.
            let is_unchanged =
                page.url == self.before.url && main_rows(page) == main_rows(self.before);
            if let Some(button) = search_button(page).filter(|_| is_loose && is_unchanged) {
                click(tab, page, button, self.phase.clone()).await?;
            }
        }
        read_again(tab, page, self.before, self.blocked).await
    }
}

/// Whether the list has a next page.
pub async fn has_next_page(tab: &Tab, page: &Observation) -> Result<bool, BrowserError> {
    Ok(!matches!(way_on(tab, page).await?, NextPage::None | NextPage::Disabled))
}

/// Turns to the list's next page, with no permission to write, and reads it. False on the last page.
pub async fn next_page(tab: &mut Tab, page: &mut Observation) -> Result<bool, ListError> {
    let before = observe(tab, ROWS).await?;
    page.clone_from(&before);
    tab.effects().await;
    match way_on(tab, page).await? {
        NextPage::None | NextPage::Disabled => return Ok(false),
        NextPage::Control(element) => click(tab, page, element, Phase::Walking).await?,
        NextPage::Link(url) => tab.navigate(&url, Phase::Walking).await?,
    }
    read_again(tab, page, &before, Vec::new()).await?;
    Ok(fingerprint(page) != fingerprint(&before))
}

/// The way to the list's next page. A link to the next article or chapter is none.
async fn way_on(tab: &Tab, page: &Observation) -> Result<NextPage, BrowserError> {
    let next = NextPage::find(tab, page, None).await?;
    let href = match &next {
        NextPage::Control(element) => {
            page.control(*element).and_then(|it| it.control.href.as_ref())
        }
        NextPage::Link(url) => Some(url),
        NextPage::None | NextPage::Disabled => None,
    };
    Ok(if href.is_none_or(|href| is_sibling(href, &page.url)) { next } else { NextPage::None })
}

async fn click(
    tab: &mut Tab,
    page: &mut Observation,
    element: Ref,
    phase: Phase,
) -> Result<(), ListError> {
    let keep_dialogs = page.control(element).is_some_and(|one| one.layer.is_some());
    let on_cover = OnCover::Dismiss { rows: ROWS, keep_dialogs };
    let click = Click { gesture: Gesture::Click, phase, on_cover };
    let clicked = click.on(tab, page, |_| Some(element)).await?;
    clicked.map(drop).map_err(|failure| ListError::Failed(failure.to_string()))
}

/// Reads the page after input, and fails if the server or the guard kept its rows from coming.
async fn read_again(
    tab: &mut Tab,
    page: &mut Observation,
    before: &Observation,
    mut blocked: Vec<String>,
) -> Result<Effects, ListError> {
    let effects = tab.effects().await;
    tab.activity().begin(Phase::Walking);
    if let Some(popup) = effects.navigations.first() {
        tab.navigate(popup, Phase::Walking).await?;
    }
    *page = observe(tab, ROWS).await?;
    if let Some(status) = tab.activity().error_status() {
        return Err(ListError::Failed(answered(status)));
    }
    let stayed = page.url == before.url;
    let was_needed = |one: &&Blocked| effects.is_to_app(&one.request) && (one.awaited || stayed);
    blocked.extend(Blocked::names(effects.blocked.iter().filter(was_needed)));
    blocked.dedup();
    let (old, new) = (main_rows(before), main_rows(page));
    let came = new != old && main_list(&page.collections).is_some_and(|list| !list.secondary);
    if blocked.is_empty() || (came && !new.is_empty()) {
        Ok(effects)
    } else {
        Err(ListError::Blocked(blocked))
    }
}

fn main_rows(page: &Observation) -> Vec<String> {
    /// Pages that were read with different limits are compared by their first rows.
    const COMPARED: usize = 100;
    let Some(list) = main_list(&page.collections).filter(|list| list.count > 0) else {
        return Vec::new();
    };
    list.items.iter().take(COMPARED).map(Item::line).chain([list.count.to_string()]).collect()
}

/// The page's only button that says that it searches.
fn search_button(page: &Observation) -> Option<Ref> {
    let searches = |one: &&ObservedControl| {
        one.control.href.is_none()
            && !one.toggles
            && (one.icon == "search" || says_search(&one.control.name))
    };
    match page.controls.iter().filter(searches).collect::<Vec<_>>()[..] {
        [only] => Some(only.element),
        _ => None,
    }
}

/// Whether a button's name says that it searches or filters.
pub fn says_search(name: &str) -> bool {
    let lexicon = Lexicon::new(&[], name);
    lexicon.verb(&lexicon.words(name)).is_some_and(|verb| verb.intent == Intent::Search)
}
