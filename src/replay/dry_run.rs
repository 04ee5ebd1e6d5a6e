//! Dry runs: the steps that a task or a walk would take, from the graph alone.

use super::fields::{pick, step_for};
use super::plan::{Confirmation, Ending, NO_ROUTE, NO_WRITES, RouteStep, find_line};
use super::task::{no_submit, no_upload, submit_line};
use super::{Performed, Plan, ReplayError, Role, StepResult, StepStatus, Task, WalkOptions};
use crate::model::StateId;
use crate::query::records::Record;
use crate::query::state_at_url;
use crate::store::{Graph, Parts, StoreError};

/// What [`Replayer::perform`](super::Replayer::perform) would do if the site has not changed.
pub fn dry_run(plan: &Plan, task: &Task) -> Result<Performed, ReplayError> {
    let mut done = Performed::new(plan, true);
    done.warnings.extend(plan.permit(task)?);
    done.steps = route_steps(plan, task);
    done.steps.extend(task_steps(plan, task));
    let failed = done.steps.iter().find(|step| step.status == StepStatus::Error);
    if let Some(cause) = failed.and_then(|step| step.reason.clone()) {
        done.fail(&cause);
    }
    Ok(done)
}

fn planned(line: String, role: Role) -> StepResult {
    StepResult::new(line, role, StepStatus::DryRun)
}

/// The steps that lead to the route's end.
fn route_steps(plan: &Plan, task: &Task) -> Vec<StepResult> {
    let sought = plan.record.as_ref().filter(|_| plan.looks_up(task));
    let mut steps = Vec::from_iter(sought.map(|choice| planned(find_line(choice), Role::Nav)));
    let (start, clicks) = match sought.filter(|choice| choice.record.is_none()) {
        Some(choice) => {
            ("the page that is found".to_owned(), plan.steps_for(choice, &Record::default()))
        }
        None => plan.shown_route(),
    };
    steps.push(planned(format!("Go to {start}"), Role::Nav));
    let taken = clicks.iter().filter(|step| !step.only_find);
    steps.extend(taken.map(|step| planned(step.line(), Role::Click)));
    steps
}

/// The steps that are taken there.
fn task_steps(plan: &Plan, task: &Task) -> Vec<StepResult> {
    let failed =
        |line: String, role, cause| StepResult::new(line, role, StepStatus::Error).because(cause);
    let gated = |line: String, role, allowed: bool, why| {
        if allowed {
            planned(line, role)
        } else {
            StepResult::new(line, role, StepStatus::Skipped).because(why)
        }
    };
    let write = |line| gated(line, Role::Submit, task.allow_submit, no_submit());
    let (mut steps, search) = (Vec::new(), plan.search_form(task));
    let forms = plan.form().map_or(&plan.last_state().forms[..], std::slice::from_ref);
    let forms: Vec<_> = forms.iter().map(|form| form.fields.iter().collect()).collect();
    for (label, _) in task.given() {
        let unknown = format!("Fill “{label}”");
        let named = || pick(&forms, plan.inputs(), label, |field| field);
        steps.push(match plan.query_field(label).map_or_else(named, Ok).map(step_for) {
            Ok((line, role)) => planned(line, role),
            Err(_) if plan.may_ask_for_more(task) => planned(unknown, Role::Fill),
            Err(cause) => failed(unknown, Role::Fill, cause),
        });
    }
    steps.extend(
        task.upload_line().map(|line| gated(line, Role::Upload, task.allow_upload, no_upload())),
    );
    let own_line =
        || match plan.record.as_ref().filter(|it| it.wanted.is_some() && it.record.is_none()) {
            Some(choice) => plan.steps_for(choice, &Record::default()).pop(),
            None => plan.shown_route().1.pop(),
        };
    let own_line = |step: &RouteStep| own_line().as_ref().unwrap_or(step).line();
    steps.extend(match plan.ending(task) {
        Ending::Download(step) => Some(planned(own_line(step), Role::Download)),
        Ending::Click(step) if step.writes() => Some(write(own_line(step))),
        Ending::Click(step) => Some(planned(own_line(step), Role::Click)),
        Ending::Skip(step, role, why) => Some(gated(own_line(step), role, false, why.to_owned())),
        Ending::Submit if search.is_some() => {
            let names = search.map_or(&[][..], |form| &form.submit_buttons);
            let at = plan.choose_button(names).ok().flatten();
            Some(planned(submit_line(at.map(|at| &*names[at])), Role::Submit))
        }
        Ending::Submit => Some(match plan.stored_button() {
            Err(cause) if task.allow_submit => failed(submit_line(None), Role::Submit, cause),
            button => write(submit_line(button.ok().flatten().as_deref())),
        }),
        Ending::Nothing => None,
    });
    let confirming = match plan.confirmation(task) {
        Some(Confirmation::Named(name)) => Some(name),
        Some(Confirmation::Only) => plan.confirming_button(),
        None => None,
    };
    if let (Ending::Click(_), Some(name)) = (plan.ending(task), confirming) {
        steps.push(write(submit_line(Some(name))));
    }
    steps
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
        let mut left = task_steps(plan, task);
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
