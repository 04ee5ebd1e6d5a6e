//! Answering the side panel: the steps for a goal from the current page, and where a step's control is.

use serde::Serialize;
use url::Url;

use crate::live::{Fault, LiveError};
use crate::model::SiteKey;
use crate::page::{Observation, Ref};
use crate::query::{Answer, HowToParams, HowToStatus, howto, state_at_url};
use crate::replay::{Plan, RouteStep, find_control};
use crate::store::Home;

/// The steps for a goal, or the actions that it may mean.
#[derive(Default, Serialize)]
pub struct Directions {
    found: bool,
    /// The page where the steps begin, unless it is the current one.
    start: Option<String>,
    steps: Vec<Step>,
    /// The labels of the fields of the form that the steps open.
    fields: Vec<String>,
    choices: Vec<Choice>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Step {
    line: String,
    hover: bool,
    writes: bool,
    #[serde(skip)]
    stored: RouteStep,
}

#[derive(Serialize)]
struct Choice {
    action: String,
    name: String,
}

impl Choice {
    fn of(answer: &Answer) -> Option<Self> {
        answer.action.as_ref().map(|it| Self { action: it.id.clone(), name: it.name.clone() })
    }
}

/// Answers a goal, or for an `action` that was chosen, from the page at `url`.
pub fn ask(
    home: &Home,
    url: &Url,
    goal: String,
    action: Option<String>,
) -> Result<Directions, LiveError> {
    let site = SiteKey::of(url);
    if !home.sites()?.contains(&site) {
        let error = Fault::NotFound.because("pwg knows nothing of this site yet");
        return Err(error.hint("Browse it while pwg records, or crawl it."));
    }
    let graph = home.open_site(&site)?;
    let here = state_at_url(&graph, url.as_str())?;
    let goal = action.is_none().then_some(goal);
    let from_start = HowToParams { goal, action, ..HowToParams::default() };
    let start = here.as_ref().map(|_| url.to_string());
    let mut found = howto(&graph, &HowToParams { start, ..from_start.clone() })?;
    if found.status == HowToStatus::Unreachable {
        found = howto(&graph, &from_start)?;
    }
    if found.status != HowToStatus::Ok {
        let choices = found.low_confidence.iter().flatten().filter_map(Choice::of).collect();
        let warnings = found.warnings.into_iter().chain(found.error).collect();
        return Ok(Directions { choices, warnings, ..Directions::default() });
    }
    let plan = Plan::of(&graph, found, 0).map_err(|error| Fault::NotFound.of(&error))?;
    let (start, route) = plan.shown_route();
    let steps = route.into_iter().map(|step| Step {
        line: step.line(),
        writes: step.writes(),
        hover: step.control.hover,
        stored: step,
    });
    let fields = plan.form().into_iter().flat_map(|form| &form.fields);
    let is_here = here.is_some() && state_at_url(&graph, &start)? == here;
    Ok(Directions {
        found: true,
        start: (!is_here).then_some(start),
        steps: steps.collect(),
        fields: fields.map(|field| field.label.clone()).collect(),
        choices: Vec::new(),
        warnings: plan.warnings,
    })
}

impl Directions {
    /// The control of a step on a live page, if that has it for sure.
    pub fn locate(&self, step: usize, seen: &Observation) -> Option<Ref> {
        let (step, url) = (&self.steps.get(step)?.stored, Url::parse(&seen.url).ok()?);
        find_control(seen, step, &url).ok().map(|(found, _)| found.element)
    }
}
