//! The self-test's goals as a person judged them, and saving them into a sites file.

use std::path::Path;

use serde_json::{Value, json};

use super::goal::{Expect, Pattern, Status};
use super::score::Reply;
use super::sites::{invalid, read_object};
use super::{AuditError, AuditGoal, Verb};
use crate::model::{Address, CrawlReport, SiteKey, from_path};

/// A goal that was tried.
pub struct Trial {
    pub goal: AuditGoal,
    pub reply: Reply,
    pub rating: Rating,
}

pub enum Rating {
    Unrated,
    Pass,
    Fail {
        /// What was wrong, in the person's words.
        note: String,
        /// A part of the URL where the route should end, `-` if the app cannot do it, or nothing.
        should_end: String,
    },
}

impl AuditGoal {
    /// Reads a goal as a person types it: `find: TEXT` looks for content.
    pub fn typed(line: &str) -> Self {
        let found = line.strip_prefix("find:");
        Self {
            verb: if found.is_some() { Verb::FindContent } else { Verb::Howto },
            text: found.unwrap_or(line).trim().to_owned(),
            phrasing: None,
            start: None,
            expect: Expect::default(),
        }
    }
}

impl Trial {
    pub fn rating_name(&self) -> &'static str {
        match self.rating {
            Rating::Unrated => "unrated",
            Rating::Pass => "pass",
            Rating::Fail { .. } => "fail",
        }
    }

    /// What the person said of a failure.
    pub fn remarks(&self) -> Vec<String> {
        let Rating::Fail { note, .. } = &self.rating else { return Vec::new() };
        let expected = self.expectation().map(|expect| format!("expected {expect}"));
        Some(note.clone()).filter(|note| !note.is_empty()).into_iter().chain(expected).collect()
    }

    /// The expected answer that the rating implies, if any.
    fn expectation(&self) -> Option<Expect> {
        let nothing = Expect { status: Status::NoMatch, ..Expect::default() };
        match (&self.rating, self.reply.answers.first()) {
            (Rating::Unrated, _) => None,
            (Rating::Pass, None) => Some(nothing),
            (Rating::Pass, Some(answer)) => {
                let whole = |text: &str| format!("^{}$", regex::escape(text));
                let is_click = self.goal.verb == Verb::Howto;
                Some(Expect {
                    url: Pattern::new(&whole(&from_path(&answer.url))).ok(),
                    label: Pattern::new(&whole(&answer.label)).ok().filter(|_| is_click),
                    fields: answer.fields.clone(),
                    clicks: answer.clicks,
                    ..Expect::default()
                })
            }
            (Rating::Fail { should_end, .. }, _) => match should_end.as_str() {
                "" => None,
                "-" => Some(nothing),
                part => {
                    let url = Pattern::new(&regex::escape(&from_path(part))).ok();
                    Some(Expect { url, ..Expect::default() })
                }
            },
        }
    }
}

/// The text of a sites file with the judged goals added to the crawled site, and their number. A
/// goal of the same text is replaced, and all else in the file is kept.
pub fn save_goals(
    path: &Path,
    crawl: &CrawlReport,
    trials: &[Trial],
) -> Result<(String, usize), AuditError> {
    let mut file = if path.exists() { read_object(path)?.into() } else { json!({"sites": []}) };
    let name = crawl.host.replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    let name = name.trim_matches('-');
    let site = match file.get("sites") {
        None if file.get("name").is_some() => &mut file,
        _ => {
            let sites = file["sites"].as_array_mut();
            let sites = sites.ok_or_else(|| invalid(path, "it has no list of \"sites\""))?;
            let is_it = |site: &Value| {
                let start = site["start"].as_str().or(site["start_url"].as_str());
                let key = start.and_then(Address::parse).and_then(|at| SiteKey::parse(at.as_str()));
                site["name"] == name || key.is_some_and(|key| key.as_str() == crawl.host)
            };
            let at = sites.iter().position(is_it).unwrap_or(sites.len());
            if at == sites.len() {
                sites.push(json!({"name": name, "start": crawl.start}));
            }
            &mut sites[at]
        }
    };
    if site["goals"].is_null() {
        site["goals"] = json!([]);
    }
    let goals =
        site["goals"].as_array_mut().ok_or_else(|| invalid(path, "\"goals\" is no list"))?;
    let mut saved = 0;
    for (trial, expect) in trials.iter().filter_map(|trial| Some((trial, trial.expectation()?))) {
        goals.retain(|old| {
            [&old["text"], &old["goal"]].iter().all(|text| **text != trial.goal.text)
        });
        goals.push(json!(AuditGoal { expect, ..trial.goal.clone() }));
        saved += 1;
    }
    Ok((format!("{file:#}\n"), saved))
}
