//! A replay's errors as failures.

use serde_json::json;

use super::{Exit, Failure, Status};
use crate::advice::{Advice, Advise, spell_flags};
use crate::crawl::CrawlError;
use crate::query::HowToStatus;
use crate::query::records::RecordFault;
use crate::replay::ReplayError;

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        let message = error.to_string();
        match error {
            ReplayError::Unresolved(found) => {
                let advice = found.fault();
                let near = found.low_confidence.unwrap_or_default();
                let nearest =
                    near.first().map(|near| format!("The nearest is “{}”. ", near.trigger_label));
                // The goal may name a record that the crawl did not see.
                let by_id = near.first().and_then(|near| {
                    let (id, noun) = (near.action_id.as_ref()?, &near.record_type()?.noun);
                    let (action, on) = (spell_flags("--action"), spell_flags("--on"));
                    Some(format!("For that, give {action} {id}, and name the {noun} with {on}. "))
                });
                let failure = match found.status {
                    HowToStatus::InvalidArgs => {
                        return Self::from_advice(Status::InvalidArgs, &advice).exit(Exit::Usage);
                    }
                    HowToStatus::UnknownAction => {
                        return not_identified(Status::UnknownAction, &advice, found.candidates);
                    }
                    HowToStatus::UnknownRecord => {
                        return not_identified(Status::UnknownRecord, &advice, found.candidates);
                    }
                    HowToStatus::AmbiguousRecord => {
                        return not_identified(Status::AmbiguousRecord, &advice, found.candidates);
                    }
                    HowToStatus::Unreachable => {
                        Self::new(Status::Unreachable, "no known route leads to what does that")
                    }
                    _ => Self::new(Status::NoMatch, message),
                };
                let taught = found.hint.filter(|_| found.taught).map(|hint| hint + " ");
                failure
                    .hint(format!(
                        "{}{}To choose a control by its name, give a match pattern.",
                        taught.or(nearest).unwrap_or_default(),
                        by_id.unwrap_or_default()
                    ))
                    .with("goal", found.match_pattern)
                    .with("candidates", found.candidates)
                    .with("low_confidence", json!(near))
                    .exit(Exit::NoAnswer)
            }
            ReplayError::Record(error) => {
                let status = match error.fault {
                    RecordFault::Required => Status::RecordRequired,
                    RecordFault::Unknown => Status::UnknownRecord,
                    RecordFault::Ambiguous => Status::AmbiguousRecord,
                };
                not_identified(status, &error.advice(), error.candidates)
            }
            ReplayError::NoSuchIndex { .. } => {
                Self::new(Status::NoMatch, message).exit(Exit::NoAnswer)
            }
            ReplayError::AnswerGone => Self::from_advice(Status::NoMatch, &error),
            ReplayError::NoStart => Self::from_advice(Status::InvalidGraph, &error),
            ReplayError::Stuck { .. } => Self::new(Status::Error, message),
            ReplayError::File { path, cause } => Self::file("use", &path, &cause),
            ReplayError::Crawl(error) => error.into(),
            ReplayError::Browser(error) => CrawlError::Browser(error).into(),
            ReplayError::Store(error) => error.into(),
        }
    }
}

/// The failure for an action or record that was not found, with those that may be meant.
fn not_identified(status: Status, advice: &Advice, candidates: Vec<String>) -> Failure {
    Failure::from_advice(status, advice).with("candidates", candidates).exit(Exit::NoAnswer)
}
