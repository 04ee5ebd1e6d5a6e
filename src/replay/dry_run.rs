//! Dry runs: the steps that a task or a walk would take, from the graph alone.

use super::fields::{pick, step_for};
use super::plan::{NO_ROUTE, NO_WRITES, RouteStep};
use super::task::{NO_SUBMIT, NO_UPLOAD, submit_line};
use super::{Performed, Plan, Role, StepResult, StepStatus, Task, WalkOptions};
use crate::lexicon::choose_button;
use crate::model::StateId;
use crate::query::{ActionKind, state_at_url};
use crate::store::{Graph, Parts, StoreError};

/// What [`Replayer::perform`](super::Replayer::perform) would do if the site has not changed.
pub fn dry_run(plan: &Plan, task: &Task) -> Performed {
    let planned = |line: String, role| StepResult::new(line, role, StepStatus::DryRun);
    let failed =
        |line: String, role, cause| StepResult::new(line, role, StepStatus::Error).because(cause);
    let gated = |line: String, role, allowed: bool, why| {
        if allowed {
            planned(line, role)
        } else {
            StepResult::new(line, role, StepStatus::Skipped).because(why)
        }
    };
    let search = plan.search_form(task);
    let may_send = task.allow_submit || search.is_some();
    let submit = |button| gated(submit_line(button), Role::Submit, may_send, NO_SUBMIT);
    let mut steps = vec![planned(format!("Go to {}", plan.start.url), Role::Nav)];
    steps.extend(
        plan.steps
            .iter()
            .filter(|step| !step.only_find)
            .map(|step| planned(step.line(), Role::Click)),
    );

    let forms = plan.form().map_or(&plan.last_state().forms[..], std::slice::from_ref);
    let forms: Vec<_> = forms.iter().map(|form| form.fields.iter().collect()).collect();
    for (label, _) in task.given() {
        let unknown = format!("Fill “{label}”");
        let field = plan.query_field(label).map_or_else(|| pick(&forms, label, |field| field), Ok);
        steps.push(match field.map(step_for) {
            Ok((line, role)) => planned(line, role),
            Err(_) if plan.confirms(task) => planned(unknown, Role::Fill),
            Err(cause) => failed(unknown, Role::Fill, cause),
        });
    }
    steps.extend(
        task.upload_line().map(|line| gated(line, Role::Upload, task.allow_upload, NO_UPLOAD)),
    );
    match (plan.answer.action_kind, plan.last_to_find(), search.or(plan.form())) {
        (ActionKind::Download, Some(step), _) => steps.push(planned(step.line(), Role::Download)),
        (ActionKind::Action, Some(step), _) => {
            steps.push(if step.writes() {
                gated(step.line(), Role::Submit, task.allow_submit, NO_SUBMIT)
            } else {
                planned(step.line(), Role::Click)
            });
            steps.extend(task.button.as_deref().map(|button| submit(Some(button))));
        }
        (_, _, Some(form)) => {
            let names: Vec<_> = form.submit_buttons.iter().map(String::as_str).collect();
            steps.push(match (choose_button(&names, &plan.answer.button), &task.button) {
                (Ok(at), _) => submit(at.map(|at| names[at])),
                (Err(_), Some(other)) => submit(Some(other)), // Not every button is stored with its form.
                (Err(_), None) if !task.allow_submit => submit(None),
                (Err(cause), None) => failed(submit_line(None), Role::Submit, cause),
            });
        }
        _ => {}
    }
    let mut done = Performed::new(plan, true);
    if let Some(cause) = steps
        .iter()
        .find(|step| step.status == StepStatus::Error)
        .and_then(|step| step.reason.as_ref())
    {
        done.fail(cause);
    }
    Performed { steps, ..done }
}

/// What [`Walker::go_to`](super::Walker::go_to) would do from the page at `url` if the site has not
/// changed: the steps in words, and why the walk would stop, if it would.
pub fn dry_run_to(
    graph: &Graph,
    url: &str,
    goal: &StateId,
    options: &WalkOptions,
) -> Result<(Vec<String>, Option<String>), StoreError> {
    let route_from = |from: &StateId| RouteStep::between(graph, from, goal, &[]);
    let heads = graph.states(graph.root().into_iter().chain([goal]), Parts::HEAD)?;
    let mut lines = Vec::new();
    let mut route = state_at_url(graph, url)?.as_ref().map(route_from).transpose()?.flatten();
    if let (None, Some(root)) = (&route, graph.root().and_then(|root| heads.get(root))) {
        route = route_from(&root.id)?;
        lines.extend(route.is_some().then(|| format!("Go to {}", root.url)));
    }
    let Some(route) = route else {
        return Ok(match heads.get(goal) {
            Some(page) if page.within.is_none() && !options.strict => {
                (vec![format!("Go to {}", page.url)], None)
            }
            _ => (lines, Some(NO_ROUTE.to_owned())),
        });
    };
    let line =
        |step: &RouteStep| step.line() + if step.repeats_write() { ", which writes" } else { "" };
    let forbidden = route.iter().position(|step| step.repeats_write() && !options.allow_writes);
    let (allowed, rest) = route.split_at(forbidden.unwrap_or(route.len()));
    lines.extend(allowed.iter().map(line));
    let Some(write) = rest.first() else { return Ok((lines, None)) };
    match RouteStep::last_page(rest).map(|(at, page)| (page, &rest[at + 1..])) {
        Some((page, after)) if !options.strict && !after.iter().any(RouteStep::repeats_write) => {
            lines.push(format!("Go to {}, in place of a write", page.url));
            lines.extend(after.iter().map(line));
            Ok((lines, None))
        }
        _ => Ok((lines, Some(format!("{}: {NO_WRITES}", write.line())))),
    }
}

impl Performed {
    /// Lists the task's steps that a failure prevented at the route's end.
    pub(super) fn abort_rest(&mut self, plan: &Plan, task: &Task) {
        let was_tried = |step: &StepResult| {
            let same = |taken: &StepResult| {
                taken.line == step.line || (taken.role == Role::Submit && step.role == Role::Submit)
            };
            self.steps.iter().any(same)
        };
        let mut left = dry_run(plan, task).steps;
        left.retain(|step| {
            !matches!(step.role, Role::Nav | Role::Click)
                && step.status == StepStatus::DryRun
                && !was_tried(step)
        });
        self.steps.extend(
            left.into_iter().map(|step| StepResult { status: StepStatus::Aborted, ..step }),
        );
    }
}
