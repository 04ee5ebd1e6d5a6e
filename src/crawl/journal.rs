//! The record from which a crawl is resumed: how it began, then each finding in order.

use serde::{Deserialize, Serialize};

use super::job::{Finding, Job, Seeds};
use super::plan::Planner;
use super::{CrawlError, Settings};
use crate::model::{Change, digest, without_session_ids};
use crate::store::Writer;

/// What a crawl has cost so far.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Spent {
    pub page_loads: usize,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct JournalEntry<F> {
    /// Only the first entry has the seeds.
    #[serde(rename = "outset")]
    seeds: Option<Seeds>,
    job: u64,
    finding: F,
    spent: Spent,
}

pub(super) fn hash_settings(settings: &Settings) -> u64 {
    // Journals of format 1 hash the type under the name that it had then.
    let scope = format!("{:?}", settings.reach).replacen("CrawlScope", "Reach", 1);
    digest([settings.site.start.to_string(), scope])
}

/// The journal is stored without session ids, so the jobs of a resumed planner have none.
fn hash_job(job: &Job) -> u64 {
    digest([without_session_ids(&serde_json::to_string(job).unwrap_or_default())])
}

/// The entry for a finding. Its text and rows are left out: the planner reads only their hashes.
pub(super) fn entry(
    seeds: Option<Seeds>,
    job: &Job,
    finding: &mut Finding,
    spent: Spent,
) -> Option<String> {
    use std::mem::take;
    let by_content = finding.states_mut().into_iter();
    let content: Vec<_> = by_content
        .map(|extracted| (take(&mut extracted.state.text), take(&mut extracted.state.collections)))
        .collect();
    let entry = serde_json::to_string(&JournalEntry {
        seeds,
        job: hash_job(job),
        finding: &*finding,
        spent,
    });
    for (extracted, (text, collections)) in finding.states_mut().into_iter().zip(content) {
        (extracted.state.text, extracted.state.collections) = (text, collections);
    }
    entry.ok()
}

/// Rebuilds the planner of an interrupted crawl.
pub(super) fn replay(writer: &Writer, settings: &Settings) -> Result<(Planner, Spent), CrawlError> {
    const OTHER_RELEASE: &str = "another release of pwg made it";
    let mut replayed: Option<(Planner, Spent)> = None;
    let mut step = |text: &str| {
        let entry: JournalEntry<Finding> = serde_json::from_str(text).map_err(|_| OTHER_RELEASE)?;
        if let Some(seeds) = entry.seeds {
            if seeds.settings != hash_settings(settings) {
                return Err("it had another start URL or other flags, or another release made it");
            }
            replayed = Some((Planner::new(settings, seeds), entry.spent));
        }
        let (planner, spent) = replayed.as_mut().ok_or(OTHER_RELEASE)?;
        let mut stored = Change::default();
        let job = planner.next(&mut stored).ok_or(OTHER_RELEASE)?;
        // Earlier releases hashed a job with its session id.
        let whole = || digest([serde_json::to_string(&job).unwrap_or_default()]);
        if entry.job != hash_job(&job) && entry.job != whole() {
            return Err("another release of pwg made it, or a secret was masked in its links");
        }
        planner.apply(entry.finding, &mut stored);
        *spent = entry.spent;
        Ok(())
    };
    let mut result = Ok(());
    writer.replay_journal(|text| result = result.and_then(|()| step(text)))?;
    result.map_err(CrawlError::CannotResume)?;
    replayed.ok_or(CrawlError::CannotResume("it stored nothing"))
}
