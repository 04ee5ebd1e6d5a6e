//! Replaying a timeline: which steps may run, and sending them to a session one at a time.

use tokio_util::sync::CancellationToken;

use super::{Progress, ReplayStep, ReplayedStep, Step, Timeline, TimelineReport, input_variable};
use crate::live::client::Client;
use crate::live::{Action, Fault, LiveError, Request, Running};

/// How a timeline is replayed.
pub struct ReplayOptions<'a> {
    /// The number of the first step, if it is not the timeline's first.
    pub from: Option<usize>,
    pub allow_writes: bool,
    /// Gives the value of an input.
    pub input: &'a dyn Fn(&str) -> Option<String>,
    /// Ends the replay between two steps.
    pub stop: &'a CancellationToken,
}

/// Replays a timeline until a step diverges or may not run. It starts a guarded session if none runs.
pub fn replay(
    client: &Client,
    timeline: &Timeline,
    options: &ReplayOptions<'_>,
) -> Result<TimelineReport, LiveError> {
    let steps = timeline.steps_from(options.from)?;
    let refused =
        steps.iter().enumerate().find_map(|(at, step)| Some((at, refusal(step, options)?)));
    let runnable = &steps[..refused.as_ref().map_or(steps.len(), |(at, _)| *at)];
    let runnable: Vec<_> =
        runnable.iter().map(|step| with_input(step, options)).collect::<Result<_, _>>()?;
    check_session(client, options.allow_writes)?;

    let (mut report, mut progress) = (TimelineReport::ok(), Progress::default());
    let mut early_end = refused.map(|(at, reason)| ("stopped", &steps[at], reason));
    for (at, (step, recorded)) in runnable.into_iter().zip(steps).enumerate() {
        if options.stop.is_cancelled() {
            early_end = Some(("stopped", recorded, "the replay was interrupted".to_owned()));
            break;
        }
        let (may_write, resumes) = (options.allow_writes, options.from.is_some());
        let call = ReplayStep { step, may_write, is_first: at == 0, resumes, progress };
        let done: ReplayedStep = match client.call(&Request::ReplayStep(Box::new(call))) {
            Ok(done) => done,
            Err(error) => {
                early_end = Some(("stopped", recorded, error.message));
                report.notes.extend(error.hint);
                if recorded.writes() {
                    report
                        .notes
                        .push("That step may have written. Look before you repeat it.".into());
                }
                break;
            }
        };
        report.sent.extend(done.wrote.iter().map(|request| recorded.relative(request)));
        report.downloads.extend(done.downloads);
        report
            .notes
            .extend(done.notes.iter().map(|note| format!("Step {}: {note}", recorded.number)));
        if let Some(divergence) = done.divergence {
            early_end = Some(("diverged", recorded, divergence));
            break;
        }
        report.steps.push(recorded.line());
        progress = done.progress;
    }
    report.cut.extend(timeline.cut());
    if let Some((status, step, reason)) = early_end {
        (report.status, report.at_step) = (status.to_owned(), Some(step.number));
        report.reason = Some(format!("{}: {reason}", step.title()));
    } else if timeline.dropped > 0 {
        report.status = "stopped".to_owned();
        report.at_step = steps.last().map(|step| step.number.saturating_add(1));
        report.reason = Some("the timeline was cut here".to_owned());
    }
    Ok(report.bounded())
}

/// Why a step is not to be run, if it is not.
fn refusal(step: &Step, options: &ReplayOptions<'_>) -> Option<String> {
    if step.action.is_none() {
        return Some("do that part yourself, then replay from the next step".to_owned());
    }
    let why = step.write_reason().filter(|_| !options.allow_writes)?;
    Some(format!("it {why}, and this replay may not write"))
}

/// A step with the value of its input in its action.
fn with_input(step: &Step, options: &ReplayOptions<'_>) -> Result<Step, LiveError> {
    let mut step = step.clone();
    if let (Some(name), Some(text)) = (&step.input, step.action.as_mut().and_then(Action::text_mut))
    {
        *text = (options.input)(name).ok_or_else(|| {
            let variable = input_variable(name);
            Fault::Usage
                .because(format!("step {} needs the input {name}, which was not kept", step.number))
                .hint(format!("Give it among the inputs, or on the command line in {variable}."))
        })?;
    }
    Ok(step)
}

/// Makes sure that a session runs, and that it may write if the replay is to.
fn check_session(client: &Client, writes: bool) -> Result<(), LiveError> {
    let hint = "To write, start the session with --allow-writes.";
    match client.call::<Running>(&Request::Status) {
        Ok(running) if writes && !running.allow_writes => {
            Err(Fault::Forbidden.because("this session may not write").hint(hint))
        }
        Err(error) if error.fault == Fault::NoSession && writes => Err(error.hint(hint)),
        Err(error) if error.fault == Fault::NoSession => client.start_guarded(),
        status => status.map(drop),
    }
}
