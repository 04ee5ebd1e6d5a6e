//! What an action changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::live::journal::Exchange;
use crate::live::page::PageSnapshot;
use crate::live::see::{only_in, take};
use crate::live::session::Session;
use crate::live::{Here, LiveError, ok};
use crate::model::cut_to;

/// The room for what appeared on a page, for a new page, and for each other list.
const APPEARED_BYTES: usize = 3000;
const NEW_PAGE_BYTES: usize = 600;
const LIST_BYTES: usize = 600;

/// What an action changed, once the page had settled.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Changed {
    pub status: String,
    pub url: String,
    pub title: String,
    /// The state of the site's graph that the tab shows now.
    pub state: Option<Here>,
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

/// The moment before an action.
pub struct Before {
    pub page: PageSnapshot,
    pub tab: usize,
    /// The count of that tab's journal.
    pub count: u64,
}

fn bounded(lines: impl IntoIterator<Item = String>, room: usize, rest: &str) -> Vec<String> {
    let (mut lines, left) = take(lines, room);
    lines.extend((left > 0).then(|| format!("… {left} more{rest}")));
    lines
}

impl Session {
    pub(super) async fn report(
        &mut self,
        before: &Before,
        wrote: bool,
    ) -> Result<Changed, LiveError> {
        let acted = self.others.iter().find(|page| page.number == before.tab).unwrap_or(&self.page);
        // Asking sockets what they tried also holds them, which a call that may write must not.
        let mut effects = match wrote || acted.journal.is_closed {
            true => acted.tab.activity().take_effects(),
            false => acted.tab.effects().await,
        };
        if self.page.number != before.tab {
            effects.blocked.extend(self.page.tab.activity().take_effects().blocked);
        }
        let origin =
            Url::parse(&self.page.now.url).map(|url| url.origin().ascii_serialization() + "/");
        let local = |line: String| {
            origin.as_ref().map_or(line.clone(), |origin| line.replacen(origin, "/", 1))
        };
        let request = |one: &Exchange| {
            let outcome = one.status.map(|status| status.to_string()).or(one.failure.clone());
            local(format!(
                "{} {} {}",
                one.method,
                cut_to(&one.url, 200),
                outcome.as_deref().unwrap_or("pending")
            ))
        };
        let mut blocked =
            Vec::from_iter(effects.blocked.into_iter().map(|one| local(one.request.into())));
        blocked.dedup();
        let matters = |one: &&Exchange| {
            let resource = &one.detail.resource;
            (resource.is_document() || resource.is_data() || one.has_failed())
                && !(one.detail.is_stopped && one.status.is_none())
        };
        let requests =
            Vec::from_iter(acted.journal.since(before.count).filter(matters).map(request));
        let errors = acted
            .journal
            .messages
            .iter()
            .filter(|one| one.number > before.count && one.level == "error");
        let errors = Vec::from_iter(errors.map(|one| cut_to(&one.text, 200)));
        let mut behind = json!([requests, errors]);
        if !errors.is_empty() {
            self.mask_data(&mut behind).await?;
        }
        let (requests, errors): (Vec<_>, Vec<_>) = serde_json::from_value(behind)?;

        let answered = if wrote { "accepted" } else { "declined" };
        self.notes.extend(
            effects
                .dialogs
                .iter()
                .map(|said| format!("A dialog said {:?}, and was {answered}.", cut_to(said, 300))),
        );
        self.notes.extend(effects.downloads.iter().map(|url| {
            format!("The page offered the file {}.", cut_to(&self.masks.url(url), 200))
        }));
        if !blocked.is_empty() {
            self.notes.push(self.write_advice().to_owned());
        }
        let now = &self.page.now;
        if now.url.starts_with("chrome-error:") {
            self.notes.push("The page did not load. Go back, or open another.".to_owned());
        }
        let navigated = now.document != before.page.document;
        let went = if navigated { Vec::new() } else { only_in(&before.page.lines, &now.lines) };
        Ok(Changed {
            status: ok(),
            url: self.shown_url(),
            title: now.title.clone(),
            state: self.page.trail.here(),
            navigated,
            appeared: bounded(
                only_in(&now.lines, &before.page.lines),
                if navigated { NEW_PAGE_BYTES } else { APPEARED_BYTES },
                " lines; look to see them",
            ),
            went: bounded(went, LIST_BYTES, " lines"),
            requests: bounded(requests, LIST_BYTES, "; see the network view"),
            blocked: bounded(blocked, LIST_BYTES, ""),
            errors: bounded(errors, LIST_BYTES, "; see the console view"),
            notes: std::mem::take(&mut self.notes),
            ..Changed::default()
        })
    }
}
