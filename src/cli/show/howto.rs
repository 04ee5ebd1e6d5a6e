//! What can be done in a site, and how.

use super::{Reading, Shown, paragraphs, route};
use crate::cli::text::{clip, columns, table};
use crate::model::{TaughtPhrase, count};
use crate::query::{Answer, FormList, FormView, HowTo, HowToStatus};
use crate::replay::{Asked, CacheState, ReplayError};
use crate::tools::catalogue::teach::{Change, Taught};
use crate::tools::{Exit, Failure, Status};

/// How many of a field's options are named.
const OPTIONS_SHOWN: usize = 6;

/// How many of a route's last clicks name a choice.
const CLICKS_SHOWN: usize = 3;

pub fn howto(result: &HowTo) -> Shown {
    let asked = result.match_pattern.as_deref().unwrap_or_default();
    let reading = match result.status {
        HowToStatus::Ok => Reading::answer(paragraphs(result.results.iter().map(answer))),
        HowToStatus::NoMatch if result.taught => {
            Reading::no_answer(Vec::from_iter(result.hint.clone()))
        }
        HowToStatus::NoMatch => {
            let near = result.low_confidence.as_deref().unwrap_or_default();
            Reading::no_answer(miss(asked, near))
        }
        HowToStatus::Unreachable => {
            let mut lines =
                vec![format!("These fit \"{asked}\", but no known route leads to them:")];
            lines.extend(result.candidates.iter().map(|label| format!("  {label}")));
            Reading::no_answer(lines)
        }
        HowToStatus::UnknownAction | HowToStatus::UnknownRecord | HowToStatus::AmbiguousRecord => {
            return Err(ReplayError::Unresolved(Box::new(result.clone())).into());
        }
        HowToStatus::InvalidArgs => {
            return Err(Failure::from_advice(Status::InvalidArgs, &result.fault()));
        }
    };
    Ok(reading.warning_of(&result.warnings))
}

pub fn answer(answer: &Answer) -> Vec<String> {
    let mut lines = vec![format!("{} ({})", answer.trigger_label, count(answer.clicks, "click"))];
    lines.extend(route(&answer.steps));
    lines.extend(answer.opens_at.iter().map(|url| format!("Opens {url}")));
    lines.extend(answer.download_url.iter().map(|url| format!("Downloads {url}")));
    lines.extend(answer.sends.iter().map(|request| format!("Sends {request}")));
    if answer.confirmation().is_some() {
        lines.push("The last click asks for a confirmation, which the crawl did not give.".into());
    } else if let Some(reason) = &answer.skipped
        && answer.download_url.is_none()
    {
        let reason = reason.replace('_', " ");
        lines.push(format!("The crawl did not make the last click ({reason})."));
    }
    lines.extend(answer.form.iter().flat_map(form));
    lines.extend(answer.action_id.iter().map(|id| format!("Action: {id}")));
    lines.extend(answer.commands.first().map(|command| format!("Replay: {command}")));
    lines
}

fn form(form: &FormView) -> Vec<String> {
    let rows = form.fields.iter().map(|field| {
        let label = [&field.label, &field.placeholder].into_iter().chain(&field.name);
        let label = label.map(|text| clip(text, 40)).find(|text| !text.is_empty());
        let takes = match &field.options {
            Some(options) => choices(options, field.more_options.unwrap_or(0)),
            None => field.accept.clone().unwrap_or_default(),
        };
        let mark = if field.required { "*" } else { " " };
        [
            format!("  {mark} {}", label.as_deref().unwrap_or("(no label)")),
            field.kind.clone(),
            takes,
        ]
    });
    let mut heading = if form.is_dialog { "Dialog" } else { "Form" }.to_owned();
    if !form.title.is_empty() {
        heading += &format!(" \"{}\"", form.title);
    }
    heading += &format!(", {}", count(form.fields.len(), "field"));
    if form.fields.iter().any(|field| field.required) {
        heading += " (* required)";
    }
    let mut lines = vec![heading];
    lines.extend(columns(&rows.collect::<Vec<_>>()));
    if !form.submit_buttons.is_empty() {
        lines.push(format!("Submit with: {}", form.submit_buttons.join(" | ")));
    }
    lines
}

fn choices(options: &[String], unlisted: usize) -> String {
    let mut named: Vec<_> = options.iter().take(OPTIONS_SHOWN).map(|text| clip(text, 30)).collect();
    if options.len() > OPTIONS_SHOWN {
        named.push(format!("{} more", options.len() + unlisted - OPTIONS_SHOWN));
    }
    named.join(" | ")
}

fn miss(asked: &str, near: &[Answer]) -> Vec<String> {
    if near.is_empty() {
        let miss = format!("Nothing that the crawl saw does \"{asked}\".");
        return vec![miss, "`pwg actions` lists what the site can do.".to_owned()];
    }
    let row = |(one, number): (&Answer, usize)| {
        let clicks: Vec<_> = one.route.iter().map(|step| clip(&step.control.name, 32)).collect();
        let last = clicks[clicks.len().saturating_sub(CLICKS_SHOWN)..].join(" > ");
        let name = if last.is_empty() { clip(&one.trigger_label, 50) } else { last };
        [format!("  {number}. {name}"), one.action_id.clone().unwrap_or_default()]
    };
    let mut lines = vec![format!("There is no sure answer to \"{asked}\". Did you mean:")];
    lines.extend(columns(&near.iter().zip(1..).map(row).collect::<Vec<_>>()));
    lines.push(
        "`pwg howto --action ID` shows one. If none fits, `pwg actions` lists them all.".to_owned(),
    );
    lines
}

pub fn taught(taught: &Taught) -> Shown {
    let row = |one: &TaughtPhrase| {
        let meaning = match (&one.action, one.no_answer) {
            (Some(id), false) => id.clone(),
            (Some(id), true) => format!("not {id}"),
            (None, _) => "no answer".to_owned(),
        };
        [format!("  {}", one.phrase), meaning]
    };
    let (phrases, host) = (count(taught.phrases.len(), "phrase"), &taught.host);
    let mut lines = vec![match taught.done {
        Change::Listed => format!("{host} has {phrases}"),
        Change::Taught => format!("Taught {phrases} for {host}"),
        Change::Removed => format!("Removed {phrases} of {host}"),
        Change::Exported => format!("Exported {phrases} of {host}"),
    }];
    lines.extend(columns(&taught.phrases.iter().map(row).collect::<Vec<_>>()));
    Ok(Reading::answer(lines).warning_of(&taught.warnings))
}

pub fn forms(list: &FormList) -> Shown {
    if list.forms.is_empty() {
        let lines = vec!["The crawl saw no forms or downloads.".to_owned()];
        return Ok(Reading::answer(lines).warning_of(&list.warnings));
    }
    let rows = list.forms.iter().map(|entry| {
        [
            clip(&entry.label, 40),
            entry.field_count.map_or("download".to_owned(), |fields| count(fields, "field")),
            entry.clicks.map_or("-".to_owned(), |clicks| clicks.to_string()),
            entry.opens_at.as_ref().unwrap_or(&entry.state_url).clone(),
        ]
    });
    let lines = table(["CONTROL", "OPENS", "CLICKS", "URL"], rows.collect());
    Ok(Reading::answer(lines).warning_of(&list.warnings))
}

/// An answer, and whether it came from the store or the live site.
pub fn asked(asked: &Asked) -> Shown {
    let mut reading = howto(&asked.found)?;
    let walk = asked.verified.as_ref();
    reading.lines.extend(match (asked.cache_state, walk) {
        (CacheState::Hit, None) => None,
        (CacheState::Hit, Some(_)) => Some("The route was walked, and works.".to_owned()),
        (CacheState::Updated, _) => {
            Some("This comes from the live site, and is stored now.".to_owned())
        }
        (CacheState::LiveFailed, None) => {
            Some("A search of the live site found nothing either.".to_owned())
        }
        (CacheState::LiveFailed, Some(walk)) => {
            walk.error.as_ref().map(|error| format!("The walk {error}"))
        }
    });
    let exit =
        if asked.cache_state == CacheState::LiveFailed { Exit::Failed } else { reading.exit };
    Ok(Reading { exit, ..reading })
}
