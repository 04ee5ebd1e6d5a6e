//! What an action changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::Trace;
use crate::live::downloads::SavedFile;
use crate::live::journal::Exchange;
use crate::live::page::{Page, PageSnapshot};
use crate::live::see::{Viewer, only_in, take};
use crate::live::{LiveError, Options, ok};
use crate::model::cut_to;
use crate::record::StateRef;

/// How many bytes a reply gives to new lines of the same page, to a new page, and to each other list.
const APPEARED_BYTES: usize = 3000;
const NEW_PAGE_BYTES: usize = 600;
const LIST_BYTES: usize = 600;

/// The most of a script's result that is given, in characters.
const LONGEST_VALUE: usize = 16_000;

/// What an action changed, once the page had settled.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Changed {
    pub status: String,
    pub url: String,
    pub title: String,
    /// The state of the site's graph that the tab shows now.
    pub state: Option<StateRef>,
    /// Whether another document is shown, so that earlier refs name nothing.
    pub navigated: bool,
    /// The lines of the outline that are new.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub appeared: Vec<String>,
    /// The lines that are gone from a document that stayed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub went: Vec<String>,
    /// The requests for pages and data, and any other that failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    /// The writes that the guard stopped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<String>,
    /// The files that a headless session has saved since the last action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<SavedFile>,
    /// What the page threw, or logged as an error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// The tabs, with a star before the current one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tabs: Vec<String>,
    /// What a script gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The current tab just before an action.
pub struct Before {
    /// The tab's number.
    pub tab: usize,
    page: PageSnapshot,
    /// The journal's `count` at that moment.
    count: u64,
}

impl Before {
    pub fn of(page: &Page) -> Self {
        Self { tab: page.number, page: page.now.clone(), count: page.journal.count }
    }
}

/// Compares the current tab with the moment before an action. `acted` is the tab that got the action,
/// if it is still open, and `value` is what a script returned.
pub async fn report(
    viewer: Viewer<'_>,
    options: &Options,
    acted: Option<&Page>,
    before: &Before,
    wrote: bool,
    mut value: Option<Value>,
    trace: &mut Trace,
) -> Result<Changed, LiveError> {
    let Viewer { page, secrets, notes } = viewer;
    let (acted, now) = (acted.unwrap_or(page), &page.now);
    if let Some(value) = &mut value {
        viewer.mask_data(value).await?;
        let written = value.to_string();
        if written.len() > LONGEST_VALUE {
            *value = cut_to(&written, LONGEST_VALUE).into();
        }
    }
    // `effects` also holds the page's WebSockets, which a call that may write must not do.
    let mut effects = if wrote || acted.journal.is_closed {
        acted.tab.activity().take_effects()
    } else {
        acted.tab.effects().await
    };
    if page.number != before.tab {
        effects.blocked.extend(page.tab.activity().take_effects().blocked);
    }
    let origin = Url::parse(&now.url).map(|url| url.origin().ascii_serialization() + "/");
    let relative = |line: String| match &origin {
        Ok(origin) => line.replacen(origin, "/", 1),
        Err(_) => line,
    };
    let mut blocked: Vec<_> =
        effects.blocked.into_iter().map(|one| relative(one.request.into())).collect();
    blocked.dedup();
    let requests: Vec<_> =
        acted.journal.since(before.count).filter_map(request_line).map(relative).collect();
    let errors: Vec<_> = (acted.journal.messages.iter())
        .filter(|one| one.number > before.count && one.level == "error")
        .map(|one| cut_to(&one.text, 200))
        .collect();
    let mut logs = json!([requests, errors]);
    if !errors.is_empty() {
        viewer.mask_data(&mut logs).await?;
    }
    let (requests, errors): (Vec<_>, Vec<_>) = serde_json::from_value(logs)?;

    let answered = if wrote { "accepted" } else { "declined" };
    for said in &effects.dialogs {
        notes.push(format!("A dialog said {:?}, and was {answered}.", cut_to(said, 300)));
    }
    (trace.dialogs, trace.downloads) = (effects.dialogs.len(), effects.downloads.len());
    for url in effects.downloads.iter().filter(|_| options.is_shared()) {
        notes.push(format!(
            "The page offered the file {}.",
            cut_to(&secrets.redactor.url(url), 200)
        ));
    }
    for url in effects.navigations.iter().filter(|_| options.extension) {
        let url = cut_to(&secrets.redactor.url(url), 200);
        notes.push(format!("{url} was not opened: the session keeps to its shared tabs, and to the sites that are turned on."));
    }
    if !blocked.is_empty() {
        notes.push(options.write_advice());
    }
    if now.url.starts_with("chrome-error:") {
        notes.push("The page did not load. Go back, or open another.");
    }
    let navigated = now.document != before.page.document;
    let went = if navigated { Vec::new() } else { only_in(&before.page.lines, &now.lines) };
    let room = if navigated { NEW_PAGE_BYTES } else { APPEARED_BYTES };
    Ok(Changed {
        status: ok(),
        url: viewer.masked_url(),
        title: now.title.clone(),
        state: page.position.state(),
        navigated,
        appeared: bounded(
            only_in(&now.lines, &before.page.lines),
            room,
            " lines; look to see them",
        ),
        went: bounded(went, LIST_BYTES, " lines"),
        requests: bounded(requests, LIST_BYTES, "; see the network view"),
        blocked: bounded(blocked, LIST_BYTES, ""),
        errors: bounded(errors, LIST_BYTES, "; see the console view"),
        downloads: Vec::new(),
        tabs: Vec::new(),
        value,
        notes: notes.take(),
    })
}

/// A line for a page or data request, or for a failed one. A stopped request gets none.
fn request_line(one: &Exchange) -> Option<String> {
    let resource = &one.detail.resource;
    let matters = resource.is_document() || resource.is_data() || one.has_failed();
    let is_stopped = one.detail.is_stopped && one.status.is_none();
    (matters && !is_stopped).then(|| one.summary())
}

/// The lines that fit in `room` bytes, then one that counts the others and ends with `rest`.
fn bounded(lines: impl IntoIterator<Item = String>, room: usize, rest: &str) -> Vec<String> {
    let (mut lines, left) = take(lines, room);
    lines.extend((left > 0).then(|| format!("… {left} more{rest}")));
    lines
}
