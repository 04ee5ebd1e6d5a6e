//! Asking a goal, and judging the answer against what is expected.

use std::fmt;

use serde::Serialize;

use super::goal::{AuditGoal, Expect, Status, Verb};
use crate::model::{State, StateId, count, from_path, variant_name};
use crate::query::{Answer, FindParams, HowToParams, View, find_content, howto};
use crate::store::{Graph, Parts, StoreError};

/// How many views of `find_content` may hold the answer.
const VIEWS: usize = 3;

/// The most items that `find_content` shows, as by default.
const ITEMS: usize = 40;

/// An answer of `howto` or `find_content`, reduced to the parts that are judged.
#[derive(Clone, Debug, Serialize)]
pub struct Answered {
    /// The name of the last control.
    pub label: String,
    /// The URL of the page that the control is on.
    pub from: String,
    /// The URL where the route ends, or of the file.
    pub url: String,
    pub clicks: Option<usize>,
    /// The length of the shortest known route. The answer's own may be longer, to avoid a feed.
    #[serde(skip)]
    fewest_clicks: Option<usize>,
    pub fields: Vec<String>,
    pub steps: Vec<String>,
    pub score: f64,
    /// The id of its action, for an answer of `howto`.
    pub action_id: Option<String>,
    /// Why it matched, or the text that was found.
    pub why: Vec<String>,
    /// What a view of `find_content` shows.
    #[serde(skip)]
    content: State,
}

impl From<Answer> for Answered {
    fn from(answer: Answer) -> Self {
        let fields = answer.form.into_iter().flat_map(|form| form.fields);
        Self {
            label: answer.trigger_label,
            url: answer.download_url.or(answer.opens_at).unwrap_or(answer.state_url.clone()),
            from: answer.state_url,
            clicks: Some(answer.clicks),
            fewest_clicks: answer.fewest_clicks.into_iter().chain([answer.clicks]).min(),
            fields: fields.map(|field| field.label).collect(),
            steps: answer.steps,
            score: answer.score,
            action_id: answer.action_id,
            why: answer.why,
            content: State::default(),
        }
    }
}

impl From<View> for Answered {
    fn from(view: View) -> Self {
        Self {
            label: view.view_label,
            from: view.view_url.clone(),
            url: view.view_url,
            clicks: view.distance_clicks,
            fewest_clicks: view.distance_clicks,
            fields: Vec::new(),
            steps: view.steps.unwrap_or_default(),
            score: view.score,
            action_id: None,
            why: view.items.into_iter().take(1).map(|item| item.text).collect(),
            content: State::default(),
        }
    }
}

impl fmt::Display for Answered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clicks = self.clicks.map_or("no route".into(), |clicks| format!("clicks: {clicks}"));
        write!(f, "“{}” {}; {clicks}; score {}", self.label, from_path(&self.url), self.score)
    }
}

/// A graph's reply to a goal.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    /// The first result, or the first views. Empty for no match.
    pub answers: Vec<Answered>,
    /// The nearest low-confidence match, for when there is no answer.
    pub nearest: Option<Answered>,
    /// All that is offered then, the nearest first.
    #[serde(skip)]
    pub choices: Vec<Answered>,
}

impl Reply {
    /// A line for each answer, or for the lack of one.
    pub fn lines(&self) -> Vec<String> {
        let nearest = self.nearest.as_ref().map(|nearest| format!("; nearest {nearest}"));
        if self.answers.is_empty() {
            return vec![format!("answered no match{}", nearest.unwrap_or_default())];
        }
        self.answers.iter().map(|answer| format!("answered {answer}")).collect()
    }
}

pub fn ask(graph: &Graph, goal: &AuditGoal) -> Result<Reply, StoreError> {
    let (text, start) = (goal.text.clone(), goal.start.clone());
    Ok(match goal.verb {
        Verb::Howto => {
            let params = HowToParams { goal: Some(text), start, ..HowToParams::default() };
            let found = howto(graph, &params)?;
            let choices =
                Vec::from_iter(found.low_confidence.into_iter().flatten().map(Answered::from));
            Reply {
                answers: found.results.into_iter().take(1).map(Into::into).collect(),
                nearest: choices.first().cloned(),
                choices,
            }
        }
        Verb::FindContent => {
            let views = find_content(graph, &FindParams { text, start, limit: ITEMS })?.views;
            let ids: Vec<_> =
                views.iter().take(VIEWS).map(|view| StateId(view.state_id.clone())).collect();
            let mut states = graph.states(&ids, Parts::CONTENT)?;
            let answers = views.into_iter().zip(&ids).map(|(view, id)| Answered {
                content: states.remove(id).unwrap_or_default(),
                ..view.into()
            });
            Reply { answers: answers.collect(), ..Reply::default() }
        }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GoalVerdict {
    Right,
    /// An answer was expected, and none was given.
    Missed,
    /// An answer was given that is not the expected one.
    Wrong,
}

impl GoalVerdict {
    pub fn name(self) -> String {
        variant_name(self)
    }
}

/// The verdict, and for a wrong answer the parts of `expect` that it fails.
pub fn judge(expect: &Expect, reply: &Reply) -> (GoalVerdict, Vec<&'static str>) {
    let faults = reply.answers.iter().map(|answer| faults(expect, answer)).min_by_key(Vec::len);
    match (expect.status, faults) {
        (Status::NoMatch, None) => (GoalVerdict::Right, Vec::new()),
        (Status::NoMatch, Some(_)) => (GoalVerdict::Wrong, vec!["status"]),
        (Status::Ok, None) => (GoalVerdict::Missed, Vec::new()),
        (Status::Ok, Some(faults)) if faults.is_empty() => (GoalVerdict::Right, faults),
        (Status::Ok, Some(faults)) => (GoalVerdict::Wrong, faults),
    }
}

/// Whether an answer is one that is expected.
pub fn is_right(expect: &Expect, answer: &Answered) -> bool {
    expect.status == Status::Ok && faults(expect, answer).is_empty()
}

/// Why a reply's best answer is not the expected one, with a sentence for each part that it fails.
pub fn reasons(expect: &Expect, reply: &Reply) -> Vec<String> {
    let best = reply.answers.iter().min_by_key(|answer| faults(expect, answer).len());
    let Some(answer) = best.filter(|_| expect.status == Status::Ok) else { return Vec::new() };
    let lacking = lacking_fields(expect, answer).map(|field| format!("“{field}”"));
    let lacking = Vec::from_iter(lacking).join(", ");
    let reason = |part| match part {
        "url" => format!("it ends at {}", from_path(&answer.url)),
        "label" => format!("its last step is “{}”", answer.label),
        "text" => format!("“{}” lacks the text", answer.label),
        "fields" if answer.fields.is_empty() => "it ends at no form".to_owned(),
        "fields" if lacking.is_empty() => {
            format!("its form has {}", count(answer.fields.len(), "field"))
        }
        "fields" => format!("its form has no field {lacking}"),
        _ => answer.fewest_clicks.map_or("no route leads there".to_owned(), |clicks| {
            format!("it takes {}", count(clicks, "click"))
        }),
    };
    faults(expect, answer).into_iter().map(reason).collect()
}

fn lacking_fields<'e>(expect: &'e Expect, answer: &Answered) -> impl Iterator<Item = &'e String> {
    expect.fields.iter().filter(|wanted| {
        !answer.fields.iter().any(|label| label.to_lowercase().contains(&wanted.to_lowercase()))
    })
}

fn faults(expect: &Expect, answer: &Answered) -> Vec<&'static str> {
    let enough = answer.fields.len() >= expect.min_fields.unwrap_or(0);
    let checks = [
        ("url", expect.fits_url(&answer.from, &answer.url)),
        ("label", expect.fits_label(&answer.label)),
        ("text", expect.fits_text(&answer.content)),
        ("fields", enough && lacking_fields(expect, answer).next().is_none()),
        (
            "clicks",
            expect.clicks.is_none_or(|most| answer.fewest_clicks.is_some_and(|n| n <= most)),
        ),
    ];
    checks.into_iter().filter(|(_, met)| !met).map(|(part, _)| part).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn answer(path: &str) -> Answered {
        Answered {
            label: "Add Book".into(),
            from: "http://h:1/shelf".into(),
            url: format!("http://h:1{path}"),
            clicks: Some(2),
            fewest_clicks: Some(2),
            fields: vec!["Title:".into()],
            steps: Vec::new(),
            score: 1.0,
            action_id: None,
            why: Vec::new(),
            content: State { text: vec!["Moby  Dick".into()], ..State::default() },
        }
    }

    fn verdict(expect: Value, answers: Vec<Answered>) -> (GoalVerdict, Vec<&'static str>) {
        judge(&from_value(expect).unwrap(), &Reply { answers, ..Reply::default() })
    }

    #[test]
    fn every_part_of_expect_counts() {
        let all = json!({"url": "^/add#x$", "label": "^add", "text": "moby dick", "fields": ["title"], "clicks": 2});
        assert_eq!(verdict(all.clone(), vec![answer("/add#x")]).0, GoalVerdict::Right);
        assert_eq!(
            verdict(all.clone(), vec![answer("/b"), answer("/add#x")]).0,
            GoalVerdict::Right
        );
        assert_eq!(verdict(all, vec![]).0, GoalVerdict::Missed);
        for (expect, part) in [
            (json!({"url": "^/ADD"}), "url"),
            (json!({"url_contains": "cart"}), "url"),
            (json!({"label": "edit"}), "label"),
            (json!({"fields": ["Title", "Price"]}), "fields"),
            (json!({"text": "Emma"}), "text"),
            (json!({"min_fields": 2}), "fields"),
            (json!({"clicks": 1}), "clicks"),
            (json!({"status": "no_match"}), "status"),
        ] {
            assert_eq!(verdict(expect, vec![answer("/add")]), (GoalVerdict::Wrong, vec![part]));
        }
    }

    #[test]
    fn the_originals_keys_are_read() {
        let expect = json!({"url_contains": "shelf", "min_fields": 1, "phase": 4});
        assert_eq!(verdict(expect, vec![answer("/add")]).0, GoalVerdict::Right);
        assert_eq!(verdict(json!({"status": "no_match"}), vec![]).0, GoalVerdict::Right);
    }
}
