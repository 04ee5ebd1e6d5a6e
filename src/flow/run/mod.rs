//! Running a flow. The browser starts at the first step that needs it.

mod controls;
mod dry_run;
mod files;
mod input;
mod loops;
mod navigation;
mod outcome;
mod permits;
mod reading;

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value, json};
use tokio_util::sync::CancellationToken;
use url::Url;

use self::loops::Loops;
use self::outcome::{OpResult, StepOutcome};
use self::permits::Capability;
use super::action::StepAction;
use super::artifacts::{Artifacts, Scope, now};
use super::inputs::Admit;
use super::ops::{MOST_EXECUTED, Stage};
use super::size::{LOG_MEMORY, entry_size, text_size};
use super::steps::Step;
use super::variables::Variables;
use super::{Capabilities, Event, Flow, FlowError, Library, RunRecord, RunStatus, Status};
use crate::crawl::Settings;
use crate::interact::FilledFields;
use crate::model::count;
use crate::replay::Replayer;
use crate::secrets::Redactor;
use crate::store::{Graph, Home};

/// Gives the settings of the browser and the login, for the first URL that a run opens.
pub type SettingsFor<'a> = Box<dyn FnOnce(Url) -> Result<Settings, String> + 'a>;

/// All that a run needs besides its flow.
pub struct Setup<'a> {
    pub home: &'a Home,
    /// Where goals are looked up.
    pub graph: Option<&'a Graph>,
    /// The inputs' values, as their types or as text.
    pub inputs: Map<String, Value>,
    pub granted: Capabilities,
    /// The id to keep the run under, if not that of the flow's name.
    pub id: Option<Scope>,
    /// The part of the artifact store to use, if not the flow's own.
    pub scope: Option<String>,
    /// The artifact store, if not the data folder's.
    pub artifacts_root: Option<PathBuf>,
    pub dry_run: bool,
    pub admit: Admit<'a>,
    pub aim: Option<SettingsFor<'a>>,
}

struct Runner<'a> {
    flow: &'a Flow,
    setup: Setup<'a>,
    id: Scope,
    scope: Scope,
    listener: &'a mut dyn FnMut(&Event),
    record: RunRecord,
    variables: Variables,
    loops: Loops,
    replayer: Option<Replayer>,
    artifacts: Option<Artifacts>,
    /// The fields of the current page that a step failed to set.
    unset: Vec<String>,
    /// The fields of the current page that were set.
    filled: FilledFields,
    /// The warning to give if the flow leaves the confirmation that its last click opened.
    unconfirmed: Option<String>,
    /// Masks the registered secrets until there is a browser.
    registered: Redactor,
    /// The path of the running step, as `steps[1].body[0]`.
    running: String,
    memory: MemoryUse,
}

/// The bytes that the parts of the record take so far.
#[derive(Default)]
struct MemoryUse {
    messages: usize,
    details: usize,
    rows: usize,
}

/// The run has been aborted, and its record says why.
struct Ended;

/// Runs a flow until it ends or `stop` is cancelled, and keeps the record in the [`Library`].
pub async fn run<'a>(
    flow: &'a Flow,
    setup: Setup<'a>,
    stop: &CancellationToken,
    listener: &'a mut dyn FnMut(&Event),
) -> Result<RunRecord, FlowError> {
    let began = Instant::now();
    let mut runner = Runner::new(flow, setup, listener)?;
    let started = StepOutcome::new(Status::Started, format!("running {}", flow.name));
    runner.emit(None, started.with("flow", &flow.name).with("dry_run", runner.record.dry_run));
    if stop.run_until_cancelled(runner.block(&flow.steps)).await.is_none() {
        runner.record.aborted = Some(runner.abandon().await);
    } else if let Some(replayer) = &runner.replayer {
        replayer.close().await;
    }
    runner.record.duration_s = began.elapsed().as_millis() as f64 / 1000.0;
    Ok(runner.conclude())
}

/// The id of a flow's name. A dry run reserves none, and a data folder that cannot be written does
/// not stop a run, which then warns that it is not in the history.
fn id_for_run(flow: &Flow, setup: &Setup<'_>) -> Scope {
    let library = Library::new(setup.home);
    let reserve = || library.reserve(&flow.name, setup.artifacts_root.as_deref()).ok();
    let reserved = if setup.dry_run { None } else { reserve() };
    reserved.unwrap_or_else(|| library.id_of(&flow.name))
}

impl<'a> Runner<'a> {
    fn new(
        flow: &'a Flow,
        setup: Setup<'a>,
        listener: &'a mut dyn FnMut(&Event),
    ) -> Result<Self, FlowError> {
        let named = setup.scope.as_deref().map(Scope::parse).transpose()?;
        let mut warnings = flow.warnings.clone();
        let mut global = flow.inputs.bind(&setup.inputs, setup.admit, &mut warnings)?;
        let host = flow.host.clone().or(setup.graph.map(|graph| graph.report().host.clone()));
        global.entry("run").or_insert(json!({ "name": flow.name, "host": host }));
        let id = setup.id.clone().unwrap_or_else(|| id_for_run(flow, &setup));
        let scope = named.unwrap_or_else(|| id.clone());
        let record = RunRecord {
            flow: flow.name.clone(),
            started_at: now(),
            scope: scope.as_str().to_owned(),
            dry_run: setup.dry_run,
            warnings,
            ..RunRecord::default()
        };
        Ok(Self {
            flow,
            registered: setup.home.redactor()?,
            setup,
            id,
            scope,
            listener,
            record,
            variables: Variables::new(global),
            loops: Loops::default(),
            replayer: None,
            artifacts: None,
            unset: Vec::new(),
            filled: FilledFields::default(),
            unconfirmed: None,
            running: String::new(),
            memory: MemoryUse::default(),
        })
    }

    /// Ends the browser after a stop, and says what the site may have got.
    async fn abandon(&self) -> String {
        let Some(replayer) = &self.replayer else { return "it was stopped".to_owned() };
        let stopped = format!("it was stopped in {}", self.running);
        match replayer.abandon().await {
            Some(sent) => format!("{stopped}, after {sent}"),
            None if self.need(Capability::Submit).is_ok() => {
                format!("{stopped}, before any write request; WebSocket messages are not tracked")
            }
            None => "it was stopped".to_owned(),
        }
    }

    /// Forgets what was unfinished on the page, and warns of a confirmation that was not answered.
    fn leave_page(&mut self) {
        self.unset.clear();
        self.filled = FilledFields::default();
        if let Some(warning) = self.unconfirmed.take() {
            self.warn(warning);
        }
    }

    fn conclude(mut self) -> RunRecord {
        self.leave_page();
        self.record.warn_of_unread_pages();
        // The variables keep the rows as the page showed them, for the steps that use them.
        let mut collected = std::mem::take(&mut self.record.collected);
        collected.values_mut().for_each(|rows| self.redactor().texts(rows));
        self.record.collected = collected;
        let stats = self.record.stats;
        let (status, shown, mut message) = match &self.record.aborted {
            Some(why) => (RunStatus::Aborted, Status::Aborted, format!("{why}; ")),
            None if stats.steps_failed > 0 => (RunStatus::Error, Status::Error, String::new()),
            None => (RunStatus::Ok, Status::Ok, String::new()),
        };
        message += &count(stats.steps_executed, "step");
        let parts = [
            (stats.steps_failed, format!(", {} failed", stats.steps_failed)),
            (stats.steps_skipped, format!(", {} skipped", stats.steps_skipped)),
            (self.record.artifacts.len(), format!(", {}", count(stats.artifacts_new, "new file"))),
            (
                self.record.artifacts.len(),
                format!(", {}", count(stats.artifacts_dupe, "duplicate")),
            ),
        ];
        message.extend(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part));
        self.record.status = status;
        let sent = self.replayer.as_ref().map(|replayer| replayer.tab.all_sent());
        self.emit(None, StepOutcome::new(shown, message).with("stats", stats).with("sent", sent));
        if !self.record.dry_run
            && let Err(error) = Library::new(self.setup.home).remember(&self.id, &mut self.record)
        {
            self.record.warnings.push(format!("the run is not in the history: {error}"));
        }
        self.record
    }

    /// Reports on a step, or on the run itself.
    fn emit(
        &mut self,
        step: Option<&Step>,
        StepOutcome { status, mut message, mut details }: StepOutcome,
    ) {
        let plain = self.redactor().clone();
        let strict = plain.strict();
        message = strict.text(&message);
        for (key, value) in &mut details {
            // These keys identify files that pwg has made, and masking would break them.
            if !matches!(key.as_str(), "path" | "screenshot" | "sha256") {
                // A password such as "admin" must not be masked in `POST /admin/users`.
                let names_app_parts = matches!(key.as_str(), "sent" | "blocked" | "route");
                if names_app_parts { &plain } else { &strict }.texts(value);
            }
            self.memory.details += entry_size(key, value);
        }
        self.memory.messages += text_size(&message);
        let (op, step) = step.map_or(("run", ""), |step| (&step.op.op, &step.path));
        let event = Event { op: op.to_owned(), status, step: step.to_owned(), message, details };
        (self.listener)(&event);
        self.record.steps.push(event);
    }

    /// The tab's redactor knows the login's password too, and those that steps have typed.
    fn redactor(&self) -> &Redactor {
        self.replayer.as_ref().map_or(&self.registered, |replayer| &replayer.tab.redactor)
    }

    fn mask(&self, text: &mut String) {
        *text = self.redactor().strict().text(text);
    }

    fn warn(&mut self, mut warning: String) {
        self.mask(&mut warning);
        if !self.record.warnings.contains(&warning) {
            self.memory.messages += text_size(&warning);
            self.record.warnings.push(warning);
        }
    }

    async fn block(&mut self, steps: &[Step]) -> Result<(), Ended> {
        for step in steps {
            // Yield, so that cancellation is noticed even if no step ever waits.
            tokio::task::yield_now().await;
            self.running.clone_from(&step.path);
            let (Ok(outcome) | Err(outcome)) = Box::pin(self.step(step)).await;
            if self.record.aborted.is_some() {
                return Err(Ended);
            }
            match outcome.status {
                Status::Skipped => self.record.stats.steps_skipped += 1,
                Status::Error => self.record.stats.steps_failed += 1,
                Status::Aborted => {
                    let mut why = format!("{}: {}", step.path, outcome.message);
                    self.mask(&mut why);
                    self.record.aborted = Some(why);
                    let picture = match &self.replayer {
                        Some(replayer) if !outcome.details.contains_key("screenshot") => {
                            replayer.save_screenshot().await.ok()
                        }
                        _ => None,
                    };
                    self.emit(Some(step), outcome.with("screenshot", picture));
                    return Err(Ended);
                }
                _ => {}
            }
            self.emit(Some(step), outcome);
        }
        Ok(())
    }

    async fn step(&mut self, step: &Step) -> OpResult {
        if self.record.stats.steps_executed == MOST_EXECUTED {
            return Err(StepOutcome::abort(format!("a run takes at most {MOST_EXECUTED} steps")));
        }
        if self.memory.messages.max(self.memory.details) > LOG_MEMORY {
            return Err(StepOutcome::abort(format!("a run logs at most {} MB", LOG_MEMORY >> 20)));
        }
        self.record.stats.steps_executed += 1;
        let arguments = self.arguments(step)?;
        let mut tagged = arguments.clone();
        tagged.insert("op".to_owned(), step.op.op.as_str().into());
        let action = serde_json::from_value(tagged.into()).map_err(StepOutcome::abort)?;
        if let (StepAction::Upload { selector, .. }, Err(_)) = (&action, self.permit(&action)) {
            self.unset.push(selector.clone());
        }
        self.permit(&action)?;
        if matches!(action, StepAction::Goto { .. } | StepAction::Do(_)) {
            self.leave_page();
        }
        match action {
            StepAction::Log { message } => Ok(StepOutcome::ok(message)),
            StepAction::Set { var, value } => {
                drop(arguments); // They hold a second copy of the value.
                self.variables.set(&var, value).map_err(StepOutcome::abort)?;
                Ok(StepOutcome::ok(format!("set {var}")).with("var", &var))
            }
            action if self.record.dry_run => self.dry_run(step, action, arguments).await,
            StepAction::Goto { url: Some(url), .. } => self.load(&url).await,
            StepAction::Goto { goal, .. } => self.walk(&goal).await,
            StepAction::Do(do_step) => self.perform(do_step).await,
            StepAction::Click { selector, text } => self.click(selector, text).await,
            StepAction::Fill { selector, label, value } => self.fill(selector, label, &value).await,
            StepAction::Upload { selector, file } => self.upload(&selector, &file).await,
            StepAction::Download(download) => self.download(download).await,
            StepAction::Collect { into, kind, selector } => {
                self.collect(step, into, kind, selector).await
            }
            StepAction::Wait { ms, selector, text, timeout_ms } => {
                self.wait(ms, selector, text, timeout_ms).await
            }
            StepAction::ForEach { filter, name, max } => {
                self.for_each(step, &filter, &name, max).await
            }
            StepAction::Paginate { max_pages, next } => self.paginate(step, max_pages, next).await,
        }
    }

    /// A step's arguments, with the variables put in.
    fn arguments(&self, step: &Step) -> OpResult<Map<String, Value>> {
        let mut given =
            self.variables.substitute_all(&step.arguments).map_err(StepOutcome::abort)?;
        // A file that a script makes has no URL, so its control's selector is used instead.
        if step.op.op == "download" && given.get("href").is_some_and(Value::is_null) {
            given.entry("selector").or_insert(self.loops.selector_for(step).into());
        }
        // The default is for a flow that gives no value, not for an optional input that was left out.
        let refers = step.arguments.get("value").is_some_and(Value::is_string);
        if step.op.op == "check" && refers && given.get("value").is_some_and(Value::is_null) {
            return Err(StepOutcome::skipped("\"value\" has no value"));
        }
        let arguments = step.op.read(&given, Stage::Substituted).map_err(StepOutcome::abort)?;
        match step.op.lacks(&arguments).map(|lack| format!("{lack} has no value")) {
            None => Ok(arguments),
            // These steps are skipped if they lack a value, as from an omitted optional input.
            Some(lack) if matches!(&*step.op.op, "fill" | "select" | "upload" | "log") => {
                Err(StepOutcome::skipped(lack))
            }
            Some(lack) => Err(StepOutcome::abort(lack)),
        }
    }
}
