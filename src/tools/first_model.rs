//! Fetching the sentence encoder after a user's first crawl.

use std::env;
use std::time::Duration;

use super::Context;
use super::operator::model::fetch;
use crate::disk;
use crate::encoder::MODELS;
use crate::query::{encode_site, is_english};
use crate::store::Graph;

/// The file in the models' folder whose time is that of the last try.
const TRIED: &str = "tried";

/// The file that is there once the user was told of the larger model, which is never fetched unasked.
const TOLD: &str = "told";

/// How long after a try that failed the next crawl tries again.
const RETRY: Duration = Duration::from_secs(24 * 60 * 60);

/// Fetches the English model and encodes a crawled site, unless a model is in use or the user has
/// turned this off. Returns what to tell the user. A failure is no error, as words alone still answer.
pub fn fetch_after_crawl(graph: &Graph, context: &Context) -> Option<String> {
    let value = |name| env::var(name).unwrap_or_default().to_lowercase();
    let is_off = !value("PWG_MODEL").is_empty()
        || ["1", "true", "yes", "on"].contains(&&*value("HF_HUB_OFFLINE"));
    if is_off || context.progress.stop.is_cancelled() {
        return None;
    }
    let (models, installed) = (context.home.private_dir("models").ok()?, context.home.model());
    let [english, multilingual] = &MODELS;
    if !is_english(graph).ok()? {
        let is_known = installed.is_some_and(|it| it.ends_with(multilingual.name))
            || models.join(TOLD).exists();
        return (!is_known && disk::replace(&models.join(TOLD), b"").is_ok()).then(|| format!(
            "To understand goals in other words, this site needs the model for 50 languages ({} MB). `pwg model install` fetches it.",
            multilingual.megabytes()
        ));
    }
    let last = models.join(TRIED).metadata().and_then(|file| file.modified()).ok();
    if installed.is_some() || last.is_some_and(|time| time.elapsed().is_ok_and(|age| age < RETRY)) {
        return None;
    }
    disk::replace(&models.join(TRIED), b"").ok()?;
    let name = english.name;
    context.progress.notice(format_args!(
        "Fetching the sentence encoder {name} ({} MB), once. PWG_MODEL=none turns this off.",
        english.megabytes()
    ));
    Some(match fetch(english, context) {
        Ok(folder) => encode_site(&graph.clone().with_model(Some(folder))).unwrap_or_else(|| {
            format!("Fetched the sentence encoder {name}, so goals can be in your own words.")
        }),
        Err(failure) => format!(
            "Goals are matched by their words alone, because the sentence encoder was not fetched ({failure}). `pwg model install` tries again."
        ),
    })
}
