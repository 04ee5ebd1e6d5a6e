//! Comparing what follows a replayed step with what was recorded.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Outcome, Step, StoredElement};
use crate::lexicon::pattern;
use crate::live::downloads::SavedFile;
use crate::model::{cut_to, first_few};
use crate::page::{looks_like_token, mask_volatile, without_numbers};
use crate::secrets::holds_mask;

/// A call that replays one step.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReplayStep {
    /// The step, with the value of its input in its action.
    pub step: Step,
    pub may_write: bool,
    /// Whether it is the first that is replayed. Its page is then loaded, if it opens none itself.
    pub is_first: bool,
    /// Whether the replay goes on from an earlier one, so that a tab on that page is left as it is.
    pub resumes: bool,
    pub progress: Progress,
}

/// How a step went.
#[derive(Default, Serialize, Deserialize)]
pub struct ReplayedStep {
    /// How it differs from the recording, if it does.
    pub divergence: Option<String>,
    pub progress: Progress,
    /// The writes that it sent.
    pub wrote: Vec<String>,
    pub downloads: Vec<SavedFile>,
    pub notes: Vec<String>,
}

/// What a replay carries from one step to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The recorded number of each tab, and its number now.
    pub tabs: Vec<(usize, usize)>,
    /// The recorded id of each record that a write made, and its id now.
    ids: Vec<(String, String)>,
    /// Whether the replay has written, after which counts may differ.
    has_written: bool,
    /// How many more files were downloaded so far than were recorded.
    pub spare_files: isize,
}

/// The parts of a URL between its delimiters, each with the delimiter that follows it.
fn pieces(url: &str) -> Vec<(&str, &str)> {
    let is_delimiter = |c: char| "/?&=#".contains(c);
    let pieces = url.split_inclusive(is_delimiter);
    pieces.map(|piece| piece.split_at(piece.trim_end_matches(is_delimiter).len())).collect()
}

/// Whether a part of a URL may be the id of a record.
pub(super) fn is_id(piece: &str) -> bool {
    piece.contains(|c: char| c.is_ascii_digit())
        && piece.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

fn except(all: &[String], is_known: impl Fn(&str) -> bool) -> Vec<&String> {
    all.iter().filter(|one| !is_known(one)).collect()
}

impl Progress {
    /// Whether a URL is the recorded one, but for secrets and the ids of records that the replay made.
    pub fn is_same_url(&self, recorded: &str, now: &str) -> bool {
        self.differences(recorded, now).is_some_and(|differences| differences.is_empty())
    }

    /// The pieces in which two URLs differ. `None` if they differ in their shape.
    fn differences(&self, recorded: &str, now: &str) -> Option<Vec<(String, String)>> {
        let (recorded, now) = (pieces(recorded), pieces(now));
        let (mut differences, mut in_query) = (Vec::new(), false);
        for (&(old, delimiter), &(new, other)) in recorded.iter().zip(&now) {
            let pair = (old.to_owned(), new.to_owned());
            let are_tokens = in_query && looks_like_token(old) && looks_like_token(new);
            if delimiter != other {
                return None;
            } else if old != new && !holds_mask(old) && !are_tokens && !self.ids.contains(&pair) {
                differences.push(pair);
            }
            in_query |= delimiter == "?";
        }
        (recorded.len() == now.len()).then_some(differences)
    }

    /// An element as it is named on a page whose URL has the id of a record that the replay made.
    pub fn renamed(&self, element: &StoredElement, recorded: &str, now: &str) -> StoredElement {
        let has = |url: &str, id: &str| pieces(url).iter().any(|(piece, _)| *piece == id);
        let mut element = element.clone();
        for (old, new) in self.ids.iter().filter(|(old, new)| has(recorded, old) && has(now, new)) {
            let word = pattern(&format!(r"\b{}\b", regex::escape(old)));
            let texts = element.context.iter_mut().chain([&mut element.name]);
            for text in texts.chain(&mut element.href) {
                *text = word.replace_all(text, regex::NoExpand(new)).into_owned();
            }
        }
        element
    }

    /// What has gone wrong in a way that waiting cannot mend.
    pub fn failure(&self, step: &Step, now: &Outcome) -> Option<String> {
        let recorded = &step.outcome;
        let list = |requests: Vec<&String>| step.relative(&first_few(&requests, 3));
        let failed = except(&now.failed, |one| {
            recorded.failed.iter().any(|old| self.is_same_request(old, one))
        });
        let unexpected = except(&now.wrote, |one| {
            let mut known = recorded.wrote.iter().chain(&recorded.blocked);
            step.was_blocked() || known.any(|old| self.is_same_request(old, one))
        });
        if !now.blocked.is_empty() {
            let blocked = list(now.blocked.iter().collect());
            Some(format!("it now tries to send {blocked}, which the guard stopped"))
        } else if !failed.is_empty() {
            Some(format!("a request failed: {}", list(failed)))
        } else if !unexpected.is_empty() {
            Some(format!("it sent {}, which the recording did not", list(unexpected)))
        } else {
            let error = now.error.as_ref().filter(|_| recorded.error.is_none());
            error.map(|error| format!("the page shows the error “{error}”"))
        }
    }

    /// Whether two requests are the same, but for ids that a script makes at random.
    fn is_same_request(&self, recorded: &str, now: &str) -> bool {
        self.is_same_url(recorded, now) || mask_volatile(recorded) == mask_volatile(now)
    }

    /// Checks that the recorded outcome has come about. `parts` are those of the page's outline.
    /// Gives the progress after the step, and what was accepted although it differs.
    pub fn verify(
        &self,
        step: &Step,
        now: &Outcome,
        parts: &[String],
    ) -> Result<(Self, Vec<String>), String> {
        let (recorded, mut next, mut notes) = (&step.outcome, self.clone(), Vec::new());
        let was_sent = |old: &&String| now.wrote.iter().any(|new| self.is_same_request(old, new));
        if let Some(unsent) =
            recorded.wrote.iter().chain(&recorded.blocked).find(|old| !was_sent(old))
        {
            return Err(format!("{} was not sent", step.relative(unsent)));
        }
        next.has_written |= !now.wrote.is_empty();
        next.tabs.retain(|(old, _)| *old != recorded.tab);
        next.tabs.push((recorded.tab, now.tab));
        if step.was_blocked() {
            let note = "it was blocked in the recording, so only its requests were checked";
            return Ok((next, vec![note.to_owned()]));
        }

        // A write may make a record, which has another id each time. A later link may lead to it.
        let may_be_new = !now.wrote.is_empty() || (next.has_written && step.element.is_some());
        let is_new_id = |(old, new): &(String, String)| {
            let was_known = pieces(&step.page).iter().any(|(piece, _)| piece == old);
            may_be_new && is_id(old) && is_id(new) && !was_known
        };
        let Some(ids) =
            self.differences(&recorded.url, &now.url).filter(|ids| ids.iter().all(is_new_id))
        else {
            let (old, new) = (step.relative(&recorded.url), step.relative(&now.url));
            return Err(format!("it led to {}, not to {}", cut_to(&new, 300), cut_to(&old, 300)));
        };
        notes.extend(ids.iter().map(|(old, new)| format!("the URL has the id {new} for {old}")));
        next.ids.extend(ids);

        let shown: HashSet<_> = parts.iter().map(|part| mask_volatile(part)).collect();
        for part in recorded.appeared.iter().filter(|part| !shown.contains(&mask_volatile(part))) {
            let words = without_numbers(part);
            let has_words = |new: &&String| !words.is_empty() && without_numbers(new) == words;
            match parts.iter().find(has_words) {
                Some(new) if next.has_written => {
                    notes.push(format!("it shows “{new}” for “{part}”"))
                }
                Some(new) => return Err(format!("the page shows “{new}”, not “{part}”")),
                None => return Err(format!("the page does not show “{part}”")),
            }
        }
        if let Some(part) = recorded.went.iter().find(|part| parts.contains(part)) {
            return Err(format!("the page still shows “{part}”"));
        }
        if now.values != recorded.values && !recorded.values.is_empty() && !now.navigated {
            return Err(format!("the field holds {:?}, not {:?}", now.values, recorded.values));
        }
        next.spare_files += now.downloads as isize - recorded.downloads as isize;
        if next.spare_files < 0 {
            return Err("no file was downloaded".to_owned());
        }
        Ok((next, notes))
    }
}
